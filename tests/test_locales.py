"""Holds every language's data to the notation, and every catalog to the English one."""

import pytest

import timereader
from timereader._ask.catalog import placeholders, read_catalog
from timereader._core.data import data_folder
from timereader._core.locale import Locale
from timereader._read.grammar import expressions
from timereader._read.grammar.loading import languages, load_language
from timereader._resolve import holiday_dates

LOCALES = [Locale(code) for code in sorted(languages())] + [
    Locale(folder.parent.name, None, folder.name) for folder in sorted(data_folder("locales").glob("*/[A-Z][A-Z]"))
]
ENGLISH = read_catalog(data_folder("messages") / "en.po").forms


@pytest.mark.parametrize("locale", LOCALES, ids=lambda locale: locale.tag)
def test_every_expression_compiles(locale):
    grammar = load_language(locale).grammar
    for rule in map(grammar.rule, grammar.start.shelves.entries()):
        assert callable(expressions.compiled(rule.line.expression or "True", rule.labels, rule.line.where))
    for lines in grammar.phrases.values():
        for line in lines:
            assert expressions.compiled(line.expression or "True", (), line.where)() is not None, line.where


@pytest.mark.parametrize("language", sorted(languages()))
def test_every_language_has_a_complete_catalog(language):
    assert read_catalog(data_folder("messages") / f"{language}.po").forms.keys() == ENGLISH.keys()


@pytest.mark.parametrize("path", sorted(data_folder("messages").glob("*.po")), ids=lambda path: path.stem)
def test_catalogs_keep_the_english_placeholders(path):
    catalog = read_catalog(path)
    plural_forms = len({catalog.plural(count) for count in range(200)})
    for key, forms in catalog.forms.items():
        assert placeholders(*forms) == placeholders(*ENGLISH[key]), key
        assert len(forms) == (plural_forms if len(ENGLISH[key]) > 1 else 1), key


@pytest.mark.parametrize("name", sorted(holiday_dates.rules()))
def test_every_holiday_has_a_date(name):
    for region, rule in holiday_dates.rules()[name].items():
        # A lunar festival near New Year can skip a calendar year.
        custom = holiday_dates.Custom(name, rule)
        assert any(holiday_dates.dates(custom, year) for year in (2026, 2027)), (region, rule)


@pytest.mark.parametrize("language", sorted(languages()))
def test_every_language_has_the_same_files(language):
    own, english = ({path.name for path in (data_folder("locales") / code).glob("*.*")} for code in (language, "en"))
    assert own == english


def test_a_quote_in_a_right_to_left_question_is_isolated():
    question = timereader.read("غدا الساعة 7", now="2026-06-10T10:00:00Z", zone="Asia/Riyadh", locale="ar").ask.question
    assert "\u2068غدا الساعة 7\u2069" in question


@pytest.mark.parametrize("language", sorted(languages()))
def test_every_language_reads_an_iso_date_and_doubts_a_place_after_its_time(language):
    at = {"now": "2026-06-10T10:00:00Z", "zone": "UTC", "locale": language}
    assert timereader.read("2027-01-12 15:00", **at).mentions[0].value.start.isoformat() == "2027-01-12T15:00:00+00:00"
    assert timereader.read("2027-01-12 15:00 Tokyo", **at).ask.about == "place"
