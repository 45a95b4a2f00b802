"""What an agent's model is told by the gate."""

import json
from collections.abc import Sequence

from pydantic_core import PydanticSerializationError, to_json

from timereader import Finding, Turn
from timereader._gate import wording
from timereader.tools import Decision

_ADVICE = "do not ask or guess: call the tool with these words, and the person will be asked"
_REWRITE = (
    f"{wording.NOTE_OPENING}The person has not seen your reply, which has slips. Write all of it again with these put "
    "right. Do not mention this, and do not repeat any tool call."
)
_MOST_SLIPS = 10
NOT_AN_OBJECT = f"{wording.HELD_OPENING}: the arguments are not a JSON object. Call again."


def message_for_model(decision: Decision) -> str:
    """For a call that is held, its result. For one that runs, a line to add to its result, which is often empty."""
    if decision.ask:
        return f"{decision.message} Ask them that, then call again."
    if decision.arguments is None:
        return decision.message or ""
    remark = remark_on(decision)
    return remark and f"{wording.NOTE_OPENING}{remark}]"


def remark_on(decision: Decision) -> str:
    """History keeps the model's own arguments, so it must be told of a change."""
    sent = decision.arguments or {}
    changed = {name: value for name, value in sent.items() if decision.proposed.get(name) != value}
    is_news = changed and decision.turn and decision.turn.answers
    told = f"After the person's answers this ran with {wording.sent_text(changed)}." if is_news else None
    return " ".join(filter(None, [told, decision.message]))


def result_text(result: object) -> str:
    if isinstance(result, str):
        return result
    try:
        return to_json(result, fallback=str, bytes_mode="base64").decode()
    except PydanticSerializationError:
        return repr(result)  # it holds itself, or half a surrogate pair


def is_held(result: object) -> bool:
    """Whether a tool's result is the gate's word that the call did not run."""
    return isinstance(result, str) and result.startswith((f"{wording.HELD_OPENING}: ", f"{wording.HELD_OPENING} yet."))


def note_on(turn: Turn) -> str:
    return wording.note(turn, _ADVICE)


def is_a_note(text: str) -> bool:
    return bool(text) and not wording.without_notes(text).strip()


def rewrite_request(findings: Sequence[Finding]) -> str:
    slips = [
        finding.message + (f" Write {json.dumps(finding.fix, ensure_ascii=False)}." if finding.fix else "")
        for finding in findings[:_MOST_SLIPS]
    ]
    return f"{_REWRITE} {' '.join(slips)}]"


def is_a_rewrite_request(text: object) -> bool:
    return isinstance(text, str) and text.startswith(_REWRITE)
