"""Targets whose input is a JSON document: a whole chat with its calls, or a tool's schema."""

import json
import re

from phrases import ROOT, by_locale
from targets import NOW, POLICIES, ZONES

from timereader import Conversation
from timereader.tools import Tool
from timereader.tools import check as check_call

ROLES = ("user", "assistant", "tool")
_CALL = re.compile(r"(?:call|run|unchecked|refuse|ask)!? (\S+) (\{.*\})")
_SENT = ("2026-03-08", "2026-03-08T19:00:00-04:00", "19:00", "PT1H", "FREQ=DAILY", "tomorrow", 1772996400, None)
_CALLS = (
    {"start": "2026-03-08T19:00:00-04:00"},
    {"date": "2026-03-09", "time": "15:00"},
    {"check_in": "2026-03-08", "check_out": "2026-03-10"},
    {"start": "2026-03-09T09:00:00", "duration": "PT1H", "rrule": "FREQ=WEEKLY"},
)


def _chat(case):
    """`case` has `locale`, a `choice` of zone and policy, and `turns`, each a role and its content."""
    choice = case["choice"]
    zone = (*ZONES, None)[choice // len(POLICIES) % (len(ZONES) + 1)]
    chat = Conversation(zone=zone, locale=case["locale"], policy=POLICIES[choice % len(POLICIES)])
    chat.observe("user", "", now=case["now"])
    for role, content in case["turns"]:
        chat.observe(role, content if role == "tool" else str(content), now=case["now"]).model_dump_json()
    return chat


def _assert_resumes(chat):
    resumed = Conversation.loads(chat.dumps())
    assert (resumed.turn, resumed.times) == (chat.turn, chat.times)


def observe(data):
    chat = _chat(json.loads(data))
    for time in chat.times:
        time.model_dump_json()
    _assert_resumes(chat)


def check(data):
    case = json.loads(data)
    chat = _chat(case)
    name, schema, arguments = case["call"]
    tool = Tool.from_schema(name, schema)
    # The second time, a refused call is put to the person.
    for _ in range(2):
        decision = check_call(chat, tool, json.dumps(arguments), now=case["now"])
        json.loads(decision.model_dump_json())
        assert decision.code != "failed"
        assert (decision.arguments is not None) == (decision.action == "run")
        assert (decision.ask is not None) == (decision.action == "ask")
        if decision.action == "run" and not tool.times:
            assert json.dumps(decision.arguments) == json.dumps(decision.proposed)
    if decision.ask:
        chat.observe("user", "1", now=case["now"])
        assert check_call(chat, tool, json.dumps(arguments), now=case["now"]).code != "failed"
    _assert_resumes(chat)


def from_schema(data):
    """Any JSON object makes a tool, against which a call can be checked."""
    case = json.loads(data)
    schema = case["schema"]
    tool = Tool.from_schema("book", schema)
    chat = Conversation(zone=ZONES[0], policy="booking")
    chat.read("tomorrow at 7pm for an hour", now=NOW)
    names = list(schema["properties"]) if isinstance(schema.get("properties"), dict) else []
    for arguments in ({}, {name: _SENT[(case["choice"] + at) % len(_SENT)] for at, name in enumerate(names)}):
        decision = check_call(chat, tool, arguments, now=NOW)
        assert json.loads(decision.model_dump_json())["code"] != "failed"


def _dialogues(schemas):
    """Each call of the tests' dialogues, with the turns before it."""
    for path in sorted((ROOT / "tests" / "dialogues").glob("*.txt")):
        locale, turns = path.stem if len(path.stem) == 2 else "en-US", []
        for line in path.read_text(encoding="utf-8").splitlines():
            role, _, text = line.partition(": ")
            if line.startswith("=="):
                turns = []
            elif role in ROLES:
                turns = [*turns, [role, json.loads(text) if text.startswith(('{"', "[{")) else text]]
            elif call := _CALL.fullmatch(line):
                sent = [call[1], schemas.get(call[1], {}), json.loads(call[2])]
                yield {"locale": locale, "now": "2026-06-10T10:00:00-04:00", "choice": 1, "turns": turns, "call": sent}


def _phrase_chats():
    """Each phrase after another of the person's. Speakers, settings and calls take turns."""
    for locale, phrases in by_locale().items():
        for number, phrase in enumerate(phrases):
            turns = [["user", phrases[number // 2]], [ROLES[number % len(ROLES)], phrase]]
            call = ["book", {}, _CALLS[number % len(_CALLS)]]
            yield {"locale": locale, "now": NOW, "choice": number % 20, "turns": turns, "call": call}


def _formatted(arguments):
    """A schema that gives each argument the `format` of its value, so that the gate may fill and respell it."""
    shapes = {r"\d{4}-\d\d-\d\d": "date", r"\d{4}-\d\d-\d\dT.*": "date-time", r"P.*\d.*": "duration"}

    def schema_of(value):
        form = next((form for shape, form in shapes.items() if re.fullmatch(shape, str(value))), None)
        return _formatted(value) if isinstance(value, dict) else {"type": "string"} | ({"format": form} if form else {})

    properties = {name: schema_of(value) for name, value in arguments.items()}
    return {"properties": properties, "required": list(properties)}


def seeds(target):
    schemas = json.loads((ROOT / "tests" / "dialogues" / "tools.json").read_text(encoding="utf-8"))
    cases = []
    for case in (*_dialogues(schemas), *_phrase_chats()):
        name, schema, arguments = case["call"]
        if target is observe:
            cases.append({key: each for key, each in case.items() if key != "call"})
        elif target is check:
            cases += [case, case | {"call": [name, _formatted(arguments), arguments]}]
        else:
            cases += [{"choice": 0, "schema": each} for each in (schema, _formatted(arguments))]
    return [text.encode() for text in dict.fromkeys(map(json.dumps, cases))]
