"""Runs tests/dialogues/*.txt and tests/conversations/*.txt: whole chats, with their questions and their calls.

`== name` starts a chat, and `@ locale=de-DE zone=Europe/Berlin policy=booking now=2026-06-10T10:00` holds for the
chats below it (`zone=` leaves the zone unknown). In a chat, `\\n` is a line break and each line is one of:

    user: …  |  assistant: …  |  tool: …     a turn
    turn: …                                  the person's turn, in the spelling of notation.py
    asks: meridiem                           what its question is about, or `nothing`
    read: … => …  |  answer: … => …          a message or an answer, and the turn; with `?`, tried on a copy
                                             A question is `asks ABOUT` or `refused CODE`, and `in ZONE` is a new zone
    shows: …                                 words of the open question, of its choices or of its reason
    call TOOL {…}                            a call that runs untouched and checked, and that the chat goes on from
    run TOOL {…}                             the same, tried on a copy
    unchecked TOOL {…}                       it runs untouched, and the decision names an unchecked argument
    refuse TOOL {…}  |  ask TOOL {…}         it is held so, tried on a copy; `refuse!` and `ask!` go on from it
    slip TOOL {…}                            a sure slip: it is refused, and sent again it is put to the person
    doubt TOOL {…}                           it is refused, and sent again it runs
    note TOOL {…}                            it runs, with a note for the model

A call may end with `by RULE`, the rule that decides it. A tool's schema is in tools.json. One that is not
there has none, so its times are found by names and values alone.
"""

import json
import re
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from notation import WEDNESDAY, spell_turn

from timereader import Conversation
from timereader.tools import Tool, check

FOLDER = Path(__file__).parent / "dialogues"
SCHEMAS = json.loads((FOLDER / "tools.json").read_text(encoding="utf-8"))
DEFAULTS = {"locale": "en-US", "zone": "America/New_York", "policy": "booking", "now": WEDNESDAY}
CALL = re.compile(r"(call|run|unchecked|note|doubt|slip|refuse|ask)(!?) (\S+) (\{.*\})(?: by (\w+))?")
# What the gate does with a call, each time that it is sent.
ACTIONS = {"refuse": ["refuse"], "ask": ["ask"], "doubt": ["refuse", "run"], "slip": ["refuse", "ask"]}


def chats():
    for path in sorted([*FOLDER.glob("*.txt"), *FOLDER.with_name("conversations").glob("*.txt")]):
        settings, found = DEFAULTS, []
        for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("@"):
                settings = settings | dict(setting.split("=") for setting in line[1:].split())
            elif line.startswith("=="):
                found.append((f"{path.stem}: {line[2:].strip()}", settings, []))
            elif line and not line.startswith("#"):
                found[-1][2].append(line)
        yield from (pytest.param(own, lines, id=name) for name, own, lines in found)


def try_call(chat, line, now):
    expected, goes_on, name, text, rule = CALL.fullmatch(line).groups()
    arguments, tool = json.loads(text), Tool.from_schema(name, SCHEMAS.get(name, {}))
    own = chat if goes_on or expected == "call" else Conversation.loads(chat.dumps())
    actions = ACTIONS.get(expected, ["run"])
    decisions = [check(own, tool, arguments, now) for _ in actions]
    first, last = decisions[0], decisions[-1]
    assert [decision.action for decision in decisions] == actions, f"{line}: {first.message or first.unchecked}"
    assert rule in (None, first.rule), f"{line}: {first.message}"
    if last.action == "run":
        assert last.arguments == arguments, line
    if first.action == "run":
        assert (bool(first.unchecked), bool(first.message)) == (expected == "unchecked", expected == "note"), (
            f"{line}: {first.message}"
        )


def try_words(chat, kind, line, now):
    text, expected = line.split(" => ")
    own = Conversation.loads(chat.dumps()) if kind.endswith("?") else chat
    turn = own.read(text, now=now) if kind.startswith("read") else own.answer(text)
    expected, _, zone = expected.partition(" in ")
    assert turn.clock.zone == zone or not zone, line
    if turn.ask and expected.startswith(("asks", "refused")):
        assert (f"refused {turn.ask.refused.code}" if turn.ask.refused else f"asks {turn.ask.about}") == expected, line
    else:
        assert spell_turn(turn) == expected, line


@pytest.mark.parametrize(("settings", "lines"), list(chats()))
def test_dialogue(settings, lines):
    now = datetime.fromisoformat(settings["now"]).replace(tzinfo=ZoneInfo(settings["zone"] or "UTC"))
    chat = Conversation(settings["zone"] or None, settings["locale"], settings["policy"])
    for line in lines:
        kind, _, text = line.partition(": ")
        if kind in ("user", "assistant", "tool"):
            chat.observe(kind, text.replace("\\n", "\n"), now=now)
        elif kind.rstrip("?") in ("read", "answer"):
            try_words(chat, kind, text, now)
        elif kind == "shows":
            assert text in str(chat.turn.ask)
        elif kind == "turn":
            assert spell_turn(chat.turn) == text
        elif kind == "asks":
            assert (chat.turn.ask.about if chat.turn.ask else "nothing") == text
        else:
            try_call(chat, line, now)
