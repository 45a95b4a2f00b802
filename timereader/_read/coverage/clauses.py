"""Accounting for each mention's clause. What is left over and could change a mention makes it unclear."""

from typing import Literal

from timereader import parts as p
from timereader._core import tree
from timereader._read.coverage.found import Found
from timereader._read.coverage.leftovers import Leftovers
from timereader._read.coverage.titles import is_a_title
from timereader._read.grammar.kinds import Kind
from timereader._read.grammar.tokens import Tokens, is_unspaced
from timereader._read.parse.context import Context

_MAX_TAIL = 5
_MAX_UNSPACED_TAIL = 8
_FOR = frozenset({"FOR"})


def accounted_for(found: list[Found], covered: set[int], context: Context) -> list[Found]:
    """`covered` are the tokens of mentions, and of phrases that are known to be no time."""
    leftovers, tokens = Leftovers(context, covered), context.tokens
    guarded: list[Found] = []
    for index, mention in enumerate(found):
        if is_a_title(mention, context):
            continue
        low = guarded[-1].stop if guarded else 0
        high = found[index + 1].first if index + 1 < len(found) else len(tokens.words)
        if isinstance(mention.part, p.Unclear):
            mention = _with_its_words(mention, low, high, covered, context)
        else:
            first, stop = max(leftovers.reach(mention, -1), low), leftovers.reach(mention, 1)
            if (first, stop) != (mention.first, mention.stop):
                mention = mention.widened(first, stop, p.Unclear(_reason_for(mention), mention.part), tokens)
            elif _takes_a_number_from_the_next_line(mention, context):
                mention = Found(first, stop, p.Unclear("doubt", mention.part))
        if guarded and _belong_together(guarded[-1], mention, leftovers, context):
            mention = _joined(guarded.pop(), mention, tokens)
        guarded.append(mention)
    return guarded


def _joined(left: Found, right: Found, tokens: Tokens) -> Found:
    """Two halves as one unclear mention. Where one of them gives the day, an answer need not say it again."""
    days = [
        each
        for each in (left, right)
        if not (tree.holds(each.part, (p.Unclear, p.Duration)) or tree.is_time_of_day(each.part))
    ]
    read, part = (days[0], days[0].part) if len(days) == 1 else (left, None)
    return read.widened(left.first, right.stop, p.Unclear(_reason_for(left, right), part), tokens)


def _reason_for(*halves: Found) -> Literal["unsupported", "partial"]:
    """A date of another calendar is told as that, whatever stands beside it."""
    nodes = (node for half in halves for node in tree.walk(half.part))
    is_unsupported = any(isinstance(each, p.Unclear) and each.reason == "unsupported" for each in nodes)
    return "unsupported" if is_unsupported else "partial"


def _takes_a_number_from_the_next_line(mention: Found, context: Context) -> bool:
    last = mention.stop - 1
    return last > mention.first and context.tokens.starts_line(last) and context.tokens.words[last].isdigit()


def _with_its_words(mention: Found, low: int, high: int, covered: set[int], context: Context) -> Found:
    """Completes what a rule marked unclear with the words that were and were not read."""
    item, reason = mention.item, mention.part
    assert isinstance(reason, p.Unclear)
    if item is None or reason.reason not in ("partial", "event", "negated"):
        return mention
    valued = (child for child in item.children if child.value is not True)
    read = max(valued, key=lambda child: child.stop - child.first, default=None)
    first, stop = mention.first, mention.stop
    if "open_right" in item.kind:
        stop = _clause_reach(stop, high, 1, covered, context)
    if "open_left" in item.kind:
        first = _clause_reach(first, low, -1, covered, context)
    if read is None:
        return Found(first, stop, reason)
    return Found(read.first, read.stop, reason).widened(first, stop, reason, context.tokens)


