"""Runs tests/phrases/*.txt.

A line is `phrase | another phrase => reading`, in the spelling of notation.py. A line such as
`@ locale=de-DE zone=Europe/Berlin policy=careful now=2026-06-10T10:00` holds for the lines below it.
"""

import pytest
from notation import PHRASES, phrases_of, reading_of


def cases():
    for path in sorted(PHRASES.glob("*.txt")):
        yield from (pytest.param(*case, id=f"{path.stem}: {case[0]}") for case in phrases_of(path.stem))


@pytest.mark.parametrize(("phrase", "settings", "expected"), list(cases()))
def test_phrase(phrase, settings, expected):
    assert reading_of(phrase, **settings) == expected
