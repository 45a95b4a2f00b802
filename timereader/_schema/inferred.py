"""An argument's slot, from its name and its schema. The words that this goes by are in policy/arguments.toml."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

from timereader._core.names import is_described, is_named, listed, purpose_of, words_of
from timereader._schema.fields import Field
from timereader._schema.slots import Holds, Measure, Side, Slot

_TIME_FORMATS = ("date", "date-time", "date-time-local", "time", "time-local", "duration", "unix-time", "timestamp")
_TIME_PATTERN = re.compile(r"(?:\\d|\[0-9\])\{4\}\)?-|\[0-5\]|\{2\}\)?:")
_PIECES = ("year", "quarter", "month", "day", "hour", "minute")
_UNIT_WORDS = {
    word: unit
    for unit, words in {
        "ms": "milliseconds millis ms", "s": "seconds secs sec", "m": "minutes mins", "h": "hours hrs",
        "d": "days nights", "w": "weeks", "M": "months", "y": "years",
    }.items()
    for word in words.split()
}  # fmt: skip
_DESCRIBED_UNIT = re.compile(rf"\b(?:in|of) ({'|'.join(_UNIT_WORDS)})\b|\(({'|'.join(_UNIT_WORDS)})\)", re.IGNORECASE)
_DATE_TEMPLATE = re.compile(r"(?<![a-z])%?(y{1,4}|m{1,2}|d{1,2})[-/.]%?(m{1,2}|d{1,2})[-/.]%?(y{1,4}|d{1,2})(?![a-z])")
_DATE_EXAMPLE = re.compile(r"(?<!\d)(\d\d?)[-/.](\d\d?)[-/.]\d{4}")
_EPOCH_EXAMPLE = re.compile(r"(?<![\d.])1\d{9}(\d{3})?(?!\d)")
_MAX_CHOICES = 50


class _Told(NamedTuple):
    """All that a schema tells of one argument."""

    words: tuple[str, ...]
    description: str
    format: str
    pattern: str
    is_an_hour: bool


def slot_of(field: Field) -> Slot:
    schema = field.schema
    format, pattern, choices = schema.get("format"), schema.get("pattern"), schema.get("enum")
    is_an_hour = schema.get("maximum") == 23 or is_described("hour_of_day", field.description)
    told = _Told(field.words, field.description, str(format or ""), str(pattern or ""), is_an_hour)
    slot, holder = _slot(told), field.holder
    if holder and not slot.stem and holder.slot.is_timely and slot.holds == "unknown":
        slot = replace(slot, holds="timely")  # start.seconds
    if unit := _unit_beside(field):
        measure = holder.slot.measure if holder and holder.slot.measure else slot.measure
        slot = replace(slot, unit=unit, measure=measure)
    if isinstance(choices, list):
        slot = replace(slot, choices=tuple(map(str, choices[:_MAX_CHOICES])))
    return replace(slot, purpose=purpose) if (purpose := _purpose(field)) else slot


def unit_named(word: str) -> str | None:
    return _UNIT_WORDS.get(word.lower()) or _UNIT_WORDS.get(f"{word.lower()}s")


def _unit_beside(field: Field) -> str | None:
    """As in {"amount": 45, "unit": "minutes"}, or a `delay` with its `delay_unit`."""
    siblings = field.parent.value if field.parent else None
    if not isinstance(siblings, Mapping) or isinstance(field.value, Mapping | list):
        return None
    own = (f"{field.name}_unit", f"{field.name}Unit")
    shared = ("unit", "units", "time_unit", "timeUnit") if is_named("amount", field.words[-1:]) else ()
    return next((unit_named(siblings[name]) for name in own + shared if isinstance(siblings.get(name), str)), None)


@lru_cache(maxsize=4096)
def _slot(told: _Told) -> Slot:
    words, description = told.words, told.description
    stem = tuple(word for word in words if word not in listed("names", "time"))
    holds, is_epoch = _holds(told, stem), is_described("epoch", description) or told.format == "unix-time"
    is_rule = is_named("rule", words)
    last_word = words[-1:]
    return Slot(
        holds=holds,
        looks_like_time=holds in ("time", "timely", "unknown")
        and (
            told.format in _TIME_FORMATS
            or (holds == "time" and is_named("time", last_word))
            or any(is_named(kind, last_word) for kind in ("timely", "length", "rule"))
        ),
        stem=stem,
        bound=bound_of(stem),
        is_included=_is_included(stem, description),
        bare_zone=_bare_zone(told),
        date_order=date_order_in(description),
        keeps_only_the_date=is_described("date_only", description),
        is_epoch=is_epoch,
        units_per_second=_units_per_second(told, is_epoch),
        piece=_piece(told),
        measure=_measure(told),
        unit=_unit(told),
        unit_group=_unit_group(words),
        may_repeat=is_rule or is_described("repeat", description),
        cron=_cron_dialect(description) if is_rule or "cron" in description.lower() else None,
    )


def _holds(told: _Told, stem: tuple[str, ...]) -> Holds:
    words, description = told.words, told.description
    if is_named("zone", words[-1:]):
        return "zone"
    if told.format in _TIME_FORMATS:
        return "time"
    if (
        "thread" in words
        or is_named("about_time", words[-1:])
        or (is_described("identifier", description) and bound_of(stem) is None)
    ):
        return "text"
    is_surely = is_named("surely", words)
    if is_named("text", stem[-1:]) and not is_surely:
        return "search" if is_described("search", description) else "text"
    if is_surely:
        return "time"
    if is_named("timely", words) or is_named("rule", words):
        return "timely"
    if is_named("searches", words[-1:]) or is_described("search", description):
        return "search"
    if is_named("tasks", words[-1:]):
        return "task"
    return "timely" if is_described("timely", description) or _TIME_PATTERN.search(told.pattern) else "unknown"


def _purpose(field: Field) -> str | None:
    """That of its name, else of the nearest object around it (`reminders.minutes`), else of its description."""
    named: Field | None = field
    while named:
        purpose = purpose_of(named.words)
        # In a call, `created` filters by when things were made, and any time may be meant for it.
        if purpose and purpose != "record":
            return purpose
        named = named.holder
    opening = words_of(str(field.schema.get("description"))[:200])[:2]
    purpose = purpose_of(tuple(word for word in opening if word not in listed("bounds", "lower")))
    return purpose if purpose in ("start", "end", "leave", "arrive", "due") else None


def bound_of(stem: tuple[str, ...]) -> Side | None:
    if not listed("bounds", "lower").isdisjoint(stem):
        return "start"
    return None if listed("bounds", "upper").isdisjoint(stem) else "end"


def _is_included(stem: tuple[str, ...], description: str) -> bool | None:
    said = [kind for kind in ("excluding", "including") if not listed("bounds", kind).isdisjoint(stem)]
    said = said or [kind for kind in ("excluding", "including") if is_described(kind, description)]
    return said[0] == "including" if said else None


def _bare_zone(told: _Told) -> Literal["utc", "open"] | None:
    description = told.description
    if "utc" in told.words:
        return "utc"
    if not is_described("utc", description) or is_described("not_utc", description):
        return None
    return "open" if is_described("other_zone", description) else "utc"


def defaults_to_utc(name: str, schema: object) -> bool:
    """Whether a property is a zone that is UTC when it is left out."""
    if not isinstance(schema, Mapping) or not is_named("zone", words_of(name)[-1:]):
        return False
    is_default = str(schema.get("default")).upper() in ("UTC", "ETC/UTC", "GMT", "Z")
    return is_default or is_described("default_utc", str(schema.get("description"))[:1000])


@lru_cache(maxsize=4096)
def date_order_in(description: str) -> str | None:
    """MDY, DMY or YMD, from a template or from an example that can be read only one way."""
    if match := _DATE_TEMPLATE.search(description.lower()):
        order = "".join(field[0] for field in match.groups()).upper()
        return order if order in ("MDY", "DMY", "YMD") else None
    for first, second in _DATE_EXAMPLE.findall(description):
        if max(int(first), int(second)) > 12:
            return "DMY" if int(first) > 12 else "MDY"
    return None


def _units_per_second(told: _Told, is_epoch: bool) -> int | None:
    said = f"{' '.join(told.words)} {told.description}"
    if re.search("micro|nano", said):
        return None
    in_millis, in_seconds = is_described("milliseconds", said), is_described("seconds", said)
    if in_millis and in_seconds:
        return None
    if in_millis or in_seconds:
        return 1000 if in_millis else 1
    if example := _EPOCH_EXAMPLE.search(told.description):
        return 1000 if example[1] else 1
    return 1 if is_epoch and "unix" in said.lower() else None


def _piece(told: _Told) -> str | None:
    last = told.words[-1] if told.words else ""
    if last == "hours" and told.is_an_hour:
        return "hour"
    return last if last in _PIECES else None


def _measure(told: _Told) -> Measure | None:
    words, description = told.words, told.description
    if is_named("length", words):
        return "length"
    if is_described("look_back", description) or is_named("look_back", words):
        return "look_back"
    rest = [word for word in words if word not in _UNIT_WORDS and word not in listed("names", "counting")]
    if is_named("reach", words):
        # A trial_period_days is a length of something else.
        is_of_something = _unit(told) and not all(is_named("reach", (word,)) or word == "time" for word in rest)
        return None if is_of_something else "reach"
    has_unit = any(word in _UNIT_WORDS for word in words)
    is_named_delay = (has_unit and is_named("delay", words[:1])) or "delay" in words
    if is_named_delay or (has_unit and is_described("delay", description)):
        return "delay"
    return "length" if (has_unit and not rest) or told.format == "duration" else None


def _unit(told: _Told) -> str | None:
    words, description = told.words, told.description
    if named := next((_UNIT_WORDS[word] for word in words if word in _UNIT_WORDS), None):
        return named
    if not (
        any(is_named(kind, words) for kind in ("length", "look_back", "reach")) or {"delay", "interval"} & set(words)
    ):
        return None
    if match := _DESCRIBED_UNIT.search(description):
        return _UNIT_WORDS[(match[1] or match[2]).lower()]
    mentioned = {_UNIT_WORDS[word] for word in words_of(description) if word in _UNIT_WORDS}
    return mentioned.pop() if len(mentioned) == 1 and not any(map(str.isdigit, description)) else None


def _unit_group(words: tuple[str, ...]) -> tuple[str, ...] | None:
    """Hours, minutes and seconds of one name add up. Years, months and nights do not."""
    units = [word for word in words if word in _UNIT_WORDS]
    if len(units) != 1 or units[0] in ("years", "months", "nights"):
        return None
    return tuple(word for word in words if word not in _UNIT_WORDS)


def _cron_dialect(description: str) -> Literal["any", "quartz", "from_monday"]:
    text = description.lower()
    if re.search(r"apscheduler|\b0 ?(?:=|is|for) ?mon|\bmon(?:day)? ?(?:=|is) ?0", text):
        return "from_monday"
    return "quartz" if re.search(r"quartz|eventbridge|\b1 ?(?:=|is|for) ?sun", text) else "any"
