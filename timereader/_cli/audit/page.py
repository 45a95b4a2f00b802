"""An audit as one page that needs no network: the totals, and then each held call with its chat."""

import json
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import sha256
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from timereader._cli.audit.markup import tag
from timereader._cli.audit.outcomes import Call, Outcome, Problem, Reply, Verdict, rule_of, verdict_of
from timereader._cli.audit.printing import is_held
from timereader._cli.audit.timeline import timeline
from timereader._cli.audit.totals import HEADINGS, HELD, WORDS, Totals, most_held_first
from timereader._cli.audit.wording import rows_of
from timereader._cli.progress import counted
from timereader._formats.event import Event, arguments_of

MOST_SHOWN = 1000
_LONGEST_TURN = 1000
_FILTERS = ("tool", "rule", "certainty")
_SPEAKERS = {"user": "person", "assistant": "assistant", "tool": "result", "call": "call", "unread": "person"}


class Page:
    def __init__(self, source: str) -> None:
        self._source = source
        self._holds: list[Element] = []
        self._slips: list[Element] = []
        self._problems: list[Element] = []

    def add(self, outcome: Outcome) -> None:
        if isinstance(outcome, Call) and is_held(outcome) and len(self._holds) < MOST_SHOWN:
            self._holds.append(_hold(outcome))
        elif isinstance(outcome, Reply):
            for slip in outcome.findings[: MOST_SHOWN - len(self._slips)]:
                fix = f" It should be “{slip.fix}”." if slip.fix else None
                self._slips.append(tag("li", tag("span.place", str(outcome.place)), " ", slip.message, fix))
        elif isinstance(outcome, Problem) and len(self._problems) < MOST_SHOWN:
            self._problems.append(tag("li", tag("span.place", f"line {outcome.line}"), " ", outcome.reason))

    def html(self, totals: Totals) -> bytes:
        style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
        digest = b64encode(sha256(script.encode()).digest()).decode()
        policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
        head = tag(
            "head",
            tag("meta", charset="utf-8"),
            tag("meta", http_equiv="Content-Security-Policy", content=policy),
            Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
            tag("title", f"timereader audit of {self._source}"),
            tag("style", style),
        )
        body = tag("body", self._summary(totals), self._held(totals), *self._lists(totals), tag("script", script))
        page = tostring(tag("html", head, body, lang="en"), "unicode", method="html")
        return f"<!doctype html>\n{page}\n".encode(errors="replace")

    def _summary(self, totals: Totals) -> Element:
        warnings = totals.advice()
        if bad_lines := totals.counts["bad_lines"]:
            warnings.insert(0, f"{counted(bad_lines, 'line')} could not be read; the reasons are at the end.")
        counts = [
            tag(f"li.{verdict}", tag("strong", f"{totals.counts[verdict]:,}"), " ", WORDS[verdict])
            for verdict in totals.verdicts()
        ]
        return tag(
            "header",
            tag("p.place", f"timereader audit of {self._source}"),
            tag("h1", totals.heading()),
            *(tag("p.warning", warning) for warning in warnings),
            tag("ul.totals", *counts),
            tag("div.tables", _table("Tool", totals.by_tool, list(HEADINGS)), _table("Rule", totals.by_rule, HELD)),
        )

    def _held(self, totals: Totals) -> Element:
        held = sum(totals.counts[verdict] for verdict in HELD)
        if not self._holds:
            return tag("section", tag("h2", "Held calls"), tag("p", "The gate would have held no call."))
        rest = tag("p.warning", _only_the_first(held)) if held > MOST_SHOWN else None
        choices = [_filter(name, {hold.attrib[f"data-{name}"] for hold in self._holds}) for name in _FILTERS]
        filters = tag("form.filters", *choices, tag("output", f"{len(self._holds):,} shown"))
        return tag("section", tag("h2", "Held calls"), rest, filters, *self._holds)

    def _lists(self, totals: Totals) -> list[Element]:
        unchecked = [tag("li", f"{count:,} × {name}") for name, count in totals.unchecked.most_common()]
        lists = [
            (totals.slips(), self._slips, totals.counts["findings"]),
            ("Unchecked arguments", unchecked, 0),
            ("Lines that could not be read", self._problems, totals.counts["bad_lines"]),
        ]
        return [
            tag("section", tag("h2", title), tag("ul", *items), _only_the_first(count) if count > MOST_SHOWN else None)
            for title, items, count in lists
            if items
        ]


def _only_the_first(count: int) -> str:
    return f"These are the first {MOST_SHOWN:,} of {count:,}. The command prints them all."


def _table(title: str, rows: dict[str, Counter[str]], verdicts: Sequence[Verdict]) -> Element | None:
    headings = (tag("th", heading) for heading in (title, "calls", *(HEADINGS[verdict] for verdict in verdicts)))
    lines = [
        tag("tr", tag("th", name), *(_count(counts[column]) for column in ("calls", *verdicts)))
        for name, counts in most_held_first(rows)
    ]
    return tag("table", tag("thead", tag("tr", *headings)), tag("tbody", *lines)) if lines else None


def _count(count: int) -> Element:
    return tag("td" if count else "td.zero", f"{count:,}")


def _filter(name: str, values: Iterable[str]) -> Element:
    select = tag(
        "select", tag("option", "all", value=""), *(tag("option", value, value=value) for value in sorted(values))
    )
    select.set("name", name)
    return tag("label", name.capitalize(), select)


def _hold(call: Call) -> Element:
    made, decision, dispute = call.audited
    assert dispute
    verdict, rule, certainty = verdict_of(decision), rule_of(decision), decision.certainty or "open"
    facts = [element for label, text in rows_of(call.audited) for element in (tag("dt", label), tag("dd", text))]
    return tag(
        f"article.{verdict}",
        tag("h3", tag("code", decision.tool), f" {WORDS[verdict]}"),
        tag("p.place", f"{call.place} · rule {rule} · {certainty}"),
        tag("dl", *facts),
        timeline(dispute),
        tag("details", tag("summary", "The chat"), tag("ol.chat", *map(_turn, (*call.before, made)))),
        data_tool=decision.tool,
        data_rule=rule,
        data_certainty=certainty,
    )


def _turn(event: Event) -> Element:
    content = arguments_of(event) if event.role == "call" else event.content
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, default=repr)
    if event.role == "unread":
        text = "(something that could not be read)"
    elif event.role == "call":
        text = f"{event.tool} {text}"
    sent = tag("time", f"{event.sent:%a %Y-%m-%d %H:%M %Z}") if event.sent and event.role == "user" else None
    words = tag("span.words", text[:_LONGEST_TURN] + "…" * (len(text) > _LONGEST_TURN), dir="auto")
    return tag(f"li.{event.role}", tag("span.side", _SPEAKERS[event.role]), words, sent)
