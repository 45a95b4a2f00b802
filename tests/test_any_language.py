"""Each message is read in the language that it is written in."""

import asyncio
import pickle
import subprocess
import sys

import pytest
from notation import reading_of, spell_turn

import timereader
from timereader import memory
from timereader._chat.evaluation import parser_of
from timereader._chat.settings import make_settings, settings_for, settings_in
from timereader._chat.state import State
from timereader._read.grammar.loading import languages
from timereader._read.language.known_words import known_words
from timereader.tools import Tool, check, localize

NOW = "2026-06-10T10:00:00+02:00"
TOMORROW_AT_THREE = {
    "ar": "احجز طاولة غدا الساعة 3 مساء",
    "de": "Bitte reserviere einen Tisch für morgen um 15 Uhr",
    "en": "book a table tomorrow at 3pm",
    "es": "mañana a las 3 de la tarde",
    "fr": "une table demain à 15h, s'il vous plaît",
    "hi": "कल दोपहर 3 बजे टेबल बुक करो",
    "id": "pesan meja besok jam 3 sore",
    "it": "un tavolo domani alle 15",
    "ja": "明日の午後3時に予約したい",
    "ko": "내일 오후 3시에 예약해 주세요",
    "nl": "een tafel voor morgen om 15 uur graag",
    "pl": "poproszę stolik jutro o 15:00",
    "pt": "uma mesa amanhã às 15h",
    "ru": "забронируй столик завтра в 15:00",
    "tr": "yarın saat 15:00'te masa ayırt",
    "vi": "đặt bàn lúc 3 giờ chiều mai",
    "zh": "明天下午三点订个位子",
}


def booked(text, locale=None):
    return reading_of(text, locale=locale, zone="Europe/Berlin", policy="booking")


def read(text, locale=None, policy="booking", **options):
    return timereader.read(text, now=NOW, zone="Europe/Berlin", locale=locale, policy=policy, **options)


def language_after(*messages, locale=None):
    settings = make_settings(None, locale, "careful", None, None)
    for text in messages:
        settings = settings_for(settings, text, settings.language)
    return settings


def test_every_grammar_is_in_the_table_of_words():
    assert TOMORROW_AT_THREE.keys() == languages()
    assert all(known_words(language).scripts for language in languages())


@pytest.mark.parametrize("locale", [None, "en-US", "de", "ja"])
@pytest.mark.parametrize("language", TOMORROW_AT_THREE)
def test_a_message_is_read_in_its_own_language(language, locale):
    assert booked(TOMORROW_AT_THREE[language], locale) == "2026-06-11 15:00"
    assert read(TOMORROW_AT_THREE[language], locale).reader.locale[:2] == language


@pytest.mark.parametrize("language", TOMORROW_AT_THREE)
def test_questions_follow_the_person_unless_the_app_names_a_locale(language):
    def question(text, locale):
        return timereader.read(text, now=NOW, locale=locale).ask.question

    text = TOMORROW_AT_THREE[language]
    assert question(text, None) == question(text, language)
    assert question(text, "it") == question(TOMORROW_AT_THREE["it"], None)


def test_aread_tells_the_language_too():
    turn = asyncio.run(timereader.aread("übermorgen", now=NOW, zone="Europe/Berlin"))
    assert turn.mentions[0].value.start.day == 12


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("来週月曜日", "ja"), ("午後3時", "ja"), ("今何時？", "ja"),
        ("下周一", "zh"), ("下週一開會", "zh-Hant"), ("6月10日", "zh"),
        ("am 17.09.", "de"), ("6.45'te", "tr"), ("MAÑANA A LAS CINCO", "es"), ("ｄｅｍａｉｎ", "fr"),
        ("зустріч у п'ятницю", "uk"), ("فردا ساعت ۳", "fa"), ("Thanks, Sam! See you in San Jose.", "en"),
        ("am 5.10.2026 um 17:25h", "de"), ("Hi Sam", "en"), ("El Lunes", "es"), ("Guten Morgen", "de"),
        ("see https://example.de/termine/morgen/ for that", "en"), ("15:10", None), ("", None),
    ],
)  # fmt: skip
def test_short_messages(text, language):
    assert language_after(text).language == language


