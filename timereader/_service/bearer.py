"""Letting in only the clients that have the server's token."""

import hmac
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


def with_token(app: ASGIApp, token: str | None, open_paths: Collection[str] = ()) -> ASGIApp:
    if token is None:
        return app

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] in open_paths or _has_token(Headers(scope=scope), token):
            await app(scope, receive, send)
            return
        error = {"error": "the header Authorization must be 'Bearer' and the server's token"}
        await JSONResponse(error, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    return guarded


def _has_token(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), token.encode())
