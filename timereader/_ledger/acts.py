"""The dialogue acts: all that a turn or a call can do to the ledger. `apply` is the one function that does it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from timereader._core.written import Written
from timereader._ledger import eviction
from timereader._ledger.entries import Asked, Entry, Facet, Ledger, Ran, Use
from timereader._ledger.states import Accepted, Declined, Relation, Used

_MAX_DIGESTS = 16
_MAX_RAN = 12


@dataclass(frozen=True)
class TakeTurn:
    """The person speaks. A call that was turned back stays so until they name a time."""

    names_a_time: bool


@dataclass(frozen=True)
class Say:
    """Times are said, offered or returned, and perhaps places named. Each entry's state says by whom."""

    entries: Sequence[Entry]
    places: Sequence[str] = ()


@dataclass(frozen=True)
class Skip:
    """Times are left out for want of room. With none given, nothing is known of them."""

    times: Sequence[Written] = ()


@dataclass(frozen=True)
class Ask:
    asked: Asked


@dataclass(frozen=True)
class Accept:
    offer: Entry
    relation: Relation | None = None


@dataclass(frozen=True)
class Decline:
    entry: Entry


@dataclass(frozen=True)
class Replace:
    entry: Entry
    facets: tuple[Facet, ...]


@dataclass(frozen=True)
class Reread:
    """An answer or a zone has changed what these entries mean."""

    entries: Sequence[Entry]


@dataclass(frozen=True)
class Unsettle:
    """The person may have changed these entries, in words that were not read."""

    entries: Sequence[Entry]


@dataclass(frozen=True)
class LeaveFree:
    """ "You pick": the time is the model's, and so is any choice that is still open."""


@dataclass(frozen=True)
class ChangeSubject:
    pass


@dataclass(frozen=True)
class Run:
    """A call runs. `claimed` has the facets that it took of each entry, and `times` what it was sent, if it acts.

    `sides` has the entries that it took as just one end of something.
    """

    tool: str
    acts: bool
    claimed: Mapping[int, frozenset[Facet]]
    times: Sequence[Ran] = ()
    sides: Mapping[int, Literal["start", "end"]] = field(default_factory=dict)


@dataclass(frozen=True)
class Fail:
    """A call of that tool, or of any if none is named, has failed and so used nothing up."""

    tool: str | None


@dataclass(frozen=True)
class TurnBack:
    """The gate refuses a call, which is known again by any of its digests."""

    digests: Sequence[str]


@dataclass(frozen=True)
class Confirm:
    """The person says yes or no to a call that a model insisted on."""

    digests: Sequence[str]
    is_yes: bool


Act = (
    TakeTurn | Say | Skip | Ask | Accept | Decline | Replace | Reread | Unsettle | LeaveFree | ChangeSubject
    | Run | Fail | TurnBack | Confirm
)  # fmt: skip


def after(ledger: Ledger, acts: Iterable[Act]) -> Ledger:
    for act in acts:
        ledger = apply(ledger, act)
    return ledger


def apply(ledger: Ledger, act: Act) -> Ledger:
    match act:
        case TakeTurn(names_a_time):
            ledger = replace(ledger, refused=(), approved=()) if names_a_time else ledger
            spent = [_used_up(entry) for entry in ledger.entries if _was_acted_on(entry)]
            return replace(ledger.changed(spent), turn=ledger.turn + 1, asked=None, denied=())
        case Say(entries, places):
            return eviction.with_entries(eviction.with_places(ledger, places), entries)
        case Skip(times):
            return eviction.with_dropped(ledger, times) if times else eviction.with_unheard(ledger)
        case Ask(asked):
            return replace(ledger, asked=asked)
        case Accept(offer, relation):
            return ledger.changed([replace(offer, state=Accepted(ledger.turn, relation))])
        case Decline(entry):
            # A model that was refused before this has not been told of it, so its next call is no resend.
            return replace(ledger.changed([replace(entry, state=Declined(), said=None)]), refused=())
        case Replace(entry, facets):
            return ledger.changed([entry.without(facets)])
        case Reread(entries):
            return eviction.without_twins(ledger.changed(list(entries)), entries)
        case Unsettle(entries):
            return ledger.changed([replace(entry, clarity="unsure") for entry in entries])
        case LeaveFree():
            freed = [_without_its_question(entry) for entry in ledger.entries if entry.speaker == "user"]
            return replace(ledger.changed(freed), free=ledger.turn)
        case ChangeSubject():
            return replace(ledger, topic=ledger.turn)
        case Run():
            taken = [_taken(entry, act, ledger.turn) for entry in ledger.entries if entry.id in act.claimed]
            return replace(ledger.changed(taken), ran=_with_times(ledger, act.times))
        case Fail(tool):
            undone = [
                replace(entry, use=replace(entry.use, has_acted=False))
                for entry in ledger.entries
                if entry.use and entry.use.turn == ledger.turn and tool in (None, entry.use.tool)
            ]
            others = tuple(time for time in ledger.ran if tool not in (None, time.tool))
            return replace(ledger.changed(undone), ran=others)
        case TurnBack(digests):
            return replace(ledger, refused=_joined(ledger.refused, digests))
        case Confirm(digests, is_yes):
            if is_yes:
                return replace(ledger, approved=_joined(ledger.approved, digests))
            return replace(ledger, denied=_joined(ledger.denied, digests))


def _was_acted_on(entry: Entry) -> bool:
    return bool(entry.use and entry.use.has_acted) and not (entry.has_ended or entry.is_used)


def _used_up(entry: Entry) -> Entry:
    return replace(entry, state=Used(entry.vouched, entry.relation), said=None)


def _without_its_question(entry: Entry) -> Entry:
    if not entry.forks and entry.clarity != "unconfirmed":
        return entry
    return replace(entry, forks=(), clarity="unsure" if entry.clarity == "unconfirmed" else entry.clarity)


def _taken(entry: Entry, run: Run, turn: int) -> Entry:
    before = entry.use or Use(run.tool, turn)
    facets = tuple(facet for facet in entry.facets if facet in before.facets or facet in run.claimed[entry.id])
    return replace(entry, use=Use(run.tool, turn, facets, run.acts or before.has_acted, run.sides.get(entry.id)))


def _with_times(ledger: Ledger, times: Sequence[Ran]) -> tuple[Ran, ...]:
    """A history that is caught up on may bring a call again."""
    if not times:
        return ledger.ran
    kept = [time for time in ledger.ran if time.turn == ledger.turn]
    known = {replace(time, next_id=0) for time in kept}
    kept += [time for time in dict.fromkeys(times) if replace(time, next_id=0) not in known]
    return tuple(kept) if len(kept) <= _MAX_RAN else (Ran("", ledger.turn, ledger.next_id),)


def _joined(known: tuple[str, ...], digests: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*known, *digests)))[-_MAX_DIGESTS:]
