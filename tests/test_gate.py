import asyncio
import json
from contextvars import ContextVar
from datetime import date, datetime, timedelta

import pytest
from pydantic import BaseModel, NaiveDatetime, PastDatetime

from timereader import Conversation
from timereader.tools import (
    Bounds,
    Day,
    Decision,
    Duration,
    Instant,
    Joined,
    LookBack,
    NotRun,
    Recurrence,
    Tool,
    check,
    gated,
    note,
)  # fmt: skip

NOW = "2026-06-10T10:00:00-04:00"
ZONE = "America/New_York"
WHEN, RANGE = Instant("when"), Bounds("start", "end")
BOOK, SEARCH = Tool("book", WHEN), Tool("search", RANGE, only="past")
SEVEN_PM = "2026-06-11T19:00:00-04:00"
YESTERDAY = {"start": "2026-06-09T00:00:00-04:00", "end": "2026-06-10T00:00:00-04:00"}
STAY, MINUTES = Bounds("a", "b", spelling="date", stay=True), Duration("d", spelling="minutes")
APART = "Tomorrow works. Start at 2pm and finish at 4pm"
WEEKLY = "FREQ=WEEKLY;BYDAY=MO;BYHOUR=9;BYMINUTE=0;BYSECOND=0"


def said(text, zone=ZONE, policy="careful", now=NOW, **options):
    chat = Conversation(zone=zone, policy=policy)
    chat.read(text, now=now, **options)
    return chat


def decide(text, times, arguments, now=NOW, **facts):
    return check(said(text), Tool("tool", times, **facts), arguments, now)


def june(day, clock="00:00"):
    return f"2026-06-{day:02}T{clock}:00-04:00"


