"""Telling a person's own words from what they pasted beside them: code, logs, tables, quoted mail, a signature."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from timereader._core.locale import Locale
from timereader._text.blocks import are_code
from timereader._text.cues import Cued
from timereader._text.spans import without

# Inline code that holds more than words and a time, such as `a[10:15]`.
_INLINE_CODE = re.compile(r"```[^\n]{1,500}?```|`[^`\n]{0,200}[\[\](){}=_<>;$][^`\n]{0,200}`")
_LEVEL = r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL)\b"
_LOG = re.compile(
    rf"\W{{0,3}}(?:{_LEVEL}\W{{1,4}})?(?:\d{{4}}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{{2}} +\d\d? )?"
    r"\d\d:\d\d:\d\d\S{0,20} +\S"
    rf"|.{{0,40}}\d\d:\d\d.{{0,30}}{_LEVEL}|[\d.]{{7,15}} - \S+ \[\d"
    r"|\s+at [\w.$<>]+ ?\(|\s*File \".*\", line \d|Traceback \("
)
_ROW = re.compile(r"[^|\t]*[|\t][^|\t]*[|\t]|[^,]*(?:,[^ ,][^,]*){2}")
_HEADER = re.compile(r"[^\W\d][\w-]{1,12} ?[:：].*(?:@|\d{4})")
_LONGEST_MARKER = 200
_LONGEST_SIGNATURE = 12


class Pasted(NamedTuple):
    """Three views of one message, each with spaces in place of the rest, so that offsets stay true.

    `quoted` has the person's `own` words and what they may be pointing at: tables and quoted mail.
    """

    own: str
    quoted: str
    pasted: str


def split_pasted(text: str, locales: tuple[Locale, ...]) -> Pasted | None:
    """None if nothing was pasted, or nothing else was said."""
    lines = text.splitlines(keepends=True)
    kinds = list(_kinds(lines, locales))

    def view(*shown: str) -> str:
        return "".join(line if kind in shown else _blank(line) for line, kind in zip(lines, kinds, strict=True))

    own, quoted = without(_INLINE_CODE, view("own")), without(_INLINE_CODE, view("own", "quoted"))
    if own == text or not (any(map(str.isalpha, own)) or "`" in text):
        return None
    return Pasted(own, quoted, view("quoted", "machine"))


def _blank(line: str) -> str:
    return " " * (len(line) - 1) + ("\n" if line[-1] == "\n" else " ")


def _kinds(lines: list[str], locales: tuple[Locale, ...]) -> Iterator[str]:
    """For each line: "own", "quoted", "machine" or "signature"."""
    for kind, group in groupby(_kinds_by_line(lines, locales)):
        count = len(list(group))
        yield from [("quoted" if count > 1 else "own") if kind == "row" else kind] * count


def _kinds_by_line(lines: list[str], locales: tuple[Locale, ...]) -> Iterator[str]:
    rest, has_spoken = None, False
    for index, (line, is_code) in enumerate(zip(lines, are_code(lines), strict=True)):
        if is_code:
            yield "machine"
        elif line.lstrip().startswith(">"):
            yield "quoted"
        elif _LOG.match(line):
            yield "machine"
        elif opening := _opening(lines, index, locales) if has_spoken and rest != "quoted" else None:
            is_marked_below = next(filter(str.strip, lines[index + 1 : index + 4]), "").startswith(">")
            rest = None if is_marked_below else opening
            yield "signature" if is_marked_below else opening
        elif rest and not (rest == "signature" and line.upper().startswith(("PS", "P.S"))):
            yield rest
        else:
            has_spoken = has_spoken or bool(line.strip())
            yield "row" if _ROW.match(line) else "own"


def _opening(lines: list[str], index: int, locales: tuple[Locale, ...]) -> str | None:
    """What begins at a line and runs to the message's end, if anything does."""
    line = lines[index].strip()
    if not line or len(line) > _LONGEST_MARKER:
        return None
    if "@" in line and _HEADER.match(line) and any(map(_HEADER.match, lines[index + 1 : index + 3])):
        return "quoted"
    if (line[-1] in ":：" and any(map(str.isdigit, line))) or line.startswith("---"):
        return "quoted" if "wrote" in Cued(line, locales).cues else None
    if len(lines) - index > _LONGEST_SIGNATURE:
        return None
    if line == "--":
        return "signature"
    cued = Cued(line, locales)
    return "signature" if "sign_off" in cued.cues and cued.plain_words <= 1 else None
