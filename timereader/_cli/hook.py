"""`timereader hook`: the gate as a PreToolUse hook of Claude Code and its Agent SDK."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import click

from timereader._chat.auditing import Replayed, decided
from timereader._cli.check import standard_input
from timereader._cli.json_lines import decoded, lines_of, object_on, opened
from timereader._cli.options import server_options
from timereader._clock.clock import read_now
from timereader._core.faults import FAILED
from timereader._formats import pieces
from timereader._formats.history import Event, History
from timereader._formats.shapes import claude_code
from timereader._gate.decision import Decision
from timereader._gate.wording import sent_text
from timereader._service.cache import Cache
from timereader._service.checking import Chat, heard_in
from timereader._service.defaults import Defaults

_EVENT = "PreToolUse"
_MOST_EVENTS = 200


class _NeverBlocking(click.Command):
    """Exit status 2 would block the call, so a mistake in the options or the input ends with 1, which only warns."""

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        try:
            return super().make_context(*arguments, **options)
        except (click.UsageError, ValueError) as error:
            raise _unchecked(error) from None

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except ValueError as error:
            raise _unchecked(error) from None


def _unchecked(cause: object) -> click.ClickException:
    return click.ClickException(f"timereader did not check this call: {cause}")


@click.command(cls=_NeverBlocking)
@click.option("--now", help="The moment of the call, as RFC 3339. Default: this moment.")
@server_options
def hook(now: str | None, **defaults: Any) -> None:
    """Check a tool call of Claude Code's. Run it as a PreToolUse hook, which gets the call on standard input.

    A wrong time is denied, and an open one is put to the person. A call that may run gets no decision, so the
    person's own permissions still hold.
    """
    settings, given, moment = Defaults(**defaults).settings(), standard_input(), read_now(now)[0]
    if not (isinstance(given, Mapping) and isinstance(given.get("tool_name"), str)):
        raise ValueError('standard input must be a JSON object with a "tool_name"')
    if given.get("hook_event_name", _EVENT) != _EVENT:
        raise ValueError(f"it is a hook for {_EVENT}, not for {given['hook_event_name']!r:.40}")
    call = pieces.call(given["tool_name"], given.get("tool_input"), given.get("tool_use_id"))
    history = _history(given, settings.zone)
    _, alone = decided(settings, Replayed(), call, history.tools, moment)
    if alone.action == "run" and not (alone.unchecked or alone.times):
        return  # most calls have no time, and need nothing heard
    heard = heard_in(Chat(settings, "", _latest(history.events), history.tools, moment), Cache(chats=0))
    _, decision = decided(settings, heard, call, history.tools, moment)
    if decision.code == FAILED:
        raise _unchecked("it had a fault of its own")
    if output := _output(decision):
        click.echo(json.dumps({"hookSpecificOutput": {"hookEventName": _EVENT, **output}}))


def _output(decision: Decision) -> dict[str, str]:
    """It is never "allow", which would skip the person's own permission prompt."""
    rule = f"(timereader's rule: {', '.join(filter(None, [decision.rule, decision.certainty]))})"
    if decision.action == "refuse":
        return {"permissionDecision": "deny", "permissionDecisionReason": f"{decision.message} {rule}"}
    if decision.ask:
        reason = f"{decision.ask.question}\n{decision.tool}: {sent_text(decision.proposed)}\n{rule}"
        return {"permissionDecision": "ask", "permissionDecisionReason": reason}
    return {"additionalContext": f"{decision.message} {rule}"} if decision.message else {}


def _history(given: Mapping[str, Any], zone: str | None) -> History:
    if not isinstance(path := given.get("transcript_path"), str):
        raise ValueError('standard input has no "transcript_path"')
    history, transcript = History(zone), Path(path).expanduser()
    # A sub-agent's calls, and our refusals of them, are in a transcript of its own.
    own = transcript.with_suffix("") / "subagents" / Path(f"agent-{given.get('agent_id')}.jsonl").name
    for file in (transcript, own) if own.is_file() else (transcript,):
        with opened(str(file)) as source:
            _add_lines(history, lines_of(decoded(source)))
    return history


def _add_lines(history: History, lines: Iterable[tuple[int, str]]) -> None:
    """A line that cannot be read, such as one with a large picture, may hold a time. The last may be half written."""
    follows_a_gap = False
    for number, line in lines:
        if follows_a_gap:
            history.events.append(Event("unread", ""))
        try:
            fields, follows_a_gap = object_on(line), False
        except ValueError:
            follows_a_gap = True
            continue
        if claude_code.is_line(fields):
            history.add(fields, number)


def _latest(events: list[Event]) -> list[Event]:
    """A hook starts afresh for each call, so of a long session's earlier part only the talk is heard."""
    if not any(event.role in ("user", "unread") for event in events):
        raise ValueError("the transcript has no message of the person's")
    earlier, latest = events[:-_MOST_EVENTS], events[-_MOST_EVENTS:]
    spoken = [event for event in earlier if event.role in ("user", "assistant", "unread")][-_MOST_EVENTS:]
    # What was passed over may explain a call, so the gate must know that it has not heard everything.
    return [*spoken, *([Event("unread", "")] if len(spoken) < len(earlier) else []), *latest]
