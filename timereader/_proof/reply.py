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
from timereader._core.stamps import STAMP
from timereader._ledger.parser import Parser
from timereader._proof import calendar_words
from timereader._proof.points import TimePoint, points_in
from timereader._read.grammar.loading import with_a_grammar
from timereader._read.language.choice import Languages
from timereader._read.port import Reading
from timereader._text.blocks import Line, lines_of
from timereader._text.cues import Cued, Hit
from timereader._text.markdown import visible_prose
from timereader._text.prose import Prose
from timereader._text.sentences import quotations
from timereader._text.spans import Span, span_around, without

_ENGLISH = (Locale("en"),)
_INLINE_CODE = re.compile(r"`[^`\n]{1,300}`")
# "Sat 10–2" and "Friday 7.30" are as likely hours as dates.
_HOURS = re.compile(r"(?<![\d./-])(\d\d?)[.–-](\d\d?)(?![\d./-])")
# Characters of a sentence that are heeded on each side of a time.
_REACH = 200
_SHORTEST_PIECE = 100
_SHORTEST_LINK = 4
_MARKS_AND_SPACES = 4


def _for_the_reader(phrases: Prose, locales: tuple[Locale, ...]) -> str:
    """The prose without what misleads the reader, which is made for a person's requests."""
    # It does not know whose time "your time" is, and takes "Fri–Sun, July 10–12" for other ranges.
    letters = list(without(calendar_words.weekday_range(locales), phrases.without("own_time")))
    # A clause must end before a link, or "November 3 falls on…" would count autumns, and "that is" take a time back.
    for start, end in (*phrases.spans("that_is"), *phrases.spans("is")):
        if start > 1 and end - start >= _SHORTEST_LINK:
            mark, space = letters[start - 2 : start]
            if space == " " and (mark == "," or mark.isdigit()):
                letters[start - 1] = ";"
    return "".join(letters)


