"""Towns as answers to the zone question, and messages that have answered it already."""

import subprocess
import sys
from datetime import UTC, datetime

import pytest

from timereader import Conversation, read
from timereader._core import zones
from timereader._core.data import data_folder
from timereader._read.grammar.loading import languages
from timereader.tools import Tool, check

NOW = datetime(2026, 6, 10, 10, tzinfo=UTC)
TIME = "2026-07-03 15:00"
STATEMENTS = {
    "ar": ("مرحبا، أنا في دبي.", "Asia/Dubai", "أختي في دبي."),
    "de": ("Hallo, ich wohne in Gütersloh.", "Europe/Berlin", "Nächste Woche bin ich in Wien."),
    "en": ("Hi, I'm in Chicago.", "America/Chicago", "My sister is in Lisbon."),
    "es": ("Hola, vivo en Bogotá y quiero una cita.", "America/Bogota", "Estoy en reunión."),
    "fr": ("Bonjour, j'habite à Montréal.", "America/Toronto", "Je suis en réunion."),
    "hi": ("मैं दिल्ली में हूँ।", "Asia/Kolkata", "मेरी बहन दिल्ली में है।"),
    "id": ("Halo, saya tinggal di Makassar.", "Asia/Makassar", "Besok saya di Jakarta."),
    "it": ("Ciao, sono a Milano.", "Europe/Rome", "Sono a casa."),
    "ja": ("今、大阪に住んでいます。", "Asia/Tokyo", "来週、東京にいます。"),
    "ko": ("저는 서울에 살아요.", "Asia/Seoul", "동생은, 서울에 있어요."),
    "nl": ("Hoi, ik woon in Utrecht.", "Europe/Amsterdam", "Mijn zus woont in Utrecht."),
    "pl": ("Cześć, mieszkam w Tarnowie.", "Europe/Warsaw", "Będę w Krakowie."),
    "pt": ("Oi, moro em Manaus.", "America/Manaus", "Vou estar em Lisboa."),
    "ru": ("Привет, я в Стерлитамаке.", "Asia/Yekaterinburg", "Я буду в Москве."),
    "tr": ("Merhaba, İstanbul'dayım.", "Europe/Istanbul", "Kardeşim Ankara'da yaşıyor."),
    "vi": ("Tôi đang ở Hà Nội.", "Asia/Ho_Chi_Minh", "Tôi sẽ ở Hà Nội."),
    "zh": ("你好，我在东莞。", "Asia/Shanghai", "我妹妹在上海。"),
}


def answered(reply, locale="en"):
    chat = Conversation(locale=locale)
    chat.read(TIME, now=NOW)
    return chat.answer(reply)


def offered(turn):
    return [choice.label.partition(" (")[0] for choice in turn.ask.choices]


@pytest.mark.parametrize(
    ("locale", "reply", "zone"),
    [
        ("en", "Naperville", "America/Chicago"),
        ("en", "  NAPERVILLE. ", "America/Chicago"),
        ("en", "i live near naperville, thanks", "America/Chicago"),
        ("en", "naperville il", "America/Chicago"),
        ("en", "Springfield, MA", "America/New_York"),
        ("en", "Springfield, Illinois", "America/Chicago"),
        ("en", "Cambridge, UK", "Europe/London"),
        ("en", "Bielefeld, DE", "Europe/Berlin"),
        ("en", "St Cloud", "America/Chicago"),
        ("en", "Corpus Christi", "America/Chicago"),
        ("en", "Nice", "Europe/Paris"),
        ("en", "London", "Europe/London"),
        ("en", "Armenia", "Asia/Yerevan"),
        ("en", "I use America/Los_Angeles", "America/Los_Angeles"),
        ("en", "Vasteras", "Europe/Stockholm"),
        ("el", "Πάτρα", "Europe/Athens"),
        ("ru", "из Сызрани", "Europe/Samara"),
        ("pl", "w Siedlcach", "Europe/Warsaw"),
        ("ja", "横須賀です", "Asia/Tokyo"),
        ("ko", "김해요", "Asia/Seoul"),
        ("ar", "في طنطا", "Africa/Cairo"),
        ("hi", "मैं बरेली में हूँ", "Asia/Kolkata"),
    ],
)
def test_a_town_answers_the_zone_question(locale, reply, zone):
    assert answered(reply, locale).clock.zone == zone


@pytest.mark.parametrize(
    ("reply", "choices"),
    [
        ("Portland", ["Los Angeles", "New York"]),
        ("Birmingham", ["London", "Chicago"]),
        ("Hyderabad", ["Kolkata", "Karachi"]),
        ("Cordoba", ["Córdoba", "Madrid"]),
        ("Norfolk", ["Norfolk Island", "New York"]),
        ("Paris, TX", ["Chicago", "Denver"]),
    ],
)
def test_a_name_in_two_zones_brings_a_choice(reply, choices):
    assert offered(answered(reply)) == choices


@pytest.mark.parametrize(
    "reply",
    ["Nice weather", "I'm on mobile", "Same as before", "not Naperville", "Jackson told me", "Little Gary", "Home"],
)
def test_words_that_are_also_towns_are_not_taken_for_them(reply):
    assert answered(reply).ask.refused.code == "not_a_zone"


def test_every_town_has_a_zone_that_is_known():
    lines = (data_folder("policy") / "towns.tsv").read_text(encoding="utf-8").splitlines()
    named = {line.split("\t")[0] for line in lines if not line.startswith("#")}
    assert len(named) > 200 and all(map(zones.is_zone, named))


