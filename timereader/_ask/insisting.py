"""Putting to the person a time that a model sent again after the gate had turned it back."""

from calendar import isleap
from datetime import date, datetime
from itertools import islice
from typing import Literal

from timereader._ask import labels
from timereader._ask.catalog import Translator
from timereader._ask.questions import Question
from timereader._core import rrules
from timereader._core.turn import Ask, Choice, Value
from timereader._resolve.candidate import Candidate

InsistedCode = Literal["ask.insisted", "ask.insisted.remove", "ask.insisted.unusable"]
_SHOWN_OCCURRENCES = 3
_LAST_YEARS = range(9990, 9950, -1)


def insisted_question(code: InsistedCode, label: str, translator: Translator) -> Question:
    """A time that cannot be used gets no yes or no."""
    answers = () if code == "ask.insisted.unusable" else ("label.yes", "label.no")
    choices = tuple(Choice(id=str(number), label=translator.say(key)) for number, key in enumerate(answers, 1))
    return Question(Ask(about="insisted", code=code, question=translator.say(code, time=label), choices=choices), [])


def label_of(value: Value, has_day: bool, now: datetime, translator: Translator) -> str | None:
    """In the person's language. A repeat is shown by its first occurrences, and is None if it has none."""
    if value.rrule:
        starts = _first_occurrences(value.rrule.rpartition("RRULE:")[2], (value.start or now).replace(tzinfo=None))
        label = labels.moment_label if value.start or "BYHOUR" in value.rrule else labels.day_label
        listed = "; ".join(label(start, translator.locale) for start in starts)
        return f"{listed}; …" if starts else None
    if not (has_day or value.duration):
        edges = (value.start, value.end) if value.kind == "span" else (value.start,)
        return " – ".join(labels.clock_label(edge, translator.locale) for edge in edges if edge)
    edge = value.start if value.kind == "point" and value.grain == "minute" else None
    candidate = Candidate(value.start, value.end, value.grain, {}, value.kind, edge, duration=value.duration)
    return labels.label(candidate, value.zone or "UTC", translator)


def _first_occurrences(rule: str, start: datetime) -> list[datetime]:
    """dateutil seeks a day that never comes until the year 9999, so it is given a like year shortly before that."""
    if rule.startswith(("FREQ=SECONDLY", "FREQ=MINUTELY", "FREQ=HOURLY")) and ";BY" in rule:
        return []
    year = next(year for year in _LAST_YEARS if _calendar(year) == _calendar(start.year))
    found = islice(rrules.wall_times(rrules.without_its_end(rule), start.replace(year=year)), _SHOWN_OCCURRENCES)
    return [time.replace(year=time.year - year + start.year) for time in found if (time.month, time.day) != (2, 29)]


def _calendar(year: int) -> tuple[int, bool, bool]:
    return date(year, 1, 1).weekday(), isleap(year), isleap(year + 1)
