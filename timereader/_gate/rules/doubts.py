"""Doubts: what rests on language, which the model reads better. Each costs it a second look, and no more."""

from datetime import datetime

from timereader._core import tolerances
from timereader._core.names import purpose_of, verb_of, words_of
from timereader._gate.claims.claim import FITS, Fit
from timereader._gate.claims.clocks import ClockClaim
from timereader._gate.claims.days import DayClaim
from timereader._gate.claims.repeats import RepeatClaim
from timereader._gate.claims.windows import Span
from timereader._gate.evidence import Evidence
from timereader._gate.rules.rule import Objection, against, rule
from timereader._ledger.entries import Entry
from timereader._ledger.states import Declined
from timereader._schema.sent import Point, Repeat

# An argument with one of these purposes takes a time said for it before any other.
_PARTICULAR = ("old", "new", "due", "remind", "birth", "leave", "arrive")


@rule("doubt", "seems to have been replaced by a later time")
def replaced(evidence: Evidence) -> Objection | None:
    """The person corrected this time, or has since named another that no argument accounts for."""
    if not evidence.matches:
        is_corrected = any(not isinstance(entry.state, Declined) for entry in evidence.ended)
        return Objection(evidence.rivals) if is_corrected else None
    entry, fit, _ = next((match for match in evidence.matches if match.entry.is_chosen), evidence.matches[0])
    if not entry.is_chosen or entry.purpose == "birth":
        return None
    if fit == "inside" and evidence.call.verb == "removes" and any(match.fit == "exact" for match in evidence.matches):
        return None
    # A search may go back to a time that it has tried, but hardly to one that another tool has used up.
    rivals = evidence.rivals
    if evidence.call.only_reads and not entry.is_used:
        rivals = [rival for rival in evidence.unclaimed if rival.rank != entry.rank]
    elif entry.use is None:
        # A change that has been acted on has replaced it all the same.
        rivals = [*rivals, *(other for other, _ in evidence.others if other.is_used and other.relation == "change")]
    rivals = [rival for rival in rivals if (rival.vouched or 0) > _last_seen(evidence, "exact")]
    is_a_pick = fit == "inside" or (entry.wording.is_loose and isinstance(evidence.claim, ClockClaim))
    return against([rival for rival in rivals if _takes_the_place_of(entry, rival, is_a_pick)])


def _last_seen(evidence: Evidence, *fits: Fit) -> int:
    """The latest turn in which the assistant put this time to the person, who has answered since.

    A wrong read-back such as "I'll book 3pm" puts nothing to them.
    """
    offers = [match.entry for match in evidence.matches if match.fit in fits and match.entry.speaker == "assistant"]
    seen = [offer for offer in offers if offer.turn < evidence.call.ledger.turn and not offer.is_a_remark]
    return max((offer.turn for offer in seen), default=-1)


def _takes_the_place_of(entry: Entry, rival: Entry, is_a_pick: bool) -> bool:
    if is_a_pick and (rival.vouched or 0) >= (entry.vouched or 0) and _lies_in(rival, entry):
        return rival.relation != "addition" or entry.is_used  # "Tuesday" after "next week"
    if rival.rank <= entry.rank or (rival.wording.is_loose and not entry.wording.is_loose and not is_a_pick):
        return False
    has_served = entry.use is not None and entry.use.turn < (rival.vouched or 0)
    if rival.relation == "addition":
        return entry.is_used
    return rival.relation == "change" or rival.purpose == "new" or has_served or entry.speaker != "user"


def _lies_in(inner: Entry, outer: Entry) -> bool:
    if "day" not in inner.facets or "day" not in outer.facets or "repeat" in outer.facets:
        return True
    parts = [Span(shape.start, shape.end) for shape in inner.shapes if shape.start and shape.end]
    return any(part.lies_in(Span(shape.start, shape.end)) for part in parts for shape in outer.shapes)


@rule("doubt", "seems to have been turned down")
def turned_down(evidence: Evidence) -> Objection | None:
    """The person said no to this time, or the assistant said that it was taken."""
    facet, standing = evidence.claim.facet, evidence.matches
    # A no to "Friday at 4" is not a no to Friday.
    declined = [entry for entry in evidence.ended if isinstance(entry.state, Declined)]
    declined = [entry for entry in declined if not standing or entry.facets[-1] == facet]
    latest = max((entry.turn for entry in declined), default=None)
    if latest is None:
        return None
    if any(match.fit == "exact" and (match.entry.vouched or match.entry.turn) > latest for match in standing):
        return None
    is_said_again = any(match.entry.is_the_persons and match.fit == "exact" for match in standing)
    return None if is_said_again or (evidence.call.only_reads and standing) else Objection(evidence.rivals)


