"""The way in for a whole chat."""

from collections.abc import Iterable, Sequence
from typing import Any, Never, Self

from timereader._ask.catalog import Messages
from timereader._chat import saving
from timereader._chat.answering import answered
from timereader._chat.evaluation import evaluate
from timereader._chat.guessed_times import without_a_guess_that_matters
from timereader._chat.messages import hear_message
from timereader._chat.settings import Settings, make_settings
from timereader._chat.single import Instant, moment_of
from timereader._chat.state import State
from timereader._chat.steps import Result, Steps, run_steps, run_steps_async
from timereader._chat.turns import heard, replayed
from timereader._clock.clock import read_now, ui_window
from timereader._core.errors import refuse_unknown
from timereader._core.limits import check_text
from timereader._core.turn import Turn, Window
from timereader._formats.history import events_of
from timereader._ledger.entries import Time, shown
from timereader._localize.notation import as_returned, with_results_as_returned
from timereader._proof.findings import Finding
from timereader._read.selection import ReaderChoice
from timereader._settle.policy import Policy

WindowInput = Window | tuple[Instant | None, Instant | None] | dict[str, Any]
_FRESH = State()


class Conversation:
    """One person's chat: it remembers their zone and language, the times that were said, and any open question.

    `zone` is a fallback for turns that bring none. A call that raises leaves the state as it was.
    """

    __slots__ = ("_settings", "_state")

    def __init__(
        self,
        zone: str | None = None,
        locale: str | Sequence[str] | None = None,
        policy: str | Policy = "careful",
        reader: ReaderChoice = None,
        messages: Messages | None = None,
        **unknown: Never,
    ) -> None:
        refuse_unknown(unknown)
        self._settings = make_settings(zone, locale, policy, reader, messages)
        self._state = _FRESH

    @classmethod
    def from_messages(
        cls,
        messages: Iterable[Any],
        zone: str | None = None,
        locale: str | Sequence[str] | None = None,
        policy: str | Policy = "careful",
        reader: ReaderChoice = None,
        sentences: Messages | None = None,
        now: Instant | None = None,
        **unknown: Never,
    ) -> Self:
        """A conversation that has heard a history, in any shape. `sentences` are the constructor's `messages`.

        A message's send time is its stamp or its `timestamp`. `now` is that of the person's last message.
        """
        chat = cls(zone, locale, policy, reader, sentences, **unknown)
        dated = events_of(messages, chat._settings.zone, None if now is None else read_now(now)[0])
        events = with_results_as_returned(run_steps(without_a_guess_that_matters(chat._settings, one)) for one in dated)
        chat._state = run_steps(replayed(chat._settings, chat._state, events, None))
        return chat

    @property
    def turn(self) -> Turn | None:
        """The person's latest turn, with any open question; None before their first message."""
        message = self._state.message
        return evaluate(self._settings, self._state, message).turn if message else None

    @property
    def times(self) -> tuple[Time, ...]:
        """The ledger: the times that were heard, oldest first."""
        return tuple(map(shown, self._state.ledger.entries))

    def observe(
        self,
        role: str,
        content: Any,
        now: Instant | None = None,
        zone: str | None = None,
        tool: str | None = None,
        window: WindowInput | None = None,
        **unknown: Never,
    ) -> Turn:
        """Hears one turn of the "user", the "assistant" or a "tool". The person's may answer the open question."""
        refuse_unknown(unknown)
        content = as_returned(content)
        return advance(self, heard(self._settings, self._state, role, content, now, zone, tool, ui_window(window)))

    async def aobserve(
        self,
        role: str,
        content: Any,
        now: Instant | None = None,
        zone: str | None = None,
        tool: str | None = None,
        window: WindowInput | None = None,
        **unknown: Never,
    ) -> Turn:
        """`observe`, for a reader that awaits a model."""
        refuse_unknown(unknown)
        content = as_returned(content)
        return await advance_async(
            self, heard(self._settings, self._state, role, content, now, zone, tool, ui_window(window))
        )

    def read(
        self,
        text: str,
        now: Instant | None = None,
        zone: str | None = None,
        window: WindowInput | None = None,
        **unknown: Never,
    ) -> Turn:
        """Reads a new message. A question that was open is put again only if a tool call needs its time."""
        refuse_unknown(unknown)
        moment = moment_of(self._settings, self._state, text, now, zone)
        return advance(self, hear_message(self._settings, self._state, text, moment, ui_window(window)))

    async def aread(
        self,
        text: str,
        now: Instant | None = None,
        zone: str | None = None,
        window: WindowInput | None = None,
        **unknown: Never,
    ) -> Turn:
        """`read`, for a reader that awaits a model."""
        refuse_unknown(unknown)
        moment = moment_of(self._settings, self._state, text, now, zone)
        return await advance_async(self, hear_message(self._settings, self._state, text, moment, ui_window(window)))

    def answer(self, reply: str, now: Instant | None = None, **unknown: Never) -> Turn:
        """Answers the open question, in the person's own words or with a choice's id."""
        refuse_unknown(unknown)
        return advance(self, answered(self._settings, self._state, reply, now))

    async def aanswer(self, reply: str, now: Instant | None = None, **unknown: Never) -> Turn:
        """`answer`, for a reader that awaits a model."""
        refuse_unknown(unknown)
        return await advance_async(self, answered(self._settings, self._state, reply, now))

    def proofread(self, reply: str, now: Instant | None = None, **unknown: Never) -> list[Finding]:
        """The slips in the times of an assistant's reply. It changes no state, and calls no model.

        `now` is when the reply is sent; by default, when the person's latest message was.
        """
        from timereader._chat.proofreading import proofread

        refuse_unknown(unknown)
        check_text(reply, "reply")
        return proofread(self._settings, self._state, reply, None if now is None else read_now(now)[0])

    def dumps(self) -> str:
        """The conversation as versioned JSON text, open question included."""
        return saving.dump(self._settings, self._state)

    @classmethod
    def loads(cls, saved: str | bytes, reader: ReaderChoice = None, **unknown: Never) -> Self:
        """Resumes a saved conversation. An app's own reader must be passed again."""
        refuse_unknown(unknown)
        chat = cls.__new__(cls)
        chat._settings, chat._state = saving.load(saved, reader)
        return chat


def advance(chat: Conversation, steps: Steps[tuple[State, Result]]) -> Result:
    """Runs work that needs the reader, and keeps the state that it ends in."""
    chat._state, result = run_steps(steps)
    return result


async def advance_async(chat: Conversation, steps: Steps[tuple[State, Result]]) -> Result:
    chat._state, result = await run_steps_async(steps)
    return result


def settings_and_state(chat: Conversation) -> tuple[Settings, State]:
    """For the library's own stages, which are pure functions of these two."""
    if not isinstance(chat, Conversation):
        raise ValueError(f"chat must be a Conversation, not {type(chat).__name__}")
    return chat._settings, chat._state
