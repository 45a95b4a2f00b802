"""A zone's full title is taken whole: "AUS Eastern Standard Time" holds no "Eastern"."""

from itertools import islice

from timereader import parts as p
from timereader._core import tree
from timereader._core.zones import COUNTRY
from timereader._read.coverage.found import Found
from timereader._read.grammar.tokens import Tokens
from timereader._read.grammar.zone_titles import Title
from timereader._read.parse.context import Context

_MOST_TITLES = 20
_MOST_BETWEEN = 2
_LONGEST_LETTERS = 3
_LINKING = frozenset({"BRIDGE", "SMALL", "ZONE_WORD"})


def unread_titles(found: list[Found], context: Context) -> list[Title]:
    """Those that no mention took whole, in a text with a clock time."""
    titles = [
        title
        for title in islice(context.language.zone_titles.find(context.tokens), _MOST_TITLES)
        if not any(_has_read(each, title) for each in found)
        and (_is_about_clocks(title, context) or any(_touches(each, title) for each in found))
    ]
    return titles if titles and any(_has_a_clock(each, context) for each in found) else []


def _has_read(mention: Found, title: Title) -> bool:
    """A title says more than the country in it: Samoa Standard Time is kept in American Samoa too."""
    if not (mention.first <= title.first and title.stop <= mention.stop):
        return False
    return not any(isinstance(each, p.Zoned) and each.zone.startswith(COUNTRY) for each in tree.walk(mention.part))


def _has_a_clock(mention: Found, context: Context) -> bool:
    words = context.tokens.words[mention.first : mention.stop]
    return tree.holds(mention.part, p.Clock) or (isinstance(mention.part, p.Unclear) and any(map(str.isdigit, words)))


def without(titles: list[Title], tokens: Tokens) -> Tokens:
    """The same tokens, with those of the titles hidden."""
    return tokens.hiding([at for title in titles for at in range(title.first, title.stop)])


def in_titled_zones(found: list[Found], titles: list[Title], context: Context) -> list[Found]:
    """A title beside a clock time is its zone. One that stands apart may be any clock time's."""
    beside = {at: title for title in titles for at, each in enumerate(found) if _is_beside(each, title, context)}
    # Between two times, it belongs to the first.
    beside = {at: title for at, title in beside.items() if beside.get(at - 1) != title}
    stray = [each.zones for each in titles if each not in beside.values()]
    zoned = []
    for index, mention in enumerate(found):
        if title := beside.get(index):
            first, stop = min(mention.first, title.first), max(mention.stop, title.stop)
            mention = Found(first, stop, p.Zoned(mention.part, title.zones))
        elif stray and mention.needs_a_zone:
            mention = Found(mention.first, mention.stop, p.Zoned(mention.part, stray[0], stated=False), mention.item)
        zoned.append(mention)
    return zoned


def _is_beside(mention: Found, title: Title, context: Context) -> bool:
    is_after = mention.stop <= title.first
    between = context.tokens.words[slice(mention.stop, title.first) if is_after else slice(title.stop, mention.first)]
    if len(between) > _MOST_BETWEEN or not mention.needs_a_zone:
        return False
    return all(word in "()," or not _LINKING.isdisjoint(context.language.vocabulary.of_word(word)) for word in between)


def _touches(mention: Found, title: Title) -> bool:
    return mention.first <= title.first <= mention.stop and tree.holds(mention.part, p.Clock)


def _is_about_clocks(title: Title, context: Context) -> bool:
    """With no word such as "time" in it, "Central America" is a place to go to."""
    words, vocabulary = context.tokens.words[title.first : title.stop], context.language.vocabulary
    signs = ("time", *(word for word in vocabulary.zone_words if len(word) > _LONGEST_LETTERS or not word.isascii()))
    return any(word.endswith(signs) or "ZONE_WORD" in vocabulary.of_word(word) for word in words)
