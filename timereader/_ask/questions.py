"""Choosing the one question that settles the most."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from timereader import parts as p
from timereader._ask import labels
from timereader._ask.catalog import Translator
from timereader._core.turn import Ask, Choice
from timereader._resolve.candidate import Candidate, Fork
from timereader._settle.outcome import Outcome, Said
from timereader._settle.removal import branches

_OFFERED_WHOLE = 4
# A week's days. A longer list is slower to read than the day is to say.
_MAX_CHOICES = 7
_MAX_QUOTE = 120
# Unicode's Bidi_Control characters. One in a quote could reorder the question around it.
_DIRECTION_CONTROLS = dict.fromkeys((0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)))
_FIRST_EVENING_HOUR = 5


class Question(NamedTuple):
    """An ask, and the candidates behind each of its choices. A "no" has none."""

    ask: Ask
    groups: list[list[Candidate]]


def quotable(words: str) -> str:
    """A person's words, on one line and short enough to quote."""
    line = " ".join(words.translate(_DIRECTION_CONTROLS).split())
    return line if len(line) <= _MAX_QUOTE else line[: _MAX_QUOTE - 1] + "…"


def _choices(texts: list[str]) -> tuple[Choice, ...]:
    return tuple(Choice(id=str(number), label=text) for number, text in enumerate(texts, 1))


def zone_question(code: str, options: tuple[str, ...], quote: str, now: datetime, translator: Translator) -> Question:
    code = "ask.zone.narrow" if options else code
    choices = _choices([labels.zone_label(zone, now, translator.locale) for zone in options])
    return Question(
        Ask(
            about="zone",
            code=code,
            question=translator.say(code, len(options), quote=quotable(quote)),
            choices=choices,
        ),
        [],
    )


def time_question(index: int, said: Said, outcome: Outcome, zone: str, translator: Translator) -> Question:
    found = outcome.candidates
    values = {"quote": quotable(said.words or said.reading.quote)}
    forks = branches(found)
    groups = [[candidate] for candidate in found]
    is_too_many = len(found) > _OFFERED_WHOLE and bool(forks)
    texts = [] if is_too_many else _whole_labels(found, forks, zone, translator)
    if outcome.reason:
        about, code = "unreadable", _unreadable_code(said, outcome.reason, values, translator)
        # What was understood is a fragment, and no choice.
        groups, texts = [], []
    elif len(found) == 1:
        about = outcome.doubt or "confirm"
        code = "ask.reference.none" if about == "reference" else "ask.confirm"
        values["time"] = texts[0]
        groups, texts = [found, []], [translator.say("label.yes"), translator.say("label.no")]
    else:
        fork = next(iter(forks), ("meaning", ""))
        if is_too_many:
            # The best question leaves the fewest candidates, whatever its answer is.
            fork = min(forks, key=lambda fork: max(map(len, _split(found, fork, forks[fork]))))
            groups = _split(found, fork, forks[fork])
            texts = _group_labels(groups, fork, zone, translator)
        elif fork[0] == "meaning" and (half := _shared_half(found, forks)):
            fork, groups = half, _split(found, half, forks[half])
            texts = _group_labels(groups, fork, zone, translator)
        if fork[0] == "meaning" and _differ_in_the_day_alone(found):
            fork = ("day", "")
        about, code = fork[0], _code(fork, forks.get(fork, []))
    if len(groups) > _MAX_CHOICES:
        groups, texts = [], []
    ask = Ask(
        about=about, code=code, question=translator.say(code, 1, **values), choices=_choices(texts), mention=index
    )
    return Question(ask, groups)


def _shared_half(found: list[Candidate], forks: dict[Fork, list[str]]) -> Fork | None:
    """The question of am or pm, if every reading has it."""
    for fork in forks:
        if fork[0] == "meridiem" and all(fork in candidate.picks for candidate in found):
            return fork
    return None


def _differ_in_the_day_alone(found: list[Candidate]) -> bool:
    hours_and_lengths = set()
    for candidate in found:
        if candidate.start is None:
            return False
        length = candidate.end - candidate.start if candidate.end else None
        hours_and_lengths.add((candidate.start.time(), length))
    return len(hours_and_lengths) == 1


def _unreadable_code(said: Said, reason: str, values: dict[str, str], translator: Translator) -> str:
    part = said.reading.parts
    if reason in ("partial", "event", "negated"):
        if not (isinstance(part, p.Unclear) and part.read and part.unread):
            return "ask.unreadable.vague"
        values.update(read=quotable(part.read), unread=quotable(part.unread))
    return code if translator.knows(code := f"ask.unreadable.{reason}") else "ask.unreadable"


def _code(fork: Fork, taken: list[str]) -> str:
    about, subject = fork
    if about == "clock_change":
        return "ask.clock_change.skipped" if "later" in taken else "ask.clock_change.repeated"
    if about == "meridiem" and int(subject.partition(":")[0]) % 12 < _FIRST_EVENING_HOUR:
        return "ask.meridiem.afternoon"
    return f"ask.{about}"


def _split(found: list[Candidate], fork: Fork, taken: list[str]) -> list[list[Candidate]]:
    return [[candidate for candidate in found if candidate.picks.get(fork, label) == label] for label in taken]


def _whole_labels(found: list[Candidate], forks: dict[Fork, list[str]], zone: str, translator: Translator) -> list[str]:
    texts = []
    for candidate in found:
        places = [_place(fork, candidate, zone, translator) for fork in forks if fork in candidate.picks]
        texts.append(", ".join(filter(None, [labels.label(candidate, zone, translator), *places])))
    return texts


def _place(fork: Fork, candidate: Candidate, zone: str, translator: Translator) -> str:
    """The country or city that tells a branch from the others, where its letters may not."""
    if fork[0] == "region":
        return labels.region_label(candidate.picks[fork], translator.locale)
    return (
        labels.city_label(candidate.zone or zone, translator.locale)
        if fork[0] in ("zone_abbreviation", "place")
        else ""
    )


def _group_labels(groups: list[list[Candidate]], fork: Fork, zone: str, translator: Translator) -> list[str]:
    """The shortest wording that is the same inside each group and differs between them."""
    locale = translator.locale
    wordings: list[Callable[[datetime], str]] = [
        lambda instant: labels.day_label(instant, locale),
        lambda instant: labels.clock_label(instant, locale),
        lambda instant: labels.skeleton("MMMMd", instant, locale),
        lambda instant: labels.skeleton("y", instant, locale),
    ]
    examples = [next(candidate for candidate in group if fork in candidate.picks) for group in groups]
    if fork[0] in ("region", "zone_abbreviation", "place"):
        places = [_place(fork, example, zone, translator) for example in examples]
        if all(places):
            return places
    for wording in wordings:
        said = [
            {wording(edge) for candidate in group if (edge := candidate.start or candidate.end)} for group in groups
        ]
        if all(len(texts) == 1 for texts in said) and len(set().union(*said)) == len(groups):
            return [texts.pop() for texts in said]
    return [f"{labels.label(example, zone, translator)}, …" for example in examples]
