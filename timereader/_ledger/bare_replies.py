"""A reply that is a time only because one was being spoken of: "11" after "What time?", or "make it 8"."""

import re

from timereader import parts as p
from timereader._ledger.ears import Ears
from timereader._ledger.entries import Ledger
from timereader._ledger.responses import picked
from timereader._read.parse.replies import TIME_REPLIES, hear
from timereader._read.port import Reading
from timereader._text.cues import Cued

_LONGEST = 80
_WORDS = re.compile(r"\d\d?(?![\d.,]\d)|[^\W\d]+")


def bare_reading(text: str, ledger: Ledger, ears: Ears) -> list[Reading]:
    if len(text) > _LONGEST:
        return []
    cued, asked = Cued(text, ears.locales), ledger.asked.facets if ledger.asked else ()
    has_clock = any("clock" in each.live_facets and each.turn >= ledger.turn - 1 for each in ledger.entries)
    is_change = has_clock and not cued.cues.isdisjoint(("correction", "suggestion"))
    if not (asked or is_change) or picked(ledger.offers, cued) or cued.plain_words > 2:
        return []
    rest = [match for match in _WORDS.finditer(text) if not any(h.start <= match.start() < h.end for h in cued.hits)]
    for match in rest[-1:]:
        heard = hear(match[0], ears.locales, tuple(ears.policy.names), TIME_REPLIES)
        clock = next((each for each in heard.meanings("reply_time") if isinstance(each, p.Clock)), None)
        others = hear(text[: match.start()], ears.locales, (), TIME_REPLIES).unheard if len(rest) > 1 else ()
        if clock and not others and ("clock" in asked or is_change):
            return [Reading(match[0], match.start(), clock, follows_up="suggestion")]
        if match[0].isdigit() and 1 <= int(match[0]) <= 31 and asked == ("day",) and len(rest) == 1:
            return [Reading(match[0], match.start(), p.Date(day=int(match[0])))]
    return []