class Reply:
    """`prose` is `text` with spaces in place of all that is not read. Readings and points are in text order."""

    def __init__(self, text: str, parser: Parser) -> None:
        self.text, self.parser, self.locales = text, parser, parser.locales
        self.prose = Prose(visible_prose(without(STAMP, text)), "replies", self.locales).without("idioms")
        self.phrases = Prose(self.prose, "replies", self.locales)
        self.lines = [line for line in lines_of(self.prose) if line.cells]
        self._shown = _for_the_reader(self.phrases, self.locales)
        self.readings = [reading for line in self.lines for cell in line.cells for reading in self._in_cell(line, cell)]

    @classmethod
    def read(cls, text: str, parser: Parser) -> "Reply":
        """Models answer in English now and then. A language with no grammar is not read well enough to find fault."""
        own = with_a_grammar(parser.locales)
        choices = [own] if any(locale.language == "en" for locale in own) else [own, _ENGLISH]
        replies = (cls(text, replace(parser, languages=Languages(locales))) for locales in choices if locales)
        return max(replies, key=lambda reply: sum(len(reading.quote) for reading in reply.readings))

    def _in_cell(self, line: Line, cell: Span) -> Iterator[Reading]:
        text = self._shown[slice(*cell)]
        if line.is_row and (weekday := calendar_words.weekday_named(text, self.locales)):
            yield Reading(text.strip(), cell[1] - len(text.lstrip()), p.Weekday(weekday))
        else:
            yield from self._readings(*cell)

    def _readings(self, start: int, end: int, may_split: bool = True) -> Iterator[Reading]:
        """What was understood of each mention. Words left over beside it do not make a contradiction in it right."""
        for as_read in self.parser.read(self._shown[start:end]):
            reading, part = replace(as_read, start=start + as_read.start), as_read.parts
            if not isinstance(part, p.Unclear):
                yield reading
            elif part.reason == "too_many" and end - start > _SHORTEST_PIECE:
                middle = self._break_near((start + end) // 2, (end - start) // 4)
                yield from (*self._readings(start, middle), *self._readings(middle, end))
            elif part.part:
                quote = part.read if part.read and part.read in as_read.quote else as_read.quote
                yield replace(reading, quote=quote, start=reading.start + as_read.quote.index(quote), parts=part.part)
            elif may_split and part.read and part.read in as_read.quote:
                first = reading.start + as_read.quote.index(part.read)
                cuts = (reading.start, first, first + len(part.read), reading.end)
                for piece in pairwise(cuts):
                    yield from (replace(inner, tense=as_read.tense) for inner in self._readings(*piece, False))

    def _break_near(self, middle: int, reach: int) -> int:
        places = (self._shown.rfind(mark, middle - reach, middle) for mark in ("。", "; ", ". ", ", ", " "))
        return next((place + 1 for place in places if place > 0), middle)

    @cached_property
    def points(self) -> list[TimePoint]:
        found: list[TimePoint] = []
        for reading in self.readings:
            hours = [{int(number) for number in pair} for pair in _HOURS.findall(reading.quote)]
            for point in points_in(reading.parts, TimePoint(reading.start, reading.end, tense=reading.tense)):
                is_hours = any(said.year is None and {said.month, said.day} in hours for said in point.dates)
                found.append(replace(point, dates=()) if is_hours else point)
        return found

    @cached_property
    def cued(self) -> Cued:
        return Cued(self.prose, self.locales, [(reading.start, reading.end) for reading in self.readings])

    def within(self, span: Span) -> list[TimePoint]:
        first, stop = (bisect_left(self.points, edge, key=lambda reading: reading.start) for edge in span)
        return self.points[first:stop]

    def dated_in(self, span: Span) -> list[Reading]:
        first, stop = (bisect_left(self._dated, edge, key=lambda reading: reading.start) for edge in span)
        return self._dated[first:stop]

    @cached_property
    def _dated(self) -> list[Reading]:
        return [
            reading
            for reading in self.readings
            if tree.holds(reading.parts, (p.Date, p.NumericDate, p.Rel, p.Named, p.Step))
        ]

    def is_inside_a_time(self, offset: int) -> bool:
        index = bisect_right(self.readings, offset, key=lambda point: point.start)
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
        links = list(self.phrases.spans("that_is", gap))
        return any(not span_around(links, offset, offset + 1) for offset in self.cued.breaks_between(*gap))

    def says(self, key: str, span: Span) -> bool:
        return self.phrases.has(key, span)

    def cues_up_to(self, span: Span) -> list[Hit]:
        """Those of its sentence and of the text shortly before. A closing offer of more help has no bearing."""
        start, end = self.sentence(span)
        return self.cued.between(start - _REACH, end)

    def only_says(self, span: Span, *keys: str) -> bool:
        """Whether all the words there, if any, are under those keys."""
        return span[1] - span[0] <= _REACH and self.phrases.has_only(*keys, span=span)

    def starts_with(self, key: str, span: Span) -> bool:
        first = next(self.phrases.spans(key, span), None)
        return first is not None and self.only_says((span[0], first[0]))

    def ends_with(self, key: str, offset: int) -> bool:
        """Whether such a phrase stands directly before the offset."""
        for _, end in self.phrases.spans(key, (offset - _REACH, offset)):
            gap = self.prose[end:offset]
            if "," not in gap and "\n" not in gap and self.only_says((end, offset), "articles"):
                return True
        return False

    @cached_property
    def _quotations(self) -> list[Span]:
        return sorted([*quotations(self.prose), *(code.span() for code in _INLINE_CODE.finditer(self.text))])

    def quotation_around(self, span: Span) -> Span | None:
        return span_around(self._quotations, *span)

    def is_borrowed(self, span: Span) -> bool:
        """Whether the words are quoted or reported, and so may have been said on another day."""
        is_reported = self.says("reported", (self.sentence(span)[0], span[0]))
        return is_reported or bool(self.quotation_around(span)) or self.line_of(span[0]).depth > 0

    def is_disowned(self, span: Span) -> bool:
        """Whether the reply shows these words, or says that they are wrong, in place of claiming them."""
        if (around := self.quotation_around(span)) and around[1] - around[0] <= span[1] - span[0] + _MARKS_AND_SPACES:
            return True
        start, end = self.sentence(span)
        following = self.sentence((min(end + 2, len(self.prose)),) * 2)[1]
        return self.says("doubt", (start, following)) or self.ends_with("not", span[0])
