"""The phrases of tests/phrases, from which every fuzzer starts: random text is rarely a time."""

from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent


@cache
def by_locale():
    """The phrases of each locale that the lists name."""
    found = {}
    for path in sorted((ROOT / "tests" / "phrases").glob("*.txt")):
        locale = path.stem
        for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("@"):
                locale = dict(setting.split("=") for setting in line[1:].split()).get("locale", locale)
            elif " => " in line and not line.startswith("#"):
                found.setdefault(locale, []).extend(line.partition(" => ")[0].split(" | "))
    return found
