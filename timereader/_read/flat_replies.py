"""A model's reply with each tree as a flat list, for the strict modes that refuse a recursive schema."""

import json
from typing import Any

from timereader._core.limits import MAX_PARTS

_BOUNDS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")
_INDEX = {"type": "integer", "description": "The index of another item of parts."}
# The fields that hold parts. `what` may hold a unit instead.
_BRANCHES = frozenset({"part", "parts", "anchor", "of", "by", "length", "plus", "start", "end", "what"})


def flat_schema(nested: dict[str, Any]) -> dict[str, Any]:
    """With no references, optional fields, defaults or bounds. The bounds are still told, and checked in the reply."""
    kinds = dict(nested["$defs"])
    phrase = _strict(kinds.pop("Phrase"))
    phrase["properties"]["parts"] = {
        "type": "array",
        "description": "The whole time first, and then each part that an item refers to.",
        "items": {"anyOf": list(map(_strict, kinds.values()))},
    }
    return _strict(nested) | {"properties": {"readings": {"type": "array", "items": phrase}}}


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        return dict(_INDEX)
    made: dict[str, Any] = {key: schema[key] for key in ("type", "enum", "description") if key in schema}
    if bounds := [f"{key} {schema[key]}" for key in _BOUNDS if key in schema]:
        made["description"] = ", ".join(bounds)
    if "const" in schema:
        made["enum"] = [schema["const"]]
    if "items" in schema:
        made["items"] = _strict(schema["items"])
    if "properties" in schema:
        properties = {name: _strict(each) for name, each in schema["properties"].items()}
        made |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    if "anyOf" in schema:
        options = list(map(_strict, schema["anyOf"]))
        options = [each for index, each in enumerate(options) if each not in options[:index]]
        made |= {"anyOf": options} if len(options) > 1 else options[0]
    if schema.get("default") is not None:
        made["description"] = f"{made.get('description', '')} (usually {json.dumps(schema['default'])})".strip()
    return made


def nested_reply(reply: object) -> object:
    """Each list of parts as its tree. Any other fault is left for the schema's own check to name."""
    readings = reply.get("readings") if isinstance(reply, dict) else None
    if not isinstance(reply, dict) or not isinstance(readings, list):
        return reply
    return reply | {"readings": list(map(_with_its_tree, readings))}


def _with_its_tree(phrase: object) -> object:
    if not isinstance(phrase, dict) or not isinstance(nodes := phrase.get("parts"), list):
        return phrase
    if len(nodes) > MAX_PARTS:
        raise ValueError(f"the reply has a reading with more than {MAX_PARTS} parts")
    unused = dict(enumerate(nodes))

    def grown(branch: object) -> object:
        if isinstance(branch, list):
            return list(map(grown, branch))
        if type(branch) is not int:
            return branch
        if branch not in unused:
            raise ValueError(f"the reply refers to part {branch}, which is missing or used twice")
        node = unused.pop(branch)
        if not isinstance(node, dict):
            return node
        return {name: grown(each) if name in _BRANCHES else each for name, each in node.items()}

    tree = grown(0)
    if unused:
        raise ValueError(f"the reply never refers to part {min(unused)}")
    return phrase | {"parts": tree}
