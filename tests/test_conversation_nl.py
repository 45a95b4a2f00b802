"""Conversations held wholly in Dutch."""

import pytest
from talking import open_question, settled_start

import timereader

NOW = "2026-06-10T10:00:00+02:00"


def asked(text, zone="Europe/Amsterdam"):
    return open_question(text, zone, locale="nl-NL", now=NOW)


def start_of(turn):
    return f"{settled_start(turn):%Y-%m-%d %H:%M}"


def test_from_unknown_zone_to_settled_time():
    chat = timereader.Conversation(locale="nl-NL")
    turn = chat.read("Graag een tafel, morgen om half acht", now=NOW)
    assert turn.ask.question == "In welke tijdzone zit je? Je kunt ook je stad noemen."

    turn = chat.answer("op de bank")
    assert turn.ask.refused.code == "not_a_zone"

    turn = chat.answer("Ik zit in Groningen")
    assert turn.clock.zone == "Europe/Amsterdam"
    assert turn.ask.question == "Bedoel je ‘morgen om half acht’ 's ochtends of 's avonds?"

    assert start_of(chat.answer("'s avonds")) == "2026-06-11 19:30"
    assert start_of(chat.read("En volgende week donderdag op dezelfde tijd", now=NOW)) == "2026-06-18 19:30"


@pytest.mark.parametrize(
    ("text", "reply", "start"),
    [
        ("morgen om 7 uur", "'s ochtends", "2026-06-11 07:00"),
        ("morgen om 7 uur", "smorgens", "2026-06-11 07:00"),
        ("morgen om 3 uur", "overdag", "2026-06-11 15:00"),
        ("morgen om 3 uur", "'s nachts", "2026-06-11 03:00"),
        ("volgende vrijdag", "die verder weg", "2026-06-19 00:00"),
        ("morgen om 7 uur", "in de avond", "2026-06-11 19:00"),
        ("morgen om 7 uur", "avond", "2026-06-11 19:00"),
        ("morgen om 7 uur", "de tweede", "2026-06-11 19:00"),
        ("morgen om 7 uur", "de eerste", "2026-06-11 07:00"),
        ("morgen om 7 uur", "Ik neem de 2e", "2026-06-11 19:00"),
        ("morgen om 7 uur", "Doe de 1e maar", "2026-06-11 07:00"),
        ("morgen om 7 uur", "19 uur", "2026-06-11 19:00"),
        ("op vrijdag", "de komende", "2026-06-12 00:00"),
        ("op vrijdag", "afgelopen", "2026-06-05 00:00"),
        ("op 12 februari", "volgend jaar", "2027-02-12 00:00"),
        ("volgende vrijdag", "die daarna", "2026-06-19 00:00"),
        ("volgende vrijdag", "deze week", "2026-06-12 00:00"),
        ("morgen 15:00 lokale tijd", "ja, klopt", "2026-06-11 15:00"),
    ],
)
def test_answers(text, reply, start):
    assert start_of(asked(text).answer(reply)) == start


@pytest.mark.parametrize(
    ("reply", "zone"),
    [
        ("Leuven", "Europe/Brussels"),
        ("in België", "Europe/Brussels"),
        ("Den Haag", "Europe/Amsterdam"),
        ("Nederlandse tijd", "Europe/Amsterdam"),
        ("Ik woon in Londen", "Europe/London"),
        ("Suriname", "America/Paramaribo"),
    ],
)
def test_zone_answers(reply, zone):
    assert asked("morgen om 15:00", zone=None).answer(reply).clock.zone == zone


@pytest.mark.parametrize(
    ("text", "reply", "start"),
    [
        ("morgen om 7 uur", "niet 's ochtends", "2026-06-11 19:00"),
        ("morgen om 7 uur", "nee, niet in de ochtend", "2026-06-11 19:00"),
        ("morgen om 7 uur", "'s ochtends niet", "2026-06-11 19:00"),
        ("morgen om 7 uur", "in geen geval 's ochtends", "2026-06-11 19:00"),
        ("morgen om 7 uur", "niet 's ochtends maar 's avonds", "2026-06-11 19:00"),
        ("morgen om 7 uur", "niet de eerste", "2026-06-11 19:00"),
        ("morgen om 7 uur", "niet 's avonds", "2026-06-11 07:00"),
        ("morgen om 7 uur", "in de avond kan ik niet", "2026-06-11 07:00"),
        ("morgen om 3 uur", "niet 's nachts", "2026-06-11 15:00"),
        ("op vrijdag", "niet afgelopen vrijdag", "2026-06-12 00:00"),
    ],
)
def test_ruling_one_out_picks_the_other(text, reply, start):
    assert start_of(asked(text).answer(reply)) == start


@pytest.mark.parametrize("reply", ["de eerste niet", "07:00 niet"])
def test_a_choice_that_is_turned_down_is_not_taken(reply):
    assert asked("morgen om 7 uur").answer(reply).ask.refused.code == "none_of_these"


def test_the_local_time_stands_in_for_a_zone():
    turn = asked("morgen om 15:00", zone=None).answer("Het is hier 10:00")
    assert turn.mentions[0].value.start.isoformat() == "2026-06-11T15:00:00+02:00"


def test_always_keeps_the_date_order():
    chat = asked("04/07/2027")
    assert start_of(chat.answer("altijd dag eerst")) == "2027-07-04 00:00"
    assert start_of(chat.read("05/08/2027", now=NOW)) == "2027-08-05 00:00"


def test_a_change_keeps_the_day():
    chat = timereader.Conversation(zone="Europe/Amsterdam", locale="nl-NL")
    chat.read("morgen om 15:00", now=NOW)
    assert start_of(chat.read("Doe toch maar om 16:00", now=NOW)) == "2026-06-11 16:00"


@pytest.mark.parametrize("reply", ["laat maar", "hoeft niet meer", "annuleren"])
def test_never_mind(reply):
    assert asked("morgen om 7 uur").answer(reply).status == "none"
