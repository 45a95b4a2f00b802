"""When the model's reading of an open time is so plainly the likely one that nobody need be asked."""

from datetime import timedelta

from timereader._ledger.entries import Entry, Facet, Shape
from timereader._ledger.responses import edges
from timereader._resolve.conventions import defaults, parse_hours

_DIRECTION_FORKS = frozenset({"year", "which_one", "day", "reference"})
_TOMORROW = timedelta(days=1)


def is_open(entry: Entry, facet: Facet) -> bool:
    """Whether a question about the person's words could change that facet."""
    if entry.speaker != "user" or entry.vouched is None:
        return False
    return "doubted" in entry.traits or (bool(entry.forks) and len(edges(entry, facet)) > 1)


def is_plain(entry: Entry, shape: Shape, facet: Facet, only_reads: bool) -> bool:
    if "doubted" in entry.traits:
        return False
    # Which of a message's days an hour belongs to is language, which the model reads better.
    forks = set(entry.forks) - {"meaning"}
    if facet == "clock" or (facet == "repeat" and "meridiem" in forks):
        others = {each.start.hour for each in entry.shapes if each.start} - {shape.start and shape.start.hour}
        is_plain_hour = all(map(_is_night, others)) or (
            only_reads and not (shape.start and _is_night(shape.start.hour))
        )
        return forks <= _DIRECTION_FORKS | {"meridiem", "date_order", "next_weekday"} and is_plain_hour
    now = entry.now.replace(tzinfo=None)
    away = {each: abs((each.start or each.end or now) - now) for each in entry.shapes}
    if forks - {"meridiem"} == {"next_weekday"}:
        # Nobody calls tomorrow "next Friday".
        return all(each.first_day == shape.first_day or far <= _TOMORROW for each, far in away.items())
    if not forks <= _DIRECTION_FORKS | {"meridiem"}:
        return False
    if "year" in forks:
        is_nearest = away[shape] - min(away.values()) <= _TOMORROW
        return away[shape] <= timedelta(days=int(defaults()["plain_days"])) or (only_reads and is_nearest)
    is_ahead = shape.end is None or shape.end > now
    if "meaning" in entry.forks:
        return shape.first_day == entry.shapes[0].first_day
    return only_reads or is_ahead != ("past" in entry.traits)


def _is_night(hour: int) -> bool:
    start, end = parse_hours(defaults()["unlikely_hours"])
    return start <= hour * 3600 or hour * 3600 < (end or 0) % 86400
