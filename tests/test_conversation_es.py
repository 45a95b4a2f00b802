"""Whole conversations in Spanish."""

import pytest
from talking import open_question

import timereader

NOW = "2026-06-10T16:00:00+02:00"


def answered(text, reply, zone="Europe/Madrid"):
    return open_question(text, zone, locale="es-ES", now=NOW).answer(reply, now=NOW)


def start_of(turn):
    return f"{turn.mentions[-1].value.start:%Y-%m-%d %H:%M}"


def test_from_an_unknown_zone_to_a_settled_time():
    chat = timereader.Conversation(locale="es-MX")
    turn = chat.read("Resérvame una mesa mañana a las 8", now=NOW)
    assert turn.ask.question == "¿En qué zona horaria estás? Basta con tu ciudad."

    turn = chat.answer("en mi casa")
    assert turn.ask.refused.reason.startswith("No conozco ese lugar")

    turn = chat.answer("estoy en Guadalajara")
    assert turn.ask.question == "¿«mañana a las 8» es por la mañana o por la noche?"

    turn = chat.answer("de la noche")
    assert turn.mentions[0].value.start.isoformat() == "2026-06-11T20:00:00-06:00"

    assert start_of(chat.read("cámbiala a las 9 de la noche", now=NOW)) == "2026-06-11 21:00"
    assert start_of(chat.read("y otra al día siguiente a la misma hora", now=NOW)) == "2026-06-12 21:00"


@pytest.mark.parametrize(
    ("reply", "zone"),
    [
        ("vivo en Bogotá", "America/Bogota"),
        ("hora peninsular", "Europe/Madrid"),
        ("Canarias", "Atlantic/Canary"),
        ("nueva york", "America/New_York"),
        ("aquí son las 9 de la mañana", "UTC-05:00"),
    ],
)
def test_answers_about_the_zone(reply, zone):
    assert answered("mañana a las 17:00", reply, zone=None).clock.zone == zone


@pytest.mark.parametrize(
    ("text", "reply", "start"),
    [
        ("mañana a las 7", "por la mañana", "2026-06-11 07:00"),
        ("mañana a las 7", "tarde", "2026-06-11 19:00"),
        ("mañana a las 7", "la segunda", "2026-06-11 19:00"),
        ("mañana a las 7", "mejor a las 8 de la tarde", "2026-06-11 20:00"),
        ("el 04/07/2027", "julio", "2027-07-04 00:00"),
        ("el 04/07/2027", "primero el mes", "2027-04-07 00:00"),
        ("el viernes", "el que viene", "2026-06-12 00:00"),
        ("el viernes", "este", "2026-06-12 00:00"),
        ("el viernes", "el pasado", "2026-06-05 00:00"),
        ("el 12 de febrero", "el año que viene", "2027-02-12 00:00"),
        ("a las 8 de la mañana", "mañana", "2026-06-11 08:00"),
        ("el día anterior", "sí", "2026-06-09 00:00"),
    ],
)
def test_answers_about_a_time(text, reply, start):
    assert start_of(answered(text, reply)) == start


def test_always_keeps_the_date_order():
    chat = timereader.Conversation(zone="Europe/Madrid", locale="es")
    chat.read("el 04/07/2027", now=NOW)
    chat.answer("día/mes, siempre")
    assert start_of(chat.read("el 05/08/2027", now=NOW)) == "2027-08-05 00:00"


def test_never_mind_drops_the_question():
    assert answered("mañana a las 7", "olvídalo").status == "none"
