"""Whole conversations in French."""

import pytest
from talking import open_question, settled_start

import timereader

NOW = "2026-06-10T10:00:00+02:00"


def start_of(turn):
    return settled_start(turn).isoformat(timespec="minutes")


def asked(text, zone="Europe/Paris"):
    return open_question(text, zone, locale="fr-FR", now=NOW)


def test_from_unknown_zone_to_settled_time():
    chat = timereader.Conversation(locale="fr-FR")
    turn = chat.read("Réserve une table le 03/04/2027 à huit heures", now=NOW)
    assert turn.ask.about == "zone"
    assert "fuseau horaire" in turn.ask.question

    turn = chat.answer("sur mon canapé")
    assert turn.ask.refused.code == "not_a_zone"
    assert turn.ask.refused.reason.startswith("Je ne connais pas")

    turn = chat.answer("je suis à Lyon")
    assert (turn.clock.zone, turn.ask.about) == ("Europe/Paris", "date_order")
    assert any("3 avr. 2027" in choice.label for choice in turn.ask.choices)

    turn = chat.answer("le jour d'abord, toujours")
    assert turn.ask.about == "meridiem"
    assert "le matin ou le soir" in turn.ask.question

    assert start_of(chat.answer("le soir")) == "2027-04-03T20:00+02:00"
    assert start_of(chat.read("et le 05/06/2027 à 15h", now=NOW)) == "2027-06-05T15:00+02:00"


@pytest.mark.parametrize(
    ("reply", "zone"),
    [
        ("Montréal", "America/Toronto"),
        ("c'est Bruxelles", "Europe/Brussels"),
        ("à La Réunion", "Indian/Reunion"),
        ("heure de Genève", "Europe/Zurich"),
        ("il est 10h ici", "UTC+02:00"),
    ],
)
def test_zone_answers(reply, zone):
    assert asked("demain à 15h", zone=None).answer(reply).clock.zone == zone


@pytest.mark.parametrize(
    ("text", "reply", "start"),
    [
        ("demain à huit heures", "du matin", "2026-06-11T08:00+02:00"),
        ("demain à huit heures", "la deuxième", "2026-06-11T20:00+02:00"),
        ("demain à huit heures", "pas le matin", "2026-06-11T20:00+02:00"),
        ("demain à huit heures", "20h", "2026-06-11T20:00+02:00"),
        ("le 12 février", "l'année prochaine", "2027-02-12T00:00+01:00"),
        ("vendredi prochain", "celui d'après", "2026-06-19T00:00+02:00"),
        ("le lendemain", "oui", "2026-06-11T00:00+02:00"),
        ("demain à 15h à Tokyo", "là-bas", "2026-06-11T15:00+09:00"),
    ],
)
def test_time_answers(text, reply, start):
    assert start_of(asked(text).answer(reply)) == start


def test_never_mind_drops_the_question():
    assert asked("demain à huit heures").answer("laisse tomber").status == "none"


def test_follow_ups_keep_what_they_leave_unsaid():
    chat = timereader.Conversation(zone="Europe/Paris", locale="fr-FR", policy="booking")
    messages = ["jeudi à 15h", "plutôt 16h", "finalement vendredi", "même heure la semaine prochaine"]
    assert [start_of(chat.read(text, now=NOW))[:16] for text in messages] == [
        "2026-06-11T15:00",
        "2026-06-11T16:00",
        "2026-06-12T16:00",
        "2026-06-19T16:00",
    ]
