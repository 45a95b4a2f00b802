"""Loading a language from its folder in locales/, or as it was compiled when the package was built."""

import pickle
import zlib
from functools import cache, lru_cache
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any

from timereader._core.collector import collector_paused
from timereader._core.data import data_folder, table
from timereader._core.locale import Locale
from timereader._core.zones import TZ_VERSION
from timereader._read.grammar import notation
from timereader._read.grammar.language import Language
from timereader._read.grammar.notation import Line

# Inside the package, so that it is trusted as far as the code is, and no further.
PREBUILT = Path(__file__).resolve().parent / "prebuilt"


@cache
def languages() -> frozenset[str]:
    return frozenset(path.parent.name for path in data_folder("locales").glob("*/language.toml"))


def with_a_grammar(locales: tuple[Locale, ...]) -> tuple[Locale, ...]:
    return tuple(each for each in locales if each.language in languages())


@lru_cache(maxsize=512)
def _region_folder(locale: Locale) -> str | None:
    is_there = locale.region and (data_folder("locales") / locale.language / locale.region).is_dir()
    return locale.region if is_there else None


def load_language(locale: Locale, own_names: tuple[str, ...] = ()) -> Language:
    return _load(locale.language, _region_folder(locale), own_names)


@lru_cache(maxsize=48)
def _load(code: str, region: str | None, own_names: tuple[str, ...]) -> Language:
    with collector_paused():
        return (None if own_names else prebuilt(code, region)) or Language(*sources(code, region, own_names))


def prebuilt(code: str, region: str | None) -> Language | None:
    path = PREBUILT / _file_name(code, region)
    return pickle.loads(zlib.decompress(path.read_bytes())) if path.is_file() else None


def _file_name(code: str, region: str | None) -> str:
    """It holds a digest of all that the language is made from, so that a stale file is never found."""
    root, core = data_folder("locales"), Path(__file__).parents[2] / "_core"
    folders = [root / "shared", root / code, *([root / code / region] if region else []), Path(__file__).parent]
    files = [path for folder in folders for path in sorted(folder.glob("*.*"))]
    digest = sha256(TZ_VERSION.encode())
    for path in (*files, *sorted(core.glob("zone*.py")), data_folder("policy") / "zones.toml"):
        digest.update(path.name.encode() + path.read_bytes())
    return f"{code}-{region or 'any'}-{digest.hexdigest()[:24]}.pickle"


def prebuild(folder: Path) -> None:
    """Compiles every language into a folder, for the package to carry."""
    for code in languages():
        for region in (None, *(each.name for each in (data_folder("locales") / code).glob("[A-Z][A-Z]"))):
            language = Language(*sources(code, region, ()))
            (folder / _file_name(code, region)).write_bytes(zlib.compress(pickle.dumps(language)))


def sources(code: str, region: str | None, own_names: tuple[str, ...]) -> tuple[dict[str, Any], list[Line], list[Line]]:
    """A language's settings, its word entries and its rules."""
    # It needs CLDR, which is slow to load.
    from timereader._read.grammar import names

    shared, own = table("locales", "shared/settings.toml"), table("locales", f"{code}/language.toml")
    settings = {**shared, **own, "code": code, "numbers": shared["numbers"] | own.get("numbers", {})}
    settings["masks"] = shared["masks"] + own.get("masks", [])
    settings["zone_titles"] = names.zone_titles(settings, region)
    root = data_folder("locales")
    files = [root / "shared" / name for name in settings["shared"]]
    for folder in [root / code, root / code / region] if region else [root / code]:
        files += sorted(folder.glob("*.words")) + sorted(folder.glob("*.rules"))
    words = chain(
        _lines(files, ".words"),
        names.calendar_names(settings),
        names.zone_abbreviations(),
        names.place_names(settings),
        names.own_names(own_names),
    )
    return settings, list(words), _lines(files, ".rules")


def _lines(files: list[Path], suffix: str) -> list[Line]:
    return notation.without_dropped(line for path in files if path.suffix == suffix for line in notation.lines(path))
