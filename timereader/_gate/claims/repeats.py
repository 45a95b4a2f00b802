"""The claim that something repeats."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta, tzinfo
from typing import ClassVar

from timereader._core import rrules, zones
from timereader._core.turn import Value
from timereader._gate.claims import rule_parts
from timereader._gate.claims.claim import Claim, Fit, Weight
from timereader._ledger.entries import Entry, Facet, Shape
from timereader._schema.codecs.calendar import compact
from timereader._schema.sent import Repeat

_MAX_COMPARED = 1000
_ENDS = ("COUNT", "UNTIL")


@dataclass(frozen=True, kw_only=True)
class RepeatClaim(Claim):
    """`parts` are those of an RFC 5545 rule, whose hours are in `zone`, or else the person's."""

    facet: ClassVar[Facet] = "repeat"

    sent: Repeat
    parts: dict[str, str]
    zone: tzinfo | None

    def fit(self, entry: Entry, shape: Shape) -> Fit | None:
        value = shape.value
        assert value.rrule and value.start
        said, start = rrules.parts_of(value.rrule), value.start
        if self.sent.is_only_days:
            weekdays = said.get("BYDAY", ",".join(rrules.DAYS) if said["FREQ"] == "DAILY" else self.parts["BYDAY"])
            return "exact" if set(re.findall("[A-Z]+", weekdays)) == set(self.parts["BYDAY"].split(",")) else None
        has_clock = "clock" in entry.live_facets and not entry.wording.is_loose
        there = start.astimezone(self.zone) if self.zone else start
        shift = there.replace(tzinfo=None) - start.replace(tzinfo=None)
        if not rule_parts.same_times(self.parts, said, has_clock, int(shift.total_seconds())):
            return None
        days = (there.date() - start.date()).days if has_clock else 0
        first = start.date() + timedelta(days=days)
        sent_days = rule_parts.days_of(self.parts, (self.sent.start and self.sent.start.day) or first)
        said_days = rule_parts.days_of(rule_parts.moved(said, days), first)
        if said.keys().isdisjoint(rule_parts.DAY_PARTS) and said["FREQ"] in ("WEEKLY", "MONTHLY", "YEARLY"):
            # "Weekly" names no day.
            is_same = all(sent_days[key] == said_days[key] for key in ("FREQ", "INTERVAL"))
        else:
            is_same = sent_days == said_days
        if not is_same:
            return None
        if said.keys().isdisjoint(_ENDS):
            return self._fit_with_no_end_said(entry)
        return "exact" if self._ends_alike(value, said) else None

    def _fit_with_no_end_said(self, entry: Entry) -> Fit:
        """An end may have been said apart from the repeat. One that nobody said cuts it short."""
        is_for_ever = self.parts.get("UNTIL", "").startswith("9999")
        if is_for_ever or self.parts.keys().isdisjoint(_ENDS):
            return "exact"
        others = (other for other in self.call.entries if other.id != entry.id and other.speaker != "tool")
        may_be_said = any(not {"day", "length"}.isdisjoint(other.live_facets) for other in others)
        return "inside" if may_be_said else "overlap"

    def _ends_alike(self, value: Value, said: dict[str, str]) -> bool:
        """Whether a COUNT or an UNTIL, however it is spelled, stops at the person's last occurrence."""
        assert value.rrule and value.start
        # A repeat that was offered before the person's zone was known is a wall time, spelled in UTC.
        zone = value.zone or "UTC"
        sent = {key: self.parts[key] for key in _ENDS if key in self.parts}
        if not sent:
            # The end may be another argument's.
            return not self.sent.can_end or any(other.purpose == "end" for other in self.call.found.sent)
        if all(said.get(key) == text for key, text in sent.items()):
            return True
        own = rrules.occurrences(value.rrule, value.start, zone, _MAX_COMPARED, None)
        if not 0 < len(own) < _MAX_COMPARED:
            return False
        if "COUNT" in sent:
            return int(sent["COUNT"]) == len(own)
        written = compact(sent["UNTIL"])
        if written is None or written.day is None:
            return False
        clock = time.max if written.clock is None else written.clock
        until = datetime.combine(written.day, clock, written.zone or zones.load_zone(zone))
        following = rrules.occurrences(rrules.without_its_end(value.rrule), value.start, zone, 1, own[-1])
        return own[-1] <= until and all(until < start for start in following)

    def weight(self, entry: Entry) -> Weight | None:
        """A repeat may have been amended since, as by "make it the 5th", or be completed by another time."""
        others = [other for other in self.call.entries if other.speaker == "user" and other.id != entry.id]
        if self.sent.is_only_days and any(other.live_facets == ("day",) for other in others):
            return None  # the weekdays may have been said one by one
        is_amended = any(other.rank >= entry.rank and other.live_facets for other in others)
        return "soft" if is_amended else "firm"