@pytest.mark.parametrize(
    ("text", "times", "given", "sent", "fit"),
    [
        ("tomorrow at 7pm", WHEN, {"guests": 3}, {"guests": 3, "when": SEVEN_PM}, "exact"),
        ("tomorrow at 7pm", WHEN, {"when": " "}, {"when": SEVEN_PM}, "exact"),
        ("tomorrow at 7pm", WHEN, {"when": "7 pm tomorrow"}, {"when": SEVEN_PM}, "exact"),
        ("tomorrow at 7pm", WHEN, {"when": "tomorrow at 7"}, {"when": SEVEN_PM}, "exact"),
        ("tomorrow at 7pm", WHEN, {"when": "2026-06-11"}, {"when": SEVEN_PM}, "exact"),
        ("tomorrow at 7pm", WHEN, {"when": "２０２６-06-11t19:00"}, {"when": SEVEN_PM}, "exact"),
        ("tomorrow at 7pm", WHEN, {"when": "2026-06-11T23:00:00Z"}, {"when": SEVEN_PM}, "exact"),
        ("tomorrow", WHEN, {"when": SEVEN_PM}, {"when": SEVEN_PM}, "inside"),
        ("tomorrow, for three, at 7pm", WHEN, {}, {"when": SEVEN_PM}, "exact"),
        ("by 7pm tomorrow", WHEN, {"when": SEVEN_PM}, {"when": SEVEN_PM}, "inside"),
        ("every day at 7pm", WHEN, {"when": SEVEN_PM}, {"when": SEVEN_PM}, "exact"),
        ("tomorrow at 7pm", Instant("t", spelling="epoch_seconds"), {}, {"t": 1781218800}, "exact"),
        ("tomorrow at 7pm", Instant("t", spelling="epoch_milliseconds"), {}, {"t": 1781218800000}, "exact"),
        ("tomorrow 4pm PT", Instant("t", spelling="wall"), {}, {"t": "2026-06-11T19:00:00"}, "exact"),
        ("tomorrow 4pm PT", Instant("t", spelling="wall", zone_argument="z"), {},
         {"t": "2026-06-11T16:00:00", "z": "America/Los_Angeles"}, "exact"),
        ("tomorrow", Day("day"), {}, {"day": "2026-06-11"}, "exact"),
        ("tomorrow at 7pm", Day("day"), {"day": "2026-06-11"}, {"day": "2026-06-11"}, "widened"),
        ("next week", Day("day"), {"day": "2026-06-16"}, {"day": "2026-06-16"}, "inside"),
        ("yesterday", RANGE, {}, YESTERDAY, "exact"),
        ("yesterday", RANGE, {"start": june(9)}, YESTERDAY, "exact"),
        ("yesterday", RANGE, {"start": "yesterday", "end": "yesterday"}, YESTERDAY, "exact"),
        ("yesterday", RANGE, {"start": "2026-06-09T00:00", "end": "2026-06-09T23:59:59"}, YESTERDAY, "exact"),
        ("yesterday", RANGE, {"start": june(9, "08:00"), "end": june(9, "09:00")}, None, "inside"),
        ("tomorrow at 7pm", RANGE, {"start": SEVEN_PM, "end": june(11, "21:00")}, None, "widened"),
        ("a 30 minute call tomorrow at 7pm", RANGE, {}, {"start": SEVEN_PM, "end": june(11, "19:30")}, "exact"),
        ("arrive June 20 2026, leave June 23 2026", Bounds("a", "b", spelling="date"),
         {"a": "2026-06-20", "b": "2026-06-23"}, None, "exact"),
        ("yesterday", Bounds("w.from", "w.to", end_included=True), {"w": None},
         {"w": {"from": june(9), "to": "2026-06-09T23:59:59-04:00"}}, "exact"),
        ("last 40 minutes", Bounds("a", "b", spelling="date"), {}, {"a": "2026-06-10", "b": "2026-06-10"}, "widened"),
        ("before yesterday", Bounds("a", "b", required=False), {}, {"b": june(9)}, "exact"),
        ("last week", Joined("r", spelling="date", separator=".."), {}, {"r": "2026-05-31..2026-06-06"}, "exact"),
        ("yesterday", Joined("r"), {"r": "yesterday"}, {"r": f"{june(9)}/{june(10)}"}, "exact"),
        ("last 2 hours", LookBack("ago"), {"ago": "120m"}, {"ago": "2h"}, "exact"),
        ("last 2 hours", LookBack("ago"), {"ago": "30m"}, None, "inside"),
        ("yesterday", LookBack("ago"), {"ago": "2d"}, {"ago": "34h"}, "widened"),
        ("last 40 minutes", LookBack("ago", spelling="hours"), {}, {"ago": 1}, "widened"),
        ("for 90 minutes", Duration("d"), {}, {"d": "PT90M"}, "exact"),
        ("for 3 months", Duration("d"), {}, {"d": "P3M"}, "exact"),
        ("for 90 minutes", Duration("d", spelling="hours"), {}, {"d": 2}, "widened"),
        ("for 90 minutes", Duration("d", spelling="hours"), {"d": 1.5}, None, "exact"),
        ("tomorrow 7 to 9pm", [WHEN, Duration("d", spelling="minutes")], {}, {"when": SEVEN_PM, "d": 120}, "exact"),
        ("every Monday at 9am", Recurrence("r", spelling="bare"), {"r": "freq=weekly"}, {"r": WEEKLY}, "exact"),
        ("every Monday at 9am", [WHEN, Recurrence("r", spelling="line")], {},
         {"when": june(15, "09:00"), "r": f"RRULE:{WEEKLY}"}, "exact"),
        ("tomorrow at 7pm", [WHEN, Instant("remind", required=False)], {}, {"when": SEVEN_PM}, "exact"),
        ("tomorrow around 7pm", WHEN, {"when": june(11, "18:45")}, None, "inside"),
        ("yesterday at 3pm", RANGE, {"start": june(9, "14:45"), "end": june(9, "15:15")}, None, "inside"),
        ("yesterday at 3pm", RANGE, {"start": june(9, "15:20"), "end": june(9, "15:30")}, None, "inside"),
        (APART, RANGE, {"start": june(11, "14:00"), "end": june(11, "16:00")}, None, "exact"),
        ("the past month", LookBack("ago"), {"ago": "1M"}, {"ago": "31d"}, "exact"),
        ("for 90 minutes", Duration("d", spelling="hours"), {"d": 2}, None, "widened"),
        ("tomorrow 2 to 4pm", [WHEN, MINUTES], {"when": june(11, "15:00"), "d": 60}, None, "inside"),
        ("off tomorrow. I need 3 days", RANGE, {"start": june(11), "end": june(14)}, None, "exact"),
        ("requests slower than 5 seconds yesterday", RANGE, {}, YESTERDAY, "exact"),
        ("whenever suits", WHEN, {"when": "2026-06-11T19:00"}, {"when": SEVEN_PM}, None),
        ("whenever suits", WHEN, {"when": "tomorrow 7pm"}, {"when": SEVEN_PM}, None),
    ],
)  # fmt: skip
def test_runs(text, times, given, sent, fit):
    before = json.dumps(given)
    decision = decide(text, times, given)
    assert (decision.action, decision.arguments) == ("run", sent or given), decision.message
    assert decision.times[0].fit == fit
    assert bool(decision.message) == (fit in ("widened", "inside"))
    assert json.dumps(given) == before


