"""What the framework integrations share: their options, the user turn, and each tool's declaration."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, TypedDict

from timereader._ask.catalog import Messages
from timereader._chat.conversation import Conversation, WindowInput
from timereader._chat.tool_view import latest_state, reopen
from timereader._core.errors import refuse_unknown
from timereader._core.turn import Turn
from timereader._gate import wording
from timereader._gate.call import sent_text
from timereader._gate.decision import Decision
from timereader._gate.gate import check
from timereader._gate.inference import forms_of_schema
from timereader._gate.tool import Tool, roots_of
from timereader._guard.clock import read_now
from timereader._memory.stamping import stamp
from timereader._read.selection import ReaderChoice
from timereader._settle.policy import Policy

# The name under which a framework's own storage holds the conversation.
KEY = "timereader"
_ADVICE = "do not ask or guess: call the tool with these words, and the person will be asked"
_NOTE = re.compile(rf"\n{re.escape(wording.NOTE_OPENING)}[^\n]*\]\Z")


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
    on_decision: Callable[[Decision], object] | None


def missing_extra(extra: str) -> ImportError:
    return ImportError(f"this integration needs its extra: run pip install '.[{extra}]' in timereader's folder")


@dataclass(frozen=True)
class UserTurn:
    """What goes before and after the person's text. It is written once, so that history keeps its bytes."""

    prefix: str
    suffix: str

    def around(self, texts: Sequence[str]) -> list[str]:
        """The text blocks of a message, with the stamp on the first and the note on the last."""
        shown = list(texts)
        if shown:
            shown[0] = self.prefix + shown[0]
            shown[-1] += "" if _NOTE.search(shown[-1]) else self.suffix
        return shown


class Keeper:
    """One agent's options. It holds no conversation, so that one agent can serve many people."""

    def __init__(self, tools: Sequence[Tool], options: Options) -> None:
        refuse_unknown({name: value for name, value in options.items() if name not in Options.__annotations__})
        if not isinstance(tools, list | tuple) or not all(isinstance(tool, Tool) for tool in tools):
            raise ValueError("tools must be a list of timereader.tools.Tool declarations")
        for name in ("window", "now", "on_decision"):
            if (given := options.get(name)) is not None and not callable(given):
                raise ValueError(f"{name} must be a function, not {type(given).__name__}")
        self._declared = {tool.name: tool for tool in tools}
        names = [tool.name for tool in tools]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"the tool {twice!r} is declared twice")
        self._options = options
        self.chat(None)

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

    def read(self, chat: Conversation, texts: Sequence[str], context: object) -> UserTurn:
        before, was_open, text = latest_state(chat), _is_open(chat), _own_words(texts)
        turn = chat.read(text, *self._inputs(context))
        if was_open and _is_silent(turn):
            reopen(chat, before)
        return self._user_turn(chat, text, turn)

    async def aread(self, chat: Conversation, texts: Sequence[str], context: object) -> UserTurn:
        before, was_open, text = latest_state(chat), _is_open(chat), _own_words(texts)
        turn = await chat.aread(text, *self._inputs(context))
        if was_open and _is_silent(turn):
            reopen(chat, before)
        return self._user_turn(chat, text, turn)

    def _inputs(self, context: object) -> tuple[datetime | None, str | None, WindowInput | None]:
        zone, window = self._options.get("zone"), self._options.get("window")
        now = self.now() if self._options.get("now") else None
        return now, zone(context) if callable(zone) else None, window(context) if window else None

    def _user_turn(self, chat: Conversation, text: str, turn: Turn) -> UserTurn:
        stamped = stamp(text, now=turn.clock.now, zone=turn.clock.zone, enabled=self._options.get("stamp", True))
        line = wording.note(chat.turn, _ADVICE) if self._options.get("note", True) else ""
        return UserTurn(stamped[: len(stamped) - len(text)], line and f"\n{line}")

    def check_names(self, names: Iterable[str]) -> None:
        """A misspelt declaration would leave its tool without its facts, or not gated at all."""
        known = set(names)
        if self._options.get("check_names", True) and (strangers := self._declared.keys() - known):
            raise ValueError(
                f"Tool({min(strangers)!r}) matches none of the agent's tools ({', '.join(sorted(known))}); "
                "correct the name, or pass check_names=False if that tool is not always there"
            )

    def tool(self, name: str, schema: Mapping[str, Any]) -> Tool:
        """A tool's declaration, with what it leaves out inferred from the schema."""
        declared = self._declared.get(name) or Tool(name)
        if declared.times is not None:
            fields = schema.get("properties")
            if fields and not schema.get("additionalProperties") and (strangers := roots_of(declared) - set(fields)):
                raise ValueError(f"the tool {name!r} has no parameter {min(strangers)!r}")
            return declared
        forms = forms_of_schema(schema)
        if not forms and name in self._declared:
            raise ValueError(f"no time can be inferred for the tool {name!r}; declare one, such as Instant('when')")
        return replace(declared, times=forms)

    def check(self, chat: Conversation, tool: Tool, arguments: Mapping[str, Any] | str) -> Decision:
        return check(chat, tool, arguments, self.now())

    def record(self, decision: Decision) -> None:
        if listener := self._options.get("on_decision"):
            listener(decision)


def _own_words(texts: Sequence[str]) -> str:
    """A message that is sent again, as after a failed run, already has its note."""
    return _NOTE.sub("", "\n".join(texts))


def _is_open(chat: Conversation) -> bool:
    turn = chat.turn
    return bool(turn and turn.ask)


def _is_silent(turn: Turn) -> bool:
    """Such a message leaves an open question open. Else "for three, please" would let a guess through."""
    return turn.status == "none" and turn.window is None


def remark(decision: Decision) -> str:
    """What to add to a tool's result. History keeps the model's own arguments, so it must be told of a change."""
    sent = decision.arguments or {}
    changed = {name: value for name, value in sent.items() if decision.proposed.get(name) != value}
    is_news = changed and decision.turn and decision.turn.answers
    lines = [f"After the person's answers this ran with {sent_text(changed)}." if is_news else None, decision.message]
    return f"{wording.NOTE_OPENING}{text}]" if (text := " ".join(filter(None, lines))) else ""
