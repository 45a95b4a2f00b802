"""Cron expressions, as the parts of an RFC 5545 rule."""

import re
from collections.abc import Collection
from datetime import datetime

from timereader._core.names import is_named
from timereader._core.rrules import DAYS
from timereader._schema.fields import Field
from timereader._schema.sent import Misspelled, Rule, Setting

_SHAPE = re.compile(r"[\d*][\d*/,-]*(?: [\w*/,#?-]+){4,5}")
_NICKNAMES = {
    "@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
}  # fmt: skip


def read(field: Field, setting: Setting) -> Rule | None:
    text = _NICKNAMES.get(field.text.lower(), field.text)
    is_cron = "cron" in field.description.lower() or is_named("rule", field.words)
    if not _SHAPE.fullmatch(text) or not (is_cron or "*" in text):
        return None
    try:
        parts = parts_of(text)
    except ValueError as error:
        # Other dialects have other fields, so only the plain five can be called wrong.
        if is_cron and re.fullmatch(r"[\d*/,-]+(?: [\d*/,-]+){4}", text):
            raise Misspelled(f"is not a valid cron expression: {error}") from None
        return None
    return Rule(arguments={field.path: field.value}, parts=parts, can_end=False) if parts else None


def parts_of(text: str) -> dict[str, str] | None:
    """None where no one rule says the same. Raises ValueError for a faulty expression."""
    from cronsim import CronSim, CronSimError

    if "?" in text:
        return None  # Quartz and EventBridge count weekdays from 1
    try:
        cron = CronSim(text, datetime(2000, 1, 1))
    except CronSimError as error:
        raise ValueError(str(error).lower()) from None
    weekdays = {_weekday(each) for each in cron.weekdays}
    days = {-1 if day == CronSim.LAST else day for day in cron.days}
    has_days, has_weekdays = len(days) < 31, weekdays != set(DAYS)
    if CronSim.LAST_WEEKDAY in days or (has_days and has_weekdays and not cron.day_and):
        return None
    is_counted = any(len(each) > 2 for each in weekdays)
    parts = {
        "FREQ": "MONTHLY" if has_days or is_counted else "DAILY",
        "BYHOUR": _joined(cron.hours),
        "BYMINUTE": _joined(cron.minutes),
        "BYSECOND": _joined(cron.seconds),
    }
    limits = {"BYMONTHDAY": days if has_days else (), "BYDAY": weekdays if has_weekdays else ()}
    parts |= {name: _joined(values) for name, values in limits.items() if values}
    return parts | ({"BYMONTH": _joined(cron.months)} if len(cron.months) < 12 else {})


def _weekday(item: int | tuple[int, int]) -> str:
    day, nth = item if isinstance(item, tuple) else (item, 0)
    return f"{max(nth, -1) or ''}{DAYS[(day - 1) % 7]}"


def _joined(values: Collection[object]) -> str:
    return ",".join(sorted(map(str, values)))
