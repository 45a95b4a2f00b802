"""The sentences: gettext catalogs in messages/, and an app's overrides."""

import gettext
import os
import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from timereader._core.data import data_folder
from timereader._core.errors import suggestion
from timereader._core.locale import Locale, cldr

Messages = Mapping[str, str] | str | os.PathLike[str]
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")
_MAX_SENTENCE = 2000


class Catalog(NamedTuple):
    """Each key has one form, or one for each plural category."""

    forms: dict[str, tuple[str, ...]]
    plural: Callable[[int], int]


def read_catalog(path: Path) -> Catalog:
    from babel.messages.pofile import PoFileError, read_po

    try:
        parsed = read_po(StringIO(path.read_text(encoding="utf-8-sig")), abort_invalid=True)
    except (OSError, PoFileError, ValueError) as error:
        raise ValueError(f"messages file {str(path)!r} cannot be read: {error}") from None
    forms = {}
    for message in parsed:
        key = message.id if isinstance(message.id, str) else message.id[0]
        strings = (message.string,) if isinstance(message.string, str) else tuple(message.string or ())
        if key and strings and all(strings):
            forms[key] = strings
    return Catalog(forms, gettext.c2py(parsed.plural_expr))


@cache
def _shipped(name: str) -> Catalog | None:
    path = data_folder("messages") / f"{name}.po"
    return read_catalog(path) if path.is_file() else None


@lru_cache(maxsize=512)
def _catalogs(locale: Locale) -> list[Catalog]:
    """From the most particular to English, each filling what the one before lacks."""
    language, script = locale.language, cldr(locale).script
    names = (f"{language}_{locale.region}", f"{language}_{script}", language, "en")
    return list(filter(None, map(_shipped, names)))


def placeholders(*forms: str) -> set[str]:
    return {match[1] for form in forms for match in PLACEHOLDER.finditer(form) if match[1] is not None}


def checked_overrides(given: Messages | None) -> dict[str, str]:
    """An app's sentences by key, from a mapping or a .po file. Of plural forms, the last is used."""
    if given is None:
        return {}
    if isinstance(given, str | os.PathLike):
        given = {key: forms[-1] for key, forms in read_catalog(Path(given)).forms.items()}
    if not isinstance(given, Mapping):
        raise ValueError(f"messages must be a mapping of keys to sentences or a .po file, not {type(given).__name__}")
    english = _catalogs(Locale("en"))[0].forms if given else {}
    for key, sentence in given.items():
        if key not in english:
            raise ValueError(f"unknown message key {key!r}{suggestion(str(key), english)}")
        if not isinstance(sentence, str) or not sentence.strip() or len(sentence) > _MAX_SENTENCE:
            raise ValueError(f"message {key!r} must be a sentence of 1 to {_MAX_SENTENCE} characters")
        allowed = placeholders(*english[key]) | ({"quote"} if key.startswith("ask.") else set())
        if unknown := placeholders(sentence) - allowed:
            known = ", ".join(sorted(allowed)) or "none"
            raise ValueError(f"message {key!r} has the unknown placeholder {{{min(unknown)}}}; it may use: {known}")
    return dict(given)


class Translator(NamedTuple):
    """Says sentences in one locale."""

    locale: Locale
    overrides: Mapping[str, str]

    def knows(self, key: str) -> bool:
        return any(key in catalog.forms for catalog in _catalogs(self.locale))

    def say(self, key: str, count: int = 1, **values: str) -> str:
        template = self.overrides.get(key)
        if template is None:
            catalog = next(catalog for catalog in _catalogs(self.locale) if key in catalog.forms)
            forms = catalog.forms[key]
            template = forms[min(catalog.plural(count), len(forms) - 1)]
        if _RIGHT_TO_LEFT.search(template):
            # Isolated, a quote such as "3/4 7pm" keeps its order and leaves that of the sentence alone.
            values = {name: f"\u2068{value}\u2069" for name, value in values.items()}
        filled = {"count": str(count), **values}
        # One pass, so that braces in a person's words stay text.
        return PLACEHOLDER.sub(lambda match: match[0][0] if match[1] is None else filled[match[1]], template)
