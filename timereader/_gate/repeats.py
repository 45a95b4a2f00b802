"""Grounds for a recurrence. Rules are compared by their parts: expanding a model's rule can take for ever."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise, product

from timereader._core import rrules, zones
from timereader._core.turn import Value
from timereader._core.written import Written
from timereader._gate.grounds import Grounds
from timereader._gate.points import PointJudge
from timereader._gate.verdicts import Claim, Verdict, together
from timereader._ledger.entries import Entry, Shape
from timereader._schema.sent import Point, Rule
from timereader._schema.spellings.calendar import compact

_MAX_COMPARED = 1000
_STEPS = {"SECONDLY": 1, "MINUTELY": 60, "HOURLY": 3600}
_DAY_SECONDS = 86400
_DAY_PARTS = ("BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYMONTH", "BYSETPOS")


def judge_rule(grounds: Grounds, rule: Rule) -> Verdict:
    path = next(iter(rule.arguments))

    def admits(entry: Entry, shape: Shape) -> bool:
        return _agrees(rule, shape.value, "clock" in entry.live_facets and "loose" not in entry.traits)

    verdict = grounds.judge(Claim(path, "repeat", admits, is_declared=rule.is_declared))
    if verdict.finding == "conflict" and not rule.is_declared and _was_amended(grounds, verdict):
        return Verdict("unchecked", unchecked=(path,))
    if not (verdict.holds and verdict.grounds) or rule.is_declared:
        return verdict
    _, entry, shape, _ = verdict.grounds[0]
    said = rrules.parts_of(shape.value.rrule or "") if shape else {}
    seconds = _seconds(rule.parts)
    # What the repeat's own words left out may have been said apart.
    apart: list[tuple[Written, str | None]] = [(rule.start, "start")] if rule.start else []
    if "clock" not in entry.live_facets and len(seconds) == 1 and said["FREQ"] not in _STEPS:
        apart.append((Written(clock=(datetime.min + timedelta(seconds=seconds[0])).time(), zone=rule.zone), None))
    if "UNTIL" in rule.parts and not said.keys() & {"COUNT", "UNTIL"} and (until := compact(rule.parts["UNTIL"])):
        ends = [each for each in grounds.having("day") if each.purpose == "end"]
        apart += [(Written(until.day), "end")] if ends and until.clock is None else []
    points = (Point(arguments=rule.arguments, readings=(written,), purpose=side) for written, side in apart)
    others = [PointJudge(grounds, point, [], takes_rule=True).judge() for point in points]
    return together(verdict, *(replace(each, is_sure=False) for each in others if each.finding != "unchecked"))


def _was_amended(grounds: Grounds, verdict: Verdict) -> bool:
    """Whether a day was changed since the repeat was said: "make it the 3rd"."""
    said = max((each.rank for each in verdict.against), default=-1)
    changes = (each for each in grounds.entries if each.speaker == "user" and "overtakes" in each.traits)
    return any(each.rank > said and "repeat" not in each.facets and "day" in each.live_facets for each in changes)


def _agrees(rule: Rule, value: Value, has_clock: bool) -> bool:
    assert value.rrule and value.start
    said = rrules.parts_of(value.rrule)
    start = value.start
    if rule.start and rule.is_declared:
        sent_start = rule.start.moment.replace(tzinfo=rule.start.zone or zones.load_zone(value.zone or "UTC"))
        if sent_start.date() != start.date() if rule.start.clock is None else sent_start != start:
            return False
    shift = int(((start.astimezone(rule.zone).utcoffset() if rule.zone else None) or timedelta()).total_seconds())
    shift = shift - int((start.utcoffset() or timedelta()).total_seconds()) if rule.zone else 0
    if not _same_times(rule.parts, said, has_clock, shift):
        return False
    moved = (start + timedelta(seconds=shift)).date() - start.date() if has_clock else timedelta()
    own_start = rule.start.day if rule.start and rule.start.day else start.date() + moved
    sent_days, said_days = _days(rule.parts, own_start), _days(_moved(said, moved.days), start.date() + moved)
    if not rule.is_declared and said.keys().isdisjoint(_DAY_PARTS) and said["FREQ"] in ("WEEKLY", "MONTHLY", "YEARLY"):
        # "Weekly" names no day.
        sent_days, said_days = ({key: each[key] for key in ("FREQ", "INTERVAL")} for each in (sent_days, said_days))
    return sent_days == said_days and _ends_alike(rule, value, said)


def _moved(parts: dict[str, str], days: int) -> dict[str, str]:
    """The weekdays of a rule, as a zone on another date has them."""
    codes = parts.get("BYDAY", "").split(",")
    if not days or not set(codes) <= set(rrules.DAYS):
        return parts
    return parts | {"BYDAY": ",".join(rrules.DAYS[(rrules.DAYS.index(code) + days) % 7] for code in codes)}


def _numbers(parts: dict[str, str], key: str, otherwise: range) -> list[int]:
    return sorted(set(map(int, parts[key].split(",")))) if key in parts else list(otherwise)


def _seconds(parts: dict[str, str]) -> list[int]:
    """The times of day that a rule fixes; none if it takes them from its start."""
    if "BYHOUR" not in parts and (parts["FREQ"] != "HOURLY" or "BYMINUTE" not in parts or "INTERVAL" in parts):
        return []
    step = int(parts.get("INTERVAL", 1)) if parts["FREQ"] == "MINUTELY" else 60
    fields = (
        _numbers(parts, "BYHOUR", range(24)), _numbers(parts, "BYMINUTE", range(0, 60, step)),
        _numbers(parts, "BYSECOND", range(1)),
    )  # fmt: skip
    return [3600 * hour + 60 * minute + second for hour, minute, second in product(*fields)]


def _period(parts: dict[str, str]) -> int | None:
    """The seconds between occurrences, where they are evenly spread through the day."""
    if seconds := _seconds(parts):
        gaps = {after - before for before, after in pairwise([*seconds, seconds[0] + _DAY_SECONDS])}
        return gaps.pop() if len(gaps) == 1 else None
    return _STEPS[parts["FREQ"]] * int(parts.get("INTERVAL", 1)) if parts["FREQ"] in _STEPS else _DAY_SECONDS


def _same_times(sent: dict[str, str], said: dict[str, str], has_clock: bool, shift: int) -> bool:
    own, theirs = _seconds(sent), _seconds(said)
    if own and theirs and (has_clock or said["FREQ"] in _STEPS):
        return own == sorted((each + shift) % _DAY_SECONDS for each in theirs)
    return _period(sent) == _period(said)


def _days(parts: dict[str, str], start: date) -> dict[str, object]:
    """The days that a rule falls on, in one spelling, with what RFC 5545 takes from its start written out."""
    by = {key: {each.lstrip("+0") for each in parts[key].split(",")} for key in _DAY_PARTS if key in parts}
    frequency, interval = parts["FREQ"], int(parts.get("INTERVAL", 1))
    if frequency in _STEPS:
        frequency, interval = "DAILY", 1
    if len(by.get("BYSETPOS", ())) == len(by.get("BYDAY", ())) == 1:
        by["BYDAY"] = {by.pop("BYSETPOS").pop() + by["BYDAY"].pop()}
    if frequency == "DAILY" and interval % 7 == 0 and not by:
        frequency, interval = "WEEKLY", interval // 7
    if interval == 1 and frequency in ("DAILY", "WEEKLY") and by.get("BYDAY") == set(rrules.DAYS):
        frequency = "DAILY"
        del by["BYDAY"]
    if frequency == "DAILY" and interval == 1 and by.keys() - {"BYMONTH"}:
        frequency = "MONTHLY" if "BYMONTHDAY" in by else "WEEKLY"
    if not by.keys() - {"BYMONTH"} and frequency != "DAILY":
        implied = {"BYDAY": rrules.DAYS[start.weekday()]} if frequency == "WEEKLY" else {"BYMONTHDAY": str(start.day)}
        by |= {key: {each} for key, each in implied.items()}
    if frequency == "YEARLY" and interval == 1 and ("BYMONTH" in by or "BYMONTHDAY" in by):
        frequency, by = "MONTHLY", {"BYMONTH": {str(start.month)}} | by
    if frequency == "MONTHLY" and interval > 1 and 12 % interval == 0 and "BYMONTH" not in by:
        by["BYMONTH"], interval = {str((start.month + n - 1) % 12 + 1) for n in range(0, 12, interval)}, 1
    return {"FREQ": frequency, "INTERVAL": interval, **by}


def _ends_alike(rule: Rule, value: Value, said: dict[str, str]) -> bool:
    """Whether a COUNT or an UNTIL, however it is spelled, stops at the person's last occurrence."""
    assert value.rrule and value.start and value.zone
    sent = {key: rule.parts[key] for key in ("COUNT", "UNTIL") if key in rule.parts}
    if not said.keys() & {"COUNT", "UNTIL"}:
        return not (sent and rule.is_declared)
    if not sent or all(said.get(key) == each for key, each in sent.items()):
        return bool(sent) or not rule.can_end
    own = value.occurrences(_MAX_COMPARED)
    if not 0 < len(own) < _MAX_COMPARED:
        return False
    if "COUNT" in sent:
        return int(sent["COUNT"]) == len(own)
    written = compact(sent["UNTIL"])
    if written is None or written.day is None:
        return False
    clock = time.max if written.clock is None else written.clock
    until = datetime.combine(written.day, clock, written.zone or zones.load_zone(value.zone))
    following = rrules.occurrences(rrules.without_its_end(value.rrule), value.start, value.zone, 1, own[-1])
    return own[-1] <= until and all(until < each for each in following)
