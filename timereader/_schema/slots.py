"""What an argument is for, and how it is spelled. A declared argument and an inferred one are the same kind of slot."""

from dataclasses import dataclass
from typing import Literal

from timereader._schema.forms import Form

Side = Literal["start", "end"]
# A "reach" counts from now, and its name does not say which way.
Measure = Literal["length", "look_back", "reach", "delay"]
Holds = Literal["time", "timely", "unknown", "text", "search", "task", "zone"]


@dataclass(frozen=True, kw_only=True)
class Slot:
    """Most fields are hints for one codec, and are empty where the schema says nothing."""

    # What it holds. A "timely" one may hold a time; an "unknown" one holds one only if its value plainly is one.
    holds: Holds = "unknown"
    # Whether it is named as unchecked when no codec can read it.
    looks_like_time: bool = False
    # Its name without the words that only say that it is a time. Arguments are paired by it.
    stem: tuple[str, ...] = ()
    purpose: str | None = None
    # Which end of a window it is when it stands alone, and whether the day or unit that it names is in the window.
    bound: Side | None = None
    is_included: bool | None = None
    # The zone of a time with no offset: stated to be UTC, or left open between UTC and the person's.
    bare_zone: Literal["utc", "open"] | None = None
    date_order: str | None = None
    keeps_only_the_date: bool = False
    is_epoch: bool = False
    units_per_second: int | None = None
    # Which number of a date or a time of day it is: year, quarter, month, day, hour or minute.
    piece: str | None = None
    # What a length in it measures, the unit of a bare number, and the name that it shares with other units.
    measure: Measure | None = None
    unit: str | None = None
    unit_group: tuple[str, ...] | None = None
    may_repeat: bool = False
    # How a cron expression in it numbers the weekdays, if it says.
    cron: Literal["any", "quartz", "from_monday"] | None = None
    choices: tuple[str, ...] = ()
    # The form that declares it. That says which arguments go together.
    form: Form | None = None

    @property
    def is_timely(self) -> bool:
        return self.holds in ("time", "timely")
