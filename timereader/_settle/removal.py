"""Applying a policy. It only removes candidates, and records each removal."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from timereader._core.locale import Locale, date_order
from timereader._core.turn import Assumption
from timereader._resolve.candidate import Candidate, Fork, Scene
from timereader._resolve.conventions import defaults, parse_hours
from timereader._settle.policy import Policy

# The order in which forks are decided, and in which they are asked about.
FORKS = (
    "reference", "meaning", "zone_abbreviation", "place", "date_order", "region", "weekday_conflict", "year",
    "which_one", "next_weekday", "small_hours", "whose_day", "midnight", "meridiem", "day", "off_season_zone",
    "clock_change",
)  # fmt: skip
_RANKS = {about: rank for rank, about in enumerate(FORKS)}
# Picks that remove nothing, but say which convention was used.
_CONVENTIONS = frozenset({"day_part", "portion", "calendar", "century", "hemisphere"})
# Forks whose branches are different readings, each with a past and a future of its own.
_READINGS = frozenset({"meaning", "date_order", "region", "weekday_conflict", "meridiem", "zone_abbreviation", "place"})
_FIELD_OF = {"day": "which_one", "whose_day": "small_hours"}
# For the rules that name a branch outright, the branches that each keeps.
_KEPT = {
    "nearest": ("nearest",), "calendar": ("calendar", "own"), "wall_clock": ("wall_clock",), "date": ("date",),
    "later_or_first": ("later", "first"), "end": ("end",), "own": ("own",), "there": ("there",),
}  # fmt: skip
_RULE_OF_TENSE = {"past": "latest", "future": "next"}
_UNLIKELY = frozenset({"past", "beyond", "letters", "earlier", "second", "start", "weekday", "both", "there"})


def branches(found: list[Candidate]) -> dict[Fork, list[str]]:
    """The forks at which the candidates part ways, in the order of FORKS, with their branches."""
    seen: dict[Fork, list[str]] = {}
    parted = []
    for candidate in found:
        for fork, label in candidate.picks.items():
            labels = seen.setdefault(fork, [])
            if label not in labels:
                labels.append(label)
                if len(labels) == 2 and fork[0] in _RANKS:
                    parted.append(fork)
    if len(parted) > 1:
        parted = sorted((fork for fork in seen if fork in parted), key=lambda fork: _RANKS[fork[0]])
    return {fork: seen[fork] for fork in parted}


def distinct(found: list[Candidate]) -> list[Candidate]:
    if len(found) < 2:
        return found
    firsts: dict[object, Candidate] = {}
    for candidate in found:
        firsts.setdefault(candidate.identity, candidate)
    return list(firsts.values())


def apply_policy(found: list[Candidate], policy: Policy, scene: Scene) -> tuple[list[Candidate], list[Assumption]]:
    assumed: list[Assumption] = []
    for fork in branches(found) if len(found) > 1 else ():
        rule, kept = _decide(fork, found, policy, scene)
        assumed += removal(fork[0], rule, found, kept, fork)
        found = kept or found
    return found, assumed


def removal(
    about: str, rule: str, found: list[Candidate], kept: list[Candidate], fork: Fork | None = None
) -> list[Assumption]:
    """The record of going from `found` to `kept`; empty if no time was lost."""
    if not kept or len(kept) == len(found):
        return []
    left = {candidate.identity for candidate in kept}
    removed = {spelled(candidate): None for candidate in found if candidate.identity not in left}
    labels = {each.picks[fork]: None for each in kept if fork in each.picks} if fork else [spelled(kept[0])]
    return [Assumption(about=about, chose=", ".join(labels), rule=rule, removed=tuple(removed))] if removed else []


def spelled(candidate: Candidate) -> str:
    """A candidate as ISO 8601 text, with `..` for an open end."""
    if candidate.duration or candidate.rrule:
        return candidate.duration or candidate.rrule or ""
    start, end = candidate.start, candidate.end
    return f"{start.isoformat() if start else '..'}/{end.isoformat() if end else '..'}"


def conventions_used(candidate: Candidate) -> Iterator[Assumption]:
    for (about, _), label in candidate.picks.items():
        if about in _CONVENTIONS:
            yield Assumption(about=about, chose=label, rule="convention")


def _decide(fork: Fork, found: list[Candidate], policy: Policy, scene: Scene) -> tuple[str, list[Candidate]]:
    about = fork[0]
    rule: str = getattr(policy, _FIELD_OF.get(about, about), "ask")
    if about in ("year", "which_one", "day"):
        if rule == "ask" and ("deadline", "") in found[0].picks:
            rule = "next"
        elif rule == "latest" and ("open_start", "") in found[0].picks:
            # Even in a tool for the past, "until Monday" is as often the end of a pause as of a search.
            rule = "ask"
        if about == "day" and _leaves_the_day_open(fork, rule, found, scene):
            return "ask", found
        is_disputed = ("against_tense", "") in found[0].picks
        if scene.tense and rule not in ("tense", "current", _RULE_OF_TENSE[scene.tense]) and not is_disputed:
            return _by_tense(fork, rule, found, scene)
        return _by_direction(fork, rule, found, scene)
    if rule == "ask":
        return rule, found
    if about == "date_order":
        wanted: tuple[str | None, ...] = (_date_order(rule, {each.picks.get(fork) for each in found}, scene),)
    elif rule == "likeliest":
        wanted = (next(candidate.picks[fork] for candidate in found if fork in candidate.picks),)
    elif rule == "waking_hours":
        wanted = ("am" if _is_waking(fork[1], "am") else "pm",)
    elif rule == "past":
        ahead = {each.picks.get(fork) for each in found if _lies_ahead(each, scene.now)}
        wanted = tuple({"am", "pm"} - ahead)
    else:
        wanted = _KEPT[rule]
    if not any(candidate.picks.get(fork, "") in wanted for candidate in found):
        return rule, found
    return rule, [candidate for candidate in found if candidate.picks.get(fork, wanted[0]) in wanted]


def _leaves_the_day_open(fork: Fork, rule: str, found: list[Candidate], scene: Scene) -> bool:
    """Whether today's has begun, so that looking back need not mean yesterday's."""
    today = next((each for each in found if each.picks.get(fork) == "today"), None)
    if today is None:
        return False
    if today.start is None:  # "until 5pm"
        return rule == "latest" and scene.tense is None
    # "I called in the morning", said at ten.
    return scene.tense == "past" and today.kind == "span" and today.start < scene.now


def _date_order(rule: str, possible: set[str | None], scene: Scene) -> str | None:
    if rule == "region" and not scene.locale.region:
        return None
    order = rule if rule.isupper() else date_order(scene.locale)
    if order != "YMD" or order in possible:
        return order
    # The year does not come first here, so only the language can say: 3/4 is March in Japanese, but
    # Canadians, whose official order is YMD too, write it either way.
    in_language = date_order(Locale(scene.locale.language))
    if rule == "YMD" or in_language == "YMD":
        return "MDY"
    return in_language if rule == "locale" else None


def _lies_ahead(candidate: Candidate, now: datetime) -> bool:
    return candidate.picks.get(("day", "")) != "future" and _anchor(candidate, now) > now


def _is_waking(clock: str, half: str) -> bool:
    hour, minute = map(int, clock.split(":"))
    start, end = parse_hours(defaults()["waking_hours"])
    return start <= (hour % 12 + 12 * (half == "pm")) * 3600 + minute * 60 < (end or 0)


def _anchor(candidate: Candidate, otherwise: datetime) -> datetime:
    return candidate.start or candidate.end or otherwise


def _by_tense(fork: Fork, rule: str, found: list[Candidate], scene: Scene) -> tuple[str, list[Candidate]]:
    """The sentence's direction, where the policy has none or the other one."""
    opposite = "past" if scene.tense == "future" else "future"
    ruled_out = [candidate for candidate in found if candidate.picks.get(fork) == opposite]
    near = timedelta(days=defaults()["too_near_to_overrule_days"])
    if fork[0] == "year" and any(_distance(candidate, scene.now) <= near for candidate in ruled_out):
        return "ask", found
    if rule == "ask" and fork[0] == "which_one" and any(candidate.picks.get(fork) == "today" for candidate in found):
        # "Book Wednesday", said on a Wednesday, may still be today or a week away.
        return "tense", [candidate for candidate in found if candidate not in ruled_out]
    return _by_direction(fork, "tense", found, scene)


