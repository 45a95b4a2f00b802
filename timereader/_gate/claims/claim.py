"""What all claims have in common."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import ClassVar, Literal

from timereader._core.lengths import elapsed
from timereader._gate.call import Call
from timereader._gate.wall_clocks import AS_WRITTEN, WallClock
from timereader._ledger.entries import Dropped, Entry, Facet, Shape
from timereader._schema.sent import Sent
from timereader._schema.slots import Side

# It is the time said; it is a pick that the words leave to the model; or it touches that time and is not it.
Fit = Literal["exact", "inside", "overlap"]
FITS: tuple[Fit, ...] = ("exact", "inside", "overlap")
# How much a time that the claim is not says against it: enough to be sure, or only to doubt.
Weight = Literal["firm", "soft"]
DAY, HOUR = timedelta(days=1), timedelta(hours=1)
NAMES_ITS_START = ("range", "counted", "since", "from")
NAMES_ITS_END = ("range", "counted", "until", "by")


@dataclass(frozen=True, kw_only=True)
class Claim:
    """`side` says which end of something it is, and `purpose` what else it is for."""

    facet: ClassVar[Facet] = "day"

    call: Call
    sent: Sent
    wall_clock: WallClock = AS_WRITTEN
    side: Side | None = None
    purpose: str | None = None

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(self.sent.arguments)

    def facet_in(self, entry: Entry) -> Facet | None:
        """The facet of an entry that it can be compared with."""
        return self.facet if self.facet in entry.facets else None

    def fit(self, entry: Entry, shape: Shape) -> Fit | None:
        raise NotImplementedError

    def weight(self, entry: Entry) -> Weight | None:
        """For an entry that it does not fit; None if that is about something else."""
        return "firm"

    def moved(self, step: timedelta) -> "Claim | None":
        """The same claim that much later, where a step of that size can move it."""
        return None

    def is_spelled_in(self, words: str) -> bool:
        """Whether its own number stands in words that could not be read."""
        return False

    def may_be_among(self, dropped: Dropped) -> bool:
        """Whether a time that explains it may have been let go from the ledger."""
        return False

    def fits(self, entry: Entry) -> tuple[Fit, Shape] | None:
        """The best fit with any reading of the entry."""
        facet, found = self.facet_in(entry), []
        if facet is None:
            return None
        for shape in entry.shapes:
            if shape.gives(facet) and self.wall_clock.shows(entry, shape) and (fit := self.fit(entry, shape)):
                found.append((fit, shape))
        return min(found, key=lambda pair: FITS.index(pair[0])) if found else None


@dataclass(frozen=True, kw_only=True)
class ImpossibleClaim(Claim):
    """A time that cannot exist. `reason` completes a sentence about its arguments."""

    reason: str

    def facet_in(self, entry: Entry) -> Facet | None:
        return None


def is_a_moment(entry: Entry, shape: Shape) -> bool:
    return shape.value.kind == "point" and "clock" in entry.live_facets and not entry.wording.is_loose


def names_an_end(entry: Entry) -> bool:
    """The end that a repeat names is that of the series, not of its first time."""
    is_a_series_end = "repeat" in entry.facets and entry.form in ("until", "by")
    return (entry.form in NAMES_ITS_END or entry.purpose == "end") and not is_a_series_end


def follows_from(claim: Claim, length: Entry) -> bool:
    """Whether it is a standing time plus or minus that length, as after "tack on half an hour"."""
    call = claim.call
    is_fresh = length.speaker == "user" and length.use is None and length.turn == call.ledger.turn
    step = elapsed(length.values[0].duration or "") if is_fresh and length.values else None
    if not step:
        return False
    # A length that comes with a start says how long, and moves nothing.
    anchors = [
        entry
        for entry in call.entries
        if not entry.has_ended and entry.purpose != "record"
        if (names_an_end(entry) if claim.side == "end" else entry.turn < length.turn)
        if not (step >= DAY and entry.form == "range" and entry.turn == length.turn)  # "July 6 to 8, 3 days"
    ]
    fits = (moved.fits(entry) for moved in (claim.moved(step), claim.moved(-step)) if moved for entry in anchors)
    return any(found and found[0] == "exact" for found in fits)


def numbers_in(words: str) -> set[int]:
    return {int(digits) for digits in re.findall(r"(?<![\d:])\d{1,4}(?![\d:])", words)}
