"""Labelled chats: their files, and what the gate does with each of their calls. README.md has the format."""

import argparse
import copy
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from timereader import Conversation, Policy
from timereader.tools import Decision, Tool, check

Arguments = dict[str, Any]
OF_RIGHT = ("ran", "noted", "returned", "blocked", "asked", "changed")
OF_WRONG = ("passed", "warned", "held")
CRASHED = "crashed"


class Said(BaseModel):
    role: Literal["user", "assistant", "tool"]
    content: Any
    now: str | None = None


class Mistake(BaseModel):
    change: Arguments


class Called(BaseModel):
    role: Literal["call"]
    tool: str
    parameters: dict[str, Any] = Field({}, alias="schema")
    annotations: dict[str, Any] | None = None
    arguments: Arguments
    wrong: list[Mistake] = []
    now: str | None = None


class Chat(BaseModel):
    now: str
    events: list[Annotated[Said | Called, Field(discriminator="role")]]
    zone: str | None = None
    locale: str | list[str] | None = None
    policy: str | None = None
    source: str | None = Field(None, alias="set")
    sealed: bool = False


@dataclass(frozen=True)
class Attempt:
    """One call, right or wrong. `before` is the conversation that it met, and `decision` the first one on it."""

    chat: Chat
    place: str
    index: int
    is_right: bool
    verdict: str
    before: Conversation
    tool: Tool
    decision: Decision


class BadChat(Exception):
    """The message names a line and what is wrong with it, and quotes nothing of a sealed chat."""


def chats_in(path: Path) -> Iterator[tuple[str, Chat]]:
    """Each chat, with its file and line."""
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            place, line = f"{path}:{number}", line.removeprefix(b"\xef\xbb\xbf")
            if not line.strip():
                continue
            try:
                chat = Chat.model_validate_json(line)
            except ValidationError as error:
                fault = error.errors()[0]
                problem = "unknown role" if fault["type"] == "union_tag_invalid" else fault["msg"]
                raise BadChat(f"{place}: {'.'.join(map(str, fault['loc'])) or 'the line'}: {problem}") from None
            yield place, chat.model_copy(update={"source": chat.source or path.stem})


def sent_twice(conversation: Conversation, tool: Tool, arguments: Arguments, now: str) -> tuple[Decision, Decision]:
    """The first and the last decision, for a model that stands by a call that is refused."""
    first = check(conversation, tool, arguments, now)
    return first, check(conversation, tool, arguments, now) if first.action == "refuse" else first


def verdict_on_right(first: Decision, last: Decision) -> str:
    if "failed" in (first.code, last.code):
        return CRASHED
    if first.action == "ask":
        return "asked"
    if last.action != "run":
        return "blocked"
    if any(time.change in ("filled", "replaced") for time in last.times):
        return "changed"
    return "returned" if first.action == "refuse" else "noted" if first.message else "ran"


def verdict_on_wrong(first: Decision) -> str:
    if first.code == "failed":
        return CRASHED
    return "held" if first.action != "run" else "warned" if first.message else "passed"


def attempts_in(chat: Chat, place: str, policy: str | Policy | None) -> Iterator[Attempt]:
    conversation = Conversation(chat.zone or None, chat.locale or None, policy or chat.policy or "careful")
    for index, event in enumerate(chat.events):
        now = event.now or chat.now
        if isinstance(event, Said):
            conversation.observe(event.role, event.content, now=now)
            continue
        tool, before = Tool.from_schema(event.tool, event.parameters, event.annotations), conversation
        for mistake in event.wrong:
            decision = check(copy.copy(before), tool, event.arguments | mistake.change, now)
            yield Attempt(chat, place, index, False, verdict_on_wrong(decision), before, tool, decision)
        conversation = copy.copy(before)
        first, last = sent_twice(conversation, tool, event.arguments, now)
        yield Attempt(chat, place, index, True, verdict_on_right(first, last), before, tool, first)
        if last.action != "run":
            # In the chat the call was made, whatever the gate says of it.
            conversation = copy.copy(before)
            check(conversation, tool, event.arguments, now, log_only=True)


def attempts(paths: list[Path], policy: str | Policy | None = None) -> Iterator[Attempt]:
    """Every call of the files' chats. A folder stands for its *.jsonl files."""
    files = [file for path in paths for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])]
    logger = logging.getLogger("timereader")
    for place, chat in (pair for file in files for pair in chats_in(file)):
        # A logged fault may quote the chat.
        was_disabled, logger.disabled = logger.disabled, logger.disabled or chat.sealed
        try:
            found = list(attempts_in(chat, place, policy))
        except Exception as error:
            cause = f"{type(error).__name__} in a sealed chat" if chat.sealed else str(error)
            if not chat.sealed and not isinstance(error, ValueError):
                raise
            raise BadChat(f"{place}: {cause}") from None
        finally:
            logger.disabled = was_disabled
        yield from found


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, metavar="CHATS", help="JSON Lines files, or folders of them")
    parser.add_argument("--policy", help="a preset or a TOML file, in place of each chat's own")
    return parser


def attempts_for(parser: argparse.ArgumentParser, options: argparse.Namespace) -> Iterator[Attempt]:
    """Bad input ends the program with its cause, as does input with no call in it."""
    is_empty = True
    try:
        is_a_file = options.policy and options.policy.lower().endswith(".toml")
        policy = options.policy and (Policy.load if is_a_file else Policy.preset)(options.policy)
        for attempt in attempts(options.paths, policy):
            is_empty = False
            yield attempt
    except (BadChat, OSError, ValueError) as error:
        parser.error(str(error))
    if is_empty:
        parser.error('the chats hold no event with the role "call"')
