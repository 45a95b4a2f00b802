"""Whole conversations in Portuguese."""

import pytest
from talking import open_question

import timereader

NOW = "2026-06-10T10:00:00-03:00"


def answered(text, reply, zone="America/Sao_Paulo"):
    return open_question(text, zone, locale="pt-BR", now=NOW).answer(reply, now=NOW)


def start_of(turn):
    return f"{turn.mentions[-1].value.start:%Y-%m-%d %H:%M}"


def test_from_an_unknown_zone_to_a_settled_time():
    chat = timereader.Conversation(locale="pt-BR")
    turn = chat.read("Reserva uma mesa amanhã às 8", now=NOW)
    assert turn.ask.question == "Em que fuso horário você está? Basta dizer a cidade."

    turn = chat.answer("em casa")
    assert turn.ask.refused.reason.startswith("Não conheço esse lugar")

    turn = chat.answer("estou em Belo Horizonte")
    assert turn.ask.question == "“amanhã às 8” é de manhã ou à noite?"

    turn = chat.answer("à noite")
    assert turn.mentions[0].value.start.isoformat() == "2026-06-11T20:00:00-03:00"

    assert start_of(chat.read("muda pras 21h", now=NOW)) == "2026-06-11 21:00"
    assert start_of(chat.read("e outra no dia seguinte no mesmo horário", now=NOW)) == "2026-06-12 21:00"


def test_portugal_has_its_own_wording():
    turn = timereader.read("amanhã às 15h", now=NOW, locale="pt-PT")
    assert turn.ask.question == "Em que fuso horário está? Basta indicar a cidade."


@pytest.mark.parametrize(
    ("reply", "zone"),
    [
        ("estou no Rio de Janeiro", "America/Sao_Paulo"),
        ("horário de Brasília", "America/Sao_Paulo"),
        ("moro em Manaus", "America/Manaus"),
        ("Natal", "America/Fortaleza"),
        ("no Porto", "Europe/Lisbon"),
        ("aqui são 14h", "UTC+01:00"),
    ],
)
def test_answers_about_the_zone(reply, zone):
    assert answered("amanhã às 17h", reply, zone=None).clock.zone == zone


def test_portugal_is_not_pacific_time():
    turn = answered("amanhã às 17h", "Portugal", zone=None)
    assert turn.ask.about == "zone"
    assert "Lisboa" in turn.ask.choices[0].label


@pytest.mark.parametrize(
    ("text", "reply", "start"),
    [
        ("amanhã às 7", "de manhã", "2026-06-11 07:00"),
        ("amanhã às 7", "depois do meio-dia", "2026-06-11 19:00"),
        ("amanhã às 7", "a segunda", "2026-06-11 19:00"),
        ("amanhã às 7", "19h", "2026-06-11 19:00"),
        ("04/07/2027", "julho", "2027-07-04 00:00"),
        ("04/07/2027", "primeiro o mês", "2027-04-07 00:00"),
        ("sexta", "a que vem", "2026-06-12 00:00"),
        ("sexta", "essa", "2026-06-12 00:00"),
        ("sexta", "a passada", "2026-06-05 00:00"),
        ("segunda, 12 de junho de 2026", "sexta", "2026-06-12 00:00"),
        ("no dia anterior", "isso", "2026-06-09 00:00"),
    ],
)
def test_answers_about_a_time(text, reply, start):
    assert start_of(answered(text, reply)) == start


def test_always_keeps_the_date_order():
    chat = timereader.Conversation(zone="America/Sao_Paulo", locale="pt")
    chat.read("04/07/2027", now=NOW)
    chat.answer("dia/mês, sempre")
    assert start_of(chat.read("05/08/2027", now=NOW)) == "2027-08-05 00:00"


def test_never_mind_drops_the_question():
    assert answered("amanhã às 7", "deixa pra lá").status == "none"
