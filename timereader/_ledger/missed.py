"""Signs that a message holds a time that was not read. The times that stand are then no longer beyond doubt."""

import re

from timereader._ledger.entries import Entry, Facet, Ledger
from timereader._ledger.message import PersonMessage

# An hour that ends its clause and so counts nothing, or one with its minutes: "so 6", "12.15".
_LOOSE_HOUR = re.compile(
    r"(?<![\w.,:/$£€#-])(?:(?:[01]?\d|2[0-3])\.[0-5][05](?!\d)|(?:[1-9]|1[0-2])(?=\s*(?:[,.!?;](?!\d)|$)))"
)
_DIGIT = re.compile(r"\d")


def perhaps_overtaken(ledger: Ledger, message: PersonMessage, said: list[Entry]) -> list[Entry]:
    """`said` are the message's own entries, which the ledger already has."""
    unread = _unread_facets(message, said)
    standing = [entry for entry in ledger.entries if entry.is_the_persons and entry.clarity == "clear"]
    has_a_loose_hour = _has_a_loose_hour(message)
    return [
        entry
        for entry in standing
        if (has_a_loose_hour and entry.turn == ledger.turn and "clock" in entry.facets)
        or (entry.turn < ledger.turn and not unread.isdisjoint(entry.facets))
    ]


def _unread_facets(message: PersonMessage, said: list[Entry]) -> set[Facet]:
    """What was asked for and seems not to be given, and the hour after a correction that has only a number."""
    cues, asked = message.cued.cues, message.ledger.asked
    wanted = set(asked.facets if asked and "yes" not in cues else ())
    if message.is_correction and not said and _DIGIT.search(message.text):
        wanted.add("clock")
    return wanted - {facet for entry in said for facet in entry.facets}


def _has_a_loose_hour(message: PersonMessage) -> bool:
    cued = message.cued
    for number in _LOOSE_HOUR.finditer(message.text) if message.readings else ():
        is_read = any(reading.start <= number.start() < reading.end for reading in message.readings)
        is_a_count = any("new" in hit.cues and hit.end == number.start() - 1 for hit in cued.hits)  # "for 4"
        if not (is_read or is_a_count):
            return True
    return False
