"""The slots of a tool's declared forms."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from timereader._core.names import purpose_of, words_of
from timereader._schema import forms as f
from timereader._schema.slots import Slot

_UNITS_PER_SECOND = {"epoch_seconds": 1, "epoch_milliseconds": 1000}
_DATE_ORDERS = {"MM/DD/YYYY": "MDY", "DD/MM/YYYY": "DMY"}


def slots_of(forms: Iterable[f.Form]) -> dict[str, Slot]:
    """By path, as it is declared."""
    slots: dict[str, Slot] = {}
    for form in forms:
        slots.update(_slots(form))
        if zone := getattr(form, "zone_argument", None):
            slots[zone] = Slot(holds="zone", form=form)
        if isinstance(form, f.TimeOfDay) and form.day_argument:
            slots.setdefault(form.day_argument, Slot(holds="time", looks_like_time=True, form=form))
    return slots


def purpose_of_form(form: f.Form) -> str | None:
    named = None if isinstance(form, f.Bounds | f.Joined) else purpose_of(words_of(form.name))
    return form.purpose or (None if named == "record" else named)


def _slots(form: f.Form) -> Iterator[tuple[str, Slot]]:
    spelling = getattr(form, "spelling", "")
    slot = Slot(
        holds="time", looks_like_time=True, purpose=purpose_of_form(form), date_order=_DATE_ORDERS.get(spelling),
        is_epoch=spelling in _UNITS_PER_SECOND, units_per_second=_UNITS_PER_SECOND.get(spelling), form=form,
    )  # fmt: skip
    match form:
        case f.Bounds():
            is_told = form.end_included is not None or spelling != "date_math"
            yield form.name, replace(slot, bound="start", is_included=True)
            yield form.end, replace(slot, bound="end", is_included=form.includes_end if is_told else None)
        case f.Joined():
            yield form.name, replace(slot, is_included=form.includes_end)
        case f.SplitDuration():
            for path, unit in zip(form.names, "hms", strict=False):
                yield path, replace(slot, measure="length", unit=unit, unit_group=form.names)
        case f.Duration() | f.LookBack():
            unit_of_numbers = None if spelling in ("short", "iso") else spelling[0]
            is_back = isinstance(form, f.LookBack)
            yield form.name, replace(slot, measure="look_back" if is_back else "length", unit=unit_of_numbers)
        case f.Recurrence():
            yield form.name, replace(slot, may_repeat=True, cron="any" if spelling == "cron" else None)
        case _:
            yield form.name, slot
