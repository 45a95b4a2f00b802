"""Taking a new message of the person's into a conversation's state."""

from dataclasses import replace
from datetime import time, timedelta

from timereader import parts as p
from timereader._chat.evaluation import evaluate, parser_of
from timereader._chat.settings import Settings
from timereader._chat.single import own_words
from timereader._chat.state import Message, State
from timereader._chat.stated_zone import with_stated_zone
from timereader._chat.steps import Steps
from timereader._core import tree, zones
from timereader._core.locale import Locale
from timereader._core.turn import Clock, Turn, Value, Window
from timereader._ledger import person
from timereader._ledger.acts import after
from timereader._ledger.bare_numbers import with_bare_numbers
from timereader._ledger.message import PersonMessage
from timereader._ledger.parser import Moment
from timereader._ledger.results import result_acts
from timereader._read.port import Reading
from timereader._text.prose import Prose

_MAX_REMEMBERED = 4
_LONGEST_QUESTION = 100


def hear_message(
    settings: Settings, state: State, text: str, moment: Moment, window: Window | None, is_observed: bool = False
) -> Steps[tuple[State, Turn]]:
    """If the message `is_observed`, the 8 of "make it 8" is a time if one was being spoken of."""
    settings, text, readings, pasted = yield from own_words(settings, text, state.language)
    state, clock, zone_options = with_stated_zone(settings, state, text, moment.clock)
    if settings.language != state.language:
        state = replace(state, language=settings.language)
    moment, parser, earlier = moment._replace(clock=clock), parser_of(settings, state), state.settled
    if window:
        earlier = (_window_value(window, clock),)
    spoken = PersonMessage(state.ledger, parser, moment, text, readings)
    if is_observed:
        spoken = with_bare_numbers(spoken)
    mentions = person.tied(spoken, earlier, is_observed)
    message = Message(clock, mentions.said, earlier, window, zone_options=zone_options, language=state.language)
    message.asks_the_time = _asks_the_time(text, spoken.readings, parser.locales)
    turn, outcomes, _ = evaluate(settings, state, message)
    ledger, message.entry_ids = person.heard(spoken, mentions, outcomes, earlier[0] if window else None)
    if pasted:
        ledger = after(ledger, result_acts(ledger, parser, moment, pasted, "user"))
    return replace(state, settled=referents(turn, message) or earlier, message=message, ledger=ledger), turn


def _asks_the_time(text: str, readings: list[Reading], locales: tuple[Locale, ...]) -> bool:
    """Not "What time is it in Sydney when it's 9am here?"."""
    if len(text) > _LONGEST_QUESTION or any(tree.holds(reading.parts, p.Clock) for reading in readings):
        return False
    return Prose(text, "questions", locales).has("the_time")


def _window_value(window: Window, clock: Clock) -> Value:
    """On the person's clock if that is known, and else at the offset that the UI gave."""
    first = window.start or window.end
    assert first
    zone = clock.zone or zones.offset_name(first.utcoffset() or timedelta())
    zone = zone if zones.is_zone(zone) else "UTC"
    start, end = (edge and zones.spell(edge, zones.load_zone(zone)) for edge in (window.start, window.end))
    is_days = all(edge.time() == time() for edge in (start, end) if edge)
    return Value(kind="span", start=start, end=end, grain="day" if is_days else "minute", zone=zone)


def referents(turn: Turn, message: Message) -> tuple[Value, ...]:
    """What a later "that day" may mean. A day that was lent to a time of day counts once, with its time."""
    if turn.status != "resolved":
        return ()
    lent = {said.day_from for said in message.said}
    values = (mention.value for mention in turn.mentions if mention.quote not in lent)
    return tuple(dict.fromkeys(value for value in values if value and value.kind != "duration"))[-_MAX_REMEMBERED:]
