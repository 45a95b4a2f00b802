"""Reading the date in one line of a document, and telling whether the line says when the text below was written."""

import re
from typing import Literal, NamedTuple

from timereader import parts as p
from timereader._core import tree
from timereader._core.locale import Locale
from timereader._core.written import MAIL_TIME, Written, mail_time
from timereader._ledger.parser import Parser
from timereader._read.port import Reading
from timereader._text.cues import Cued
from timereader._text.markdown import plain_prose
from timereader._text.prose import Prose
from timereader._text.sentences import ends_as_a_sentence

Kind = Literal["title", "mention", "header", "attribution", "message", "entry"]
_HEAD = 120
_LONGEST_BARE_DATE = 50
_YEAR_OR_CLOCK = re.compile(r"\d{4}|\d:\d\d|\d[./-]\d\d?[./-]\d")
# A section, a version or a fraction: "3.2", "1.10.23", "3/4".
_NUMBERING = re.compile(r"\d\d?[./-]\d\d?|\d\.\d\d?\.\d\d?")
_LABEL = re.compile(r"([^\W\d][^:：\d]{0,24})[:：]")
_NAME_BEFORE = re.compile(r"[^:：.!?]{1,40}(?:[\[(（,–—-]| {2}|\t)\s*")
_DELIMITER = re.compile(r"\s*(?:[\])）:：|–—-]|$)")
_TITLE_BEFORE = re.compile(r"[^:：.!?]{1,50}[,(（|–—-]\s*")


class Dateline(NamedTuple):
    """`part` is None where the line has a period or several days, and so no one day to count from.

    A "title" is little but its date. A "mention" is a heading whose words run into it: "Plans for June 15".
    Unless it `is_written`, as in "Notes from June 3", its day may be that of the subject and not of the writing.
    """

    kind: Kind
    part: p.Part | None = None
    exact: Written | None = None
    is_written: bool = True


def label_of(line: str, parser: Parser) -> str | None:
    """ "dated" or "headers", if the line is a header such as a mail's."""
    label = _LABEL.match(plain_prose(line[:_HEAD]).strip())
    if label is None:
        return None
    words = Prose(label[1], "memories", _with_english(parser))
    return next((key for key in ("dated", "headers") if words.has_only(key)), None)


def _with_english(parser: Parser) -> tuple[Locale, ...]:
    return tuple(dict.fromkeys((*parser.locales, Locale("en"))))


def is_attribution(line: str, parser: Parser) -> bool:
    """ "On … Ana wrote:", or "--- Original message ---"."""
    text = line.strip()
    is_shaped = len(text) <= 2 * _HEAD and (text.endswith((":", "：")) or text.startswith("---"))
    return is_shaped and "wrote" in Cued(text, _with_english(parser)).cues


def dateline(line: str, parser: Parser, is_heading: bool, opens_a_paragraph: bool) -> Dateline | None:
    head = plain_prose(line[:_HEAD]).rstrip()
    is_short = len(head) <= _LONGEST_BARE_DATE and not ends_as_a_sentence(head)
    if not (is_heading or is_short or _YEAR_OR_CLOCK.search(head)):
        return None
    label = label_of(line, parser)
    if label == "dated" and (match := MAIL_TIME.search(head)) and (exact := mail_time(match)):
        return Dateline("header", exact=Written.of(exact))
    readings = [reading for reading in _readings(head, parser) if not isinstance(reading.parts, p.Duration)]
    dated = [reading for reading in readings if tree.holds(reading.parts, (p.Date, p.NumericDate))]
    dated = [reading for reading in dated if not _NUMBERING.fullmatch(reading.quote)]
    if not dated or label == "headers":
        return None
    part, start, end = _joined(dated[0], readings, head)
    is_day = tree.size(part) <= 1 and tree.is_written_out(part, needs_year=False) and _names_its_month(part)
    before, after = head[:start], head[end:]
    is_first, is_last = (Prose(side, "replies", parser.locales).has_only("articles") for side in (before, after))
    is_last = is_last and len(line) <= _HEAD
    is_written = Prose(head, "memories", parser.locales).has("written")
    if is_heading or (is_first and is_last):
        if not is_day or len(dated) > 1:
            return Dateline("title") if (is_first and is_last) or is_day else None
        is_apart = (is_first or _TITLE_BEFORE.fullmatch(before)) and (is_last or _DELIMITER.match(after))
        return Dateline("title", part) if is_apart else Dateline("mention", part, is_written=is_written)
    if not is_day:
        return None
    has_year, has_clock = tree.cycle(part) is None, tree.holds(part, p.Clock)
    if label == "dated":
        return Dateline("header", part)
    if is_attribution(line, parser):
        return Dateline("attribution", part)
    if has_clock and (_DELIMITER.match(after) or (is_first and has_year)):
        is_message = is_first or (has_year and _NAME_BEFORE.fullmatch(before))
        return Dateline("message", part) if is_message else None
    if has_year and is_first and _DELIMITER.match(after):
        return Dateline("entry", part)
    is_title = has_year and is_last and opens_a_paragraph and _TITLE_BEFORE.fullmatch(before) and not head.endswith(".")
    return Dateline("mention", part, is_written=is_written) if is_title else None


def _readings(head: str, parser: Parser) -> list[Reading]:
    """Programs write their headers in English. Words left over beside a date do not change it."""
    attempts = [parser.read(head)]
    if parser.locales[0].language != "en":
        attempts.append(parser.read(head, in_english=True))
    found = max(attempts, key=lambda readings: sum(len(reading.quote) for reading in readings))
    return [understood for reading in found for understood in _understood(reading, parser)]


def _understood(reading: Reading, parser: Parser) -> list[Reading]:
    whole = reading.parts
    if not isinstance(whole, p.Unclear) or not whole.read or whole.read not in reading.quote:
        return [reading]
    start = reading.start + reading.quote.index(whole.read)
    inner = [Reading(whole.read, 0, whole.part)] if whole.part else parser.read_either(whole.read)
    return [Reading(piece.quote, start + piece.start, piece.parts) for piece in inner]


def _joined(dated: Reading, readings: list[Reading], head: str) -> tuple[p.Part, int, int]:
    """The date with a weekday or a time of day that stands apart from it by marks alone."""
    part, start, end = dated.parts, dated.start, dated.end
    if isinstance(part, p.Range) and isinstance(part.start, p.Weekday):
        part = tree.within(part.start, part.end)  # "Monday – May 8"
    for reading in readings:
        kind = type(tree.core(reading.parts))
        between = head[reading.end : start] + head[end : reading.start]
        if kind in (p.Weekday, p.Clock) and not tree.holds(part, kind) and not any(map(str.isalnum, between)):
            part, start, end = tree.within(part, reading.parts), min(start, reading.start), max(end, reading.end)
    return part, start, end


def _names_its_month(part: p.Part) -> bool:
    return tree.cycle(part) in (None, 365)
