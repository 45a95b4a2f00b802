"""Times inside a query or a task in words: Gmail and Slack operators, JQL, SQL, PromQL and the like.

No syntax is parsed. Each has literals, which are respelled as arguments are, and the words or signs just before a
literal say which end of a window it is.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from timereader._core.lengths import UNITS
from timereader._core.names import purpose_of, words_of
from timereader._core.written import ISO_TIME
from timereader._schema.fields import Field
from timereader._schema.inferred import unit_named
from timereader._schema.sent import Setting
from timereader._schema.slots import Side, Slot

MAX_TEXT = 20_000
_MAX_WORDS = 1000
_MOST_LITERALS = 8
_OPERATOR_REACH = 60

_UNIT = r"(?P<unit>second|minute|hour|day|week|month|year)s?\b"
_COUNT = r"(?P<count>\d{1,6})"
_TODAY = r"\b(?:current_date\b(?:\(\))?|curdate\(\)|today\(\))"
# With these, a query rounds or shifts its times in ways that only its own engine knows.
_CALCULATION = re.compile(
    r"trunc|eomonth|last_day|start of|startof(?:day|week|month|year)\(ago|\boffset \d+[a-z]", re.I
)


def _back(match: re.Match[str]) -> str:
    """So many units before now, or before today."""
    unit = unit_named(match["unit"])
    is_from_today = re.search(_TODAY, match.string[max(match.start() - 30, 0) : match.end() + 30], re.IGNORECASE)
    if is_from_today and unit in ("d", "w"):
        return f"{int(match['count']) * UNITS[unit].days}daysAgo"
    return f"now-{match['count']}{unit}"


def _jql_edge(match: re.Match[str]) -> str:
    unit = unit_named(match["unit"])
    step = f"{int(match['count']):+}{match['letter'] or unit}" if match["count"] else ""
    return f"now{step}/{unit}"


# Each kind of literal, and how an argument would spell it. Where two start at one place, the first counts.
_DATES = re.compile(rf"{ISO_TIME.pattern}|\d{{4}}/\d\d?/\d\d?", re.ASCII | re.IGNORECASE)
_RANGE = re.compile(r"\[(?P<count>\d{1,6})(?P<letter>[smhdw])(?::\w{0,8})?\]")
_RELATIVE: list[tuple[re.Pattern[str], Callable[[re.Match[str]], str]]] = [
    (re.compile(pattern, re.ASCII | re.IGNORECASE), spell)
    for pattern, spell in (
        (r"\bnow(?:[-+/][\d.]{0,9}[smhdwQy]){1,8}\b", lambda match: match[0]),
        (r"(?<=[=<>:]) ?[\"']?(-\d{1,6}[a-z]+(?:@[a-z]+)?)\b", lambda match: match[1]),
        (r"\bnow\(\) ?- ?(\d{1,6}[smhdw])\b", lambda match: f"now-{match[1]}"),
        (r"\bago\((\d{1,6}[smhd])\)", lambda match: f"now-{match[1]}"),
        # Gmail's m is a month.
        (r"\b(?:newer|older)_than:(\d{1,6}[hdmy])\b", lambda match: f"now-{match[1].replace('m', 'M')}"),
        (rf"(?:{_TODAY} ?)?- ?interval [\"']?{_COUNT}[\"']? ?{_UNIT}", _back),
        (rf"\b\w{{0,9}}_?sub\([\w()]{{1,20}}, ?interval [\"']?{_COUNT}[\"']? ?{_UNIT}", _back),
        (rf"\bdate_?add\([\"']?{_UNIT}[\"']?, ?-{_COUNT}", _back),
        (rf"[\"']-{_COUNT} {_UNIT}", _back),
        (rf"\b{_COUNT} {_UNIT} ago\b", _back),
        (rf"\blast_n_{_UNIT}:{_COUNT}", _back),
        (rf"{_TODAY}(?: ?- ?(\d{{1,5}})\b|(?! ?[-+,]))", lambda match: f"{match[1] or 0}daysAgo"),
        (rf"\b(?:start|end)Of{_UNIT}\([\"']?(?:(?P<count>[+-]?\d{{1,4}})(?P<letter>[dwMy])?)?[\"']?\)", _jql_edge),
    )
]
# What stands before a literal: the end that it is, and whether its own day is in the window.
_OPERATORS: dict[str, tuple[Side | None, bool | None]] = {
    ">=": ("start", True), "ge": ("start", True), "since": ("start", True), "from": ("start", True),
    "between": ("start", True), "earliest": ("start", True), ">": ("start", None), "gt": ("start", None),
    "after": ("start", None), "<=": ("end", True), "le": ("end", True), "through": ("end", True),
    "<": ("end", False), "lt": ("end", False), "before": ("end", None), "until": ("end", None), "to": ("end", None),
    "latest": ("end", None), "stop": ("end", None), "..": ("end", None), "older_than": ("end", None),
}  # fmt: skip
_OPERATOR = re.compile(
    r"(?:\b(?P<word>[a-z]+)\s*[:=]?|(?P<sign>[<>]=?|\.\.))\s*"
    r"(?:(?:date|datetime|timestamp|now|getdate|current_timestamp)\b|[\s(),\"'\[])*$",
    re.IGNORECASE,
)


class _Literal(NamedTuple):
    start: int
    end: int
    spelled: str
    is_relative: bool = False


def literals(field: Field) -> Iterator[Field]:
    """Each time in the text, as a field of its own whose slot says which end it is."""
    text, is_between = field.text[:MAX_TEXT], False
    for number, literal in enumerate(_literals(text, field.slot.holds == "search")[:_MOST_LITERALS]):
        own = text[literal.start : literal.end].lower()
        operator = "older_than" if own.startswith("older_than") else _operator_before(text[: literal.start])
        closes_a_between = is_between and operator == "and"
        bound, is_included = ("end", True) if closes_a_between else _OPERATORS.get(operator, (None, None))
        is_between = operator == "between"
        if bound is None and literal.is_relative and not literal.spelled.endswith("daysAgo"):
            bound = "start"  # a length back from now is where a window starts
        if own.startswith(("startof", "endof")):
            is_included = own.startswith("endof") == (bound == "end")
        stem = {"start": ("from",), "end": ("to",), None: (str(number),)}[bound]
        purpose = purpose_of(words_of(operator))
        slot = Slot(holds="time", stem=stem, bound=bound, is_included=is_included, purpose=purpose)
        yield replace(field, value=literal.spelled, parent=field, slot=slot)


def phrases(field: Field, setting: Setting) -> Iterator[Field]:
    """Each time in a task that is given in words."""
    quotes = setting.reader.quotes_in(field.text) if len(field.text) <= _MAX_WORDS else []
    for number, quote in enumerate(quotes[:_MOST_LITERALS]):
        yield replace(field, value=quote, parent=field, slot=Slot(holds="timely", stem=(str(number),)))


def _literals(text: str, is_a_query: bool) -> list[_Literal]:
    found = [_Literal(*match.span(), match[0]) for match in _DATES.finditer(text)]
    if is_a_query and not _CALCULATION.search(text):
        found += [
            _Literal(*match.span(), spell(match), True) for kind, spell in _RELATIVE for match in kind.finditer(text)
        ]
        # Of PromQL's ranges, the shorter ones are the steps of rates.
        ranges = _RANGE.finditer(text)
        if longest := max(ranges, key=lambda match: int(match["count"]) * UNITS[match["letter"]], default=None):
            found.append(_Literal(*longest.span(), f"now-{longest['count']}{longest['letter']}", True))
    kept: list[_Literal] = []
    for literal in sorted(found, key=lambda literal: literal.start):
        if not kept or literal.start >= kept[-1].end:
            kept.append(literal)
    return kept


def _operator_before(text: str) -> str:
    match = _OPERATOR.search(text[-_OPERATOR_REACH:])
    return (match["word"] or match["sign"]).lower() if match else ""
