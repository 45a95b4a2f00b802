"""Where the data folders are, and how their files are read."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal

Folder = Literal["policy", "messages", "locales"]


@cache
def data_folder(name: Folder) -> Path:
    """A wheel carries the folders inside the package; a checkout has them beside it."""
    package = Path(__file__).resolve().parent.parent
    packed = package / "_data" / name
    return packed if packed.is_dir() else package.parent / name


@cache
def table(folder: Folder, name: str) -> dict[str, Any]:
    """A TOML file of ours. The result is shared, so never change it."""
    return tomllib.loads((data_folder(folder) / name).read_text(encoding="utf-8-sig"))
