"""The words of an answer that answer the question. The rest may be a card number, and is never saved."""

import re
from collections.abc import Callable, Sequence

from timereader._read.parse.replies import Heard, Stretch
from timereader._read.port import Reading
from timereader._text.sentences import Sentences

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
# Groups of digits go together, since a part of a card's number may read as a time.
_PIECE = re.compile(rf"\d{{3,}}(?: \d{{3,}})+|[{_UNSPACED}]|[,;!?，、。；！？]|[^\s,;!?，、。；！？{_UNSPACED}]+")
_PLAIN_WORD = re.compile(r"[^\d@/]*")
_DAY_OF_A_MONTH = re.compile(r"(?<!\d)[0-3]?\d(?!\d)")


def answering_words(answer: str, heard: Heard, hear: Callable[[str], Heard]) -> str:
    """The clauses that were understood, or else the answer less each word without which it means the same."""
    meaning, kept = _meaning(heard), answer
    if not meaning:
        return ""
    if not heard.unheard and _PLAIN_WORD.fullmatch(answer):
        return answer.strip()
    if heard.unheard:
        heard_alone = [(clause, hear(clause)) for clause in Sentences(answer).clauses()]
        if understood := [clause for clause, alone in heard_alone if _meaning(alone) and not alone.unheard]:
            kept = ", ".join(understood)
            return answering_words(kept, hear(kept)._replace(unheard=[]), hear)
    dropped = []
    for piece in reversed(list(_PIECE.finditer(answer))):
        shorter = kept[: piece.start()] + kept[piece.end() :]
        if _meaning(hear(shorter)) == meaning:
            kept = shorter
            dropped.append(piece[0])
    is_all_answer = not heard.unheard and _PLAIN_WORD.fullmatch("".join(dropped))
    return answer.strip() if is_all_answer else " ".join(kept.split())


def quoted_words(answer: str, heard: Heard, readings: Sequence[Reading]) -> str:
    """Of an answer that gives a new time, that time. One that holds nothing else stays whole."""
    quotes, rest = [reading.quote for reading in readings], answer
    for quote in quotes:
        rest = rest.replace(quote, " ", 1)
    is_all_answer = not heard.unheard and _PLAIN_WORD.fullmatch(_DAY_OF_A_MONTH.sub(" ", rest, 1))
    return answer.strip() if is_all_answer else " ".join(quotes)


def _meaning(heard: Heard) -> list[Stretch]:
    return [stretch for stretch in heard.stretches if stretch.keys() - {"not_time", "mention"}]
