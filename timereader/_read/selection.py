"""From the `reader` and `locale` arguments to the reader that runs."""

from collections.abc import Sequence

from timereader._core.errors import suggestion
from timereader._core.locale import Locale
from timereader._read.builtin import BuiltinReader
from timereader._read.grammar.loading import languages
from timereader._read.port import Reader, reader_info

ReaderChoice = Reader | str | Sequence[Reader | str] | None
_NAMES = ("default", "builtin", "dateparser", "parsedatetime")
_MAX_CHAINED = 8


def choose_reader(given: ReaderChoice, locales: tuple[Locale, ...], names: tuple[str, ...]) -> Reader:
    """The reader is called with the first locale. `names` are the app's own names for times."""
    if given is None or isinstance(given, str):
        return _by_name("default" if given is None else given.strip().lower(), locales, names)
    if not isinstance(given, Sequence):
        return given
    if not 1 <= len(given) <= _MAX_CHAINED:
        raise ValueError(f"reader must list 1 to {_MAX_CHAINED} readers, not {len(given)}")
    links = tuple(choose_reader(link, locales, names) for link in given)
    for link in links:
        reader_info(link, locales[0])
    if len(links) == 1:
        return links[0]
    from timereader._read.chain import Chain

    return Chain(links)


def _by_name(name: str, locales: tuple[Locale, ...], names: tuple[str, ...]) -> Reader:
    if name not in _NAMES:
        raise ValueError(f"unknown reader {name!r}{suggestion(name, _NAMES)}; use one of {', '.join(_NAMES)}")
    readers = tuple((_for_language(name, locale, names), locale) for locale in locales)
    if len(readers) == 1:
        return readers[0][0]
    from timereader._read.mixing import Mixed

    return Mixed(readers, names)


def _for_language(name: str, locale: Locale, names: tuple[str, ...]) -> Reader:
    if name in ("default", "builtin") and locale.language in languages():
        return BuiltinReader(names)
    if name == "builtin":
        raise ValueError(f"there is no grammar for locale {locale.tag!r}; leave reader unset to use dateparser")
    from timereader._read.adapters.reader import LibraryReader

    return LibraryReader.for_locale("parsedatetime" if name == "parsedatetime" else "dateparser", locale, names)


def saved_name(given: ReaderChoice) -> str | list[str] | None:
    """What brings the same reader back from saved state; None if the app must pass it again."""
    if given is None or isinstance(given, str):
        return given or "default"
    if isinstance(given, Sequence) and all(isinstance(link, str) for link in given):
        return list(map(str, given))
    return None
