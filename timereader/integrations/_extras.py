"""What the modules for particular frameworks share."""

from collections.abc import Collection

# The name under which a framework's own storage holds the chat.
KEY = "timereader"
PROVIDER_CALLS_MCP = "the tools of an MCP server that the model's provider calls are not gated"


def missing_extra(extra: str) -> ImportError:
    return ImportError(f"this integration needs its extra: run pip install '.[{extra}]' in timereader's folder")


def check_answer(text: object, waiting: Collection[object]) -> None:
    if not isinstance(text, str):
        raise ValueError(f"reply must be a str, not {type(text).__name__}")
    if not waiting:
        raise ValueError("there is no open question to answer")
