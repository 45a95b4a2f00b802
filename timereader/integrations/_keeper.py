"""What the integrations share: their options, catching up on a history, and each tool's declaration."""

import json
import logging
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, TypedDict

from timereader._ask.catalog import Messages
from timereader._chat.calls import check
from timereader._chat.conversation import Conversation, WindowInput, inside
from timereader._chat.evaluation import zone_of
from timereader._chat.local_notes import with_results_as_returned
from timereader._chat.observing import reply_to_a_pause
from timereader._chat.proofreading import proofread
from timereader._chat.state import State
from timereader._chat.steps import Steps
from timereader._chat.turns import heard, replayed
from timereader._core.errors import refuse_unknown
from timereader._core.stamps import stamped_time
from timereader._core.turn import Turn
from timereader._formats.history import Event
from timereader._gate import wording
from timereader._gate.decision import Decision
from timereader._guard.clock import app_zone, read_now, ui_window
from timereader._memory.results.localizing import localized
from timereader._memory.stamping import stamp
from timereader._proof.findings import Finding
from timereader._read.selection import ReaderChoice
from timereader._schema.fields import Schema, properties_of
from timereader._schema.formats import forms_of_schema, with_wall_times
from timereader._schema.tool import Tool, read_only_hint, roots_of
from timereader._settle.policy import Policy

# The name under which a framework's own storage holds the conversation.
KEY = "timereader"
_ADVICE = "do not ask or guess: call the tool with these words, and the person will be asked"
_REWRITE = (
    "The person has not seen your reply, which has slips. Write all of it again with these put right. "
    "Do not mention this, and do not repeat any tool call."
)
_MOST_TOLD = 10
_enclosing: ContextVar[Conversation | None] = ContextVar("timereader_enclosing", default=None)


class Options(TypedDict, total=False):
    """The keywords of every TimeGate; docs/frameworks.md describes them."""

    zone: str | Callable[[Any], str | None] | None
    window: Callable[[Any], WindowInput | None] | None
    now: Callable[[], datetime | str] | None
    locale: str | Sequence[str]
    policy: str | Policy
    reader: ReaderChoice
    messages: Messages | None
    stamp: bool
    note: bool
    check_names: bool
    log_only: bool
    on_decision: Callable[[Decision], object] | None
    localize: bool
    proofread: bool | Literal["report", "retry"] | None
    on_finding: Callable[[Finding], object] | None


def missing_extra(extra: str) -> ImportError:
    return ImportError(f"this integration needs its extra: run pip install '.[{extra}]' in timereader's folder")


@contextmanager
def running_a_tool(chat: Conversation) -> Iterator[None]:
    """An agent that a tool runs gets its task from a model. The person's words are those of this conversation."""
    token = _enclosing.set(chat)
    try:
        yield
    finally:
        _enclosing.reset(token)


def enclosing_chat() -> Conversation | None:
    return _enclosing.get()


@dataclass(frozen=True)
class UserTurn:
    """What goes before and after the person's text. It is written once, so that history keeps its bytes."""

    prefix: str = ""
    suffix: str = ""

    def around(self, texts: Sequence[str]) -> list[str]:
        """The text blocks of a message, with the stamp on the first and the note on the last."""
        shown = list(texts)
        if shown:
            shown[0] = self.prefix + shown[0]
            shown[-1] += self.suffix if wording.without_notes(shown[-1]) == shown[-1] else ""
        return shown


