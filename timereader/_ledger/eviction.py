"""Keeping the ledger bounded. What is let go while it still stands leaves a coarse trace."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from operator import attrgetter

from timereader._core.lengths import bounds_of
from timereader._core.written import Written
from timereader._ledger.entries import Dropped, Entry, Ledger

# Characters of saved state, as `Entry.saved_length` overestimates them.
_BUDGET = 48_000
# Times that the person has not taken up, and those that have ended, may fill only so much of it.
_MOST_OFFERED, _MOST_ENDED = 48, 12
_EDGES = attrgetter("start", "end", "duration", "rrule")
MAX_ENTRIES = 40
_MAX_RUNS = 64
_MAX_PLACES = 16

Runs = tuple[tuple[int, int], ...]


def with_places(ledger: Ledger, zones: Sequence[str]) -> Ledger:
    kept = (*(zone for zone in ledger.places if zone not in zones), *zones)
    return replace(ledger, places=kept[-_MAX_PLACES:]) if zones else ledger


def with_unheard(ledger: Ledger) -> Ledger:
    return replace(ledger, dropped=replace(ledger.dropped, unheard=ledger.turn))


def with_dropped(ledger: Ledger, times: Iterable[Written]) -> Ledger:
    days, minutes = set(), set()
    for day, clock, _ in times:
        if day:
            days.add(day.toordinal())
        if clock is not None:
            minutes.add(clock.hour * 60 + clock.minute)
    if not (days or minutes):
        return ledger
    trace = Dropped(tuple((day, day) for day in days), tuple((minute, minute) for minute in minutes))
    return replace(ledger, dropped=_joined([ledger.dropped, trace]))


def with_entries(ledger: Ledger, fresh: Sequence[Entry]) -> Ledger:
    """The entries get their ids here, in order. Of one message, only so many are kept."""
    if not fresh:
        return ledger
    numbered = enumerate(fresh, ledger.next_id)
    fresh = [entry if entry.id == number else replace(entry, id=number) for number, entry in numbered]
    latest = {_sameness(entry): entry for entry in fresh[:MAX_ENTRIES]}
    speakers, entries = {entry.speaker for entry in fresh}, []
    for entry in ledger.entries:
        twin = latest.get(_sameness(entry)) if entry.speaker in speakers and not entry.use else None
        if twin is None:
            entries.append(entry)
        elif entry.ids:
            latest[_sameness(entry)] = replace(twin, ids=tuple(dict.fromkeys(twin.ids + entry.ids))[:4])
    entries += latest.values()
    gone = _surplus(entries)
    lost = [entry for entry in entries if entry.id in gone] + list(fresh[MAX_ENTRIES:])
    return replace(
        ledger,
        entries=tuple(entry for entry in entries if entry.id not in gone),
        next_id=ledger.next_id + len(fresh),
        dropped=_joined([ledger.dropped, *(_trace(entry) for entry in lost if not entry.has_ended)]),
    )


def without_twins(ledger: Ledger, fresh: Iterable[Entry]) -> Ledger:
    """An answer may turn an entry into one that was there already."""
    latest = {_sameness(entry): entry.id for entry in fresh}
    kept = (entry for entry in ledger.entries if entry.use or latest.get(_sameness(entry), entry.id) <= entry.id)
    return replace(ledger, entries=tuple(kept))


def _sameness(entry: Entry) -> object:
    edges = tuple(map(_EDGES, entry.values)) or entry.quote
    option = entry.offer and entry.offer.option
    return entry.speaker, entry.state.status, entry.purpose, entry.facets, entry.replaced, option, edges


def _worth(entry: Entry) -> int:
    if entry.has_ended:
        return 0
    if not entry.is_the_persons:
        return 1
    return 2 if entry.is_used else 3


def _surplus(entries: list[Entry]) -> set[int]:
    """The oldest of those that matter least."""
    gone, spent, counts = set(), 0, [0, 0, 0, 0]
    limits = (_MOST_ENDED, _MOST_OFFERED, _MOST_ENDED, len(entries))
    newest = entries[-1].turn
    latest_first = [(entry, _worth(entry)) for entry in reversed(entries)]

    def precedence(pair: tuple[Entry, int]) -> tuple[bool, int]:
        """The latest offers come before the person's old times, or a long chat could accept nothing."""
        entry, worth = pair
        return entry.turn < newest - 1 or not worth, -worth

    for entry, worth in sorted(latest_first, key=precedence):
        counts[worth] += 1
        if counts[worth] > limits[worth] or spent + entry.saved_length > _BUDGET:
            gone.add(entry.id)
        else:
            spent += entry.saved_length
    return gone


def _trace(entry: Entry) -> Dropped:
    if not entry.values or "repeat" in entry.facets:
        return Dropped(unheard=entry.turn)
    days, minutes, lengths = [], [], []
    for shape in entry.shapes:
        if shape.value.duration:
            least, most = bounds_of(shape.value.duration)
            lengths.append((int(least.total_seconds()), int(most.total_seconds())))
        if "day" in entry.facets:
            days.append(((shape.first_day or date.min).toordinal(), (shape.last_day or date.max).toordinal()))
        if "clock" in entry.facets:
            first, last = (None if edge is None else edge.hour * 60 + edge.minute for edge in (shape.start, shape.end))
            is_moment = shape.value.kind == "point" and not entry.wording.is_loose
            last = first if is_moment else last
            minutes.append((first, last) if first is not None and last is not None and first <= last else (0, 1440))
    return Dropped(tuple(days), tuple(minutes), tuple(lengths))


def _joined(traces: list[Dropped]) -> Dropped:
    if len(traces) == 1:
        return traces[0]
    return Dropped(
        _runs(run for trace in traces for run in trace.days),
        _runs(run for trace in traces for run in trace.minutes),
        _runs(run for trace in traces for run in trace.lengths),
        max((trace.unheard for trace in traces if trace.unheard is not None), default=None),
    )


def _runs(given: Iterable[tuple[int, int]]) -> Runs:
    """Runs that cover those given. Past the limit, the narrowest gaps are closed."""
    runs = tuple(_merged(sorted(given), 1))
    if len(runs) <= _MAX_RUNS:
        return runs
    gaps = sorted(after[0] - before[1] for before, after in pairwise(runs))
    return tuple(_merged(runs, gaps[len(runs) - _MAX_RUNS - 1]))


def _merged(runs: Iterable[tuple[int, int]], gap: int) -> Iterator[tuple[int, int]]:
    current = None
    for first, last in runs:
        if current and first - current[1] <= gap:
            current = current[0], max(current[1], last)
        else:
            yield from filter(None, [current])
            current = first, last
    yield from filter(None, [current])


def covers(runs: Runs, number: int) -> bool:
    return any(first <= number <= last for first, last in runs)
