"""Turning mistakes into short errors that name their cause."""

from collections.abc import Iterable, Mapping

from pydantic import ValidationError


def describe(error: ValidationError) -> str:
    """The first few faults as `field: problem`, without pydantic's links and echoed input."""
    faults = []
    for fault in error.errors(include_url=False)[:3]:
        unknown = fault["type"] in ("extra_forbidden", "unexpected_keyword_argument")
        problem = "unknown field" if unknown else fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "literal_error":
            problem += f", not {fault['input']!r:.40}"
        place = ".".join(map(str, fault["loc"]))
        faults.append(f"{place}: {problem}" if place else problem)
    return "; ".join(faults)


def suggestion(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, list(known), n=1)
    return f" (did you mean {close[0]!r}?)" if close else ""


def refuse_unknown(options: Mapping[str, object]) -> None:
    """An unknown keyword is a ValueError like any other mistake in a call."""
    if options:
        raise ValueError(f"unknown option {', '.join(map(repr, options))}")
