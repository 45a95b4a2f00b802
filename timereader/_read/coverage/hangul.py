"""Where words begin and end in Hangul, which is matched a syllable at a time."""

from timereader._read.grammar.kinds import NOTHING, Kind
from timereader._read.grammar.tokens import is_hangul
from timereader._read.parse.context import Context

_MOST_STEPS = 14


class HangulWords:
    def __init__(self, context: Context, covered: set[int]) -> None:
        self._tokens, self._vocabulary, self._covered = context.tokens, context.language.vocabulary, covered

    def whole(self, index: int, way: int, classes: Kind, length: int) -> tuple[Kind, int]:
        """A lone syllable of Hangul, or a phrase that runs over a space, counts only among listed words.

        전 is "before" in 전에도, and nothing in 전화. 내 일정 holds no 내일.
        """
        while True:
            first = index if way > 0 else index - length + 1
            is_solid = length > 1 and all(map(self._tokens.is_glued, range(first + 1, first + length)))
            if is_solid or (self._ends_a_word(first, -1) and self._ends_a_word(first + length, 1)):
                return classes, length
            if length == 1:
                return NOTHING, 1
            classes, length = self._vocabulary.at(self._tokens.words, index, way, {index + way * (length - 1)})

    def _ends_a_word(self, boundary: int, way: int) -> bool:
        """Whether only listed words, such as particles, lie between a boundary and the next space."""
        for _ in range(_MOST_STEPS):
            index = boundary if way > 0 else boundary - 1
            if (
                not self._tokens.is_glued(boundary)
                or index in self._covered
                or not is_hangul(self._tokens.words[index])
            ):
                return True
            classes, length = self._vocabulary.at(self._tokens.words, index, way, self._covered)
            if not all(map(self._tokens.is_glued, range(boundary + way, boundary + way * length, way))):
                classes, length = self._vocabulary.of_word(self._tokens.words[index]), 1
            if not classes:
                break
            boundary += way * length
        return False
