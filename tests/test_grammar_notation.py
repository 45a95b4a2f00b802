"""The notation of the .words and .rules files."""

import pytest

from timereader._read.grammar.notation import GrammarError, lines, without_dropped


@pytest.fixture
def entries(tmp_path):
    def read(text):
        path = tmp_path / "some.words"
        path.write_text(text, encoding="utf-8")
        return [(line.category, line.body, line.expression) for line in without_dropped(lines(path))]

    return read


def test_an_entry_may_stand_on_its_header(entries):
    assert entries("AT: at\n  @\nhour: h:n24 => clock($h)") == [
        ("AT", "at", ""),
        ("AT", "@", ""),
        ("hour", "h:n24", "clock($h)"),
    ]


def test_words_are_listed_once_for_several_categories(entries):
    assert entries("FROM OF: de | del") == [("FROM", "de | del", ""), ("OF", "de | del", "")]


@pytest.mark.parametrize(
    ("series", "values"),
    [("1..3", ["1", "2", "3"]), ("20..40", ["20", "30", "40"]), ("f(-1..-3)", ["f(-1)", "f(-2)", "f(-3)"])],
)
def test_a_series_counts_its_items(entries, series, values):
    assert entries(f"n: a | b ; c ; d => {series}") == list(zip("nnn", ["a | b", "c", "d"], values, strict=True))


def test_a_series_with_an_item_missing_is_refused(entries):
    with pytest.raises(GrammarError, match=r"some.words:1: 2 items do not make the series 1\.\.3"):
        entries("spelled: one ; three => 1..3")


def test_a_name_drops_every_rule_that_has_it(entries):
    text = "a:\n  x [as old] => 1\n  y => 2\nb:\n  z [weak] [as old] => 3\n  [drop] old"
    assert entries(text) == [("a", "y", "2")]


def test_words_are_dropped_from_one_category(entries):
    assert entries("A B: am\nA: [drop] am") == [("B", "am", "")]


def test_dropping_what_is_not_there_is_refused(entries):
    with pytest.raises(GrammarError, match="no entry named 'other'"):
        entries("a:\n  x [as old] => 1\n  [drop] other")