@pytest.mark.parametrize(
    ("text", "times", "given", "facts", "code"),
    [
        ("tomorrow at 7pm", WHEN, {"when": "2025-06-11T19:00:00-04:00"}, {}, "conflict"),
        ("tomorrow at 7pm", WHEN, {"when": "2026-06-11T19:00:00Z"}, {}, "conflict"),
        ("tomorrow, for three, at 7pm", WHEN, {"when": june(11, "07:00")}, {}, "conflict"),
        ("every Monday at 9am", WHEN, {"when": june(16, "09:00")}, {}, "conflict"),
        ("yesterday", RANGE, {"start": june(1), "end": june(10)}, {}, "conflict"),
        (
            "pick up tomorrow 7pm, return June 14 2026 9am",
            RANGE,
            {"start": SEVEN_PM, "end": june(14, "21:00")},
            {},
            "conflict",
        ),
        (APART, RANGE, {"start": june(11), "end": june(12)}, {}, "conflict"),
        ("for 90 minutes", Duration("d", spelling="hours"), {"d": 3}, {}, "conflict"),
        ("tomorrow at 7pm", WHEN, {"when": june(11, "20:00")}, {}, "conflict"),
        ("tomorrow at 7pm", WHEN, {"when": june(11, "19:30")}, {}, "conflict"),
        ("tomorrow at 7pm", RANGE, {"start": june(11, "19:45"), "end": june(11, "20:45")}, {}, "conflict"),
        ("tomorrow at 7pm", RANGE, {"start": SEVEN_PM, "end": "2027-06-11T20:00"}, {}, "conflict"),
        (APART, RANGE, {"start": june(11, "02:00"), "end": june(11, "04:00")}, {}, "conflict"),
        (APART, RANGE, {"start": june(11, "14:00"), "end": june(11, "16:45")}, {}, "conflict"),
        ("tomorrow 2 to 4pm", [WHEN, MINUTES], {"when": june(11, "15:00"), "d": 120}, {}, "conflict"),
        ("tomorrow at 3:30pm", RANGE, {"start": june(11, "15:30")}, {}, "missing"),
        ("a 30 minute call tomorrow afternoon", RANGE, {}, {}, "several"),
        ("yesterday at 3pm, which requests took 5 seconds?", RANGE, {}, {}, "several"),
        ("the past month", LookBack("ago"), {"ago": "1x"}, {}, "unreadable"),
        ("tomorrow", Day("day"), {"day": "2026-06-12"}, {}, "conflict"),
        ("for 90 minutes", Duration("d"), {"d": "PT1H"}, {}, "conflict"),
        ("every Monday at 9am", Recurrence("r"), {"r": "FREQ=WEEKLY;BYDAY=TU"}, {}, "conflict"),
        ("every Monday at 9am", Recurrence("r"), {"r": "FREQ=WEEKLY;COUNT=3"}, {}, "conflict"),
        ("tomorrow 3pm or tomorrow 5pm", WHEN, {"when": SEVEN_PM}, {"on_conflict": "replace"}, "conflict"),
        ("tomorrow 3pm or tomorrow 5pm", WHEN, {}, {}, "several"),
        ("compare yesterday with last week", RANGE, {"start": june(9)}, {}, "several"),
        ("tomorrow at 7pm", [WHEN, Instant("back")], {"when": SEVEN_PM}, {}, "several"),
        ("a table please", WHEN, {}, {}, "missing"),
        ("a report please", RANGE, {"start": june(9)}, {}, "missing"),
        ("tomorrow", WHEN, {}, {}, "misfit"),
        ("tomorrow", WHEN, {"when": "tomorrow"}, {}, "misfit"),
        ("next week", Day("day"), {}, {}, "misfit"),
        ("every day at 7pm", WHEN, {}, {}, "misfit"),
        ("before yesterday", RANGE, {}, {}, "misfit"),
        ("tomorrow", LookBack("ago"), {}, {}, "misfit"),
        ("yesterday", LookBack("ago"), {}, {"on_misfit": "refuse"}, "misfit"),
        ("last 40 minutes", Day("day"), {}, {"on_misfit": "refuse"}, "misfit"),
        ("for 3 months", Duration("d", spelling="days"), {}, {}, "misfit"),
        ("every day at 9am starting July 1 2026", Recurrence("r", spelling="bare"), {}, {}, "misfit"),
        ("tomorrow", RANGE, {}, {"only": "past"}, "not_past"),
        ("yesterday at 7", WHEN, {}, {"only": "future"}, "not_future"),
        ("yesterday", Day("day"), {}, {"only": "future"}, "not_future"),
        ("last 30 days", RANGE, {}, {"retention": timedelta(days=7)}, "retention"),
        ("last 30 days", RANGE, {}, {"longest": timedelta(days=7)}, "too_long"),
        ("yesterday", RANGE, {"start": june(10), "end": june(9)}, {}, "unreadable"),
        ("yesterday", Bounds("w.a", "w.b"), {"w": "yesterday"}, {}, "unreadable"),
        ("hello", Instant("t", spelling="wall", zone_argument="z"), {"t": SEVEN_PM, "z": "PST"}, {}, "unreadable"),
        ("hello", Instant("t", spelling="epoch_seconds"), {"t": 1781218800000}, {}, "unreadable"),
        ("hello", WHEN, '{"when": ', {}, "unreadable"),
        *(("hello", WHEN, {"when": bad}, {}, "unreadable") for bad in ("banana", "2026-02-30", True, [1], "x" * 900)),
    ],
)
def test_refuses(text, times, given, facts, code):
    decision = decide(text, times, given, **facts)
    assert (decision.action, decision.code, decision.arguments) == ("refuse", code, None), decision.message


