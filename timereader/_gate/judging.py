"""A verdict for each time in a call."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from timereader._core import zones
from timereader._core.digests import digest
from timereader._core.turn import Kind, Value, new_value
from timereader._core.written import Written
from timereader._gate.grounds import Grounds
from timereader._gate.lengths import judge_length
from timereader._gate.points import PointJudge, unsure
from timereader._gate.repeats import judge_rule
from timereader._gate.verdicts import Insistence, Verdict
from timereader._gate.windows import WindowJudge
from timereader._gate.wording import sent_text
from timereader._ledger.entries import Facet
from timereader._schema.sent import Length, Point, Rule, Sent, Window

_DAY, _MINUTE = timedelta(days=1), timedelta(minutes=1)


@dataclass
class Judging:
    """`places` are the zones of places that the call names."""

    grounds: Grounds
    places: list[str]
    takes_rule: bool

    def all(self, sent: list[Sent]) -> list[Verdict]:
        """Twice over, since what one time rests on says nothing against another."""
        verdicts = [self.one(each) for each in sent]
        if len(sent) > 1 or any(isinstance(each, Window) for each in sent):
            for verdict in verdicts:
                self.grounds.note(verdict)
            verdicts = [self.one(each) for each in sent]
        return self._in_order(sent, verdicts)

    def one(self, sent: Sent) -> Verdict:
        verdict = self._by_kind(sent)
        if verdict.finding == "conflict" and self.insistence(sent).digest in self.grounds.ledger.approved:
            return Verdict("grounded")
        if sent.is_guess:
            return unsure(verdict, tuple(sent.arguments))
        return verdict

    def _by_kind(self, sent: Sent) -> Verdict:
        match sent:
            case Point():
                return PointJudge(self.grounds, sent, self.places, self.takes_rule).judge()
            case Window():
                return WindowJudge(self.grounds, sent, self.places, self.takes_rule).judge()
            case Length():
                return judge_length(self.grounds, sent)
        assert isinstance(sent, Rule)
        return judge_rule(self.grounds, sent)

    def _in_order(self, sent: list[Sent], verdicts: list[Verdict]) -> list[Verdict]:
        """The legs of a trip follow each other, and no two take one day while another that was said is left out."""
        series: dict[str, list[tuple[int, date]]] = defaultdict(list)
        for index, (each, verdict) in enumerate(zip(sent, verdicts, strict=True)):
            is_leg = (
                isinstance(each, Point) and each.purpose in ("leave", "start") and verdict.holds and verdict.grounds
            )
            if is_leg and isinstance(each, Point) and each.series and (day := each.readings[0].day):
                series[each.series].append((index, day))
        for legs in series.values():
            entries = [verdicts[index].grounds[0].entry for index, _ in legs]
            if any(each.speaker != "user" or each.turn != entries[0].turn for each in entries):
                continue
            said = [
                each for each in self.grounds.having("day") if each.turn == entries[0].turn and each.speaker == "user"
            ]
            left = [
                each
                for each in said
                if not self.grounds.is_taken(each) and each.purpose not in ("aside", "birth", "old")
            ]
            for at in range(1, len(legs)):
                is_backwards = legs[at][1] < legs[at - 1][1] and entries[at].id < entries[at - 1].id
                if is_backwards or (left and entries[at].id == entries[at - 1].id and len(said) == len(legs)):
                    verdicts[legs[at][0]] = Verdict("conflict", against=tuple(said), why="is not in the order said")
        return verdicts

    def insistence(self, sent: Sent) -> Insistence:
        """A time as it is known again in another spelling, and as the person is shown it."""
        value, facets = self._as_value(sent)
        known = (
            (value.start, value.end, value.duration)
            if value
            else sorted(getattr(sent, "parts", sent.arguments).items())
        )
        return Insistence(digest(known), sent_text(sent.arguments), value, facets)

    def _as_value(self, sent: Sent) -> tuple[Value | None, tuple[Facet, ...]]:
        if isinstance(sent, Length):
            return new_value(kind="duration", grain="minute", duration=sent.readings[0].replace(".000", "")), (
                "length",
            )
        points = [sent.start, sent.end] if isinstance(sent, Window) else [sent]
        written = [each.readings[0] if isinstance(each, Point) else None for each in points]
        sample = next(filter(None, written), None)
        if sample is None:
            return None, ()
        has_clock = any(each and each.clock is not None for each in written)
        facets: tuple[Facet, ...] = ("clock",) if sample.day is None else ("day", "clock") if has_clock else ("day",)
        start, end = (each and self._instant(each) for each in (written[0], written[-1]))
        if isinstance(sent, Point):
            end = start and start + (_MINUTE if has_clock else _DAY)
        elif end and not has_clock and getattr(sent, "includes_end", None) is not False:
            end += _DAY
        kind: Kind = "point" if isinstance(sent, Point) else "span"
        value = new_value(
            kind=kind, start=start, end=end, grain="minute" if has_clock else "day", zone=self.grounds.zone
        )
        return (None, ()) if start and end and end <= start else (value, facets)

    def _instant(self, written: Written) -> datetime:
        home = zones.load_zone(self.grounds.zone or "UTC")
        clock = (written.clock or time()).replace(microsecond=0)
        return zones.spell(datetime.combine(written.day or self.grounds.now.date(), clock, written.zone or home), home)


def as_declared(sent: Sent) -> Sent:
    return replace(sent, is_declared=True, is_guess=False)
