import json
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from timereader import Conversation
from timereader._ledger.results import MAX_RESULT
from timereader.tools import localize

ZONE = "America/New_York"
INSTANT, LOCAL = "2026-06-12T02:00:00Z", "Thu 2026-06-11 22:00 EDT"


@pytest.mark.parametrize(
    "marked",
    [
        f"Starts {INSTANT}{{user_time: {LOCAL}}}, due 2026-06-12{{weekday: Fri}}.",
        "2026-12-12T02:00:00.123456+00:00{user_time: Fri 2026-12-11 21:00 EST}",
        f"start=2026-06-12 11:00 +0900{{user_time: {LOCAL}}}",
        f"2026-06-11 19:00 PDT{{user_time: {LOCAL}}} or 2026-06-12 04:00 Europe/Berlin{{user_time: {LOCAL}}}",
        f"Date: Fri, 12 Jun 2026 04:00:00 +0200{{user_time: {LOCAL}}}",
        f"On June 12, 2026 at 2:00 AM UTC{{user_time: {LOCAL}}} we open; we close 13 June 2026{{weekday: Sat}}.",
        "No zone is known for 2026-06-12 02:00{weekday: Fri}, nor for 2026-06-12 02:00 CST",
        "Holiday (all day): 2026-06-12T00:00:00Z{weekday: Fri}",
        f"開始は{INSTANT}{{user_time: {LOCAL}}}です",
        f"https://example.com/2026/06/12/a?at={INSTANT} report_2026-06-12.csv INV-2026-06-12-7 id: 2026-06-12",
        "2026-02-30, 0001-01-01T00:00:00Z, 03/04/2026, June 12, room 2026, Friday, June 12, 2026",
    ],
)
def test_in_text_a_note_follows_each_time(marked):
    marked = marked.replace("02:00 CST", "02:00{weekday: Fri} CST")
    text, noted = (
        "".join(each.rpartition("}")[2] for each in marked.split("{")),
        marked.replace("{", " [").replace("}", "]"),
    )
    assert localize(text, ZONE) == localize(noted, ZONE) == noted


@pytest.mark.parametrize(
    ("fields", "added"),
    [
        ({"start": INSTANT}, {"start_user_time": LOCAL}),
        ({"created": 1781229600, "ts": "1781229600.000200"}, {"created_user_time": LOCAL, "ts_user_time": LOCAL}),
        ({"startTimeMs": 1781229600000}, {"startTimeMs_user_time": LOCAL}),
        (
            {"dateTime": "2026-06-12T04:00:00.0000000", "timeZone": "W. Europe Standard Time"},
            {"dateTime_user_time": LOCAL},
        ),
        ({"start_utc": "2026-06-12 02:00"}, {"start_utc_user_time": LOCAL}),
        ({"start": "2026-06-12T02:00"}, {"start_weekday": "Fri"}),
        ({"start_local": INSTANT}, {"start_local_weekday": "Fri"}),
        ({"date": "2026-06-12"}, {"date_weekday": "Fri"}),
        ({"due": "2026-06-12T00:00:00.000Z"}, {"due_weekday": "Fri"}),
        ({"start": "2026-06-12T00:00:00Z", "isAllDay": True}, {"start_weekday": "Fri"}),
        ({"start": "2026-06-12T04:00:00Z", "all_day": True}, {"start_user_time": "Fri 2026-06-12"}),
        ({"start": "2026-06-12T00:00:00Z", "all_day": False}, {"start_user_time": "Thu 2026-06-11 20:00 EDT"}),
        ({"slots": [INSTANT, None]}, {"slots_user_time": {INSTANT: LOCAL}}),
        ({"note": f"Moved to {INSTANT}."}, {"note_user_time": {INSTANT: LOCAL}}),
        ({"2026-06-12": 3}, {"2026-06-12_weekday": "Fri"}),
        (
            {"id": INSTANT, "api_version": "2026-06-12", "user_id": 1781229600, "to": "2025550123", "size": 1781229600},
            {},
        ),
        ({"start": INSTANT, "start_user_time": "Fri 2026-06-12 09:00 EDT"}, {"start_user_time": LOCAL}),
        ({"start_user_time": "2026-06-12T09:00:00-04:00", "start": INSTANT}, {"start_user_time": LOCAL}),
        ({"start": INSTANT, "start_user_time": {"day": "2026-06-13"}, "n": 1}, {"start_user_time": LOCAL}),
        ({"date": "2026-06-12", "date_weekday": "Mon"}, {"date_weekday": "Fri"}),
        ({"date": "2026-06-12", "date_weekday": 4, "first_weekday": "Mon"}, {}),
    ],
)
def test_in_json_a_member_stands_beside_each_time(fields, added):
    result = {"items": [fields]}
    untouched, noted = deepcopy(result), {"items": [fields | added]}
    assert localize(result, ZONE) == localize(noted, ZONE) == noted
    assert result == untouched
    for indent in (None, 2):
        text = localize(json.dumps(result, indent=indent), ZONE)
        assert (json.loads(text), localize(text, ZONE)) == (noted, text)


