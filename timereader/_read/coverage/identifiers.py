"""Numbers that are part of a name, as in web-01 and PROJ_15."""

from timereader._read.parse.context import Context

_JOINERS = frozenset("-_")
_RUNS_ON = frozenset(":/.-")
# Words that make the number before them a time after all: "dentist-3 pm", "trip-12 June".
_TIME_FOLLOWS = frozenset({"meridiem", "OCLOCK", "any_month", "unit", "TIME_COUNTER"})
_TIME_PREFIXES = frozenset({"UTC", "NOW", "portion_word", "any_unit"})
# Classes of small words that may well open a name: "order-12", "room-7".
_NAMING = frozenset({"NUMBER_JOB", "COUNTED", "HARMLESS"})


def numbers_in_names(context: Context) -> list[int]:
    """Their tokens."""
    tokens = context.tokens
    if _JOINERS.isdisjoint(tokens.words):
        return []
    return [index for index in range(2, len(tokens.words)) if _ends_a_name(index, context)]


def _ends_a_name(index: int, context: Context) -> bool:
    tokens = context.tokens
    stem, joiner, number = tokens.words[index - 2 : index + 1]
    if not (joiner in _JOINERS and number.isdigit() and tokens.is_glued(index) and tokens.is_glued(index - 1)):
        return False
    return _is_a_plain_word(stem, context) and not _runs_on(index + 1, context)


def _is_a_plain_word(word: str, context: Context) -> bool:
    """The "mid" of mid-2026 is not, nor the "utc" of UTC-5, nor the letter of a countdown such as D-3."""
    if len(word) < 2 or not (word.isascii() and word.isalpha()):
        return False
    grammar = context.grammar
    if word in grammar.triggers or not _TIME_PREFIXES.isdisjoint(grammar.symbols_of(word)):
        return False
    return context.language.vocabulary.of_word(word) - grammar.shapes_of(word) <= _NAMING


def _runs_on(index: int, context: Context) -> bool:
    """Whether the token goes on from the number before it, as in "call-3pm" and "backup-2026-06-10"."""
    words, is_glued = context.tokens.words, context.tokens.is_glued
    if is_glued(index) and words[index].isascii() and words[index].isalpha():
        return True
    if is_glued(index) and words[index] in _RUNS_ON and is_glued(index + 1) and words[index + 1].isdigit():
        return True
    return context.has_neighbour(_TIME_FOLLOWS, index, is_ahead=True)
