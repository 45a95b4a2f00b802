"""Markdown as prose, and the options that its lists number. Offsets into the text stay true."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from timereader._text.blocks import without_code
from timereader._text.spans import without

_EMPHASIS = re.compile(r"[*`]+|(?<!\w)_+|_+(?!\w)|^[ \t]*#+", re.MULTILINE)
_LINKS_TAGS_AND_STRUCK = re.compile(
    r"\]\([^()\s]{1,2000}\)|\[(?=[^\[\]\n]{1,200}\]\()|https?://\S+|~~[^~\n]{1,200}~~|</?[a-z]{1,10} ?/?>|\ufeff"
)
_STAR_BULLET = re.compile(r"^([ \t]*)\* ", re.MULTILINE)
# People read "Option 2:", "b)" and "1、" as list items, though Markdown does not.
_NUMBERED = re.compile(r"^[ \t]{0,12}(?:[^\W\d]{2,12} )?(\d\d?)(?:[.):、] |[、）]|:?[ \t]*$)", re.MULTILINE)
_LETTERED = re.compile(r"^[ \t]{0,12}(?:[^\W\d]{2,12} )?\(?([A-Fa-f])[.):] ", re.MULTILINE)
_BULLETED = re.compile(r"^[-•+|][ \t]", re.MULTILINE)
_NEW_PARAGRAPH = re.compile(r"\n[ \t]*\n(?=[^\s-])")


def plain_prose(text: str) -> str:
    """Markdown without its emphasis, so that "**June 11** at **7pm**" is one time."""
    return _EMPHASIS.sub(lambda marks: " " * len(marks[0]), _STAR_BULLET.sub(r"\1- ", text))


def visible_prose(text: str) -> str:
    """Plain prose, also without code blocks, link targets, tags and what is struck out."""
    return plain_prose(without(_LINKS_TAGS_AND_STRUCK, without_code(text)))


def letter_number(letter: str) -> int:
    return ord(letter.upper()) - ord("A") + 1


@dataclass(frozen=True)
class ListItems:
    """The items of one kind of list: where each starts, and its number if it shows one."""

    prose: str
    starts: list[int]
    numbers: list[int] | None

    @classmethod
    def each_kind(cls, prose: str) -> Iterator[Self]:
        for pattern, number_of in ((_NUMBERED, int), (_LETTERED, letter_number), (_BULLETED, None)):
            if marks := list(pattern.finditer(prose)):
                numbers = [number_of(mark[1]) for mark in marks] if number_of else None
                yield cls(prose, [mark.start() for mark in marks], numbers)

    def numbers_at(self, offsets: list[int]) -> list[int | None]:
        """The item that each offset lies in. Bullets and rows are counted among those that hold an offset."""
        paragraph = _NEW_PARAGRAPH.search(self.prose, self.starts[-1])
        end = paragraph.end() if paragraph else len(self.prose)
        places = [bisect_right(self.starts, offset) - 1 if offset < end else -1 for offset in offsets]
        if self.numbers:
            numbers = dict(enumerate(self.numbers))
        else:
            numbers = {place: number for number, place in enumerate(sorted(set(places) - {-1}), 1)}
        return [numbers.get(place) for place in places]
