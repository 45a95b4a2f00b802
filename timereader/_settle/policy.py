"""The policy: all that the library may assume."""

import os
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ValidationError, model_validator

from timereader._core.data import table
from timereader._core.errors import describe, suggestion
from timereader._resolve.conventions import Conventions

PRESETS = ("careful", "booking", "history", "unattended")
_FILE_VERSION = 1


class Policy(Conventions):
    """What to do about each kind of ambiguity. A field that is not given is as in `careful`.

    docs/policy.md describes each field.
    """

    date_order: Literal["ask", "region", "locale", "MDY", "DMY", "YMD"]
    year: Literal["ask", "next", "latest", "current", "tense"]
    which_one: Literal["ask", "next", "latest", "tense"]
    meridiem: Literal["ask", "past", "waking_hours"]
    next_weekday: Literal["ask", "nearest"]
    small_hours: Literal["ask", "calendar"]
    zone_abbreviation: Literal["ask", "likeliest"]
    off_season_zone: Literal["ask", "wall_clock"]
    clock_change: Literal["ask", "later_or_first"]
    weekday_conflict: Literal["ask", "date"]
    midnight: Literal["ask", "end"]
    place: Literal["ask", "own", "there"]
    confirm: Literal["never", "model", "always"]
    zone: Literal["first", "when_needed"]
    agreed: Literal["run", "ask"]
    doubt: Literal["recheck", "ask", "run"]
    unchecked: Literal["run", "ask"]

    def __init__(self, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            unknown = (name for name in fields if name not in Policy.model_fields and name != "extends")
            hint = suggestion(next(unknown, ""), Policy.model_fields)
            raise ValueError(f"invalid policy: {describe(error)}{hint}") from None

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        fields = {name: _tidy(name, value) for name, value in given.items()}
        return _preset_fields(fields.pop("extends", "careful")) | fields

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        """A preset, with any fields changed."""
        return cls(extends=name, **changes)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """A policy from a TOML file of fields. `extends` names the preset that supplies the rest."""
        try:
            raw = Path(path).read_bytes()
            text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
            fields = tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
            version = fields.pop("version", _FILE_VERSION)
            if str(version) != str(_FILE_VERSION):
                raise ValueError(f"it has version {version!r}, and this release reads version {_FILE_VERSION}")
            return cls(**fields)
        except OSError as error:
            raise ValueError(f"policy file {str(path)!r} cannot be read: {error.strerror}") from None
        except ValueError as error:
            raise ValueError(f"policy file {str(path)!r}: {error}") from None


def _tidy(name: str, value: object) -> object:
    """Values read the same in any letter case."""
    if isinstance(value, list | tuple):
        return [_tidy(name, each) for each in value]
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    return word.upper() if name == "date_order" and word in ("mdy", "dmy", "ymd") else word


def _preset_fields(name: object) -> dict[str, Any]:
    if name not in PRESETS:
        raise ValueError(f"unknown policy {name!r}; the presets are {', '.join(PRESETS)}")
    return {key: value for key, value in table("policy", f"{name}.toml").items() if key != "version"}


@cache
def _preset(name: str) -> Policy:
    # The tests validate the presets; building the validator here would slow every start.
    return Policy.model_construct(**_preset_fields(name))


def as_policy(given: object) -> Policy:
    if isinstance(given, str):
        return _preset(given.strip().lower())
    if not isinstance(given, Policy):
        raise ValueError(f"policy must be a preset's name or a Policy, not {type(given).__name__}")
    return given
