"""The judge of recurrence rules."""

import re
from datetime import datetime, timedelta
from itertools import islice

from timereader._core.rrules import wall_times
from timereader._core.turn import Value
from timereader._gate.decision import Change
from timereader._gate.declared.call import Call, Judge, Unsettled, listed, unreadable
from timereader._gate.declared.wanted import Wanted, wanted_of
from timereader._gate.verdicts import Open, Refuse
from timereader._schema.forms import Bounds, Day, Instant, Joined, Recurrence
from timereader._schema.sent import Rule, Sent
from timereader._schema.spellings import rrule

_EXPECTED = "an RFC 5545 rule such as FREQ=WEEKLY;BYDAY=MO"


class RecurrenceJudge(Judge):
    def sent(self) -> list[Sent]:
        call, name = self.call, self.form.name
        raw = call.given(name)
        texts = [] if raw is None else [str(raw)]
        if raw is not None and "FREQ=" not in str(raw).upper():
            texts = [each.rrule or "" for each in call.read_words(name, str(raw), _EXPECTED)]
        self._given: list[tuple[str, Rule]] = []
        for text in texts:
            try:
                rule = rrule.parsed(text)
            except ValueError as error:
                raise unreadable(name, raw, f"{_EXPECTED}: {error}") from None
            if rule is None:
                raise unreadable(name, raw, _EXPECTED)
            rule.arguments, rule.is_declared = {name: raw}, call.is_by_hand
            opening = re.search(r"DTSTART[^\n]*?:\d{8}(?:T\d{6}Z?)?", text, re.IGNORECASE)
            line = "RRULE:" + ";".join(map("=".join, rule.parts.items()))
            self._given.append((f"{opening[0]}\n{line}" if opening else line, rule))
        return [rule for _, rule in self._given]

    def judge(self) -> None:
        call, form = self.call, self.form
        choices = [each for each in self.choices if each.value.rrule]
        if not self._given:
            repeats = [each for each in self.entries if "repeat" in each.facets]
            if wanted := self.to_fill(choices, repeats, is_needed=True):
                _send(call, form, wanted, "filled")
            return
        judged = [(text, rule, call.judging.one(rule)) for text, rule in self._given]
        for text, _, verdict in judged:
            if verdict.finding == "open":
                raise Open(verdict.against[0])
            if verdict.holds and verdict.grounds and (shape := verdict.grounds[0].shape):
                call.verdicts.append(verdict)
                wanted = wanted_of(shape.value, self.grounds, verdict.grounds[0].entry)
                is_same = not {"COUNT=", "UNTIL="}.intersection(re.findall("[A-Z]+=", text)) or call.is_by_hand
                _send(call, form, wanted, "kept") if is_same else call.send(form, {}, wanted, "kept", "exact")
                return
        text, rule, verdict = judged[0]
        first, is_conflict = choices[0] if choices else None, verdict.finding == "conflict"
        advice = {form.name: _written(first.value.rrule or "", form)} if first else {}
        if is_conflict and self.replaces(rule, verdict, choices, advice) and first:
            _send(call, form, first, "replaced")
        elif len(judged) > 1:
            raise Unsettled(form.name)
        else:
            call.verdicts.append(verdict)
            call.send(form, {form.name: _written(text, form)}, first, "allowed" if is_conflict else "kept", None)
            if not first and self.choices:
                call.notices.append(
                    f"{form.name} makes this repeat, though the person named only {listed(self.choices)}."
                )


def _written(text: str, form: Recurrence) -> str:
    rule = text.rpartition("RRULE:")[2]
    return {"full": text, "line": f"RRULE:{rule}", "bare": rule}[form.spelling]


def _send(call: Call, form: Recurrence, wanted: Wanted, change: Change) -> None:
    value = wanted.value
    assert value.rrule and value.start and value.zone
    call.facts.check_reach(value.start, None)
    has_start = form.spelling == "full" or call.takes(Instant, Day, Bounds, Joined)
    if not has_start and (value.zone != call.clock.zone or _needs_its_start(value, call.clock.now)):
        raise Refuse("misfit", f"This tool takes a rule without its start or zone, and {wanted} needs them.")
    call.send(form, {form.name: _written(value.rrule, form)}, wanted, change, "exact")


def _needs_its_start(value: Value, now: datetime) -> bool:
    """Whether the rule falls on other days when the tool counts it from now."""
    assert value.rrule and value.start
    rule = value.rrule.rpartition("RRULE:")[2]
    if re.match("FREQ=(HOUR|MINUTE|SECOND)LY", rule):
        return value.start - now > timedelta(days=1)
    counted = islice(wall_times(re.sub(r";UNTIL=\w+", "", rule), now.replace(tzinfo=None)), 2)
    return any(own.date() != other.date() for own, other in zip(value.occurrences(2), counted, strict=False))
