"""A gated chat as versioned JSON text."""

import json
from dataclasses import dataclass, field, fields
from typing import Any

from pydantic import TypeAdapter

from timereader.integrations._wording import remark_on
from timereader.tools import Decision

_FORMAT = "timereader.gated_chat"
_VERSION = 1
_KEPT_FIELDS = ("action", "tool", "proposed", "arguments", "code", "rule", "certainty")


@dataclass
class SavedChat:
    """`conversation` is from `Conversation.dumps`. `decided` has, by their ids, the calls that await their results.

    `has_failed` says that a fault of ours has kept something of this turn from being heard.
    """

    conversation: str | None = None
    has_failed: bool = False
    decided: dict[str, Decision] = field(default_factory=dict)


_ADAPTER = TypeAdapter(SavedChat)


def dump(saved: SavedChat) -> str:
    content = {part.name: getattr(saved, part.name) for part in fields(saved)}
    # json escapes the lone surrogates that arguments can hold; pydantic's own writer refuses them.
    return json.dumps({"format": _FORMAT, "version": _VERSION, **content}, default=_brief, separators=(",", ":"))


def _brief(decision: Decision) -> dict[str, Any]:
    """What is needed to carry a decision out. Its turn and its times are for the log, which has had them."""
    kept = {name: getattr(decision, name) for name in _KEPT_FIELDS}
    return kept | {"now": decision.now.isoformat(), "message": remark_on(decision) or None}


def load(text: str) -> SavedChat:
    content = json.loads(text.removeprefix("\ufeff"))
    if content.get("format") != _FORMAT:
        return SavedChat(text)  # a conversation alone, as `Conversation.dumps` and earlier releases save it
    if content.get("version") != _VERSION:
        raise ValueError(f"the saved chat has version {content.get('version')!r:.40}; this release reads {_VERSION}")
    return _ADAPTER.validate_python(content)
