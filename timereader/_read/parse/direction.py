"""Whether a sentence's verb places a time ahead or back. It settles times unasked, so in doubt it says neither."""

import re
from bisect import bisect_left
from typing import NamedTuple

from timereader._core.locale import Locale
from timereader._read.grammar.loading import languages, load_language
from timereader._read.grammar.tokens import CLAUSE_ENDS
from timereader._read.parse.context import Context
from timereader._read.port import Tense

_SMALL_WORDS = frozenset({"BRIDGE", "SMALL", "RANGING", "LISTING", "PADDING"})
_LONGEST_SENTENCE = 500


class _Verb(NamedTuple):
    """A match of the cue `plan`, `future` or `past`, and its tokens."""

    cue: str
    first: int
    stop: int


def direction_of(sentence: str, locale: Locale) -> Tense | None:
    """The direction of a sentence with no time in it, such as "When were you charged?". Of several, the last counts."""
    if locale.language not in languages():
        return None
    sentence = sentence[-_LONGEST_SENTENCE:]
    language = load_language(locale).written_as(sentence)
    tokens = language.tokens(sentence, always=True)
    word_indexes = [index for index, word in enumerate(tokens.words) if word[0].isalpha()] if tokens else []
    if tokens is None or not word_indexes:
        return None
    context, last = Context(language, tokens), word_indexes[-1]
    start, end = tokens.starts[last] - len(context.sentence(last, last + 1)[0]), tokens.end(last)
    verbs = _verbs(context, start, end)
    if not verbs:
        return None
    words = tokens.folded[start:end]
    if verbs[-1].cue == "past":
        is_sure = all(verb.cue == "past" for verb in verbs) and not context.has_cue("not_back", (words, ""))
        return "past" if is_sure else None
    if verbs[-1].cue == "plan":
        words = tokens.folded[tokens.end(verbs[-1].stop - 1) : end]
    return None if context.has_cue("not_ahead", (words, "")) else "future"


def direction(context: Context, first: int, stop: int, sentence: tuple[str, str]) -> Tense | None:
    """The direction of the time in tokens `first` to `stop`. `sentence` has the words before and after them."""
    verbs = _verbs_about(context, first, stop, sentence)
    if not verbs:
        return None
    nearest = verbs[0]
    if nearest.cue == "past":
        # In "I want the table that we had on Friday", either verb may own the time.
        is_sure = all(verb.cue == "past" for verb in verbs) and not context.has_cue("not_back", sentence)
        return "past" if is_sure else None
    if nearest.cue == "plan" and nearest.stop <= first:
        # "Find me a bus" looks ahead, though "find" alone may be a search of the past.
        tokens = context.tokens
        sentence = tokens.folded[tokens.end(nearest.stop - 1) : tokens.starts[first]], sentence[1]
    return None if context.has_cue("not_ahead", sentence) else "future"


def _verbs_about(context: Context, first: int, stop: int, sentence: tuple[str, str]) -> list[_Verb]:
    """The verbs that may own a time, the likeliest first."""
    tokens, is_verb_last = context.tokens, context.language.is_verb_last
    time_start, time_end = tokens.starts[first], tokens.end(stop - 1)
    start, end = time_start - len(sentence[0]), time_end + len(sentence[1])
    before, after = _verbs(context, start, time_start)[::-1], _verbs(context, time_end, end)
    if not (before or after):
        return []
    low, high = _clause(context, first, stop, bisect_left(tokens.starts, start), bisect_left(tokens.starts, end))
    own_before = [verb for verb in before if verb.stop > low]
    own_after = [verb for verb in after if verb.first < high]
    if own_before or own_after:
        return own_after + own_before if is_verb_last else own_before + own_after
    # A clause that is only a time belongs to its neighbour: "Book a table, Friday at 7"; "On Monday, I was away".
    others = (*range(low, first), *range(stop, high))
    if all(not _SMALL_WORDS.isdisjoint(_classes(context, index)) for index in others):
        return [verb for verb in before[:1] if verb.cue != "past"] if before else after[:1]
    return [verb for verb in after[:1] if verb.cue == "plan" and is_verb_last]


def _verbs(context: Context, start: int, end: int) -> list[_Verb]:
    """The verbs in a stretch of the folded text."""
    pattern = context.language.cues["direction"] if start < end else None
    if pattern is None:
        return []
    verbs = []
    for match in pattern.finditer(context.tokens.folded[start:end]):
        verb = _verb(context, match, start)
        if not _is_a_name(context, verb):
            verbs.append(verb)
    return verbs


def _verb(context: Context, match: re.Match[str], offset: int) -> _Verb:
    starts = context.tokens.starts
    stop = bisect_left(starts, offset + match.end())
    return _Verb(match.lastgroup or "", min(bisect_left(starts, offset + match.start()), stop - 1), stop)


def _is_a_name(context: Context, verb: _Verb) -> bool:
    """As "Will" and "Alfred" are, with their capitals in mid-sentence."""
    last = verb.stop - 1
    if last < 1 or context.language.capitalizes_nouns or not context.tokens.quote(last, last + 1).istitle():
        return False
    return not (context.is_clause_end(last - 1) or context.tokens.starts_line(last))


def _clause(context: Context, first: int, stop: int, low: int, high: int) -> tuple[int, int]:
    """The tokens of the clause around a time, inside its sentence of tokens `low` to `high`."""
    opening = _first_break(context, range(first - 1, low - 1, -1))
    closing = _first_break(context, range(stop, high))
    return low if opening is None else opening + 1, high if closing is None else closing


def _first_break(context: Context, indexes: range) -> int | None:
    """The first of some tokens that parts two clauses."""
    words, openers = context.plain_words, context.language.vocabulary.clause_openers
    for index in indexes:
        if words[index] in CLAUSE_ENDS:
            if context.is_clause_end(index):
                return index
        elif words[index] in openers and "CLAUSE_BREAK" in _classes(context, index):
            return index
    return None


def _classes(context: Context, index: int) -> frozenset[str]:
    return context.language.vocabulary.at(context.plain_words[index : index + 3], 0, 1)[0]
