"""The steps that the judges of instants, days and ranges share."""

from contextlib import suppress
from datetime import UTC, timedelta, tzinfo
from typing import Any, NamedTuple, cast

from timereader._core import zones
from timereader._core.rrules import occurrences
from timereader._gate.decision import Change, Fit
from timereader._gate.declared import spelling
from timereader._gate.declared.call import Call, Judge, Unsettled, unlent, unreadable
from timereader._gate.declared.spelling import MOMENT, Span
from timereader._gate.declared.wanted import Wanted, wanted_of
from timereader._gate.facts import SLACK
from timereader._gate.verdicts import Open, Refuse, Verdict
from timereader._gate.wording import is_moment
from timereader._guard.clock import app_zone
from timereader._schema.forms import Bounds, Day, Joined, Recurrence, Spelling, WindowForm
from timereader._schema.sent import Sent

_WIDEST_OFFSET = timedelta(hours=14)
# How far "around 3pm" reaches.
_ABOUT = timedelta(hours=1)


class Match(NamedTuple):
    span: Span
    fit: Fit | None
    wanted: Wanted | None


class WindowJudge(Judge):
    """A subclass says how its form is read, fitted and filled."""

    def __init__(self, call: Call, form: WindowForm) -> None:
        super().__init__(call, form)
        self.spelling = cast(Spelling, form.spelling)
        self.is_days = form.spelling == "date" or isinstance(form, Day)
        self.named_zone = self._named_zone()

    def readings(self, zone: tzinfo | None) -> list[Span]:
        """The ways to read the model's arguments; none if they are missing."""
        raise NotImplementedError

    def as_sent(self, span: Span, zone: tzinfo) -> Sent:
        raise NotImplementedError

    def fitted(self, given: Span, wanted: Wanted, verdict: Verdict) -> Match:
        """What to send for a time that has grounds."""
        raise NotImplementedError

    def fill(self, wanted: Wanted) -> Match:
        raise NotImplementedError

    def written(self, span: Span, zone: tzinfo) -> dict[str, Any]:
        raise NotImplementedError

    def checked(self, span: Span, zone: tzinfo) -> Span:
        """A span that is about to be sent, as the form will hold it."""
        raise NotImplementedError

    @property
    def _first(self) -> Wanted | None:
        return next(iter(unlent(self.choices)), None)

    def _read(self) -> list[tuple[Span, Sent]]:
        zone = self.zone(self._first)
        try:
            spans = self.readings(zone)
        except Unsettled:
            self.ask_if_open(self.entries)
            raise
        made = [(span, self.as_sent(span, zone or UTC)) for span in spans]
        for _, sent in made:
            sent.arguments = {name: raw for name in self.form.names if (raw := self.call.given(name)) is not None}
            sent.purpose, sent.is_declared = self.purpose, self.call.is_by_hand
            for edge in filter(None, (getattr(sent, "start", None), getattr(sent, "end", None))):
                name = self.form.names[-(edge.purpose == "end")]
                edge.arguments = {name: sent.arguments.get(name)}
        return made

    def sent(self) -> list[Sent]:
        self._given = self._read()
        return [sent for _, sent in self._given]

    def judge(self) -> None:
        if not self._given:
            if wanted := self.to_fill(self.choices, self.entries, is_needed=isinstance(self.form, Bounds | Joined)):
                self._send(*self._filled(wanted), "filled")
            return
        judged = [(span, sent, self.call.judging.one(sent)) for span, sent in self._given]
        by_finding = {
            finding: [each for each in judged if each[2].finding == finding]
            for finding in ("grounded", "open", "unchecked")
        }
        if by_finding["open"] and not by_finding["grounded"]:
            raise Open(by_finding["open"][0][2].against[0])
        if allowed := by_finding["grounded"] or by_finding["unchecked"]:
            matches = [self._matched(span, verdict) for span, _, verdict in allowed]
            best = [each for each in matches if each.fit != "inside"] or matches
            if len({each.span for each in best}) > 1:
                raise Unsettled(self.form.name)
            self.call.verdicts.append(allowed[matches.index(best[0])][2])
            self._send(*best[0], "kept")
            return
        span, sent, verdict = judged[0]
        first = self._first
        if self.replaces(sent, verdict, self.choices, self._advice(first)) and first:
            self._send(*self._filled(first), "replaced")
        elif len(judged) > 1:
            raise Unsettled(self.form.name)
        else:
            self._send(span, None, first, "allowed")

    def _matched(self, given: Span, verdict: Verdict) -> Match:
        """The time that the argument stands for: one of the latest, else the one that grounds it."""
        dated = [each for each in verdict.grounds if each.shape and each.claim.facet == "day"]
        ids = {each.entry.id for each in verdict.grounds}
        others = [wanted_of(each.shape.value, self.grounds, each.entry) for each in dated if each.shape]
        own = [each for each in self.choices if not ids.isdisjoint(entry.id for entry in each.entries)]
        near = [self._occurrence(each, given) for each in [*own, *self.choices * bool(ids), *others]]
        near = [each for each in near if _touches(given, each)]
        same = [each for each in near if given == (each.value.start, each.value.end) and not self.is_instant]
        wanted = next(iter(same or unlent(near) or near), None)
        return self.fitted(given, wanted, verdict) if wanted else Match(given, None, None)

    @property
    def is_instant(self) -> bool:
        return not isinstance(self.form, Day | Bounds | Joined)

    def zone_name(self, wanted: Wanted | None) -> str | None:
        # A date is that of the place named ("11pm PT"); a time without an offset is the person's.
        is_local = self.is_days or self.form.zone_argument
        said = wanted.value.zone if wanted and is_local else None
        # Whichever zone the model names, a date is the person's own.
        named = None if self.spelling == "date" and self.call.clock.zone else self.named_zone
        return named or said or self.call.clock.zone

    def zone(self, wanted: Wanted | None) -> tzinfo | None:
        if name := self.zone_name(wanted):
            return zones.load_zone(name)
        edge = wanted and wanted.source == "control" and (wanted.value.start or wanted.value.end)
        return edge.tzinfo if edge and self.spelling == "date" else None

    def _named_zone(self) -> str | None:
        name = self.form.zone_argument
        raw = self.call.given(name) if name else None
        try:
            return app_zone(raw)
        except ValueError:
            raise unreadable(name or "", raw, "an IANA zone such as Europe/Berlin") from None

    def _occurrence(self, wanted: Wanted, given: Span) -> Wanted:
        """A repeat as its one occurrence that the argument may mean: the first, for a tool that takes the rule."""
        value = wanted.value
        if value.kind != "repeat" or not value.start or not value.end:
            return wanted
        start, length = value.start, value.end - value.start
        if given.start and value.rrule and value.zone and not self.call.takes(Recurrence):
            after = max(given.start, start) - length
            start = next(iter(occurrences(value.rrule, start, value.zone, 1, after)), start)
        return wanted._replace(
            value=value.model_copy(update={"kind": "point", "start": start, "end": start + length, "rrule": None})
        )

    def _filled(self, wanted: Wanted) -> Match:
        if wanted.value.kind == "repeat" and not self.call.takes(Recurrence):
            raise Refuse(
                "misfit", f"This tool cannot repeat, and the person asked for {wanted}. Call it for each time."
            )
        return self.fill(self._occurrence(wanted, Span(None, None)))

    def _advice(self, wanted: Wanted | None) -> dict[str, Any]:
        with suppress(Refuse, Unsettled):
            return self._values(self._filled(wanted).span, wanted) if wanted else {}
        return {}

    def _values(self, span: Span, wanted: Wanted | None) -> dict[str, Any]:
        form, name = self.form, self.zone_name(wanted)
        edges = [edge for edge in span if edge]
        names_its_zone = form.zone_argument and not self.named_zone
        if name is None and form.spelling == "wall" and not form.zone_argument:
            raise Unsettled(form.name)
        zone = self.zone(wanted) or (edges[0].tzinfo if edges else None) or UTC
        if form.spelling == "wall":
            near = [*edges, *(edge - MOMENT for edge in edges[1:] if getattr(form, "includes_end", False))]
            is_unclear = any(spelling.is_repeated(edge, zone) for edge in near)
            if names_its_zone and (is_unclear or not _is_iana(name)):
                name, zone = "UTC", UTC
            elif is_unclear:
                raise Refuse(
                    "misfit", "That local time happens twice, and this tool cannot tell which. Tell the person."
                )
        values = self.written(span, zone)
        is_needed = self.call.is_by_hand or not self._given or form.spelling == "wall"
        if names_its_zone and is_needed and _is_iana(name):
            values[form.zone_argument] = name
        return values

    def _send(self, span: Span, fit: Fit | None, wanted: Wanted | None, change: Change) -> None:
        zone = self.zone(wanted)
        span = self.checked(span, zone or UTC)
        if self.is_days and zone is None and wanted and wanted.source != "offer":
            raise Unsettled(self.form.name)
        slack = SLACK if not self.is_days else timedelta() if zone else _WIDEST_OFFSET
        reach = span
        if wanted and wanted.value.start and fit == "widened":
            reach = Span(wanted.value.start, span.end)  # what widening adds may lie beyond the retention
        if self.purpose not in ("birth", "old"):
            self.call.facts.check_reach(*reach, slack)
        values = self._values(span, wanted)
        if wanted and fit == "widened" and self.is_days:
            self.call.check_widening(values, wanted)
        self.call.send(self.form, values, wanted, change, fit)


def _is_iana(name: str | None) -> bool:
    return name is not None and name.lower() in zones.zone_names()


def _touches(given: Span, wanted: Wanted) -> bool:
    value = wanted.value
    if value.kind == "duration":
        return False
    reach = _ABOUT if value.approximate and is_moment(value) else SLACK
    is_before = given.end and value.start and (given.end <= value.start - reach * given.is_moment)
    is_after = given.start and value.end and (given.start > value.end if given.is_moment else given.start >= value.end)
    return not (is_before or is_after)
