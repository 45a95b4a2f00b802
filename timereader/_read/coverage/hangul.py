"""Where words begin and end in Hangul, which is matched a syllable at a time."""

from timereader._read.grammar.kinds import NOTHING, Kind
from timereader._read.grammar.tokens import is_hangul
from timereader._read.parse.context import Context

_MOST_STEPS = 14
_PARTICLES = frozenset({"BRIDGE", "SMALL", "RANGING", "LISTING", "PADDING"})
_AFTER_A_NUMBER = frozenset({"NUMBER", "TIME_WORD", "COUNTED"})


class HangulWords:
    def __init__(self, context: Context, covered: set[int]) -> None:
        self._tokens, self._vocabulary, self._covered = context.tokens, context.language.vocabulary, covered

    def whole(self, index: int, way: int, classes: Kind, length: int) -> tuple[Kind, int]:
        """A lone syllable of Hangul, or a phrase that runs over a space, counts only among listed words.

        전 is "before" in 전에도, and nothing in 전화. 내 일정 holds no 내일.
        """
        while True:
            first = index if way > 0 else index - length + 1
            stop, is_glued = first + length, self._tokens.is_glued
            # Two syllables together are seldom part of another word.
            starts = (length > 1 and is_glued(first + 1)) or self._ends_a_word(first, -1, classes)
            if starts and ((length > 1 and is_glued(stop - 1)) or self._ends_a_word(stop, 1, classes)):
                return classes, length
            if length == 1:
                return NOTHING, 1
            classes, length = self._vocabulary.at(self._tokens.words, index, way, {index + way * (length - 1)})

    def _ends_a_word(self, boundary: int, way: int, last: Kind) -> bool:
        """Whether only listed words that make one word with `last`, as particles do, lie before the next space."""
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
            if not classes or (length == 1 and not _goes_on(*(last, classes)[::way])):
                break
            boundary, last = boundary + way * length, classes
        return False


def _goes_on(left: Kind, right: Kind) -> bool:
    """As 전에 and 세시 do. 시장 and 이사 are made of listed syllables by chance."""
    return bool(right & _PARTICLES or ("NUMBER" in left and right & _AFTER_A_NUMBER))
