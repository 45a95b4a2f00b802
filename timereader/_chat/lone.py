"""Reading one message, with no conversation around it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Never

from timereader._chat.evaluation import empty_turn, evaluate
from timereader._chat.settings import Settings, make_settings, settings_for
from timereader._chat.state import Message, State
from timereader._chat.stated_zone import with_stated_zone
from timereader._chat.steps import Steps, ToRead, afinished, finished
from timereader._core.errors import refuse_unknown
from timereader._core.limits import check_text
from timereader._core.stamps import blank_stamps
from timereader._core.turn import Turn
from timereader._guard.clock import app_zone, read_now, turn_clock
from timereader._ledger.ears import Moment
from timereader._ledger.linking import linked
from timereader._read.port import Reading
from timereader._read.selection import ReaderChoice
from timereader._settle.policy import Policy

Instant = datetime | str
_MOST_QUOTED = 4
_FRESH = State()


def read(
    text: str,
    now: Instant | None = None,
    zone: str | None = None,
    locale: str | Sequence[str] | None = None,
    policy: str | Policy = "careful",
    reader: ReaderChoice = None,
    **unknown: Never,
) -> Turn:
    """Reads one message. To take the answer to its question, use a Conversation."""
    refuse_unknown(unknown)
    settings = make_settings(None, locale, policy, reader, None)
    return finished(settings, lone_turn(settings, text, moment_of(settings, _FRESH, text, now, zone)))


async def aread(
    text: str,
    now: Instant | None = None,
    zone: str | None = None,
    locale: str | Sequence[str] | None = None,
    policy: str | Policy = "careful",
    reader: ReaderChoice = None,
    **unknown: Never,
) -> Turn:
    """`read`, for a reader that awaits a model."""
    refuse_unknown(unknown)
    settings = make_settings(None, locale, policy, reader, None)
    return await afinished(settings, lone_turn(settings, text, moment_of(settings, _FRESH, text, now, zone)))


def moment_of(settings: Settings, state: State, text: str, now: Instant | None, zone: str | None) -> Moment:
    check_text(text)
    return Moment(turn_clock(*read_now(now), app_zone(zone), settings.zone, state.answered_zone))


def lone_turn(settings: Settings, text: str, moment: Moment) -> Steps[Turn]:
    settings = settings_for(settings, text)
    text, readings, _ = yield from own_readings(settings, text)
    if not readings:
        return empty_turn(settings, moment.clock)
    moment, zone_options = with_stated_zone(settings, text, moment)
    clock = moment.clock
    # A lone message has no history to lack, so a policy with a direction places "make it 4pm" as any 4pm.
    said = linked(text, readings, (), clock.zone, doubts_changes=settings.policy.which_one == "ask")
    return evaluate(settings, _FRESH, Message(clock, said, zone_options=zone_options)).turn


def own_readings(settings: Settings, text: str) -> Steps[tuple[str, list[Reading], str]]:
    """The person's words, their readings, and what they pasted. No reader sees a stamp."""
    text = blank_stamps(text)
    if "\n" not in text and "`" not in text:
        return text, (yield ToRead(text, settings)), ""
    from timereader._text.pasted import split_pasted

    views = split_pasted(text, settings.locales)
    if views is None:
        return text, (yield ToRead(text, settings)), ""
    readings = yield ToRead(views.own, settings)
    if not readings and views.quoted != views.own:
        quoted = yield ToRead(views.quoted, settings)
        if 0 < len(quoted) <= _MOST_QUOTED:
            return views.quoted, quoted, views.pasted
    return views.own, readings, views.pasted