def stay(text, *days):
    given = {name: f"2026-07-{day:02}" for name, day in zip("ab", days, strict=False)}
    decision = decide(text, STAY, given, only="future", longest=timedelta(days=3))
    return decision.code or tuple(int(day[-2:]) for day in decision.arguments.values())


@pytest.mark.parametrize("text", ["July 3 to July 6", "July 3-6", "from July 3 for 3 nights", "on July 3, 3 nights"])
def test_a_stay_ends_on_the_day_of_leaving(text):
    assert stay(text) == stay(text, 3) == stay(text, 3, 6) == (3, 6)
    assert stay(text, 3, 5) == stay(text, 3, 7) == stay(text, 4, 6) == "conflict"


def test_a_stay_that_is_said_in_part():
    apart = "check in July 3, check out July 6"
    assert (stay(apart, 3, 6), stay(apart, 3, 5), stay(apart, 3, 3)) == ((3, 6), "conflict", "unreadable")
    assert (stay("July 3"), stay("July 3", 3, 4), stay("July 3", 4, 5)) == ("missing", (3, 4), "conflict")
    assert stay("tonight") == (10, 11)
    chat = said("a room on July 3 2026")
    chat.read("3 nights", now=NOW)
    assert check(chat, Tool("room", STAY), {}, NOW).arguments == {"a": "2026-07-03", "b": "2026-07-06"}


def test_a_stay_is_inferred():
    def room(check_in: date, check_out: date): ...

    assert Tool.from_function(room).times == (Bounds("check_in", "check_out", spelling="date", stay=True),)


@pytest.mark.parametrize(
    ("end", "code"),
    [
        (";COUNT=10", None), (";UNTIL=20260620", None), (";UNTIL=20260620T235959Z", None),
        (";COUNT=11", "conflict"), (";UNTIL=20260620T000000Z", "conflict"), (";UNTIL=20260621", "conflict"),
        ("", "conflict"),
    ],
)  # fmt: skip
def test_a_rule_may_spell_its_end_another_way(end, code):
    assert decide("every day at 8am until June 20 2026", Recurrence("r"), {"r": f"FREQ=DAILY{end}"}).code == code


