"""A send time that is only a guess, such as the noon of a system prompt's date, must not decide what words mean."""

from datetime import datetime

from timereader._chat.settings import Settings
from timereader._chat.single import single_turn
from timereader._chat.steps import Steps
from timereader._clock.clock import turn_clock
from timereader._core.limits import MAX_TEXT
from timereader._core.turn import Value
from timereader._formats.history import Event
from timereader._ledger.parser import Moment


def without_a_guess_that_matters(settings: Settings, event: Event) -> Steps[Event]:
    """Any hour of a day serves for "tomorrow at 7pm". For "the last two hours" the send time is then unknown."""
    if event.role != "user" or event.sent is None or not event.sent_between:
        return event
    meant = yield from _meanings(settings, event.content, event.sent)
    for other in event.sent_between:
        if (yield from _meanings(settings, event.content, other)) != meant:
            return event._replace(sent=None, sent_between=())
    return event


def _meanings(settings: Settings, text: str, sent: datetime) -> Steps[list[tuple[Value, ...]]]:
    clock = turn_clock(sent, "app", settings.zone or "UTC", None, None)
    turn = yield from single_turn(settings, text[:MAX_TEXT], Moment(clock))
    return [mention.candidates for mention in turn.mentions]
