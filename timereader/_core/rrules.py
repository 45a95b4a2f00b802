"""Expanding RFC 5545 rules in wall time, so that 9:00 stays 9:00 across a clock change."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from heapq import heappop, heappush
from itertools import count as counting
from itertools import islice, takewhile

from timereader._core.zones import instants, load_zone, spell

DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_END = re.compile(r";(?:UNTIL|COUNT)=\w+")
_UNTIL = re.compile(r";UNTIL=(\d{8}T\d{6}Z)")
_ELAPSED = re.compile(r"FREQ=(?:HOUR|MINUTE|SECOND)LY(?!.*BY)")
_STEPS = {
    "SECONDLY": timedelta(seconds=1), "MINUTELY": timedelta(minutes=1), "HOURLY": timedelta(hours=1),
    "DAILY": timedelta(days=1), "WEEKLY": timedelta(weeks=1),
}  # fmt: skip
_MONTHS = {"MONTHLY": 1, "YEARLY": 12}


def parts_of(text: str) -> dict[str, str]:
    return dict(part.split("=") for part in text.rpartition("RRULE:")[2].split(";"))


def is_elapsed(rule: str) -> bool:
    """Whether a bare rule counts elapsed time, as "every 6 hours" does, and not the wall clock."""
    return bool(_ELAPSED.match(rule))


def compact_time(moment: datetime) -> str:
    """A wall time as it is, and an instant in UTC. strftime would not pad a year before 1000."""
    wall = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    return re.sub("[-:]", "", wall.isoformat(timespec="seconds")) + ("Z" if moment.tzinfo else "")


def without_its_end(text: str) -> str:
    return _END.sub("", text)


def last_day_said(text: str, zone: str | None) -> date | None:
    until = _UNTIL.search(text)
    return datetime.fromisoformat(until[1]).astimezone(load_zone(zone or "UTC")).date() if until else None


def falls_at(text: str, clock: time) -> bool:
    parts = parts_of(text)
    said = (("BYHOUR", clock.hour), ("BYMINUTE", clock.minute))
    return all(str(number) in parts.get(key, str(number)).split(",") for key, number in said)


def wall_times(rule: str, start: datetime) -> Iterator[datetime]:
    """The naive times of a bare rule (FREQ=…) from a naive start."""
    from dateutil.rrule import rrulestr

    return iter(rrulestr(rule, dtstart=start))


def occurrences(text: str, start: datetime, zone: str, count: int, after: datetime | None) -> list[datetime]:
    """Whole intervals before `after` are skipped, so that the cost does not depend on the distance."""
    rule, there = text.rpartition("RRULE:")[2], load_zone(zone)
    if is_elapsed(rule):
        found = _elapsed_starts(parts_of(rule), start, there, after)
    else:
        # DTSTART has the wall time said, which differs from `start` if a clock change skipped it.
        said = datetime.fromisoformat(text.partition("\n")[0].rpartition(":")[2].rstrip("Z"))
        bare = _UNTIL.sub("", rule)
        if after and after > start and "COUNT=" not in rule:
            bare, said = _moved_on(bare, said, _earliest_wall(after, there))
        found = _in_order(wall_times(bare, said), there)
    if until := _UNTIL.search(rule):
        found = takewhile(datetime.fromisoformat(until[1]).__ge__, found)
    starts: list[datetime] = []
    with suppress(OverflowError):  # the calendar ends with 9999
        starts.extend(islice((instant for instant in found if after is None or instant > after), count))
    return starts


def _elapsed_starts(parts: dict[str, str], start: datetime, zone: tzinfo, after: datetime | None) -> Iterator[datetime]:
    step = _STEPS[parts["FREQ"]] * int(parts.get("INTERVAL", 1))
    skipped = max((after - start) // step, 0) if after else 0
    numbers = range(skipped, int(parts["COUNT"])) if "COUNT" in parts else counting(skipped)
    return (spell(start + number * step, zone) for number in numbers)


def _earliest_wall(after: datetime, zone: tzinfo) -> datetime:
    """The first wall time that can mean a later instant. Just after a gap, that is a time in the gap."""
    before = spell(after - _STEPS["DAILY"], zone).tzinfo
    return min(after.astimezone(offset).replace(tzinfo=None) for offset in (zone, before))


def _moved_on(rule: str, start: datetime, goal: datetime) -> tuple[str, datetime]:
    """A rule and a later start that give the same times from `goal` on."""
    parts = parts_of(rule)
    frequency, interval = parts["FREQ"], int(parts.get("INTERVAL", 1))
    if frequency in _STEPS:
        step = _STEPS[frequency] * interval
        return rule, start + max((goal - start) // step, 0) * step
    months = _MONTHS[frequency] * interval
    skipped = (((goal.year - start.year) * 12 + goal.month - start.month) // months - 1) * months
    if skipped <= 0:
        return rule, start
    # The new start is the first of a month, so what the rule took from the old one is written out.
    if parts.keys().isdisjoint(("BYDAY", "BYMONTHDAY", "BYYEARDAY")):
        rule += f";BYMONTHDAY={start.day}"
        if frequency == "YEARLY" and "BYMONTH" not in parts:
            rule += f";BYMONTH={start.month}"
    year, month = divmod(start.year * 12 + start.month - 1 + skipped, 12)
    return rule, start.replace(year=year, month=month + 1, day=1)


def _in_order(walls: Iterator[datetime], zone: tzinfo) -> Iterator[datetime]:
    """RFC 5545 takes a repeated time the first time, and a skipped one at the offset before the gap.

    That puts a skipped time among those after the gap, or on one of them.
    """
    waiting: list[datetime] = []
    for wall in walls:
        label, instant = next(iter(instants(wall, zone).items()))
        if instant not in waiting:
            heappush(waiting, instant)
        while label != "later" and waiting and waiting[0] <= instant:
            yield heappop(waiting)
    yield from sorted(waiting)
