"""Taking a new message of the person's into a conversation's state."""

from dataclasses import replace

from timereader._chat.evaluation import ears_of, evaluate
from timereader._chat.lone import own_readings
from timereader._chat.settings import Settings
from timereader._chat.state import Message, State
from timereader._chat.steps import Steps
from timereader._core.turn import Turn, Value, Window
from timereader._ledger.bare_replies import bare_reading
from timereader._ledger.ears import Moment
from timereader._ledger.person import Hearing
from timereader._ledger.results import hear_result

_MAX_REMEMBERED = 4


def with_message(
    settings: Settings, state: State, text: str, moment: Moment, window: Window | None, is_observed: bool = False
) -> Steps[tuple[State, Turn]]:
    """If the message `is_observed`, the 8 of "make it 8" is a time if one was being spoken of."""
    text, readings, pasted = yield from own_readings(settings, text)
    clock, ears, earlier = moment.clock, ears_of(settings, state), state.settled
    if is_observed and not readings:
        readings = bare_reading(text, state.ledger, ears)
    if window:
        edges = [edge.astimezone(clock.now.tzinfo) for edge in (window.start, window.end) if edge]
        is_days = not any(edge.hour or edge.minute or edge.second for edge in edges)
        earlier = (Value(kind="span", start=window.start, end=window.end, grain="day" if is_days else "minute"),)
    hearing = Hearing(state.ledger, ears, moment, text, readings, is_observed)
    message = Message(clock, hearing.linked(earlier), earlier, window)
    turn, outcomes, _ = evaluate(settings, state, message)
    ledger, message.entry_ids = hearing.heard(message.said, outcomes, earlier[0] if window else None)
    if pasted:
        ledger = hear_result(ledger, ears, moment, pasted, "user")
    return replace(state, settled=referents(turn, message) or earlier, message=message, ledger=ledger), turn


def referents(turn: Turn, message: Message) -> tuple[Value, ...]:
    """What a later "that day" may mean. A day that was lent to a time of day counts once, with its time."""
    if turn.status != "resolved":
        return ()
    lent = {said.day_from for said in message.said}
    values = (mention.value for mention in turn.mentions if mention.quote not in lent)
    return tuple(dict.fromkeys(value for value in values if value and value.kind != "duration"))[-_MAX_REMEMBERED:]
