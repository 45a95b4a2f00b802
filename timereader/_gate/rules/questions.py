"""Open questions: what only the person can settle."""

from datetime import timedelta

from timereader._core import tolerances
from timereader._gate.claims.clocks import named_hours
from timereader._gate.evidence import Evidence, Match, suits
from timereader._gate.rules.rule import Objection, against, rule
from timereader._ledger.entries import Entry, Facet, Shape
from timereader._resolve.conventions import parse_hours
from timereader._schema.sent import Window

_OF_DIRECTION = frozenset({"year", "which_one", "day", "reference"})
# Readings that part here have one wall time, and are still two instants.
_OF_OFFSET = frozenset({"clock_change", "off_season_zone"})
_DAY = timedelta(days=1)


@rule("open", "depends on the person's time zone, which is unknown")
def zone_unknown(evidence: Evidence) -> Objection | None:
    """A time that the person said or accepted has no meaning until their zone is known."""
    call, claim = evidence.call, evidence.claim
    waiting = [entry for entry in call.entries if entry.is_the_persons and entry.clarity == "zoneless"]
    standing = [entry for entry in waiting if claim.facet_in(entry) in entry.live_facets and suits(entry, claim)]
    return against([entry for entry in standing if entry.purpose != "aside" and call.ledger.free != call.ledger.turn])


@rule("open", "is one reading of an open question")
def open_question(evidence: Evidence) -> Objection | None:
    """The person's words allow this time and another, and nothing has settled which."""
    call, facet = evidence.call, evidence.claim.facet
    own = next((match for match in evidence.matches if match.entry.is_the_persons), None)
    if own is None or own.entry.said is None or not is_open(own.entry, facet) or not _rests_on_it(evidence, own):
        return None
    exact = [match.entry for match in evidence.matches if match.fit == "exact"]
    if any(_settles(other, own, call.ledger.turn) for other in exact):
        return None
    # A form that is declared by hand asks in any case.
    may_agree = call.parser.policy.agreed == "run" and call.tool.schema is not None
    if facet in ("clock", "repeat"):
        is_plain = _is_the_plain_hour(own, call.only_reads) or _follows_its_start(evidence, own.entry)
    else:
        is_plain = _is_the_plain_day(own, call.only_reads or _is_a_report(evidence))
    return None if may_agree and own.entry.clarity != "unconfirmed" and is_plain else Objection([own.entry])


def is_open(entry: Entry, facet: Facet) -> bool:
    """Whether a question about the person's words could change that facet."""
    if entry.speaker != "user" or not entry.is_the_persons or entry.clarity == "unread":
        return False
    if entry.clarity == "unconfirmed" or (facet == "clock" and not _OF_OFFSET.isdisjoint(entry.forks)):
        return True
    return bool(entry.forks) and len(entry.edges(facet)) > 1


def _rests_on_it(evidence: Evidence, match: Match) -> bool:
    """Tomorrow lies before "next Friday", whichever Friday that is."""
    entry = match.entry
    if match.fit == "exact" or entry.clarity == "unconfirmed":
        return True
    readings = [shape for shape in entry.shapes if shape.gives(evidence.claim.facet)]
    return match.fit == "inside" and any(evidence.claim.fit(entry, shape) != "inside" for shape in readings)


def _settles(other: Entry, own: Match, turn: int) -> bool:
    """A read-back that the person let stand does, an offer that they chose, and the record that a move is about."""
    entry = own.entry
    if other.speaker == "assistant":
        return entry.turn <= other.turn < turn or (other.is_chosen and own.fit == "inside")
    if other.speaker == "tool":
        return entry.purpose == "old"
    is_read = other.clarity == "clear" or (other.clarity == "unsure" and other.quote == entry.quote)
    return other.is_the_persons and not other.forks and is_read and other.turn >= entry.turn


def _is_the_plain_hour(match: Match, only_reads: bool) -> bool:
    """Nobody means 3 at night by "at 3"."""
    entry, _, shape = match
    if not set(entry.forks) <= _OF_DIRECTION | {"meaning", "meridiem", "date_order", "next_weekday"}:
        return False
    if "meridiem" not in entry.forks:
        return True
    hours = {hour for other in entry.shapes for hour in _hour_of(entry, other)}
    own = _hour_of(entry, shape)
    return all(map(_is_night, hours - own)) or (only_reads and not any(map(_is_night, own)))


def _follows_its_start(evidence: Evidence, entry: Entry) -> bool:
    """What starts at 5pm and "ends at 7" ends two hours later."""
    window = evidence.time.value
    if evidence.claim.side != "end" or entry.purpose != "end" or not (window and window.start and window.end):
        return False
    return _OF_OFFSET.isdisjoint(entry.forks) and window.end - window.start < _DAY / 2


def _hour_of(entry: Entry, shape: Shape) -> set[int]:
    start, end = named_hours(entry, shape)
    return {edge.hour for edge in [start or end] if edge}


def _is_a_report(evidence: Evidence) -> bool:
    """Whatever a tool is called, it can only look at a window of days that are over."""
    sent, window = evidence.time.sent, evidence.time.value
    if not isinstance(sent, Window) or sent.is_stay or window is None or window.end is None:
        return False
    return evidence.time.facets == ("day",) and window.end <= evidence.call.present + _DAY


def _is_the_plain_day(match: Match, only_looks: bool) -> bool:
    entry, _, shape = match
    today, forks = entry.now.date(), set(entry.forks) - {"meaning", "meridiem"}
    away = {other: abs((other.first_day or other.last_day or today) - today) for other in entry.shapes}
    if forks == {"next_weekday"}:
        # Nobody calls tomorrow "next Friday".
        return all(other.first_day == shape.first_day or far <= _DAY for other, far in away.items())
    if not forks <= _OF_DIRECTION:
        return False
    is_ahead = shape.end is None or shape.end > entry.now.replace(tzinfo=None)
    if "year" in forks:
        is_nearest = away[shape] - min(away.values()) <= _DAY
        is_a_past_period = not (is_ahead or shape.is_one_day)
        return away[shape] <= tolerances.days("plain_year") or (only_looks and (is_nearest or is_a_past_period))
    # How the words hang together is language, which the model reads better.
    return only_looks or "meaning" in entry.forks or is_ahead != entry.wording.is_past


def _is_night(hour: int) -> bool:
    start, end = parse_hours(tolerances.hours("unlikely"))
    return start <= hour * 3600 or hour * 3600 < (end or 0) % 86400