def test_an_all_day_mark_holds_for_the_objects_inside():
    event = {"isAllDay": True, "start": {"dateTime": "2026-06-12T00:00:00", "timeZone": "UTC"}}
    assert localize(event, ZONE)["start"] == event["start"] | {"dateTime_weekday": "Fri"}


def test_json_text_keeps_its_bytes():
    text = '{\n  "price": 1.10,\n  "day": "2026-06-12",\n  "n": 1e400, "s": "\\u00e9 {,"\n}\n'
    assert localize(text, ZONE) == text.replace('12",\n', '12",\n  "day_weekday": "Fri",\n')
    lines = '{"day":"2026-06-12"}\n{"day":"2026-06-13"}'
    assert [json.loads(each)["day_weekday"] for each in localize(lines, ZONE).splitlines()] == ["Fri", "Sat"]
    assert json.loads(localize('["2026-06-12"]', ZONE)) == ["2026-06-12 [weekday: Fri]"]


def test_python_values_and_content_blocks():
    class Slot(BaseModel):
        start: datetime

    @dataclass
    class Plain:
        name: str

    moment, plain = datetime(2026, 6, 12, 2, tzinfo=UTC), Plain("x")
    assert localize({"at": moment, "on": date(2026, 6, 12)}, ZONE) == {
        "at": moment, "at_user_time": LOCAL, "on": date(2026, 6, 12), "on_weekday": "Fri",
    }  # fmt: skip
    assert localize([Slot(start=moment)], ZONE) == [{"start": INSTANT, "start_user_time": LOCAL}]
    assert all(localize(each, ZONE) is each for each in (plain, None, 7, b"2026-06-12"))
    assert localize([{"type": "text", "text": INSTANT}], ZONE) == [
        {"type": "text", "text": f"{INSTANT} [user_time: {LOCAL}]"}
    ]


def test_with_the_zone_unknown_no_hour_is_given():
    assert localize({"start": INSTANT, "day": "2026-06-12"}) == {
        "start": INSTANT,
        "day": "2026-06-12",
        "day_weekday": "Fri",
    }


def test_written_dates_are_read_in_the_locale():
    assert localize("Lieferung am 12. Juni 2026.", ZONE, "de") == "Lieferung am 12. Juni 2026 [weekday: Fri]."
    assert localize("2026年6月12日に発送", ZONE, "ja") == "2026年6月12日 [weekday: Fri]に発送"


RESULT = {"free": [INSTANT, "2026-06-12T03:00:00Z"], "next": {"start": "2026-06-13T15:00:00Z", "date": "2026-06-14"}}


@pytest.mark.parametrize("spelled", [lambda each: each, json.dumps, repr], ids=["values", "json", "repr"])
@pytest.mark.parametrize("result", [RESULT, f"Free: {INSTANT}, or 2026-06-14"], ids=["object", "text"])
def test_the_ledger_does_not_take_the_notes_for_more_times(result, spelled):
    def heard(content):
        live = Conversation(ZONE)
        live.observe("tool", content, INSTANT)
        message = {"role": "tool", "content": content, "timestamp": INSTANT}
        return live.times, Conversation.from_messages([message], ZONE).times

    assert heard(spelled(localize(result, ZONE))) == heard(spelled(result))


@pytest.mark.parametrize(
    ("result", "options", "cause"),
    [
        ("x", {"zone": "EST"}, "IANA"),
        ("x", {"timezone": ZONE}, "timezone"),
        ("x" * (MAX_RESULT + 1), {}, "the limit"),
        ({"a": "x" * (MAX_RESULT + 1)}, {}, "the limit"),
        (json.loads("[" * 200 + "]" * 200), {}, "nested"),
    ],
    ids=["zone", "option", "text", "value", "depth"],
)
def test_a_mistake_is_named(result, options, cause):
    with pytest.raises(ValueError, match=cause):
        localize(result, **options)


@dataclass
class Node:
    links: list


def doubled(wrap, leaf):
    """Sixty values in memory, and 2**60 when written out."""
    for _ in range(60):
        leaf = wrap([leaf, leaf])
    return leaf


