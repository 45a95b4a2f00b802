"""Finding the times in a call: each field gets its slot, the codecs read it, and what belongs together is joined."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import time
from typing import Any

from timereader._core.lengths import elapsed
from timereader._core.names import is_named
from timereader._core.written import Written
from timereader._schema import pairing
from timereader._schema.codecs import (
    calendar,
    cron,
    date_math,
    embedded,
    epoch,
    lengths,
    patterns,
    periods,
    pieces,
    presets,
    rrule,
    weekdays,
    words,
)
from timereader._schema.declared import slots_of
from timereader._schema.fields import Field, fields_of, general, is_json_text, properties_of
from timereader._schema.inferred import date_order_in, slot_of
from timereader._schema.pairing import Placed
from timereader._schema.sent import (
    Found,
    Impossible,
    Length,
    Misspelled,
    Point,
    Repeat,
    Sent,
    Setting,
    Window,
    points_of,
)
from timereader._schema.slots import Slot
from timereader._schema.tool import Tool, forms_of
from timereader._schema.zone_fields import ZoneFields

Codec = Callable[[Field, Setting], Sent | None]
_OF_ANY_VALUE: tuple[Codec, ...] = (rrule.read, patterns.read, weekdays.read)
_OF_PLAIN_VALUES: tuple[Codec, ...] = (
    calendar.read, periods.read, epoch.read, date_math.read, cron.read, lengths.read, words.read,
)  # fmt: skip
_TIME_INSIDE = re.compile(
    r"\d{4}[-/]\d\d[-/]\d\d|\bnow ?[-+/(]|\b(?:earliest|latest)=|[<>=:] ?-?\d+[dhwm]\b|\binterval ['\d]"
    r"|\b(?:start|end)Of[A-Z]|\bgetdate\(|\bcurrent_(?:date|timestamp)\b|\b(?:after|before|during|on):",
    re.IGNORECASE,
)
_CARD_MONTH = re.compile(r"\d\d? ?[-/] ?(?:\d\d|\d{4})|\d{4}-\d\d")
_AS_OFTEN_PLACES = ("from", "to", "start", "end")
_MAX_VALUE = 500
MAX_TIMES = 200


def find_times(arguments: Mapping[str, Any], tool: Tool, setting: Setting) -> Found:
    return _Finder(tool, setting).found_in(arguments)


class _Finder:
    def __init__(self, tool: Tool, setting: Setting) -> None:
        self._tool, self._setting, self._declared = tool, setting, slots_of(forms_of(tool))
        self._found, self._zones = Found(), ZoneFields()
        self._placed: list[Placed] = []
        self._date_orders: dict[int, str | None] = {}

    def found_in(self, arguments: Mapping[str, Any]) -> Found:
        found, values, searches = self._found, [], []
        for field in self._leaves(arguments):
            if field.slot.holds in ("search", "task"):
                searches.append(field)
            elif self._is_no_time(field):
                found.others.append(field.text)
            else:
                values.append(field)
        for field in self._without_pieces(values):
            self._read_plain(field)
        has_own_times = bool(self._placed)
        for field in searches:
            self._read_search(field, has_own_times)
        placed = _with_lengths_added_up(self._placed)
        if len(placed) == 1 and _is_a_lone_length(placed[0]):
            placed[0].sent.certainty = "likely"
        for sent in pairing.paired(placed, self._zones):
            # Of a tool that was declared by hand, any other time is only named.
            if self._tool.schema is None and sent.form is None:
                found.unchecked += sent.arguments
            else:
                found.sent.append(sent)
        found.unchecked += self._zones.unknown if found.sent else ()
        return found

    def _leaves(self, arguments: Mapping[str, Any]) -> Iterator[Field]:
        """The plain values. Rules and zones are taken on the way."""
        whole = None
        for field, is_too_deep in fields_of(arguments, self._tool.schema or {}):
            if whole and field.path.startswith((f"{whole}.", f"{whole}[")):
                continue
            field.slot = self._slot(field)
            if is_too_deep:
                self._found.unchecked.append(field.path)
            elif self._place(field, _OF_ANY_VALUE):
                whole = field.path
            elif _is_a_plain_value(field) and not self._zones.add(field):
                yield field

    def _slot(self, field: Field) -> Slot:
        declared = self._declared.get(general(field.path))
        if declared and self._tool.schema is None:
            return declared
        slot = slot_of(field)
        if slot.is_timely and slot.date_order is None and field.holder:
            slot = replace(slot, date_order=self._date_order_in(field.holder))
        if declared and declared.holds != "zone":
            # A schema's `format` gave the form, and its names and descriptions say the rest.
            return replace(slot, form=declared.form, measure=declared.measure)
        return slot

    def _date_order_in(self, holder: Field) -> str | None:
        """A schema often gives its template once, on the first of its dates."""
        if id(holder) not in self._date_orders:
            schemas = (schema for schema in properties_of(holder.schema).values() if isinstance(schema, Mapping))
            orders = {date_order_in(str(schema.get("description"))[:1000]) for schema in schemas} - {None}
            self._date_orders[id(holder)] = orders.pop() if len(orders) == 1 else None
        return self._date_orders[id(holder)]

    def _without_pieces(self, leaves: list[Field]) -> list[Field]:
        """Takes the numbers that together make a date or a time of day."""
        groups: dict[object, list[Field]] = defaultdict(list)
        for field in leaves:
            if pieces.number_in(field) is not None:
                groups[id(field.parent), field.words[:-1]].append(field)
        rest = []
        for field in leaves:
            group = groups.get((id(field.parent), field.words[:-1]), [])
            if pieces.is_on_the_clock(field, group):
                group.append(field)
            elif pieces.number_in(field) is None:
                rest.append(field)
        for group in groups.values():
            if point := pieces.joined(group):
                point.purpose = group[0].slot.purpose
                self._placed.append(Placed(group[0], point, group[0].words[:-1]))
            else:
                # A month's name is a time on its own.
                rest += [field for field in group if len(group) == 1 and field.text.isalpha()]
                self._found.unchecked += [field.path for field in group if len(group) > 1 or not field.text.isalpha()]
        return rest

    def _is_no_time(self, field: Field) -> bool:
        """Text, an id, or the month in which a card expires."""
        slot = field.slot
        if slot.form:
            return False
        is_an_id = field.text in self._setting.ids or (
            isinstance(field.value, str) and bool(epoch.MESSAGE_ID.fullmatch(field.text))
        )
        is_a_month = slot.piece in ("month", "year") or bool(_CARD_MONTH.fullmatch(field.text))
        return (
            slot.holds == "text"
            or (is_an_id and slot.bound is None)
            or (is_a_month and is_named("expiry", field.words))
        )

    def _read_plain(self, field: Field) -> None:
        is_long = isinstance(field.value, str) and len(field.value) > _MAX_VALUE
        if is_long or not self._place(field, _OF_PLAIN_VALUES):
            self._found.others.append(field.text)
            if _looks_like_time(field):
                self._found.unchecked.append(field.path)

    def _read_search(self, field: Field, has_own_times: bool) -> None:
        """Beside other times, a length in a query is rather the step of a rate."""
        before = len(self._placed)
        inside = list(embedded.literals(field))
        if field.slot.holds == "task" and not (inside or has_own_times):
            inside = list(embedded.phrases(field, self._setting))
        for literal in inside:
            if self._place(literal, (calendar.read, date_math.read, words.read)):
                sent = self._placed[-1].sent
                is_a_step = has_own_times and getattr(sent, "is_relative", False)
                for part in (sent, *points_of(sent)):
                    part.certainty, part.arguments = "likely", {field.path: field.value}
                if is_a_step or isinstance(sent, Impossible | Length | Repeat):
                    self._placed.pop()
        if len(self._placed) == before:
            self._found.others.append(field.text)
            if _TIME_INSIDE.search(field.text[: embedded.MAX_TEXT]):
                self._found.unchecked.append(field.path)

    def _place(self, field: Field, codecs: tuple[Codec, ...]) -> bool:
        if len(self._placed) >= MAX_TIMES:
            return False
        # Date math is rounded in the zone that the call names.
        named = self._zones.zones_for(field)[0] if field.slot.is_timely and self._zones.field_for(field) else None
        setting = self._setting._replace(zone=named) if named else self._setting
        sent = _read(field, codecs, setting)
        if sent is None:
            return False
        if field.slot.choices and isinstance(sent, Window):
            sent.next_preset = presets.next_shorter(sent, field, lambda choice: _read(choice, codecs, setting), setting)
        for way in filter(None, (sent, sent.alternative)):
            way.purpose, way.form, way.may_repeat = field.slot.purpose, field.slot.form, field.slot.may_repeat
        self._placed.append(Placed(field, sent))
        return True


def _read(field: Field, codecs: tuple[Codec, ...], setting: Setting) -> Sent | None:
    try:
        return next(filter(None, (codec(field, setting) for codec in codecs)), None)
    except Misspelled as fault:
        return Impossible(arguments={field.path: field.value}, reason=fault.args[0])


def _is_a_plain_value(field: Field) -> bool:
    is_plain = isinstance(field.value, str | int | float) and not isinstance(field.value, bool)
    return is_plain and bool(field.text) and not is_json_text(field.value)


def _looks_like_time(field: Field) -> bool:
    if _TIME_INSIDE.match(field.text):
        return True
    is_a_place = bool(field.words) and field.words[-1] in _AS_OFTEN_PLACES and not field.slot.form
    return field.slot.looks_like_time and (not is_a_place or any(map(str.isdigit, field.text)))


def _with_lengths_added_up(placed: list[Placed]) -> list[Placed]:
    groups: dict[object, list[Placed]] = defaultdict(list)
    for one in placed:
        field, sent = one.field, one.sent
        adds_up = isinstance(sent, Length) and elapsed(sent.readings[0]) is not None and field.parent is field.holder
        is_piece = adds_up and field.slot.unit_group is not None
        groups[(id(field.parent), field.slot.unit_group) if is_piece else id(one)].append(one)
    return [_added_up(group) if len(group) > 1 else group[0] for group in groups.values()]


def _added_up(group: list[Placed]) -> Placed:
    """Bare `hours` and `minutes` may also be a time of day."""
    length = lengths.added_up([one.sent for one in group if isinstance(one.sent, Length)])
    numbers = {one.field.name: one.field.value for one in group if isinstance(one.field.value, int)}
    if not length.form and numbers.get("hours") in range(24) and numbers.get("minutes") in range(60):
        clock = Written(clock=time(numbers["hours"], numbers["minutes"]))
        length.alternative = Point(arguments=length.arguments, readings=(clock,), certainty="likely")
    return Placed(group[0].field, length)


def _is_a_lone_length(placed: Placed) -> bool:
    """A length under any name, such as trial_days, is likely the person's if the call has no other time."""
    sent = placed.sent
    return isinstance(sent, Length) and sent.certainty == "guess" and not is_named("settings", placed.field.words)