def _clause_reach(boundary: int, limit: int, way: int, covered: set[int], context: Context) -> int:
    """The far end of the few words that name an event, such as "the second standup"."""
    position = boundary
    while position != limit:
        index = position if way > 0 else position - 1
        most = _MAX_UNSPACED_TAIL if is_unspaced(context.tokens.words[index]) else _MAX_TAIL
        if abs(position - boundary) >= most or index in covered or context.is_clause_end(index):
            break
        position += way
    return position


def _belong_together(left: Found, right: Found, leftovers: Leftovers, context: Context) -> bool:
    """Whether only small words lie between two mentions, as between the halves of one phrase that no rule joined."""
    one, other = (tree.core(getattr(each.part, "part", None) or each.part) for each in (left, right))
    # In "a weekly sync on Tuesdays" the first says nothing without the second.
    is_its_frequency = isinstance(one, p.Every) and (tree.holds(other, p.Every) or tree.cycle(other) in (1, 7))
    between = leftovers.between(left.stop, right.first, plain_words=is_its_frequency)
    if between is None:
        is_slashed = context.tokens.words[left.stop : right.first] == ["/"]
        return is_slashed and isinstance(one, p.Duration) != isinstance(other, p.Duration)
    classes = frozenset[str]().union(*between)
    is_alike = tree.size(one) == tree.size(other) and type(one) is type(other)
    if "CORRECTING" in classes:
        return is_alike or tree.is_time_of_day(one) == tree.is_time_of_day(other) or tree.holds(one, p.Clock)
    if len(between) <= 1 and _goes_on(one, other, classes):
        return True
    lengths = [each for each, part in ((left, one), (right, other)) if isinstance(part, p.Duration)]
    if len(lengths) == 2 and classes.isdisjoint(("SOFT", "RANGING")):
        return not between or (isinstance(one, p.Duration) and isinstance(other, p.Duration) and one.unit != other.unit)
    if not classes.isdisjoint(("LISTING", "SOFT")) and "RANGING" not in between[-1]:
        return False
    if ("RANGING" in classes or (is_alike and between)) and context.has_cue(
        "move", context.sentence(left.first, right.stop)
    ):
        return False
    if len(lengths) == 1:
        # "For two hours tomorrow" is a length and when it is. After a range, a length says it again.
        is_counted = "NUMBER" in leftovers.classes_of(lengths[0]) and classes.isdisjoint(("SMALL", "RANGING"))
        if len(between) <= 1 and _fits_in(other, one) and context.has_neighbour(_FOR, left.stop, is_ahead=True):
            return False
        return not (is_counted or isinstance(one, p.Range)) or tree.holds(other, p.Bound)
    return bool(between) or not is_alike


def _fits_in(length: p.Part, time: p.Part) -> bool:
    """As two hours do in a day or an afternoon, where they have no start of their own."""
    is_open = not tree.holds(time, (p.Clock, p.Every, p.Unclear))
    return is_open and isinstance(length, p.Duration) and tree.length_in_days(length) < 1


def _goes_on(one: p.Part, other: p.Part, between: Kind) -> bool:
    """Whether the second is the rest of the first, even across an "and" or a comma."""
    if isinstance(other, p.Duration):
        # "2 hours ago and 15 minutes"; "15 o'clock 30 minutes".
        if isinstance(one, p.Shift) and (not between or "LISTING" in between):
            return tree.length_in_days(other) < tree.UNIT_DAYS[one.by.unit]
        return isinstance(one, p.Clock) and not between and tree.length_in_days(other) < tree.UNIT_DAYS["hour"]
    if isinstance(one, p.Weekday):
        return "SOFT" in between and isinstance(tree.factors(other)[0], p.Date)
    is_weekly = tree.holds(one, p.Every) and tree.holds(one, p.Weekday) and not tree.holds(one, (p.Clock, p.DayPart))
    return (
        is_weekly
        and not between.isdisjoint(("LISTING", "SOFT"))
        and tree.holds(other, p.Weekday)
        and not tree.holds(other, (p.Step, p.Rel, p.Date))
    )
