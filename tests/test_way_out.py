"""Proofreading and localized results in each real framework."""

import asyncio
import json

import pytest
from agent_drivers import AsyncLangChain, LangChain, OpenAIAgents, PydanticAI

NOW = "2026-06-10T10:00:00+02:00"
BERLIN = {"zone": "Europe/Berlin", "now": lambda: NOW, "policy": "booking"}
SAID, CALL = "A table tomorrow at 7pm", [("book", {"when": "2026-06-11T17:00:00Z"})]
WRONG, RIGHT = "Booked for tomorrow at 5pm.", "Booked for tomorrow at 7pm."

every_framework = pytest.mark.parametrize("framework", [PydanticAI, LangChain, AsyncLangChain, OpenAIAgents])


def replies(driver, *script):
    """The assistant's replies in the history once the person has been answered."""
    driver.script = list(script)
    driver.say(SAID)
    if isinstance(driver, PydanticAI):
        return [each.text for each in driver.conversation.messages if each.kind == "response" and each.text]
    if isinstance(driver, LangChain):
        messages = driver.agent.get_state(driver.config).values["messages"]
        return [each.content for each in messages if each.type == "ai" and each.content]
    while again := driver.gate.retry(driver.paused):
        driver.run([*driver.history, *again], context=driver.context)
    return [driver.paused.final_output]


@every_framework
def test_a_slip_is_reported_and_the_reply_left_as_it_is(framework):
    found = []
    assert replies(framework(**BERLIN, on_finding=found.append), CALL, WRONG, RIGHT) == [WRONG]
    assert [(each.code, each.fix) for each in found] == [("differs_from_call", "tomorrow at 7pm")]


@every_framework
def test_the_model_gets_one_retry(framework):
    found = []
    driver = framework(**BERLIN, proofread="retry", on_finding=found.append)
    assert replies(driver, CALL, WRONG, RIGHT) == [RIGHT]
    assert 'Write "tomorrow at 7pm".' in driver.seen[-1]
    assert (len(driver.ran), len(found)) == (1, 1)
    # The next message gets its own retry, and a slip in the second reply is only reported.
    assert replies(driver, CALL, WRONG, WRONG, RIGHT)[-1] == WRONG
    assert (driver.script, len(found)) == ([RIGHT], 3)


@every_framework
@pytest.mark.parametrize(
    ("options", "reply", "logged"),
    [({}, WRONG, 0), ({"proofread": "retry"}, RIGHT, 0), ({"proofread": "retry", "log_only": True}, WRONG, 1)],
    ids=["off", "right", "log_only"],
)
def test_no_retry(framework, options, reply, logged, caplog):
    assert replies(framework(**BERLIN, **options), CALL, reply, "again") == [reply]
    assert len([each for each in caplog.records if each.name == "timereader"]) == logged


def test_a_stream_is_only_reported():
    from pydantic_ai import Agent
    from pydantic_ai.models.function import FunctionModel

    from timereader.integrations.pydantic_ai import TimeGate

    async def stream(messages, info):
        yield "See you Friday, "
        yield "June 11."

    async def main():
        gate = TimeGate(**BERLIN, proofread="retry", on_finding=found.append)
        async with Agent(FunctionModel(stream_function=stream), capabilities=[gate]).run_stream(SAID) as result:
            return await result.get_output()

    found = []
    assert asyncio.run(main()) == "See you Friday, June 11."
    assert [each.fix for each in found] == ["Thursday, June 11"]


@every_framework
@pytest.mark.parametrize("options", [{"localize": True}, {}, {"localize": True, "log_only": True}], ids=str)
def test_results_are_localized_and_an_offer_keeps_its_place(framework, options):
    def openings() -> dict:
        """The free tables."""
        return {"free": [{"start": "2026-06-11T16:00:00Z"}, {"start": "2026-06-11T18:30:00Z"}]}

    def reserve(start: str) -> str:
        """Reserves a table."""
        return f"reserved {start}"

    driver = framework(**BERLIN)
    driver.build([openings, reserve], None, BERLIN | options)
    driver.script = [[("openings", {})], "Which one?"]
    driver.say("A table tomorrow evening")
    is_localized = options == {"localize": True}
    assert ("Thu 2026-06-11 20:30 CEST" in driver.seen[-1]) == is_localized
    driver.script = [[("reserve", {"start": "2026-06-11T18:30:00Z"})]]
    driver.say("the second one")
    assert driver.seen[-1] == "reserved 2026-06-11T18:30:00Z" + " [user_time: Thu 2026-06-11 20:30 CEST]" * is_localized


def test_a_result_past_the_limit_goes_on_as_it_is():
    def report() -> str:
        """Everything."""
        return json.dumps({"at": "2026-06-11T16:00:00Z", "text": "x" * 2_000_000})

    driver = LangChain(**BERLIN)
    driver.build([report], None, BERLIN | {"localize": True})
    driver.script = [[("report", {})]]
    with pytest.warns(UserWarning, match="not localized"):
        driver.say("The report, please")
    assert driver.seen[-1] == report()


@pytest.mark.parametrize("options", [{"proofread": "fix"}, {"localize": "yes"}, {"on_finding": []}], ids=str)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        LangChain(**options)
