"""`timereader check`: one history and one call in, one decision out."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import click

from timereader._chat import calls, conversation
from timereader._chat.auditing import audited
from timereader._cli import exact_json
from timereader._cli.json_lines import MAX_LINE
from timereader._cli.logs import logged, tool_of
from timereader._cli.options import log_options
from timereader._formats.history import Event, events_of
from timereader._guard.clock import read_now
from timereader._schema.tool import Tool


@click.command()
@log_options
def check(now: str | None, **defaults: Any) -> None:
    """Decide one tool call. Standard input is a JSON object, and the decision is printed as one.

    It has "messages" in OpenAI's or Anthropic's shape, and may have "tools", "now", "zone" and "locale". The call is
    "call": {"name": …, "arguments": …}, or else the last one in the messages. "action" is "run", "ask" or "refuse";
    the exit status is 0 for all three. Without "now", --now or send times, a relative day is not checked.
    """
    record = _request()
    line = logged(record)
    history, call = _split(line.events, record.get("call"))
    sent = line.sent or (read_now(now)[0] if now else None)
    history = [each._replace(sent=each.sent or sent) if each.role == "user" else each for each in history]
    own: dict[str, Any] = {"zone": line.zone or defaults["zone"], "locale": line.locale or defaults["locale"]}
    chat = conversation.Conversation(**defaults | own)
    if not any(each.role == "user" for each in history):
        chat.observe("user", "", sent)
    conversation.advance(chat, audited(*conversation.inside(chat), history, line.tools))
    name = call.tool or "tool"
    tool = line.tools.get(name) or _inline_tool(name, record.get("call"))
    arguments = _arguments(call.content)
    decision = calls.check(chat, tool, arguments, sent or (chat.turn.clock.now if chat.turn else None))
    fields = exact_json.respelled(decision.model_dump(), {"proposed": arguments, "arguments": arguments})
    click.echo(exact_json.dumps(fields, default=lambda time: time.isoformat()))


def _arguments(content: object) -> str | dict[str, Any]:
    """JSON text is read here, so that its numbers are printed as they came. The gate refuses what is no object."""
    if isinstance(content, str):
        with suppress(ValueError, RecursionError):
            if isinstance(fields := exact_json.loads(content), dict):
                return fields
    return content if isinstance(content, str | dict) else exact_json.dumps(content)


def _request() -> dict[str, Any]:
    given = sys.stdin.buffer.read(MAX_LINE + 1)
    if len(given) > MAX_LINE:
        raise ValueError(f"standard input is longer than {MAX_LINE:,} bytes")
    try:
        record = exact_json.loads(given)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"standard input must be one JSON object ({error})") from None
    record = {"messages": record} if isinstance(record, list) else record
    if not isinstance(record, dict) or not isinstance(record.get("messages"), list):
        raise ValueError('standard input must be a JSON object with a list of "messages"')
    return record


def _split(events: list[Event], given: object) -> tuple[list[Event], Event]:
    """The history, and the call. A call that has no result yet has used nothing up."""
    answered = {each.call_id for each in events if each.role == "tool"}
    if given is None:
        last = next((at for at in reversed(range(len(events))) if events[at].role == "call"), None)
        if last is None:
            raise ValueError('there is no call to decide; give "call": {"name": …, "arguments": …}')
        events, call = events[:last], events[last]
    elif isinstance(given, Mapping):
        call = next(events_of([{"role": "assistant", "tool_calls": [given]}]))
        if not call.tool:
            raise ValueError('"call" has no "name"')
    else:
        raise ValueError(f'"call" must be an object with a "name" and "arguments", not {type(given).__name__}')
    return [each for each in events if each.role != "call" or each.call_id in answered], call


def _inline_tool(name: str, call: object) -> Tool:
    """The call may bring its own schema."""
    return tool_of(name, call if isinstance(call, Mapping) else {})