def test_towns_are_loaded_only_for_a_place():
    script = """
import timereader
from timereader._core import towns
for text in ("Friday at 2pm", "I'm in Naperville. Friday at 2pm"):
    timereader.read(text)
    print(towns._table.cache_info().currsize)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "0\n1\n"


@pytest.mark.parametrize("language", sorted(languages()))
def test_saying_where_one_is_answers_the_question(language):
    statement, zone, other = STATEMENTS[language]
    for locale in (language, None):
        clock = read(f"{statement} {TIME}", now=NOW, locale=locale).clock
        assert (clock.zone, clock.zone_source) == (zone, "answered")
        assert read(f"{other} {TIME}", now=NOW, locale=locale).clock.zone is None


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("Hi, I'm in Chicago. Can I book Friday at 2pm?", "America/Chicago"),
        ("hi im in chicago can i book friday at 2pm", "America/Chicago"),
        ("Book Friday at 2pm, I’m in St. Louis right now", "America/Chicago"),
        ("I'm in Portland, Maine. Friday at 2pm?", "America/New_York"),
        ("We're based in the Netherlands and we need Friday at 2pm", "Europe/Amsterdam"),
        ("Friday at 2pm (I'm on Pacific time)", "America/Los_Angeles"),
        ("Friday at 2pm. My time zone is Asia/Tokyo", "Asia/Tokyo"),
    ],
)
def test_ways_to_say_it(text, zone):
    assert read(text, now=NOW, policy="booking").mentions[0].value.start.isoformat()[:16] == "2026-06-12T14:00"
    assert read(text, now=NOW).clock.zone == zone


@pytest.mark.parametrize(
    "text",
    [
        "I need a flight to Chicago", "I'll be in Tokyo next week", "I'm in Tokyo next week", "I was in Chicago",
        "Next week, I'm in Tokyo", "I'm in Tokyo, from the 5th to the 9th", "I'm in Dutch class", "I'm in French",
        "I'm not in Chicago", "If I'm in Chicago", "I'm from Chicago", 'He wrote "Hi, I\'m in Chicago"',
        "I live in London, but this week I'm in Tokyo", "I'm in Central Park", "I'm on the Chicago flight",
        "I'm in Chicago and Boston next week", "i'm in reading", "> I'm in Chicago\n\nPlease book",
    ],
)  # fmt: skip
def test_other_mentions_of_a_place_do_not_answer_it(text):
    turn = read(f"{text}. {TIME}", now=NOW)
    assert (turn.clock.zone, turn.ask.about, turn.ask.choices) == (None, "zone", ())


def test_a_statement_that_fits_two_zones_brings_a_choice():
    assert offered(read("I'm in Portland. Friday at 2pm?", now=NOW)) == ["Los Angeles", "New York"]


@pytest.mark.parametrize(
    ("statement", "start"),
    [("My timezone is EST.", "14:00:00-04:00"), ("Calling from Denver.", "14:00:00-06:00")],
)
def test_a_stated_zone_raises_no_question_of_its_own(statement, start):
    assert start_of(read(f"{statement} Book June 20 at 2pm", now=NOW)) == f"2026-06-20T{start}"


def test_the_apps_zone_wins_over_a_statement():
    assert read("I'm in Chicago. Friday at 2pm?", now=NOW, zone="Asia/Tokyo").clock.zone == "Asia/Tokyo"


def after(*messages, **settings):
    """The last turn of a chat that is saved and opened again before each message."""
    chat = Conversation(**settings)
    for text in messages:
        chat = Conversation.loads(chat.dumps())
        turn = chat.observe("user", text, now=NOW)
    return turn


def start_of(turn):
    return turn.mentions[0].value.start.isoformat()


@pytest.mark.parametrize(
    "messages",
    [
        ["Hi, I'm in Chicago. Can I book July 3 at 3pm?"],
        ["Hi, I'm in Chicago.", "Do you have parking?", TIME],
        ["Hola, estoy en Chicago.", TIME],
        [TIME, "I'm in Chicago and I'd like a window seat"],
        ["I'm in Berlin", f"I'm in Chicago now. {TIME}"],
        [TIME, "Berlin", "Sorry, I'm in Chicago", TIME],
    ],
)
def test_a_conversation_keeps_the_zone_that_the_person_last_stated(messages):
    turn = after(*messages)
    assert (start_of(turn), turn.clock.zone_source) == ("2026-07-03T15:00:00-05:00", "answered")


def test_a_statement_that_fits_two_zones_narrows_a_later_question():
    assert offered(after("I'm in Portland.", "Do you have parking?", TIME)) == ["Los Angeles", "New York"]
    assert offered(after("I'm in Berlin.", "I'm in Portland now.", TIME)) == ["Los Angeles", "New York"]
    assert after("I'm in Portland.", TIME, "2").clock.zone == "America/New_York"
    assert after("I'm in Portland.", TIME, "Denver").clock.zone == "America/Denver"


def test_a_statement_that_fits_the_known_zone_asks_nothing():
    assert after("I'm in Seattle.", f"I'm in Portland now. {TIME}").clock.zone == "America/Los_Angeles"


def test_a_conversations_own_zone_wins_over_a_statement():
    assert after("I'm in Chicago.", TIME, zone="Asia/Tokyo").clock.zone == "Asia/Tokyo"


def test_a_later_statement_gives_an_earlier_time_its_zone():
    chat = Conversation()
    chat.observe("user", TIME, now=NOW)
    chat.observe("assistant", "Sure. What is your name?")
    chat.observe("user", "Ana. I'm in Chicago.", now=NOW)
    tool = Tool.from_schema("book", {"properties": {"start": {"type": "string", "format": "date-time"}}})
    assert check(chat, tool, {"start": "2026-07-03T15:00:00Z"}, NOW).action == "refuse"
    assert check(chat, tool, {"start": "2026-07-03T15:00:00-05:00"}, NOW).action == "run"
