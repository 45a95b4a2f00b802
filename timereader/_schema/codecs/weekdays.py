"""A weekly repeat given as its days: ["mon", "wed"] or "mon-fri"."""

import re

from timereader._core.names import is_named
from timereader._core.rrules import DAYS
from timereader._schema.fields import Field
from timereader._schema.sent import Repeat, Setting

_DAY = r"(mo|tu|we|th|fr|sa|su)(?:n|e|es|d|dnes|u|ur|urs|i|t|tur)?(?:day)?"
_DAYS = re.compile(rf"{_DAY}(?:-{_DAY})?", re.IGNORECASE)


def read(field: Field, setting: Setting) -> Repeat | None:
    """One day in a text is a single day, which the codec of words reads."""
    if not is_named("weekdays", (*field.words, "".join(field.words))):
        return None
    if isinstance(field.value, list):
        items = [str(item) for item in field.value[: len(DAYS) + 1]]
    else:
        items = field.text.replace(" ", "").split(",") if re.search("[-,]", field.text[:80]) else []
    days: list[str] = []
    for item in items:
        if not (match := _DAYS.fullmatch(item)):
            return None
        first, last = (DAYS.index(day.upper()) for day in (match[1], match[2] or match[1]))
        days += [DAYS[(first + step) % 7] for step in range((last - first) % 7 + 1)]
    if not days:
        return None
    parts = {"FREQ": "WEEKLY", "BYDAY": ",".join(days)}
    return Repeat(
        arguments={field.path: field.value}, readings=(parts,), can_end=False, is_only_days=True, certainty="likely"
    )
