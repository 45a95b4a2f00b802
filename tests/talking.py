"""What the conversation tests of each language share."""

import timereader


def open_question(text, zone, *, locale, now):
    chat = timereader.Conversation(zone=zone, locale=locale)
    assert chat.read(text, now=now).status == "ask"
    return chat


def settled_start(turn):
    assert turn.status == "resolved"
    return turn.mentions[0].value.start
