"""Sure slips: what arithmetic alone shows to be wrong."""

from datetime import datetime, timedelta

from timereader._core import tolerances
from timereader._core.lengths import bounds_of
from timereader._gate.claims.claim import ImpossibleClaim
from timereader._gate.evidence import Evidence
from timereader._gate.rules.rule import Objection, rule
from timereader._gate.wording import moment_text
from timereader._schema.forms import Bounds
from timereader._schema.sent import Window


@rule("sure", "cannot be used", code="unreadable")
def impossible(evidence: Evidence) -> Objection | None:
    """A time that cannot exist, or is not in the spelling that the tool states."""
    claim = evidence.claim
    return Objection(detail=f"it {claim.reason}") if isinstance(claim, ImpossibleClaim) else None


@rule("sure", "contradicts what was said")
def contradicts(evidence: Evidence) -> Objection | None:
    """Nothing in the chat explains the time, while a fully read time of the person's is unclaimed."""
    if not evidence.is_unexplained or evidence.unread or evidence.may_have_been_dropped:
        return None
    firm = [entry for entry, weight in evidence.others if weight == "firm"]
    sure = [entry for entry in evidence.unclaimed if entry in firm and entry.clarity in ("clear", "yearless")]
    # A later time that was read with help may be what the call means.
    latest = max((entry.rank for entry in evidence.unclaimed if entry.clarity == "unsure"), default=-1)
    # A time that an earlier turn's act passed over was for something else.
    call = evidence.call
    acts = (entry.use.turn for entry in call.entries if entry.use and entry.use.has_acted)
    last_act = max((turn for turn in acts if turn < call.ledger.turn), default=-1)
    return Objection(sure) if any(entry.rank >= latest and entry.turn > last_act for entry in sure) else None


@rule("sure", "lies ahead, and this tool takes only past times", code="not_past")
def not_past(evidence: Evidence) -> Objection | None:
    """The tool is declared with `only="past"`."""
    start, _ = _reach(evidence)
    is_ahead = start and start > evidence.call.present + _slack(evidence)
    return Objection() if evidence.call.tool.only == "past" and is_ahead else None


@rule("sure", "has passed, and this tool takes only future times", code="not_future")
def not_future(evidence: Evidence) -> Objection | None:
    """The tool is declared with `only="future"`."""
    _, end = _reach(evidence)
    is_over = end and end <= evidence.call.present - _slack(evidence)
    return Objection() if evidence.call.tool.only == "future" and is_over else None


@rule("sure", "is further back than this tool has data", code="retention")
def retention(evidence: Evidence) -> Objection | None:
    """The tool is declared with a `retention`."""
    call, (start, end) = evidence.call, _reach(evidence)
    if call.tool.retention is None or not (edge := start or end):
        return None
    earliest = call.clock.now - call.tool.retention
    # What rounding to whole days adds may lie beyond it.
    said = [match.shape.value.start for match in evidence.matches[:1] if match.fit == "exact"]
    if max([edge, *filter(None, said)]) >= earliest - _slack(evidence):
        return None
    return Objection(detail=f"it has nothing before {moment_text(earliest)}")


@rule("sure", "is longer than this tool takes at once", code="too_long")
def too_long(evidence: Evidence) -> Objection | None:
    """The tool is declared with a `longest`."""
    tool, sent, value = evidence.call.tool, evidence.time.sent, evidence.time.value
    # The missing end of a declared range is filled in, and the whole is then judged.
    is_half_given = isinstance(sent.form, Bounds) and sent.form.required and sent.form.end not in sent.arguments
    if tool.longest is None or value is None or (is_half_given and not sent.is_in_words):
        return None
    if value.duration:
        length = bounds_of(value.duration)[0]
    elif isinstance(sent, Window):
        is_until_now = tool.only == "past" or (sent.start is not None and sent.start.is_relative)
        end = value.end or (evidence.call.present if is_until_now else None)
        # A clock change, or the day of leaving, does not make a window too long.
        spare = tolerances.minutes("clock_change") + timedelta(days=1 if sent.is_stay else 0)
        length = end - value.start - spare if value.start and end else timedelta.max
    else:
        return None
    limit = str(tool.longest).removesuffix(", 0:00:00")
    return Objection(detail=f"its limit is {limit}") if length > tool.longest else None


def _reach(evidence: Evidence) -> tuple[datetime | None, datetime | None]:
    """Where the time starts and ends. A date of birth, or the old time of a move, is none of the tool's."""
    time = evidence.time
    if time.value is None or "day" not in time.facets or time.sent.purpose in ("birth", "old"):
        return None, None
    is_a_moment = time.value.kind == "point" and "clock" in time.facets
    return time.value.start, time.value.start if is_a_moment else time.value.end


def _slack(evidence: Evidence) -> timedelta:
    if "clock" in evidence.time.facets:
        return tolerances.minutes("clock")
    return timedelta() if evidence.call.clock.zone else tolerances.minutes("widest_offset")