@pytest.mark.parametrize("neutral", ["15:10", "ok", "no", "yes please", "2", "👍", "Chicago", "7pm"])
@pytest.mark.parametrize("language", ["de", "es", "ja", "ru"])
def test_a_short_message_stays_in_the_language_so_far(language, neutral):
    settings = language_after(TOMORROW_AT_THREE[language], neutral, "ok")
    assert settings.locales[0].language == settings.translator.locale.language == language


def test_chinese_characters_alone_stay_japanese_in_a_japanese_chat():
    assert language_after(TOMORROW_AT_THREE["ja"], "6月10日").language == "ja"


def test_the_person_may_switch():
    assert language_after(TOMORROW_AT_THREE["de"], "Sorry, can we do it in English?").language == "en"
    assert language_after(TOMORROW_AT_THREE["en"], "mejor el viernes").language == "es"


@pytest.mark.parametrize("locale", [None, "de-AT", ["fr", "en"]])
@pytest.mark.parametrize(
    "text", ["please call me kal 5 pm", "下週一開會", "imorgon 15:00", "ngomso ngo-15:00", "15:10"]
)
def test_the_settings_come_back_from_the_language_alone(text, locale):
    found = language_after(text, locale=locale)
    again = settings_in(make_settings("UTC", locale, "careful", None, None), found.language)
    assert (again.locales, again.reader, again.translator) == (found.locales, found.reader, found.translator)
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize(
    ("text", "locale", "expected"),
    [
        ("kal 5 pm call karna", None, "2026-06-11 17:00"),
        ("kal 5 pm call karna", "en", "2026-06-11 17:00"),
        ("please call me kal 5 pm", None, "ask 2026-06-09 17:00 or 2026-06-11 17:00"),
        ("treffen wir uns tomorrow um 16 Uhr", "de", "2026-06-11 16:00"),
        ("zullen we tomorrow om 16 uur", None, "2026-06-11 16:00"),
        ("can we meet mañana at 3pm", "en", "ask 2026-06-11 15:00"),
        ("on déjeune domani à 13h", "fr", "ask 2026-06-11 13:00"),
        ("Could you please find us a table for 明天 at 3pm", None, "2026-06-11 15:00"),
        ("a las 19:00", "en", "2026-06-10 19:00"),
        ("Book a table at 北京饭店 tomorrow at 7pm", None, "2026-06-11 19:00"),
        ("We land in Santo Domingo at 5pm", None, "2026-06-10 17:00"),
    ],
)
def test_mixed_messages(text, locale, expected):
    assert booked(text, locale) == expected


@pytest.mark.parametrize("locale", [None, "en", "de"])
@pytest.mark.parametrize("text", ["imorgon klockan 15:00", "huomenna klo 15:00", "מחר בשעה 15:00", "พรุ่งนี้ 15:00"])
def test_a_language_without_a_grammar_is_read_and_confirmed(text, locale):
    assert booked(text, locale) == "ask 2026-06-11 15:00"


@pytest.mark.parametrize("reader", [None, "builtin"])
@pytest.mark.parametrize("locale", [None, "en", "de"])
@pytest.mark.parametrize("text", ["ngifuna ukubhukha ngomso 15:00", "ᏑᎾᎴᎢ ᏓᏥᎷᏥ 15:00", "apopo pō whakarite 15:00"])
def test_a_clock_time_among_unknown_words_never_settles(text, locale, reader):
    assert read(text, locale, timereader.Policy.preset("unattended", confirm="never"), reader=reader).status == "ask"


@pytest.mark.parametrize("text", ["Zumba 6pm", "dentist appt 18:00", "zumba w/ priya 6pm", "El Torito at 6pm", "18:00"])
def test_terse_english_is_no_unknown_language(text):
    assert booked(text) == "2026-06-10 18:00"


@pytest.mark.parametrize("locale", [None, "en"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("yarın", "2026-06-11"),
        ("yarın öğlen", "2026-06-11 12:00"),
        ("5 ve 6 Eylül", "2026-09-05 ; 2026-09-06"),
        ("أمس", "2026-06-09"),
        ("بكرة", "2026-06-11"),
        ("Donnerstagmorgen", "2026-06-11 06:00..2026-06-11 12:00"),
        ("morgenmiddag", "2026-06-11 12:00..2026-06-11 17:00"),
        ("réunion de 14h", "2026-06-10 14:00"),
        ("na sexta", "2026-06-12"),
        ("大晦日", "2026-12-31"),
    ],
)
def test_a_word_or_two_are_enough(text, expected, locale):
    assert booked(text, locale) == expected


