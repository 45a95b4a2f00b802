"""The quick paths give what the slow ones would."""

import pickle
import shutil
from itertools import product

import pytest
from notation import phrases_of

import timereader
from timereader._core.data import data_folder
from timereader._core.locale import parse_locale
from timereader._read.builtin import BuiltinReader, readings_in
from timereader._read.grammar import loading
from timereader._read.grammar.language import Language
from timereader._read.grammar.loading import languages, load_language
from timereader._read.grammar.slots import Slots
from timereader._read.parse.context import Context
from timereader._read.parse.islands import islands
from timereader._read.port import validated


@pytest.mark.parametrize("code", sorted(languages()))
def test_the_built_in_readers_parts_are_what_validation_would_make_of_them(code):
    for text, settings, _ in phrases_of(code):
        readings = BuiltinReader().read(text, settings["locale"])
        assert validated("builtin", text, readings) == readings, text


@pytest.mark.parametrize("text", ["hello", "Friday evening", "at 7", "for 2 hours", "every Monday at 9am", "June 31"])
def test_a_turn_is_what_validation_would_make_of_it(text):
    turn = timereader.read(text, now="2026-06-10T10:00-04:00", zone="America/New_York", policy="booking")
    checked = timereader.Turn.model_validate(turn.model_dump(), strict=True)
    assert turn == checked == pickle.loads(pickle.dumps(turn))
    assert (repr(turn), hash(turn), turn.model_dump_json()) == (repr(checked), hash(checked), checked.model_dump_json())


@pytest.mark.parametrize(("text", "count"), [("We need 2 towels.", 0), ("how about 2?", 1), ("how about 2\nthanks", 1)])
def test_a_number_is_parsed_only_where_a_rule_could_use_it(text, count):
    language = load_language(parse_locale("en"))
    assert len(islands(Context(language, language.tokens(text)))) == count


def test_no_word_is_parsed_for_the_sake_of_a_rule_that_only_answers_use():
    rows = [("mention", None, ["AT", "hour"], None), ("reply_choice", None, ["THE", "rank"], None)]
    slots = Slots(rows, {"digits": {"hour"}}, ["mention"])
    assert slots.filled_by(["AT"]) and slots.filled_by(["digits"])
    assert not slots.filled_by(["THE", "rank"])


def test_the_hint_of_where_a_verb_starts_hides_no_verb():
    settings, words, rules = loading.sources("en", None, ())
    cues = {name: cue for name, cue in settings["cues"].items() if name != "verb_start"}
    hinted, unhinted = load_language(parse_locale("en")), Language({**settings, "cues": cues}, words, rules)
    texts = [text.lower() for text, _, _ in phrases_of("en")] + ["i'll go", "we'd like it", "... had a call"]
    for name, text in product(("tense", "direction"), texts):
        assert hinted.cues[name].findall(text) == unhinted.cues[name].findall(text), text


def test_a_prebuilt_language_reads_alike_and_is_ignored_once_its_files_change(tmp_path, monkeypatch):
    for name in ("shared", "en"):
        shutil.copytree(data_folder("locales") / name, tmp_path / "locales" / name)
    monkeypatch.setattr(loading, "PREBUILT", tmp_path)
    monkeypatch.setattr(loading, "languages", lambda: ["en"])
    monkeypatch.setattr(
        loading, "data_folder", lambda name: tmp_path / name if name == "locales" else data_folder(name)
    )
    loading.prebuild(tmp_path)
    language, compiled = loading.prebuilt("en", None), Language(*loading.sources("en", None, ()))
    for text, _, _ in phrases_of("en"):
        assert readings_in(text, language) == readings_in(text, compiled)
    with (tmp_path / "locales" / "en" / "times.words").open("a") as words:
        words.write("DAY:\n  sol\n")
    assert loading.prebuilt("en", None) is None
