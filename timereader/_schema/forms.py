"""The forms in which a tool takes time. A name with dots, such as "window.from", reaches into a nested object,
and "legs[].date" into each item of an array.
"""

from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, get_args

Spelling = Literal["rfc3339", "date", "epoch_seconds", "epoch_milliseconds", "wall"]
# The gate checks these, and never writes them.
CheckedSpelling = Literal["date_math", "month", "MM/DD/YYYY", "DD/MM/YYYY"]
LengthSpelling = Literal["short", "iso", "seconds", "minutes", "hours", "days"]
RuleSpelling = Literal["full", "line", "bare"]
CheckedRuleSpelling = Literal["cron", "lines", "pattern"]
Purpose = Literal["start", "end", "leave", "arrive", "old", "new", "due", "remind", "birth"]


_OF_DAYS = ("date", "month", "MM/DD/YYYY", "DD/MM/YYYY")


def check_choice(name: str, given: object, allowed: tuple[object, ...]) -> None:
    if given not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {given!r:.40}")


def _check_names(*names: object) -> None:
    for name in names:
        if not isinstance(name, str) or not all(name.split(".")):
            raise ValueError(f"an argument's name must be text such as 'start' or 'window.from', not {name!r:.40}")


@dataclass(frozen=True)
class _Form:
    name: str
    _: KW_ONLY
    required: bool = True
    purpose: Purpose | None = None

    def __post_init__(self) -> None:
        _check_names(*self.names)
        check_choice("purpose", self.purpose, (*get_args(Purpose), None))

    @property
    def is_written(self) -> bool:
        """Whether the gate may fill and respell it."""
        checked = (*get_args(CheckedSpelling), *get_args(CheckedRuleSpelling), None)
        return getattr(self, "spelling", None) not in checked and not any("[]" in name for name in self.names)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)


@dataclass(frozen=True, kw_only=True)
class _Spelled(_Form):
    spelling: Spelling | CheckedSpelling = "rfc3339"
    zone_argument: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("spelling", self.spelling, get_args(Spelling) + get_args(CheckedSpelling))
        if self.zone_argument is not None:
            _check_names(self.zone_argument)


@dataclass(frozen=True)
class Instant(_Spelled):
    """One moment."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.spelling == "date":
            raise ValueError(f"a date is not an instant; declare Day({self.name!r})")


@dataclass(frozen=True, kw_only=True)
class Day(_Spelled):
    """A single day. Any spelling but "date" gives the day's first moment."""

    spelling: Spelling | CheckedSpelling = "date"


@dataclass(frozen=True, kw_only=True)
class TimeOfDay(_Form):
    """19:30 or 7:30pm. It is on the `day_argument`, or else on the date beside it."""

    day_argument: str | None = None
    zone_argument: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_names(*filter(None, (self.day_argument, self.zone_argument)))


@dataclass(frozen=True, kw_only=True)
class _Range(_Spelled):
    end_included: bool | None = None

    @property
    def includes_end(self) -> bool:
        return self.spelling in _OF_DAYS if self.end_included is None else self.end_included


@dataclass(frozen=True)
class Bounds(_Range):
    """A start and an end. Unless `end_included` says otherwise, a date is included and an instant is not.

    With `stay`, they are the dates of arriving and leaving: three nights from July 3 end on July 6.
    """

    end: str
    stay: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.stay and (self.spelling not in _OF_DAYS or self.end_included is not None):
            raise ValueError("a stay needs spelling='date', and takes no end_included")

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, self.end


@dataclass(frozen=True, kw_only=True)
class Joined(_Range):
    """A start and an end in one string."""

    separator: str = "/"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.separator, str) or not self.separator.strip("0123456789-+:TZ"):
            raise ValueError(f"separator {self.separator!r} cannot be told from the times that it joins")


@dataclass(frozen=True, kw_only=True)
class _Length(_Form):
    spelling: LengthSpelling = "short"
    units: str = "mhd"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("spelling", self.spelling, get_args(LengthSpelling))
        if not isinstance(self.units, str) or not self.units or self.units.strip("smhdw"):
            raise ValueError(f"units must be letters out of 'smhdw', not {self.units!r:.40}")


@dataclass(frozen=True)
class LookBack(_Length):
    """A length that the tool counts back from the moment of the call. "short" is "2h", in one of `units`."""


@dataclass(frozen=True, kw_only=True)
class Duration(_Length):
    """A length of time."""

    spelling: LengthSpelling = "iso"


@dataclass(frozen=True)
class SplitDuration(_Form):
    """A length in three numbers that add up: the hours, the minutes and the seconds."""

    minutes: str
    seconds: str | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, self.minutes) if self.seconds is None else (self.name, self.minutes, self.seconds)


@dataclass(frozen=True, kw_only=True)
class Recurrence(_Form):
    """An RFC 5545 rule: "full" has a DTSTART line, "line" is "RRULE:FREQ=…" and "bare" is "FREQ=…".

    "lines" is an array of such lines, "pattern" an object with a frequency and its days, and "cron" an expression.
    """

    spelling: RuleSpelling | CheckedRuleSpelling = "full"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("spelling", self.spelling, get_args(RuleSpelling) + get_args(CheckedRuleSpelling))


WindowForm = Instant | Day | Bounds | Joined
Form = WindowForm | LookBack | Duration | Recurrence | TimeOfDay | SplitDuration