@rule("doubt", "seems to have been said for something else")
def other_purpose(evidence: Evidence) -> Objection | None:
    """The words beside this time give it another purpose than the argument's, or give another time that purpose."""
    if not evidence.matches:
        # "Come back in 2 weeks" ends nothing, where no other time could be the start.
        has_another = any(other.is_the_persons for other, _ in evidence.others)
        misfits = [entry for entry in evidence.misfits if entry.purpose != "end" or has_another]
        return Objection([*misfits, *evidence.rivals]) if misfits else None
    entry, claim = evidence.matches[0].entry, evidence.claim
    if entry.purpose == "aside":
        return against(
            [rival for rival in evidence.unclaimed if rival.quote != entry.quote and rival.rank >= entry.rank]
        )
    if entry.form == "since" and isinstance(claim.sent, Point) and not evidence.call.only_reads:
        # "Ill since Monday" tells how long, not when to come.
        return against([rival for rival in evidence.unclaimed if rival.rank >= entry.rank])
    purpose = claim.purpose or (purpose_of(words_of(evidence.call.tool.name)) if entry.purpose else None)
    if purpose in ("leave", "arrive") and claim.facet != "clock":
        return None
    if purpose not in _PARTICULAR or any(match.entry.purpose == purpose for match in evidence.matches):
        return None
    return against([rival for rival in evidence.unclaimed if rival.purpose == purpose and rival.rank >= entry.rank])


@rule("doubt", "was only offered or returned, while the person asked for another time")
def not_chosen(evidence: Evidence) -> Objection | None:
    """The person has not taken this time up, and one of their own still stands."""
    call, offers = evidence.call, [match.entry for match in evidence.matches]
    if not offers or any(entry.is_chosen for entry in offers):
        return None
    # An offer counts once the person has seen it, and has not named another time since.
    seen = _last_seen(evidence, *FITS)
    rivals = evidence.unclaimed if call.only_reads else evidence.rivals
    if any(map(call.names, offers)):
        rivals = [rival for rival in rivals if rival.relation == "change" or rival.purpose == "new"]
    return against([rival for rival in rivals if (rival.vouched or 0) > seen and rival.relation != "addition"])


@rule("doubt", "has the hour of another day")
def other_days_hour(evidence: Evidence) -> Objection | None:
    """The hour was said for another day. This day has an hour of its own, or was only mentioned before."""
    claim = evidence.claim
    if not isinstance(claim, ClockClaim) or not evidence.matches:
        return None
    if not all(claim.is_on_another_day(match.entry) for match in evidence.matches):
        return None
    timed = [entry for entry in evidence.rivals if "day" in entry.live_facets]
    if own_hours := [entry for entry in timed if not claim.is_on_another_day(entry)]:
        return Objection(own_hours)
    entry = evidence.matches[0].entry
    days = [other for other in evidence.call.entries if other.is_the_persons and "day" in other.live_facets]
    of_this_day = [other for other in days if not claim.is_on_another_day(other)]
    is_only_before = bool(of_this_day) and all(
        other.turn == entry.turn and other.id < entry.id for other in of_this_day
    )
    is_a_pair = entry.speaker == "user" and not entry.wording.is_day_lent and entry.use is None
    return Objection([entry]) if is_a_pair and is_only_before and claim.side != "end" else None


@rule("doubt", "is the less likely reading of the person's words")
def unlikely_reading(evidence: Evidence) -> Objection | None:
    """The words can hang together in several ways, as "the 15th" after a date in July, and this is not the first."""
    if not isinstance(evidence.claim, DayClaim) or not evidence.matches or evidence.call.only_reads:
        return None
    entry, fit, shape = evidence.matches[0]
    if "meaning" not in entry.forks or fit != "exact" or len(evidence.matches) > 1:
        return None
    return None if entry.shapes[0].first_day in (None, shape.first_day) else Objection([entry])


@rule("doubt", "is another record's time")
def other_record(evidence: Evidence) -> Objection | None:
    """The call names one record of a result, and sends a day that only others have."""
    call, offers = evidence.call, [match.entry for match in evidence.matches]
    if not isinstance(evidence.claim, DayClaim) or not offers:
        return None
    if any(entry.speaker != "tool" or entry.is_the_persons or call.names(entry) or not entry.ids for entry in offers):
        return None
    return against([entry for entry, _ in evidence.others if call.names(entry)])


@rule("doubt", "is right only if the tool takes it as UTC, which its schema does not say")
def zone_unsaid(evidence: Evidence) -> Objection | None:
    """A time with no offset is what was said in UTC, and not in the person's zone."""
    return Objection([match.entry for match in evidence.matches]) if evidence.claim.wall_clock.whose == "utc" else None


