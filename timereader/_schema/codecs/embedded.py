"""Times inside a query or a task in words: Gmail and Slack operators, JQL, SQL, PromQL and the like.

No syntax is parsed. Each has literals that are spelled as arguments are, and the words or signs just before a literal
say which end of a window it is.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from timereader._core.names import purpose_of, words_of
from timereader._core.written import ISO_TIME
from timereader._schema.fields import Field
from timereader._schema.slots import Side, Slot

MAX_TEXT = 20_000
_UNIT = r"(?:second|minute|hour|day|week|month|year)"
_LITERAL = re.compile(
    rf"""(?P<date>{ISO_TIME.pattern}|\d{{4}}/\d\d?/\d\d?)
    |(?P<math>\bnow(?:[-+/][\d.]*[smhdwMQy])+\b|(?<=[=<>])\ ?["']?-\d+[a-z]+(?:@[a-z]+)?\b)
    |-\ ?interval\ ["']?(?P<count>\d+)["']?\ ?(?P<unit>{_UNIT})
    |["']-(?P<count2>\d+)\ (?P<unit2>{_UNIT})
    |(?:newer_than:|older_than:|\bago\()(?P<age>\d+[smhdwy])\b
    |\[(?P<range>\d+[smhdwy])\]""".replace("\n    |", "|").replace("\\ ", " "),
    re.ASCII | re.IGNORECASE,
)
# What stands before a literal: the end that it is, and whether its own day is in the window.
_OPERATORS: dict[str, tuple[Side | None, bool | None]] = {
    ">=": ("start", True), "ge": ("start", True), "since": ("start", True), "from": ("start", True),
    "between": ("start", True), "earliest": ("start", True), ">": ("start", None), "gt": ("start", None),
    "after": ("start", None), "<=": ("end", True), "le": ("end", True), "through": ("end", True),
    "<": ("end", False), "lt": ("end", False), "before": ("end", None), "until": ("end", None), "to": ("end", None),
    "latest": ("end", None), "..": ("end", None),
}  # fmt: skip
_OPERATOR = re.compile(
    r"(?:(?P<word>[a-z]+)\s*[:=]?|(?P<sign>[<>]=?|\.\.))\s*(?:(?:date|datetime|timestamp)\b)?[\s(\"'\[]*$",
    re.IGNORECASE,
)
_OPERATOR_REACH = 30
_UNIT_LETTERS = {"month": "M"}
_MOST_LITERALS = 8


def literals(field: Field) -> Iterator[Field]:
    """Each time in the text, as a field of its own whose slot says which end it is."""
    text, is_between = field.text[:MAX_TEXT], False
    for number, match in zip(range(_MOST_LITERALS), _LITERAL.finditer(text), strict=False):
        if field.slot.holds == "task" and not match["date"]:
            continue
        before = _OPERATOR.search(text[max(match.start() - _OPERATOR_REACH, 0) : match.start()])
        operator = (before["word"] or before["sign"]).lower() if before else ""
        bound, is_included = (
            ("end", True) if is_between and operator == "and" else _OPERATORS.get(operator, (None, None))
        )
        is_between = operator == "between"
        if not match["date"]:
            bound = bound or _bound_of_an_age(text, match)
        stem = {"start": ("from",), "end": ("to",), None: (str(number),)}[bound]
        slot = Slot(
            holds="time", stem=stem, bound=bound, is_included=is_included, purpose=purpose_of(words_of(operator))
        )
        yield replace(field, value=_as_an_argument(match), parent=field, slot=slot)


def _bound_of_an_age(text: str, match: re.Match[str]) -> Side:
    """A length back from now is where a window starts, unless the comparison before it says otherwise."""
    signs = re.findall("[<>]", text[max(match.start() - _OPERATOR_REACH, 0) : match.start()])
    return "end" if match[0].lower().startswith("older") or signs[-1:] == ["<"] else "start"


def _as_an_argument(match: re.Match[str]) -> str:
    if count := match["count"] or match["count2"]:
        unit = (match["unit"] or match["unit2"]).lower()
        return f"now-{count}{_UNIT_LETTERS.get(unit, unit[0])}"
    if match["age"]:
        # Gmail's m is a month.
        return f"now-{match['age'].replace('m', 'M') if ':' in match[0] else match['age']}"
    return f"now-{match['range']}" if match["range"] else match[0].strip(" \"'")
