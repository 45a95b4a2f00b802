"""Judging what a reader found against what a case wants. README.md has the format and the verdicts."""

import re
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

Json = dict[str, Any]
Window = tuple[datetime | None, datetime | None]
DAY = timedelta(days=1)
HOUR = timedelta(hours=1)
MAX_CHOICES = 8
VERDICTS = ("right", "asked", "missed", "wrong")
ISO_DURATION = re.compile(
    r"P(?:(#)Y)?(?:(#)M)?(?:(#)W)?(?:(#)D)?(?:T(?:(#)H)?(?:(#)M)?(?:(#)S)?)?".replace("#", r"[\d.]+")
)
UNIT_SECONDS = (365 * 86400, 30 * 86400, 7 * 86400, 86400, 3600, 60, 1)


def seconds(duration: str | None) -> float:
    parts = ISO_DURATION.fullmatch(duration or "")
    return sum(float(n or 0) * unit for n, unit in zip(parts.groups(), UNIT_SECONDS, strict=True)) if parts else -1


def wall_now(case: Json) -> datetime:
    return datetime.fromisoformat(case["now"]).astimezone(ZoneInfo(case["zone"])).replace(tzinfo=None)


def windows(value: Json, case: Json) -> list[Window]:
    """The value as wall times in the case's zone; also as written where the source ignores zones."""
    ends = [datetime.fromisoformat(value[k]) if value.get(k) else None for k in ("start", "end")]
    zone = ZoneInfo(case["zone"])
    spellings = [[e and e.astimezone(zone) for e in ends]] + ([ends] if case.get("zone_ignored") else [])
    return [(a and a.replace(tzinfo=None), b and b.replace(tzinfo=None)) for a, b in spellings]


def is_open_match(fact: Json, window: Window, now: datetime) -> bool:
    edge, other = window if fact["is"] == "after" else window[::-1]
    if edge is None:
        return False
    edges = [datetime.fromisoformat(e) for e in fact["edges"]]
    if fact.get("any_day"):
        midnight = other is not None and other.time() == time() and abs(other - edge) <= DAY
        return edge.time() in [e.time() for e in edges] and (other is None or midnight or abs(other - now) <= HOUR)
    is_open = other is None or abs(other - now) <= DAY or (other.time() == time() and abs(other - edge) < DAY)
    return edge in edges and is_open


def is_window_match(fact: Json, window: Window, now: datetime, wider_quote: bool) -> bool:
    kind = fact["is"]
    if kind in ("after", "before"):
        return is_open_match(fact, window, now)
    if kind in ("on", "clock") and wider_quote:  # the fact may be either end of a longer phrase
        edges = [e for e in window if e]
        if kind == "clock":
            is_point = len(edges) == 2 and edges[1] - edges[0] <= HOUR
            return time.fromisoformat(fact["start"]) in [e.time() for e in edges[: 1 if is_point else 2]]
        days = [e.date() for e in edges] + [(e - timedelta(seconds=1)).date() for e in window[1:] if e]
        if len(edges) == 2 and edges[1] - edges[0] <= DAY:
            days = days[:1]
        return datetime.fromisoformat(fact["start"]).date() in days
    start, end = window[0] or now, window[1] or now
    if kind == "clock":
        return start.time() == time.fromisoformat(fact["start"]) and end - start <= HOUR
    gold = datetime.fromisoformat(fact["start"])
    moved = start.date() - gold.date() if fact.get("any_day") else timedelta()
    start, end = start - moved, end - moved
    if fact.get("near") and (start <= gold < end or start.date() == gold.date()):
        return True
    if kind == "time":
        return start == gold and end - start <= HOUR
    if kind in ("day", "on"):
        return start.date() == gold.date() and end - start <= DAY + HOUR
    if kind == "span":
        return start == gold and end.isoformat() in fact["ends"]
    gold_end = datetime.fromisoformat(fact["end"])
    overlap = min(end, gold_end) - max(start, gold)
    shorter, longer = sorted([end - start, gold_end - gold])
    if kind == "during":
        return overlap > timedelta() and end - start <= max(gold_end - gold + DAY, 7 * DAY)
    return overlap > timedelta() and overlap * 2 >= shorter and longer <= shorter * 4


