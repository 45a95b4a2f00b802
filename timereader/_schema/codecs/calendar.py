"""Dates and times of day: ISO 8601, a description's template such as MM/DD/YYYY, and "7:30pm"."""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import UTC, date, datetime, time

from timereader._core.written import ISO_TIME, YEARS, Written, clock_time, iso_time
from timereader._schema.fields import Field
from timereader._schema.sent import Certainty, Misspelled, Point, Setting

_BARE_CLOCK = re.compile(r"([01]\d|2[0-3])([0-5]\d)", re.ASCII)
_NUMERIC = re.compile(r"(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})(?:[ T:,]+(.+))?", re.ASCII)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?(Z)?)?", re.ASCII)


def read(field: Field, setting: Setting) -> Point | None:
    text, sent = field.text, {field.path: field.value}
    try:
        if match := ISO_TIME.fullmatch(text):
            written = iso_time(match)
            if field.slot.keeps_only_the_date and written.clock is not None:
                return Point(arguments=sent, readings=(Written(written.day),))
            return Point(arguments=sent, readings=(written,), write=_writer(field.path, _iso_like(text, written)))
        if (match := _NUMERIC.fullmatch(text)) and (field.slot.is_timely or 4 in (len(match[1]), len(match[4]))):
            readings = _numeric(match, field.slot.date_order)
            return Point(arguments=sent, readings=readings) if readings else None
    except (ValueError, OverflowError):
        if field.slot.is_timely:
            raise Misspelled("is not a time on the calendar") from None
        return None
    if field.slot.measure != "length" and (clock := clock_time(text)):
        certainty: Certainty = "sure" if field.slot.is_timely or field.slot.purpose else "guess"
        return Point(arguments=sent, readings=(clock,), certainty=certainty, write=_clock_writer(field, clock))
    if not field.slot.is_timely:
        return None
    if isinstance(field.value, str) and field.words[-1:] == ("time",) and (match := _BARE_CLOCK.fullmatch(text)):
        return Point(arguments=sent, readings=(Written(clock=time(int(match[1]), int(match[2]))),), certainty="likely")
    written_compactly = compact(text) if text[:2] in ("19", "20") and len(text) != 10 else None
    return Point(arguments=sent, readings=(written_compactly,)) if written_compactly else None


def compact(text: str) -> Written | None:
    """20260611 or 20260611T190000Z, as RFC 5545 writes them."""
    match = _COMPACT.fullmatch(text)
    if not match or int(match[1]) not in YEARS:
        return None
    try:
        year, month, day, hour, minute, second = (int(number or 0) for number in match.groups()[:6])
        moment = datetime(year, month, day, hour, minute, second, tzinfo=UTC if match[7] else None)
    except ValueError:
        return None
    return Written.of(moment) if match[4] else Written(moment.date())


def _numeric(match: re.Match[str], order: str | None) -> tuple[Written, ...]:
    clock = clock_time(match[5]) if match[5] else Written()
    if clock is None or not (order or 4 in (len(match[1]), len(match[4]))):
        return ()
    found = []
    for each in ("YMD",) if len(match[1]) == 4 else (order,) if order and order != "YMD" else ("MDY", "DMY"):
        fields = dict(zip(each, map(int, match.group(1, 3, 4)), strict=True))
        year = fields["Y"] + 2000 * (fields["Y"] < 100)
        if 1 <= fields["M"] <= 12 and year in YEARS and 1 <= fields["D"] <= monthrange(year, fields["M"])[1]:
            found.append(clock._replace(day=date(year, fields["M"], fields["D"])))
    if not found:
        raise ValueError("no such date")
    return tuple(dict.fromkeys(found))


def _writer(path: str, spell: Callable[[datetime], str]) -> Callable[[datetime], dict[str, object]]:
    return lambda instant: {path: spell(instant)}


def _iso_like(text: str, written: Written) -> Callable[[datetime], str]:
    def spell(instant: datetime) -> str:
        if written.clock is None:
            return instant.date().isoformat().replace("-", text[4])
        if text.upper().endswith("Z"):
            return instant.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
        shown = instant if written.zone else instant.replace(tzinfo=None)
        return shown.isoformat(text[10], "seconds" if text.count(":") > 1 else "minutes")

    return spell


def _clock_writer(field: Field, written: Written) -> Callable[[datetime], dict[str, object]] | None:
    def spell(instant: datetime) -> str:
        if field.text[-1] in "mM.":
            return f"{instant.hour % 12 or 12}:{instant.minute:02}{'pm' if instant.hour >= 12 else 'am'}"
        return instant.time().isoformat("seconds" if field.text.count(":") > 1 else "minutes")

    return None if written.zone else _writer(field.path, spell)
