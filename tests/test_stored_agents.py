"""What each framework stored with a release goes on in this one. Never make these fixtures again.

Each chat began "A table tomorrow at 7", and had its zone answered. A paused one waits for am or pm, and in one that is
done the answer was pm. No history has those answers, so they are lost if the stored state is.
"""

import json
from pathlib import Path

import pytest
from agent_drivers import LangChain, OpenAIAgents, PydanticAI

from timereader.integrations._hearing import Hearing

FIXTURES = Path(__file__).parent / "fixtures" / "agents"
FRAMEWORKS = {"pydantic-ai": PydanticAI, "langchain": LangChain, "openai-agents": OpenAIAgents}
LATER, SEVEN_PM = "2026-06-10T11:00:00+02:00", "2026-06-11T19:00:00+02:00"


def stored(state):
    return pytest.mark.parametrize("path", sorted(FIXTURES.glob(f"*-{state}.*")), ids=lambda path: path.stem)


def framework_of(path):
    return FRAMEWORKS[path.stem.rsplit("-", 2)[0]]


@pytest.fixture
def heard(monkeypatch):
    """The messages of the person's that are heard. The stored one must not be, a second time."""
    messages, turns = [], Hearing.turns

    def recording(hearing, events):
        messages.extend(event.content for event in events if event.role == "user")
        return turns(hearing, events)

    monkeypatch.setattr(Hearing, "turns", recording)
    return messages


@stored("paused")
def test_a_paused_run_resumes(path, heard):
    driver = framework_of(path)(path.read_bytes(), now=lambda: LATER)
    driver.script = [[("book", {"when": SEVEN_PM})]]
    assert (driver.answer("pm"), driver.ran) == (None, [SEVEN_PM, SEVEN_PM])
    assert heard == []


@stored("done")
def test_a_chat_goes_on_with_its_answers(path, heard):
    if framework_of(path) is OpenAIAgents:
        driver, saved = OpenAIAgents(now=lambda: LATER), json.loads(path.read_bytes())
        driver.context, driver.history = saved["context"], saved["history"]
    else:
        driver = framework_of(path)(path.read_bytes(), now=lambda: LATER)
    driver.script = [[("book", {"when": "2026-06-11T07:00:00+02:00"})], [("book", {"when": SEVEN_PM})]]
    assert (driver.say("One more table, please"), driver.ran) == (None, [SEVEN_PM])
    assert set(heard) == {"One more table, please"}
