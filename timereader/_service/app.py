"""The HTTP service, as an ASGI application."""

from collections.abc import Awaitable, Callable
from typing import Any

from anyio import CapacityLimiter, to_thread
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from timereader._core.errors import describe
from timereader._core.faults import FAILED, log_fault
from timereader._core.turn import Turn
from timereader._core.version import VERSION
from timereader._formats.send_times import send_time
from timereader._service import checking, models
from timereader._service.bearer import with_token
from timereader._service.cache import Cache
from timereader._service.defaults import Defaults
from timereader._service.openapi import Operation, document

_HEALTH = Operation("/health", "Whether the service is up", None, models.Health)
_CHECK = Operation("/v1/check", "Decide tool calls", models.CheckRequest, models.CheckResponse)
_READ = Operation("/v1/read", "Read the times in one message", models.ReadRequest, Turn)
_PROOFREAD = Operation("/v1/proofread", "Find the slips in a reply", models.ProofreadRequest, models.ProofreadResponse)
_OPENAPI = "/openapi.json"
# The work is all computing, so more threads would only slow each other. A few keep one long history from blocking.
_THREADS = 4

_Endpoint = Callable[[Request], Awaitable[Response]]


def build_app(defaults: Defaults, cache: Cache, token: str | None) -> ASGIApp:
    defaults.conversation()  # a bad default is refused at the start, not at the first request
    limiter = CapacityLimiter(_THREADS)

    def check(fields: Any) -> object:
        return checking.check(fields, defaults, cache)

    def read(fields: Any) -> object:
        chat = defaults.conversation(None, fields.get("locale"), fields.get("policy"))
        now = None if fields.get("now") is None else send_time(fields["now"], "now", None).instant
        if fields.get("answers") and now is None:
            raise ValueError('"answers" need "now": pass the `clock.now` of the turn that asked')
        turn = chat.read(fields["text"], now, fields.get("zone") or None)
        for answer in fields.get("answers", ()):
            turn = chat.answer(answer)
        return turn.model_dump(mode="json")

    def proofread(fields: Any) -> object:
        findings = checking.proofread(fields, defaults, cache)
        code = FAILED if findings is None else None
        return {"findings": [finding.model_dump() for finding in findings or ()], "code": code}

    posts = {_CHECK: check, _READ: read, _PROOFREAD: proofread}
    routes = [Route(post.path, _posted(post, work, limiter), methods=["POST"]) for post, work in posts.items()]
    routes.append(Route(_HEALTH.path, _fixed({"status": "ok", "version": VERSION})))
    routes.append(Route(_OPENAPI, _fixed(document([*posts, _HEALTH], needs_token=token is not None))))
    app = Starlette(routes=routes, exception_handlers={HTTPException: _refusal})
    return with_token(app, token, open_paths=(_HEALTH.path, _OPENAPI))


def _json(fields: object, status: int = 200, headers: Any = None) -> Response:
    return Response(checking.json_text(fields), status, headers, media_type="application/json")


async def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return _json({"error": error.detail}, error.status_code, error.headers)


def _fixed(fields: object) -> _Endpoint:
    async def endpoint(request: Request) -> Response:
        return _json(fields)

    return endpoint


def _posted(operation: Operation, work: Callable[[Any], object], limiter: CapacityLimiter) -> _Endpoint:
    def respond(body: bytes) -> Response:
        try:
            fields = checking.json_in(body, "the body")
        except ValueError as error:
            raise HTTPException(400, str(error)) from None
        try:
            assert operation.request
            _validate(operation.request, fields)
            return _json(work(fields))
        except ValueError as error:
            raise HTTPException(422, str(error)) from None
        except RecursionError:
            raise HTTPException(422, "the body is nested too deeply") from None
        except Exception:
            log_fault(operation.path)
            raise HTTPException(500, f"{FAILED}: timereader had a fault of its own, and checked nothing") from None

    async def endpoint(request: Request) -> Response:
        return await to_thread.run_sync(respond, await _body(request), limiter=limiter)

    return endpoint


def _validate(model: type[BaseModel], fields: object) -> None:
    """The work goes on with the fields as they came, so that arguments come back exactly as they were sent."""
    if model is models.CheckRequest and isinstance(fields, list) and fields:
        return
    if not isinstance(fields, dict):
        raise ValueError(f"the body must be a JSON object, not {type(fields).__name__}")
    try:
        model.model_validate(fields)
    except ValidationError as error:
        raise ValueError(describe(error)) from None


async def _body(request: Request) -> bytes:
    too_long = HTTPException(413, f"the body is longer than {checking.MAX_REQUEST:,} bytes")
    if int(request.headers.get("content-length", 0)) > checking.MAX_REQUEST:
        raise too_long
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > checking.MAX_REQUEST:
                raise too_long
    except ClientDisconnect:
        raise HTTPException(400, "the body was cut short") from None
    return bytes(body)
