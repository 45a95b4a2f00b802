"""The port, chains, the conformance check, and choosing a reader."""

import asyncio
import pickle
import subprocess
import sys
from dataclasses import dataclass, field, replace

import pytest
from notation import spell_turn

import timereader
from timereader import parts as p
from timereader._read.grammar.loading import languages
from timereader.readers import ModelReader, ReaderError, Reading, builtin_reader, check_reader

AT = {"now": "2026-06-10T10:00-04:00", "zone": "America/New_York"}
TOMORROW = p.Rel("day", 1)
EVENT = "yesterday around the second standup"
STANDUP = p.Within((p.Rel("day", -1), p.Clock(14, 30, meridiem="24h")))


@dataclass
class Fixed:
    returned: object = ()
    id: str = "fixed"
    version: str = "1"
    locale: str = "*"
    kind: str = "rule"
    seen: list = field(default_factory=list)

    def read(self, text, locale):
        self.seen.append(text)
        if isinstance(self.returned, Exception):
            raise self.returned
        return self.returned(text) if callable(self.returned) else self.returned


def finds(quote, parts):
    return Fixed(lambda text: [Reading(quote, text.index(quote), parts)] if quote in text else [])


def finds_nothing(prompt, schema):
    return {"readings": []}


@pytest.fixture(params=["read", "aread"])
def read(request):
    if request.param == "read":
        return lambda text, **options: timereader.read(text, **AT, **options)
    return lambda text, **options: asyncio.run(timereader.aread(text, **AT, **options))


@pytest.mark.parametrize(
    ("reader", "fault"),
    [
        (Fixed(None), "returned NoneType, not a list"),
        (Fixed(["soon"]), "invalid reading"),
        (Fixed([Reading("later", 0, TOMORROW)]), "not a verbatim quote"),
        (Fixed([Reading("soon", 1, TOMORROW)]), "not a verbatim quote"),
        (Fixed([Reading("soon", -4, TOMORROW)]), "not a verbatim quote"),
        (Fixed([Reading("", 0, TOMORROW)]), "not a verbatim quote"),
        (Fixed([Reading("soon", 0, TOMORROW), Reading("on", 2, TOMORROW)]), "overlaps"),
        (Fixed([Reading("soon", 0, p.Date(month=13))]), "month"),
        (Fixed([Reading("soon", 0, p.Date())]), "date that is empty"),
        (Fixed([Reading("soon", 0, p.Nth(0, "day"))]), "Nth of 0"),
        (Fixed([Reading("soon", 0, p.Several((p.Several((TOMORROW,) * 20),) * 20))]), "more than 200 parts"),
        (Fixed([Reading("soon", 0, TOMORROW)] * 201), "the limit is 200"),
        (Fixed(KeyError("lost")), "failed: KeyError"),
        (Fixed(version=""), "non-empty string as its 'version'"),
        (Fixed(kind="magic"), "kind 'magic'"),
        (Fixed(locale="de"), "reads 'de', not 'en'"),
        (Fixed(locale="!!"), "malformed"),
        (["builtin", Fixed(locale="de")], "reads 'de', not 'en'"),
    ],
)
def test_a_broken_port_is_named(read, reader, fault):
    with pytest.raises(ReaderError, match=f"reader 'fixed'.*{fault}"):
        read("soon", reader=reader, locale="en")


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"reader": "datepraser"}, "did you mean 'dateparser'"),
        ({"reader": []}, "1 to 8 readers"),
        ({"reader": finds_nothing}, "needs a non-empty string"),
        ({"reader": "builtin", "locale": "uk"}, "no grammar for locale 'uk'"),
        ({"reader": "parsedatetime", "locale": "ko"}, "parsedatetime cannot read locale 'ko'"),
        ({"locale": "wo"}, "dateparser cannot read locale 'wo'"),
    ],
)
def test_a_bad_choice_is_named(options, fault):
    with pytest.raises(ValueError, match=fault):
        timereader.Conversation(**options)


def test_a_reader_error_leaves_the_conversation_as_it_was():
    reader = finds("soon", p.Date(month=3, day=5))
    chat = timereader.Conversation(reader=reader)
    turn = chat.read("soon", **AT)
    reader.returned = None
    with pytest.raises(ReaderError):
        chat.read("later", **AT)
    assert chat.turn == turn


