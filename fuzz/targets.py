"""What the fuzzers call. Each target raises if the library breaks one of its promises."""

import json

from phrases import by_locale

import timereader

NOW = "2026-03-07T01:30:00-05:00"
LOCALES = tuple(by_locale())
ZONES = ("America/New_York", "Pacific/Apia", "Australia/Lord_Howe", "America/Santiago")
POLICIES = ("careful", "booking", "history", "unattended")
QUESTIONS = ("3/4 7:30", "2026-03-08 02:30", "31/02/2026", "2026-07-01 16:00 IST", "8:15", "04/07/2027")


def _split(data):
    """Two leading bytes choose the settings, and the rest is the text."""
    first, second = data[:2].ljust(2, b"\0")
    settings = {"locale": LOCALES[first % len(LOCALES)], "policy": POLICIES[second % 4]}
    return settings, second // 4, data[2:].decode("utf-8", "ignore")


def read(data):
    settings, choice, text = _split(data)
    chat = timereader.Conversation(zone=ZONES[choice % len(ZONES)], **settings)
    # A second line may refer to the first.
    for line in text.split("\r", 1):
        turn = chat.read(line, now=NOW)
        turn.model_dump_json()
        for mention in turn.mentions:
            assert line[slice(*mention.span)] == mention.quote
            assert (mention.value is not None) == (mention.status == "resolved")
            for value in mention.candidates:
                assert not (value.start and value.end) or value.start < value.end
                if value.rrule:
                    assert value.occurrences(2)[0] == value.start
    if turn.ask and turn.ask.choices:
        assert timereader.Conversation.loads(chat.dumps()).turn == turn
        after = chat.answer(turn.ask.choices[-1].id)
        assert after.ask is None or after.ask.refused is None


def answer(data):
    settings, choice, text = _split(data)
    chat = timereader.Conversation(zone=ZONES[0] if choice % 3 else None, **settings)
    turn = chat.read(QUESTIONS[choice // 3 % len(QUESTIONS)], now=NOW)
    for reply in text.split("\n", 3):
        if turn.ask:
            turn = chat.answer(reply)
    assert timereader.Conversation.loads(chat.dumps()).turn == turn


def loads(data):
    try:
        chat = timereader.Conversation.loads(data)
    except ValueError as error:
        assert "state" in str(error) or "reader" in str(error)
        return
    for reply in ("1", "Lisbon", "8pm"):
        if chat.turn and chat.turn.ask:
            chat.answer(reply, now=NOW)
    chat.read("same time next week", now=NOW)
    json.loads(chat.dumps())


def seeds(target):
    for index, (locale, phrases) in enumerate(by_locale().items()):
        for number, phrase in enumerate(phrases[:: 6 if target is loads else 1]):
            if target is loads:
                chat = timereader.Conversation(zone=ZONES[0] if number % 4 else None, locale=locale)
                chat.read(phrase, now=NOW)
                yield chat.dumps().encode()
            else:
                yield bytes([index, number % 256]) + phrase.encode()
