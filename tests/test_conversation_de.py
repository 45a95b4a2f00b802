"""Conversations held wholly in German."""

import pytest
from talking import open_question, settled_start

import timereader

NOW = "2026-06-10T10:00:00+02:00"


def asked(text, zone="Europe/Berlin"):
    return open_question(text, zone, locale="de-DE", now=NOW)


def start_of(turn):
    return f"{settled_start(turn):%Y-%m-%d %H:%M}"


def test_from_unknown_zone_to_settled_time():
    chat = timereader.Conversation(locale="de-DE")
    turn = chat.read("Einen Tisch für morgen um halb acht, bitte", now=NOW)
    assert turn.ask.question == "In welcher Zeitzone sind Sie? Ihre Stadt genügt."

    turn = chat.answer("auf dem Sofa")
    assert turn.ask.refused.code == "not_a_zone"

    turn = chat.answer("Ich bin in München")
    assert turn.clock.zone == "Europe/Berlin"
    assert turn.ask.question == "Meinen Sie „morgen um halb acht“ morgens oder abends?"

    assert start_of(chat.answer("abends")) == "2026-06-11 19:30"
    assert start_of(chat.read("Und nächste Woche Donnerstag zur gleichen Zeit", now=NOW)) == "2026-06-18 19:30"


@pytest.mark.parametrize(
    ("text", "reply", "start"),
    [
        ("morgen um 7", "morgens", "2026-06-11 07:00"),
        ("morgen um 3", "tagsüber", "2026-06-11 15:00"),
        ("morgen um 3", "nachts", "2026-06-11 03:00"),
        ("nächsten Freitag", "das fernere", "2026-06-19 00:00"),
        ("morgen um 7", "früh", "2026-06-11 07:00"),
        ("morgen um 7", "am Morgen", "2026-06-11 07:00"),
        ("morgen um 7", "am Abend", "2026-06-11 19:00"),
        ("morgen um 7", "das zweite", "2026-06-11 19:00"),
        ("morgen um 7", "Ersteres", "2026-06-11 07:00"),
        ("morgen um 7", "Ich nehme den 2.", "2026-06-11 19:00"),
        ("morgen um 7", "die 1.", "2026-06-11 07:00"),
        ("morgen um 7", "19 Uhr", "2026-06-11 19:00"),
        ("am Freitag", "den kommenden", "2026-06-12 00:00"),
        ("am Freitag", "letzten", "2026-06-05 00:00"),
        ("am 12. Februar", "nächstes Jahr", "2027-02-12 00:00"),
        ("nächsten Freitag", "den übernächsten", "2026-06-19 00:00"),
        ("nächsten Freitag", "diese Woche", "2026-06-12 00:00"),
        ("morgen 15 Uhr Ortszeit", "ja, genau", "2026-06-11 15:00"),
    ],
)
def test_answers(text, reply, start):
    assert start_of(asked(text).answer(reply)) == start


@pytest.mark.parametrize(
    ("reply", "zone"),
    [
        ("Wien", "Europe/Vienna"),
        ("in der Schweiz", "Europe/Zurich"),
        ("Koeln", "Europe/Berlin"),
        ("deutsche Zeit", "Europe/Berlin"),
        ("Ich wohne in Mailand", "Europe/Rome"),
        ("Tokio", "Asia/Tokyo"),
    ],
)
def test_zone_answers(reply, zone):
    assert asked("morgen um 15 Uhr", zone=None).answer(reply).clock.zone == zone


@pytest.mark.parametrize(
    ("text", "reply", "start"),
    [
        ("morgen um 7", "nicht morgens", "2026-06-11 19:00"),
        ("morgen um 7", "nein, nicht am Morgen", "2026-06-11 19:00"),
        ("morgen um 7", "morgens nicht", "2026-06-11 19:00"),
        ("morgen um 7", "auf keinen Fall morgens", "2026-06-11 19:00"),
        ("morgen um 7", "nicht morgens, sondern abends", "2026-06-11 19:00"),
        ("morgen um 7", "nicht das erste", "2026-06-11 19:00"),
        ("morgen um 7", "nicht abends", "2026-06-11 07:00"),
        ("morgen um 7", "abends geht nicht", "2026-06-11 07:00"),
        ("morgen um 3", "nicht nachts", "2026-06-11 15:00"),
        ("am Freitag", "nicht letzten Freitag", "2026-06-12 00:00"),
    ],
)
def test_ruling_one_out_picks_the_other(text, reply, start):
    assert start_of(asked(text).answer(reply)) == start


@pytest.mark.parametrize("reply", ["das erste nicht", "7 Uhr nicht"])
def test_a_choice_that_is_turned_down_is_not_taken(reply):
    assert asked("morgen um 7").answer(reply).ask.refused.code == "none_of_these"


def test_the_local_time_stands_in_for_a_zone():
    turn = asked("morgen um 15 Uhr", zone=None).answer("Hier ist es 10 Uhr")
    assert turn.mentions[0].value.start.isoformat() == "2026-06-11T15:00:00+02:00"


def test_always_keeps_the_date_order():
    chat = asked("04/07/2027")
    assert start_of(chat.answer("immer Tag zuerst")) == "2027-07-04 00:00"
    assert start_of(chat.read("05/08/2027", now=NOW)) == "2027-08-05 00:00"


def test_a_change_keeps_the_day():
    chat = timereader.Conversation(zone="Europe/Berlin", locale="de-DE")
    chat.read("morgen um 15 Uhr", now=NOW)
    assert start_of(chat.read("Doch lieber um 16 Uhr", now=NOW)) == "2026-06-11 16:00"


@pytest.mark.parametrize("reply", ["vergiss es", "egal", "abbrechen"])
def test_never_mind(reply):
    assert asked("morgen um 7").answer(reply).status == "none"