def test_a_later_reader_sees_only_what_was_unreadable(read):
    later = finds(EVENT, STANDUP)
    turn = read(f"It is due 2027-03-05. It broke {EVENT}.", reader=["builtin", later])
    assert later.seen == [EVENT]
    assert spell_turn(turn) == "2027-03-05 ; 2026-06-09 14:30"
    assert turn.reader.id == "builtin+fixed"


@pytest.mark.parametrize("text", ["hello", "tomorrow at 7", "February 30"])
def test_a_later_reader_is_not_called_for_what_was_understood(read, text):
    later = Fixed()
    read(text, reader=["builtin", later])
    assert later.seen == []


@pytest.mark.parametrize("later", [finds("yesterday", p.Rel("day", -1)), finds("standup", STANDUP), "dateparser"])
def test_a_later_reader_cannot_bring_back_a_fragment(read, later):
    assert read(EVENT, reader=["builtin", later]).mentions == read(EVENT).mentions


def test_a_later_reading_of_most_of_the_phrase_is_confirmed(read):
    assert read(EVENT, reader=["builtin", finds("yesterday around the second", STANDUP)]).ask.about == "confirm"


@pytest.mark.parametrize(
    ("reader", "locale", "text"),
    [
        (builtin_reader(), "en", "tomorrow at 7"), ("builtin", "ja", "明日の3時"), ("builtin", "zh", "明天三点"),
        ("dateparser", "en", "tomorrow at 7"), ("parsedatetime", "en", "tomorrow at 7"), (None, "uk", "завтра"),
        (None, "ko", "내일"), (None, "th", "พรุ่งนี้"), ("parsedatetime", "ru", "завтра"), (None, ["ja", "en"], "Friday"),
        (["builtin", "dateparser", ModelReader(finds_nothing)], "en", "tomorrow"),
        (ModelReader(finds_nothing), "en", ""),
    ],
)  # fmt: skip
def test_our_readers_conform_and_pickle(reader, locale, text):
    check_reader(reader, filter(None, [text]), locale)
    chat = timereader.Conversation(locale=locale, reader=reader)
    assert pickle.loads(pickle.dumps(chat)).read(text, **AT) == chat.read(text, **AT)


@pytest.mark.parametrize("language", sorted(languages()))
def test_every_grammar_conforms(language):
    check_reader("builtin", ["2027-03-05"], language)


def counts_calls(calls=iter(range(1, 900))):  # noqa: B008
    return Fixed(lambda text: [Reading("lorem", 0, p.Rel("day", next(calls)))] if text.startswith("lorem") else [])


def offsets_in_lower_case(text):
    return [Reading("15:30", text.lower().index("15:30"), TOMORROW)] if "15:30" in text else []


@pytest.mark.parametrize(
    ("reader", "fault"),
    [
        (finds("04/07/2027", p.Date(2027, 4, 7)), "decided"),
        (finds("March 5", p.Date(2027, 3, 5)), "decided"),
        (finds("at 7", p.Clock(7, meridiem="pm")), "decided"),
        (finds("yesterday", p.Rel("day", -1)), "fragment"),
        (finds("?!", TOMORROW), "found a time"),
        (Fixed(offsets_in_lower_case), "not a verbatim quote"),
        (Fixed(lambda text: [] if text.encode() else ()), "UnicodeEncodeError"),
        (counts_calls(), "two different results"),
        (Fixed(), "found no time in 'payday'"),
        (replace(Fixed(), id=""), "non-empty string"),
    ],
)
def test_the_check_catches(reader, fault):
    with pytest.raises(ReaderError, match=fault):
        check_reader(reader, ["payday"])


@pytest.mark.parametrize(
    ("reader", "locale"), [(None, "uk"), (["builtin", "dateparser"], "en"), (" Parsedatetime", "en")]
)
def test_named_readers_come_back_from_saved_state(reader, locale):
    chat = timereader.Conversation(locale=locale, reader=reader)
    turn = chat.read("04/07/2027", **AT)
    assert timereader.Conversation.loads(chat.dumps()).turn == turn


def test_the_libraries_load_only_when_chosen():
    code = "import sys, timereader.readers; timereader.read('at 7')\n"
    code += "print({'dateparser', 'parsedatetime'} & {*sys.modules})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
