"""Going through a call's declared forms, once what the model sent has been judged."""

from collections import Counter
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from timereader._clock.clock import app_zone
from timereader._core.lengths import is_rfc3339_length
from timereader._core.turn import Value
from timereader._gate.call import Call
from timereader._gate.decision import Change, Fit, SentTime
from timereader._gate.judging import Verdict
from timereader._gate.records import fit_of, source_of
from timereader._gate.wording import is_moment, names_text, quoted, sent_text
from timereader._gate.writing.choosing import Choosing
from timereader._gate.writing.spelling import Spelled, is_a_start_alone, spelled
from timereader._gate.writing.stops import Refuse, Unsettled
from timereader._gate.writing.wanted import Wanted
from timereader._schema.forms import Bounds, Day, Duration, Form, Instant, Joined, LookBack, Recurrence
from timereader._schema.sent import Impossible, Length, Point, Repeat, Window, points_of
from timereader._schema.tool import forms_of

_KINDS_TAKEN = {Duration: Length, Recurrence: Repeat, LookBack: Window}


class Writer:
    """`verdicts` are those on each time sent, the best first. `to_replace` are forms whose arguments are to go."""

    def __init__(self, call: Call, verdicts: list[list[Verdict]]) -> None:
        self._call = call
        self._verdicts = {path: ways for ways in verdicts for path in ways[0].time.sent.arguments}
        self._taken = {match.entry.id for ways in verdicts for match in ways[0].matches}
        forms = forms_of(call.tool)
        # A schema shows a rule only by its name, and tools differ on how they take one.
        self._forms = [
            form for form in forms if form.is_written and (self._is_by_hand or not isinstance(form, Recurrence))
        ]
        self._rivals = Counter(map(_family, forms))
        self._required = Counter(_family(form) for form in forms if form.required)
        self.arguments = deepcopy(call.arguments)
        self.records: list[SentTime] = []
        self.notices: list[str] = []

    def check_spellings(self) -> None:
        """A declared argument that is no time in its form can never run."""
        for form in self._forms:
            self._named_zone(form)
            for path in form.names:
                if (given := self._given(path)) is not None:
                    self._check_spelling(form, path, given)

    def _check_spelling(self, form: Form, path: str, given: object) -> None:
        ways = self._verdicts.get(path)
        sent = ways[0].time.sent if ways else None
        if isinstance(form, Bounds) and form.stay and isinstance(sent, Window) and _has_no_night(sent):
            raise Refuse("unreadable", f"The stay has no night: {names_text([form.end])} is the day of leaving.")
        if sent is None and isinstance(given, str) and self._call.meanings(given) == []:
            raise Unsettled(form)
        is_its_kind = isinstance(sent, _KINDS_TAKEN.get(type(form), Point | Window))
        if self._call.tool.schema is None and not is_its_kind and not (isinstance(sent, Repeat) and sent.is_in_words):
            reason = sent.reason if isinstance(sent, Impossible) else "cannot be read as a time in its form"
            raise Refuse("unreadable", f"{names_text([path])}={quoted(given)} {reason}. Correct it and call again.")

    def can_replace(self, verdict: Verdict) -> bool:
        return self._call.tool.on_conflict == "replace" and self._the_one_choice(verdict) is not None

    def is_rounded_up(self, verdict: Verdict) -> bool:
        """Whether the model sent the nearest that the form can hold, such as 2 hours for "90 minutes"."""
        filling = self._same_filling(verdict)
        return filling is not None and filling.is_wider

    def _same_filling(self, verdict: Verdict) -> Spelled | None:
        """What would have been filled in, if the model sent just that."""
        form = verdict.time.sent.form
        if not (self._is_by_hand and form and (wanted := self._the_one_choice(verdict))):
            return None
        try:
            filling = self._filling(form, wanted)
        except (Refuse, Unsettled):
            return None
        return filling if all(self._given(path) == filling.values.get(path) for path in form.names) else None

    def _the_one_choice(self, verdict: Verdict) -> Wanted | None:
        form = verdict.time.sent.form
        if form is None or form not in self._forms:
            return None
        choosing = self._choosing(form)
        return choosing.choices[0] if choosing.is_the_only and len(choosing.choices) == 1 else None

    def write(self, conflicts: list[Verdict]) -> None:
        """`conflicts` contradict the person, and are replaced or allowed as the tool is declared."""
        for form in self._forms:
            choosing = self._choosing(form)
            given = [path for path in form.names if self._given(path) is not None]
            ways = self._verdicts.get(given[0]) if given else None
            if not given:
                may_fill = form.required or self._is_by_hand or self._has_holder(form.name)
                if may_fill and (wanted := choosing.to_fill()):
                    self._fill(form, wanted, "filled")
            elif ways and self._same_filling(ways[0]):
                self._fill(form, choosing.choices[0], "kept")
            elif ways and ways[0] in conflicts and self.can_replace(ways[0]):
                self._fill(form, choosing.choices[0], "replaced")
            elif ways and self._needs_respelling(form, ways[0]):
                self._respell(form, ways, choosing, "allowed" if ways[0] in conflicts else "kept")

    @property
    def _is_by_hand(self) -> bool:
        return self._call.tool.schema is None

    def _choosing(self, form: Form) -> Choosing:
        """Of `starts` and `remind_at`, one time is not both. It goes to the only one, or the only required one."""
        family = _family(form)
        is_the_only = self._rivals[family] == 1 or (form.required and self._required[family] == 1)
        return Choosing(self._call, form, is_the_only, self._taken)

    def _needs_respelling(self, form: Form, verdict: Verdict) -> bool:
        """What is valid in the format that a schema gives stays byte for byte."""
        sent = verdict.time.sent
        if verdict.time.value is None or sent.form is not form:
            return False
        if not sent.arguments.keys() <= {*form.names, getattr(form, "zone_argument", None)}:
            return False  # it is read together with another argument, such as a time of day
        if self._is_by_hand or sent.is_in_words:
            return True
        if isinstance(form, Bounds) and form.required and any(self._given(path) is None for path in form.names):
            return True
        if isinstance(form, Duration):
            return not is_rfc3339_length(str(self._given(form.name)))
        if not self._call.tool.adds_offsets:
            return False
        readings = [point.readings[0] for point in points_of(sent)]
        if isinstance(form, Instant | Bounds) and form.spelling != "date":
            has_offsets = [written.zone is not None for written in readings]
            return (form.spelling == "wall") in has_offsets and not self._named_zone(form)
        return isinstance(form, LookBack) or any(written.clock is not None for written in readings)

    def _fill(self, form: Form, wanted: Wanted, change: Change) -> None:
        result = self._filling(form, wanted)
        fit: Fit = "widened" if result.is_wider else "inside" if result.is_cut else "exact"
        self._put(form, result, wanted, change, fit)

    def _filling(self, form: Form, wanted: Wanted) -> Spelled:
        value, names = wanted.value, names_text(form.names)
        if isinstance(form, Bounds) and form.stay:
            is_overnight = value.grain in ("hour", "minute") and value.kind == "span"
            names_both_days = len(wanted.entries) > 1 or wanted.entries[0].form in ("range", "counted")
            if not (names_both_days or is_overnight or wanted.entries[0].wording.is_loose):
                raise Refuse("missing", f"{wanted} does not give the day of leaving. Give {names}, or ask the person.")
        elif (
            isinstance(form, Bounds | Joined)
            and form.spelling != "date"
            and is_a_start_alone(value, self._call.clock.now)
        ):
            raise Refuse("missing", f"The person named a start, {wanted}, and no end. Give {names}, or ask them.")
        if isinstance(form, Instant) and value.kind == "span" and not wanted.has_said_length:
            raise Refuse("misfit", f"{names} takes one moment, and the person asked for {wanted}. Give one inside it.")
        result = spelled(value, form, self._call, self._named_zone(form))
        if result.is_misfit and self._call.tool.on_misfit == "refuse":
            raise Refuse(
                "misfit",
                f"This tool cannot take exactly {wanted}; the nearest is {sent_text(result.values)}. "
                "Use another tool, or ask the person for a time that fits.",
            )
        return result

    def _respell(self, form: Form, ways: list[Verdict], choosing: Choosing, change: Change) -> None:
        """An argument that stands for the person's time is written as that. Any other keeps its own value."""
        verdict = ways[0]
        matched = {match.entry.id for match in verdict.matches}
        wanted = next((one for one in choosing.choices if any(entry.id in matched for entry in one.entries)), None)
        is_incomplete = _is_incomplete(form, verdict)
        if is_incomplete:
            choosing.ask_if_open(choosing.entries)
            if isinstance(form, Bounds) and len(choosing.choices) > 1:
                choosing.to_fill()
            if isinstance(form, Bounds) and form.required and not wanted:
                raise Refuse("missing", "The range lacks an end. Give both, or ask the person.")
        if wanted and (is_incomplete or (change == "kept" and _stands_for(wanted, form, verdict))):
            self._fill(form, wanted, change)
        else:
            self._keep(form, ways, wanted, change)

    def _keep(self, form: Form, ways: list[Verdict], wanted: Wanted | None, change: Change) -> None:
        verdict = ways[0]
        sent, value = verdict.time.sent, verdict.time.value
        assert value
        others = (other.time.value for other in ways[1:] if other.order == verdict.order and other.time.value != value)
        is_unzoned = any(point.readings[0].zone is None for point in points_of(sent)) and not self._call.clock.zone
        if (sent.is_in_words and any(others)) or (is_unzoned and getattr(form, "spelling", "date") != "date"):
            raise Unsettled(form)
        result = self._as_sent(form, verdict, value)
        if wanted is None and verdict.matches:
            match = max(verdict.matches, key=lambda match: len(match.entry.facets))
            wanted = Wanted(match.shape.value, (match.entry,))
        fit = fit_of(verdict, wanted.value) if wanted and change == "kept" else None
        if fit == "exact" and wanted and isinstance(form, Day | Bounds | Joined):
            fit = "widened" if result.is_wider or _covers_more(value, wanted.value, verdict) else "exact"
        self._put(form, result, wanted, change, fit)

    def _as_sent(self, form: Form, verdict: Verdict, value: Value) -> Spelled:
        given = self._given(form.name)
        if isinstance(form, Duration) and isinstance(given, float):
            return Spelled({form.name: given})  # the model's 1.5 hours: the tool decides whether it takes fractions
        if isinstance(form, Recurrence) and not verdict.time.sent.is_in_words and form.spelling == "full":
            return Spelled({form.name: given if "RRULE:" in str(given).upper() else value.rrule})
        if isinstance(form, Instant) and value.kind == "point" and value.start and is_moment(value):
            # An hour that a clock change repeats is the one that was said.
            said = (match.shape.value.start for match in verdict.matches if match.fit == "exact")
            is_bare = all(point.readings[0].zone is None for point in points_of(verdict.time.sent))
            twin = next(
                (at for at in said if at and is_bare and at.replace(tzinfo=value.start.tzinfo) == value.start), None
            )
            value = value.model_copy(update={"start": twin or value.start})
        if isinstance(form, LookBack) and value.start:
            value = value.model_copy(update={"start": value.start - (self._call.present - self._call.clock.now)})
        return spelled(value, form, self._call, self._named_zone(form))

    def _put(self, form: Form, result: Spelled, wanted: Wanted | None, change: Change, fit: Fit | None) -> None:
        for path, value in result.values.items():
            *steps, last = path.split(".")
            holder = self.arguments
            for step in steps:
                holder[step] = holder.get(step) or {}
                holder = holder[step]
            holder[last] = value
        sent = sent_text(result.values)
        if change == "replaced":
            self.notices.append(f"The arguments contradicted {wanted}, so {sent} was sent instead.")
        if fit == "widened":
            self.notices.append(f"{sent} is wider than {wanted}.")
        elif fit == "inside" and wanted and is_moment(wanted.value):
            self.notices.append(f"{sent} is near {wanted}, and not just that.")
        elif fit == "inside":
            self.notices.append(f"{sent} is only a part of {wanted}.")
        source = source_of(wanted.entries, self._call.ledger.turn) if wanted else "model"
        words, value = (wanted.words, wanted.value) if wanted else (None, None)
        self.records.append(
            SentTime(arguments=form.names, source=source, change=change, fit=fit, words=words, wanted=value)
        )

    def _given(self, path: str) -> Any:
        """The model's argument; None if it is absent or blank."""
        found: Any = self._call.arguments
        for step in path.split("."):
            if found is not None and not isinstance(found, Mapping):
                raise Refuse(
                    "unreadable", f"{names_text([path])} must be a field of an object, not of {quoted(found)}."
                )
            found = None if found is None else found.get(step)
        return (found.strip() or None) if isinstance(found, str) else found

    def _has_holder(self, path: str) -> bool:
        """An optional object that the model left out is never created."""
        holder, _, _ = path.rpartition(".")
        return not holder or isinstance(self._given(holder), Mapping)

    def _named_zone(self, form: Form) -> str | None:
        path = getattr(form, "zone_argument", None)
        given = self._given(path) if path else None
        try:
            return app_zone(given)
        except ValueError:
            if not self._is_by_hand:
                return None
            fault = f"{names_text([path or ''])}={quoted(given)} cannot be read."
            raise Refuse("unreadable", f"{fault} Call again with an IANA zone such as Europe/Berlin.") from None


