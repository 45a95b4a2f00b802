"""The times that a call ran with, for the ledger to keep until the reply."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Any

from timereader._core import zones
from timereader._core.lengths import bounds_of
from timereader._core.names import purpose_of, words_of
from timereader._core.turn import Clock
from timereader._core.written import Written
from timereader._ledger.entries import Ledger, Ran
from timereader._schema.finding import find_times
from timereader._schema.hints import hints_for
from timereader._schema.sent import Length, Point, Sent, Setting, Window
from timereader._schema.tool import Tool, forms_of, verb_for

_MINUTE = timedelta(minutes=1)
_MAX_TOOL_NAME = 64
_LONGEST_LEAD = timedelta(days=400)


def times_run(ledger: Ledger, tool: Tool, arguments: Mapping[str, Any], clock: Clock) -> list[Ran]:
    """Empty for a call that only reads or removes. A time that could not be read is one with no day and no clock."""
    if verb_for(tool) != "acts":
        return []
    setting = Setting(clock.now, zones.load_zone(clock.zone) if clock.zone else None, lambda words: [])
    found = find_times(arguments, tool.schema or {}, setting, hints_for(forms_of(tool)))
    own = purpose_of(words_of(tool.name))

    def ran(written: Written, purpose: str | None) -> Ran:
        offset = written.moment.utcoffset() if written.day and written.clock is not None else None
        return Ran(
            tool.name[:_MAX_TOOL_NAME], ledger.turn, ledger.next_id, written.day,
            written.clock and written.clock.replace(second=0, microsecond=0),
            None if offset is None else offset // _MINUTE, purpose or own,
        )  # fmt: skip

    edges = [edge for each in found.sent for edge in _edges(each)]
    lengths = [(bounds_of(each.readings[0])[0], each.purpose) for each in found.sent if isinstance(each, Length)]
    start = next((written for written, _ in edges if written.day and 500 < written.day.year < 9500), None)
    for length, purpose in lengths:
        if start and length < _LONGEST_LEAD:
            moved = Written.of(start.moment + (-length if purpose == "remind" else length))
            moved = moved._replace(clock=None) if start.clock is None else moved
            edges.append((moved, "remind" if purpose == "remind" else "end"))
    unread = [(Written(), None)] if edges and (found.unchecked or found.faults) else []
    return [ran(*each) for each in (*edges, *unread)]


def _edges(sent: Sent) -> Iterator[tuple[Written, str | None]]:
    points = [(sent.start, sent.purpose), (sent.end, "end")] if isinstance(sent, Window) else [(sent, sent.purpose)]
    for point, purpose in points:
        if isinstance(point, Point) and not sent.is_guess:
            is_sure = len(point.readings) == 1 and point.last_day is None
            yield point.readings[0] if is_sure else Written(), purpose