def is_instant_match(fact: Json, instant: datetime, now: datetime) -> bool:
    """A bare instant has no grain and no direction, so it gets whichever would make it right."""
    kind = fact["is"]
    if kind == "duration":
        return abs(abs(instant - now).total_seconds() - fact["seconds"]) <= fact["seconds"] * 0.02
    if kind in ("after", "before"):
        edges = [datetime.fromisoformat(edge) for edge in fact["edges"]]
        if fact.get("any_day"):
            return instant.time() in [edge.time() for edge in edges]
        return instant in edges or datetime.combine(instant, time()) in edges
    if kind == "clock":
        return instant.time().replace(second=0) == time.fromisoformat(fact["start"]).replace(second=0)
    start = datetime.fromisoformat(fact["start"])
    if kind == "time":
        return instant.replace(second=0) == start.replace(second=0)
    if kind in ("day", "on"):
        return instant.date() == start.date()
    end = max(map(datetime.fromisoformat, fact.get("ends") or [fact["end"]]))
    if fact.get("any_day"):
        instant = start + (instant - start) % DAY
    return start <= instant <= end


def is_exact_instant_match(fact: Json, instant: datetime, case: Json) -> bool:
    start, end = (fact.get(key) and datetime.fromisoformat(fact[key]) for key in ("start", "end"))
    if start and end:
        # The end of "4 to 6 pm" was said, but 10:00 is not "9am", nor the day after "tomorrow".
        return start <= instant < end or (instant == end and end - start != HOUR and end.time() != time())
    edge = (start or end).astimezone(ZoneInfo(case["zone"]))
    if edge.time() != time():
        return instant == edge
    is_open = end or "end" in fact
    return edge - (DAY if is_open else timedelta()) <= instant < edge + DAY


def is_peer_match(fact: Json, value: Json, case: Json) -> bool:
    if fact["is"] == "exactly":
        return is_exact_instant_match(fact, datetime.fromisoformat(value["start"]), case)
    if fact["is"] == "repeat":
        return False
    return any(start and is_instant_match(fact, start, wall_now(case)) for start, _ in windows(value, case))


def is_match(fact: Json, value: Json, case: Json, wider_quote: bool) -> bool:
    if value["kind"] == "instant":
        return is_peer_match(fact, value, case)
    if fact["is"] == "repeat" or value["kind"] == "repeat":
        return fact["is"] == value["kind"]
    if fact["is"] == "duration" or value["kind"] == "duration":
        return (
            fact["is"] == value["kind"] and abs(seconds(value["duration"]) - fact["seconds"]) <= fact["seconds"] * 0.02
        )
    if fact["is"] == "exactly":
        ends = [(value.get(k), fact[k]) for k in ("start", "end") if k in fact]
        return all((a and datetime.fromisoformat(a)) == (b and datetime.fromisoformat(b)) for a, b in ends)
    now = wall_now(case)
    wider_quote = wider_quote and case["set"] == "booking-chat"
    return any(is_window_match(fact, window, now, wider_quote) for window in windows(value, case))


def judge_one(want: Json, mentions: list[Json], case: Json) -> str:
    low, high = want.get("span", (0, len(case["text"])))
    verdicts = set()
    for mention in mentions:
        first, last = mention["span"]
        if first >= high or last <= low:
            continue
        settled = mention["status"] == "resolved"
        values = [mention["value"]] if settled else mention["candidates"][:MAX_CHOICES]
        wider = last - first > high - low + 2
        hits = [any(is_match(fact, value, case, wider) for value in values) for fact in want["any"]]
        if want.get("must_ask"):
            verdicts.add("wrong" if settled else "right" if all(hits) else "missed")
        elif settled:
            # A peer has no way to return a length or a recurrence, so that failure is only a miss.
            is_beyond = values[0]["kind"] == "instant" and any(f["is"] in ("duration", "repeat") for f in want["any"])
            verdicts.add("right" if any(hits) else "missed" if is_beyond else "wrong")
        elif any(hits):
            verdicts.add("asked")
    return next((v for v in ("right", "asked", "wrong") if v in verdicts), "missed")


def judge(case: Json, mentions: list[Json]) -> str:
    """The case's worst verdict. With no time in the text, a question is a miss and a value is wrong."""
    if not case["want"]:
        statuses = {mention["status"] for mention in mentions}
        return "wrong" if "resolved" in statuses else "missed" if statuses else "right"
    return max((judge_one(want, mentions, case) for want in case["want"]), key=VERDICTS.index)
