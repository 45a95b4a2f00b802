"""Mutations that keep an input's JSON whole, since flipped bytes rarely get past the parser."""

import json
import random
import re
from copy import deepcopy

import atheris

_JSON_VALUE = re.compile(rb'(?<=[:\[,])(?:"[^"]*"(?!:)|-?[\d.]+|null|true|false)')
_ODD_VALUES = (b"0", b"-1", b"29", b"366", b"9999", b"1e9", b"null", b"true", b'""', b"[]", b'"0001-01-01T00:00:00Z"')
_ODD_JSON = (
    None, True, 0, -1, 1e308, 10**30, float("nan"), "", "\ud83d", [], {}, "#", "#/properties/day", "date", "date-time",
    "duration", "0002-01-01", "9998-12-31T23:59:60-23:59", "P9999999999Y", "now-9999y/M", "* * * * *",
    "FREQ=SECONDLY;BYMONTH=2;UNTIL=99981231", "every second since 1000",
)  # fmt: skip
_KEYS = (
    "properties", "required", "format", "type", "items", "anyOf", "allOf", "$ref", "description", "pattern", "rrule",
    "start", "end", "timezone", "duration", "since", "check_in", "check_out", "a.b", "",
)  # fmt: skip
_NOWS = ("2026-03-08T01:59:59-05:00", "2026-11-01T01:30:00-05:00", "1000-01-01T00:00:00Z", "8999-12-31T23:59:59Z")


def saved_state(data, most, seed):
    values = list(_JSON_VALUE.finditer(data))
    if not values or seed % 5 == 0:
        return atheris.Mutate(data, most)
    pool = [*_ODD_VALUES, *(value[0] for value in values)]
    chosen = values[seed // 5 % len(values)]
    return (data[: chosen.start()] + pool[seed // 5000 % len(pool)] + data[chosen.end() :])[:most]


def _places(holder, keys=None):
    """Each (container, key) at or below the given keys."""
    for key in keys or (list(holder) if isinstance(holder, dict) else range(len(holder))):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])


def _open_places(case):
    """What a person, a model or a tool's author decides. The rest is the target's own frame."""
    turns = [place for turn in case.get("turns", ()) for place in _places(turn, [1])]
    held = [each for each in (case.get("schema"), *case.get("call", ())[1:]) if each is not None]
    return turns + [place for each in held for place in _places(each)], held


def document(seeds):
    """A mutator for the documents of chat_targets.py, which borrows values from `seeds`."""
    cases = list(map(json.loads, seeds))
    borrowed = [holder[key] for case in cases for holder, key in _open_places(case)[0]]

    def mutate(data, most, seed):
        dice = random.Random(seed)
        case = json.loads(data) if data.startswith(b"{") else deepcopy(dice.choice(cases))
        places, held = _open_places(case)
        value, roll = deepcopy(dice.choice(dice.choice((_ODD_JSON, borrowed, borrowed)))), dice.random()
        objects = [*held, *(holder[key] for holder, key in places if isinstance(holder[key], dict))]
        if roll < 0.06 or not places:
            case["choice"] = dice.randrange(1000)
        elif roll < 0.09 and "now" in case:
            case["now"] = dice.choice(_NOWS)
        elif roll < 0.2 and "turns" in case:
            case["turns"] = [*case["turns"], *dice.choice(cases)["turns"][-1:]][-8:]
        elif roll < 0.35 and objects:
            dice.choice(objects)[dice.choice(_KEYS)] = value
        else:
            holder, key = dice.choice(places)
            if isinstance(holder[key], str) and roll < 0.75:
                text = holder[key].encode(errors="ignore")
                value = atheris.Mutate(text, len(text) + 20).decode(errors="ignore")
            holder[key] = value
        mutated = json.dumps(case).encode()
        return mutated if len(mutated) <= most else data

    return mutate
