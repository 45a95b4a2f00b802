"""A conversation as one tool sees it. The gate reaches a conversation's state only through here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from timereader._chat.conversation import Conversation
from timereader._chat.evaluation import evaluate
from timereader._chat.linking import linked
from timereader._chat.state import Message, State
from timereader._core.locale import parse_locales
from timereader._core.turn import Mention, Turn
from timereader._read.port import Reading, run_reader
from timereader._read.selection import choose_reader
from timereader._settle.outcome import Limits, Said
from timereader.parts import Part

# Mentions that came from a model's arguments have groups below zero.
_FIRST_ADOPTED_GROUP = -1


class Heard(NamedTuple):
    """`is_lent` marks a day that a time of day elsewhere in the message already carries."""

    mention: Mention
    is_lent: bool
    is_adopted: bool
    parts: Part


class ToolView:
    """The latest message with a tool's limits applied. Only `ask`, `settle` and `adopt` change the conversation."""

    def __init__(self, chat: Conversation, limits: Limits) -> None:
        self._chat = chat
        self._message = replace(latest_message(chat), limits=limits)
        self.earlier = self._message.earlier
        self.turn = self._turn(self._message)

    @property
    def heard(self) -> list[Heard]:
        lent = {said.day_from for said in self._message.said}
        pairs = zip(self.turn.mentions, self._message.said, strict=True)
        return [Heard(mention, mention.quote in lent, said.group < 0, said.reading.parts) for mention, said in pairs]

    @property
    def is_withdrawn(self) -> bool:
        """Whether the person answered a question with "never mind"."""
        return bool(self._message.answers) and not self._message.said

    def ask(self) -> None:
        """Makes this view's question the one that the conversation's next answer is for."""
        self._chat._commit(replace(self._chat._state, message=self._message))

    def settle(self) -> None:
        """Keeps what the limits settled for later turns, unless another tool waits for an answer."""
        chat, current = self._chat, latest_message(self._chat)
        if any(said.group < 0 for said in current.said):
            chat._state = replace(chat._state, settled=self.earlier)
        elif self.turn.status == "resolved" and current.limits is None and self._turn(current).ask:
            self.ask()

    def read(self, words: str) -> Mention | None:
        """An argument's words at the message's clock; None unless they are one time."""
        reading = self._reading(words)
        if reading is None:
            return None
        said = linked(words, [reading], (), self.turn.clock.zone, doubts_changes=False)
        return self._turn(replace(self._message, said=said)).mentions[0]

    def adopt(self, arguments: Sequence[str]) -> bool:
        """Where the person named no time, opens a question about a model's words. False if there is none to ask."""
        readings = filter(None, map(self._reading, arguments))
        said = tuple(Said(reading, _FIRST_ADOPTED_GROUP - index) for index, reading in enumerate(readings))
        message = replace(self._message, said=said)
        if self._message.said or not (turn := self._turn(message)).ask:
            return False
        self._message, self.turn = message, turn
        return True

    def _turn(self, message: Message) -> Turn:
        return evaluate(self._chat._settings, self._chat._state, message).turn

    def _reading(self, words: str) -> Reading | None:
        # Models write arguments in the person's language or in English. The built-in reader never needs awaiting.
        settings = self._chat._settings
        for locales in dict.fromkeys((settings.locales, parse_locales("en"))):
            reader = choose_reader(None, locales, tuple(settings.policy.names))
            found = run_reader(reader, words, locales[0].tag)
            if len(found) == 1 and not any(map(str.isdigit, words[: found[0].start] + words[found[0].end :])):
                return found[0]
        return None


def latest_state(chat: Conversation) -> State:
    return chat._state


def reopen(chat: Conversation, before: State) -> None:
    """Brings back the message whose question a later one, with no time of its own, dropped."""
    chat._state = before


def latest_message(chat: Conversation) -> Message:
    if not isinstance(chat, Conversation):
        raise ValueError(f"chat must be a Conversation, not {type(chat).__name__}")
    if chat._state.message is None:
        raise ValueError("the conversation has no message yet; pass the person's message to chat.read() first")
    return chat._state.message