def test_a_repeat_that_nobody_named_is_pointed_out():
    decision = decide("tomorrow at 7pm", [WHEN, Recurrence("r", required=False)], {"r": "FREQ=DAILY"})
    assert (decision.action, decision.rule, decision.certainty) == ("refuse", "unasked_repeat", "doubt")


def test_an_end_that_nobody_named_is_doubted_and_then_kept():
    chat, tool = said("every Monday at 9am"), Tool("add", Recurrence("r", spelling="bare"))
    first, second = (check(chat, tool, {"r": f"{WEEKLY};COUNT=3"}, NOW) for _ in range(2))
    assert (first.action, first.certainty, second.arguments) == ("refuse", "doubt", {"r": f"{WEEKLY};COUNT=3"})


def test_a_search_that_misses_a_part_of_what_was_said_runs_with_a_note():
    decision = decide("yesterday", LookBack("ago"), {"ago": "24h"})
    assert (decision.action, decision.rule) == ("run", "wider_or_narrower")


def test_a_rule_that_is_known_only_by_its_name_is_never_written():
    def add(when: datetime, rrule: str = ""): ...

    tool, start = Tool.from_function(add), june(15, "09:00")
    sent = {"when": start, "rrule": "FREQ=WEEKLY;BYDAY=MO"}
    assert check(said("every Monday at 9am"), tool, sent, NOW).arguments == sent
    assert check(said("every Monday at 9am"), tool, {}, NOW).code == "misfit"


def test_a_look_back_may_take_the_part_that_is_retained():
    decision = decide("last month", LookBack("ago"), {"ago": "30d"}, retention=timedelta(days=30))
    assert (decision.arguments, decision.times[0].fit) == ({"ago": "30d"}, "inside")


def test_a_contradiction_is_refused_replaced_or_allowed():
    wrong = {"when": june(11, "07:00")}
    assert f'Call again with when="{SEVEN_PM}"' in decide("tomorrow at 7pm", WHEN, wrong).message
    replaced = decide("tomorrow at 7pm", WHEN, wrong, on_conflict="replace")
    assert (replaced.arguments, replaced.times[0].change) == ({"when": SEVEN_PM}, "replaced")
    allowed = decide("tomorrow at 7pm", WHEN, wrong, on_conflict="allow")
    assert (allowed.arguments, allowed.times[0].change) == (wrong, "allowed")
    assert "contradicts" in allowed.message


def test_an_open_question_holds_only_tools_that_take_that_time():
    chat = said("set a timer for 10 minutes, and book tomorrow at 7")
    assert check(chat, BOOK, {"when": SEVEN_PM}, NOW).ask.about == "meridiem"
    assert check(chat, Tool("menu", []), {"page": 2}).arguments == {"page": 2}
    assert check(chat, Tool("timer", Duration("d")), {}, NOW).arguments == {"d": "PT10M"}
    chat.answer("pm")
    assert check(chat, BOOK, {}, NOW).arguments == {"when": SEVEN_PM}


def test_facts_narrow_for_their_own_tool_only():
    chat = said("February 12")
    assert check(chat, SEARCH, {}, NOW).arguments["start"] == "2026-02-12T00:00:00-05:00"
    assert check(chat, Tool("any", Day("day")), {}, NOW).ask.about == "year"
    assert check(chat, SEARCH, {}, NOW).action == "run"
    chat.answer("2027")
    assert check(chat, Tool("any", Day("day")), {}, NOW).arguments == {"day": "2027-02-12"}


def test_the_longest_range_narrows():
    chat = said("03/04/2026 to 03/05/2026")
    assert check(chat, SEARCH, {}, NOW).ask.about == "date_order"
    short = Tool("logs", RANGE, longest=timedelta(days=7))
    assert check(chat, short, {}, NOW).arguments["start"] == "2026-03-04T00:00:00-05:00"


