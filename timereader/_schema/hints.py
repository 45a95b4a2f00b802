"""A declared form that the gate only checks, said in the names and descriptions from which times are inferred."""

from collections.abc import Iterable, Iterator

from timereader._schema.fields import Hints, Schema
from timereader._schema.forms import Bounds, Day, Form, Instant, Joined, LookBack, Recurrence, SplitDuration, TimeOfDay

_DESCRIPTIONS = {"epoch_seconds": "Unix time in seconds", "epoch_milliseconds": "Unix time in milliseconds"}
_WORD_FOR = {"leave": "departure", "arrive": "arrival"}


def hints_for(forms: Iterable[Form]) -> Hints:
    found: dict[str, tuple[str | None, Schema]] = {}
    for number, form in enumerate(forms):
        for path, name, description in _described(form, number):
            found[path] = name, {"description": description}
        if zone := getattr(form, "zone_argument", None):
            found[zone] = "timezone", {}
    return found


def _described(form: Form, number: int) -> Iterator[tuple[str, str | None, str]]:
    """Each path with its name and description. The number keeps the arguments of two forms apart."""
    spelling, purpose = getattr(form, "spelling", ""), _WORD_FOR.get(form.purpose or "", form.purpose or "")
    description = _DESCRIPTIONS.get(spelling, f"date {spelling}")
    match form:
        case Bounds():
            opening, closing = (
                ("checkin", "checkout") if form.stay else ("from", "to" if form.end_included is not False else "lt")
            )
            opening = "gte" if closing == "lt" else opening
            is_told = form.end_included is not None or spelling != "date_math"
            ending = "" if form.stay or not is_told else " inclusive" if form.includes_end else " exclusive"
            yield form.name, f"{purpose}_{opening}_{number}_time", description
            yield form.end, f"{purpose}_{closing}_{number}_time", description + ending
        case TimeOfDay():
            yield form.name, f"{purpose}_{number}_time" if form.day_argument else f"{purpose}_time", "time"
            if form.day_argument:
                yield form.day_argument, f"{purpose}_{number}_date", "date"
        case Instant() | Day() | Joined():
            yield form.name, f"{purpose}_date" if purpose else None, description
        case SplitDuration():
            for path, unit in zip(form.names, ("hours", "minutes", "seconds"), strict=False):
                yield path, f"{purpose}_duration_{number}_{unit}", ""
        case Recurrence():
            yield form.name, "recurrence", spelling
        case _:
            unit = "" if spelling in ("short", "iso") else spelling
            yield form.name, f"{'lookback' if isinstance(form, LookBack) else 'duration'}_{unit}", ""
