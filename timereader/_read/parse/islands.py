"""The runs of a text that are worth parsing."""

from itertools import pairwise

from timereader._core.limits import MAX_PHRASE_TOKENS
from timereader._read.grammar.grammar import Word
from timereader._read.parse.context import Context


def islands(context: Context) -> list[tuple[int, list[Word]]]:
    """The runs of known words that hold a time word which fits its neighbours, each with its first token's index."""
    grammar, words = context.grammar, context.tokens.words
    triggers, word_for = grammar.triggers, grammar.word
    found: list[tuple[int, list[Word]]] = []
    stop = 0
    for index, typed in enumerate(words):
        if not (typed in triggers or typed.isdigit()) or index < stop:
            continue
        trigger = word_for(typed)
        if trigger is None or not trigger.slots & context.slots_from(index) & context.slots_to(index + 1):
            continue
        run, first, stop = [trigger], index, index + 1
        while first and (word := word_for(words[first - 1])):
            run.append(word)
            first -= 1
        run.reverse()
        while stop < len(words) and (word := word_for(words[stop])):
            run.append(word)
            stop += 1
        found += _pieces(context, first, run)
    return found


def _pieces(context: Context, first: int, run: list[Word]) -> list[tuple[int, list[Word]]]:
    """A long run is split at lines and commas."""
    if len(run) <= MAX_PHRASE_TOKENS:
        return [(first, run)]
    tokens, stop = context.tokens, first + len(run)
    cuts = [
        index
        for index in range(first + 1, stop)
        if tokens.starts_line(index)
        or (context.is_clause_end(index - 1) and not tokens.is_glued(index) and not tokens.words[index].isdigit())
    ]
    return [(start, run[start - first : end - first]) for start, end in pairwise([first, *cuts, stop])]