def test_words_that_several_languages_share_go_to_the_one_that_makes_a_time_of_them():
    assert language_after("na sexta").language == "pt"


@pytest.mark.parametrize("text", ["sutra u 15:00", "spostiamo alle 16?"])
def test_a_time_beside_words_that_tell_no_language_is_asked_about(text):
    assert read(text).status == "ask"


@pytest.mark.parametrize("language", TOMORROW_AT_THREE)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Friday", "2026-06-12"),
        ("5pm UTC on Friday", "2026-06-12 19:00"),
        ("3pm Eastern", "2026-06-11 21:00"),
        ("before 2020", "..2020-01-01"),
        ("by midnight", "2026-06-11..2026-06-12"),
    ],
)
def test_a_few_english_words_are_read_in_a_chat_of_any_language(text, expected, language):
    assert spell_turn(chat_after(TOMORROW_AT_THREE[language], policy="booking").read(text, NOW)) == expected


@pytest.mark.parametrize(
    ("greeting", "text", "language"),
    [
        ("Hola, ¿en qué puedo ayudarle?", "15:10", "es"),
        ("ご予約はいつがよろしいですか", "6月12日", "ja"),
        ("Olá, como posso ajudar?", "domingo", "pt"),
        ("Hola, ¿en qué puedo ayudarle?", "tomorrow at 3pm", "en"),
        ("Welcome to La Casa del Sol!", "15:10", "en"),
        ("Hello, how can I help?", "domani", "it"),
    ],
)
def test_a_first_message_that_tells_no_language_is_in_that_of_the_greeting(greeting, text, language):
    assert chat_after(("assistant", greeting), text).turn.reader.locale == language


def test_the_apps_region_sets_the_conventions():
    assert booked("on 3/4/2027", "de-DE") == "2027-04-03"
    assert booked("Der Termin ist am 3/4/2027", "en-US") == "2027-03-04"
    assert booked("on 3/4/2027").startswith("ask")


def test_an_answer_may_be_in_another_language():
    chat = timereader.Conversation(zone="Europe/Berlin", locale="en")
    chat.read("tomorrow at 7", now=NOW)
    assert chat.answer("por la noche").mentions[0].value.start.hour == 19


def test_an_apps_reader_is_told_the_language_or_keeps_its_own():
    class Listening:
        id, version, kind = "listening", "1", "rule"

        def __init__(self, locale):
            self.locale, self.told = locale, []

        def read(self, text, locale):
            self.told.append(locale)
            return []

    for reader, told in ((Listening("*"), "es"), (Listening("de"), "de")):
        read(TOMORROW_AT_THREE["es"], reader=reader)
        assert reader.told == [told]


def test_memories_are_dated_in_their_own_languages():
    assert timereader.annotate("Ayer fui al médico", now=NOW, zone="UTC") == "Ayer [2026-06-09] fui al médico"
    listed = [{"text": text, "timestamp": NOW} for text in ("Ich war gestern beim Arzt", "昨日、病院に行った")]
    assert memory.render(listed, "Europe/Berlin").count("[2026-06-09]") == 2
    assert memory.query_window("Qu'est-ce que j'ai fait hier ?", now=NOW, zone="UTC").start.day == 9


@pytest.mark.parametrize(
    "text", ["Book Le Petit Bistro in San Jose for Friday at 7", "Hi Sam", "Café at 9, it’s fine 👍"]
)
def test_english_loads_no_other_grammar(text):
    script = f"""
import sys, timereader
from timereader._read.grammar import loading
timereader.read({text!a}, zone="UTC")
print(loading._load.cache_info().currsize, "dateparser" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "1 False\n"


def test_the_rules_read_for_a_model_reader_in_the_same_languages():
    text = "please call me kal 5 pm"
    by_default, by_library = (make_settings(None, None, "careful", reader, None) for reader in (None, "dateparser"))
    assert parser_of(by_library, State(language=settings_for(by_library, text).language)).read(text) == list(
        settings_for(by_default, text).reader.read(text, "en")
    )


BOOK = Tool.from_schema("book", {"properties": {"start": {"type": "string"}}})


def chat_after(*turns, **settings):
    """A turn is the person's text, or a role and a text. The chat is saved and opened again after each."""
    chat = timereader.Conversation(zone="Europe/Berlin", **settings)
    for turn in turns:
        chat.observe(*(("user", turn) if isinstance(turn, str) else turn), now=NOW)
        chat = timereader.Conversation.loads(chat.dumps())
    return chat


