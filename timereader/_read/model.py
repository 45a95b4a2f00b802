"""A reader that asks the app's model."""

import asyncio
import contextvars
import inspect
import logging
import math
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Literal

from timereader import parts as p
from timereader._read.model_prompt import prompt_for, readings_of, reply_schema
from timereader._read.overlaps import has_words
from timereader._read.port import Reading, validated

_log = logging.getLogger("timereader")


@dataclass(frozen=True)
class ModelReader:
    """Reads with `function(prompt, schema)`, sync or async, which returns JSON as text or as a dict.

    A failure, an invalid reply or a wait of more than `timeout` seconds ends in a question, and is logged.
    With `strict` the schema keeps to what the strict structured-output modes of model APIs take.
    """

    function: Callable[[str, dict[str, Any]], Any]
    _: KW_ONLY
    id: str = "model"
    version: str = "1"
    timeout: float = 30
    strict: bool = False
    locale: ClassVar[str] = "*"
    kind: ClassVar[Literal["model"]] = "model"

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise ValueError(f"function must take a prompt and a JSON Schema; it is a {type(self.function).__name__}")
        is_number = isinstance(self.timeout, int | float) and not isinstance(self.timeout, bool)
        if not is_number or not 0 < self.timeout < math.inf:
            raise ValueError(f"timeout must be a number of seconds above 0, not {self.timeout!r}")
        if not isinstance(self.strict, bool):
            raise ValueError(f"strict must be True or False, not {self.strict!r:.40}")

    def read(self, text: str, locale: str) -> list[Reading]:
        if not has_words(text):
            return []
        prompt = prompt_for(text, locale, self.strict)

        def ask() -> object:
            reply = self.function(prompt, reply_schema(self.strict))
            return asyncio.run(self._in_time(reply)) if inspect.isawaitable(reply) else reply

        try:
            return validated(self.id, text, readings_of(_in_a_thread(ask).result(self.timeout), text))
        except Exception as error:
            return self._failed(text, error)

    async def aread(self, text: str, locale: str) -> list[Reading]:
        if not has_words(text):
            return []
        prompt = prompt_for(text, locale, self.strict)

        async def ask() -> object:
            if inspect.iscoroutinefunction(self.function):
                return await self.function(prompt, reply_schema(self.strict))
            reply = await asyncio.wrap_future(_in_a_thread(lambda: self.function(prompt, reply_schema(self.strict))))
            return await reply if inspect.isawaitable(reply) else reply

        try:
            return validated(self.id, text, readings_of(await self._in_time(ask()), text))
        except Exception as error:
            return self._failed(text, error)

    async def _in_time(self, reply: Awaitable[object]) -> object:
        return await asyncio.wait_for(reply, self.timeout)

    def _failed(self, text: str, error: Exception) -> list[Reading]:
        _log.warning("reader %r failed: %.300r", self.id, error)
        return [Reading(text.strip(), len(text) - len(text.lstrip()), p.Unclear("reader_failed"))]


def _in_a_thread(call: Callable[[], object]) -> Future[object]:
    """A daemon thread, not a pool: a call that never returns must not keep the process from ending."""
    future: Future[object] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return future
