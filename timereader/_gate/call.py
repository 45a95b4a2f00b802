"""What the judges of one tool call share."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from timereader._chat.tool_view import ToolView
from timereader._core.turn import Clock, Value
from timereader._gate.decision import Change, Fit, SentTime, Source
from timereader._gate.forms import Bounds, Duration, Form, Joined, Recurrence
from timereader._gate.tool import Tool, forms_of
from timereader._gate.wording import is_moment, quoted, value_text

_MAX_ARGUMENT = 500


class Refuse(Exception):
    """The call must not run. The arguments are a stable code and a sentence for the model."""


class Unsettled(Exception):
    """An argument allows several times, or lacks a zone. The argument is its name."""


class Wanted(NamedTuple):
    """A time that the person settled. `is_loose` marks one such as "morning", whose edges nobody said.

    `is_counted` marks a window said as a length ("3 nights from July 3"), and `is_range` one said by its two ends.
    """

    value: Value
    source: Source
    words: str | None = None
    is_lent: bool = False
    is_loose: bool = False
    is_counted: bool = False
    is_range: bool = False

    @property
    def has_said_length(self) -> bool:
        """True of "3 to 5pm", and not of "tomorrow" or "the morning"."""
        value = self.value
        is_closed = value.kind == "span" and value.start is not None and value.end is not None
        return is_closed and value.grain in ("hour", "minute", "second") and not self.is_loose

    def __str__(self) -> str:
        origin = quoted(self.words) if self.words else "the window set" if self.source == "control" else "said earlier"
        return f"{value_text(self.value)} ({origin})"


@dataclass
class Call:
    """`now` is the moment of the call, and `arguments` are rewritten in place. `present` is what "future" is after."""

    tool: Tool
    view: ToolView
    arguments: dict[str, Any]
    now: datetime
    present: datetime
    wanted: list[Wanted]
    proposed: Mapping[str, Any]
    times: list[SentTime] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def clock(self) -> Clock:
        return self.view.turn.clock

    def takes(self, *kinds: type) -> bool:
        return any(isinstance(form, kinds) for form in forms_of(self.tool))

    def given(self, path: str) -> Any:
        """The model's argument; None if it is absent or blank."""
        found: Any = self.proposed
        for step in path.split("."):
            if found is None:
                return None
            if not isinstance(found, Mapping):
                raise Refuse("unreadable", f"{path} must be a field of an object, not of {quoted(found)}.")
            found = found.get(step)
        if isinstance(found, bool | list | dict) or (isinstance(found, str) and len(found) > _MAX_ARGUMENT):
            raise unreadable(path, found, "one value")
        return found.strip() or None if isinstance(found, str) else found

    def send(
        self, form: Form, values: Mapping[str, Any], wanted: Wanted | None, change: Change, fit: Fit | None
    ) -> None:
        for path, value in values.items():
            *steps, last = path.split(".")
            holder = self.arguments
            for step in steps:
                holder[step] = holder.get(step) or {}
                holder = holder[step]
            holder[last] = value
        sent = sent_text(values)
        if change == "replaced":
            self.notices.append(f"The arguments contradicted {wanted}, so {sent} was sent instead.")
        if change == "allowed":
            self.notices.append(f"{sent} was sent, though it contradicts {wanted}.")
        elif (
            wanted
            and fit != "exact"
            and change == "kept"
            and is_moment(wanted.value)
            and isinstance(form, Bounds | Joined)
        ):
            self.notices.append(f"{sent} was sent. The person named only {wanted}, and no length.")
        elif fit == "widened":
            self.notices.append(f"{sent} is wider than {wanted}.")
        elif fit == "inside":
            self.notices.append(f"{sent} is only a part of {wanted}.")
        self.times.append(
            SentTime(
                arguments=form.names, source=wanted.source if wanted else "model", change=change, fit=fit,
                words=wanted and wanted.words, wanted=wanted and wanted.value,
            )
        )  # fmt: skip

    def to_fill(self, form: Form, choices: list[Wanted], is_needed: bool = False) -> Wanted | None:
        """The one time that a missing argument takes; None if the argument may stay out."""
        names = " and ".join(form.names)
        choices = unlent(choices)
        if not form.required:
            # An optional argument may have nothing to do with what was said some turns ago.
            choices = [each for each in choices if each.source != "earlier"]
        is_own = self._fills(form)
        if len(choices) == 1 and is_own:
            return choices[0]
        if not form.required and not (is_needed and choices and is_own):
            if choices and is_own:
                self.notices.append(f"{names} was left out, though the person named {listed(choices)}.")
            return None
        if not choices:
            raise Refuse("missing", f"{names} is missing, and the person has not said it. Ask them.")
        raise Refuse("several", f"Give {names} yourself: the gate does not choose. The person named {listed(choices)}.")

    def _fills(self, form: Form) -> bool:
        """Of `starts` and `remind_at`, one time is not both. It goes to the only one, or the only required one."""

        def family(each: Form) -> type | None:
            return type(each) if isinstance(each, Duration | Recurrence) else None

        rivals = [each for each in forms_of(self.tool) if each is not form and family(each) is family(form)]
        return not rivals or (form.required and not any(each.required for each in rivals))

    def replaces(self, form: Form, choices: list[Wanted], advice: str = "") -> bool:
        """For an argument that contradicts the person: True to replace it, False to allow it, else it is refused."""
        choices = unlent(choices)
        if self.tool.on_conflict == "allow":
            return False
        if self.tool.on_conflict == "replace" and len(choices) == 1 and self._fills(form):
            return True
        given = sent_text({name: self.given(name) for name in form.names})
        advice = f"with {advice}" if advice and len(choices) == 1 else "with a time that agrees"
        raise Refuse(
            "conflict",
            f"{given} contradicts what the person asked for: {listed(choices)}. "
            f"Call again {advice}, or have them name the other time.",
        )

    def check_widening(self, values: Mapping[str, Any], wanted: Wanted) -> None:
        if self.tool.on_misfit == "refuse":
            raise Refuse(
                "misfit",
                f"This tool cannot take exactly {wanted}; the nearest is {sent_text(values)}. "
                "Use another tool, or ask the person for a time that fits.",
            )


def unlent(choices: list[Wanted]) -> list[Wanted]:
    """Without the days that a time of day elsewhere in the message already carries."""
    return [each for each in choices if not each.is_lent]


def listed(choices: list[Wanted]) -> str:
    return "; ".join(map(str, choices[:6])) + ("; and more" if len(choices) > 6 else "")


def sent_text(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in values.items())


def unreadable(name: str, given: object, expected: str) -> Refuse:
    return Refuse("unreadable", f"{name}={quoted(given)} cannot be read. Call again with {expected}.")


def read_words(call: Call, name: str, words: str, expected: str) -> list[Value]:
    """The times that an argument's words allow. Words that the person has been asked about mean what they answered."""
    for heard in call.view.heard:
        quote, value = heard.mention.quote, heard.mention.value
        if value and quote.casefold().split() == words.casefold().split():
            return [value]
    mention = call.view.read(words)
    if mention is None or mention.status == "unreadable":
        raise unreadable(name, words, expected)
    for heard in call.view.heard:
        if heard.is_adopted and heard.mention.value and heard.mention.quote == mention.quote:
            return [heard.mention.value]
    if not mention.candidates:
        raise Unsettled(name)
    return list(mention.candidates)
