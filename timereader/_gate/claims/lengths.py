"""The claim that something lasts so long."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import ClassVar

from timereader._core import rrules
from timereader._core.lengths import bounds_of
from timereader._core.names import words_of
from timereader._gate.claims.claim import DAY, Claim, Fit, Weight, is_a_moment
from timereader._gate.claims.rule_parts import period_of
from timereader._ledger.entries import Dropped, Entry, Facet, Shape
from timereader._ledger.eviction import covers


@dataclass(frozen=True, kw_only=True)
class LengthClaim(Claim):
    """A month has no one length, so there is a `least` and a `most`.

    `start` is when it starts, if the call says. `nights` is what it comes to if the person counted nights.
    """

    facet: ClassVar[Facet] = "length"

    least: timedelta
    most: timedelta
    start: datetime | None = None
    nights: timedelta | None = None

    def facet_in(self, entry: Entry) -> Facet | None:
        return next((facet for facet in ("length", "clock", "day", "repeat") if facet in entry.facets), None)

    def fit(self, entry: Entry, shape: Shape) -> Fit | None:
        if shape.value.rrule and entry.facets == ("repeat",):
            return "exact" if self.least == period_of(rrules.parts_of(shape.value.rrule)) else None
        if shape.value.duration:
            least, most = bounds_of(shape.value.duration)
            if entry.wording.counts_nights and self.nights is not None:
                return "exact" if least <= self.nights <= most else None
            return "exact" if least <= self.most and self.least <= most else None
        if "clock" in entry.facets and entry.form == "range" and shape.start and shape.end and self.start:
            # What starts inside "2 to 4pm" ends by 4, unless the person moved it there.
            late, whole = (self.start - shape.start) % DAY, shape.end - shape.start
            if late and late + self.most <= whole:
                return "inside"
            is_unmoved = entry.speaker == "user" and "clock" in entry.live_facets and entry.purpose != "old"
            if timedelta() < late < whole and is_unmoved and not entry.is_used:
                return None
        if self._counts_days_for_nights(entry, shape):
            return None if entry.wording.counts_nights else "overlap"
        if any(self.least <= length <= self.most for length in self._lengths(entry, shape)):
            return "exact" if _says_its_length(entry) else "inside"
        return None

    def _lengths(self, entry: Entry, shape: Shape) -> Iterator[timedelta]:
        """ "2 to 4pm" is two hours, and "the 3rd to the 6th" three nights or four days."""
        if not (shape.start and shape.end):
            return
        if entry.wording.is_from_now:
            now = entry.now.replace(tzinfo=None)
            yield abs(shape.start - now) if "clock" in entry.facets else abs(shape.start.date() - now.date())
        if self.start and entry.is_the_persons and shape.value.kind == "point":
            # The end may have been said apart from the start.
            gap = shape.start - self.start
            yield from (gap % DAY,) if "clock" in entry.facets else (gap.days * DAY, gap.days * DAY + DAY)
        is_a_lone_day = self.start and entry.form == "plain" and entry.facets == ("day",) and shape.is_one_day
        if not (is_a_moment(entry, shape) or is_a_lone_day):
            whole = shape.end - shape.start
            yield whole
            if "clock" not in entry.facets and entry.form == "range":
                yield whole - DAY

    def _counts_days_for_nights(self, entry: Entry, shape: Shape) -> bool:
        """Whether it is one more than the nights of a stay, where the argument or the person counts nights."""
        is_a_stay = entry.form == "range" and "clock" not in entry.facets
        if not (is_a_stay and shape.start and shape.end and self.least == shape.end - shape.start):
            return False
        words = {word for path in self.sent.arguments for word in words_of(path)}
        return "nights" in words or (entry.wording.counts_nights and "days" not in words and not self.side)

    def weight(self, entry: Entry) -> Weight | None:
        """A reminder's minutes are not the meeting's, nor is a trip's week the length of a call."""
        if entry.speaker == "tool" and not (entry.is_the_persons or self.call.names(entry)):
            return None
        if entry.facets == ("repeat",) or entry.wording.is_from_now:
            # "Every 20 minutes" and "in 20 minutes" may be sent as a length, and then nothing else carries them.
            return "soft" if self._is_the_only and entry.turn == self.call.ledger.turn else None
        if (entry.purpose == "remind") != (self.purpose == "remind") and self.purpose in (None, "remind"):
            return "soft" if "length" in entry.facets and entry.purpose != "remind" and self._is_the_only else None
        shape = next(iter(entry.shapes), None)
        if shape is None or not (shape.value.duration or _says_its_length(entry)):
            return "soft" if shape is None and "length" in entry.facets else None
        said = bounds_of(shape.value.duration)[0] if shape.value.duration else next(self._lengths(entry, shape), None)
        if said is None:
            return None
        if (said >= DAY) == (self.least >= DAY):
            return "firm"
        return "soft" if shape.value.duration and self.side is None else None

    @property
    def _is_the_only(self) -> bool:
        return len(self.call.found.sent) == 1

    def may_be_among(self, dropped: Dropped) -> bool:
        return covers(dropped.lengths, int(self.least.total_seconds()))


def _says_its_length(entry: Entry) -> bool:
    return entry.form in ("range", "counted", "rolling") and not entry.wording.is_loose
