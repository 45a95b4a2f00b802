"""Catching a conversation up on events.

The person's newest message has the app's clock, and nothing that they typed passes for our stamp or note.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from timereader import Conversation, Turn
from timereader._chat.conversation import settings_and_state
from timereader._chat.evaluation import zone_of
from timereader._chat.state import State
from timereader._chat.steps import Steps
from timereader._chat.turns import heard, replayed
from timereader._core.limits import MAX_TEXT, check_text
from timereader._core.stamps import CURRENT_TIME_LINE, STAMP, YEAR, stamp_for, stamped_time
from timereader._core.turn import Window
from timereader._formats.history import Event
from timereader._gate.wording import NOTE_OPENING
from timereader.integrations._options import Config
from timereader.integrations._wording import is_a_note, note_on

# One piece of hearing. If it fails, the conversation stays as it was and the next piece is still heard.
Job = Steps[tuple[State, None]]


@dataclass(frozen=True)
class Additions:
    """The stamp that goes before the person's text and the note after it. Store them, so history keeps its bytes."""

    prefix: str = ""
    suffix: str = ""

    def around(self, texts: Sequence[str]) -> list[str]:
        """The text blocks of a message, with the stamp on the first and the note on the last."""
        shown = list(texts)
        if shown:
            shown[0] = self.prefix + shown[0]
            shown[-1] += self.suffix
        return shown


class Hearing:
    """The jobs for some unheard events. `additions` fills as they run, by the place of each new message."""

    def __init__(self, config: Config, conversation: Conversation, context: object) -> None:
        self._config, self._conversation, self._context = config, conversation, context
        self._zone = config.zone(context)
        self._notes: dict[int, str] = {}
        self.additions: dict[int, Additions] = {}

    def turns(self, events: Sequence[Event]) -> Iterator[Iterator[Job]]:
        """What came before the person's first message, and then each message of theirs with what followed it."""
        places = {at for at, event in enumerate(events) if event.role == "user"}
        starts = sorted(at for at in places if at - 1 not in places)
        for start, stop in zip([0, *starts], [*starts, len(events)], strict=True):
            yield self._jobs(events[start:stop], is_newest=stop == len(events))

    def _jobs(self, events: Sequence[Event], is_newest: bool) -> Iterator[Job]:
        messages = [event for event in events if event.role == "user"]
        replies = events[len(messages) :]
        for message in messages:
            if is_newest:
                window = self._config.window(self._context) if message is messages[-1] else None
                yield from self._newest(message, window, is_replied_to=bool(replies))
            else:
                # The model too takes an earlier message that does not tell its time as sent just now.
                sent = self._stamped_time(message) or message.sent or self._config.now()
                yield self._replaying([message._replace(content=_as_typed(_split_note(message.content)[0]), sent=sent)])
        if replies:
            yield self._replaying(replies)

    def _replaying(self, events: Sequence[Event]) -> Job:
        return (yield from replayed(*settings_and_state(self._conversation), events, self._zone)), None

    def _newest(self, message: Event, window: Window | None, is_replied_to: bool) -> Iterator[Job]:
        """One that `is_replied_to` may have been through another agent's gate, so its stamp and note are ours."""
        now = self._config.now()
        stamped = self._stamped_time(message) if is_replied_to else None
        message = message._replace(sent=stamped or message.sent or (now if self._config.has_own_clock else None))
        if len(message.content) > MAX_TEXT:
            # Hearing it will fail. Its start still serves later turns, which then know that more was said.
            yield self._replaying([message._replace(content=_as_typed(message.content), sent=message.sent or now)])
        yield self._hearing_anew(message, window, is_replied_to)
        # The stamp comes last, since the message may tell the zone, and it is written even if hearing failed.
        stamp = f"{stamp_for(message.sent or now, self._known_zone())} "
        is_stamped = stamped or message.content.startswith(stamp)
        note = self._notes.get(message.place) if self._config.notes else None
        self.additions[message.place] = Additions(
            stamp if self._config.stamps and not is_stamped else "", f"\n{note}" if note else ""
        )

    def _hearing_anew(self, message: Event, window: Window | None, is_replied_to: bool) -> Job:
        def hear(text: str) -> Steps[tuple[State, Turn]]:
            return heard(
                *settings_and_state(self._conversation), "user", _as_typed(text), message.sent, self._zone, None, window
            )

        check_text(message.content, "the person's message")
        words, last_line = _split_note(message.content)
        state, turn = yield from hear(words)
        if last_line and (is_replied_to or last_line == note_on(turn)):
            return state, None  # it has our note already
        if last_line:
            state, turn = yield from hear(message.content)
        self._notes[message.place] = note_on(turn)
        return state, None

    def _known_zone(self) -> str | None:
        return self._zone or zone_of(*settings_and_state(self._conversation))

    def _stamped_time(self, message: Event) -> datetime | None:
        return stamped_time(message.content, self._known_zone())


def _split_note(text: str) -> tuple[str, str]:
    """A message without its last line, and that line, if it has the look of our note."""
    words, _, last_line = text.rpartition("\n")
    return (words, last_line) if is_a_note(last_line) else (text, "")


def _as_typed(text: str) -> str:
    """Stamps go, and what would be skipped as a note or a clock is put in lower case, so that it is heard.

    A line with a whole date is left as it is, since gateways put one in each message. Offsets stay true.
    """
    text = STAMP.sub(lambda stamp: " " * len(stamp[0]), text).replace(NOTE_OPENING, NOTE_OPENING.lower())
    return CURRENT_TIME_LINE.sub(lambda line: line[0] if YEAR.search(line[1]) else line[0].replace("C", "c", 1), text)
