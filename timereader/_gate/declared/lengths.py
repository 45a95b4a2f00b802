"""The judges of durations and look-backs."""

import re
import unicodedata
from datetime import timedelta

from timereader._core.lengths import AMOUNT, ISO_LENGTH, LONGEST, SHORT_LENGTH, UNITS, elapsed, rfc3339_length, total
from timereader._core.turn import Value
from timereader._gate.decision import Change, Fit
from timereader._gate.declared.call import Call, Judge, Unsettled, unlent, unreadable
from timereader._gate.declared.wanted import Wanted
from timereader._gate.facts import SLACK
from timereader._gate.verdicts import Refuse, Verdict
from timereader._gate.wording import sent_text
from timereader._schema.forms import Duration, LookBack
from timereader._schema.sent import Length, Sent
from timereader._schema.spellings.lengths import as_iso
from timereader._schema.tool import forms_of

LengthForm = Duration | LookBack


def _step(form: LengthForm) -> timedelta:
    letters = form.units if form.spelling == "short" else "s" if form.spelling == "iso" else form.spelling[0]
    return min(UNITS[letter] for letter in letters)


def _rounded_up(length: timedelta, step: timedelta) -> timedelta:
    return length + -length % step


def _written(length: timedelta, form: LengthForm) -> str | int:
    """A length that is a whole number of the form's steps."""
    if form.spelling not in ("short", "iso"):
        return length // _step(form)
    letters = form.units if form.spelling == "short" else "hms"
    letter = next(letter for letter, unit in UNITS.items() if letter in letters and not length % unit)
    text = f"{length // UNITS[letter]}{letter}"
    return text if form.spelling == "short" else f"PT{text.upper()}"


def _expected(form: LengthForm) -> str:
    examples = {"short": f'a length such as "2{form.units[0]}"', "iso": 'an ISO 8601 duration such as "PT2H"'}
    return examples.get(form.spelling, f"a number of {form.spelling}")


def _read(call: Call, form: LengthForm, raw: object) -> list[timedelta | str]:
    """The lengths that an argument allows. One in months or years stays ISO 8601 text."""
    text = unicodedata.normalize("NFKC", str(raw))
    found: list[timedelta | str]
    if re.fullmatch(f"-?{AMOUNT}", text):
        if form.spelling in ("short", "iso"):
            raise unreadable(form.name, raw, _expected(form))
        found = [timedelta(seconds=max(0, min(float(text) * _step(form).total_seconds(), LONGEST.total_seconds())))]
    elif re.fullmatch(f"(?:now)?-?{AMOUNT}M", text):
        found = []  # a month in Grafana and Elasticsearch, and a minute elsewhere
    elif match := SHORT_LENGTH.fullmatch(text.lower()):
        found = [total(match.groups())] if isinstance(form, LookBack) or text[0].isdigit() else []
    elif ISO_LENGTH.fullmatch(text.upper()):
        length = elapsed(text.upper())
        found = [text.upper() if length is None else length]
    else:
        values = call.read_words(form.name, text, _expected(form))
        found = list(filter(None, (_length_of(value, call, form) for value in values)))
    if not found or any(isinstance(each, timedelta) and not timedelta() < each < LONGEST for each in found):
        raise unreadable(form.name, raw, _expected(form))
    return list(dict.fromkeys(found))


def _length_of(value: Value, call: Call, form: LengthForm) -> timedelta | str | None:
    if value.duration:
        return elapsed(value.duration) or value.duration
    end = call.clock.now if isinstance(form, LookBack) else value.end
    return end - value.start if value.start and end and value.start < end and value.kind != "repeat" else None


def planned_length(call: Call) -> timedelta | None:
    """The length that goes with the call's start, if the tool takes exactly one."""
    forms = [form for form in forms_of(call.tool) if isinstance(form, Duration) and form.is_written]
    if len(forms) != 1:
        return None
    judge = DurationJudge(call, forms[0])
    found: list[object] = [*judge.readings] or [_length_of(each.value, call, forms[0]) for each in judge.said]
    return min((each for each in found if isinstance(each, timedelta)), default=None)