def _by_direction(fork: Fork, rule: str, found: list[Candidate], scene: Scene) -> tuple[str, list[Candidate]]:
    """Chooses between past and future, once for each way to read the rest."""
    readings = list(map(_reading_of, found))
    rows: dict[object, dict[str, Candidate]] = {}
    for index, candidate in enumerate(found):
        if fork in candidate.picks:
            rows.setdefault(readings[index], {}).setdefault(candidate.picks[fork], candidate)
    chosen = {key: _direction(fork[0], rule, row, scene) for key, row in rows.items()}
    kept = [
        each
        for index, each in enumerate(found)
        if fork not in each.picks or chosen[readings[index]] in (None, each.picks[fork])
    ]
    is_today = fork[0] == "day" and set(chosen.values()) - {None} == {"today"}
    return "today_while_ahead" if is_today else rule, kept


def _reading_of(candidate: Candidate) -> frozenset[tuple[Fork, str]]:
    return frozenset([pick for pick in candidate.picks.items() if pick[0][0] in _READINGS])


def _direction(about: str, rule: str, row: dict[str, Candidate], scene: Scene) -> str | None:
    if not row.keys() <= {"past", "today", "future"}:
        return None
    if about == "day" and "today" in row:
        return "past" if rule == "latest" or scene.tense == "past" else "today"
    if rule == "tense":
        rule = _RULE_OF_TENSE.get(scene.tense or "", "nearest")
    match rule:
        case "next":
            return "future" if "future" in row else "today" if "today" in row else "past"
        case "latest":
            return "today" if "today" in row else "past" if "past" in row else "future"
        case "nearest":
            return min(row, key=lambda label: _distance(row[label], scene.now))
        case "current":
            return next(
                (label for label, each in row.items() if _anchor(each, scene.now).year == scene.now.year),
                None,
            )
    return None


def _distance(candidate: Candidate, now: datetime) -> timedelta:
    edges = [edge for edge in (candidate.start, candidate.end) if edge] or [now]
    return timedelta() if edges[0] <= now <= edges[-1] else min(abs(edge - now) for edge in edges)


def likeliest_first(found: list[Candidate], scene: Scene) -> list[Candidate]:
    def unlikelihood(candidate: Candidate) -> int:
        count = 0
        for (about, subject), label in candidate.picks.items():
            if about == "date_order":
                count += 2 * (label != date_order(scene.locale))
            elif about == "meridiem":
                count += not _is_waking(subject, label)
            elif label == "past" or (label == "future" and scene.tense == "past"):
                count += label != scene.tense
            else:
                count += label in _UNLIKELY
        return count

    return sorted(found, key=unlikelihood) if len(found) > 1 else found
