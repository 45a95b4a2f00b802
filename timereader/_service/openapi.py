"""The service's OpenAPI document, from its models."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from timereader._core.version import VERSION
from timereader._service.models import Error

_ERRORS = {
    "400": "The body is not JSON.",
    "413": "The body is too long.",
    "422": "A field, a message or a content block cannot be read.",
}
_UNAUTHORISED = {"401": "The bearer token is missing or wrong."}


class Operation(NamedTuple):
    """With no `request` it is a GET that needs no token."""

    path: str
    summary: str
    request: type[BaseModel] | None
    response: type[BaseModel]


def document(operations: Sequence[Operation], needs_token: bool) -> dict[str, Any]:
    models: list[type[BaseModel]] = [Error, *(operation.response for operation in operations)]
    models += [operation.request for operation in operations if operation.request]
    modes: list[tuple[type[BaseModel], JsonSchemaMode]] = [(model, "validation") for model in models]
    references, schemas = models_json_schema(modes, ref_template="#/components/schemas/{model}")

    def content(model: type[BaseModel]) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": references[model, "validation"]}}}

    paths: dict[str, Any] = {}
    for path, summary, request, response in operations:
        responses = {"200": {"description": "Done.", **content(response)}}
        described = {"operationId": path.rpartition("/")[2], "summary": summary, "responses": responses}
        if request:
            errors = _ERRORS | _UNAUTHORISED if needs_token else _ERRORS
            responses |= {status: {"description": cause, **content(Error)} for status, cause in errors.items()}
            security: list[dict[str, list[str]]] = [{"bearer": []}] if needs_token else []
            paths[path] = {
                "post": {**described, "requestBody": {"required": True, **content(request)}, "security": security}
            }
        else:
            paths[path] = {"get": described}
    return {
        "openapi": "3.1.0",
        "info": {"title": "timereader", "version": VERSION},
        "paths": paths,
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }
