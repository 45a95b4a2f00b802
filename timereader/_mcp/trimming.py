"""Keeping a result small enough for a model's context."""

import json
from itertools import accumulate
from typing import Any

_MAX_RESULT = 16_000
_MAX_CANDIDATES = 8
_MAX_ANSWERS = 3
_MAX_QUOTE = 200
_LESS_DETAIL = "Candidates, removed times, early answers and the ends of long quotes are left out, for length."
_FEWER_MENTIONS = "So are the last {count} mentions: for those, call read_time with the text from character {start} on."
_FEWER_FINDINGS = "The last {count} findings are left out, for length. Correct these, and call proofread again."


def as_text(fields: object) -> str:
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def trimmed(fields: dict[str, Any]) -> dict[str, Any]:
    """Detail goes first and then the last mentions, and `trimmed` says so."""
    if len(as_text(fields)) <= _MAX_RESULT:
        return fields
    asked = fields["ask"] and fields["ask"]["mention"]
    mentions = [_brief(mention, is_asked=index == asked) for index, mention in enumerate(fields["mentions"])]
    brief = fields | {"mentions": mentions, "answers": fields["answers"][-_MAX_ANSWERS:], "trimmed": _LESS_DETAIL}
    kept = len(mentions)
    while kept and len(as_text(brief)) > _MAX_RESULT:
        kept -= 1
        cut = _FEWER_MENTIONS.format(count=len(mentions) - kept, start=mentions[kept]["span"][0])
        brief |= {"mentions": mentions[:kept], "trimmed": f"{_LESS_DETAIL} {cut}"}
    return brief


def _brief(mention: dict[str, Any], is_asked: bool) -> dict[str, Any]:
    quote = mention["quote"]
    return mention | {
        "quote": quote if len(quote) <= _MAX_QUOTE else quote[:_MAX_QUOTE] + "…",
        "candidates": mention["candidates"][: _MAX_CANDIDATES * is_asked],
        "assumed": [assumed | {"removed": []} for assumed in mention["assumed"]],
    }


def trimmed_findings(findings: list[dict[str, Any]]) -> dict[str, Any]:
    if len(as_text({"findings": findings})) <= _MAX_RESULT:
        return {"findings": findings}
    room = _MAX_RESULT - len(as_text({"findings": [], "trimmed": _FEWER_FINDINGS.format(count=len(findings))}))
    kept = sum(size <= room for size in accumulate(len(as_text(finding)) + 1 for finding in findings))
    return {"findings": findings[:kept], "trimmed": _FEWER_FINDINGS.format(count=len(findings) - kept)}
