"""Folding what people type (case, width, dashes, invisible marks) to the form that words are listed in."""

import re
import unicodedata
from functools import lru_cache

_SAME = {
    **dict.fromkeys("‐‑‒–—―−﹣", "-"), **dict.fromkeys("‘’ʼ´′", "'"), **dict.fromkeys("“”„″", '"'),
    **dict.fromkeys("〜∼", "~"), "⁄": "/", "∶": ":", "İ": "i", "²": "²", "³": "³", "…": "…",
    "i\u0307": "i", "،": ",", "؛": ";", "؟": "?", "٫": ".", "٪": "%", **dict.fromkeys("।॥", "。"),
}  # fmt: skip
_STROKED = {"đ": "d", "ł": "l", "ø": "o", "ı": "i"}
_ACCENTS = re.compile("[\u0300-\u036f]")
# Writers put these in or leave them out at will: Arabic vowel marks, the tatweel, and the nukta.
_OPTIONAL_MARKS = "\u0640\u064b-\u065f\u0670\u093c"
# What combines with the character before it, half-width voicing marks and the pieces of a Hangul syllable too.
_COMBINING = f"[\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff9e\uff9f{_OPTIONAL_MARKS}]"
_CLUSTER = f"(?s).{_COMBINING}{{0,4}}"


@lru_cache(maxsize=8192)
def _fold_cluster(cluster: str) -> str:
    if cluster in _SAME:
        return _SAME[cluster]
    category = unicodedata.category(cluster[0])
    if category == "Cf" or "\ufe00" <= cluster[0] <= "\ufe0f":
        return " " if cluster == "\u200b" else ""
    if category == "Nd":
        return str(unicodedata.digit(cluster[0]))
    folded = re.sub(f"[{_OPTIONAL_MARKS}]", "", unicodedata.normalize("NFKC", cluster).lower())
    # The space keeps "1½" from reading as 11/2.
    return " " + folded.replace("⁄", "/") if "⁄" in folded else folded


def fold(text: str) -> tuple[str, list[int] | None]:
    """The folded text and, where its length differs, the source offset of each of its characters."""
    if text.isascii():
        return text.lower(), None
    clusters = re.findall(_CLUSTER, text) if re.search(_COMBINING, text) else text
    pieces = list(map(_fold_cluster, clusters))
    folded = "".join(pieces)
    if len(folded) == len(text) == len(pieces) and "" not in pieces:
        return folded, None
    origins: list[int] = []
    position = 0
    for cluster, piece in zip(clusters, pieces, strict=True):
        origins += [position] * len(piece)
        position += len(cluster)
    return folded, origins


def cluster_end(text: str, start: int) -> int:
    match = re.compile(_CLUSTER).match(text, start)
    return match.end() if match else start


def without_accents(word: str) -> str:
    return word if word.isascii() else "".join(map(_without_accent, word))


@lru_cache(maxsize=8192)
def _without_accent(letter: str) -> str:
    return _STROKED.get(letter) or unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", letter)))