def _family(form: Form) -> type | None:
    return type(form) if isinstance(form, Duration | Recurrence) else None


def _is_incomplete(form: Form, verdict: Verdict) -> bool:
    """A day for an instant, or half a range."""
    sent = verdict.time.sent
    if isinstance(form, Instant):
        return "clock" not in verdict.time.facets or isinstance(sent, Window)
    if isinstance(form, Bounds | Joined):
        return not isinstance(sent, Window) or sent.start is None or sent.end is None
    return False


def _has_no_night(stay: Window) -> bool:
    return bool(stay.start and stay.end and stay.start.readings[0].day == stay.end.readings[0].day)


def _stands_for(wanted: Wanted, form: Form, verdict: Verdict) -> bool:
    """Whether an argument means the person's time itself, and not its own rounding or a part of it."""
    fits = [evidence.matches[0].fit if evidence.matches else None for evidence in verdict.evidence]
    if set(fits) != {"exact"}:
        return False
    if isinstance(form, Duration):
        return form.spelling == "iso"
    return isinstance(form, LookBack | Recurrence) or (isinstance(form, Day) and is_moment(wanted.value))


def _covers_more(sent: Value, wanted: Value, verdict: Verdict) -> bool:
    """Unless each end has a mention of its own."""
    if len({match.entry.id for match in verdict.matches}) > 1 and len(verdict.matches) == len(verdict.evidence):
        return False
    return (
        bool(sent.start and sent.end and wanted.start and wanted.end)
        and (sent.start, sent.end) != (wanted.start, wanted.end)
        and wanted.kind != "repeat"
        and is_moment(wanted)
    )
