"""Times with a zone said in the text."""

from dataclasses import replace
from datetime import timedelta

from timereader import parts as p
from timereader._core import tree, zones
from timereader._resolve.candidate import Candidate, Picks, Scene, Unresolvable


def of_zoned(part: p.Zoned, scene: Scene) -> list[Candidate]:
    meanings = _meanings(part.zone, scene)
    if not part.stated and _is_the_persons_own(meanings, scene):
        return scene.resolve(part.part, scene)  # "My time zone is EST. Book 2pm."
    found = []
    for name, letters_offset in meanings:
        picks: Picks = {("zone_abbreviation", part.zone): name} if len(meanings) > 1 else {}
        in_zone = _in_zone(part.part, name, scene)
        if letters_offset:
            in_zone = _with_the_letters_offset(in_zone, part, letters_offset, scene)
        found += [each._replace(picks=each.picks | picks) for each in in_zone]
    if part.stated:
        return found
    own = [each.picked("place", part.zone, "own") for each in scene.resolve(part.part, scene)]
    return own + [each.picked("place", part.zone, "there") for each in found]


def _is_the_persons_own(meanings: list[tuple[str, str]], scene: Scene) -> bool:
    if scene.home is None or len(meanings) > 1:
        return False
    return zones.behaviour(meanings[0][0], scene.now) == zones.behaviour(scene.home, scene.now)


def _meanings(said: str, scene: Scene) -> list[tuple[str, str]]:
    """Each zone meant, with the offset that letters such as PST stand for. The person's own zone wins."""
    meanings = zones.abbreviations().get(said.upper())
    if not meanings:
        meanings = [(name, "") for name in zones.distinct(zones.zones_meant(said), scene.now)]
    if not meanings:
        raise Unresolvable("unknown_zone")
    if len(meanings) > 1 and scene.home:
        own = zones.behaviour(scene.home, scene.now)
        same = [meaning for meaning in meanings if zones.behaviour(meaning[0], scene.now) == own]
        # London keeps Dublin's time, but IST is not what London calls it.
        place = zones.place_of(scene.home)
        region = scene.home.partition("/")[0]
        same = [
            meaning
            for meaning in same
            if region != "Europe"
            or (place and (there := zones.place_of(meaning[0])) and there.country == place.country)
        ]
        return same[:1] or meanings
    return meanings


def letter_offsets(said: str) -> set[timedelta | None]:
    """The offsets that letters such as PST stand for."""
    listed = zones.abbreviations().get(said.upper(), [])
    return {zones.load_zone(offset).utcoffset(None) for _, offset in listed if offset}


def _in_zone(part: p.Part, name: str, scene: Scene) -> list[Candidate]:
    there = scene.in_zone(name)
    found = scene.resolve(part, there)
    counts_days = tree.size(part) < 1 and tree.holds(part, p.Rel)
    if counts_days and there.today != scene.today:
        # "Tomorrow 11am PT", said where the date is another: whose tomorrow?
        by_own_date = scene.resolve(part, replace(there, today=scene.today))
        found = [each.picked("whose_day", "", "own") for each in by_own_date] + [
            each.picked("whose_day", "", "there") for each in found
        ]
    return [each._replace(zone=each.zone or name) for each in found]


def _with_the_letters_offset(found: list[Candidate], part: p.Zoned, offset: str, scene: Scene) -> list[Candidate]:
    """PST in July is either the wall clock there, or eight hours behind UTC to the letter."""
    name = f"UTC{offset}"
    wanted = zones.load_zone(name).utcoffset(None)
    result = []
    for each in found:
        edge = each.start or each.end
        if edge is None or edge.utcoffset() == wanted or each.kind == "repeat" or tree.holds(part, p.Now):
            result.append(each)
        elif any(fork[0] == "clock_change" and label in ("first", "second") for fork, label in each.picks.items()):
            continue  # the letters say which of the two is meant
        else:
            start, end, at = (
                time and time.replace(tzinfo=zones.fixed(wanted)) for time in (each.start, each.end, each.edge)
            )
            literal = each._replace(start=start, end=end, edge=at, zone=name)
            result += [
                each.picked("off_season_zone", part.zone, "wall_clock"),
                literal.picked("off_season_zone", part.zone, "letters"),
            ]
    return result