@rule("doubt", "is wider or narrower than what was said")
def wider_or_narrower(evidence: Evidence) -> Objection | None:
    """The time overlaps one that was said, and is neither that time nor a fair pick inside it."""
    matches = [match for match in evidence.matches if match.entry.purpose != "aside" and not match.entry.is_a_remark]
    own = [match for match in matches if match.entry.is_the_persons] or matches
    is_off = all(match.fit == "overlap" for match in own) and not evidence.follows
    return against([match.entry for match in own]) if is_off else None


@rule("doubt", "could not be checked, since some of the person's words were not understood")
def unread_words(evidence: Evidence) -> Objection | None:
    """Nothing explains the time, beside words that were not read."""
    unread = [entry for entry in evidence.unread if entry.clarity == "unread"]
    if evidence.claim.facet == "clock":
        # "After my standup" leaves the hour to the model.
        unread = [entry for entry in unread if entry.values or any(map(str.isdigit, entry.quote))]
    if evidence.call.only_reads:
        # What is to be moved is looked up first.
        unread = [entry for entry in unread if entry.purpose != "new"]
    if not unread or not evidence.is_unexplained or any(evidence.claim.is_spelled_in(entry.quote) for entry in unread):
        return None
    return Objection([*unread, *evidence.rivals])


@rule("doubt", "is none of the times in this conversation")
def unexplained(evidence: Evidence) -> Objection | None:
    """Nothing explains the time, and the times that stand are offers, were read with help, or have been used."""
    if not evidence.is_unexplained or evidence.unread:
        return None
    if evidence.may_have_been_dropped and not evidence.is_after_the_unheard:
        return None
    others = [entry for entry, _ in evidence.others if entry.values and entry.clarity not in ("undated", "zoneless")]
    if not evidence.call.only_reads:
        others = [entry for entry in others if entry.purpose != "aside"]
    if isinstance(evidence.claim, DayClaim) and evidence.claim.side != "end":
        # The "back" of "back pain" is no return: a purpose that was misheard must not switch the check off.
        others += [entry for entry in evidence.spare if entry.is_chosen and entry.purpose == "end" and not entry.use]
    return against(others)


@rule("doubt", "lies in the past, and nobody named it")
def past_act(evidence: Evidence) -> Objection | None:
    """A tool whose name says that it acts is sent a day that is over, or an hour of today that is."""
    claim, call = evidence.claim, evidence.call
    if call.verb != "acts" or verb_of(call.tool.name) != "acts" or claim.side == "end":
        return None
    if claim.purpose in ("birth", "old") or any(entry.clarity in ("undated", "yearless") for entry in call.entries):
        return None
    if isinstance(claim, DayClaim):
        # With the zone unknown, our yesterday may be the person's today.
        is_over = (call.today - claim.day).days > (0 if call.clock.zone else 1)
        return Objection() if is_over and evidence.is_unexplained else None
    if not isinstance(claim, ClockClaim) or claim.day != call.today or claim.is_filler or not call.clock.zone:
        return None
    is_over = datetime.combine(claim.day, claim.clock) < call.now - tolerances.minutes("recent")
    said = [match.entry for match in evidence.matches if match.entry.speaker == "user"]
    is_named = len(said) < len(evidence.matches) or any(
        "day" in entry.facets or entry.wording.is_past for entry in said
    )
    return Objection(said) if is_over and said and not is_named and claim.wall_clock.whose != "place" else None


@rule("doubt", "repeats, and nobody asked for a repeat")
def unasked_repeat(evidence: Evidence) -> Objection | None:
    """The person named a single time."""
    call = evidence.call
    if not isinstance(evidence.claim, RepeatClaim) or any("repeat" in entry.facets for entry in call.entries):
        return None
    said = [entry for entry in call.entries if entry.is_the_persons and entry.live_facets and entry.purpose != "aside"]
    is_single = all(entry.clarity != "unread" and entry.form in ("plain", "rolling") for entry in said)
    days = {edge for entry in said if "day" in entry.facets for edge in entry.edges("day")}
    return against(said) if is_single and len(days) == 1 else None


@rule("doubt", "runs once, and the person asked for a repeat")
def missing_repeat(evidence: Evidence) -> Objection | None:
    """An argument that could have held the repeat holds a single time."""
    call, sent = evidence.call, evidence.time.sent
    if isinstance(sent, Repeat) or not sent.may_repeat or call.takes_a_repeat:
        return None
    repeats = [entry for entry in call.entries if entry.is_the_persons and "repeat" in entry.live_facets]
    return against([entry for entry in repeats if entry.use is None])
