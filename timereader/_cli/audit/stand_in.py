"""A zone for a log that names none. With no zone every call would wait for that question, and show nothing else."""

from contextlib import suppress
from datetime import datetime, timedelta

from timereader._chat.auditing import Audited
from timereader._core import zones
from timereader._formats.send_times import send_time

_FARTHEST_OFFSET, _OFFSET_STEP = timedelta(hours=14), timedelta(minutes=15)


def zone_at_the_offset_of(sent: datetime | None) -> str:
    offset = sent and sent.utcoffset()
    if not (sent and offset):
        return "UTC"
    name = zones.offset_name(offset)
    if zones.is_zone(name) and (steady := zones.iana_name(name, sent)):
        return steady
    # Some offsets, such as -03:30, are kept only by zones that change their clocks.
    for zone in zones.places():
        if sent.astimezone(zones.load_zone(zone)).utcoffset() == offset:
            return zone
    raise ValueError(f"no zone has the offset of the send time {sent.isoformat()}; pass --zone")


def unless_right_in_some_zone(audited: Audited) -> Audited:
    """A send time in UTC says nothing of the person's zone. An instant that is off by an offset is then unchecked."""
    call, decision, dispute = audited
    if dispute is None or decision.ask:
        return audited
    instants = []
    for given in dispute.sent.values():
        with suppress(ValueError):
            instants.append(send_time(given, "an argument", None).instant)
    values = [value for time in dispute.said for value in time.candidates if not value.zone or value.zone == "UTC"]
    edges = [edge for value in values for edge in (value.start, value.end) if edge]

    def is_off_by_an_offset(instant: datetime) -> bool:
        return any(abs(instant - edge) <= _FARTHEST_OFFSET and not (instant - edge) % _OFFSET_STEP for edge in edges)

    if not (instants and all(map(is_off_by_an_offset, instants))):
        return audited
    unchecked = {"action": "run", "code": None, "rule": None, "certainty": None, "unchecked": tuple(dispute.sent)}
    return Audited(call, decision.model_copy(update=unchecked), None)
