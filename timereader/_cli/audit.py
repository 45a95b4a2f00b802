"""`timereader audit`: which calls in a log the gate would have held, and which replies have a slip."""

import sys
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

import click

from timereader._chat.auditing import Audited, Proofread, audited
from timereader._chat.conversation import Conversation, advance, inside
from timereader._cli.audit_report import Report
from timereader._cli.json_lines import lines_of, opened, value_on
from timereader._cli.logs import Logged, logged
from timereader._cli.options import log_options
from timereader._cli.progress import Progress, counted
from timereader._guard.clock import read_now
from timereader._schema.tool import Tool

# How many conversations may be interleaved in a log of one message a line.
_MOST_OPEN = 200
_MOST_TOOLS = 2000


@dataclass
class _Replay:
    """`defaults` are the command's options, which a line's own zone, locale and time go before."""

    defaults: dict[str, Any]
    now: datetime | None
    report: Report
    _tools: dict[str, Tool] = field(default_factory=dict)
    _open: OrderedDict[str | None, tuple[Conversation, bool]] = field(default_factory=OrderedDict)

    def turns(self, line: Logged) -> Iterator[Audited | Proofread]:
        # A line that only lists tools holds for the lines after it.
        if line.tools and not line.is_whole:
            self._tools = (self._tools if len(self._tools) < _MOST_TOOLS else {}) | line.tools
        if not line.events:
            return
        sent = line.sent or self.now
        events = [each._replace(sent=each.sent or sent) if each.role == "user" else each for each in line.events]
        going_on = None if line.is_whole else self._open.pop(line.name, None)
        chat, has_zone = going_on or self._started(line, next(filter(None, (each.sent for each in events)), None))
        if not line.is_whole:
            self._open[line.name] = chat, has_zone
            if len(self._open) > _MOST_OPEN:
                self._open.popitem(last=False)
        tools = self._tools | line.tools
        yield from advance(chat, audited(*inside(chat), events, tools, proofreads=True, trusts_zone=has_zone))

    def _started(self, line: Logged, sent: datetime | None) -> tuple[Conversation, bool]:
        zone = line.zone or self.defaults["zone"]
        own: dict[str, Any] = {
            "zone": zone or _at_the_offset_of(sent),
            "locale": line.locale or self.defaults["locale"],
        }
        chat = Conversation(**self.defaults | own)
        is_stamped = any(each.role == "user" and each.content.startswith("[") for each in line.events)
        self.report.add_conversation(has_zone=bool(zone), has_time=bool(sent) or is_stamped)
        return chat, bool(zone)


def _at_the_offset_of(sent: datetime | None) -> str:
    """With no zone every call would wait for that question, and the audit would show nothing else."""
    hours, rest = divmod((sent and sent.utcoffset()) or timedelta(), timedelta(hours=1))
    return f"Etc/GMT{-hours:+}" if hours and not rest and -12 <= hours <= 14 else "UTC"


@click.command()
@click.argument("file")
@log_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines: each held call and slip, and last the totals.")
def audit(file: str, now: str | None, as_json: bool, **defaults: Any) -> None:
    """Replay logged conversations, and report each tool call that the gate would have held and each slip in a reply.

    FILE is JSON Lines, or - for standard input. A line is a conversation ({"messages": […], "tools": […]}) or one
    message, in OpenAI's or Anthropic's shape. It may give its own "timestamp", "zone" and "locale".
    """
    Conversation(**defaults)  # a bad option is one error, not one for each line
    report, progress = Report(as_json), Progress(sys.stderr.isatty())
    replay = _Replay(defaults, read_now(now)[0] if now else None, report)
    with opened(file) as source:
        for number, text in lines_of(source):
            try:
                line = logged(value_on(text))
                turns = list(replay.turns(line))
            except ValueError as error:
                progress.clear()
                report.add_bad_line(number, str(error))
                continue
            if any(each.dispute if isinstance(each, Audited) else each.findings for each in turns):
                progress.clear()
            for turn in turns:
                if isinstance(turn, Audited):
                    report.add_call(number, line, turn)
                else:
                    report.add_reply(number, line, turn)
            progress.step()
    progress.clear()
    report.finish()
    if report.totals["bad_lines"]:
        raise click.ClickException(f"{counted(report.totals['bad_lines'], 'line')} could not be read")
