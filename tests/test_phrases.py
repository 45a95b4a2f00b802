"""Runs tests/phrases/*.txt.

A line is `phrase | another phrase => reading`, in the spelling of notation.py. A line such as
`@ locale=de-DE zone=Europe/Berlin policy=careful now=2026-06-10T10:00` holds for the lines below it.
"""

from pathlib import Path

import pytest
from notation import reading_of


def cases():
    for path in sorted((Path(__file__).parent / "phrases").glob("*.txt")):
        settings = {}
        for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("@"):
                settings = settings | dict(setting.split("=") for setting in line[1:].split())
            elif line and not line.startswith("#"):
                phrases, expected = line.split(" => ")
                for phrase in phrases.split(" | "):
                    yield pytest.param(phrase, settings, expected, id=f"{path.stem}: {phrase}")


@pytest.mark.parametrize(("phrase", "settings", "expected"), list(cases()))
def test_phrase(phrase, settings, expected):
    assert reading_of(phrase, **settings) == expected
