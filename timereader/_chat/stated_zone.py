"""Taking the zone from a message in which the person says where they are."""

from dataclasses import replace
from typing import NamedTuple

from timereader._chat.evaluation import parser_of
from timereader._chat.settings import Settings
from timereader._chat.state import State
from timereader._clock.clock import turn_clock
from timereader._core.turn import Clock


class Located(NamedTuple):
    """The state and the clock after a message. While the zone is unknown, `options` are those that it may be."""

    state: State
    clock: Clock
    options: tuple[str, ...] = ()


def with_stated_zone(settings: Settings, state: State, text: str, clock: Clock) -> Located:
    """An app's zone always stays. One that the person gave gives way when they say that they are elsewhere."""
    if clock.zone_source in ("turn", "fallback"):
        return Located(state, clock)
    from timereader._ask.whereabouts import stated_zones
    from timereader._ledger import updates

    options = tuple(stated_zones(text, settings.locales, clock.now))
    if not options:
        return Located(state, clock, state.message.zone_options if state.message and not clock.zone else ())
    if clock.zone in options:
        return Located(state, clock)
    zone = options[0] if len(options) == 1 else None
    clock = turn_clock(clock.now, clock.now_source, None, None, zone)
    ledger = updates.with_zone(state.ledger, parser_of(settings, state), clock)
    state = replace(state, answered_zone=zone, is_zone_an_offset=False, ledger=ledger)
    return Located(state, clock, () if zone else options)
