"""Numbers that are a time, or are none, only by what was being spoken of: "11" after "What time?", or "make it 8"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from timereader import parts as p
from timereader._core import tree
from timereader._ledger.entries import Entry, Ledger
from timereader._ledger.message import PersonMessage
from timereader._ledger.parser import Parser
from timereader._ledger.responses import picked
from timereader._read.parse.replies import TIME_REPLIES, Heard, hear
from timereader._read.port import Reading
from timereader._text.cues import Cued

_LONGEST = 200
_MOST_CLAUSES = 4
_LONGEST_HOUR, _MOST_UNHEARD = 30, 2
_WORDS = re.compile(r"(?<![\d.,:/-])\d\d?(?![\d.,:/-]?\d)|[^\W\d]+|\d+")
_RANGE = re.compile(r"(?<![\d.,:/-])(\d\d?)\s?(?:[-–~～]|([^\W\d]{1,6}))\s?(\d\d?)(?![\d.,:/-]?\d)")
_ONE_UNIT = re.compile(r"P(T?)\d+([A-Z])")
_UNITS: dict[str, p.Unit] = {"TS": "second", "TM": "minute", "TH": "hour", "D": "day", "W": "week", "M": "month"}
_PROPOSING = ("correction", "suggestion")


def with_bare_numbers(message: PersonMessage) -> PersonMessage:
    """The same message, unless a number in it turns out to be a time, or to be none."""
    if len(message.text) > _LONGEST:
        return message
    readings = _readings(message.cued, message.readings, message.ledger, message.parser)
    return message if readings is message.readings else replace(message, readings=readings)


def _readings(cued: Cued, readings: list[Reading], ledger: Ledger, parser: Parser) -> list[Reading]:
    if ledger.asked and ledger.asked.is_count and len(readings) == 1 and _is_about_a_number(readings[0].parts):
        return []
    if not readings and (day := _day_asked_for(cued.text, ledger, parser)):
        return [day]
    if picked(ledger.offers, cued):
        return readings
    if len(readings) == 1 and _is_only_a_pick(readings[0], ledger, parser):
        return []
    if len(readings) == 1 and (length := _as_a_new_length(readings[0].quote, ledger)):
        return [replace(readings[0], parts=length, follows_up=None)]
    if readings and cued.cues.isdisjoint((*_PROPOSING, "move")):
        return readings  # beside a time, only a number that is proposed is one
    if not readings and _is_about_hours(ledger) and (ranges := _ranges_of_hours(cued, parser)):
        return ranges
    for number, is_proposed in _lone_numbers(cued, readings, parser):
        if part := _meaning(number[0], is_proposed, readings, ledger, parser):
            is_an_hour = isinstance(part, p.Clock)
            found = Reading(number[0], number.start(), part, follows_up="suggestion" if is_an_hour else None)
            return sorted([*readings, found], key=lambda reading: reading.start)
    return readings or (_an_hour_in_words(cued, parser) if _is_about_hours(ledger) else [])


def _an_hour_in_words(cued: Cued, parser: Parser) -> list[Reading]:
    """A last clause such as "call it half five". With its minutes, it is no count of anything."""
    text = cued.text.rstrip(" .!?。！？؟")
    start, _ = cued.clause(len(text) - 1, len(text)) if text else (0, 0)
    words = text[start:].strip()
    if not 0 < len(words) <= _LONGEST_HOUR:
        return []
    heard = _hear(words, parser)
    clocks = [part for part in heard.meanings("reply_time") if isinstance(part, p.Clock)]
    if len(clocks) != 1 or not clocks[0].minute or len(heard.unheard) > _MOST_UNHEARD:
        return []
    return [Reading(words, text.index(words, start), clocks[0], follows_up="suggestion")]


def _day_asked_for(text: str, ledger: Ledger, parser: Parser) -> Reading | None:
    """After "Which date?", with no list to pick from, "the first, please" is a day of the month."""
    if not (ledger.asked and ledger.asked.facets == ("day",)) or len(ledger.offers) > 1:
        return None
    heard = _hear(text, parser)
    match heard.meanings("reply_time"):
        case [p.Date(None, None, int()) as day] if not (heard.unheard or any(map(str.isdecimal, text))):
            return Reading(text.strip(), len(text) - len(text.lstrip()), day)
    return None


def _as_a_new_length(word: str, ledger: Ledger) -> p.Duration | None:
    """After "4 nights", "how about 2?" is no hour."""
    if not (word.isdecimal() and len(word) <= 2 and int(word)) or (ledger.asked and "clock" in ledger.asked.facets):
        return None
    unit = _only_unit([entry for entry in ledger.entries if entry.vouched == ledger.turn and entry.live_facets])
    return p.Duration(int(word), unit) if unit else None


def _is_about_hours(ledger: Ledger) -> bool:
    """Whether a time of day was asked for, or was just tried."""
    if ledger.asked and (ledger.asked.is_count or ledger.asked.facets):
        return "clock" in ledger.asked.facets
    return any(entry.use and entry.use.turn == ledger.turn and "clock" in entry.use.facets for entry in ledger.entries)


def _ranges_of_hours(cued: Cued, parser: Parser) -> list[Reading]:
    """Those of "3 to 5 then" and "7-8 or 8-9?", where the message has hardly another word."""
    found = []
    for match in _RANGE.finditer(cued.text):
        first, joiner, last = match.groups()
        is_joined = joiner is None or "new" in Cued(joiner, parser.locales).cues
        if is_joined and 0 < int(first) < 24 and 0 < int(last) < 24:
            hours = p.Range(p.Clock(int(first)), p.Clock(int(last)))
            found.append(Reading(match[0], match.start(), hours, follows_up="suggestion"))
    if not found:
        return []
    rest = Cued(cued.text, parser.locales, [(reading.start, reading.end) for reading in found])
    return found if rest.plain_words <= len(found) else []


def _is_only_a_pick(reading: Reading, ledger: Ledger, parser: Parser) -> bool:
    """After a list of offers, "the first" is no day of the month."""
    if reading.quote.isdecimal() or len(ledger.offers) < 2:
        return False
    cued = Cued(reading.quote, parser.locales)
    return not cued.plain_words and bool(picked(ledger.offers, cued))


def _is_about_a_number(part: p.Part) -> bool:
    """As the "about 15" that answers "How many guests?"."""
    clock = tree.core(part)
    return isinstance(part, p.Approx) and isinstance(clock, p.Clock) and clock.minute is None


def _lone_numbers(cued: Cued, readings: list[Reading], parser: Parser) -> Iterator[tuple[re.Match[str], bool]]:
    """Each word that may be a number that counts nothing, and whether a cue such as "make it" brings it in."""
    taken = [(hit.start, hit.end) for hit in cued.hits] + [(reading.start, reading.end) for reading in readings]
    clauses: dict[tuple[int, int], list[re.Match[str]]] = {}
    for word in _WORDS.finditer(cued.text):
        if not any(start <= word.start() < end for start, end in taken):
            clauses.setdefault(cued.clause(*word.span()), []).append(word)
    for clause, words in list(clauses.items())[:_MOST_CLAUSES]:
        telling = [word for word in words[-_MOST_CLAUSES:] if not _hear(word[0], parser).idle]
        if not telling:
            continue
        number = telling[-1]
        cues = {cue for hit in cued.between(clause[0], number.start()) if _touches(hit.end, number) for cue in hit.cues}
        is_proposed = not cues.isdisjoint(_PROPOSING) or ("new" in cues and cued.has("move", clause))
        if is_proposed or (len(telling) == 1 and len(words) <= _MOST_CLAUSES and len(clauses) <= 2):
            yield number, is_proposed or (not readings and not cued.cues.isdisjoint(_PROPOSING))


def _touches(end: int, word: re.Match[str]) -> bool:
    return not word.string[end : word.start()].strip()


def _hear(word: str, parser: Parser) -> Heard:
    return hear(word, parser.locales, tuple(parser.policy.names), TIME_REPLIES)


def _meaning(word: str, is_proposed: bool, readings: list[Reading], ledger: Ledger, parser: Parser) -> p.Part | None:
    clock = next((part for part in _hear(word, parser).meanings("reply_time") if isinstance(part, p.Clock)), None)
    number = int(word) if word.isdecimal() and len(word) <= 2 else clock.hour if clock and not clock.minute else None
    if readings:
        return clock if is_proposed and any(tree.holds(reading.parts, p.Clock) for reading in readings) else None
    asked = ledger.asked.facets if ledger.asked else ()
    if ledger.asked and ledger.asked.is_count:
        return None
    recent = [entry for entry in ledger.entries if entry.live_facets and entry.turn >= ledger.turn - 1]
    if clock and ("clock" in asked or any(_is_offered_at(entry, clock) for entry in recent)):
        return clock
    own = [entry for entry in recent if entry.speaker == "user"]
    latest = [entry for entry in own if entry.turn == own[-1].turn]
    if is_proposed and number and (unit := _only_unit(latest or recent)):
        return p.Duration(number, unit)
    if is_proposed and any("clock" in entry.live_facets for entry in recent):
        return clock
    return p.Date(day=number) if asked == ("day",) and word.isdecimal() and number and number <= 31 else None


def _is_offered_at(entry: Entry, clock: p.Clock) -> bool:
    is_proposal = entry.offer and (entry.offer.option is not None or entry.offer.manner != "told")
    if entry.speaker != "assistant" or not is_proposal or "clock" not in entry.facets:
        return False
    return any(shape.start and shape.start.hour % 12 == clock.hour % 12 for shape in entry.shapes)


def _only_unit(entries: list[Entry]) -> p.Unit | None:
    """That of the lengths just spoken of, if no time of day was."""
    if any("clock" in entry.facets for entry in entries):
        return None
    lengths = (_ONE_UNIT.fullmatch(value.duration or "") for entry in entries for value in entry.values)
    units = {_UNITS.get(length[1] + length[2]) for length in lengths if length}
    units |= {"day" for entry in entries if entry.form == "counted" and entry.wording.counts_nights}
    return units.pop() if len(units) == 1 else None
