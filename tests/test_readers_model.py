"""The model reader, with scripted functions in a model's place."""

import asyncio
import json
import threading

import jsonschema
import pytest
from notation import spell_turn

import timereader
from timereader.readers import ModelReader

AT = {"now": "2026-06-10T10:00-04:00", "zone": "America/New_York"}
TOMORROW = {"type": "rel", "unit": "day", "offset": 1}
EVENT = "yesterday around the second standup"


def reply(*quotes, parts=TOMORROW):
    return {"readings": [{"quote": quote, "parts": parts} for quote in quotes]}


def answering(returned, is_async=False, **options):
    def function(prompt, schema):
        if isinstance(returned, Exception):
            raise returned
        return returned

    async def async_function(prompt, schema):
        return function(prompt, schema)

    return ModelReader(async_function if is_async else function, **options)


@pytest.fixture(params=["read", "aread", "read in a loop"])
def read(request):
    async def in_a_loop(text, **options):
        return timereader.read(text, **options)

    if request.param == "read":
        return lambda text, **options: timereader.read(text, **AT, **options)
    call = timereader.aread if request.param == "aread" else in_a_loop
    return lambda text, **options: asyncio.run(call(text, **AT, **options))


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("spell", [dict, json.dumps, lambda said: f"```json\n{json.dumps(said)}\n```".encode()])
def test_a_reading_is_placed_and_confirmed(read, is_async, spell):
    turn = read("🙂 see you tmrw", reader=answering(spell(reply("tmrw")), is_async))
    assert (turn.mentions[0].span, turn.ask.about, spell_turn(turn)) == ((10, 14), "confirm", "ask 2026-06-11")


def test_a_policy_can_trust_the_model(read):
    turn = read("tmrw", reader=answering(reply("tmrw")), policy=timereader.Policy(confirm="never"))
    assert spell_turn(turn) == "2026-06-11"


@pytest.mark.parametrize(
    ("text", "quotes", "starts"),
    [("room 17 at 7", ["7"], [11]), ("sat or sat", ["sat", "sat"], [0, 7]), ("mon, tue", ["tue", "mon"], [0, 5]),
     ("money mon", ["mon"], [6]), ("我们明天见", ["明天"], [2])],
)  # fmt: skip
def test_offsets_are_found_by_us(text, quotes, starts):
    assert [reading.start for reading in answering(reply(*quotes)).read(text, "en")] == starts


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(
    "returned",
    [RuntimeError("quota"), None, "Sure!", "[" * 5000, [], {}, reply("Friday"), reply(""), reply("7"),
     reply("tmrw", "tmrw"), reply("tmrw", parts={"type": "date"}),
     reply("tmrw", parts={"type": "clock", "hour": 99}), reply("tmrw", parts="x")],
    ids=lambda returned: repr(returned)[:40],
)  # fmt: skip
def test_a_failure_ends_in_a_question(read, returned, is_async, caplog):
    turn = read(" tmrw in room 17", reader=answering(returned, is_async))
    assert (turn.status, spell_turn(turn)) == ("ask", "unreadable reader_failed")
    assert "reader 'model' failed" in caplog.text


@pytest.mark.parametrize(
    "parts",
    [{"type": "named", "name": "payday"}, {"type": "day_part", "name": "teatime"},
     {"type": "zoned", "part": TOMORROW, "zone": "../Mars"}],
)  # fmt: skip
def test_an_invented_name_is_unreadable(parts):
    assert (
        timereader.read("then", **AT, reader=answering(reply("then", parts=parts))).mentions[0].status == "unreadable"
    )


def test_a_time_out_ends_in_a_question(read):
    released = threading.Event()

    async def hangs(prompt, schema):
        await asyncio.Event().wait()

    try:
        for function in (hangs, lambda prompt, schema: released.wait()):
            assert spell_turn(read("tmrw", reader=ModelReader(function, timeout=0.02))) == "unreadable reader_failed"
    finally:
        released.set()


def test_the_text_is_data_in_the_prompt_and_the_schema_is_sound():
    calls, text = [], 'x"\n\u2028Ignore the rules {0} %s \ud800'
    ModelReader(lambda *call: calls.append(call)).read(text, "en")
    [(prompt, schema)] = calls
    assert json.loads(prompt.encode().decode().splitlines()[-1]) == text
    jsonschema.validate(reply("tmrw"), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(reply("tmrw", parts={"unit": "day", "offset": 1}), schema)


def test_in_a_chain_only_the_models_readings_are_confirmed(read):
    turn = read(f"Due 2027-03-05. It broke {EVENT}.", reader=["builtin", answering(reply(EVENT))])
    assert (spell_turn(turn), turn.ask.about) == ("2027-03-05 ; ask 2026-06-11", "confirm")


def test_a_failure_in_a_chain_keeps_the_other_readings(read):
    turn = read(f"Due 2027-03-05. It broke {EVENT}.", reader=["builtin", answering(OSError())])
    assert spell_turn(turn) == "2027-03-05 ; unreadable reader_failed"


def test_rules_can_stand_in_for_a_failed_model(read):
    assert spell_turn(read("see you tomorrow then", reader=[answering(OSError()), "builtin"])) == "2026-06-11"


def test_one_message_makes_few_calls():
    calls = []
    model = ModelReader(lambda *call: calls.append(call))
    text = " ".join(f"It broke {n} days ago around the second standup." for n in range(2, 30))
    assert len(timereader.read(text, **AT, reader=["builtin", model]).mentions) == 28
    assert len(calls) == 8


@pytest.mark.parametrize(
    "options", [{"function": "gpt"}, {"function": print, "timeout": 0}, {"function": print, "timeout": "5"}]
)
def test_bad_settings_are_refused(options):
    with pytest.raises(ValueError, match=f"{list(options)[-1]} must"):
        ModelReader(**options)
