"""The model reader's schema for strict structured-output modes."""

import json
import re
from dataclasses import asdict
from pathlib import Path

import jsonschema
import pytest

from timereader.readers import ModelReader, builtin_reader

NOW = {"type": "now"}
KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "anyOf", "enum", "description"}


def request():
    calls = []
    ModelReader(lambda *call: calls.append(call) or {"readings": []}, strict=True).read("tomorrow", "en")
    return calls[0]


def reply(quote, nodes):
    return {"readings": [{"quote": quote, "parts": nodes, "tense": None, "follows_up": None}]}


def read_back(quote, nodes):
    return ModelReader(lambda *call: json.dumps(reply(quote, nodes)), strict=True).read(quote, "en")[0].parts


def subschemas(schema):
    yield schema
    for each in [
        *schema.get("properties", {}).values(),
        *schema.get("anyOf", ()),
        *filter(None, [schema.get("items")]),
    ]:
        yield from subschemas(each)


def flattened(value, nodes):
    if isinstance(value, tuple):
        return [flattened(each, nodes) for each in value]
    if not isinstance(value, dict):
        return value
    index = len(nodes)
    nodes.append(node := {})
    node.update({name: flattened(each, nodes) for name, each in value.items()})
    return index


def test_the_schema_has_only_what_strict_modes_take():
    schemas = list(subschemas(request()[1]))
    assert {key for each in schemas for key in each} == KEYWORDS
    for each in (each for each in schemas if each.get("type") == "object"):
        assert (each["required"], each["additionalProperties"]) == (list(each["properties"]), False)
    assert sum("anyOf" in each for each in schemas) <= 16


def test_openais_own_converter_finds_nothing_to_change():
    converter = pytest.importorskip("agents.strict_schema")
    assert converter.ensure_strict_json_schema(request()[1]) == request()[1]


def test_the_prompts_examples_fit_the_schema():
    prompt, schema = request()
    examples = re.findall(r'^"(.+?)" is (.+)$', prompt, re.MULTILINE)
    assert len(examples) == 4
    for quote, nodes in examples:
        jsonschema.validate(reply(quote, json.loads(nodes)), schema)
        assert read_back(quote, json.loads(nodes)).type == json.loads(nodes)[0]["type"]


def test_every_shape_of_tree_that_the_grammar_makes_can_be_said():
    validator, shapes = jsonschema.Draft202012Validator(request()[1]), {}
    for line in (Path(__file__).parent / "phrases" / "en.txt").read_text(encoding="utf-8").splitlines():
        for reading in builtin_reader().read(line.partition(" => ")[0], "en") if " => " in line else ():
            flattened(asdict(reading.parts), nodes := [])
            shapes[frozenset(node["type"] for node in nodes)] = nodes, reading.parts
    assert len(frozenset().union(*shapes)) > 25
    for nodes, parts in shapes.values():
        validator.validate(reply("then", nodes))
        assert read_back("then", nodes) == parts


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [([], "part 0, which is missing"), ([{"type": "approx", "part": 0}], "used twice"),
     ([{"type": "within", "parts": [1, 1]}, NOW], "used twice"), ([{"type": "approx", "part": -1}, NOW], "part -1"),
     ([NOW, NOW], "never refers to part 1"), ([{"type": "clock", "hour": 99}], "breaks the schema"),
     ([NOW] * 201, "more than 200 parts"), ([7], "breaks the schema")],
)  # fmt: skip
def test_a_faulty_list_ends_in_a_question(nodes, cause, caplog):
    assert read_back("then", nodes).reason == "reader_failed"
    assert cause in caplog.text


def test_strict_is_a_flag():
    with pytest.raises(ValueError, match="strict must be"):
        ModelReader(print, strict="yes")
