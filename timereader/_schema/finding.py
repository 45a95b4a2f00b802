"""Finding the times in a call from its schema and its values, with nothing declared."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import Any

from timereader._core.names import is_named, listed, purpose_of, words_of
from timereader._schema import pairing
from timereader._schema.fields import Field, Hints, Schema, fields_of
from timereader._schema.pairing import Placed
from timereader._schema.sent import Fault, Found, Length, Misspelled, Sent, Setting
from timereader._schema.spellings import calendar, cron, date_math, epoch, lengths, patterns, pieces, rrule, words
from timereader._schema.zone_fields import ZoneFields

Speller = Callable[[Field, Setting], Sent | None]
_OF_ANY_VALUE: tuple[Speller, ...] = (rrule.read, patterns.read)
_AFTER_DATE_MATH: tuple[Speller, ...] = (cron.read, lengths.read, words.read)
_TIME_INSIDE = re.compile(
    r"\d{4}[-/]\d\d[-/]\d\d|\bnow ?[-+/(]|\b(?:earliest|latest)=|[<>=:] ?-?\d+[dhwm]\b|INTERVAL '"
)
_MAX_VALUE = 500
MAX_TIMES = 200


def find_times(
    arguments: Mapping[str, Any], schema: Schema, setting: Setting, hints: Hints, taken: Collection[str] = ()
) -> Found:
    """`taken` are paths that are read elsewhere."""
    found, placed, zones = Found(), list[Placed](), ZoneFields()
    date_pieces: dict[object, list[Field]] = defaultdict(list)
    leaves: list[Field] = []
    whole = None
    for field, is_too_deep in fields_of(arguments, schema, hints):
        if whole and field.path.startswith((f"{whole}.", f"{whole}[")):
            continue
        if field.path in taken:
            whole = field.path
        elif is_too_deep:
            found.unchecked.append(field.path)
        elif rule := _first(_OF_ANY_VALUE, field, setting, found):
            whole = field.path
            placed.append(Placed(field, rule))
        elif isinstance(field.value, str | int | float) and not isinstance(field.value, bool) and not zones.add(field):
            leaves.append(field)
    for field in leaves:
        if isinstance(field.value, str) and len(field.value) > _MAX_VALUE:
            found.unchecked += [field.path] * _looks_like_time(field, field.value)
        elif field.is_text or "thread" in field.words:
            found.others.append(field.text)
        elif pieces.is_piece(field):
            date_pieces[id(field.parent), field.words[:-1]].append(field)
        elif len(placed) < MAX_TIMES and (sent := _read(field, setting, zones, found)):
            placed.append(Placed(field, sent))
        else:
            found.others.append(field.text)
            found.unchecked += [field.path] * _looks_like_time(field, field.text)
    for fields in date_pieces.values():
        if point := pieces.joined(fields):
            placed.append(Placed(fields[0], point, fields[0].words[:-1]))
        else:
            found.unchecked += [field.path for field in fields]
    for each in placed:
        each.sent.purpose = _purpose(each)
    found.sent = pairing.paired(_with_lengths_added_up(placed), zones)
    found.unchecked += zones.unknown if found.sent else ()
    return found


def _first(spellers: tuple[Speller, ...], field: Field, setting: Setting, found: Found) -> Sent | None:
    try:
        return next(filter(None, (speller(field, setting) for speller in spellers)), None)
    except Misspelled as fault:
        found.faults.append(Fault(field.path, field.value, fault.args[0]))
        return None


def _read(field: Field, setting: Setting, zones: ZoneFields, found: Found) -> Sent | None:
    if not field.text:
        return None
    return (
        _first((calendar.read, epoch.read), field, setting, found)
        or date_math.read(field, setting, zones.zone_for(field))
        or _first(_AFTER_DATE_MATH, field, setting, found)
    )


def _looks_like_time(field: Field, text: str) -> bool:
    if field.is_text or not text:
        return False
    if is_named("searches", field.words) or _TIME_INSIDE.match(text):
        return bool(_TIME_INSIDE.search(text))
    if field.has_time_format or (field.is_named_time and field.words[-1] in listed("names", "time")):
        return True
    # "From" and "to" are as often places, and a schedule as often a name.
    is_timely = any(is_named(kind, field.words[-1:]) for kind in ("timely", "length", "rule"))
    return is_timely and (any(map(str.isdigit, text)) or field.words[-1] not in ("from", "to", "start", "end"))


def _purpose(placed: Placed) -> str | None:
    """That of its name, else of the nearest object around it (`reminders.minutes`), else of its description."""
    field: Field | None = placed.field
    while field:
        purpose = purpose_of(field.words)
        # In a call, `created` filters by when things were made, and any time may be meant for it.
        if purpose and purpose != "record":
            return purpose
        field = field.holder
    opening = words_of(str(placed.field.schema.get("description"))[:_MAX_VALUE])[:2]
    purpose = purpose_of(tuple(word for word in opening if word not in listed("bounds", "lower")))
    return purpose if purpose in ("start", "end", "leave", "arrive", "due") else None


def _with_lengths_added_up(placed: list[Placed]) -> list[Placed]:
    groups: dict[object, list[Placed]] = defaultdict(list)
    for each in placed:
        is_piece = isinstance(each.sent, Length) and lengths.is_piece(each.field) and lengths.unit_of(each.field) != "M"
        is_piece = is_piece and each.field.parent is each.field.holder and "nights" not in each.field.words
        groups[(id(each.field.parent), lengths.group_of(each.field)) if is_piece else id(each)].append(each)
    return [
        Placed(group[0].field, lengths.added_up([each.sent for each in group if isinstance(each.sent, Length)]))
        if len(group) > 1
        else group[0]
        for group in groups.values()
    ]
