"""Which candidates a detail such as "April", "pm" or "the later one" is true of."""

from contextlib import suppress
from datetime import datetime

from timereader import parts as p
from timereader._core import tree, zones
from timereader._resolve.candidate import DAY, Candidate, Scene, Unresolvable
from timereader._resolve.conventions import DAY_SECONDS
from timereader._resolve.resolver import candidates
from timereader._resolve.said_zones import letter_offsets
from timereader._resolve.times_of_day import clock_hours, slots

_ORDERS = {"day_first": "DMY", "month_first": "MDY", "year_first": "YMD"}


def by_time(times: list[p.Part], found: list[Candidate], scene: Scene) -> list[Candidate]:
    """Of a word's meanings, one that tells the candidates apart is the one meant: "mañana" as the morning."""
    fitting = [_fitting(part, found, scene) for part in times]
    telling = [row for row in fitting if 0 < len(row) < len(found)] or fitting
    return [candidate for candidate in found if any(candidate in row for row in telling)]


def by_word(word: str, found: list[Candidate], scene: Scene) -> list[Candidate]:
    def when(candidate: Candidate) -> datetime:
        return candidate.start or candidate.end or scene.now

    timed = sorted(found, key=when)
    ahead = [candidate for candidate in timed if when(candidate) > scene.now]
    behind = [candidate for candidate in timed if candidate not in ahead]
    match word:
        case "earlier":
            return timed[:1]
        case "later":
            return timed[-1:]
        case "future":
            return ahead if behind else ahead[:1]
        case "past":
            return behind if ahead else behind[-1:]
        case "nearest":
            return sorted(timed, key=lambda candidate: abs(when(candidate) - scene.now))[:1]
        case "own" | "there" | "date" | "weekday" | "day_first" | "month_first" | "year_first":
            return [candidate for candidate in found if _ORDERS.get(word, word) in candidate.picks.values()]
    return []


def _fitting(part: p.Part, found: list[Candidate], scene: Scene) -> list[Candidate]:
    if isinstance(part, p.Zoned) and isinstance(part.part, p.Now):
        return _in_place(part.zone, found, scene)
    fitting = []
    for candidate in found:
        with suppress(Unresolvable):
            if _fits(candidate, part, scene):
                fitting.append(candidate)
    return fitting


def _in_place(said: str, found: list[Candidate], scene: Scene) -> list[Candidate]:
    offsets = letter_offsets(said)
    if lettered := [
        candidate for candidate in found if (edge := candidate.start or candidate.end) and edge.utcoffset() in offsets
    ]:
        return lettered
    meant = zones.zones_meant(said)
    countries = {place.country for zone in meant if (place := zones.place_of(zone))}

    def is_there(candidate: Candidate) -> bool:
        regions = {label for (about, _), label in candidate.picks.items() if about == "region"}
        return bool(regions & countries) if regions else (candidate.zone or scene.zone_name) in meant

    return list(filter(is_there, found))


def _fits(candidate: Candidate, part: p.Part, scene: Scene) -> bool:
    """Whether the part is true of the candidate, and adds nothing to it."""
    start = candidate.start or candidate.end
    if start is None or tree.holds(part, p.Earlier) or (tree.size(part) < 1 and not candidate.has_clock):
        return False
    if not (candidate.start or candidate.has_clock):
        start = scene.midnight(scene.last_day(start))
    if tree.is_time_of_day(part) and not tree.holds(part, (p.Zoned, p.Range, p.Bound, p.Stretch)):
        return _is_at(candidate, start, part, scene)
    # The day before is searched too, for the night that runs into this one.
    around = scene.days(start.date() - DAY, start.date() + DAY).window
    meanings = candidates(part, scene.framed(around) if tree.cycle(part) else scene)
    meanings = [meaning for meaning in meanings if "waking" not in meaning.picks.values()]
    if tree.holds(part, (p.Range, p.Bound, p.Stretch, p.Every)):
        return any(meaning.identity == candidate.identity for meaning in meanings)
    if any(meaning.edge for meaning in meanings) and tree.size(part) < 1:
        return any(meaning.edge == start for meaning in meanings)
    if not candidate.edge and tree.holds(part, p.DayPart):
        return False  # "in the evening" adds to a day, and is no detail of it
    return any(meaning.start and meaning.end and meaning.start <= start < meaning.end for meaning in meanings)


def _is_at(candidate: Candidate, start: datetime, part: p.Part, scene: Scene) -> bool:
    seconds = start.hour * 3600 + start.minute * 60 + start.second
    if isinstance(part, p.DayPart) and part.name not in ("noon", "midnight"):
        low, high = clock_hours(part.name, scene)
        return any(about == "meridiem" for about, _ in candidate.picks) and (seconds - low) % DAY_SECONDS < high - low
    return any(slot.is_point and (slot.start or 0) % DAY_SECONDS == seconds for slot in slots([part], scene))
