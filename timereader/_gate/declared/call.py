"""What the judges of one call's declared forms share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from timereader._core.names import purpose_of, words_of
from timereader._core.turn import Clock, Value
from timereader._gate.advice import conflict_text, dispute_of, the_one
from timereader._gate.decision import Change, Fit, SentTime
from timereader._gate.declared import wanted
from timereader._gate.declared.wanted import Wanted
from timereader._gate.facts import Facts
from timereader._gate.judging import Judging
from timereader._gate.verdicts import Claim, Conflict, Ground, Open, Refuse, Verdict
from timereader._gate.view import View
from timereader._gate.wording import is_moment, quoted, sent_text
from timereader._ledger.entries import Entry
from timereader._schema.forms import Bounds, Duration, Form, Joined, Recurrence
from timereader._schema.sent import Sent
from timereader._schema.tool import Tool, forms_of, limits_of

_MAX_ARGUMENT = 500


class Unsettled(Exception):
    """An argument allows several times, or lacks a zone. The argument is its name."""


@dataclass
class Call:
    """`now` is the moment of the call, and `arguments` are rewritten in place."""

    tool: Tool
    view: View
    facts: Facts
    proposed: Mapping[str, Any]
    arguments: dict[str, Any]
    now: datetime
    judging: Judging = field(init=False)
    times: list[SentTime] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def clock(self) -> Clock:
        return self.view.clock

    @property
    def is_by_hand(self) -> bool:
        """Whether the forms were declared, rather than read from a schema's `format`."""
        return self.tool.schema is None

    def takes(self, *kinds: type) -> bool:
        return any(isinstance(form, kinds) for form in forms_of(self.tool))

    def given(self, path: str) -> Any:
        """The model's argument; None if it is absent or blank."""
        found: Any = self.proposed
        for step in path.split("."):
            if found is None:
                return None
            if not isinstance(found, Mapping):
                raise Refuse("unreadable", f"{path} must be a field of an object, not of {quoted(found)}.")
            found = found.get(step)
        if isinstance(found, bool | list | dict) or (isinstance(found, str) and len(found) > _MAX_ARGUMENT):
            raise unreadable(path, found, "one value")
        return found.strip() or None if isinstance(found, str) else found

    def has_holder(self, path: str) -> bool:
        """Whether the object that would hold an argument is there."""
        found: Any = self.proposed
        for step in path.split(".")[:-1]:
            found = found.get(step) if isinstance(found, Mapping) else None
        return isinstance(found, Mapping)

    def read_words(self, name: str, words: str, expected: str) -> list[Value]:
        values = self.view.meanings(words, limits_of(self.tool, self.clock.now))
        if values is None:
            raise unreadable(name, words, expected)
        if not values:
            raise Unsettled(name)
        return values

    def send(
        self, form: Form, values: Mapping[str, Any], wanted: Wanted | None, change: Change, fit: Fit | None
    ) -> None:
        for path, value in values.items():
            *steps, last = path.split(".")
            holder = self.arguments
            for step in steps:
                holder[step] = holder.get(step) or {}
                holder = holder[step]
            holder[last] = value
        sent = sent_text(values)
        if change == "replaced":
            self.notices.append(f"The arguments contradicted {wanted}, so {sent} was sent instead.")
        if change == "allowed":
            self.notices.append(f"{sent} was sent, though it contradicts {wanted or 'what was said'}.")
        elif (
            wanted
            and fit != "exact"
            and change == "kept"
            and is_moment(wanted.value)
            and isinstance(form, Bounds | Joined)
        ):
            self.notices.append(f"{sent} was sent. The person named only {wanted}, and no length.")
        elif fit == "widened":
            self.notices.append(f"{sent} is wider than {wanted}.")
        elif fit == "inside":
            self.notices.append(f"{sent} is only a part of {wanted}.")
        if wanted and change in ("filled", "replaced"):
            claims = (
                (Claim(form.name, facet, lambda *_: True), each)
                for each in wanted.entries
                for facet in each.live_facets
            )
            self.verdicts.append(Verdict("grounded", tuple(Ground(claim, each, None) for claim, each in claims)))
        self.times.append(
            SentTime(
                arguments=form.names, source=wanted.source if wanted else "model", change=change, fit=fit,
                words=wanted and wanted.words, wanted=wanted and wanted.value,
            )
        )  # fmt: skip

    def check_widening(self, values: Mapping[str, Any], wanted: Wanted) -> None:
        if self.tool.on_misfit == "refuse":
            raise Refuse(
                "misfit",
                f"This tool cannot take exactly {wanted}; the nearest is {sent_text(values)}. "
                "Use another tool, or ask the person for a time that fits.",
            )


