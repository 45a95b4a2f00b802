"""Units of the calendar: 2026-09, 2026-Q3 and 2026-W23."""

import re
from datetime import date
from typing import Any

from dateutil.relativedelta import relativedelta

from timereader._core.written import YEARS, Written
from timereader._schema.fields import Field
from timereader._schema.sent import Certainty, Point, Setting

_PERIODS = [
    re.compile(pattern, re.ASCII | re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})[-/](?P<month>0[1-9]|1[0-2])",
        r"(?P<month>0?[1-9]|1[0-2])[-/.](?P<year>\d{4})",
        r"(?P<year>\d{4})[-_ /]?Q(?P<quarter>[1-4])",
        r"Q(?P<quarter>[1-4])[-_/]?(?P<year>\d{4})",
        r"(?P<year>\d{4})-?W(?P<week>\d\d)",
    )
]


def read(field: Field, setting: Setting) -> Point | None:
    if not field.slot.is_timely:
        return None
    match = next(filter(None, (pattern.fullmatch(field.text) for pattern in _PERIODS)), None)
    numbers = {name: int(number) for name, number in match.groupdict().items()} if match else None
    if numbers is None:
        return None
    # A company's first quarter may start in any month.
    return period({field.path: field.value}, numbers, "likely" if "quarter" in numbers else "sure")


def period(arguments: dict[str, Any], numbers: dict[str, int], certainty: Certainty) -> Point | None:
    """From a year and its month, quarter or ISO week. None if there is no such period."""
    year = numbers["year"]
    if year not in YEARS:
        return None
    try:
        if "month" in numbers:
            first, length = date(year, numbers["month"], 1), relativedelta(months=1)
        elif "quarter" in numbers:
            first, length = date(year, 3 * numbers["quarter"] - 2, 1), relativedelta(months=3)
        else:
            first, length = date.fromisocalendar(year, numbers["week"], 1), relativedelta(weeks=1)
    except ValueError:
        return None
    last = first + length - relativedelta(days=1)
    return Point(arguments=arguments, readings=(Written(first),), last_day=last, certainty=certainty)