@pytest.mark.parametrize("locale", [None, "en-US"])
@pytest.mark.parametrize("text", TOMORROW_AT_THREE.values(), ids=list(TOMORROW_AT_THREE))
def test_the_gate_holds_a_call_against_words_in_any_language(text, locale):
    history = timereader.Conversation.from_messages([{"role": "user", "content": text}], "Europe/Berlin", now=NOW)
    for chat in (chat_after(text, locale=locale), history):
        assert check(chat, BOOK, {"start": "2026-06-12T15:00"}, NOW).action == "refuse"
        assert check(chat, BOOK, {"start": "2026-06-11T15:00"}, NOW).rule == "agreed"


@pytest.mark.parametrize(("locale", "opening"), [(None, "Solo para confirmar"), ("en", "Just to check")])
def test_the_gates_question_follows_the_person_unless_the_app_names_a_locale(locale, opening):
    chat = chat_after(TOMORROW_AT_THREE["es"], "ok", locale=locale)
    check(chat, BOOK, {"start": "2026-06-12T15:00"}, NOW)
    assert check(chat, BOOK, {"start": "2026-06-12T15:00"}, NOW).ask.question.startswith(opening)


def test_a_saved_chat_remembers_its_language():
    assert chat_after("Hallo, ich brauche bitte einen Termin", "ok", "3/4/2027").turn.reader.locale == "de"
    assert "日付" in chat_after("予約をお願いします", "3/4/27").turn.ask.question


def test_a_question_follows_an_answer_into_its_language_and_keeps_its_choices():
    chat = chat_after("on 3/4/2027")
    candidates = chat.turn.mentions[0].candidates
    turn = chat.answer("lo siento, pero yo solo hablo español")
    assert turn.ask.question.startswith("¿") and turn.mentions[0].candidates == candidates
    assert timereader.Conversation.loads(chat.dumps()).turn == turn


@pytest.mark.parametrize("role", ["assistant", "tool"])
@pytest.mark.parametrize(
    ("person", "other"),
    [
        ("Hallo, ich brauche einen Termin", "Sorry, Friday at 3pm is fully booked, but Monday at 4pm is available."),
        ("I need an appointment", "Freitag um 15 Uhr ist leider ausgebucht, aber Montag um 16 Uhr ist frei."),
    ],
)
def test_a_model_or_a_tool_is_heard_in_its_own_language_and_leaves_the_persons(person, other, role):
    chat = chat_after(person, (role, other))
    assert [time.status for time in chat.times] == ["declined", "offered"]
    assert chat.read("15:10", now=NOW).reader == read(person).reader


def test_pasted_text_does_not_set_the_language():
    pasted = "> Hello, we would like to know whether you are able to come to our office and see the new rooms with us."
    assert chat_after(f"Bitte buche morgen um 15 Uhr\n\n{pasted}").turn.reader.locale == "de"


@pytest.mark.parametrize(
    ("text", "yes", "no"),
    [
        ("imorgon klockan 15:00", "Ja tack!", "nej"),
        ("huomenna klo 15:00", "kyllä", "Ei."),
        ("מחר בשעה 15:00", "כן", "לא"),
    ],
)
def test_yes_and_no_are_understood_in_a_language_without_a_grammar(text, yes, no):
    assert chat_after(text, yes).turn.mentions[0].value.start.isoformat() == "2026-06-11T15:00:00+02:00"
    assert chat_after(text).answer(no).status == chat_after(text).answer("no").status != "resolved"


def test_a_reply_is_proofread_in_its_own_language():
    findings = chat_after("Hello there").proofread("Nos vemos el viernes 11 de junio de 2026", NOW)
    assert [finding.code for finding in findings] == ["wrong_weekday"]


def test_a_result_is_localized_in_its_own_language():
    assert "Thu" in localize("Der Termin ist am 11. Juni 2026.")


@pytest.mark.parametrize("language", ["no such", "de+x"])
def test_a_saved_language_that_is_none_is_damage(language):
    saved = chat_after(TOMORROW_AT_THREE["de"]).dumps().replace('"language":"de"', f'"language":"{language}"')
    with pytest.raises(ValueError, match="damaged"):
        timereader.Conversation.loads(saved)
