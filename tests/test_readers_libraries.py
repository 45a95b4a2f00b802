"""dateparser and parsedatetime as readers, the fallback, and mixed languages."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from notation import spell_turn

import timereader
from timereader._read.grammar.loading import languages

AT = {"now": "2026-06-10T10:00-04:00", "zone": "America/New_York"}
both = pytest.mark.parametrize("reader", ["dateparser", "parsedatetime"])


def read(text, policy="booking", **options):
    return timereader.read(text, policy=policy, **AT, **options)


@both
@pytest.mark.parametrize(
    ("text", "about"),
    [("04/07/2027", "date_order"), ("March 5", "year"), ("tomorrow at 7", "meridiem"), ("tomorrow 8:15", "meridiem")],
)
def test_what_was_left_open_is_asked(reader, text, about):
    assert read(text, "careful", reader=reader).ask.about == about


@both
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("can we talk tomorrow at 3pm?", "2026-06-11 15:00"), ("TOMORROW  ３PM", "2026-06-11 15:00"),
        ("2 hours ago", "2026-06-10 08:00"), ("in 3 days", "2026-06-13"), ("last month", "2026-05-01..2026-06-01"),
        ("March 5th, 2027 at 15:30", "2027-03-05 15:30"), ("tomorrow 11am PT", "2026-06-11 14:00"),
        ("2027-03-05T10:00Z", "2027-03-05 05:00"), ("I may go", "none"), ("we sold 2028 of them", "none"),
        ("see https://example.com/2027-03-05/monday", "none"),
    ],
)  # fmt: skip
def test_what_was_said_is_read(reader, text, expected):
    turn = read(text, reader=reader)
    assert (spell_turn(turn), turn.reader.id) == (expected, reader)


@both
@pytest.mark.parametrize(
    "text",
    ["by Friday", "not Monday", "from 3 to 5pm", "2 days before Christmas", "every Monday", "Easter", "February 30",
     "yesterday around the second standup", "the last 2 hours of the outage"],
)  # fmt: skip
def test_a_fragment_is_never_taken(reader, text):
    assert [mention.status for mention in read(text, "unattended", reader=reader).mentions] == ["unreadable"]


@pytest.mark.parametrize(
    ("locale", "text", "expected"),
    [
        ("ru", "давай завтра в 7 вечера", "2026-06-11 19:00"), ("ru", "5 марта 2027 года", "2027-03-05"),
        ("ru", "через 2 часа", "2026-06-10 12:00"), ("ko", "내일 오후 3시에 만나요", "2026-06-11 15:00"),
        ("ko", "금요일에 봐요", "2026-06-12"), ("tr", "yarın saat 15:00'te buluşalım", "2026-06-11 15:00"),
        ("ar", "قبل 3 أيام", "2026-06-07"), ("ar", "٥ مارس ٢٠٢٧", "2027-03-05"), ("hi", "5 मार्च", "2027-03-05"),
        ("th", "เจอกันพรุ่งนี้นะ", "2026-06-11"), ("sv", "imorgon kl 15", "2026-06-11 15:00"),
        ("pl", "jutro", "2026-06-11"), ("id", "besok", "2026-06-11"), ("vi", "hôm qua", "2026-06-09"),
        ("uk", "завтра о 15:00", "2026-06-11 15:00"),
    ],
)  # fmt: skip
def test_dateparser_reads_other_languages_and_is_confirmed_unless_a_grammar_agrees(locale, text, expected):
    has_grammar = locale in languages()
    chat = timereader.Conversation(locale=locale, policy="booking", reader="dateparser" if has_grammar else None)
    turn = chat.read(text, **AT)
    assert turn.reader.id == "dateparser"
    if turn.ask or not has_grammar:
        assert turn.ask.about == "confirm"
        turn = chat.answer(turn.ask.choices[0].id)
    assert spell_turn(turn) == expected


@pytest.mark.parametrize(
    ("locale", "text", "expected"),
    [
        ("uk", "зустріч 2027-03-05", "2027-03-05"), ("th", "2027-03-05T10:00Z", "2027-03-05 05:00"),
        ("el", "2027-03-05", "2027-03-05"), ("el", "μέχρι 2027-03-05", "ask 2027-03-05"),
        ("uk", "2027-02-30", "unreadable no_such_date"), ("uk", "до 2027-03-05", "unreadable partial"),
        ("uk", "з 5 березня", "unreadable partial"), ("uk", "останні 2 години", "unreadable partial"),
        ("uk", "5-7 березня", "unreadable partial"), ("uk", "добрий вечір", "none"), ("uk", "у 5 магазинах", "none"),
        ("uk", "demain", "2026-06-11"),
    ],
)  # fmt: skip
def test_the_fallback(locale, text, expected):
    assert spell_turn(read(text, locale=locale)) == expected


@pytest.mark.parametrize(
    ("locale", "text", "expected"),
    [("ko", "금요일까지", "unreadable partial"), ("ko", "할 수 있어요", "none"),
     ("ru", "с 5 марта", "unreadable partial"),
     ("hi", "कल", "ask 2026-06-09 or 2026-06-11"), ("ru", "добрый вечер", "none")],
)  # fmt: skip
def test_dateparser_takes_no_fragment_of_another_script(locale, text, expected):
    assert spell_turn(read(text, locale=locale, reader="dateparser")) == expected


@pytest.mark.parametrize("piece", ["завтра ", "завтра. ", "9", "час x ", "2027-03-05; "])
def test_the_longest_text_is_read(piece):
    turn = read((piece * 100_000)[:100_000], locale=["uk", "en"])
    assert turn.status == ("none" if piece in ("9", "час x ") else "ask")


_PIECES = (
    "завтра|в|марта|내일|시|明日|tomorrow|at|pm|may|next|ago|in|hours|PST|utc+3|0|7|31|99|2027|2027-03-05|3/4|15:30"
)


@settings(max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([*_PIECES.split("|"), *" " * 20, *",.:-'\n½İ²\u0301\u200b\ud800"]), max_size=14))
def test_no_text_raises(pieces):
    text = "".join(pieces)
    for reader, locale in (("dateparser", "en"), ("parsedatetime", "en"), (None, ["uk", "ko", "en", "ja"])):
        for mention in read(text, reader=reader, locale=locale).mentions:
            assert text[slice(*mention.span)] == mention.quote


@pytest.mark.parametrize(
    ("locales", "text", "expected"),
    [
        (["ja", "en"], "tomorrow at 3pm", "2026-06-11 15:00"), (["en", "ja"], "明日の15:30", "2026-06-11 15:30"),
        (["ja", "en"], "明日 at 5pm", "2026-06-11 17:00"),
        (["ja", "en"], "until 金曜日", "unreadable partial"),
        (["ja", "en"], "Fridayまで", "unreadable partial"), (["uk", "en"], "next понеділок", "unreadable partial"),
        (["uk", "en"], "15:30", "2026-06-10 15:30"), (["en", "uk"], "завтра", "ask 2026-06-11"),
        (["uk", "en"], "the 7/11 store", "none"), (["en", "uk"], "open 24/7", "none"),
        (["de", "en"], "von Montag to Friday", "unreadable partial"), (["de", "en"], "um 5 pm", "2026-06-10 17:00"),
        (["en", "de"], "um 7 am Bahnhof", "ask 2026-06-10 19:00 or 2026-06-11 07:00"),
        (["fr", "en"], "a 14h flight", "ask 2026-06-10 14:00"), (["en", "de"], "Guten Morgen", "none"),
        (["en-GB", "en-US"], "04/07/2027", "2027-07-04"), (["en-US", "en-GB"], "04/07/2027", "2027-04-07"),
    ],
)  # fmt: skip
def test_mixed_languages(locales, text, expected):
    assert spell_turn(read(text, locale=locales)) == expected


def test_the_question_is_in_the_first_language():
    japanese, english = (read("at 7", locale=locales).ask.question for locales in (["ja", "en"], ["en", "ja"]))
    assert english == read("at 7").ask.question != japanese
