"""What all answers share: choices picked by id, label or position, and refusals."""

from typing import Literal

from timereader._core.turn import Choice
from timereader._read.grammar.folding import fold

RefusalCode = Literal[
    "not_understood", "not_a_zone", "no_such_choice", "still_open", "none_of_these", "no_such_date",
    "no_such_time", "end_before_start", "skipped_time",
]  # fmt: skip


class Refused(Exception):
    """An answer cannot be taken. The argument is the reason's code."""


class Cancelled(Exception):
    """The person said "never mind"."""


def _plain(text: str) -> str:
    return " ".join(fold(text)[0].split()).strip(" .!)(#\"'。")


def named_choice(answer: str, choices: tuple[Choice, ...]) -> int | None:
    """The index of the choice whose id or label is the whole answer."""
    plain = _plain(answer)
    return next((index for index, choice in enumerate(choices) if plain in (choice.id, _plain(choice.label))), None)


def counted_choice(position: int, choices: tuple[Choice, ...]) -> int:
    """The index for "the second one" (2) or "the last one" (-1)."""
    if not choices:
        raise Refused("not_understood")
    if not 0 < abs(position) <= len(choices):
        raise Refused("no_such_choice")
    return position - 1 if position > 0 else len(choices) + position
