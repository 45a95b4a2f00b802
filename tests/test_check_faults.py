"""A fault of ours inside `check` never ends an agent's run, and never goes unseen."""

import pytest

from timereader import Conversation
from timereader._chat import checking
from timereader.tools import Instant, Tool, check, gated

NOW = "2026-06-10T10:00:00+02:00"
WRONG = {"start": "2026-06-18T19:00:00+02:00", "guests": [{"name": "Ada"}]}
TOOLS = {"inferred": Tool.from_schema("book", {}), "declared": Tool("book", Instant("start"))}


@pytest.fixture
def chat():
    chat = Conversation("Europe/Berlin", policy="booking")
    chat.observe("user", "A table tomorrow at 7pm", now=NOW)
    return chat


def broken(*arguments, **options):
    raise RuntimeError("a fault of ours")


@pytest.mark.parametrize("log_only", [False, True])
@pytest.mark.parametrize("kind", TOOLS)
@pytest.mark.parametrize("stage", ["evaluate", "Call", "decide", "after"])
def test_the_call_runs_unchecked_and_the_chat_goes_on(chat, stage, kind, log_only, monkeypatch, faults):
    before = chat.dumps()
    with monkeypatch.context() as patch:
        patch.setattr(checking, stage, broken)
        decision = check(chat, TOOLS[kind], WRONG, NOW, log_only=log_only)
    assert (decision.action, decision.code, decision.rule) == ("run", "failed", "failed")
    assert decision.arguments == WRONG
    assert "start" in decision.unchecked
    fault = faults.pop()
    assert (fault.exc_info[0], "'book'" in fault.getMessage()) == (RuntimeError, True)
    assert "Ada" not in fault.getMessage()
    assert chat.dumps() == before
    assert check(chat, TOOLS[kind], WRONG, NOW).action == "refuse"


def test_a_gated_function_runs(chat, monkeypatch, faults):
    @gated(chat, Instant("start"), now=lambda: NOW)
    def book(start):
        return start

    monkeypatch.setattr(checking, "decide", broken)
    assert book(WRONG["start"]) == WRONG["start"]
    assert faults.pop().exc_info[0] is RuntimeError


@pytest.mark.parametrize(("change", "named"), [({"now": "2026-06-10T10:00"}, "now"), ({"tool": "book"}, "tool")])
def test_a_programmers_mistake_still_raises(chat, change, named):
    with pytest.raises(ValueError, match=named):
        check(chat, **{"tool": TOOLS["inferred"], "arguments": WRONG, "now": NOW} | change)


def test_an_interrupt_is_not_swallowed(chat, monkeypatch):
    def interrupted(call):
        raise KeyboardInterrupt

    monkeypatch.setattr(checking, "decide", interrupted)
    with pytest.raises(KeyboardInterrupt):
        check(chat, TOOLS["inferred"], WRONG, NOW)
