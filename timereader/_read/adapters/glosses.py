"""From a phrase's English gloss to parts. Every word must be used, and nothing is filled in."""

import re
from collections.abc import Callable, Sequence

from timereader import parts as p
from timereader._core import tree
from timereader._read.adapters.library import MONTHS, UNITS, WEEKDAYS

_MONTH = f"(?P<month>{'|'.join(MONTHS)})"
_YEAR = r"(?P<year>[12]\d{3})(?: year)?"
_DAY = r"(?P<day>\d\d?)"
_AMOUNT = rf"(\d{{1,6}}(?:[.,]\d\d?)?) ({'|'.join(UNITS)})"
_LENGTH = rf"(?P<length>{_AMOUNT}(?: {_AMOUNT}){{0,3}})"
_HOUR = r"(?P<hour>\d\d?)"
_MINUTES = r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d))?)"
_HALF = "(?P<half>am|pm)"
_NO_UNIT = f"(?! (?:{'|'.join(UNITS)}) )"


def _date(match: re.Match[str]) -> p.Part | None:
    said = match.groupdict()
    year, day = (int(said[name]) if said.get(name) else None for name in ("year", "day"))
    if day is not None and not 1 <= day <= 31:
        return None
    return p.Date(year, MONTHS.index(said["month"]) + 1 if said.get("month") else None, day)


def _clock(match: re.Match[str]) -> p.Part | None:
    said = match.groupdict()
    hour, half = int(said["hour"]), said.get("half")
    minute, second = (int(said[name]) if said.get(name) else None for name in ("minute", "second"))
    if hour > 24 or max(minute or 0, second or 0) > 59 or (half == "am" and hour > 12):
        return None
    if hour > 12 or (said["hour"].startswith("0") and not half):
        return p.Clock(hour, minute, second, "24h")
    return p.Clock(hour, minute, second, None if half is None else "am" if half == "am" else "pm")


def _length(match: re.Match[str]) -> p.Duration | None:
    length = None
    for amount, unit in reversed(re.findall(_AMOUNT, match["length"])):
        if length and UNITS.index(unit) <= UNITS.index(length.unit):
            return None
        length = p.Duration(float(amount.replace(",", ".")), unit, length)
    return length


def _shift(match: re.Match[str]) -> p.Part | None:
    length = _length(match)
    return length and p.Shift(p.Now(), length, -1 if "ago" in match[0].split() else 1)


def _step(match: re.Match[str]) -> p.Part:
    which, what = match[1], match[2]
    if what in WEEKDAYS:
        return p.Step(which, p.Weekday(WEEKDAYS.index(what) + 1))  # type: ignore[arg-type]
    return p.Rel(UNITS[UNITS.index(what)], ("last", "this", "next").index(which) - 1)


_RULES: list[tuple[str, Callable[[re.Match[str]], p.Part | None]]] = [
    ("0 day ago", lambda match: p.Rel("day", 0)),
    (f"in {_LENGTH}", _shift),
    (f"ago {_LENGTH}", _shift),
    (f"{_LENGTH} (?:ago|in)", _shift),
    (f"(last|this|next) ({'|'.join((*WEEKDAYS, 'week', 'month', 'year'))})", _step),
    (f"{_YEAR} {_MONTH} {_DAY}(?: day)?", _date),
    (f"(?:day )?{_DAY} {_MONTH}(?: {_YEAR})?", _date),
    (f"{_MONTH} {_DAY}(?! [ap]m )(?: {_YEAR})?", _date),
    (f"{_MONTH} {_YEAR}", _date),
    (f"{_YEAR} {_MONTH}", _date),
    (_MONTH, _date),
    (r"(?P<year>(?:19|20)\d\d) year", _date),
    (f"(?:hour )?{_HOUR}{_MINUTES}?(?: hour)? {_HALF}", _clock),
    (f"{_HALF} {_HOUR}{_MINUTES}?(?: hour)?", _clock),
    (f"(?:hour )?{_HOUR}{_MINUTES}(?: hour)?", _clock),
    (rf"at {_HOUR} hour(?: (?P<minute>\d\d?) minute)?", _clock),
    (rf"(?:at|hour) {_HOUR}\.(?P<minute>\d\d)", _clock),
    (f"(?:at|hour) {_HOUR}(?! (?:[ap]m|{'|'.join(MONTHS)}) ){_NO_UNIT}", _clock),
    (f"{_HOUR} at(?! \\d)", _clock),
    ("|".join(WEEKDAYS), lambda match: p.Weekday(WEEKDAYS.index(match[0].strip()) + 1)),
    ("morning|afternoon|evening|night", lambda match: p.DayPart(match[0].strip())),
]
_PATTERNS = [(re.compile(f"(?:{pattern}) "), build) for pattern, build in _RULES]
_READY = re.compile(r"@(\d+) ")
_BARE_HOUR = re.compile(f"{_HOUR}(?: hour)? ")


def parts_of(gloss: str, ready: Sequence[p.Part]) -> p.Part | None:
    """In the gloss, "@2" stands for `ready[2]`, and "at" for a word that marks a clock time."""
    if match := re.fullmatch(_LENGTH, gloss):
        length = _length(match)
        if not (length and length.unit == "year" and length.amount > 999):
            return length
    has_day_part = any(isinstance(part, p.DayPart) for part in ready) or bool(re.search("ing|noon|night", gloss))
    patterns = [*_PATTERNS, (_BARE_HOUR, _clock)] if has_day_part else _PATTERNS
    rest, pieces = f"{gloss} ", []
    while rest:
        if match := _READY.match(rest):
            pieces.append(ready[int(match[1])])
            rest = rest[match.end() :]
            continue
        for pattern, build in patterns:
            if (match := pattern.match(rest)) and (piece := build(match)):
                pieces.append(piece)
                rest = rest[match.end() :]
                break
        else:
            if not rest.startswith("at "):
                return None
            rest = rest.removeprefix("at ")
    return _joined(pieces)


def _role(part: p.Part) -> str:
    match part:
        case p.Clock() | p.DayPart():
            return type(part).__name__
        case p.Weekday():
            return "weekday"
        case p.Zoned(part=p.Now()):
            return "zone"
    return "day" if tree.size(part) == 1 else "period" if tree.size(part) > 1 else "moment"


def _joined(pieces: list[p.Part]) -> p.Part | None:
    """Pieces of one time have a role each. Two of a kind are a range or a list, which the gloss does not tell."""
    roles = {_role(piece): piece for piece in pieces}
    if len(roles) != len(pieces):
        return None
    zone = roles.pop("zone", None)
    if not roles or ("moment" in roles and len(roles) > 1):
        return None
    whole = tree.within(*roles.values())
    return p.Zoned(whole, zone.zone) if isinstance(zone, p.Zoned) else whole
