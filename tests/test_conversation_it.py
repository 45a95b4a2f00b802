"""Whole conversations in Italian."""

import pytest
from talking import open_question, settled_start

import timereader

NOW = "2026-06-10T10:00:00+02:00"


def start_of(turn):
    return settled_start(turn).isoformat(timespec="minutes")


def asked(text, zone="Europe/Rome"):
    return open_question(text, zone, locale="it-IT", now=NOW)


def test_from_unknown_zone_to_settled_time():
    chat = timereader.Conversation(locale="it-IT")
    turn = chat.read("Prenota un tavolo il 03/04/2027 alle otto", now=NOW)
    assert turn.ask.about == "zone"
    assert "fuso orario" in turn.ask.question

    turn = chat.answer("sul divano")
    assert turn.ask.refused.code == "not_a_zone"
    assert turn.ask.refused.reason.startswith("Non conosco")

    turn = chat.answer("sono a Milano")
    assert (turn.clock.zone, turn.ask.about) == ("Europe/Rome", "date_order")
    assert any("3 apr 2027" in choice.label for choice in turn.ask.choices)

    turn = chat.answer("prima il giorno, sempre")
    assert turn.ask.about == "meridiem"
    assert "di mattina o di sera" in turn.ask.question

    assert start_of(chat.answer("di sera")) == "2027-04-03T20:00+02:00"
    assert start_of(chat.read("e il 05/06/2027 alle 15", now=NOW)) == "2027-06-05T15:00+02:00"


@pytest.mark.parametrize(
    ("reply", "zone"),
    [
        ("Londra", "Europe/London"),
        ("la mia città è Napoli", "Europe/Rome"),
        ("in Svizzera", "Europe/Zurich"),
        ("ora italiana", "Europe/Rome"),
        ("qui sono le 10 di mattina", "UTC+02:00"),
    ],
)
def test_zone_answers(reply, zone):
    assert asked("domani alle 15", zone=None).answer(reply).clock.zone == zone


@pytest.mark.parametrize(
    ("text", "reply", "start"),
    [
        ("domani alle 8", "la mattina", "2026-06-11T08:00+02:00"),
        ("domani alle 8", "la seconda", "2026-06-11T20:00+02:00"),
        ("domani alle 8", "non di mattina", "2026-06-11T20:00+02:00"),
        ("domani alle 8", "alle 20", "2026-06-11T20:00+02:00"),
        ("il 12 febbraio", "l'anno prossimo", "2027-02-12T00:00+01:00"),
        ("venerdì prossimo", "quello dopo", "2026-06-19T00:00+02:00"),
        ("il giorno dopo", "sì", "2026-06-11T00:00+02:00"),
        ("domani alle 15 a Tokyo", "lì", "2026-06-11T15:00+09:00"),
    ],
)
def test_time_answers(text, reply, start):
    assert start_of(asked(text).answer(reply)) == start


def test_never_mind_drops_the_question():
    assert asked("domani alle 8").answer("lascia stare").status == "none"


def test_follow_ups_keep_what_they_leave_unsaid():
    chat = timereader.Conversation(zone="Europe/Rome", locale="it-IT", policy="booking")
    messages = ["giovedì alle 15", "anzi alle 16", "meglio venerdì", "stessa ora la settimana prossima"]
    assert [start_of(chat.read(text, now=NOW))[:16] for text in messages] == [
        "2026-06-11T15:00",
        "2026-06-11T16:00",
        "2026-06-12T16:00",
        "2026-06-19T16:00",
    ]