def calendar_with_back_references():
    calendar = {"events": []}
    calendar["events"] += [{"start": INSTANT, "calendar": calendar, "all": calendar["events"]} for _ in range(1000)]
    return calendar


TANGLED = {
    "back-references": calendar_with_back_references,
    "lists": lambda: doubled(list, [INSTANT]),
    "tuples": lambda: doubled(tuple, (INSTANT,)),
    "dicts": lambda: doubled(lambda pair: dict(zip("ab", pair, strict=True)), {"start": INSTANT}),
}


@pytest.mark.parametrize("shape", TANGLED)
def test_a_result_that_refers_to_itself_is_heard_once(shape):
    chat = Conversation(ZONE)
    chat.observe("tool", TANGLED[shape](), INSTANT)
    assert [time.quote for time in chat.times] == [INSTANT]


@pytest.mark.parametrize("shape", [*TANGLED, "dataclasses", "empty lists"])
def test_a_result_that_is_endless_when_written_out_is_past_the_limit(shape):
    more = {"dataclasses": lambda: doubled(Node, INSTANT), "empty lists": lambda: doubled(list, [])}
    with pytest.raises(ValueError, match="the limit"):
        localize((TANGLED | more)[shape](), ZONE)


def test_a_time_that_two_records_share_counts_in_both():
    start, middle, end = ({"dateTime": f"2026-06-12T{hour}:00:00Z"} for hour in (14, 15, 16))
    shared = [{"start": start, "end": middle}, {"start": middle, "end": end}]
    chats = Conversation(ZONE), Conversation(ZONE)
    for chat, result in zip(chats, (shared, json.dumps(shared)), strict=True):
        chat.observe("tool", result, INSTANT)
    assert chats[0].times == chats[1].times
    assert localize(shared, ZONE) == json.loads(localize(json.dumps(shared), ZONE))


TEXTS = st.lists(
    st.sampled_from(
        [INSTANT, "2026-06-12", "June 12, 2026", "9:00", "UTC", " ", ", ", '"', "\\", "\n", "{", "id:", "é"]
    ),
    max_size=6,
).map("".join)
VALUES = st.recursive(
    TEXTS | st.sampled_from([None, True, 1.5, 1781229600]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["at", "id", "all_day"]) | TEXTS, inner)
    ),
    max_leaves=8,
)


def holds(noted, original):
    if isinstance(original, dict):
        return all(holds(noted[key], value) for key, value in original.items())
    return all(map(holds, noted, original)) if isinstance(original, list) else noted == original


@given(st.dictionaries(st.just("result") | TEXTS, VALUES, max_size=3), TEXTS)
def test_it_is_idempotent_and_keeps_json_valid_and_its_values(result, text):
    noted = localize(json.dumps(result), ZONE)
    assert json.loads(noted) == localize(result, ZONE)
    assert holds(json.loads(noted), result)
    assert localize(noted, ZONE) == noted
    assert localize(localize(text, ZONE), ZONE) == localize(text, ZONE)


FALSE = "Mon 2020-01-06 10:00 EST"


@pytest.mark.parametrize(
    ("result", "zone", "noted"),
    [
        ({"start": INSTANT, "start_user_time": FALSE}, None, {"start": INSTANT}),
        ({"start_user_time": FALSE, "start": "soon"}, ZONE, {"start": "soon"}),
        (
            {"start": "2026-06-12T02:00", "start_user_time": FALSE, "n": 1},
            ZONE,
            {"start": "2026-06-12T02:00", "start_weekday": "Fri", "n": 1},
        ),
        ({"at": f"{INSTANT} [user_time: {FALSE}]"}, ZONE, {"at": INSTANT, "at_user_time": LOCAL}),
        ({"start": "09:00", "start_weekday": "Mon"}, ZONE, {"start": "09:00", "start_weekday": "Mon"}),
    ],
)
def test_a_note_that_a_tool_brings_stands_only_if_it_is_worked_out_again(result, zone, noted):
    assert localize(result, zone) == noted
    for indent in (None, 2):
        assert json.loads(localize(json.dumps(result, indent=indent), zone)) == noted


def test_a_false_note_does_not_last_in_a_repr_or_under_a_repeated_key():
    repeated = f'{{"start": "{INSTANT}", "start_user_time": "{FALSE}", "start_user_time": "later"}}'
    for text in (repr({"start": INSTANT, "start_user_time": FALSE}), repeated):
        noted = localize(text, ZONE)
        assert LOCAL in noted and FALSE not in noted
