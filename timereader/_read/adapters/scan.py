"""Finding the phrases of a text that a library's words can account for."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from timereader import parts as p
from timereader._core import tree
from timereader._core.data import table
from timereader._core.limits import MAX_MENTIONS
from timereader._core.zones import abbreviations
from timereader._read.adapters.glosses import parts_of
from timereader._read.adapters.lexicon import Lexicon, is_short
from timereader._read.adapters.library import UNITS, WEEKDAYS
from timereader._read.builtin import BuiltinReader
from timereader._read.grammar.folding import cluster_end, fold
from timereader._read.overlaps import in_order, partly_read
from timereader._read.port import Reading

_MAX_RUN = 16
_MAX_LOOKUPS = 30_000
_MAX_NEW_LOOKUPS = 4000
_MAX_BRIDGE = 2
_JOINS = re.compile(r"[^\S\n]*(?:[,(~-]|\))?[^\S\n]*")
_ZONE_LIKE = re.compile(r"[A-Z]{1,3}[SD]T|MSK")


class _Token(NamedTuple):
    """Offsets are into the folded text. `part` is set where we read the token without the library."""

    start: int
    end: int
    text: str
    part: p.Part | None = None
    is_iso: bool = False


class _TooMuch(Exception):
    """The text needs more of the library's time than one message may take."""


@cache
def _masks() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    masks = table("locales", "shared/settings.toml")["masks"]
    return [(re.compile(mask["if"]), re.compile(mask["hide"], re.VERBOSE | re.MULTILINE)) for mask in masks]


@lru_cache(maxsize=256)
def _as_everywhere(digits: str) -> p.Part | None:
    readings = BuiltinReader().read(digits, "en")
    return readings[0].parts if len(readings) == 1 and readings[0].quote == digits else None