class Keeper:
    """One agent's options. It holds no conversation, so that one agent can serve many people."""

    def __init__(self, tools: Sequence[Tool], options: Options) -> None:
        refuse_unknown({name: value for name, value in options.items() if name not in Options.__annotations__})
        if not isinstance(tools, list | tuple) or not all(isinstance(tool, Tool) for tool in tools):
            raise ValueError("tools must be a list of timereader.tools.Tool declarations")
        for name in ("window", "now", "on_decision", "on_finding"):
            if (given := options.get(name)) is not None and not callable(given):
                raise ValueError(f"{name} must be a function, not {type(given).__name__}")
        if (mode := options.get("proofread")) not in (None, False, True, "report", "retry"):
            raise ValueError(f"proofread must be 'report' or 'retry', not {mode!r:.40}")
        if not isinstance(wanted := options.get("localize", False), bool):
            raise ValueError(f"localize must be True or False, not {wanted!r:.40}")
        self._declared = {tool.name: tool for tool in tools}
        names = [tool.name for tool in tools]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"the tool {twice!r} is declared twice")
        self._options = options
        self._warned: set[str] = set()
        self.chat(None)

    @property
    def has_own_clock(self) -> bool:
        return self._options.get("now") is not None

    @property
    def only_logs(self) -> bool:
        return self._options.get("log_only", False)

    @property
    def proofreads(self) -> bool:
        return bool(self._options.get("proofread", self._options.get("on_finding")))

    @property
    def retries(self) -> bool:
        return self._options.get("proofread") == "retry" and not self.only_logs

    @property
    def localizes(self) -> bool:
        return self._options.get("localize", False) and not self.only_logs

    def now(self) -> datetime:
        clock = self._options.get("now")
        return read_now(clock() if clock else None)[0]

    def chat(self, saved: str | None) -> Conversation:
        options, zone = self._options, self._options.get("zone")
        if saved is not None:
            return Conversation.loads(saved, options.get("reader"))
        return Conversation(
            None if callable(zone) else zone, options.get("locale", "en"), options.get("policy", "careful"),
            options.get("reader"), options.get("messages"),
        )  # fmt: skip

    def hearing(
        self, chat: Conversation, events: Sequence[Event], context: object, is_nested: bool = False
    ) -> Steps[tuple[State, dict[int, UserTurn]]]:
        """The state after some unheard events, and by its place what to put around each of the person's new messages.

        Those are their last ones. In a nested agent nothing is the person's.
        """
        settings, state = inside(chat)
        events = with_results_as_returned(events)
        if is_nested:
            events = [each._replace(role="assistant") if each.role == "user" else each for each in events]
        stop = max((index + 1 for index, each in enumerate(events) if each.role == "user"), default=0)
        first = max((index + 1 for index, each in enumerate(events[:stop]) if each.role != "user"), default=0)
        zone, window = self._options.get("zone"), self._options.get("window")
        own_zone = app_zone(zone(context)) if callable(zone) else None
        now = self.now() if stop and self.has_own_clock else None

        def sent(event: Event) -> datetime | None:
            known_zone = own_zone or settings.zone or state.answered_zone
            return stamped_time(event.content, known_zone) or event.sent or now

        # The model too takes an earlier message that does not tell its time as sent just now.
        earlier = [e._replace(sent=sent(e) or self.now()) if e.role == "user" else e for e in events[:first]]
        state = yield from replayed(settings, state, earlier, own_zone)
        turns = {}
        for event in events[first:stop]:
            control = ui_window(window(context)) if window and event is events[stop - 1] else None
            before = state.ledger.turn
            state, turn = yield from heard(settings, state, "user", event.content, sent(event), own_zone, None, control)
            turns[event.place] = self._user_turn(
                event.content, turn, sent(event) if state.ledger.turn == before else None
            )
        state = yield from replayed(settings, state, events[stop:], own_zone)
        return state, turns

    def _user_turn(self, text: str, turn: Turn, answered_at: datetime | None) -> UserTurn:
        """An answer leaves the turn's clock frozen, but is stamped with its own time."""
        if self.only_logs:
            return UserTurn()
        is_stamped = self._options.get("stamp", True)
        now = answered_at or (self.now() if turn.answers else turn.clock.now)
        stamped = stamp(text, now=now, zone=turn.clock.zone, enabled=is_stamped)
        line = wording.note(turn, _ADVICE) if self._options.get("note", True) else ""
        return UserTurn(stamped[: len(stamped) - len(text)], line and f"\n{line}")

    def answering(self, chat: Conversation, reply: str, now: datetime | str | None) -> Steps[tuple[State, Turn]]:
        return reply_to_a_pause(*inside(chat), reply, now or self.now())

    def check_names(self, names: Iterable[str]) -> None:
        """A misspelt declaration would leave its tool without its facts, or not gated at all."""
        known = set(names)
        if self._options.get("check_names", True) and (strangers := self._declared.keys() - known):
            raise ValueError(
                f"Tool({min(strangers)!r}) matches none of the agent's tools ({', '.join(sorted(known))}); "
                "correct the name, or pass check_names=False if that tool is not always there"
            )

    def tool(self, name: str, schema: Schema, annotations: object = None, exact: Schema | None = None) -> Tool:
        """A tool's declaration, with what it leaves out inferred. `exact` is its schema with naive times told apart."""
        declared = self._declared.get(name) or Tool(name)
        if declared.reads_only is None:
            declared = replace(declared, reads_only=read_only_hint(annotations))
        if declared.times is None:
            return replace(declared, times=with_wall_times(forms_of_schema(schema), exact), schema=schema)
        fields = properties_of(schema)
        if fields and not schema.get("additionalProperties") and (strangers := roots_of(declared) - set(fields)):
            raise ValueError(f"the tool {name!r} has no parameter {min(strangers)!r}")
        return declared

    def check(self, chat: Conversation, tool: Tool, arguments: Mapping[str, Any] | str) -> Decision:
        if inside(chat)[1] == State():
            chat.observe("user", "", self.now())
        return check(chat, tool, arguments, self.now(), self.only_logs)

    def record(self, decision: Decision) -> None:
        """Calls with no time in them are not worth a line in a log."""
        judged = decision.would or decision
        is_news = judged.action != "run" or judged.times or judged.unchecked
        if is_news and (listener := self._options.get("on_decision")):
            listener(decision)

    def localized(self, chat: Conversation, result: Any) -> Any:
        """The tool has run, so a result past the limit goes on as it is."""
        if not self.localizes:
            return result
        settings, state = inside(chat)
        try:
            return localized(result, zone_of(settings, state), settings.locales)
        except ValueError as error:
            self.warn_once(f"a result was not localized: {error}")
            return result

    def proofread(self, chat: Conversation, reply: str) -> str | None:
        """Reports a reply's slips. If the model is to have a retry, returns what to tell it."""
        findings = proofread(*inside(chat), reply, self.now()) if self.proofreads else []
        for finding in findings:
            if listener := self._options.get("on_finding"):
                listener(finding)
            else:
                logging.getLogger("timereader").warning("%s: %s", finding.code, finding.message)
        told = [
            each.message + (f" Write {json.dumps(each.fix, ensure_ascii=False)}." if each.fix else "")
            for each in findings[:_MOST_TOLD]
        ]
        return f"{wording.NOTE_OPENING}{_REWRITE} {' '.join(told)}]" if told and self.retries else None

    def warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            warnings.warn(f"timereader: {text}", stacklevel=2)


def is_held(result: object) -> bool:
    """Whether a tool's result is the gate's word that the call did not run."""
    return isinstance(result, str) and result.startswith((f"{wording.HELD_OPENING}: ", f"{wording.HELD_OPENING} yet."))


def unasked(decision: Decision) -> str:
    """What the model is told on a route that cannot pause for a question."""
    return f"{decision.message} Ask them that, then call again." if decision.ask else decision.message or ""


def remark(decision: Decision) -> str:
    """What to add to a tool's result. History keeps the model's own arguments, so it must be told of a change."""
    sent = decision.arguments or {}
    changed = {name: value for name, value in sent.items() if decision.proposed.get(name) != value}
    is_news = changed and decision.turn and decision.turn.answers
    told = f"After the person's answers this ran with {wording.sent_text(changed)}." if is_news else None
    return f"{wording.NOTE_OPENING}{text}]" if (text := " ".join(filter(None, [told, decision.message]))) else ""
