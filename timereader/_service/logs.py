"""A server's log, which never holds what people wrote."""

import logging
import traceback
from typing import Any


class _WithoutErrorText(logging.Formatter):
    """An exception's own message may quote the chat, so only its type and its traceback are logged."""

    def formatException(self, info: Any) -> str:
        frames = "".join(traceback.format_tb(info[2]))
        return f"Traceback (most recent call last):\n{frames}{type(info[1]).__name__}"


def log_without_chat_text() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutErrorText("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
