"""Adding members to JSON text and changing none of its bytes: a number such as 1.10 would not survive a round trip."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\],]')
_LONGEST_INDENT = 200


class Edits(NamedTuple):
    """`added` are new members, by the key that each is to follow. `replaced` are new values, by their key."""

    added: dict[Any, tuple[str, object]]
    replaced: dict[Any, object]
    removed: set[Any]


class Members(dict[str, Any]):
    """An object as it was written. `written_keys` has a key as often as the text does."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.written_keys = [key for key, _ in pairs]
        self.edits = Edits({}, {}, set())


def parsed(text: str) -> tuple[object, list[Members]] | None:
    """The value, and its objects in the order in which they close; None if the text is no object or array."""
    objects: list[Members] = []

    def keep(pairs: list[tuple[str, Any]]) -> Members:
        objects.append(Members(pairs))
        return objects[-1]

    body = text.lstrip("\ufeff \t\r\n")
    try:
        return (json.loads(body, object_pairs_hook=keep), objects) if body.startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def with_members(text: str, objects: list[Members]) -> str:
    """The text with its objects' edits."""
    is_ascii = text.isascii()
    changes: list[tuple[int, int, str]] = []
    for members, spans in zip(objects, _member_spans(text), strict=True):
        changes += _changes(text, members, spans, is_ascii)
    pieces, reached = [], 0
    for start, end, new in sorted(changes):
        if start >= reached:  # else it lies inside a value that was replaced
            pieces += [text[reached:start], new]
            reached = end
    return "".join(pieces) + text[reached:]


def _changes(
    text: str, members: Members, spans: list[tuple[int, int]], is_ascii: bool
) -> Iterator[tuple[int, int, str]]:
    """Each stretch of one object's text that changes, with what takes its place."""

    def written(name: str, value: object) -> str:
        return json.dumps({name: value}, ensure_ascii=is_ascii)[1:-1]

    added, replaced, removed = members.edits
    last_places = {key: place for place, key in enumerate(members.written_keys)}
    has_kept_one = False
    for place, key in enumerate(members.written_keys if any(members.edits) else ()):
        opening, closing = spans[place]
        indent, start, end = _member_at(text, opening, closing)
        if key in removed:
            # It takes one comma with it.
            yield (opening - 1, end, "") if has_kept_one else (opening, closing + 1, "")
            continue
        has_kept_one = True
        if key in replaced:
            yield start, end, written(key, replaced[key])
        if key in added and place == last_places[key]:
            yield end, end, f",{indent or ' '}{written(*added[key])}"


def _member_at(text: str, start: int, end: int) -> tuple[str, int, int]:
    """A member's indent, and where it lies without the space around it."""
    spaced = text[start:end]
    indent = spaced[: len(spaced) - len(spaced.lstrip())]
    return indent[:_LONGEST_INDENT], start + len(indent), start + len(spaced.rstrip())


def _member_spans(text: str) -> Iterator[list[tuple[int, int]]]:
    """Where each member lies, for each object as it closes."""
    open_edges: list[list[int]] = []
    for token in _TOKEN.finditer(text):
        mark = text[token.start()]
        if mark in "{[":
            open_edges.append([token.start()])
        elif mark != '"':
            edges = open_edges[-1] if mark == "," else open_edges.pop()
            edges.append(token.start())
            if mark == "}":
                yield [(edges[index] + 1, edges[index + 1]) for index in range(len(edges) - 1)]
