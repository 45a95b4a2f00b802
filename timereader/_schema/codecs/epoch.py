"""Counts since 1970, as numbers or as text."""

import re
from datetime import datetime, timedelta

from timereader._core.written import EPOCH, Written, epoch_unit, from_epoch
from timereader._schema.fields import Field
from timereader._schema.sent import Misspelled, Point, Setting

_NUMBER = re.compile(r"\d{9,19}(?:\.\d{1,9})?", re.ASCII)
# Slack names a message by the time at which it was posted, to the microsecond.
MESSAGE_ID = re.compile(r"\d{10}\.\d{6}", re.ASCII)
_UNIT_NAMES = {1: "seconds", 10**3: "milliseconds", 10**6: "microseconds", 10**9: "nanoseconds"}
# Without a word of it in the schema, a large number is a time only near the present.
_NEAR = timedelta(days=20 * 365)


def read(field: Field, setting: Setting) -> Point | None:
    is_epoch = field.slot.is_epoch
    if not _NUMBER.fullmatch(field.text) or not (is_epoch or field.slot.is_timely):
        return None
    count = float(field.text) if "." in field.text else int(field.text)
    if (units := epoch_unit(count)) is None:
        return None
    instant = from_epoch(count, units)
    if not is_epoch and abs(instant - setting.now) > _NEAR:
        return None
    if (wanted := field.slot.units_per_second) not in (None, units):
        raise Misspelled(f"is in {_UNIT_NAMES[units]}, and the tool takes {_UNIT_NAMES[wanted or 1]} since 1970")

    def write(other: datetime) -> dict[str, object]:
        written = (other - EPOCH) // timedelta(seconds=1) * units
        return {field.path: str(written) if isinstance(field.value, str) else written}

    return Point(arguments={field.path: field.value}, readings=(Written.of(instant),), write=write)
