"""Folding what people type (case, width, dashes, invisible marks) to the form that words are listed in."""

import re
import unicodedata
from functools import lru_cache

_SAME = {
    **dict.fromkeys("‐‑‒–—―−﹣", "-"), **dict.fromkeys("‘’ʼ´′", "'"), **dict.fromkeys("“”„″", '"'),
    **dict.fromkeys("〜∼", "~"), "⁄": "/", "∶": ":", "İ": "i", "²": "²", "³": "³", "…": "…",
}  # fmt: skip
_ACCENTS = re.compile("[\u0300-\u036f]")
# A character with the marks that combine with it, half-width voicing marks among them.
_CLUSTER = re.compile(".[\u0300-\u036f\u3099\u309a\uff9e\uff9f]{0,4}", re.DOTALL)
_NEEDS_CLUSTERS = re.compile("[\u0300-\u036f\u3099\u309a\uff9e\uff9f]")


@lru_cache(maxsize=8192)
def _fold_cluster(cluster: str) -> str:
    if cluster in _SAME:
        return _SAME[cluster]
    category = unicodedata.category(cluster[0])
    if category == "Cf" or "\ufe00" <= cluster[0] <= "\ufe0f":
        return " " if cluster == "\u200b" else ""
    if category == "Nd":
        return str(unicodedata.digit(cluster[0]))
    folded = unicodedata.normalize("NFKC", cluster).lower()
    # The space keeps "1½" from reading as 11/2.
    return " " + folded.replace("⁄", "/") if "⁄" in folded else folded


def fold(text: str) -> tuple[str, list[int] | None]:
    """The folded text and, where its length differs, the source offset of each of its characters."""
    if text.isascii():
        return text.lower(), None
    clusters = _CLUSTER.findall(text) if _NEEDS_CLUSTERS.search(text) else text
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
    match = _CLUSTER.match(text, start)
    return match.end() if match else start


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))