class _LengthJudge(Judge):
    def __init__(self, call: Call, form: LengthForm) -> None:
        super().__init__(call, form)
        raw = call.given(form.name)
        self.readings = [] if raw is None else _read(call, form, raw)
        lengths = tuple(as_iso(each.total_seconds()) if isinstance(each, timedelta) else each for each in self.readings)
        self._sent = Length(arguments={form.name: raw}, readings=lengths, purpose=self.purpose, is_declared=True)

    def _contradicts(self, choices: list[Wanted], advice: dict[str, object]) -> bool:
        """True to replace the argument, and False to allow it."""
        against = tuple(entry for each in unlent(choices) for entry in each.entries)
        return self.replaces(self._sent, Verdict("conflict", against=against, is_sure=True), choices, advice)

    def _is_approved(self) -> bool:
        return self.call.judging.insistence(self._sent).digest in self.grounds.ledger.approved


class DurationJudge(_LengthJudge):
    @property
    def said(self) -> list[Wanted]:
        return self.lengths or [each for each in self.choices if each.has_said_length]

    def sent(self) -> list[Sent]:
        return [self._sent] if self.readings else []

    def judge(self) -> None:
        call, form, choices, readings = self.call, self.form, self.said, self.readings
        if not readings:
            ranges = [each for each in self.entries if "range" in each.traits and "clock" in each.facets]
            if wanted := self.to_fill(choices, self.length_entries or ranges):
                _send_duration(call, form, None, wanted, "filled")
            return
        verdict = call.judging.one(self._sent)
        for wanted in choices:
            length = _length_of(wanted.value, call, form)
            if length in readings or (isinstance(length, timedelta) and _rounded_up(length, _step(form)) in readings):
                _send_duration(call, form, None, wanted, "kept")
                call.verdicts.append(verdict if verdict.holds else Verdict("grounded"))
                return
        if len(readings) > 1:
            raise Unsettled(form.name)
        given = readings[0]
        for wanted in (each for each in choices if not each.value.duration):
            length = _length_of(wanted.value, call, form)
            if isinstance(given, timedelta) and isinstance(length, timedelta) and given < length:
                _send_duration(call, form, given, wanted, "kept")
                return
        is_said = any(each.source == "message" for each in choices) or verdict.finding == "conflict"
        if verdict.holds or not (choices and is_said) or self._is_approved():
            _send_duration(call, form, given, None, "kept")
            call.verdicts.append(verdict)
        elif self._contradicts(choices, {}):
            _send_duration(call, form, None, choices[0], "replaced")
        else:
            _send_duration(call, form, given, choices[0], "allowed")


def _send_duration(
    call: Call, form: Duration, own: timedelta | str | None, wanted: Wanted | None, change: Change
) -> None:
    """Sends the model's `own` length if there is one, else the person's."""
    length = own or (_length_of(wanted.value, call, form) if wanted else None)
    fit: Fit | None = "exact" if own is None else "inside" if wanted and change == "kept" else None
    raw = call.given(form.name)
    written: str | float
    if not isinstance(length, timedelta):
        if form.spelling != "iso" or call.tool.longest:
            raise Refuse("misfit", f"{length} has no fixed length. Ask the person for it in days or weeks.")
        written = rfc3339_length(length) if length else ""
    else:
        sent = _rounded_up(length, _step(form))
        written = _written(sent, form)
        if isinstance(raw, float) and _read(call, form, raw) == [length]:
            sent, written = length, raw  # the model's 1.5 hours: the tool's schema decides whether it takes fractions
        elif form.spelling == "iso" and own is None and wanted and wanted.value.duration:
            written = rfc3339_length(wanted.value.duration)
        call.facts.check_length(sent)
        if sent != length and wanted and own is None:
            call.check_widening({form.name: written}, wanted)
            fit = "widened"
    call.send(form, {form.name: written}, wanted, change, fit)


