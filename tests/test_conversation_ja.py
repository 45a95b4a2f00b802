"""Whole conversations in Japanese."""

import pytest

import timereader

NOW = "2026-06-10T10:00:00+09:00"


def answered(text, reply, zone="Asia/Tokyo"):
    chat = timereader.Conversation(zone=zone, locale="ja-JP")
    assert chat.read(text, now=NOW).status == "ask"
    return chat.answer(reply)


def test_from_unknown_zone_to_settled_time():
    chat = timereader.Conversation(locale="ja-JP")
    turn = chat.read("明日の7時に予約したいです", now=NOW)
    assert turn.ask.question == "どのタイムゾーンにいらっしゃいますか？都市名でもかまいません。"

    turn = chat.answer("大阪に住んでいます")
    assert turn.clock.zone == "Asia/Tokyo"
    assert turn.ask.question == "「明日の7時」は朝と夜のどちらですか？"
    assert all(choice.label.startswith("2026年6月11日") for choice in turn.ask.choices)

    turn = chat.answer("夜です")
    assert turn.mentions[0].value.start.isoformat() == "2026-06-11T19:00:00+09:00"

    turn = chat.read("やっぱり20時に変更してください", now=NOW)
    assert turn.mentions[0].value.start.isoformat() == "2026-06-11T20:00:00+09:00"


@pytest.mark.parametrize(
    ("reply", "zone"),
    [
        ("東京", "Asia/Tokyo"),
        ("日本時間です", "Asia/Tokyo"),
        ("ハワイです", "Pacific/Honolulu"),
        ("ミュンヘン", "Europe/Berlin"),
        ("東京じゃなくてロンドン", "Europe/London"),
        ("こっちは今午前10時です", "UTC+09:00"),
    ],
)
def test_zone_answers(reply, zone):
    assert answered("明日の15時", reply, zone=None).clock.zone == zone


@pytest.mark.parametrize(
    ("text", "reply", "start"),
    [
        ("明日の7時", "朝", "2026-06-11T07:00"),
        ("明日の7時", "ごご", "2026-06-11T19:00"),
        ("明日の7時", "２番目", "2026-06-11T19:00"),
        ("明日の7時", "遅い方", "2026-06-11T19:00"),
        ("明日の7時", "午前じゃなくて午後", "2026-06-11T19:00"),
        ("明日の7時", "それじゃない、午後", "2026-06-11T19:00"),
        ("2月12日", "令和9年", "2027-02-12T00:00"),
        ("金曜日", "先週の", "2026-06-05T00:00"),
        ("3/4/2027", "月が先", "2027-03-04T00:00"),
        ("翌日", "はい", "2026-06-11T00:00"),
        ("会議の2時間前", "明日の13時", "2026-06-11T13:00"),
    ],
)
def test_time_answers(text, reply, start):
    assert answered(text, reply).mentions[0].value.start.isoformat() == f"{start}:00+09:00"


@pytest.mark.parametrize(
    ("text", "reply"),
    [("明日の7時", "朝じゃない"), ("明日の7時", "わからない"), ("翌日", "いいえ"), ("翌日", "それはいつ？")],
)
def test_answers_that_settle_nothing(text, reply):
    assert answered(text, reply).status == "ask"


def test_always_is_remembered():
    chat = timereader.Conversation(zone="Asia/Tokyo", locale="ja-JP")
    chat.read("3/4/2027", now=NOW)
    chat.answer("いつも月が先")
    assert chat.read("5/6/2027", now=NOW).mentions[0].value.start.month == 5


def test_never_mind():
    assert answered("明日の7時", "もういいです").status == "none"
