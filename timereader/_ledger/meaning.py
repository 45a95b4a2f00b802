"""From a mention's parts and outcome to what its entry says: its readings, facets, wording and clarity."""

from dataclasses import replace

from timereader import parts as p
from timereader._core import tree
from timereader._core.turn import Value
from timereader._ledger.entries import MAX_QUOTE, Clarity, Entry, Facet, Form
from timereader._settle.outcome import Outcome, Said, readable_part
from timereader._settle.removal import branches

_FACETS: tuple[Facet, ...] = ("day", "clock", "length", "repeat")
_MAX_VALUES = 8
_MAX_KEPT_PARTS = 40


def as_a_length(part: p.Part) -> p.Part:
    """A length that the reader left unclear beside "back" or "delayed by", which the ledger may make sense of."""
    inner = part.part if isinstance(part, p.Unclear) and part.reason == "partial" else None
    return inner if inner and isinstance(tree.core(inner), p.Duration) else part


def facets_of(part: p.Part) -> tuple[Facet, ...]:
    part = tree.core(part)
    if isinstance(part, p.Unclear):
        return facets_of(part.part) if part.part else ("day", "clock")
    if isinstance(part, p.OneOf):
        found = {facet for option in part.parts for facet in facets_of(option)}
        return tuple(facet for facet in _FACETS if facet in found)
    if isinstance(part, p.Duration):
        return ("length",)
    if tree.is_time_of_day(part):
        return ("clock",)
    nodes = tree.walk(part)
    has_clock = any(isinstance(node, p.Clock | p.DayPart) or node == p.ClockOf(p.Now()) for node in nodes)
    if not any(isinstance(node, p.Every) for node in nodes):
        return ("day", "clock") if has_clock or tree.size(part) < 1 else ("day",)
    # "Weekly" says nothing of any day.
    has_day = any(
        not isinstance(piece, p.Every | p.Duration) and not tree.is_time_of_day(piece) for piece in tree.factors(part)
    )
    has_day = has_day or any(isinstance(node, p.Every) and node.unit == "business_day" for node in nodes)
    said = {"day": has_day, "clock": has_clock, "repeat": True}
    return tuple(facet for facet in _FACETS if said.get(facet))


def with_outcome(entry: Entry, said: Said, outcome: Outcome | None, is_dated: bool = True) -> Entry:
    """The entry with what its words now mean. There is no `outcome` while the zone is unknown."""
    found = outcome.candidates if outcome else []
    values = [candidate.value(entry.zone) for candidate in found]
    if entry.facets == ("clock",):
        values = _distinct_clocks(values)
    is_small = len(tree.walk(said.reading.parts)) <= _MAX_KEPT_PARTS
    clarity = _clarity(entry, said, outcome, is_dated)
    if len(values) > _MAX_VALUES or not (is_small or outcome):
        clarity = "unread"
    is_loose = bool(outcome and any(assumed.about in ("day_part", "portion") for assumed in outcome.assumed))
    part = tree.core(readable_part(said))
    wording = replace(
        entry.wording, form=_form(part), is_loose=is_loose, is_past=said.reading.tense == "past",
        is_from_now=is_from_now(part),
    )  # fmt: skip
    forks = tuple(dict.fromkeys(about for about, _ in branches(found))) if len(found) > 1 else ()
    quote = said.reading.quote[:MAX_QUOTE]
    may_be_read_again = is_small and (entry.is_the_persons or entry.zone is None)
    words = said.words or quote
    if quote != said.reading.quote:
        said = replace(said, reading=replace(said.reading, quote=quote))
    return replace(
        entry,
        values=tuple(values[:_MAX_VALUES]),
        forks=forks,
        clarity=clarity,
        wording=wording,
        quote=words[:MAX_QUOTE],
        said=said if may_be_read_again else None,
    )


def is_from_now(part: p.Part) -> bool:
    if isinstance(part, p.OneOf):
        return any(is_from_now(tree.core(option)) for option in part.parts)
    return isinstance(part, p.Shift) and isinstance(part.anchor, p.Now)


def _distinct_clocks(values: list[Value]) -> list[Value]:
    """The day of a lone time of day is not the person's, so readings that differ only in that are one."""
    firsts: dict[object, Value] = {}
    for value in values:
        firsts.setdefault((value.start and value.start.time(), value.end and value.end.time(), value.zone), value)
    return list(firsts.values())


def _clarity(entry: Entry, said: Said, outcome: Outcome | None, is_dated: bool) -> Clarity:
    part = readable_part(said)
    if outcome is None:
        return "zoneless"
    if outcome.reason:
        return "unread"
    if not is_dated and "day" in entry.facets:
        if _depends_on_today(part):
            return "undated"
        if tree.cycle(part) == 365:
            return "yearless"
    if outcome.doubt == "confirm":
        return "unconfirmed"
    is_bare_number = said.reading.quote.isdigit() and len(said.reading.quote) <= 2
    return "unsure" if said.context or is_bare_number else "clear"


def _form(part: p.Part) -> Form:
    part = tree.core(part)
    if isinstance(part, p.OneOf):
        return _form(part.parts[0])
    for piece in tree.factors(part):
        if isinstance(piece, p.Bound):
            return piece.side
    nodes = tree.walk(part)
    stretches = [node for node in nodes if isinstance(node, p.Stretch)]
    if stretches:
        return "rolling" if any(isinstance(stretch.anchor, p.Now) for stretch in stretches) else "counted"
    if any(isinstance(node, p.Range) for node in nodes):
        return "range"
    return "rolling" if p.Now() in nodes and tree.size(part) < 1 else "plain"


def _depends_on_today(part: p.Part) -> bool:
    """Whether its meaning depends on the day on which it was said, by more than its year."""
    if tree.is_time_of_day(part):
        return False
    return tree.holds(part, (p.Now, p.Rel, p.Step, p.Earlier, p.Every)) or tree.cycle(part) not in (None, 365)
