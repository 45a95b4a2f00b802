"""Telling from a result whether its call failed."""

from collections.abc import Mapping

from timereader._core.locale import Locale
from timereader._core.names import words_of
from timereader._ledger.results import MAX_RESULT, parsed
from timereader._text.cues import Cued

_OPENING = 60
_NOTHING = ("", "0", "no", "none", "null", "false", "ok", "success")
_FAILED = ("error", "failed", "failure")


def is_failure(result: object, locales: tuple[Locale, ...]) -> bool:
    """By an object's own fields, or by the first words of prose."""
    content = parsed(result[:MAX_RESULT]) if isinstance(result, str) else result
    if isinstance(content, Mapping):
        return any(_says_failed(words_of(str(key)), value) for key, value in content.items())
    if not isinstance(content, str):
        return False
    cued = Cued(content[:_OPENING], locales)
    if words_of(content.lstrip()[:_OPENING].partition(":")[0])[-1:] == ("error",):
        return True  # "Error: …" and "ValueError: …" are the same in every language
    # "No errors" and "0 failed" report none.
    return any(
        "failure" in hit.cues and content[: hit.start].lower().split()[-1:] not in (["no"], ["0"], ["without"])
        for hit in cued.hits
    )


def _says_failed(key: tuple[str, ...], value: object) -> bool:
    word = value.strip().lower() if isinstance(value, str) else None
    if key in (("success",), ("ok",)):
        return value is False
    if key == ("status",):
        return word in _FAILED
    is_about_errors = "error" in key or "errors" in key
    return is_about_errors and bool(value) and word not in _NOTHING
