"""One agent's gate: its options and its tools' declarations."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from datetime import datetime
from typing import Any, Unpack

from pydantic import BaseModel

from timereader import Conversation
from timereader._core.faults import log_fault
from timereader._schema.fields import Schema, properties_of
from timereader._schema.formats import NaiveTimes, exact_schema, forms_of_schema, with_wall_times
from timereader._schema.tool import read_only_hint, roots_of
from timereader.integrations._gated_chat import FailedTool, GatedChat
from timereader.integrations._options import Config, Options
from timereader.tools import Tool

_MOST_TOOLS = 1000


class Gate:
    """It holds no conversation, so that one agent can serve many people."""

    def __init__(self, tools: Sequence[Tool] = (), **options: Unpack[Options]) -> None:
        self._config = Config(options)
        if not isinstance(tools, list | tuple) or not all(isinstance(tool, Tool) for tool in tools):
            raise ValueError("tools must be a list of timereader.tools.Tool declarations")
        self._declared: dict[str, Tool] = {}
        for tool in tools:
            if tool.name in self._declared:
                raise ValueError(f"the tool {tool.name!r} is declared twice")
            self._declared[tool.name] = tool
        # By name, each tool and what it was made from. Frameworks ask for it again at every call.
        self._made: dict[str, tuple[object, Tool]] = {}

    @property
    def proofreads(self) -> bool:
        return self._config.proofreads

    def now(self) -> datetime:
        return self._config.now()

    def warn_once(self, text: str) -> None:
        """For a route that cannot be gated."""
        self._config.warn_once(text)

    def open(self, saved: str | Conversation | None = None, context: object = None, nested: bool = False) -> GatedChat:
        """One person's chat: a new one, or the one that `GatedChat.dumps` saved.

        The options that are functions get `context`. `nested` says that the agent runs as another agent's tool, which
        is known without being said inside `GatedChat.running_tool`.
        """
        return GatedChat(self._config, saved, context, nested)

    def check_names(self, names: Iterable[str]) -> None:
        """A misspelt declaration would leave its tool without its facts, or not gated at all."""
        known = set(names)
        if self._config.checks_names and (strangers := self._declared.keys() - known):
            raise ValueError(
                f"Tool({min(strangers)!r}) matches none of the agent's tools ({', '.join(sorted(known))}); "
                "correct the name, or pass check_names=False if that tool is not always there"
            )

    def tool(
        self,
        name: str,
        schema: Schema | type[BaseModel],
        annotations: object = None,
        function: Callable[..., Any] | None = None,
    ) -> Tool:
        """A tool's declaration, with what that leaves out inferred from its parameters' JSON Schema or pydantic model.

        `annotations` are an MCP tool's. The tool's `function` tells what a schema cannot, such as a NaiveDatetime.
        """
        if not (isinstance(schema, Mapping) or (isinstance(schema, type) and issubclass(schema, BaseModel))):
            raise ValueError(f"schema must be a JSON Schema object or a pydantic model, not {type(schema).__name__}")
        source, tool = self._made.get(name, (None, None))
        if tool is None or source != (schema, annotations, function):
            tool = self._new_tool(name, schema, annotations, function)
            if not isinstance(tool, FailedTool) and (name in self._made or len(self._made) < _MOST_TOOLS):
                self._made[name] = (deepcopy(schema), deepcopy(annotations), function), tool
        return tool

    def _new_tool(
        self, name: str, schema: Schema | type[BaseModel], annotations: object, function: Callable[..., Any] | None
    ) -> Tool:
        tool = self._declared.get(name) or Tool(name)
        try:
            if tool.reads_only is None:
                tool = replace(tool, reads_only=read_only_hint(annotations))
            if isinstance(schema, Mapping):
                exact = exact_schema(function, schema)
            else:
                exact = schema = schema.model_json_schema(schema_generator=NaiveTimes)
            if tool.times is None:
                # A schema alone says `date-time` also for a parameter that refuses an offset.
                is_known = "date-time" not in repr(schema) or bool(forms_of_schema(exact or {}))
                forms = with_wall_times(forms_of_schema(schema), exact)
                return replace(tool, times=forms, schema=schema, adds_offsets=tool.adds_offsets and is_known)
            parameters = set() if schema.get("additionalProperties") else set(properties_of(schema))
        except Exception:
            log_fault("reading a tool's schema")
            return FailedTool(name, [])
        if parameters and (strangers := roots_of(tool) - parameters):
            raise ValueError(f"the tool {name!r} has no parameter {min(strangers)!r}")
        return tool
