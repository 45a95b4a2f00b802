"""A check that anyone can run on a reader."""

from collections.abc import Iterable

from timereader import parts as p
from timereader._core import tree
from timereader._core.limits import MAX_TEXT, check_text
from timereader._core.locale import parse_locales
from timereader._read.port import Reader, ReaderError, Reading, reader_info, run_reader
from timereader._read.selection import ReaderChoice, choose_reader

_BLANK = ("", " \r\n\t", "?!")
_AWKWARD = (
    "\ufeff🙂 İß e\u0301 ２０２７-０３-０５\r\n15:30", "\0 \ud800 {0} %s \\", "99/99/9999 25:61 2027-02-30", "9" * 400,
    ("lorem ipsum " * MAX_TEXT)[:MAX_TEXT],
)  # fmt: skip
# Texts, with all the calendar fields and halves of the day that their words settle.
_SETTLED: dict[str, dict[str, set[object]]] = {
    "*": {"04/07/2027": {2027}, "2027-03-05": {2027, 3, 5}},
    "en": {"March 5": {3, 5}, "tomorrow": set(), "on Friday": set(), "at 7": set(), "in 2 hours": set()},
}
_TRAPS = {"en": {"yesterday around the second standup": "standup", "the last 2 hours of the outage": "outage"}}


def check_reader(reader: ReaderChoice, texts: Iterable[str] = (), locale: str | None = None) -> None:
    """Raises ReaderError at the first way in which a reader breaks the port.

    The reader gets awkward and ambiguous texts of ours, and `texts`, in each of which it must find a time.
    `locale` defaults to the reader's own, or to English.
    """
    if isinstance(texts, str):
        raise ValueError("texts must be a list of texts, not one str")
    own = getattr(reader, "locale", "*")
    locales = parse_locales(locale or (own if isinstance(own, str) and own not in ("", "*") else "en"))
    chosen = choose_reader(reader, locales, ())
    tag, language = reader_info(chosen, locales[0]).locale, locales[0].language
    for text in _BLANK:
        _require(not _read(chosen, text, tag), chosen, text, "found a time")
    for text in _AWKWARD:
        _read(chosen, text, tag)
    for text, said in (_SETTLED["*"] | _SETTLED.get(language, {})).items():
        _require(_decided(_read(chosen, text, tag)) <= said, chosen, text, "decided what the words leave open")
    for text, word in _TRAPS.get(language, {}).items():
        sure = [each for each in _read(chosen, text, tag) if not each.confirm and not tree.holds(each.parts, p.Unclear)]
        _require(all(word in each.quote for each in sure), chosen, text, "took a fragment for the whole")
    for text in texts:
        check_text(text)
        readings = _read(chosen, text, tag)
        has_failed = any(
            isinstance(each.parts, p.Unclear) and each.parts.reason == "reader_failed" for each in readings
        )
        _require(bool(readings) and not has_failed, chosen, text, "found no time")
        _read(chosen, f"🙂 İ\r\n{text}"[:MAX_TEXT], tag)


def _read(reader: Reader, text: str, locale: str) -> list[Reading]:
    try:
        readings = run_reader(reader, text, locale)
    except ReaderError as error:
        raise ReaderError(f"{error} (in {text!r:.60})") from error
    if reader.kind == "rule" and not any(each.confirm for each in readings):
        _require(run_reader(reader, text, locale) == readings, reader, text, "gave two different results")
    return readings


def _decided(readings: list[Reading]) -> set[object]:
    """A reader that offers several ways to read the words has not decided among them."""
    nodes = [node for each in readings if not tree.holds(each.parts, p.OneOf) for node in tree.walk(each.parts)]
    fields = {field for node in nodes if isinstance(node, p.Date) for field in (node.year, node.month, node.day)}
    halves = (node.meridiem for node in nodes if isinstance(node, p.Clock))
    return {value for value in (*fields, *halves) if value is not None}


def _require(holds: bool, reader: Reader, text: str, fault: str) -> None:
    if not holds:
        raise ReaderError(f"reader {reader.id!r} {fault} in {text!r:.60}")
