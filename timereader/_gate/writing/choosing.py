"""Choosing the one time of the person's that a declared argument takes."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from timereader._core import zones
from timereader._core.lengths import LONGEST, elapsed
from timereader._core.names import purpose_of, words_of
from timereader._core.turn import Value
from timereader._gate.call import Call
from timereader._gate.wording import is_moment, names_text
from timereader._gate.writing.stops import Open, Refuse
from timereader._gate.writing.wanted import Wanted, is_settled, latest, latest_times, put_together
from timereader._ledger.entries import Entry
from timereader._schema.declared import purpose_of_form
from timereader._schema.forms import Bounds, Duration, Form, Joined, LookBack, Recurrence
from timereader._schema.tool import forms_of, limits_of

_MOST_LISTED = 6


@dataclass(frozen=True)
class Choosing:
    """`is_the_only` says that no other form has as good a claim on the time. `taken` are entries that others have."""

    call: Call
    form: Form
    is_the_only: bool
    taken: Collection[int]

    @cached_property
    def _purpose(self) -> str | None:
        by_name = purpose_of(words_of(self.call.tool.name))
        return purpose_of_form(self.form) or (by_name if by_name == "remind" else None)

    @cached_property
    def _times(self) -> list[Entry]:
        return latest_times(self.call, self._purpose)

    @cached_property
    def _lengths(self) -> list[Entry]:
        """A length that was used before the latest day or hour was for something else."""
        rank = max((entry.rank for entry in self._times), default=0)
        return [entry for entry in latest(self.call, self._purpose, "length") if entry.rank >= rank or not entry.use]

    @property
    def entries(self) -> list[Entry]:
        """The person's times that the form is about."""
        match self.form:
            case Duration():
                return self._lengths or [entry for entry in self._times if entry.form == "range"]
            case LookBack():
                return self._times + self._lengths
            case Recurrence():
                return [entry for entry in self._times if "repeat" in entry.facets]
        return self._times

    @cached_property
    def choices(self) -> list[Wanted]:
        times, lengths = list(put_together(self._times, self.call)), list(put_together(self._lengths, self.call))
        match self.form:
            case Duration():
                return lengths or [time for time in times if time.has_said_length]
            case LookBack():
                return self._past_windows(times, lengths)
            case Recurrence():
                return [time for time in times if time.value.rrule]
            case Bounds() | Joined() if len(times) == len(lengths) == 1 and not self._takes_a_length:
                return self._with_its_length(times[0], lengths[0])
        return times

    @property
    def _takes_a_length(self) -> bool:
        return any(isinstance(form, Duration) for form in forms_of(self.call.tool))

    def _past_windows(self, times: list[Wanted], lengths: list[Wanted]) -> list[Wanted]:
        """A bare length ("logs, 2h") counts back from the message, unless a window is as new."""
        now, turn = self.call.clock.now, self.call.ledger.turn
        windows = [time for time in times if time.entries[-1].turn == turn or (time.value.start or now) <= now]
        rolling = [
            length._replace(value=Value(kind="span", start=now - back, end=now, grain=length.value.grain))
            for length in lengths
            if (back := elapsed(length.value.duration or "")) and back < LONGEST
        ]
        rank = max((entry.rank for entry in self._lengths), default=-1)
        return windows if any(time.entries[-1].rank >= rank for time in windows) else rolling or windows

    def _with_its_length(self, time: Wanted, length: Wanted) -> list[Wanted]:
        """One window for "a 30 minute call at 3pm". In "slower than 5 seconds at 3pm yesterday" it is another's."""
        value, is_stay = time.value, getattr(self.form, "stay", False)
        is_ahead = value.end is None or value.end > self.call.clock.now
        if joined := self._lasting(value, length.value.duration or "", is_stay):
            lasting = Wanted(joined, time.entries + length.entries)
            return [lasting] if is_ahead and (is_moment(value) or is_stay) else [time, lasting]
        is_of_this_turn = length.entries[0].turn == self.call.ledger.turn == time.entries[-1].turn
        return [time, length] if is_ahead and is_of_this_turn and self.call.tool.only != "past" else [time]

    def _lasting(self, value: Value, iso: str, is_stay: bool) -> Value | None:
        length = elapsed(iso)
        if not length or not value.start or value.kind != "point" or value.start.year + length.days // 365 > 9990:
            return None
        if is_moment(value):
            end = value.start + length
        elif value.grain == "day" and "T" not in iso and length.days:
            end = zones.day_start(value.start.date() + length + timedelta(days=is_stay), self.call.home)
        else:
            return None
        return value.model_copy(update={"kind": "span", "end": end})

    def ask_if_open(self, entries: list[Entry]) -> Wanted | None:
        """Nobody is asked to choose between times that the tool cannot take: one is returned, to be refused."""
        limits = limits_of(self.call.tool, self.call.clock.now)
        for entry in entries:
            if is_settled(entry) or entry.said is None or entry.clarity in ("undated", "yearless"):
                continue
            is_dated = "day" in entry.facets and "repeat" not in entry.facets and entry.clarity != "unread"
            if is_dated and entry.values and not any(limits.reach(value.start, value.end) for value in entry.values):
                return Wanted(entry.values[0], (entry,))
            raise Open(entry)
        return None

    def to_fill(self) -> Wanted | None:
        """None if the argument may stay out."""
        form, entries, choices = self.form, self.entries, self.choices
        if not form.required:
            # An optional argument may have nothing to do with what was said some turns ago, or for another argument.
            entries = [
                entry for entry in entries if entry.vouched == self.call.ledger.turn and not self._is_taken(entry)
            ]
            choices = [choice for choice in choices if any(entry in entries for entry in choice.entries)]
        if (form.required or self.is_the_only) and (out_of_reach := self.ask_if_open(entries)):
            return out_of_reach
        if len(choices) == 1 and self.is_the_only:
            return choices[0]
        is_by_hand = self.call.tool.schema is None
        is_needed = isinstance(form, Bounds | Joined | LookBack | Recurrence) and is_by_hand and self.is_the_only
        if not form.required and not (is_needed and choices):
            return None
        names = names_text(form.names)
        if not choices:
            raise Refuse("missing", f"{names} is missing, and the person has not said it. Ask them.")
        named = "; ".join(map(str, choices[:_MOST_LISTED])) + ("; and more" if choices[_MOST_LISTED:] else "")
        raise Refuse("several", f"Give {names} yourself: the gate does not choose. The person named {named}.")

    def _is_taken(self, entry: Entry) -> bool:
        return entry.id in self.taken and not isinstance(self.form, Recurrence | Duration)
