"""The words beside a mention that no mention took, and whether any of them could change it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from timereader import parts as p
from timereader._core import tree
from timereader._read.coverage.found import Found
from timereader._read.coverage.hangul import HangulWords
from timereader._read.grammar.kinds import Kind
from timereader._read.grammar.tokens import CLAUSE_ENDS, is_hangul, is_unspaced
from timereader._read.parse.context import Context

# How many other words may lie between a mention and one that relates it to something else.
_REACH = 3
_UNSPACED_WORD = 0.5
_MOST_STEPS = 14
_NEAR = 12
_LONGEST_NUMBER = 12
_LONGEST_SUFFIX = 4
_JOINERS = frozenset(".:/-,'")
# A clause may go on past these: "Fri., 1700".
_SOFT_ENDS = frozenset(",.(:、")
_NUMBER, _END = frozenset({"NUMBER", "digits"}), frozenset({"END"})
_SOFT_END, _TAKEN = frozenset({"END", "SOFT"}), frozenset({"END", "TAKEN"})
_TIME_WORD = frozenset({"TIME_WORD"})
_TIMELY = frozenset({"DAY_WORD", "TIME_WORD"})
# A time word is bound to a mention across these.
_SMALL = frozenset({"BRIDGE", "SMALL", "RANGING", "LISTING"})
_WEIGHTLESS = _SMALL | {"PADDING"}
_LINKING = _SMALL | {"SOFT", "CORRECTING"}
_FUNCTION_WORDS = _TIMELY | _SMALL | {"END", "PADDING", "RELATING", "TIME_WORD_BEFORE", "TIME_WORD_AFTER"}
_INERT = _SMALL | {"END", "SOFT", "PADDING", "HARMLESS", "COUNTED", "NUMBER_JOB", "CORRECTING"}
_CLOCK_OR_DATE = re.compile(r"(?:[01]\d|2[0-3])[0-5][05]|0\d[0-5]\d|[0-3]?\d[./:][0-5]?\d(?:[./]\d{0,4})?")
_STATUS_CODES = re.compile(r"[2-5]\d\ds")  # "yesterday's 500s"
_ZONE_LIKE = re.compile(r"[A-Z]{1,3}[SD]T")


class Step(NamedTuple):
    """A word, a listed phrase, or a number with all that is glued to it."""

    first: int
    stop: int
    classes: Kind


def _opens_a_period(pair: list[Step]) -> bool:
    """As the "last" of "last year" does."""
    return (
        "TIME_WORD_BEFORE" in pair[0].classes and "TIME_WORD" in pair[1].classes and "HARMLESS" not in pair[1].classes
    )


def _binds(step: Step) -> bool:
    """The "de" of "a mediados de mayo" does, though it also means "from"."""
    return "LISTING" not in step.classes and ("SMALL" not in step.classes or "BRIDGE" in step.classes)


class Leftovers:
    """`covered` are the tokens of mentions, and of phrases that are known to be no time."""

    def __init__(self, context: Context, covered: set[int]) -> None:
        self._context, self._tokens, self._covered = context, context.tokens, covered
        self._vocabulary, self._plain = context.language.vocabulary, context.plain_words

    def steps(self, boundary: int, way: int) -> Iterator[Step]:
        """Outward from a boundary between tokens. The last is always the clause's end."""
        tokens = self._tokens
        for _ in range(_MOST_STEPS):
            index = boundary if way > 0 else boundary - 1
            if not 0 <= index < len(tokens.words) or (tokens.has_lines and tokens.starts_line(boundary)):
                break
            if index in self._covered:
                yield Step(boundary, boundary, _TAKEN)
                return
            counting = self._counting(index, way) if self._vocabulary.has_counters else None
            classes, length = counting or self._classes(index, way)
            if classes is _END:
                break
            far = boundary + way * length
            yield Step(boundary, far, classes) if way > 0 else Step(far, boundary, classes)
            boundary = far
        yield Step(boundary, boundary, _END)

    def _classes(self, index: int, way: int) -> tuple[Kind, int]:
        words = self._plain
        word = words[index]
        if word.isdigit():
            return _NUMBER, self._glued_length(index, way)
        classes, length = self._vocabulary.at(words, index, way, self._covered)
        if classes and is_hangul(word):
            classes, length = HangulWords(self._context, self._covered).whole(index, way, classes, length)
        if "CLAUSE_BREAK" in classes or (length == 1 and word in CLAUSE_ENDS and self._context.is_clause_end(index)):
            return _SOFT_END if word in _SOFT_ENDS else _END, length
        if way < 0 and length == 1 and words[index - 1].isdigit() and self._is_a_suffix(index):
            return _NUMBER, 1 + self._glued_length(index - 1, way)
        is_zone_like = word.endswith(("st", "dt")) and _ZONE_LIKE.fullmatch(self._tokens.quote(index, index + 1))
        return _TIMELY if is_zone_like and not self._tokens.text.isupper() else classes, length

    def _counting(self, index: int, way: int) -> tuple[Kind, int] | None:
        """Where characters are tokens: 二十五 is one number, and with a counter of time it is a time word."""
        words, at, found = self._plain, index, list[Kind]()
        while 0 <= at < len(words) and at not in self._covered and len(found) < _LONGEST_NUMBER:
            classes, length = self._classes(at, way)
            is_counter = "TIME_COUNTER" in classes and "HARMLESS" not in classes
            if is_counter and way > 0 and found:
                return _TIME_WORD, at + length - index
            if "NUMBER" not in classes and not (is_counter and way < 0 and not found):
                break
            found.append(classes)
            at += way * length
        if len(found) < 2 or "digits" in found[0]:
            return None
        return found[0] if "NUMBER" in found[0] else _TIME_WORD, abs(at - index)

    def _is_a_suffix(self, index: int) -> bool:
        """As the h of 15h is."""
        words = self._tokens.words
        is_short = words[index][0].isalpha() and len(words[index]) <= _LONGEST_SUFFIX and not is_unspaced(words[index])
        return (
            is_short and self._tokens.is_glued(index) and words[index - 1].isdigit() and index - 1 not in self._covered
        )

    def _glued_length(self, index: int, way: int) -> int:
        words, at = self._tokens.words, index + way
        while 0 <= at < len(words) and abs(at - index) < _LONGEST_NUMBER and at not in self._covered:
            is_piece = words[at].isdigit() or words[at] in _JOINERS or (way > 0 and self._is_a_suffix(at))
            is_piece = is_piece and (words[at] != "," or self._context.joins_digits(at))
            if not (is_piece and self._tokens.is_glued(at + (way < 0))):
                break
            at += way
        while not words[at - way][0].isalnum():
            at -= way
        return abs(at - index)

    def between(self, stop: int, first: int, plain_words: int = 0) -> list[Kind] | None:
        """The classes of the words from one mention to the next; None if more than so many are not small ones."""
        found: list[Kind] = []
        for step in self.steps(stop, 1):
            if step.first == first:
                return None if self._tokens.starts_line(first) else found
            plain_words -= step.classes.isdisjoint(_LINKING)
            if plain_words < 0 or len(found) > _REACH or step.classes in (_END, _TAKEN):
                break
            found.append(step.classes)
        return None

    def classes_of(self, mention: Found) -> Kind:
        """Those of its own words, had they been left over."""
        words, own = self._plain, range(mention.first, mention.stop)
        each = (_NUMBER if words[at].isdigit() else self._vocabulary.of_word(words[at]) for at in own)
        return frozenset[str]().union(*each)

    def reach(self, mention: Found, way: int) -> int:
        """The far boundary of the words on one side that could change the mention; its own, if there are none."""
        reached = mention.stop if way > 0 else mention.first
        beyond = self._plain[reached : reached + 2] if way > 0 else self._plain[max(reached - 2, 0) : reached]
        if not beyond or (len(beyond) == 1 and beyond[0] in CLAUSE_ENDS):
            return reached
        if attached := self._attached(mention, way):
            return reached + way * attached
        if self._is_plainly_clear(mention, way):
            return reached
        steps = list(self.steps(reached, way))
        distance, is_apart = 0.0, False
        for at, step in enumerate(steps[:-1]):
            classes = step.classes
            if "END" in classes:
                if distance or is_apart:
                    break
                is_apart = True
            elif is_apart and classes.isdisjoint(_SMALL) and not self._is_all_time(steps[at:], way):
                break
            elif "HARMLESS" not in classes and self._changes(mention, steps[: at + 2], way, distance):
                reached, distance = self._far_end(steps[at:], way), 0
            elif classes.isdisjoint(_WEIGHTLESS) and not (way > 0 and _opens_a_period(steps[at : at + 2])):
                distance += _UNSPACED_WORD if is_unspaced(self._tokens.words[step.first]) else 1
                if distance > _REACH:
                    break
        return reached

    def _attached(self, mention: Found, way: int) -> int:
        """How many tokens a mark ties to it: the P3D of 2026-07-01/P3D, or the 3 of "3. Juli"."""
        words, is_glued = self._plain, self._tokens.is_glued
        mark = mention.stop if way > 0 else mention.first - 1
        if not 0 < mark < len(words) - 1 or words[mark] not in "/.[-" or not is_glued(mark):
            return 0
        if words[mark] == "-" and not (way > 0 and isinstance(mention.part, p.Date)):
            return 0
        if words[mark] == ".":
            is_a_day = way < 0 and words[mark - 1].isdigit() and len(words[mark - 1]) <= 2
            return 2 if is_a_day and isinstance(mention.part, p.Date) and not mention.part.day else 0
        beyond = [at for at in (mark + way, mark + 2 * way) if 0 <= at < len(words) and is_glued(at + (way < 0))]
        is_tied = any(words[at].isdigit() or words[at] == "/" for at in beyond) and beyond[0] == mark + way
        return 1 + len(beyond) if is_tied and is_glued(mark + 1) and self._covered.isdisjoint(beyond) else 0

    def _is_plainly_clear(self, mention: Found, way: int) -> bool:
        """The usual case, found quickly: small words lead to a plain one, and nothing that reaches far is near."""
        boundary, far_reaching = mention.stop if way > 0 else mention.first, self._vocabulary.far_reaching
        near = self._plain[boundary : boundary + _NEAR] if way > 0 else self._plain[max(boundary - _NEAR, 0) : boundary]
        if far_reaching is None or not far_reaching.isdisjoint(near):
            return False
        for step in self.steps(boundary, way):
            if not step.classes <= _INERT:
                return step.classes is _TAKEN
            if step.classes.isdisjoint(_SMALL) and "END" not in step.classes:
                is_qualified = way < 0 and self._qualifies(tree.core(mention.part), step, mention)
                return "PADDING" not in step.classes and not is_qualified
        return True

    def _far_end(self, steps: list[Step], way: int) -> int:
        """A word that relates the mention to something is quoted with that thing."""
        last = steps[0]
        if way > 0 and not last.classes.isdisjoint(("RELATING", "RANGING")):
            last = next((each for each in steps[1:4] if "BRIDGE" not in each.classes), last)
            last = steps[0] if "END" in last.classes else last
        return last.stop if way > 0 else last.first

    def _is_all_time(self, steps: list[Step], way: int) -> bool:
        """Whether a piece that a comma sets apart is about time. A small number there is as likely a count."""
        piece = steps[: next(at for at, each in enumerate(steps) if "END" in each.classes)]
        opening = next((each.classes for each in piece if "PADDING" not in each.classes), _END)
        if way > 0 and not opening.isdisjoint(("RELATING", "TIME_WORD_AFTER")):
            return True
        telling = [each for each in piece if each.classes & _TIMELY or self._is_shaped(each)]
        return bool(telling) and all(each.classes & _FUNCTION_WORDS or "NUMBER" in each.classes for each in piece)

    def _is_shaped(self, step: Step) -> bool:
        """Whether a number is written as only times are: 0805, 19.09, 3pm."""
        if "digits" not in step.classes:
            return False
        words = self._tokens.words
        return bool(_CLOCK_OR_DATE.fullmatch("".join(words[step.first : step.stop]))) or "TIME_SUFFIX" in self._suffix(
            step
        )

    def _suffix(self, number: Step) -> Kind:
        return self._vocabulary.of_word(self._plain[number.stop - 1])

    def _changes(self, mention: Found, steps: list[Step], way: int, distance: float) -> bool:
        """About the last step but one. `distance` counts the plain words between it and the mention."""
        step, part = steps[-2], tree.core(mention.part)
        classes, is_length = step.classes, isinstance(part, p.Duration)
        if classes <= _INERT:
            return way < 0 and not is_length and self._qualifies(part, step, mention)
        # The words that give a bound or a range their sense do not reach across "and" or "for".
        is_next = not distance and all(map(_binds, steps[:-2]))
        if not distance and (classes & _TIMELY or ("NUMBER" in classes and not self._has_a_job(part, steps, way))):
            return True
        if is_next and way > 0 and ("TIME_WORD_AFTER" in classes or (is_length and "LENGTH_WORD_AFTER" in classes)):
            return True
        is_next = is_next and all("END" not in each.classes for each in steps[:-2])
        if is_next and way < 0 and ("LENGTH_WORD_BEFORE" if is_length else "TIME_WORD_BEFORE") in classes:
            return True
        if "PRONOUN" in classes and way < 0 and step.stop == mention.first and self._takes_a_determiner(mention):
            return True
        if way < 0 and "SHIFTING" in classes and (is_length or getattr(part, "side", None) == "until"):
            return True
        if is_length:
            return False
        if way > 0 and "OWNING" in classes and len(steps) == 2:
            # "Before tomorrow's standup" is not before tomorrow.
            return isinstance(part, p.Bound) or "RELATING" in next(self.steps(mention.first, -1)).classes
        if "DAY_WORD" in classes or ("digits" in classes and "TIME_SUFFIX" in self._suffix(step)):
            return True
        if "NEGATING" in classes and not self._is_over(mention):
            return True
        # An exact time is changed only by what comes before it, as in "after the show at 7", or by its zone.
        is_exact = tree.holds(part, (p.Clock, p.Range, p.Bound))
        if "ZONE_WORD" in classes and way > 0 and tree.holds(part, p.Clock):
            return 0 < distance <= 2 and len(steps) == distance + 2
        if "RELATING" in classes:
            return bool(distance or "SMALL" not in classes) if way < 0 else not (distance or is_exact)
        return "RELATING_AFTER" in classes and (way < 0 or not distance or not is_exact)

    def _takes_a_determiner(self, mention: Found) -> bool:
        """As "Friday" does. In "I need this tomorrow" and "I need this at 3", "this" is a thing."""
        is_placed = isinstance(tree.factors(tree.core(mention.part))[0], p.Rel | p.Shift | p.Bound)
        return not is_placed and self._vocabulary.of_word(self._plain[mention.first]).isdisjoint(_SMALL)

    def _is_over(self, mention: Found) -> bool:
        """ "It did not come yesterday" is about yesterday."""
        is_back = any(
            getattr(node, "offset", 0) < 0 or getattr(node, "sign", 0) < 0 for node in tree.walk(mention.part)
        )
        return is_back or self._context.tense(self._context.sentence(mention.first, mention.stop)) == "past"

    def _qualifies(self, part: p.Part, step: Step, mention: Found) -> bool:
        """Whether an unknown word makes a feast of a weekday, or another feast of a feast."""
        tokens, index = self._tokens, step.first
        if step.stop != mention.first or step.classes:
            return False
        if isinstance(part, p.Weekday):
            return tokens.words[index] in self._vocabulary.feast_words
        is_named = isinstance(tree.factors(part)[0], p.Named) and not self._context.language.capitalizes_nouns
        starts_sentence = not index or self._context.is_clause_end(index - 1) or tokens.starts_line(index)
        return is_named and not starts_sentence and tokens.quote(index, index + 1).istitle()

    def _has_a_job(self, part: p.Part, steps: list[Step], way: int) -> bool:
        """Whether a number counts or names something else: "tomorrow 4 people", "room 12 tomorrow"."""
        number, beyond = steps[-2:]
        words = self._tokens.words
        if _STATUS_CODES.fullmatch("".join(words[number.first : number.stop])):
            return True
        is_counted = way > 0 and "COUNTED" in beyond.classes
        if self._is_shaped(number) and "/" in words[number.first : number.stop] and not is_counted:
            return False
        before = beyond if way < 0 else steps[-3] if len(steps) > 2 else None
        is_dated = way < 0 and len(steps) > 2 and "BRIDGE" in steps[-3].classes and tree.size(part) > 1
        is_dated = is_dated or (
            way < 0 and len(steps) > 2 and "RANGING" in steps[-3].classes and "digits" in number.classes
        )
        if is_counted or (before and "NUMBER_JOB" in before.classes and not is_dated):
            is_measured = way > 0 and "TIME_WORD" in beyond.classes
            return not (is_measured or ("digits" in number.classes and "TIME_SUFFIX" in self._suffix(number)))
        if way < 0 and self._tokens.is_glued(number.first) and words[number.first - 1].isascii():
            return words[number.first - 1].isalpha()
        if is_dated or self._is_shaped(number):
            return False
        if "digits" in number.classes and words[number.stop - 1][0].isalpha() and not self._suffix(number):
            return True
        return not (beyond.classes & _FUNCTION_WORDS or "NUMBER" in beyond.classes)
