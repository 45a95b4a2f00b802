"""Answers to the zone question: a name, a place, an offset, or the time on the person's clock."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from timereader import parts as p
from timereader._ask.answers import Cancelled, Refused, counted_choice, named_choice
from timereader._core import tree, zones
from timereader._core.locale import Locale, cldr
from timereader._core.turn import Choice
from timereader._read.grammar.folding import fold
from timereader._read.grammar.loading import languages
from timereader._read.grammar.names import places_named
from timereader._read.parse.replies import Heard, Stretch
from timereader._resolve.candidate import Scene, Unresolvable
from timereader._resolve.times_of_day import slots

_DAY = timedelta(days=1)
_EXACT = timedelta(minutes=7)
_ROUGH = timedelta(minutes=35)


class ZoneAnswer(NamedTuple):
    """One zone settles the question and several narrow it. A local time gives an offset, not a zone."""

    options: list[str]
    is_from_clock: bool = False


def judge_zone(
    answer: str, heard: Heard, offered: tuple[str, ...], choices: tuple[Choice, ...], scene: Scene
) -> ZoneAnswer:
    """`scene.now` is when the answer was sent, since "it's 3pm here" is true only then."""
    if (index := named_choice(answer, choices)) is not None:
        return ZoneAnswer([offered[index]])
    name = zones.zone_names().get("_".join(answer.lower().split()), "")
    if "/" in name:
        return ZoneAnswer([name])
    if places := _places(heard) or _in_cldr(answer, scene.locale):
        # "UTC+25" and "2 hours ahead of London" name a zone that is not the person's.
        if any(word.isdigit() for word in heard.unheard) or _has_a_length_or_stray_offset(heard, places):
            raise Refused("not_a_zone")
        is_address = not heard.unheard
        return ZoneAnswer(zones.distinct(_common(places, list(offered), is_address, scene.now), scene.now))
    if times := [part for part in heard.meanings("reply_local_time") if tree.holds(part, p.Clock)]:
        return ZoneAnswer(_offsets(times[0], scene), is_from_clock=True)
    if "cancel" in heard.meanings("reply_word"):
        raise Cancelled
    if offered and not heard.unheard and (positions := heard.meanings("reply_choice")):
        return ZoneAnswer([offered[counted_choice(positions[0], choices)]])
    raise Refused("not_a_zone")


def zones_of_place(heard: Heard, now: datetime) -> list[str]:
    """For words that are an address, such as "Portland, Maine"."""
    places = _places(heard)
    return _common(places, [], True, now) if places else []


def _places(heard: Heard) -> list[list[str]]:
    """The zones that each place may be in."""
    places = []
    for stretch in _asserted(heard):
        if meant := [zone for said in stretch["reply_zone"] for zone in zones.zones_meant(said)]:
            places.append(meant)
    return places


def _in_cldr(answer: str, locale: Locale) -> list[list[str]]:
    """In a language with no grammar of ours, the city or country that is the whole answer."""
    if locale.language in languages():
        return []
    plain = fold(answer)[0].strip(" .!")
    named = [zone for name, zone in places_named([str(cldr(locale))]) if fold(name)[0] == plain]
    return [zones.zones_meant(" ".join(named))] if named else []


def _has_a_length_or_stray_offset(heard: Heard, places: list[list[str]]) -> bool:
    has_length = any(isinstance(tree.core(part), p.Duration | p.Unclear) for part in heard.meanings("mention"))
    return has_length or (places == [["UTC"]] and bool(heard.meanings("reply_choice")))


def _asserted(heard: Heard) -> list[Stretch]:
    """The places in an answer, less any that comes right after a "not"."""
    pairs = pairwise([{}, *heard.stretches])
    return [
        stretch for before, stretch in pairs if "reply_zone" in stretch and "not" not in before.get("reply_word", ())
    ]


def _common(places: list[list[str]], offered: list[str], is_address: bool, now: datetime) -> list[str]:
    """The zones that fit every place named ("Portland, Maine"). Where none does, an address's region wins."""

    def in_all(rows: list[list[str]]) -> list[str]:
        first, *others = sorted(rows, key=len)
        allowed = [{zones.behaviour(zone, now) for zone in row} for row in others]
        return [zone for zone in first if all(zones.behaviour(zone, now) in row for row in allowed)]

    either = places[-1] if is_address else list(dict.fromkeys(zone for row in places for zone in row))
    return in_all([*places, offered]) or in_all(places) or either


@lru_cache(maxsize=8)
def _zones_by_offset(hour: datetime) -> dict[timedelta, list[str]]:
    found: dict[timedelta, list[str]] = {}
    for zone in zones.places():
        found.setdefault(hour.astimezone(zones.load_zone(zone)).utcoffset() or timedelta(), []).append(zone)
    # Before standard time, Alaska and the Philippines were further from UTC than any offset that has a name.
    return {offset: there for offset, there in found.items() if zones.is_zone(zones.offset_name(offset))}


def _in_use(now: datetime) -> dict[timedelta, list[str]]:
    return _zones_by_offset(now.astimezone(UTC).replace(minute=0, second=0, microsecond=0))


def _offsets(time: p.Part, scene: Scene) -> list[str]:
    try:
        said = [timedelta(seconds=slot.start or 0) for slot in slots([time], scene) if slot.is_point]
    except Unresolvable:
        raise Refused("no_such_time") from None
    utc = scene.now.astimezone(UTC)
    since_midnight = timedelta(hours=utc.hour, minutes=utc.minute)
    for tolerance in (_EXACT, _ROUGH):
        fitting = [
            offset
            for offset in sorted(_in_use(utc), key=abs)
            if any((since_midnight + offset - clock + tolerance) % _DAY <= 2 * tolerance for clock in said)
        ]
        if fitting:
            return list(map(zones.offset_name, fitting))
    raise Refused("not_a_zone")


def offset_holds(offset: timedelta, now: datetime, then: datetime) -> bool:
    """Whether every place that is on an offset now is on it at another time too."""
    return all(then.astimezone(zones.load_zone(zone)).utcoffset() == offset for zone in _in_use(now).get(offset, ()))
