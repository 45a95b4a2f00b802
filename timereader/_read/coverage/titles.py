"""Time words in the name of a thing: "Friday Night Funkin", "watch The Day After Tomorrow"."""

from timereader._read.coverage.found import Found
from timereader._read.parse.context import Context

_PROPER = frozenset({"any_weekday", "any_month", "holiday", "zone", "place", "zone_word", "meridiem"})


def is_a_title(mention: Found, context: Context) -> bool:
    """Whether its ordinary words have capitals, and so has an unknown word after it or its article in mid-sentence."""
    tokens, grammar = context.tokens, context.grammar
    quote = tokens.quote(mention.first, mention.stop)
    if context.language.capitalizes_nouns or not quote[0].isupper() or quote.isupper():
        return False
    words = [at for at in range(mention.first, mention.stop) if tokens.words[at].isalpha() and not tokens.is_glued(at)]
    if not all(_has_a_capital(at, context) for at in words):
        return False
    ordinary = [
        at for at in words if _PROPER.isdisjoint(grammar.symbols_of(tokens.words[at])) and not _opens(at, context)
    ]
    if not ordinary:
        return False
    after = mention.stop
    if after < len(tokens.words) and _has_a_capital(after, context) and not _opens(after, context):
        return tokens.words[after] not in grammar.spellings
    has_article = ordinary[0] == mention.first and "THE" in grammar.symbols_of(tokens.words[mention.first])
    return has_article and len(ordinary) > 2 and not _has_a_capital(mention.first - 1, context)


def _has_a_capital(index: int, context: Context) -> bool:
    return context.tokens.quote(index, index + 1).istitle()


def _opens(index: int, context: Context) -> bool:
    return not index or context.is_clause_end(index - 1) or context.tokens.starts_line(index)
