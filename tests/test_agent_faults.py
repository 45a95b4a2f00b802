"""In each real framework, no text and no fault of ours ends the run, and the next turn is gated again."""

import asyncio
import json

import pytest
from agent_drivers import AsyncLangChain, LangChain, OpenAIAgents, PydanticAI

from timereader import Conversation
from timereader._core.limits import MAX_TEXT

NOW = "2026-06-10T10:00:00+02:00"
BERLIN = {"zone": "Europe/Berlin", "now": lambda: NOW}
SAID = "A table tomorrow at 7pm"
WRONG, RIGHT = "2026-06-18T19:00:00+02:00", "2026-06-11T19:00:00+02:00"

every_framework = pytest.mark.parametrize("framework", [PydanticAI, LangChain, AsyncLangChain, OpenAIAgents])


def book(when):
    return [("book", {"when": when})]


def broken(*arguments, **options):
    raise AssertionError("a fault of ours")


def recording(framework, **options):
    records = []
    return framework(**BERLIN, on_decision=records.append, **options), records


def assert_ran_unchecked(driver, records, faults, when=WRONG):
    assert driver.ran[-1] == when
    assert (records[-1].action, records[-1].code, records[-1].rule) == ("run", "failed", "failed")
    assert faults and all(fault.exc_info for fault in faults)
    faults.clear()


def assert_gates_again(driver):
    driver.script = [book("2026-06-20T21:00:00+02:00"), book("2026-06-13T21:00:00+02:00")]
    driver.ran.clear()
    driver.say("And another table on June 13, 2026 at 9pm")
    assert driver.ran == ["2026-06-13T21:00:00+02:00"]


@every_framework
def test_a_message_past_the_limit(framework, faults):
    driver, records = recording(framework)
    driver.script = [book(WRONG)]
    driver.say(f"{SAID}. {'x' * MAX_TEXT}")
    assert driver.seen[0].startswith(f"[Wed 2026-06-10 10:00 CEST] {SAID}")
    assert_ran_unchecked(driver, records, faults)
    assert_gates_again(driver)


@every_framework
def test_a_message_at_the_limit_is_heard(framework):
    driver = framework(**BERLIN)
    driver.script = [book(None)]
    driver.say(f"{SAID}. ".ljust(MAX_TEXT, "x"))
    assert driver.ran == [RIGHT]


@every_framework
def test_an_answer_past_the_limit_brings_the_question_back(framework):
    driver = framework(**BERLIN)
    driver.script = [book(None)]
    driver.say("A table tomorrow at 7")
    assert driver.answer("x" * (MAX_TEXT + 1)).about == "meridiem"
    assert (driver.answer("pm"), driver.ran) == (None, [RIGHT])


@every_framework
@pytest.mark.parametrize(
    "place",
    [
        "timereader.integrations._hearing.heard",
        "timereader.integrations._gate.forms_of_schema",
        "timereader.integrations._gated_chat.with_results_as_returned",
    ],
    ids=["hearing", "a schema", "a history"],
)
def test_a_fault_before_the_check(framework, place, faults, monkeypatch):
    monkeypatch.setattr(place, broken)
    driver, records = recording(framework)
    driver.script = [book(WRONG)]
    driver.say(SAID)
    assert_ran_unchecked(driver, records, faults)
    monkeypatch.undo()
    if framework is not OpenAIAgents or "schema" not in place:  # it reads a schema once, when it wraps the tool
        assert_gates_again(driver)


@every_framework
def test_a_fault_in_saving(framework, faults, monkeypatch):
    driver, records = recording(framework)
    driver.say("Hello")
    with monkeypatch.context() as patch:
        patch.setattr(Conversation, "dumps", broken)
        driver.script = [book(WRONG)]
        driver.say(SAID)
    assert_ran_unchecked(driver, records, faults)
    assert_gates_again(driver)


def store(driver, saved):
    if isinstance(driver, PydanticAI):
        for message in driver.conversation.messages:
            message.metadata = message.metadata and {"timereader": saved, "timereader_heard": saved}
    elif isinstance(driver, LangChain):
        driver.agent.update_state(driver.config, {"timereader": saved})
    else:
        driver.context["timereader"] = saved if isinstance(saved, list) else {"chat": saved, "heard": saved}


