"""Words that mean more in a conversation than a reader of one message can say. Each function gives that meaning."""

from dataclasses import replace
from datetime import time, timedelta
from typing import Literal

from timereader import parts as p
from timereader._core import tree
from timereader._ledger.entries import Entry, Purpose
from timereader._ledger.meaning import as_a_length, facets_of
from timereader._ledger.parser import Parser
from timereader._read.port import Reading
from timereader._text.cues import Cued

_SIGNS: dict[str, Literal[1, -1]] = {"later": 1, "earlier": -1}


def old_and_new(reading: Reading, parser: Parser) -> tuple[p.Part, p.Part] | None:
    """Beside a verb of moving: "Wednesday 3pm to Thursday 11am" is no range, and "my 3pm to 4" holds the old time."""
    part = reading.parts
    options = part.parts if isinstance(part, p.OneOf) else ()
    if as_range := next((option for option in options if isinstance(option, p.Range)), None):
        return as_range.start, as_range.end
    if isinstance(part, p.Range) and tree.holds(part.start, p.Clock) and not tree.holds(part.end, p.Clock):
        return part.start, part.end
    if not isinstance(part, p.Unclear) and tree.holds(part, (p.Range, p.Earlier, p.Stretch, p.Shift)):
        return None
    hit = next((hit for hit in Cued(reading.quote, parser.locales).hits if "new" in hit.cues), None)
    old = hit and _one_time(reading.quote[: hit.start], parser)
    new = _one_time(reading.quote[hit.end :], parser) if hit and tree.holds(part, p.Unclear) else part
    return (old, new) if old and new else None


def _one_time(words: str, parser: Parser) -> p.Part | None:
    found = [reading.parts for reading in parser.read(words)] if words else []
    is_a_time = len(found) == 1 and not tree.holds(found[0], p.Unclear) and facets_of(found[0]) != ("length",)
    return found[0] if is_a_time else None


def without_their_time(reading: Reading, parser: Parser) -> p.Part | None:
    """What "3pm their time" says without "their time"."""
    if not isinstance(reading.parts, p.Unclear):
        return None
    hit = next((hit for hit in Cued(reading.quote, parser.locales).hits if "local" in hit.cues), None)
    rest = parser.read(reading.quote[: hit.start] + reading.quote[hit.end :]) if hit else []
    return rest[0].parts if len(rest) == 1 and not tree.holds(rest[0].parts, (p.Unclear, p.Earlier)) else None


def shift(reading: Reading, purpose: Purpose | None, clause: str, parser: Parser) -> p.Part | None:
    """A length that counts from some other time, as in "push it a week" and "30 minutes before the flight"."""
    part = tree.core(as_a_length(reading.parts))
    if isinstance(part, p.Unclear) and part.reason == "event":
        part = next((tree.core(inner.parts) for inner in parser.read(part.read)), part)
        words = reading.quote
    elif purpose in ("new", "remind") or part is not tree.core(reading.parts):
        words = clause
    else:
        return None
    cues = Cued(words, parser.locales).cues
    signs = [sign for cue, sign in _SIGNS.items() if cue in cues]
    if not isinstance(part, p.Duration) or not (signs or purpose == "new"):
        return None
    shifts = tuple(p.Shift(p.Earlier(), part, sign) for sign in signs or _SIGNS.values())
    return shifts[0] if len(shifts) == 1 else p.OneOf(shifts)


def look_back(length: p.Duration, window: Entry, reaches_further: bool) -> p.Part | None:
    """After a `window` that looks back, a length alone is another such window, or how much further to go."""
    start = window.values[0].start if window.values else None
    if not start or start >= window.now or window.form not in ("rolling", "since"):
        return None
    if not reaches_further:
        return p.Stretch(p.Now(), length, -1)
    if window.form == "rolling":
        hours = (window.now - start) / timedelta(hours=1) + tree.length_in_days(length) * 24
        return p.Stretch(p.Now(), p.Duration(round(hours, 4), "hour"), -1)
    clock = None if start.time() == time() else p.Clock(start.hour, start.minute, None, "24h")
    return p.Bound("since", p.Shift(tree.within(p.Date(start.year, start.month, start.day), clock), length, -1))


def counted_from_another(part: p.Part) -> p.Part | None:
    """Beside another day, "the previous Monday" and "the next day" may count from that one."""
    if isinstance(part, p.Step) and part.anchor is None and part.which != "this":
        return p.Step("past" if part.which in ("last", "past") else "coming", part.part, part.count, p.Earlier())
    if isinstance(part, p.Shift) and isinstance(part.anchor, p.Now):
        return replace(part, anchor=p.Earlier())  # many languages have one phrase for "in 3 days" and "3 days later"
    return None


def without_the_same_time(part: p.Part) -> p.Part | None:
    """The Friday of "Friday at the same time"."""
    rest = [piece for piece in tree.factors(part) if piece != p.ClockOf(p.Earlier())]
    if 0 < len(rest) < len(tree.factors(part)) and not any(tree.holds(piece, p.Earlier) for piece in rest):
        return tree.within(*rest)
    return None


def without_the_same_day(part: p.Part) -> p.Part | None:
    """The hour of "at 9 on the same day"."""
    rest = [piece for piece in tree.factors(part) if piece != p.Enclosing("day", p.Earlier())]
    is_an_hour = all(tree.is_time_of_day(piece) and tree.holds(piece, p.Clock) for piece in rest)
    return tree.within(*rest) if is_an_hour and 0 < len(rest) < len(tree.factors(part)) else None
