"""Finding the shape of a message or of a content block."""

from timereader._formats.pieces import Fields, Message, Piece, first
from timereader._formats.shapes import (
    anthropic,
    bedrock,
    claude_code,
    gemini,
    langchain,
    openai,
    otel,
    pydantic_ai,
    vercel,
)

_MESSAGE_SHAPES = (claude_code.messages, pydantic_ai.messages, vercel.messages, langchain.messages, openai.messages)
_BLOCK_SHAPES = (openai.block, anthropic.block, vercel.block, langchain.block, otel.block, gemini.block, bedrock.block)
_OPENAI_KEYS = frozenset(("role", "content", "name", "tool_calls", "tool_call_id", "timestamp"))


def messages_in(fields: Fields) -> list[Message]:
    for shape in (openai.messages,) if fields.keys() <= _OPENAI_KEYS else _MESSAGE_SHAPES:
        if (messages := shape(fields)) is not None:
            return messages
    # An item of the Responses API is a block with no message around it.
    if "type" in fields and (found := pieces_in(fields)) is not None:
        return [Message("assistant", found)]
    raise ValueError(f"it has no role, and we cannot read a message {described(fields)}")


def pieces_in(block: Fields) -> list[Piece] | None:
    """None if the block is in no shape that we read."""
    if "type" not in block and ("part_kind" in block or "kind" in block):
        return pydantic_ai.block(block)
    for shape in _BLOCK_SHAPES:
        if (found := shape(block)) is not None:
            return found
    return None


def described(fields: Fields) -> str:
    kind = first(fields, "type", "part_kind", "kind")
    return f"of type {kind!r:.60}" if kind else f"with the fields {list(fields)!r:.80}"
