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
    stop = len(tokens.words) if tokens else 0
    while tokens and stop and not tokens.words[stop - 1][0].isalpha():
        stop -= 1
    if not tokens or not stop:
        return None
    context = Context(language, tokens)
    start, end = context.sentence_span(stop - 1, stop)[0], tokens.end(stop - 1)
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


def direction(context: Context, first: int, stop: int) -> Tense | None:
    """The direction of the time in tokens `first` to `stop`."""
    tokens = context.tokens
    start, end = context.sentence_span(first, stop)
    before = _verbs(context, start, tokens.starts[first])
    after = _verbs(context, tokens.end(stop - 1), end)
    if not (before or after):
        return None
    low, high = _clause(context, first, stop, bisect_left(tokens.starts, start), bisect_left(tokens.starts, end))
    # A clause that is only a time belongs to its neighbour: "Book a table, Friday at 7"; "On Monday, I was away".
    is_alone = all(
        not _SMALL_WORDS.isdisjoint(_classes(context, at)) for at in (*range(low, first), *range(stop, high))
    )
    own_before = [verb for verb in before if verb.stop > low]
    own_after = [verb for verb in after if verb.first < high]
    if is_alone and before and before[-1].cue != "past":
        own_before = before[-1:]
    elif is_alone and not before:
        own_after = after[:1]
    elif context.language.is_verb_last and not own_after:
        own_after = [verb for verb in after[:1] if verb.cue == "plan"]
    nearest = own_after[:1] + own_before[-1:] if context.language.is_verb_last else own_before[-1:] + own_after[:1]
    if not nearest:
        return None
    verb, sentence = nearest[0], context.sentence(first, stop)
    if verb.cue == "past":
        # In "I want the table that we had on Friday", either verb may own the time.
        is_sure = all(other.cue == "past" for other in own_before + own_after)
        return "past" if is_sure and not context.has_cue("not_back", sentence) else None
    if verb.cue == "plan" and verb.stop <= first:
        # "Find me a bus" looks ahead, though "find" alone may be a search of the past.
        sentence = tokens.folded[tokens.end(verb.stop - 1) : tokens.starts[first]], sentence[1]
    return None if context.has_cue("not_ahead", sentence) else "future"


def _verbs(context: Context, start: int, end: int) -> list[_Verb]:
    """The verbs in a stretch of the folded text."""
    pattern = context.language.cues["direction"]
    matches = pattern.finditer(context.tokens.folded[start:end]) if pattern else ()
    verbs = [_verb(context, match, start) for match in matches]
    return [verb for verb in verbs if not _is_a_name(context, verb)]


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
    opening = next((at + 1 for at in range(first - 1, low - 1, -1) if _breaks_a_clause(context, at)), low)
    closing = next((at for at in range(stop, high) if _breaks_a_clause(context, at)), high)
    return opening, closing


def _breaks_a_clause(context: Context, index: int) -> bool:
    if context.tokens.words[index] in CLAUSE_ENDS:
        return context.is_clause_end(index)
    return "CLAUSE_BREAK" in _classes(context, index)


def _classes(context: Context, index: int) -> frozenset[str]:
    words = list(map(context.grammar.spelling.plain, context.tokens.words[index : index + 3]))
    return context.language.vocabulary.at(words, 0, 1)[0]