def test_a_narrowed_question_survives_saving():
    chat = said("February 12 at 7")
    tool = Tool("logs", WHEN, only="past")
    assert len(check(chat, tool, {}, NOW).ask.choices) == 2
    chat = Conversation.loads(chat.dumps())
    chat.answer("pm")
    assert check(chat, tool, {}, NOW).arguments == {"when": "2026-02-12T19:00:00-05:00"}


def test_never_mind_does_not_let_the_guess_through():
    chat = said("tomorrow at 7")
    chat.answer("never mind")
    assert check(chat, BOOK, {"when": SEVEN_PM}, NOW).code == "withdrawn"


def test_words_win_over_the_window_of_a_ui():
    window = (june(1), june(3))
    decision = check(said("any errors?", window=window), SEARCH, {}, NOW)
    assert (tuple(decision.arguments.values()), decision.times[0].source) == (window, "control")
    assert check(said("errors yesterday?", window=window), SEARCH, {}, NOW).arguments == YESTERDAY


def test_an_earlier_time_still_binds():
    chat = said("tomorrow at 7pm")
    chat.read("three of us", now=NOW)
    decision = check(chat, BOOK, {}, NOW)
    assert (decision.arguments, decision.times[0].source) == ({"when": SEVEN_PM}, "earlier")
    assert check(chat, BOOK, {"when": june(11, "07:00")}, NOW).code == "conflict"
    assert check(chat, Tool("todo", Instant("due", required=False)), {}, NOW).arguments == {}
    assert check(chat, SEARCH, YESTERDAY, NOW).action == "run"


def test_an_argument_without_an_offset_brings_the_zone_question():
    chat = said("book the first free slot", zone=None)
    assert check(chat, BOOK, {"when": "2026-06-11T19:00"}, NOW).ask.about == "zone"
    chat = Conversation.loads(chat.dumps())
    chat.answer("Tokyo")
    assert check(chat, BOOK, {"when": "2026-06-11T19:00"}, NOW).arguments == {"when": "2026-06-11T19:00:00+09:00"}
    assert check(chat, BOOK, {"when": "2026-06-12T09:00"}, NOW).times[0].source == "model"


def test_open_words_in_an_argument_are_asked_about():
    chat = said("the usual")
    assert check(chat, BOOK, {"when": "tomorrow at 7"}, NOW).ask.about == "meridiem"
    chat.answer("pm")
    assert check(chat, BOOK, {"when": "tomorrow at 7"}, NOW).arguments == {"when": SEVEN_PM}


def test_a_repeated_wall_time_is_sent_in_utc_or_refused():
    chat = said("November 1 2026 at 1:30am")
    chat.answer("2")
    with_zone = Tool("t", Instant("t", spelling="wall", zone_argument="z"))
    assert check(chat, with_zone, {}, NOW).arguments == {"t": "2026-11-01T06:30:00", "z": "UTC"}
    assert check(chat, Tool("t", Instant("t", spelling="wall")), {}, NOW).code == "misfit"
    assert check(chat, BOOK, {"when": "2026-11-01T01:30"}, NOW).arguments == {"when": "2026-11-01T01:30:00-05:00"}


def test_a_pause_lengthens_a_look_back_and_can_outlast_a_booking():
    decision = decide("last 2 hours", LookBack("ago"), {"ago": "2h"}, now=june(10, "13:00"))
    assert (decision.arguments, decision.times[0].fit) == ({"ago": "5h"}, "widened")
    assert decide("today at 11am", WHEN, {}, now=june(10, "13:00"), only="future").code == "not_future"


@pytest.mark.parametrize("times", [RANGE, LookBack("ago")])
def test_a_window_as_long_as_the_limit_runs(times):
    chat = said("last 7 days", now="2026-06-10T10:00:20.5-04:00")
    tool = Tool("logs", times, retention=timedelta(days=7), longest=timedelta(days=7))
    assert check(chat, tool, {}, "2026-06-10T10:00:23-04:00").action == "run"


def test_the_record_is_json():
    chat = said("February 12 at 7")
    tool = Tool("book", WHEN, only="future")
    check(chat, tool, {}, NOW)
    chat.answer("pm")
    decision = check(chat, tool, {}, NOW)
    record = json.loads(decision.model_dump_json())
    assert record["times"][0]["words"] == "February 12 at 7"
    assert record["turn"]["reader"]["kind"] == "rule"
    assert record["turn"]["answers"][0]["reply"] == "pm"
    assert record["arguments"] == {"when": "2027-02-12T19:00:00-05:00"}
    assert Decision.model_validate(record) == decision
    assumed = check(said("February 12"), SEARCH, {}, NOW).model_dump(mode="json")["turn"]["mentions"][0]["assumed"]
    assert assumed[0]["rule"] == "tool_facts"