@pytest.mark.parametrize("framework", [PydanticAI, LangChain, OpenAIAgents])
@pytest.mark.parametrize(
    "saved",
    [
        '{"format": "timereader.gated_chat", "vers',
        '{"format": "timereader.gated_chat", "version": 99}',
        '{"format": "timereader.conversation", "version": 2}',
        [7],
    ],
    ids=["cut off", "newer", "hollow", "no text"],
)
def test_damaged_state_is_rebuilt_from_the_history(framework, saved, faults):
    driver, records = recording(framework)
    driver.say(SAID)
    store(driver, saved)
    driver.script = [book(WRONG)]
    driver.say("For two, please")
    assert_ran_unchecked(driver, records, faults)
    driver.script = [book(RIGHT)]
    driver.say("Is that right?")
    assert (driver.ran[-1], records[-1].code, records[-1].unchecked) == (RIGHT, None, ())


@every_framework
def test_a_fault_in_proofreading_or_localizing_changes_nothing(framework, faults, monkeypatch):
    monkeypatch.setattr(Conversation, "proofread", broken)
    monkeypatch.setattr("timereader.integrations._gated_chat.localized", broken)
    driver = framework(**BERLIN, proofread="retry", localize=True)
    driver.script = [book(WRONG), book(RIGHT)]
    driver.say(SAID)
    assert (driver.ran, driver.seen[-1]) == ([RIGHT], "booked")
    assert {fault.args[0] for fault in faults} == {"proofreading a reply", "localizing a result"}
    faults.clear()


@every_framework
def test_an_error_in_the_apps_listener_is_its_own(framework):
    def listener(decision):
        raise LookupError("the log is full")

    driver = framework(**BERLIN, on_decision=listener)
    driver.script = [book(RIGHT)]
    with pytest.raises(Exception, match="the log is full"):
        driver.say(SAID)


@pytest.mark.parametrize("framework", [PydanticAI, LangChain, AsyncLangChain])
def test_a_tools_own_error_passes_through(framework):
    def book(when: str) -> str:
        """Books a table."""
        raise LookupError("no tables")

    driver = framework(**BERLIN)
    driver.build([book], None, BERLIN)
    driver.script = [[("book", {"when": RIGHT})]]
    with pytest.raises(LookupError, match="no tables"):
        driver.say(SAID)


@pytest.mark.parametrize("is_streamed", [False, True])
@pytest.mark.parametrize(("arguments", "ran"), [("", ["menu"]), (" \n", ["menu"]), ('{"n": NaN}', []), ("null", [])])
def test_openai_agents_never_pauses_for_arguments_that_it_cannot_read(arguments, ran, is_streamed):
    from agents import Runner
    from agents.testing import ScriptedModel, assistant_message, function_call

    async def main():
        if not is_streamed:
            return await Runner.run(agent, "The menu, please", context={})
        result = Runner.run_streamed(agent, "The menu, please", context={})
        async for _ in result.stream_events():
            pass
        return result

    driver = OpenAIAgents(**BERLIN)
    model = ScriptedModel([[function_call("menu", arguments, call_id="1")], [assistant_message("done")]])
    agent = driver.agent.clone(model=model)
    result = asyncio.run(main())
    assert (result.interruptions, result.final_output, driver.ran) == ([], "done", ran)


def test_openai_agents_asks_about_a_call_with_no_arguments_at_all():
    driver = OpenAIAgents(**BERLIN)
    driver.script = [[("book", "")]]
    assert driver.say("A table tomorrow at 7").about == "meridiem"
    assert (driver.answer("pm"), driver.ran) == (None, [RIGHT])


def test_openai_agents_takes_an_answer_when_its_paused_state_is_damaged(faults):
    driver, records = recording(OpenAIAgents)
    driver.script = [book(RIGHT)]
    driver.say("A table tomorrow at 7")
    state = json.loads(driver.save())
    state["context"]["context"]["timereader"]["chat"] = "{"
    driver = OpenAIAgents(json.dumps(state).encode(), **BERLIN, on_decision=records.append)
    driver.answer("pm")
    assert_ran_unchecked(driver, records, faults, RIGHT)