class Scan:
    """One text. Every reading is marked to be confirmed, but for an ISO date that nothing may qualify."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self._text, self._lexicon, self._lookups = text, lexicon, 0
        self._folded, self._origins = fold(text)
        for sign, mask in _masks():
            if sign.search(self._folded):
                self._folded = mask.sub(lambda match: "\0" * len(match[0]), self._folded)
        self._tokens: list[_Token] = []
        self._looked_up: set[str] = set()

    def readings(self) -> list[Reading]:
        found: list[Reading] = []
        try:
            self._tokens = list(map(self._token, self._lexicon.tokens.finditer(self._folded)))
            for first, stop in self._runs():
                found += self._read_run(first, stop)
                if len(found) > MAX_MENTIONS:
                    raise _TooMuch
        except _TooMuch:
            return [Reading(self._text.strip(), len(self._text) - len(self._text.lstrip()), p.Unclear("too_many"))]
        return in_order(self._text, found)

    def _spend(self, phrase: str) -> None:
        self._lookups += 1
        self._looked_up.add(phrase)
        if self._lookups > _MAX_LOOKUPS or len(self._looked_up) > _MAX_NEW_LOOKUPS:
            raise _TooMuch

    def _span(self, start: int, end: int) -> tuple[int, int]:
        if self._origins is None:
            return start, end
        return self._origins[start], cluster_end(self._text, self._origins[end - 1])

    def _reading(self, first: int, stop: int, part: p.Part) -> Reading:
        start, end = self._span(self._tokens[first].start, self._tokens[stop - 1].end)
        return Reading(self._text[start:end], start, part, confirm=not isinstance(part, p.Unclear))

    def _token(self, match: re.Match[str]) -> _Token:
        token = _Token(match.start(), match.end(), match[0])
        if match["phrase"]:
            return token._replace(part=self._lexicon.phrases.get(" ".join(match["phrase"].split())))
        if match["numeric"]:
            numbers = tuple(map(int, re.findall(r"\d+", match["numeric"])))
            return token._replace(part=p.NumericDate(numbers) if 0 < min(numbers[:2]) <= 12 else None)
        if match["iso"]:
            self._spend(match[0])
            return token._replace(part=_as_everywhere(match["iso"]), is_iso=True)
        typed = self._text[slice(*self._span(*match.span()))]
        if match["zone"] or typed in abbreviations() or match[0] in ("utc", "gmt"):
            self._spend(typed)
            zoned = _as_everywhere(f"15:00 {typed}")
            return token._replace(part=p.Zoned(p.Now(), zoned.zone) if isinstance(zoned, p.Zoned) else None)
        return token._replace(text=self._lexicon.stem(match[0]))

    def _gap(self, index: int) -> str:
        return self._folded[self._tokens[index - 1].end : self._tokens[index].start]

    def _touches(self, index: int) -> bool:
        """Whether a token is in one phrase with the one before it."""
        if not 0 < index < len(self._tokens):
            return False
        gap, before = self._gap(index), self._tokens[index - 1]
        # The dot of "5. maj" or "Jan. 5" ends no sentence.
        if is_short(before.text) and before.part is None:
            gap = gap.removeprefix(".")
        return len(gap) < 20 and bool(_JOINS.fullmatch(gap))

    def _is_known(self, index: int) -> bool:
        token = self._tokens[index]
        return bool(token.part) or self._is_clock_word(index) or self._lexicon.word(token.text).gloss is not None

    def _is_clock_word(self, index: int) -> bool:
        return 0 <= index < len(self._tokens) and self._tokens[index].text in self._lexicon.clock_words

    def _is_seed(self, index: int) -> bool:
        token = self._tokens[index]
        if any(each.text in self._lexicon.greetings for each in self._tokens[max(index - 1, 0) : index + 2]):
            return token.part is not None and not isinstance(token.part, p.DayPart)
        if token.part:
            return not (isinstance(token.part, p.Zoned) and isinstance(token.part.part, p.Now))
        if token.text.replace(".", "", 1).isdigit():
            return self._is_clock_word(index - 1) or self._is_clock_word(index + 1)
        if not self._lexicon.may_seed(token.text):
            return False
        if not token.text.isalpha() and any(map(str.isdigit, token.text)):
            self._spend(token.text)
        return self._lexicon.word(token.text).is_seed

    def _is_hint(self, index: int) -> bool:
        token = self._tokens[index]
        typed = self._text[slice(*self._span(token.start, token.end))]
        return bool(token.part or self._lexicon.word(token.text).is_hint or _ZONE_LIKE.fullmatch(typed))

    def _runs(self) -> Iterator[tuple[int, int]]:
        """The stretches of known words around each time word."""
        stop = 0
        for index in range(len(self._tokens)):
            if index < stop or not self._is_seed(index):
                continue
            first, low, stop = index, stop, index + 1
            while first > low and self._touches(first) and self._is_known(first - 1):
                first -= 1
            while self._touches(stop) and self._is_known(stop):
                stop += 1
            yield first, stop

    def _read_run(self, first: int, stop: int) -> list[Reading]:
        if stop - first > _MAX_RUN:
            return [self._reading(first, stop, p.Unclear("too_long"))]
        windows = (
            (start, start + width) for width in range(stop - first, 0, -1) for start in range(first, stop - width + 1)
        )
        for start, end in windows:
            if part := self._parts(start, end):
                break
        else:
            said = [index for index in range(first, stop) if self._is_seed(index) and self._is_hint(index)]
            is_time = any(self._is_more_than_a_unit(index) for index in said)
            return [self._reading(first, stop, p.Unclear("unsupported"))] if is_time else []
        read = self._reading(start, end, part)
        low, high = self._reach(start, -1), self._reach(end, 1)
        if (low, high) != (start, end):
            whole = self._reading(low, high, part)
            read = partly_read(self._text, read, whole.start, whole.end)
        elif end - start == 1 and self._tokens[start].is_iso and self._is_unqualified(start):
            read = replace(read, confirm=False)
        sides = ((first, low), (high, stop))
        return [read, *(each for side in sides if side[0] < side[1] for each in self._read_run(*side))]

    def _is_more_than_a_unit(self, index: int) -> bool:
        token = self._tokens[index]
        return not token.text.isdigit() and bool(token.part or self._lexicon.word(token.text).gloss not in UNITS)

    def _parts(self, first: int, stop: int) -> p.Part | None:
        tokens, lexicon = self._tokens[first:stop], self._lexicon
        if not any(map(self._is_seed, range(first, stop))):
            return None
        if len(tokens) == 1 and not self._is_hint(first):
            return None
        if any("-" in self._gap(index) or "~" in self._gap(index) for index in range(first + 1, stop)):
            return None
        whole = self._gloss(tokens)
        part = whole and parts_of(*whole)
        if not whole or not part:
            return None
        # A word that adds nothing is not part of the quote, and "we" or "sat" needs a date beside it.
        for edge, rest in ((first, tokens[1:]), (stop - 1, tokens[:-1])):
            if not self._is_hint(edge) and (shorter := self._gloss(rest)) and parts_of(*shorter) == part:
                return None
        is_weak = any(is_short(each.text) and lexicon.word(each.text).gloss in WEEKDAYS for each in tokens)
        if is_weak and tree.holds(part, p.Weekday) and tree.holds(part, (p.Rel, p.Shift)):
            return None
        # "В 5 магазинах" counts shops.
        is_bare = isinstance(part, p.Clock) and re.fullmatch(r"at \d+", whole[0])
        return (
            None
            if is_bare and self._touches(stop) and not self._gap(stop).strip() and not self._is_hint(stop)
            else part
        )

    def _gloss(self, tokens: list[_Token]) -> tuple[str, list[p.Part]] | None:
        self._spend(" ".join(each.text for each in tokens))
        lexicon, glosses = self._lexicon, []
        ready: list[p.Part] = []
        for is_ours, group in groupby(tokens, lambda each: bool(each.part) or each.text in lexicon.clock_words):
            if not is_ours:
                gloss = lexicon.gloss(("" if lexicon.library.is_unspaced else " ").join(each.text for each in group))
                if gloss is None:
                    return None
                glosses += [word.rstrip(".") for word in gloss.split()]
                continue
            for token in group:
                glosses.append(f"@{len(ready)}" if token.part else "at")
                ready += filter(None, [token.part])
        return " ".join(filter(None, glosses)), ready

    def _reach(self, boundary: int, way: int) -> int:
        """How far time words and modifiers run on from a phrase's boundary."""
        reached = position = boundary
        while (
            self._touches(position) and abs(position - reached) <= _MAX_BRIDGE and abs(position - boundary) < _MAX_RUN
        ):
            index = position if way > 0 else position - 1
            if "," in self._gap(position):
                break
            position += way
            if self._is_hint(index):
                reached = position
            elif not self._is_known(index):
                break
        return reached

    def _is_unqualified(self, index: int) -> bool:
        """Without a list of the language's modifiers, any word beside the date may be "until" or "not"."""
        is_alone = not self._touches(index) and not self._touches(index + 1)
        return is_alone or bool(self._lexicon.modifiers)
