"""Which times mean the same in every zone, and so need no zone question under `when_needed`."""

from timereader import parts as p
from timereader._core.tree import UNIT_DAYS, cycle, holds


def needs_zone(part: p.Part) -> bool:
    match part:
        case p.Now() | p.Duration():
            return False
        case p.Shift(by=length) | p.Stretch(length=length):
            return UNIT_DAYS[length.unit] >= 1 or needs_zone(part.anchor)
        case p.Bound():
            return needs_zone(part.anchor)
        case p.Range():
            return needs_zone(part.start) or needs_zone(part.end)
        case p.Approx():
            return needs_zone(part.part)
        case p.Zoned():
            # "Tomorrow 11am PT" still counts its day from where the person is.
            is_relative = cycle(part) is not None or holds(part, (p.Rel, p.Step, p.Now, p.Earlier, p.Every))
            return is_relative or not part.stated
    return True
