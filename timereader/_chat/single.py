"""Reading one message, with no conversation around it."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple, Never

from timereader._chat.evaluation import empty_turn, evaluate
from timereader._chat.settings import Settings, make_settings, settings_for
from timereader._chat.state import Message, State
from timereader._chat.stated_zone import with_stated_zone
from timereader._chat.steps import Steps, ToRead, run_steps, run_steps_async
from timereader._clock.clock import app_zone, read_now, turn_clock
from timereader._core.errors import refuse_unknown
from timereader._core.limits import check_text
from timereader._core.stamps import blank_stamps
from timereader._core.turn import Turn
from timereader._ledger.linking import linked
from timereader._ledger.parser import Moment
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
    return run_steps(single_turn(settings, text, moment_of(settings, _FRESH, text, now, zone)))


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
    return await run_steps_async(single_turn(settings, text, moment_of(settings, _FRESH, text, now, zone)))


def moment_of(settings: Settings, state: State, text: str, now: Instant | None, zone: str | None) -> Moment:
    check_text(text)
    return Moment(turn_clock(*read_now(now), app_zone(zone), settings.zone, state.answered_zone))


def single_turn(settings: Settings, text: str, moment: Moment) -> Steps[Turn]:
    settings, text, readings, _ = yield from own_words(settings, text, None)
    if not readings:
        return empty_turn(settings, moment.clock)
    _, clock, zone_options = with_stated_zone(settings, _FRESH, text, moment.clock)
    # A single message has no history to lack, so a policy with a direction places "make it 4pm" as any 4pm.
    said = linked(text, readings, (), clock.zone, doubts_changes=settings.policy.which_one == "ask")
    message = Message(clock, said, zone_options=zone_options, language=settings.language)
    return evaluate(settings, _fresh_state(settings.language), message).turn


@lru_cache(maxsize=256)
def _fresh_state(language: str | None) -> State:
    return State(language=language)


class OwnWords(NamedTuple):
    """The person's words with the settings for their language, their readings, and what the person pasted."""

    settings: Settings
    text: str
    readings: list[Reading]
    pasted: str = ""


def own_words(settings: Settings, text: str, remembered: str | None) -> Steps[OwnWords]:
    """No reader sees a stamp. `remembered` is the language of the person's message before."""
    text = blank_stamps(text)
    settings = settings_for(settings, text, remembered)
    if "\n" not in text and "`" not in text:
        return OwnWords(settings, text, (yield ToRead(text, settings)))
    from timereader._text.pasted import split_pasted

    views = split_pasted(text, settings.locales)
    if views is None:
        return OwnWords(settings, text, (yield ToRead(text, settings)))
    own = settings_for(settings, views.own, remembered)
    readings = yield ToRead(views.own, own)
    if not readings and views.quoted != views.own:
        settings = settings_for(settings, views.quoted, remembered)
        quoted = yield ToRead(views.quoted, settings)
        if 0 < len(quoted) <= _MOST_QUOTED:
            return OwnWords(settings, views.quoted, quoted, views.pasted)
    return OwnWords(own, views.own, readings, views.pasted)
