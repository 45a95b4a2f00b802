"""A tool's declaration: how it takes time, and which times it can take."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal, Self

from timereader._core.lengths import LONGEST
from timereader._core.names import Verb, verb_of
from timereader._resolve.conventions import parse_hours
from timereader._schema.fields import Schema
from timereader._schema.formats import direction_of, forms_of_schema, schema_of_function
from timereader._schema.forms import Bounds, Form, LookBack, check_choice
from timereader._settle.outcome import Limits


@dataclass(frozen=True)
class Tool:
    """`times` is one form or several; `[]` says that the tool takes none, and None leaves them to be inferred.

    `on_conflict` is for an argument that contradicts the person, `on_misfit` for a window that the form cannot hold.
    `hours` are opening hours, as in "11:30-22:00". With a `schema`, times that no form names are found in each call.
    Unless it `adds_offsets`, a valid time is never respelled: a schema alone cannot tell if its tool takes an offset.
    """

    name: str
    times: Form | Sequence[Form] | None = None
    _: KW_ONLY
    only: Literal["past", "future"] | None = None
    retention: timedelta | None = None
    longest: timedelta | None = None
    on_conflict: Literal["refuse", "replace", "allow"] = "refuse"
    on_misfit: Literal["widen", "refuse"] = "widen"
    hours: str | None = None
    reads_only: bool | None = None
    adds_offsets: bool = field(default=True, compare=False)
    schema: Schema | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name:
            raise ValueError(f"a tool's name must be text, not {self.name!r:.40}")
        check_choice("only", self.only, ("past", "future", None))
        check_choice("on_conflict", self.on_conflict, ("refuse", "replace", "allow"))
        check_choice("on_misfit", self.on_misfit, ("widen", "refuse"))
        check_choice("reads_only", self.reads_only, (True, False, None))
        if self.hours is not None and (not isinstance(self.hours, str) or parse_hours(self.hours).end is None):
            raise ValueError(f"hours must be a window such as '11:30-22:00', not {self.hours!r:.40}")
        for name, length in (("retention", self.retention), ("longest", self.longest)):
            if length is not None and not (isinstance(length, timedelta) and timedelta() < length < LONGEST):
                raise ValueError(f"{name} must be a positive timedelta of less than 900 years, not {length!r:.40}")
        if self.times is not None:
            forms = tuple(self.times) if isinstance(self.times, list | tuple) else (self.times,)
            if not all(isinstance(form, Form) for form in forms):
                raise ValueError(f"times must be forms such as Instant('when'), not {self.times!r:.60}")
            object.__setattr__(self, "times", forms)
            names = Counter(name for form in forms_of(self) for name in form.names)
            if twice := [name for name, count in names.items() if count > 1]:
                raise ValueError(f"the argument {twice[0]!r} is declared twice")

    @classmethod
    def from_function(cls, function: Callable[..., Any], **facts: Any) -> Self:
        """A tool whose times are inferred from a function's parameters."""
        inferred: dict[str, Any] = {"name": getattr(function, "__name__", "tool"), "only": direction_of(function)}
        inferred["adds_offsets"] = True
        return cls.from_schema(schema=schema_of_function(function), **inferred | facts)

    @classmethod
    def from_schema(cls, name: str, schema: Mapping[str, Any], annotations: object = None, **facts: Any) -> Self:
        """A tool whose times are inferred from its parameters' JSON Schema. `annotations` are an MCP tool's."""
        facts.setdefault("reads_only", read_only_hint(annotations))
        facts.setdefault("adds_offsets", False)
        return cls(name, forms_of_schema(schema), schema=schema, **facts)


def read_only_hint(annotations: object) -> bool | None:
    """MCP's `readOnlyHint`, from a mapping or from the SDK's own object."""
    fields = annotations if isinstance(annotations, Mapping) else getattr(annotations, "__dict__", {})
    hint = fields.get("readOnlyHint", fields.get("read_only_hint"))
    return hint if isinstance(hint, bool) else None


def verb_for(tool: Tool) -> Verb:
    """By its declaration, else by its name. One that serves only the past is taken to read, and any other to act."""
    named = verb_of(tool.name)
    if tool.reads_only is not None:
        return "reads" if tool.reads_only else "removes" if named == "removes" else "acts"
    looks_back = tool.only == "past" or tool.retention or any(isinstance(form, LookBack) for form in forms_of(tool))
    return named or ("reads" if looks_back else "acts")


def forms_of(tool: Tool) -> tuple[Form, ...]:
    if not isinstance(tool, Tool):
        raise ValueError(f"tool must be a Tool, not {type(tool).__name__}")
    if not isinstance(tool.times, tuple):
        raise ValueError(f"tool {tool.name!r} declares no times; give them, or use Tool.from_function or from_schema")
    return tool.times


def roots_of(tool: Tool) -> set[str]:
    """The parameters that hold the tool's times and zones."""
    paths = (path for form in forms_of(tool) for path in (*form.names, getattr(form, "zone_argument", None)))
    return {path.partition(".")[0].removesuffix("[]") for path in paths if path}


def limits_of(tool: Tool, now: datetime) -> Limits:
    earliest = now if tool.only == "future" else now - tool.retention if tool.retention else None
    # The words for a stay may include the day of leaving, which is no night.
    spare = timedelta(days=any(isinstance(form, Bounds) and form.stay for form in forms_of(tool)))
    longest = (tool.longest + spare).total_seconds() if tool.longest else None
    opens, closes = parse_hours(tool.hours) if tool.hours else (0, None)
    return Limits(earliest, now if tool.only == "past" else None, longest, (opens, closes) if closes else None)
