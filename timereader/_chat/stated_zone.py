"""Taking the zone from a message in which the person says where they are."""

from timereader._chat.settings import Settings
from timereader._clock.clock import turn_clock
from timereader._ledger.ears import Moment


def with_stated_zone(settings: Settings, text: str, moment: Moment) -> tuple[Moment, tuple[str, ...]]:
    """The moment in the zone that the person's own words give, or else the zones that they leave to choose from.

    A zone that is already known stays.
    """
    clock = moment.clock
    if clock.zone is not None:
        return moment, ()
    from timereader._ask.whereabouts import stated_zones

    options = stated_zones(text, settings.locales, clock.now)
    if len(options) != 1:
        return moment, tuple(options)
    return moment._replace(clock=turn_clock(clock.now, clock.now_source, None, None, options[0])), ()
