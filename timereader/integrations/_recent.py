"""The conversations that this process saved last, so that opening one again need not parse it."""

import threading
from collections import OrderedDict
from copy import copy

from timereader import Conversation
from timereader._read.selection import ReaderChoice

_MOST_KEPT = 64


class RecentConversations:
    """By their saved text. A conversation's state is never changed in place, so a shallow copy is one of its own."""

    def __init__(self, reader: ReaderChoice) -> None:
        self._reader = reader
        self._kept: OrderedDict[str, Conversation] = OrderedDict()
        self._lock = threading.Lock()

    def loads(self, text: str) -> Conversation:
        with self._lock:
            kept = self._kept.get(text)
        return Conversation.loads(text, self._reader) if kept is None else copy(kept)

    def dumps(self, conversation: Conversation, earlier: str | None) -> str:
        """The new text takes the place of the `earlier` one of the same chat."""
        text = conversation.dumps()
        with self._lock:
            self._kept.pop(earlier or "", None)
            self._kept[text] = copy(conversation)
            if len(self._kept) > _MOST_KEPT:
                self._kept.popitem(last=False)
        return text
