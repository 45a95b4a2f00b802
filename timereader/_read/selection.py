"""From the `reader` and `locale` arguments to the reader that runs."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from timereader._core.errors import suggestion
from timereader._core.locale import Locale, parse_locale
from timereader._read.builtin import BuiltinReader
from timereader._read.grammar.loading import languages
from timereader._read.language.guests import AmongUnknownWords, Guest
from timereader._read.port import Reader, reader_info

ReaderChoice = Reader | str | Sequence[Reader | str] | None
_NAMES = ("default", "builtin", "dateparser", "parsedatetime")
_MAX_CHAINED = 8


class Company(NamedTuple):
    """What a message holds beside its main language. The `expected` one is the chat's or the app's."""

    guests: tuple[Locale, ...] = ()
    expected: str | None = None
    has_unknown_words: bool = False


ALONE = Company()


def choose_reader(
    given: ReaderChoice, locales: tuple[Locale, ...], names: tuple[str, ...], company: Company = ALONE
) -> Reader:
    """The reader is called with the first locale. `names` are the app's own names for times."""
    if given is None or isinstance(given, str):
        return _by_name("default" if given is None else given.strip().lower(), locales, names, company)
    if not isinstance(given, Sequence):
        return given
    if not 1 <= len(given) <= _MAX_CHAINED:
        raise ValueError(f"reader must list 1 to {_MAX_CHAINED} readers, not {len(given)}")
    links = tuple(choose_reader(link, locales, names, company) for link in given)
    for link in links:
        reader_info(link, locales[0])
    if len(links) == 1:
        return links[0]
    from timereader._read.chain import Chain

    return Chain(links)


def _by_name(name: str, locales: tuple[Locale, ...], names: tuple[str, ...], company: Company) -> Reader:
    if name not in _NAMES:
        raise ValueError(f"unknown reader {name!r}{suggestion(name, _NAMES)}; use one of {', '.join(_NAMES)}")
    readers = [(_for_language(name, locale, names), locale) for locale in locales]
    for guest in company.guests:
        is_expected = guest.language in ("en", company.expected)
        lending = Guest(_for_language(name, guest, names), guest.language, locales[0].language, is_expected)
        readers.append((lending, guest))
    reader = readers[0][0]
    if len(readers) > 1:
        from timereader._read.mixing import Mixed

        reader = Mixed(tuple(readers), names)
    return AmongUnknownWords(reader) if company.has_unknown_words else reader


def can_read(given: ReaderChoice, locale: Locale) -> bool:
    try:
        reader_info(choose_reader(given, (locale,), ()), locale)
    except ValueError:
        return False
    return True


def default_locale(given: ReaderChoice) -> Locale:
    """English, unless an app's reader reads only some other language."""
    for link in given if isinstance(given, Sequence) and not isinstance(given, str) else [given]:
        if isinstance(own := getattr(link, "locale", None), str):
            with suppress(ValueError):  # "*" is any, and `reader_info` names what is wrong with the rest
                return parse_locale(own)
    return Locale("en")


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
