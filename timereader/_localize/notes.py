"""What is noted of one time in a result: the person's time for an instant, and for anything else only the weekday."""

from contextlib import suppress
from datetime import UTC, date, time, tzinfo
from typing import NamedTuple

from timereader._core import zones
from timereader._core.names import purpose_of, words_of
from timereader._core.stamps import WEEKDAYS, stamp_for
from timereader._core.written import Written
from timereader._localize.notation import USER_TIME, WEEKDAY

_WHOLE_DAY_EDGES = (time(), time(23, 59))
_DAY_WORDS = frozenset({"date", "dates", "day", "days", "due", "on"})
_ID_WORDS = frozenset({
    "id", "ids", "uid", "uuid", "guid", "key", "token", "cursor", "etag", "version", "ref", "code", "number", "slug",
    "url", "uri", "link", "href", "path", "file", "filename",
})  # fmt: skip
_CLOCK_WORDS = frozenset({"time", "datetime", "timestamp", "at"})


class Note(NamedTuple):
    kind: str
    value: str


class Field(NamedTuple):
    """What stands around a time: the key or label before it, a zone named beside it, and a mark such as `all_day`."""

    key: str = ""
    zone: tzinfo | None = None
    is_all_day: bool = False

    @property
    def words(self) -> tuple[str, ...]:
        return words_of(self.key)


def note_for(written: Written, field: Field, home: str | None) -> Note | None:
    if written.day is None or not 1000 <= written.day.year < 9000:
        return None  # such as 0001-01-01 for "never"
    if written.clock is None:
        return _weekday(written.day)
    words = field.words
    if written.zone is None:
        if "utc" in words or "gmt" in words:
            written = written._replace(zone=UTC)
        elif purpose_of(words) != "record":  # a profile's zone says nothing of the server's clock in `created_at`
            written = written._replace(zone=field.zone)
    local = None
    with suppress(OverflowError):
        local = written.moment.astimezone(zones.load_zone(home)) if written.zone and home else None
    clock = written.moment.time().replace(second=0, microsecond=0)
    if field.is_all_day or (clock == time() and _is_a_date(words)):
        if clock in _WHOLE_DAY_EDGES:
            return _weekday(written.moment.date())
        # The person's midnight, spelled in UTC.
        is_own = local and local.time().replace(second=0, microsecond=0) in _WHOLE_DAY_EDGES
        return Note(USER_TIME, f"{_weekday(local.date()).value} {local.date()}") if local and is_own else None
    # Some services put a Z after a wall time, and call it local.
    if written.zone is None or (written.zone is UTC and "local" in words):
        return _weekday(written.moment.date())
    return Note(USER_TIME, stamp_for(local, home)[1:-1]) if local else None


def _weekday(day: date) -> Note:
    return Note(WEEKDAY, WEEKDAYS[day.weekday()])


def _is_a_date(words: tuple[str, ...]) -> bool:
    """Services give a due date or a birthday as midnight UTC, which is the day before in the Americas."""
    is_named_so = not _DAY_WORDS.isdisjoint(words) or purpose_of(words) in ("birth", "due")
    return is_named_so and _CLOCK_WORDS.isdisjoint(words)


def is_an_id(key: str) -> bool:
    """Names and links too. Prose, such as a title or a body, may hold times."""
    return not _ID_WORDS.isdisjoint(words_of(key)[-1:])
