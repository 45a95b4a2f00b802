"""Readers in a row: each later one sees only what those before it found unreadable."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from timereader import parts as p
from timereader._read.overlaps import has_words, in_order, overlapping
from timereader._read.port import Reader, Reading, run_reader, run_reader_async

# These were read well enough. Another reader could only make up a time that was not said.
_FINAL = frozenset({"doubt", "no_such_date", "no_such_time", "out_of_range", "too_many"})
_MAX_MODEL_CALLS = 8


@dataclass(frozen=True)
class Chain:
    """Its kind is "rule" because each link marks its own readings, so only a model's are confirmed."""

    links: tuple[Reader, ...]
    locale: ClassVar[str] = "*"
    kind: ClassVar[Literal["rule"]] = "rule"

    @property
    def id(self) -> str:
        return "+".join(link.id for link in self.links)

    @property
    def version(self) -> str:
        return "+".join(link.version for link in self.links)

    def read(self, text: str, locale: str) -> list[Reading]:
        readings = run_reader(self.links[0], text, locale)
        for link in self.links[1:]:
            again = {quote: run_reader(link, quote, locale) for quote in _unreadable(readings, link)}
            readings = _improved(text, readings, again)
        return readings

    async def aread(self, text: str, locale: str) -> list[Reading]:
        import asyncio

        readings = await run_reader_async(self.links[0], text, locale)
        for link in self.links[1:]:
            quotes = _unreadable(readings, link)
            results = await asyncio.gather(*(run_reader_async(link, quote, locale) for quote in quotes))
            readings = _improved(text, readings, dict(zip(quotes, results, strict=True)))
        return readings


def _is_open(reading: Reading) -> bool:
    return isinstance(reading.parts, p.Unclear) and reading.parts.reason not in _FINAL


def _unreadable(readings: list[Reading], link: Reader) -> list[str]:
    quotes = list(dict.fromkeys(reading.quote for reading in readings if _is_open(reading)))
    return quotes[:_MAX_MODEL_CALLS] if link.kind == "model" else quotes


def _improved(text: str, readings: list[Reading], again: dict[str, list[Reading]]) -> list[Reading]:
    return in_order(text, (new for old in readings for new in _instead_of(old, again.get(old.quote, []))))


def _instead_of(old: Reading, found: list[Reading]) -> list[Reading]:
    """`found` has offsets into the old quote."""
    unclear = old.parts
    if not found or not _is_open(old) or not isinstance(unclear, p.Unclear):
        return [old]
    reasons = [each.parts.reason if isinstance(each.parts, p.Unclear) else None for each in found]
    if "reader_failed" in reasons:
        return [replace(old, parts=replace(unclear, reason="reader_failed"))]
    # A reader that failed outright quoted the whole message, not one phrase.
    is_message = unclear.reason == "reader_failed" and not unclear.read
    is_whole = is_message or not has_words(_left_over(old.quote, found))
    if not is_message and (all(map(_is_open, found)) or not (is_whole or _joins_both(old.quote, unclear, found))):
        return [old]
    return [
        replace(
            each,
            start=old.start + each.start,
            tense=each.tense or old.tense,
            follows_up=each.follows_up or old.follows_up,
            confirm=each.confirm or not is_whole,
        )
        for each in found
    ]


def _left_over(quote: str, found: list[Reading]) -> str:
    ends = [0, *(each.end for each in found)]
    starts = [*(each.start for each in found), len(quote)]
    return " ".join(quote[end:start] for end, start in zip(ends, starts, strict=True))


def _joins_both(quote: str, unclear: p.Unclear, found: list[Reading]) -> bool:
    """Whether the new readings take in some of what was read before and some of what was not."""
    start = quote.find(unclear.read)
    if not unclear.read or start < 0:
        return True
    end = start + len(unclear.read)
    return bool(overlapping(found, start, end)) and (found[0].start < start or found[-1].end > end)
