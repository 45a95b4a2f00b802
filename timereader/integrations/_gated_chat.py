"""One person's chat with a gated agent. No text and no fault of ours ends the agent's run."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import replace
from datetime import datetime
from typing import Any

from timereader import Ask, Conversation
from timereader._chat.conversation import advance, advance_async, settings_and_state
from timereader._chat.evaluation import parser_of, zone_of
from timereader._chat.observing import hear_while_a_call_waits
from timereader._chat.settings import Settings
from timereader._chat.state import State
from timereader._clock.clock import read_now
from timereader._core.faults import FAILED, log_fault
from timereader._core.limits import MAX_TEXT
from timereader._formats.history import Event
from timereader._ledger import acts
from timereader._localize.limits import PastTheLimit
from timereader._localize.localizing import localized
from timereader._localize.notation import with_results_as_returned
from timereader.integrations import _saving
from timereader.integrations._arguments import Arguments, as_object
from timereader.integrations._hearing import Additions, Hearing, Job
from timereader.integrations._options import Config
from timereader.integrations._wording import message_for_model, result_text, rewrite_request
from timereader.tools import Decision, Tool, check

_enclosing: ContextVar["GatedChat | None"] = ContextVar("timereader_enclosing", default=None)


class FailedTool(Tool):
    """A tool whose schema could not be read, through a fault of ours."""


def enclosing_chat() -> "GatedChat | None":
    """The chat whose tool is running."""
    return _enclosing.get()


class GatedChat:
    """Made by `Gate.open`. `is_new` says that nothing was restored, so all of a history is unheard.

    After a fault in loading, hearing or saving, calls run unchecked until the person's next message.
    """

    conversation: Conversation

    def __init__(self, config: Config, saved: str | Conversation | None, context: object, nested: bool) -> None:
        self._config, self._context = config, context
        self._saved = _saving.SavedChat()
        self._last_saved: tuple[Settings, State] | None = None
        outer = enclosing_chat()
        self.is_nested = nested or outer is not None
        restored = saved if isinstance(saved, Conversation) else self._load(saved)
        self.is_new = restored is None
        self._was_just_lost = self._saved.has_failed and self.is_new
        if restored is None and outer is not None:
            restored = self._inherit(outer)
        if restored is None and self.is_nested:
            config.warn_once("this agent runs as a tool of one that has no gate, so its calls are unchecked")
        self.conversation = restored or config.new_conversation(context)

    def _load(self, saved: str | None) -> Conversation | None:
        if saved is None:
            return None
        try:
            self._saved = _saving.load(saved)
            text = self._saved.conversation
            if text is None:
                return None
            conversation = self._config.recent.loads(text)
            self._last_saved = settings_and_state(conversation)
            return conversation
        except Exception:
            log_fault("loading a saved chat")
            self._saved = _saving.SavedChat(has_failed=True)
            return None

    def _inherit(self, outer: "GatedChat") -> Conversation | None:
        """A copy of the outer chat. The call that hands its task on has not acted on the person's time yet."""
        conversation = self._load(outer.dumps())
        if conversation is not None:
            state = settings_and_state(conversation)[1]
            not_done = [acts.Fail(decision.tool) for decision in self._saved.decided.values()]
            conversation._state = replace(state, ledger=acts.after(state.ledger, not_done))
        return conversation

    def dumps(self) -> str:
        """The chat as text for `Gate.open`. If it cannot be saved, the text holds it as it last was."""
        with self._catching_faults("saving a chat"):
            if (current := settings_and_state(self.conversation)) != self._last_saved:
                self._saved.conversation = self._config.recent.dumps(self.conversation, self._saved.conversation)
                self._last_saved = current
            return _saving.dump(self._saved)
        return _saving.dump(_saving.SavedChat(self._saved.conversation, has_failed=True))

    @contextmanager
    def _catching_faults(self, where: str) -> Iterator[None]:
        """Logs an error in the block and goes on. The gate may have missed something, so this turn is unchecked."""
        try:
            yield
        except Exception:
            log_fault(where)
            self._saved.has_failed = True

    def hear_user(self, text: str) -> str:
        """Hears the person's new message, and returns it with our stamp and note, for the model."""
        return self.catch_up([Event("user", _text(text))]).get(0, Additions()).around([text])[0]

    async def ahear_user(self, text: str) -> str:
        """`hear_user`, for a reader that awaits a model."""
        return (await self.acatch_up([Event("user", _text(text))])).get(0, Additions()).around([text])[0]

    def hear_reply(self, text: str) -> None:
        self.catch_up([Event("assistant", _text(text))])

    def hear_result(
        self, decision: Decision, result: object, call_id: str | None = None, is_error: bool = False
    ) -> str:
        """Hears what a call returned, and returns it as text for the model, localized and with any note."""
        self.catch_up([Event("tool", result, tool=decision.tool, call_id=call_id, is_error=is_error)])
        return "\n".join(filter(None, [result_text(self.localize(result)), message_for_model(decision)]))

    def catch_up(self, events: Iterable[Event]) -> dict[int, Additions]:
        """Hears events of a history. Returns, by its place, what to add to each of the person's newest messages."""
        hearing = Hearing(self._config, self.conversation, self._context)
        for job in self._jobs(hearing, events):
            with self._catching_faults("hearing a message"):
                advance(self.conversation, job)
        return hearing.additions

    async def acatch_up(self, events: Iterable[Event]) -> dict[int, Additions]:
        """`catch_up`, for a reader that awaits a model."""
        hearing = Hearing(self._config, self.conversation, self._context)
        for job in self._jobs(hearing, events):
            with self._catching_faults("hearing a message"):
                await advance_async(self.conversation, job)
        return hearing.additions

    def _jobs(self, hearing: Hearing, events: Iterable[Event]) -> Iterator[Job]:
        unheard: list[Event] = []
        with self._catching_faults("reading a history"):
            unheard = self._unheard(with_results_as_returned(events))
        for number, jobs in enumerate(hearing.turns(unheard)):
            if number > 0:  # a message of the person's
                self._saved.has_failed, self._saved.decided = self._was_just_lost, {}
            yield from jobs
        if any(event.role == "user" for event in unheard):
            self._was_just_lost = False

    def _unheard(self, events: list[Event]) -> list[Event]:
        """Calls that were checked are known already. A nested agent's task is a model's words, not the person's."""
        decided = self._saved.decided
        unheard = [event for event in events if not (event.role == "call" and event.call_id in decided)]
        for event in events:
            decided.pop(event.call_id or "", None)  # it is over, or a new call has its id
        if self.is_nested:
            return [event._replace(role="assistant") if event.role == "user" else event for event in unheard]
        return unheard

    def answer(self, text: str, now: datetime | str | None = None) -> None:
        """Hears the person's answer to the question of a call that waits. Check that call again afterwards."""
        job = self._answering(text, now)
        with self._catching_faults("hearing an answer"):
            advance(self.conversation, job)

    async def aanswer(self, text: str, now: datetime | str | None = None) -> None:
        """`answer`, for a reader that awaits a model."""
        job = self._answering(text, now)
        with self._catching_faults("hearing an answer"):
            await advance_async(self.conversation, job)

    def _answering(self, text: str, now: datetime | str | None) -> Job:
        # A text past the limit is no answer, so the question is put again.
        text = text if len(_text(text)) <= MAX_TEXT else ""
        sent = self._config.now() if now is None else read_now(now)[0]
        is_asked = self.question is not None
        if not (is_asked or self._saved.has_failed):
            raise ValueError("there is no open question to answer")

        def job() -> Job:
            settings, state = settings_and_state(self.conversation)
            if is_asked:
                state, _ = yield from hear_while_a_call_waits(settings, state, text, sent)
            return state, None

        return job()

    @property
    def question(self) -> Ask | None:
        """The question that is open, if any."""
        with self._catching_faults("finding the open question"):
            turn = self.conversation.turn
            return turn.ask if turn else None
        return None

    def check(self, tool: Tool, arguments: Arguments, call_id: str | None = None, report: bool = True) -> Decision:
        """Decides one call, and passes the decision to `on_decision` unless `report` is False.

        A second look counts as the model sending the call again. So if a framework shows one sending twice, as it does
        around an approval, pass its `call_id`: the first decision then holds until the call's result is heard.
        """
        kept = self._saved.decided.get(call_id or "")
        if kept and (kept.tool, kept.proposed) == (tool.name, as_object(arguments)):
            return kept
        decision = self._decide(self.conversation, tool, arguments)
        if call_id and not decision.ask:
            self._saved.decided[call_id] = decision
        if report:
            self.report(decision)
        return decision

    def preview(self, tool: Tool, arguments: Arguments) -> Decision:
        """What `check` would decide. It changes and reports nothing, so it serves while a call streams in."""
        return self._decide(copy(self.conversation), tool, arguments)

    def _decide(self, conversation: Conversation, tool: Tool, arguments: Arguments) -> Decision:
        now = self._config.now()
        if settings_and_state(conversation)[1] == State():
            with self._catching_faults("starting a chat"):
                conversation.observe("user", "", now)
        if not (self._saved.has_failed or isinstance(tool, FailedTool)):
            return check(conversation, tool, arguments, now, self._config.only_logs)
        unchecked = check(Conversation(), Tool(tool.name, []), arguments, now, self._config.only_logs)
        return _as_failed(unchecked)

    def report(self, decision: Decision) -> None:
        if self._config.on_decision and _is_news(decision):
            self._config.on_decision(decision)

    @contextmanager
    def running_tool(self) -> Iterator[None]:
        """An agent that the tool runs gets its task from a model. It is held to the person's words in this chat."""
        token = _enclosing.set(self)
        try:
            yield
        finally:
            _enclosing.reset(token)

    def localize(self, result: Any) -> Any:
        """A result with the person's times, if the gate is to `localize`. The tool has run, so this never fails."""
        if not self._config.localizes:
            return result
        try:
            settings, state = settings_and_state(self.conversation)
            return localized(result, zone_of(settings, state), parser_of(settings, state).locales)
        except PastTheLimit as error:
            self._config.warn_once(f"a result was not localized: {error}")
        except Exception:
            log_fault("localizing a result")
        return result

    def proofread(self, reply: str) -> str | None:
        """Reports a reply's slips, if the gate is to `proofread`. For a retry, returns what to tell the model."""
        if not self._config.proofreads or self._saved.has_failed:
            return None
        reply, now = _text(reply), self._config.now()
        try:
            findings = self.conversation.proofread(reply, now)
        except Exception:
            log_fault("proofreading a reply")
            return None
        for finding in findings:
            if self._config.on_finding:
                self._config.on_finding(finding)
            else:
                logging.getLogger("timereader").warning("%s: %s", finding.code, finding.message)
        return rewrite_request(findings) if findings and self._config.retries else None


def _as_failed(decision: Decision) -> Decision:
    if decision.action != "run":
        return decision  # its arguments are no JSON object
    would = decision.would and _as_failed(decision.would)
    return decision.model_copy(update={"code": FAILED, "rule": FAILED, "would": would})


def _is_news(decision: Decision) -> bool:
    """Calls with no time in them are not worth a line in a log."""
    judged = decision.would or decision
    return judged.action != "run" or any((judged.times, judged.unchecked, judged.code, judged.message))


def _text(given: object) -> str:
    if not isinstance(given, str):
        raise ValueError(f"text must be a str, not {type(given).__name__}")
    return given
