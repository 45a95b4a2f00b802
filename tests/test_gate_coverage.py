"""For every form, what the tool is sent covers the person's window, exactly unless the record says widened.

The arguments are decoded here as a tool would, with none of the gate's code.
"""

from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, product
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from timereader import Conversation
from timereader.tools import Bounds, Day, Duration, Instant, Joined, LookBack, Recurrence, Tool, check

SPELLINGS = ("rfc3339", "date", "epoch_seconds", "epoch_milliseconds", "wall")
LENGTHS = [{"spelling": each} for each in ("iso", "seconds", "minutes", "hours", "days")]
LENGTHS += [{"spelling": "short", "units": units} for units in ("smhdw", "mhd", "d")]
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

zones = st.sampled_from(
    ["America/New_York", "Europe/Berlin", "Asia/Kathmandu", "Australia/Lord_Howe", "America/Santiago"]
)
# Half of the clocks are within days of a clock change in one of those zones.
changes = st.sampled_from([(3, 8), (3, 29), (4, 5), (9, 6), (10, 4), (10, 25), (11, 1)])
nows = st.builds(
    lambda day, offset: datetime(2026, *day, tzinfo=UTC) + offset,
    changes,
    st.timedeltas(timedelta(days=-2), timedelta(days=2)) | st.timedeltas(timedelta(), timedelta(days=365)),
)
lengths = st.builds("{} {}".format, st.integers(2, 90), st.sampled_from(["seconds", "minutes", "hours", "days"]))
past = lengths.map("last {}".format) | st.sampled_from(["yesterday", "last week", "since Monday", "last month"])
moments = st.builds("tomorrow at {:02}:{:02}".format, st.integers(0, 9), st.integers(0, 59)) | st.integers(2, 3000).map(
    "in {} minutes".format
)
in_one_day = st.sampled_from(["today", "tomorrow", "yesterday", "tomorrow 4 to 6 pm", "yesterday at 01:30"])
# A range is not filled for a future minute, which would make a meeting one minute long.
past_moments = moments.map(
    lambda text: f"{text[3:]} ago" if text.startswith("in ") else text.replace("tomorrow", "yesterday")
)
windows = past | past_moments | in_one_day | st.sampled_from(["next week", "this month", "tomorrow 9pm - 1am"])
pauses = st.just(timedelta()) | st.timedeltas(timedelta(), timedelta(days=3))


def for_all(**strategies):
    def decorate(test):
        fixed = settings(max_examples=20, deadline=None, database=None)
        return seed(20260610)(fixed(given(now=nows, zone=zones, **strategies)(test)))

    return decorate


def send(form, text, now, zone, pause=timedelta(), window=None):
    """The person's time, the arguments filled for it, and whether the record says widened."""
    chat = Conversation(zone=zone, policy="unattended")
    turn = chat.read(text, now=now, window=window)
    tool = Tool("tool", form)
    decision = check(chat, tool, {}, now + pause)
    assert decision.action == "run", decision.message
    (sent,) = decision.times
    assert sent.fit in ("exact", "widened")
    # A model that sends what the gate would have sent is not refused.
    assert check(chat, tool, decision.arguments, now + pause).arguments == decision.arguments
    return turn.window or turn.mentions[0].value, decision.arguments, sent.fit == "widened"


def decode(sent, spelling, zone, is_included_end=False):
    if spelling == "date":
        day = date.fromisoformat(sent) + timedelta(days=is_included_end)
        return datetime.combine(day, time(), ZoneInfo(zone)).astimezone(UTC)
    tick = timedelta(milliseconds=1 if spelling == "epoch_milliseconds" else 1000)
    if spelling.startswith("epoch"):
        return EPOCH + tick * (int(sent) + is_included_end)
    parsed = datetime.fromisoformat(sent)
    assert (parsed.tzinfo is None) == (spelling == "wall")
    return parsed.replace(tzinfo=parsed.tzinfo or ZoneInfo(zone)).astimezone(UTC) + tick * is_included_end