class LookBackJudge(_LengthJudge):
    """A model counts back from the message, and the tool from the call, so the pause between them is added."""

    def sent(self) -> list[Sent]:
        return []

    def judge(self) -> None:
        call, form, choices = self.call, self.form, self._past_windows()
        now, whole = call.clock.now, unlent(choices)
        if not self.readings:
            if wanted := self.to_fill(choices, self.entries + self.length_entries, is_needed=True):
                _send_look_back(call, form, _needed(call, wanted), wanted, "filled")
            return
        readings = [each for each in self.readings if isinstance(each, timedelta)]
        if not readings:
            raise Refuse("misfit", f"{sent_text(self._sent.arguments)} has no fixed length. Give it in days.")
        for wanted in choices:
            start = wanted.value.start
            if start and start < now and any(_means(each, now - start, call.now - start, form) for each in readings):
                _send_look_back(call, form, now - start, wanted, "kept")
                return
        self.ask_if_open(self.entries)
        if len(readings) > 1:
            raise Unsettled(form.name)
        given = readings[0]
        for wanted in choices:
            start, end = wanted.value.start, wanted.value.end
            # The tool has only a part of a window that outlasts its retention, and cannot take that part alone.
            is_cut = start and call.tool.retention and start < now - call.tool.retention
            if (start is None or start <= now - given) and (
                end is None or end >= now or (is_cut and end > now - given)
            ):
                _send_look_back(call, form, given, wanted, "kept", "inside")
                return
        is_dated = all("undated" not in entry.traits for each in whole for entry in each.entries)
        if not whole or not is_dated or self._is_approved():
            _send_look_back(call, form, given, None, "kept")
            call.verdicts.append(Verdict("unchecked", unchecked=(form.name,) * (not self._is_approved())))
            return
        start = whole[0].value.start
        advice = (
            {form.name: _written(_rounded_up(call.now - start, _step(form)), form)} if start and start < now else {}
        )
        if self._contradicts(choices, dict(advice)):
            _send_look_back(call, form, _needed(call, whole[0]), whole[0], "replaced")
        else:
            _send_look_back(call, form, given, whole[0], "allowed")

    def _past_windows(self) -> list[Wanted]:
        """The person's windows. A bare length ("logs, 2h") counts back from the message, unless a window is as new."""
        now = self.call.clock.now
        rolling = [
            each._replace(value=Value(kind="span", start=now - length, end=now, grain=each.value.grain))
            for each in self.lengths
            if (length := elapsed(each.value.duration or "")) and length < LONGEST
        ]
        windows = [each for each in self.choices if each.source == "message" or (each.value.start or now) <= now]
        rank = max((each.rank for each in self.length_entries), default=-1)
        return windows if any(entry.rank >= rank for each in windows for entry in each.entries) else rolling or windows


def _means(given: timedelta, at_message: timedelta, at_call: timedelta, form: LookBack) -> bool:
    """Whether a look-back is the one needed, rounded up in the model's own unit: "2d" for 34 hours."""
    unit = next((unit for unit in UNITS.values() if not given % unit), _step(form))
    return at_message - SLACK < given <= _rounded_up(at_call, max(unit, _step(form)))


def _needed(call: Call, wanted: Wanted) -> timedelta:
    start, now = wanted.value.start, call.clock.now
    if start is None and call.tool.retention:
        return call.tool.retention
    if start is None or start >= now or wanted.value.kind == "repeat":
        raise Refuse("misfit", f"This tool looks back from now, which cannot cover {wanted}. Tell the person.")
    return now - start


def _send_look_back(
    call: Call, form: LookBack, length: timedelta, wanted: Wanted | None, change: Change, fit: Fit | None = None
) -> None:
    now, step = call.clock.now, _step(form)
    pause = call.now - now
    call.facts.check_reach(now - length, now)
    sent, unpaused = _rounded_up(length + pause, step), _rounded_up(length, step)
    if call.tool.longest and unpaused <= call.tool.longest < sent and pause <= SLACK:
        # The seconds that the model took must not put "the last 7 days" over a limit of 7 days.
        sent, fit = unpaused, "inside" if wanted else None
    call.facts.check_length(sent)
    values = {form.name: _written(sent, form)}
    if wanted and change != "allowed" and fit is None:
        end = wanted.value.end or call.now
        fit = "exact" if sent == length + pause and end >= call.now else "widened"
        if end < now or unpaused - length >= SLACK:
            call.check_widening(values, wanted)
    call.send(form, values, wanted, change, fit)
