"""Counts since 1970, as numbers or as text."""

import re
from datetime import datetime, timedelta

from timereader._core.names import is_described
from timereader._core.written import EPOCH, Written, epoch_unit, from_epoch
from timereader._schema.fields import Field
from timereader._schema.sent import Misspelled, Point, Setting

_NUMBER = re.compile(r"\d{9,19}(?:\.\d{1,9})?", re.ASCII)
_EXAMPLE = re.compile(r"(?<![\d.])1\d{9}(\d{3})?(?!\d)")
_UNIT_NAMES = {1: "seconds", 10**3: "milliseconds", 10**6: "microseconds", 10**9: "nanoseconds"}
# Without a word of it in the schema, a large number is a time only near the present.
_NEAR = timedelta(days=20 * 365)


def read(field: Field, setting: Setting) -> Point | None:
    is_epoch = is_described("epoch", field.description) or field.schema.get("format") == "unix-time"
    if not _NUMBER.fullmatch(field.text) or not (is_epoch or field.is_timely):
        return None
    count = float(field.text) if "." in field.text else int(field.text)
    if (units := epoch_unit(count)) is None:
        return None
    instant = from_epoch(count, units)
    if not is_epoch and abs(instant - setting.now) > _NEAR:
        return None
    if (wanted := _stated_unit(field, is_epoch)) not in (None, units):
        raise Misspelled(f"is in {_UNIT_NAMES[units]}, and the tool takes {_UNIT_NAMES[wanted or 1]} since 1970")

    def write(other: datetime) -> dict[str, object]:
        written = (other - EPOCH) // timedelta(seconds=1) * units
        return {field.path: str(written) if isinstance(field.value, str) else written}

    return Point(arguments={field.path: field.value}, readings=(Written.of(instant),), write=write)


def _stated_unit(field: Field, is_epoch: bool) -> int | None:
    said = f"{' '.join(field.words)} {field.description}"
    if re.search("micro|nano", said):
        return None
    in_millis, in_seconds = is_described("milliseconds", said), is_described("seconds", said.replace("毫秒", ""))
    if in_millis or in_seconds:
        return None if in_millis and in_seconds else 1000 if in_millis else 1
    if example := _EXAMPLE.search(field.description):
        return 1000 if example[1] else 1
    return 1 if is_epoch and "unix" in said.lower() else None