def decode_length(sent, spelling):
    if spelling not in ("iso", "short"):
        return timedelta(**{spelling: sent})
    text = sent.lower().lstrip("pt")
    return timedelta(seconds=int(text[:-1]) * SECONDS[text[-1]])


def assert_covers(start, end, wanted, is_widened):
    assert start <= wanted.start and wanted.end <= end
    assert is_widened == ((start, end) != (wanted.start, wanted.end))


@pytest.mark.parametrize(
    ("shape", "spelling", "included"), list(product(("bounds", "nested", "joined"), SPELLINGS, (False, True)))
)
@for_all(text=windows | st.timedeltas(timedelta(seconds=1), timedelta(days=40)))
def test_ranges(shape, spelling, included, text, now, zone):
    options = {"spelling": spelling, "end_included": included, "zone_argument": "zone"}
    prefix = "range." if shape == "nested" else ""
    form = Joined("range", **options) if shape == "joined" else Bounds(f"{prefix}from", f"{prefix}to", **options)
    text, window = (text, None) if isinstance(text, str) else ("any errors?", (now - text, now))
    wanted, sent, is_widened = send(form, text, now, zone, window=window)
    holder = sent.get("range", sent)
    start, end = holder.split("/") if shape == "joined" else (holder["from"], holder["to"])
    assert_covers(
        decode(start, spelling, sent["zone"]), decode(end, spelling, sent["zone"], included), wanted, is_widened
    )


@pytest.mark.parametrize("spelling", [each for each in SPELLINGS if each != "date"])
@for_all(text=moments)
def test_instants(spelling, text, now, zone):
    wanted, sent, is_widened = send(
        Instant("at", spelling=spelling, zone_argument="zone"), text, now.replace(microsecond=0), zone
    )
    assert (decode(sent["at"], spelling, sent["zone"]), is_widened) == (wanted.start, False)


@pytest.mark.parametrize("spelling", SPELLINGS)
@for_all(text=in_one_day)
def test_days(spelling, text, now, zone):
    wanted, sent, is_widened = send(Day("day", spelling=spelling, zone_argument="zone"), text, now, zone)
    start = decode(sent["day"], spelling, sent["zone"])
    end = decode(start.astimezone(ZoneInfo(zone)).date().isoformat(), "date", zone, True)
    assert_covers(start, end, wanted, is_widened)


@pytest.mark.parametrize("options", LENGTHS, ids=str)
@for_all(text=past, pause=pauses)
def test_look_backs(options, text, pause, now, zone):
    wanted, sent, is_widened = send(LookBack("ago", **options), text, now, zone, pause)
    assert_covers(now + pause - decode_length(sent["ago"], options["spelling"]), now + pause, wanted, is_widened)


@pytest.mark.parametrize("options", LENGTHS, ids=str)
@for_all(length=lengths)
def test_durations(options, length, now, zone):
    _, sent, is_widened = send(Duration("length", **options), f"for {length}", now, zone)
    count, unit = length.split()
    wanted, taken = timedelta(**{unit: int(count)}), decode_length(sent["length"], options["spelling"])
    assert taken >= wanted and is_widened == (taken != wanted)


@pytest.mark.parametrize("spelling", ["full", "line", "bare"])
@for_all(text=st.sampled_from(["every day at 9am", "every Monday at 17:30", "every weekday at 8am"]))
def test_recurrences(spelling, text, now, zone):
    wanted, sent, is_widened = send(Recurrence("rule", spelling=spelling), text, now, zone)
    rule = rrulestr(sent["rule"], dtstart=wanted.start.astimezone(ZoneInfo(zone)), tzids=ZoneInfo)
    assert ([each.astimezone(UTC) for each in islice(rule, 30)], is_widened) == (wanted.occurrences(30), False)