class Judge:
    """One declared form in one call. `entries` are the person's latest times for it, and `choices` those settled."""

    def __init__(self, call: Call, form: Any) -> None:
        self.call, self.form, self.grounds = call, form, call.judging.grounds
        named = None if isinstance(form, Bounds | Joined) else purpose_of(words_of(form.name))
        self.purpose: str | None = form.purpose or (None if named == "record" else named)
        self.entries = wanted.needed(self.grounds, self.purpose)
        self.choices = list(wanted.put_together(self.entries, self.grounds))
        self.length_entries = wanted.latest(self.grounds, self.purpose, "length")
        # A length from before the latest day or hour was for something else.
        rank = max((each.rank for each in self.entries), default=0)
        self.length_entries = [each for each in self.length_entries if each.rank >= rank or not each.use]
        self.lengths = list(wanted.put_together(self.length_entries, self.grounds))

    def sent(self) -> list[Sent]:
        """The model's time, in each way that it can be read; none if it is missing."""
        raise NotImplementedError

    def judge(self) -> None:
        raise NotImplementedError

    def ask_if_open(self, entries: list[Entry]) -> None:
        """Nobody is asked to choose between times that the tool cannot take."""
        for entry in entries:
            if wanted.is_settled(entry) or entry.said is None or "derived" in entry.traits:
                continue
            limits = limits_of(self.call.tool, self.call.clock.now)
            is_dated = "day" in entry.facets and "repeat" not in entry.facets and "unreadable" not in entry.traits
            if is_dated and entry.values and not any(limits.reach(each.start, each.end) for each in entry.values):
                self.call.facts.check_reach(entry.values[0].start, entry.values[0].end)
            if "free" not in entry.traits:
                raise Open(entry)

    def to_fill(self, choices: list[Wanted], entries: list[Entry], is_needed: bool = False) -> Wanted | None:
        """The one time that a missing argument takes; None if the argument may stay out."""
        form, turn, names = self.form, self.grounds.ledger.turn, " and ".join(self.form.names)
        choices = unlent(choices)
        if not form.required:
            # An optional argument may have nothing to do with what was said some turns ago, or for another argument.
            entries = [each for each in entries if each.vouched == turn and not self._is_spoken_for(each)]
            choices = [each for each in choices if not {e.id for e in entries}.isdisjoint(e.id for e in each.entries)]
        requested = [each for each in choices if any("requested" in entry.traits for entry in each.entries)]
        is_own = self._fills()
        if len(requested) == 1 and len(choices) > 1:
            choices = requested
        elif form.required or is_own:
            self.ask_if_open(entries)
        if len(choices) == 1 and is_own:
            return choices[0]
        if not form.required and not (is_needed and choices and is_own and self.call.is_by_hand):
            if choices and is_own:
                self.call.notices.append(f"{names} was left out, though the person named {listed(choices)}.")
            return None
        if not choices:
            raise Refuse("missing", f"{names} is missing, and the person has not said it. Ask them.")
        raise Refuse("several", f"Give {names} yourself: the gate does not choose. The person named {listed(choices)}.")

    def _is_spoken_for(self, entry: Entry) -> bool:
        return (
            not self.call.is_by_hand
            and not isinstance(self.form, Recurrence | Duration)
            and self.grounds.is_taken(entry)
        )

    def _fills(self) -> bool:
        """Of `starts` and `remind_at`, one time is not both. It goes to the only one, or the only required one."""

        def family(each: Form) -> type | None:
            return type(each) if isinstance(each, Duration | Recurrence) else None

        form = self.form
        rivals = [each for each in forms_of(self.call.tool) if each is not form and family(each) is family(form)]
        return not rivals or (form.required and not any(each.required for each in rivals))

    def replaces(self, sent: Sent, verdict: Verdict, choices: list[Wanted], advice: dict[str, Any]) -> bool:
        """For an argument that contradicts the person: True to replace it, False to allow it, else it is refused."""
        call, choices = self.call, unlent(choices)
        if call.tool.on_conflict == "allow":
            return False
        if call.tool.on_conflict == "replace" and len(choices) == 1 and self._fills():
            return True
        is_sure = verdict.is_sure and len(choices) == 1 and self._fills() and self._is_the_only(choices[0])
        message = conflict_text(sent, replace(verdict, is_sure=False), self.grounds, advice if is_sure else None)
        raise Conflict(message, [call.judging.insistence(sent)], dispute_of(sent, verdict))

    def _is_the_only(self, choice: Wanted) -> bool:
        facets = {facet for each in choice.entries for facet in each.live_facets}
        return all(the_one(self.grounds, facet) for facet in facets)


def unlent(choices: list[Wanted]) -> list[Wanted]:
    """Without the days that a time of day elsewhere already carries."""
    return [each for each in choices if not each.is_lent]


def listed(choices: list[Wanted]) -> str:
    return "; ".join(map(str, choices[:6])) + ("; and more" if len(choices) > 6 else "")


def unreadable(name: str, given: object, expected: str) -> Refuse:
    return Refuse("unreadable", f"{name}={quoted(given)} cannot be read. Call again with {expected}.")
