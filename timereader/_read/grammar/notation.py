"""Reading the .words and .rules files of locales/. docs/languages.md describes the notation."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_HEADER = re.compile(r"(\w+):")
_ATOM = r'(?:"[^"]+"|\w+)'
_ELEMENT = re.compile(
    rf"\s*(?:(?P<glue>~)|\[(?P<flag>[\w:! ]+)\]|(?P<look>[<>]!?)?(?P<cut>\^)?(?:(?P<label>\w+):)?"
    rf"(?P<atoms>{_ATOM}|\({_ATOM}(?:\s*\|\s*{_ATOM})*\))(?P<optional>\?)?)"
)
_ATOMS = re.compile(_ATOM)


class GrammarError(ValueError):
    """A fault in a language's files, with its file and line."""


class Line(NamedTuple):
    category: str
    body: str
    expression: str
    where: str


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
    """A file's entries, each under the `category:` line above it."""
    category, name = "", f"{path.parent.name}/{path.name}"
    for number, raw in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        text = raw.strip()
        if not text or text.startswith("#"):
            continue
        if not raw[0].isspace() and (header := _HEADER.fullmatch(text)):
            category = header[1]
            continue
        where = f"{name}:{number}"
        if not category or not raw[0].isspace():
            raise GrammarError(f"{where}: expected a `category:` line, or an indented entry under one")
        body, _, expression = text.partition(" => ")
        yield Line(category, body.strip(), expression.strip(), where)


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
