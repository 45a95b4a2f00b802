"""Comparing RFC 5545 rules by their parts, since expanding a model's rule can take for ever."""

from datetime import date, timedelta
from itertools import pairwise, product

from timereader._core import rrules

STEPS = {"SECONDLY": 1, "MINUTELY": 60, "HOURLY": 3600}
DAY_PARTS = ("BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYMONTH", "BYSETPOS")
_DAY_SECONDS = 86400


def moved(parts: dict[str, str], days: int) -> dict[str, str]:
    """The days of a rule, as a zone that is a day ahead or behind has them."""
    if not days:
        return parts
    codes, changed = parts.get("BYDAY", "").split(","), dict(parts)
    if set(codes) <= set(rrules.DAYS):
        changed["BYDAY"] = ",".join(rrules.DAYS[(rrules.DAYS.index(code) + days) % 7] for code in codes)
    if "BYMONTHDAY" in parts:
        # There is no day 0: before the first comes the last, which is -1.
        numbers = (int(number) + days or days for number in parts["BYMONTHDAY"].split(","))
        changed["BYMONTHDAY"] = ",".join(map(str, numbers))
    return changed


def _numbers(parts: dict[str, str], key: str, otherwise: range) -> list[int]:
    return sorted(set(map(int, parts[key].split(",")))) if key in parts else list(otherwise)


def seconds_of(parts: dict[str, str]) -> list[int]:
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
    if seconds := seconds_of(parts):
        gaps = {after - before for before, after in pairwise([*seconds, seconds[0] + _DAY_SECONDS])}
        return gaps.pop() if len(gaps) == 1 else None
    return STEPS[parts["FREQ"]] * int(parts.get("INTERVAL", 1)) if parts["FREQ"] in STEPS else _DAY_SECONDS


def period_of(parts: dict[str, str]) -> timedelta | None:
    """None for months and years, which have no one length."""
    step = (STEPS | {"DAILY": _DAY_SECONDS, "WEEKLY": 7 * _DAY_SECONDS}).get(parts["FREQ"])
    return timedelta(seconds=step * int(parts.get("INTERVAL", 1))) if step else None


def same_times(sent: dict[str, str], said: dict[str, str], has_clock: bool, shift: int) -> bool:
    own, theirs = seconds_of(sent), seconds_of(said)
    if own and theirs and (has_clock or said["FREQ"] in STEPS):
        return own == sorted((each + shift) % _DAY_SECONDS for each in theirs)
    return _period(sent) == _period(said)


def days_of(parts: dict[str, str], start: date) -> dict[str, object]:
    """The days that a rule falls on, in one spelling, with what RFC 5545 takes from its start written out."""
    by = {key: {each.lstrip("+0") for each in parts[key].split(",")} for key in DAY_PARTS if key in parts}
    frequency, interval = parts["FREQ"], int(parts.get("INTERVAL", 1))
    if frequency in STEPS:
        frequency, interval = "DAILY", 1
    if len(by.get("BYSETPOS", ())) == 1 and len(by.get("BYDAY", ())) == 1:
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