def test_the_note():
    assert note(said("hello")) == ""
    assert note(said("move yesterday's call to tomorrow\nat 7")).count("\n") == 0
    assert note(said("tomorrow at 7pm")) == f'[Times: "tomorrow at 7pm" = {SEVEN_PM}]'
    assert note(said("tomorrow at 7")) == '[Times: "tomorrow at 7" is open (meridiem); do not guess]'


class Period(BaseModel):
    since: datetime
    until: datetime


def test_inference_from_annotations():
    def plan(db: Conversation, period: Period, day: date | None, length: "timedelta", rrule: str = ""): ...
    def ring(at: NaiveDatetime, timezone: str): ...
    def logs(start_time: PastDatetime, end_time: PastDatetime): ...

    assert set(Tool.from_function(plan).times) == {
        Bounds("period.since", "period.until"), Day("day", required=False), Duration("length"),
        Recurrence("rrule", spelling="bare", required=False),
    }  # fmt: skip
    assert Tool.from_function(ring).times == (Instant("at", spelling="wall", zone_argument="timezone"),)
    assert Tool.from_function(logs) == Tool("logs", Bounds("start_time", "end_time"), only="past")


def test_inference_from_a_schema():
    instant = {"type": ["string", "null"], "format": "date-time"}
    fields = {"timeMax": instant, "timeMin": instant, "lookback": {"format": "duration"}, "self": {"$ref": "#/x"}}
    tool = Tool.from_schema("events", {"properties": fields, "required": list(fields), "x": {"$ref": "#/x"}})
    assert tool.times == (Bounds("timeMin", "timeMax", required=False), LookBack("lookback", spelling="iso"))


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Instant("when", spelling="unix"), "spelling"),
        (lambda: Bounds("a", "b", stay=True), "stay"),
        (lambda: Joined("r", separator="-"), "separator"),
        (lambda: LookBack("ago", units="y"), "units"),
        (lambda: Tool("t", "when"), "forms"),
        (lambda: Tool("t", [WHEN, Day("when")]), "twice"),
        (lambda: Tool("t", WHEN, retention=30), "retention"),
        (lambda: Tool("t", WHEN, only="ahead"), "only"),
        (lambda: check(Conversation(), BOOK, {}), "no message"),
        (lambda: check(said("hi"), Tool("t"), {}), "declares no times"),
        (lambda: check(said("hi"), BOOK, {}, "2026-06-10T10:00"), "offset"),
        (lambda: gated(lambda when: None), "@gated"),
        (lambda: gated(said("hi"))(lambda when: None), "no annotation"),
        (lambda: gated(said("hi"), Instant("at"))(lambda when: None), "no parameter 'at'"),
    ],
)
def test_a_programmers_mistake_is_named(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()


def test_the_decorator():
    chat, decisions = said("tomorrow at 7"), []

    @gated(chat, on_decision=decisions.append)
    def book(when: datetime, guests: int = 2):
        return when, guests

    with pytest.raises(NotRun, match="morning") as held:
        book("tomorrow at 7")
    chat.answer(held.value.decision.ask.choices[1].id)
    expected = datetime.fromisoformat(SEVEN_PM)
    assert book(guests=3) == (expected, 3)
    assert book(datetime(2026, 6, 11, 19)) == (expected, 2)
    assert [each.action for each in decisions] == ["ask", "run", "run"]


def test_the_decorator_serves_each_task_its_own_conversation():
    current = ContextVar("chat")

    @gated(current.get, only="past")
    async def logs(period: Period):
        return period.since.date()

    async def serve(text):
        current.set(said(text))
        await asyncio.sleep(0)
        return await logs()

    async def both():
        return await asyncio.gather(serve("yesterday"), serve("February 12"))

    assert asyncio.run(both()) == [date(2026, 6, 9), date(2026, 2, 12)]
