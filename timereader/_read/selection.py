"""From the `reader` and `locale` arguments to the reader that runs."""

from timereader._core.locale import Locale
from timereader._read.builtin.language import languages
from timereader._read.builtin.reader import BuiltinReader
from timereader._read.port import Reader

ReaderChoice = Reader | str | None


def choose_reader(given: ReaderChoice, locales: tuple[Locale, ...], names: tuple[str, ...]) -> Reader:
    """The reader is called with the first locale. `names` are the app's own names for times."""
    if given is None or given == "builtin":
        if locales[0].language not in languages():
            raise ValueError(f"there is no grammar for locale {locales[0].tag!r}")
        return BuiltinReader(names)
    if isinstance(given, str):
        raise ValueError(f"unknown reader {given!r}")
    return given


def saved_name(given: ReaderChoice) -> str | list[str] | None:
    """What brings the same reader back from saved state; None if the app must pass it again."""
    return "builtin" if given is None else given if isinstance(given, str) else None
