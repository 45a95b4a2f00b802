"""Whole conversations in Chinese."""

import pytest

import timereader

NOW = "2026-06-10T10:00:00+08:00"


def asked(text, locale="zh-CN", zone="Asia/Shanghai", policy="careful"):
    chat = timereader.Conversation(locale=locale, zone=zone, policy=policy)
    return chat, chat.read(text, now=NOW)


def start(turn):
    assert turn.status == "resolved"
    return f"{turn.mentions[0].value.start:%Y-%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("locale", "text", "zone_question", "place", "zone", "question"),
    [
        ("zh-CN", "明天7点叫我", "哪个时区", "北京时间", "Asia/Shanghai", "“明天7点”是早上还是晚上？"),
        ("zh-TW", "明天7點叫我", "哪個時區", "我在臺中", "Asia/Taipei", "「明天7點」是早上還是晚上？"),
        ("zh-HK", "聽日7點叫我", "哪個時區", "我喺香港", "Asia/Hong_Kong", "「聽日7點」是早上還是晚上？"),
    ],
)  # fmt: skip
def test_from_unknown_zone_to_settled_time(locale, text, zone_question, place, zone, question):
    chat, turn = asked(text, locale, zone=None)
    assert zone_question in turn.ask.question
    turn = chat.answer(place)
    assert (turn.clock.zone, turn.ask.question) == (zone, question)
    assert turn.ask.choices[0].label.startswith("2026年6月11日")
    assert start(chat.answer("晚上")) == "2026-06-11 19:00"


@pytest.mark.parametrize(
    ("reply", "zone"),
    [
        ("深圳", "Asia/Shanghai"),
        ("中国", "Asia/Shanghai"),
        ("不在北京，在纽约", "America/New_York"),
        ("雪梨", "Australia/Sydney"),
        ("东八区", "UTC+08:00"),
        ("我这边现在上午10点", "UTC+08:00"),
    ],
)
def test_zone_answers(reply, zone):
    chat, _ = asked("明天下午3点", zone=None)
    assert chat.answer(reply).clock.zone == zone


@pytest.mark.parametrize(
    ("text", "reply", "settled"),
    [
        ("明天7点", "早上", "2026-06-11 07:00"),
        ("明天7点", "第二个", "2026-06-11 19:00"),
        ("明天7点", "后者", "2026-06-11 19:00"),
        ("3月5日", "明年", "2027-03-05 00:00"),
        ("周五", "上周", "2026-06-05 00:00"),
        ("4/7/2027", "日在前", "2027-07-04 00:00"),
        ("农历八月十五", "2026年9月25日", "2026-09-25 00:00"),
        ("明天下班后", "下午6点", "2026-06-11 18:00"),
        ("2026年六月十八", "对", "2026-06-18 00:00"),
    ],
)
def test_answers(text, reply, settled):
    chat, _ = asked(text)
    assert start(chat.answer(reply)) == settled


@pytest.mark.parametrize("reply", ["是农历", "不太对", "你好"])
def test_a_date_that_may_be_lunar_needs_a_yes(reply):
    chat, _ = asked("2026年六月十八")
    assert chat.answer(reply).status == "ask"


def test_a_bad_answer_is_refused_in_chinese_and_the_question_can_be_dropped():
    chat, _ = asked("明天7点")
    assert chat.answer("等一下").ask.refused.reason == "我没看懂这个回答。"
    assert chat.answer("算了").status == "none"


@pytest.mark.parametrize(
    ("text", "settled"),
    [
        ("改成周五", "2026-06-12 15:00"),
        ("要不后天吧", "2026-06-12 15:00"),
        ("推迟一小时", "2026-06-11 16:00"),
        ("下周同一时间", "2026-06-18 15:00"),
        ("第二天早上8点", "2026-06-12 08:00"),
    ],
)
def test_follow_ups(text, settled):
    chat, _ = asked("明天下午3点开会", policy="booking")
    assert start(chat.read(text, now=NOW)) == settled
