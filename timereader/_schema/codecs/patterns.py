"""A recurrence given as an object: a frequency with its interval and days, perhaps as a pattern and a range."""

from collections.abc import Mapping
from typing import Any

from timereader._core.names import words_of
from timereader._core.rrules import DAYS
from timereader._core.written import ISO_TIME, Written, iso_time
from timereader._schema.fields import Field
from timereader._schema.sent import Repeat, Setting

_FREQUENCIES = {
    "hourly": "HOURLY", "daily": "DAILY", "weekly": "WEEKLY", "monthly": "MONTHLY", "yearly": "YEARLY",
    "annually": "YEARLY", "hour": "HOURLY", "day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY",
}  # fmt: skip
_POSITIONS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
# The keys that say each thing, with their words run together.
_KEYS = {
    "frequency": ("type", "frequency", "freq", "unit"),
    "INTERVAL": ("interval", "every", "repeatinterval"),
    "BYDAY": ("daysofweek", "dayofweek", "weekdays", "days", "byday"),
    "BYMONTHDAY": ("dayofmonth", "daysofmonth", "monthday", "bymonthday"),
    "BYMONTH": ("month", "months", "bymonth"),
    "position": ("index", "weekofmonth"),
    "COUNT": ("numberofoccurrences", "occurrences", "count"),
    "UNTIL": ("enddate", "until", "endson", "endby"),
    "start": ("startdate", "startson"),
}
# By each word of a stated type, such as relativeMonthly or noEnd, the fields that the tool then ignores.
_UNUSED = {
    "daily": ("BYDAY", "BYMONTHDAY", "BYMONTH", "position"), "weekly": ("BYMONTHDAY", "BYMONTH", "position"),
    "absolute": ("BYDAY", "position"), "relative": ("BYMONTHDAY",), "monthly": ("BYMONTH",),
    "no": ("UNTIL", "COUNT"), "numbered": ("UNTIL",), "date": ("COUNT",),
}  # fmt: skip
_MEANINGS = {key: meaning for meaning, keys in _KEYS.items() for key in keys}


def read(field: Field, setting: Setting) -> Repeat | None:
    if not isinstance(field.value, Mapping) or not field.slot.may_repeat:
        return None
    inner = [value for value in field.value.values() if isinstance(value, Mapping)]
    pairs = [(key, value) for holder in (field.value, *inner) for key, value in holder.items() if value]
    said: dict[str, Any] = {}
    kinds: list[str] = []
    for key, value in pairs:
        meaning = _MEANINGS.get("".join(words_of(key)))
        if meaning == "frequency":
            kinds += words_of(str(value))
        elif meaning:
            said[meaning] = value
        elif not isinstance(value, Mapping) and not {"zone", "timezone", "first"} & set(words_of(key)):
            return None  # a key such as a time of day: the fields are then read one by one
    frequency = next((_FREQUENCIES[word] for word in kinds if word in _FREQUENCIES), None)
    unused = {name for kind in kinds for name in _UNUSED.get(kind, ())}
    if "relative" in kinds:
        said.setdefault("position", "first")
    said = {name: value for name, value in said.items() if name not in unused}
    try:
        return _rule(field, frequency, said) if frequency else None
    except ValueError:
        return None


def _rule(field: Field, frequency: str, said: dict[str, Any]) -> Repeat:
    parts = {"FREQ": frequency}
    for name in said.keys() & {"INTERVAL", "COUNT", "BYMONTHDAY", "BYMONTH"}:
        numbers = [int(str(each)) for each in _listed(said[name])]
        if name in ("INTERVAL", "COUNT") and (len(numbers) > 1 or not 0 < numbers[0] < 10**9):
            raise ValueError(name)
        parts[name] = ",".join(map(str, numbers))
    if "BYDAY" in said:
        days = [DAYS[DAYS.index(str(day)[:2].upper())] for day in _listed(said["BYDAY"])]
        parts["BYDAY"] = ",".join(days)
        if position := _POSITIONS.get(str(said.get("position")).lower()):
            parts["BYSETPOS"] = str(position)
    if "UNTIL" in said:
        parts["UNTIL"] = _day(said["UNTIL"]).moment.date().isoformat().replace("-", "")
    start = _day(said["start"]) if "start" in said else None
    return Repeat(arguments={field.path: field.value}, readings=(parts,), start=start)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _day(value: object) -> Written:
    if not (match := ISO_TIME.fullmatch(str(value))):
        raise ValueError("no date")
    return Written(iso_time(match).day)
