"""The quick paths give what the slow ones would."""

import pickle
from dataclasses import fields, replace

import pytest

import timereader
from timereader import parts as p
from timereader._core.locale import parse_locale
from timereader._read import port
from timereader._read.parse.context import Context
from timereader._read.grammar.language import load_language
from timereader._read.builtin import islands
from timereader._read.exact import is_exact
from timereader.readers import Reading

DAY, HOUR = p.Rel("day", 1), p.Duration(1.0, "hour")
PARTS = [
    p.Now(), p.Earlier(), p.Date(2026, 6, 10), p.NumericDate((3, 4)), p.Weekday(1), p.Weekend(), p.Clock(7, 5, 1, "pm"),
    p.DayPart("night"), p.Named("easter"), p.Numbered("week", 2), DAY, p.Step("next", p.Weekend(), 2, DAY),
    p.Nth(1, p.Weekday(2)), p.Portion("end", DAY), p.Enclosing("week", DAY), p.ClockOf(p.Now()), HOUR,
    p.Shift(DAY, HOUR), p.Stretch(DAY, HOUR), p.Range(DAY, DAY), p.Bound("by", DAY), p.Within((DAY, DAY)),
    p.Every("day"), p.Several((DAY, DAY)), p.OneOf((DAY, DAY)), p.Zoned(DAY, "PT"), p.Approx(DAY),
    p.Unclear("vague", DAY, "a", "b"),
]  # fmt: skip
VALUES = [
    None, True, -1001, -1, 0, 1, 8, 13, 30, 32, 60, 1001, 10_000, 1.0, -0.5, 2e9, float("nan"), "", "day", "now", "7",
    "x" * 501, "\ud800", DAY, HOUR, p.Weekday(8), {"type": "now"}, [DAY, DAY], (), (DAY,), (DAY, None), (DAY,) * 32,
    (DAY, p.Weekday(0)), (1, 2), (1, -2), (1, True), (1, 2, 3, 4),
]  # fmt: skip


def variations(node):
    return [replace(node, **{field.name: value}) for field in fields(node) for value in VALUES]


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.type)
def test_a_reading_is_exact_only_if_pydantic_would_leave_it_as_it_is(part):
    sound = Reading("then", 0, part)
    assert is_exact(sound)
    for reading in filter(is_exact, variations(sound) + [Reading("then", 0, each) for each in variations(part)]):
        assert repr(port._readings().validate_python([reading])) == repr([reading])


@pytest.mark.parametrize("text", ["hello", "Friday evening", "at 7", "for 2 hours", "every Monday at 9am", "June 31"])
def test_a_turn_is_what_validation_would_make_of_it(text):
    turn = timereader.read(text, now="2026-06-10T10:00-04:00", zone="America/New_York", policy="booking")
    checked = timereader.Turn.model_validate(turn.model_dump(), strict=True)
    assert turn == checked == pickle.loads(pickle.dumps(turn))
    assert (repr(turn), hash(turn), turn.model_dump_json()) == (repr(checked), hash(checked), checked.model_dump_json())


@pytest.mark.parametrize(("text", "count"), [("We need 2 towels.", 0), ("how about 2?", 1), ("how about 2\nthanks", 1)])
def test_a_number_is_parsed_only_where_a_rule_could_use_it(text, count):
    language = load_language(parse_locale("en"))
    assert len(islands(Context(language.grammar, language.cues, language.tokens(text)))) == count
