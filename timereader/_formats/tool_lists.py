"""The tools that a request declares, in any provider's list."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from timereader._formats.pieces import Fields, decoded, first, inner

_GROUP_KEYS = ("tools", "functionDeclarations", "function_declarations")
_SCHEMA_KEYS = (
    "parameters", "input_schema", "inputSchema", "schema", "parametersJsonSchema", "parameters_json_schema",
)  # fmt: skip


class Declared(NamedTuple):
    """A tool's JSON Schema, and an MCP tool's annotations."""

    schema: Mapping[str, Any]
    annotations: object = None


def tools_in(given: object) -> dict[str, Declared]:
    """By name. A provider's built-in tool has none, and is left out."""
    tools = decoded(given) or []
    if not isinstance(tools, list | tuple) or not all(isinstance(tool, Mapping) for tool in tools):
        raise ValueError("tools must be a list of objects")
    found: dict[str, Declared] = {}
    for tool in tools:
        fields = inner(tool, "function") or inner(tool, "toolSpec") or tool
        if group := first(fields, *_GROUP_KEYS):
            found |= tools_in(group)
        elif isinstance(fields.get("name"), str):
            found[fields["name"]] = declared(fields)
    return found


def declared(fields: Fields) -> Declared:
    schema = next(filter(None, (inner(fields, key) for key in _SCHEMA_KEYS)), {})
    # Bedrock wraps a schema, and so does the Vercel AI SDK.
    schema = inner(schema, "json") or inner(schema, "jsonSchema") or schema
    return Declared(_as_json_schema(schema) if schema.get("type") == "OBJECT" else schema, fields.get("annotations"))


def _as_json_schema(node: Any) -> Any:
    """Gemini's own schemas have types in capitals, and its SDK writes every absent keyword as null."""
    if isinstance(node, list):
        return [_as_json_schema(item) for item in node]
    if not isinstance(node, Mapping):
        return node
    schema = {"anyOf" if key == "any_of" else key: _as_json_schema(value) for key, value in node.items()}
    if isinstance(schema.get("type"), str):
        schema["type"] = schema["type"].lower()
    return {key: value for key, value in schema.items() if value is not None}
