"""Reading the .words and .rules files of locales/. docs/languages.md describes the notation."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_HEADER = re.compile(r"(\w+(?: \w+)*):(?: +(.*))?")
_NAME = re.compile(r" \[as (\w+)\]")
_SERIES = re.compile(r"(-?\d+)\.\.(-?\d+)")
_SERIES_STEPS = (1, -1, 10, 100)
_ATOM = r'(?:"[^"]+"|\w+)'
_ELEMENT = re.compile(
    rf"\s*(?:(?P<glue>~)|\[(?P<flag>[\w:! ]+)\]|(?P<look>[<>]!?)?(?P<cut>\^)?(?:(?P<label>\w+):)?"
    rf"(?P<atoms>{_ATOM}|\({_ATOM}(?:\s*\|\s*{_ATOM})*\))(?P<optional>\?)?)"
)
_ATOMS = re.compile(_ATOM)


class GrammarError(ValueError):
    """A fault in a language's files, with its file and line."""


class Line(NamedTuple):
    """`name` is that by which a later file may drop it."""

    category: str
    body: str
    expression: str
    where: str
    name: str = ""


class Look(NamedTuple):
    """A test of the words just outside a match."""

    is_ahead: bool
    is_wanted: bool
    symbols: frozenset[str]


class Element(NamedTuple):
    """One slot of a pattern. A quoted atom is a word; any other is a category."""

    atom: str
    label: str = ""
    is_glued: bool = False
    is_cut: bool = False


Variant = tuple[Element, ...]


class Pattern(NamedTuple):
    slots: list[list[Element | None]]
    looks: tuple[Look, ...]
    flags: tuple[str, ...]


def lines(path: Path) -> Iterator[Line]:
    """A file's entries, once for each category of the header that they stand on or under."""
    categories: list[str] = []
    for number, raw in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        text = raw.strip()
        if not text or text.startswith("#"):
            continue
        where = f"{path.parent.name}/{path.name}:{number}"
        if not raw[0].isspace() and (header := _HEADER.fullmatch(text)):
            categories, text = header[1].split(), header[2]
        elif not categories or not raw[0].isspace():
            raise GrammarError(f"{where}: expected a `category:` line, or an indented entry under one")
        if text:
            yield from _entries(text, categories, where)


def _entries(text: str, categories: list[str], where: str) -> Iterator[Line]:
    body, _, expression = text.partition(" => ")
    name = named[1] if (named := _NAME.search(body)) else ""
    for category in categories:
        for phrases, value in _series(_NAME.sub("", body), expression, where):
            yield Line(category, phrases.strip(), value.strip(), where, name)


def _series(body: str, expression: str, where: str) -> list[tuple[str, str]]:
    """`one ; two ; three => 1..3` is three entries."""
    series = _SERIES.search(expression)
    if series is None:
        return [(body, expression)]
    items, first, last = body.split(" ; "), int(series[1]), int(series[2])
    step = next((step for step in _SERIES_STEPS if first + step * (len(items) - 1) == last), None)
    if step is None:
        raise GrammarError(f"{where}: {len(items)} items do not make the series {series[0]}")
    return [(item, _SERIES.sub(str(first + step * index), expression)) for index, item in enumerate(items)]


def without_dropped(entries: Iterable[Line]) -> list[Line]:
    """The entries, less those that a later `[drop] name` takes back."""
    kept: list[Line] = []
    for line in entries:
        if not line.body.startswith("[drop] "):
            kept.append(line)
            continue
        name = line.body.removeprefix("[drop] ")
        # Words, and a category that is a kind of another, are their own name.
        remaining = [each for each in kept if each.name != name and (each.category, each.body) != (line.category, name)]
        if len(remaining) == len(kept):
            raise GrammarError(f"{line.where}: there is no entry named {name!r} to take back")
        kept = remaining
    return kept


def pattern(line: Line) -> Pattern:
    slots: list[list[Element | None]] = []
    looks: list[Look] = []
    flags: list[str] = []
    is_glued = False
    position = 0
    while position < len(line.body):
        match = _ELEMENT.match(line.body, position)
        if not match:
            raise GrammarError(f"{line.where}: cannot read {line.body[position:].strip()!r}")
        position = match.end()
        if match["glue"]:
            is_glued = True
        elif match["flag"]:
            flags += match["flag"].split()
        elif look := match["look"]:
            looks.append(Look(look[0] == ">", "!" not in look, frozenset(_ATOMS.findall(match["atoms"]))))
        else:
            options: list[Element | None] = [
                Element(atom, match["label"] or atom, is_glued, bool(match["cut"]))
                for atom in _ATOMS.findall(match["atoms"])
            ]
            slots.append([*options, None] if match["optional"] else options)
            is_glued = False
    return Pattern(slots, tuple(looks), tuple(flags))
