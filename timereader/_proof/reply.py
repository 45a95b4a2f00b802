"""A reply as it was read: each line and each cell on its own, by the rules, in the language that it is written in."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from timereader import parts as p
from timereader._core import tree
from timereader._core.locale import Locale
from timereader._ledger.ears import Ears
from timereader._proof import calendar_words
from timereader._proof.layout import Line, Span, blank, lines_of, prose_of, quotations
from timereader._proof.namings import Naming, namings
from timereader._proof.phrases import phrases, words_left
from timereader._read.grammar.loading import with_a_grammar
from timereader._read.port import Reading
from timereader._text.cues import Cued

_ENGLISH = (Locale("en"),)
_INLINE_CODE = re.compile(r"`[^`\n]{1,300}`")
# "Sat 10–2" and "Friday 7.30" are as likely hours as dates.
_HOURS = re.compile(r"(?<![\d./-])(\d\d?)[.–-](\d\d?)(?![\d./-])")
_STOP = re.compile(r"[.;!?؛؟।]\s|[。；！？]")
# Characters of a sentence that are heeded on each side of a time.
_REACH = 200
_SHORTEST_PIECE = 100
_SHORTEST_LINK = 4
_MARKS_AND_SPACES = 4


def _cut_before(links: re.Pattern[str], text: str) -> str:
    """Ends a clause before each, or "November 3 falls on…" would count autumns, and "that is" take a time back."""
    cuts = (each.start() - 1 for each in links.finditer(text) if len(each[0]) >= _SHORTEST_LINK)
    letters = list(text)
    for cut in cuts:
        if cut > 0 and text[cut] == " " and (text[cut - 1] == "," or text[cut - 1].isdigit()):
            letters[cut] = ";"
    return "".join(letters)


class Reply:
    """`prose` is `text` with spaces in place of all that is not read. Readings and namings are in text order."""

    def __init__(self, text: str, ears: Ears) -> None:
        self.text, self.ears, self.locales = text, ears, ears.locales
        self.prose = phrases("replies.idioms", ears.locales).sub(blank, prose_of(text))
        self.lines = list(lines_of(self.prose))
        # The reader does not know whose time "your time" is, and takes "Fri–Sun, July 10–12" for other ranges.
        self._shown = phrases("replies.own_time", self.locales).sub(blank, self.prose)
        self._shown = calendar_words.weekday_range(self.locales).sub(blank, self._shown)
        for key in ("replies.that_is", "replies.is"):
            self._shown = _cut_before(phrases(key, self.locales), self._shown)
        self.readings = [each for line in self.lines for cell in line.cells for each in self._in_cell(line, cell)]

    @classmethod
    def read(cls, text: str, ears: Ears) -> "Reply":
        """Models answer in English now and then. A language with no grammar is not read well enough to find fault."""
        own = with_a_grammar(ears.locales)
        choices = [own] if any(each.language == "en" for each in own) else [own, _ENGLISH]
        replies = (cls(text, replace(ears, locales=each)) for each in choices if each)
        return max(replies, key=lambda reply: sum(len(each.quote) for each in reply.readings))

    def _in_cell(self, line: Line, cell: Span) -> Iterator[Reading]:
        text = self._shown[slice(*cell)]
        if line.is_row and (weekday := calendar_words.weekday_named(text, self.locales)):
            yield Reading(text.strip(), cell[1] - len(text.lstrip()), p.Weekday(weekday))
        else:
            yield from self._readings(*cell)

    def _readings(self, start: int, end: int, may_split: bool = True) -> Iterator[Reading]:
        """What was understood of each mention. Words left over beside it do not make a contradiction in it right."""
        for each in self.ears.read(self._shown[start:end]):
            reading, part = replace(each, start=start + each.start), each.parts
            if not isinstance(part, p.Unclear):
                yield reading
            elif part.reason == "too_many" and end - start > _SHORTEST_PIECE:
                middle = self._break_near((start + end) // 2, (end - start) // 4)
                yield from (*self._readings(start, middle), *self._readings(middle, end))
            elif part.part:
                quote = part.read if part.read and part.read in each.quote else each.quote
                yield replace(reading, quote=quote, start=reading.start + each.quote.index(quote), parts=part.part)
            elif may_split and part.read and part.read in each.quote:
                first = reading.start + each.quote.index(part.read)
                cuts = (reading.start, first, first + len(part.read), reading.end)
                for piece in pairwise(cuts):
                    yield from (replace(inner, tense=each.tense) for inner in self._readings(*piece, False))

    def _break_near(self, middle: int, reach: int) -> int:
        places = (self._shown.rfind(mark, middle - reach, middle) for mark in ("。", "; ", ". ", ", ", " "))
        return next((place + 1 for place in places if place > 0), middle)

    @cached_property
    def namings(self) -> list[Naming]:
        found: list[Naming] = []
        for each in self.readings:
            hours = [{int(number) for number in pair} for pair in _HOURS.findall(each.quote)]
            for naming in namings(each.parts, Naming(each.start, each.end, tense=each.tense)):
                is_hours = any(said.year is None and {said.month, said.day} in hours for said in naming.dates)
                found.append(replace(naming, dates=()) if is_hours else naming)
        return found

    @cached_property
    def cued(self) -> Cued:
        return Cued(self.prose, self.locales, [(each.start, each.end) for each in self.readings])

    def within(self, span: Span) -> list[Naming]:
        first, stop = (bisect_left(self.namings, edge, key=lambda each: each.start) for edge in span)
        return self.namings[first:stop]

    def dated_in(self, span: Span) -> list[Reading]:
        first, stop = (bisect_left(self._dated, edge, key=lambda each: each.start) for edge in span)
        return self._dated[first:stop]

    @cached_property
    def _dated(self) -> list[Reading]:
        return [
            each for each in self.readings if tree.holds(each.parts, (p.Date, p.NumericDate, p.Rel, p.Named, p.Step))
        ]

    def is_inside_a_time(self, offset: int) -> bool:
        index = bisect_right(self.readings, offset, key=lambda each: each.start)
        return index > 0 and offset < self.readings[index - 1].end

    def line_of(self, offset: int) -> Line:
        return self.lines[bisect_right(self.lines, offset, key=lambda line: line.start) - 1]

    def sentence(self, span: Span) -> Span:
        start, end = self.cued.sentence(*span)
        return max(start, span[0] - _REACH), min(end, span[1] + _REACH)

    def lead_in(self, offset: int) -> Span:
        """The words of its clause before an offset, or those after a label."""
        start = max(self.cued.clause(offset, offset)[0], offset - _REACH)
        return max(start, *(self.prose.rfind(colon, start, offset) + 1 for colon in ":：")), offset

    def ends_a_sentence(self, gap: Span) -> bool:
        """The stops of "i.e." do not."""
        return bool(_STOP.search(phrases("replies.that_is", self.locales).sub("", self.prose[slice(*gap)])))

    def says(self, key: str, span: Span) -> bool:
        return phrases(f"replies.{key}", self.locales).search(self.prose, *span) is not None

    def only_says(self, span: Span, *keys: str) -> bool:
        """Whether all the words there, if any, are under those keys."""
        is_short = span[1] - span[0] <= _REACH
        return is_short and not words_left(self.prose[slice(*span)], self.locales, *(f"replies.{k}" for k in keys))

    def starts_with(self, key: str, span: Span) -> bool:
        found = phrases(f"replies.{key}", self.locales).search(self.prose, *span)
        return found is not None and self.only_says((span[0], found.start()))

    def ends_with(self, key: str, offset: int) -> bool:
        """Whether such a phrase stands directly before the offset."""
        found = phrases(f"replies.{key}", self.locales).finditer(self.prose, max(offset - _REACH, 0), offset)
        return any(self.only_says((each.end(), offset), "articles") and "," not in self.prose[each.end() : offset]
                   and "\n" not in self.prose[each.end() : offset] for each in found)  # fmt: skip

    @cached_property
    def _quotations(self) -> list[Span]:
        return sorted([*quotations(self.prose), *(each.span() for each in _INLINE_CODE.finditer(self.text))])

    def quotation_around(self, span: Span) -> Span | None:
        index = bisect_right(self._quotations, span[0], key=lambda each: each[0])
        return self._quotations[index - 1] if index and span[1] <= self._quotations[index - 1][1] else None

    def is_borrowed(self, span: Span) -> bool:
        """Whether the words are quoted or reported, and so may have been said on another day."""
        line = self.line_of(span[0])
        is_reported = self.says("reported", (self.sentence(span)[0], span[0]))
        return is_reported or bool(self.quotation_around(span)) or ">" in self.prose[line.start : line.cells[0][0]]

    def is_disowned(self, span: Span) -> bool:
        """Whether the reply shows these words, or says that they are wrong, in place of claiming them."""
        if (around := self.quotation_around(span)) and around[1] - around[0] <= span[1] - span[0] + _MARKS_AND_SPACES:
            return True
        start, end = self.sentence(span)
        following = self.sentence((min(end + 2, len(self.prose)),) * 2)[1]
        return self.says("doubt", (start, following)) or self.ends_with("not", span[0])
