"""The steps that the judges of instants, days and ranges share."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any, NamedTuple

from timereader._core import zones
from timereader._core.turn import Value
from timereader._gate import spelling
from timereader._gate.call import Call, Refuse, Unsettled, Wanted, sent_text, unlent, unreadable
from timereader._gate.decision import Change, Fit
from timereader._gate.facts import SLACK, check_reach
from timereader._gate.forms import Bounds, Day, Joined, Recurrence, WindowForm
from timereader._gate.spelling import MOMENT, Span
from timereader._gate.wording import is_moment
from timereader._guard.clock import app_zone

_FURTHEST_OCCURRENCE = timedelta(days=3660)
_WIDEST_OFFSET = timedelta(hours=14)
# How far "around 3pm" reaches.
ABOUT = timedelta(hours=1)


class Match(NamedTuple):
    span: Span
    fit: Fit
    wanted: Wanted


class WindowJudge:
    """A subclass says how its form is read, matched and filled."""

    def __init__(self, call: Call, form: WindowForm) -> None:
        self.call, self.form = call, form
        self.choices = [each for each in call.wanted if each.value.kind != "duration"]
        self.is_days = form.spelling == "date" or isinstance(form, Day)
        self.named_zone = self._named_zone()

    def readings(self, zone: tzinfo | None) -> list[Span]:
        """The ways to read the model's arguments; none if they are missing."""
        raise NotImplementedError

    def match(self, given: Span, wanted: Wanted) -> Match | None:
        raise NotImplementedError

    def fill(self, wanted: Wanted) -> Match:
        raise NotImplementedError

    def written(self, span: Span, zone: tzinfo) -> dict[str, Any]:
        raise NotImplementedError

    def checked(self, span: Span, zone: tzinfo) -> Span:
        """A span that is about to be sent, as the form will hold it."""
        raise NotImplementedError

    def agreeing(self) -> list[Match]:
        found = (
            self.match(given, self._occurrence(wanted, given))
            for wanted in self.choices
            for given in self.readings(self.zone(wanted))
        )
        return list(filter(None, found))

    def judge(self) -> None:
        call, form, choices = self.call, self.form, self.choices
        first = next(iter(unlent(choices)), None)
        readings = self.readings(self.zone(first))
        if not readings:
            if wanted := call.to_fill(form, choices, is_needed=isinstance(form, Bounds | Joined)):
                self._send(*self._filled(wanted), "filled")
            return
        if first and (matches := self.agreeing()):
            best = [each for each in matches if each.fit != "inside"] or matches
            if len(readings) > 1 and len({each.span for each in best}) > 1:
                raise Unsettled(form.name)
            self._send(*best[0], "kept")
        elif first and call.replaces(form, choices, self._advice(first)):
            self._send(*self._filled(first), "replaced")
        elif len(readings) > 1:
            raise Unsettled(form.name)
        else:
            self._send(readings[0], None, first, "allowed" if first else "kept")

    def zone_name(self, wanted: Wanted | None) -> str | None:
        # A date is that of the place named ("11pm PT"); a time without an offset is the person's.
        is_local = self.is_days or self.form.zone_argument
        said = wanted.value.zone if wanted and is_local else None
        return self.named_zone or said or self.call.clock.zone

    def zone(self, wanted: Wanted | None) -> tzinfo | None:
        if name := self.zone_name(wanted):
            return zones.load_zone(name)
        edge = wanted and wanted.source == "control" and (wanted.value.start or wanted.value.end)
        return edge.tzinfo if edge and self.form.spelling == "date" else None

    def _named_zone(self) -> str | None:
        name = self.form.zone_argument
        raw = self.call.given(name) if name else None
        try:
            named = app_zone(raw)
        except ValueError:
            raise unreadable(name or "", raw, "an IANA zone such as Europe/Berlin") from None
        # Days and repeats are the person's own, whichever zone the model names.
        is_own = self.form.spelling == "date" or any(each.value.kind == "repeat" for each in self.choices)
        return None if is_own and self.choices and self.call.clock.zone else named

    def _occurrence(self, wanted: Wanted, given: Span) -> Wanted:
        """A repeat as its one occurrence that the argument may mean: the first, for a tool that takes the rule."""
        value = wanted.value
        if value.kind != "repeat" or not value.start or not value.end:
            return wanted
        start, length = value.start, value.end - value.start
        if given.start and not self.call.takes(Recurrence) and given.start - start < _FURTHEST_OCCURRENCE:
            start = next(iter(value.occurrences(1, max(given.start, start) - length)), start)
        return wanted._replace(
            value=value.model_copy(update={"kind": "point", "start": start, "end": start + length, "rrule": None})
        )

    def _filled(self, wanted: Wanted) -> Match:
        if wanted.value.kind == "repeat" and not self.call.takes(Recurrence):
            raise Refuse(
                "misfit", f"This tool cannot repeat, and the person asked for {wanted}. Call it for each time."
            )
        return self.fill(self._occurrence(wanted, Span(None, None)))

    def _advice(self, wanted: Wanted) -> str:
        with suppress(Refuse, Unsettled):
            return sent_text(self._values(self._filled(wanted).span, wanted))
        return ""

    def _values(self, span: Span, wanted: Wanted | None) -> dict[str, Any]:
        form, name = self.form, self.zone_name(wanted)
        edges = [edge for edge in span if edge]
        if name is None and form.spelling == "wall" and not form.zone_argument:
            raise Unsettled(form.name)
        zone = self.zone(wanted) or (edges[0].tzinfo if edges else None) or UTC
        if form.spelling == "wall":
            near = [*edges, *(edge - MOMENT for edge in edges[1:] if getattr(form, "includes_end", False))]
            is_unclear = any(spelling.is_repeated(edge, zone) for edge in near)
            if form.zone_argument and (is_unclear or not _is_iana(name)):
                name, zone = "UTC", UTC
            elif is_unclear:
                raise Refuse(
                    "misfit", "That local time happens twice, and this tool cannot tell which. Tell the person."
                )
        values = self.written(span, zone)
        if form.zone_argument and _is_iana(name):
            values[form.zone_argument] = name
        return values

    def _send(self, span: Span, fit: Fit | None, wanted: Wanted | None, change: Change) -> None:
        zone = self.zone(wanted)
        span = self.checked(span, zone or UTC)
        if self.is_days and zone is None and wanted:
            raise Unsettled(self.form.name)
        slack = SLACK if not self.is_days else timedelta() if zone else _WIDEST_OFFSET
        reach = span
        if wanted and wanted.value.start and fit == "widened":
            reach = Span(wanted.value.start, span.end)  # what widening adds may lie beyond the retention
        check_reach(self.call, *reach, slack)
        values = self._values(span, wanted)
        if wanted and fit == "widened" and self.is_days:
            self.call.check_widening(values, wanted)
        self.call.send(self.form, values, wanted, change, fit)


def _is_iana(name: str | None) -> bool:
    return name is not None and name.lower() in zones.zone_names()


def holds(value: Value, instant: datetime) -> bool:
    """Whether the person's time allows the instant."""
    start = value.start
    if start and is_moment(value) and value.approximate:
        return abs(instant - start) < ABOUT
    if start and value.grain != "second":
        start = start.replace(second=0, microsecond=0)  # "in 20 minutes", for a model that knows no seconds
    if start is None:
        return value.end is None or instant <= value.end  # "by 5pm" allows 5pm
    return start <= instant and (value.end is None or instant < value.end)


def is_edge(value: Value, instant: datetime) -> bool:
    """Whether a range may start or end at the instant. One that ends "at 4pm" does not end at 4:45."""
    if value.start and is_moment(value) and value.grain == "hour" and not value.approximate:
        return value.start <= instant < value.start + SLACK
    return holds(value, instant)
