"""The two ways in: `read` for one message, and `Conversation` for questions and answers."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, Never, Self

from timereader._ask.catalog import Messages
from timereader._chat import saving
from timereader._chat.answering import Answering
from timereader._chat.evaluation import empty_turn, evaluate
from timereader._chat.linking import linked
from timereader._chat.settings import Settings, make_settings
from timereader._chat.state import Message, State
from timereader._core.errors import refuse_unknown
from timereader._core.limits import check_text
from timereader._core.turn import Clock, Turn, Value, Window
from timereader._guard.clock import app_zone, read_now, turn_clock, ui_window
from timereader._read.port import Reading, run_reader, run_reader_async
from timereader._read.selection import ReaderChoice
from timereader._settle.policy import Policy

Instant = datetime | str
WindowInput = Window | tuple[Instant | None, Instant | None] | dict[str, Any]
_MAX_REMEMBERED = 4
_FRESH = State()


class Conversation:
    """One person's chat: it remembers their zone, the last settled time and any open question.

    `zone` is a fallback for turns that bring none. A call that raises leaves the state as it was.
    """

    __slots__ = ("_settings", "_state")

    def __init__(
        self,
        zone: str | None = None,
        locale: str | Sequence[str] = "en",
        policy: str | Policy = "careful",
        reader: ReaderChoice = None,
        messages: Messages | None = None,
        **unknown: Never,
    ) -> None:
        refuse_unknown(unknown)
        self._settings = make_settings(zone, locale, policy, reader, messages)
        self._state = _FRESH

    @property
    def turn(self) -> Turn | None:
        """The latest turn, with any open question; None before the first message."""
        message = self._state.message
        return evaluate(self._settings, self._state, message).turn if message else None

    def read(
        self,
        text: str,
        now: Instant | None = None,
        zone: str | None = None,
        window: WindowInput | None = None,
        **unknown: Never,
    ) -> Turn:
        """Reads a new message. A question that was open is dropped."""
        refuse_unknown(unknown)
        clock, control = _clock(self._settings, self._state, text, now, zone), ui_window(window)
        readings = self._settings.read(text)
        return self._commit(_with_message(self._state, text, readings, clock, control))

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
        clock, control = _clock(self._settings, self._state, text, now, zone), ui_window(window)
        readings = await self._settings.aread(text)
        return self._commit(_with_message(self._state, text, readings, clock, control))

    def answer(self, reply: str, now: Instant | None = None, **unknown: Never) -> Turn:
        """Answers the open question, in the person's own words or with a choice's id."""
        refuse_unknown(unknown)
        answering = Answering(self._settings, self._state, reply, now)
        reader, locale = self._settings.reader, self._settings.reader_info.locale
        return self._commit(answering.judge() or answering.take(run_reader(reader, answering.reply, locale)))

    async def aanswer(self, reply: str, now: Instant | None = None, **unknown: Never) -> Turn:
        """`answer`, for a reader that awaits a model."""
        refuse_unknown(unknown)
        answering = Answering(self._settings, self._state, reply, now)
        reader, locale = self._settings.reader, self._settings.reader_info.locale
        return self._commit(
            answering.judge() or answering.take(await run_reader_async(reader, answering.reply, locale))
        )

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

    def _commit(self, state: State) -> Turn:
        assert state.message
        turn = evaluate(self._settings, state, state.message).turn
        settled = _referents(turn, state.message)
        self._state = replace(state, settled=settled) if settled else state
        return turn


def _clock(settings: Settings, state: State, text: str, now: Instant | None, zone: str | None) -> Clock:
    check_text(text)
    return turn_clock(*read_now(now), app_zone(zone), settings.zone, state.answered_zone)


def _with_message(state: State, text: str, readings: list[Reading], clock: Clock, window: Window | None) -> State:
    earlier = state.settled
    if window:
        edges = [edge.astimezone(clock.now.tzinfo) for edge in (window.start, window.end) if edge]
        is_days = not any(edge.hour or edge.minute or edge.second for edge in edges)
        earlier = (Value(kind="span", start=window.start, end=window.end, grain="day" if is_days else "minute"),)
    message = Message(clock, linked(text, readings, earlier, clock.zone), earlier, window)
    return State(state.answered_zone, state.is_zone_an_offset, state.date_order, earlier, message)


def _referents(turn: Turn, message: Message) -> tuple[Value, ...]:
    """What a later "that day" may mean. A day that was lent to a time of day counts once, with its time."""
    if turn.status != "resolved":
        return ()
    lent = {said.day_from for said in message.said}
    values = (mention.value for mention in turn.mentions if mention.quote not in lent)
    return tuple(dict.fromkeys(value for value in values if value and value.kind != "duration"))[-_MAX_REMEMBERED:]


def read(
    text: str,
    now: Instant | None = None,
    zone: str | None = None,
    locale: str | Sequence[str] = "en",
    policy: str | Policy = "careful",
    reader: ReaderChoice = None,
    **unknown: Never,
) -> Turn:
    """Reads one message. To take the answer to its question, use a Conversation."""
    refuse_unknown(unknown)
    settings = make_settings(None, locale, policy, reader, None)
    clock = _clock(settings, _FRESH, text, now, zone)
    readings = settings.read(text)
    return _lone_turn(settings, text, readings, clock)


async def aread(
    text: str,
    now: Instant | None = None,
    zone: str | None = None,
    locale: str | Sequence[str] = "en",
    policy: str | Policy = "careful",
    reader: ReaderChoice = None,
    **unknown: Never,
) -> Turn:
    """`read`, for a reader that awaits a model."""
    refuse_unknown(unknown)
    settings = make_settings(None, locale, policy, reader, None)
    clock = _clock(settings, _FRESH, text, now, zone)
    readings = await settings.aread(text)
    return _lone_turn(settings, text, readings, clock)


def _lone_turn(settings: Settings, text: str, readings: list[Reading], clock: Clock) -> Turn:
    if not readings:
        return empty_turn(settings, clock)
    # A lone message has no history to lack, so a policy with a direction places "make it 4pm" as any 4pm.
    said = linked(text, readings, (), clock.zone, doubts_changes=settings.policy.which_one == "ask")
    return evaluate(settings, _FRESH, Message(clock, said)).turn
