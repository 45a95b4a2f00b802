"""Questions, answers and follow-ups in English."""

import pytest
from notation import spell_turn

from timereader import Conversation, read

NOW = "2026-06-10T10:00:00-04:00"
NY = "America/New_York"


def talk(*lines, policy="careful", now=NOW, **settings):
    """Each line answers the open question if there is one, and is a new message otherwise."""
    chat, turn = Conversation(zone=NY, policy=policy, **{"locale": "en-US"} | settings), None
    for line in lines:
        turn = chat.answer(line) if turn and turn.ask else chat.read(line, now=now)
    return turn


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["tomorrow at 7", "2"], "2026-06-11 19:00"),
        (["tomorrow at 7", " ２. "], "2026-06-11 19:00"),
        (["tomorrow at 7", "the second one"], "2026-06-11 19:00"),
        (["tomorrow at 7", "the former"], "2026-06-11 07:00"),
        (["tomorrow at 7", "Thu, Jun 11, 2026, 7:00 PM EDT"], "2026-06-11 19:00"),
        (["tomorrow at 7", "PM"], "2026-06-11 19:00"),
        (["tomorrow at 7", "in the evening"], "2026-06-11 19:00"),
        (["tomorrow at 7", "morning please"], "2026-06-11 07:00"),
        (["tomorrow at 7", "not the morning"], "2026-06-11 19:00"),
        (["tomorrow at 7", "not in the morning"], "2026-06-11 19:00"),
        (["tomorrow at 7", "I am thinking evening"], "2026-06-11 19:00"),
        (["tomorrow at 7", "I meant the evening one, thanks"], "2026-06-11 19:00"),
        (["tomorrow at 7", "anything but the morning"], "2026-06-11 19:00"),
        (["tomorrow at 7", "the first"], "2026-06-11 07:00"),
        (["tomorrow at 7", "actually 8", "pm"], "2026-06-11 20:00"),
        (["tomorrow at 7", "tonight"], "2026-06-10 19:00"),
        (["tomorrow at 7", "evening, London time"], "2026-06-11 14:00"),
        (["tomorrow at 7", "evening but on 15 June 2026"], "2026-06-15 19:00"),
        (["tomorrow at 7 for 2 hours", "8pm"], "2026-06-11 20:00..2026-06-11 22:00"),
        (["by tomorrow at 5", "6pm"], "..2026-06-11 18:00"),
        (
            ["every Tuesday at 9", "actually Friday", "am"],
            "FREQ=WEEKLY;BYDAY=FR;BYHOUR=9;BYMINUTE=0 from 2026-06-12 09:00",
        ),
        (["12 June 2026 at midnight", "Friday night"], "2026-06-13 00:00"),
        (["3 July 2026 3pm PST", "PST"], "2026-07-03 19:00"),
        (["Monday 17 June 2026", "the date"], "2026-06-17"),
        (["February 12", "the one that just passed"], "2026-02-12"),
        (["February 12", "in two years"], "2028-02-12"),
        (["tomorrow at 7", "pm, but the day after"], "2026-06-12 19:00"),
        (["next Friday", "19"], "2026-06-19"),
        (["tomorrow at 7", "19:00"], "2026-06-11 19:00"),
        (["tomorrow at 7", "the later one"], "2026-06-11 19:00"),
        (["tomorrow at 7", "8pm"], "2026-06-11 20:00"),
        (["tomorrow at 7", "no, 15 June 2026", "pm"], "2026-06-15 19:00"),
        (["tomorrow at 7", "actually Friday 3pm", "this week"], "2026-06-12 15:00"),
        (["04/07/2027", "April"], "2027-04-07"),
        (["04/07/2027", "not April"], "2027-07-04"),
        (["04/07/2027", "day first"], "2027-07-04"),
        (["04/07/2027", "the Sunday"], "2027-07-04"),
        (["04/07/2027", "the 7th"], "2027-04-07"),
        (["04/07/2027", "April 7 at 3pm"], "2027-04-07 15:00"),
        (["February 12", "next year"], "2027-02-12"),
        (["February 12", "this year"], "2026-02-12"),
        (["February 12", "2029"], "2029-02-12"),
        (["Friday", "the coming one"], "2026-06-12"),
        (["next Friday", "next week"], "2026-06-19"),
        (["next Friday", "the 12th"], "2026-06-12"),
        (["3/4 at 7", "April", "next year", "pm"], "2027-04-03 19:00"),
        (["3/4 at 7", "April next year in the evening"], "2027-04-03 19:00"),
        (["15 June 2026 at 4pm IST", "India"], "2026-06-15 06:30"),
        (["yesterday around the second standup", "10:30am"], "2026-06-09 10:30"),
        (["yesterday around the second standup", "yesterday"], "2026-06-09"),
        (["yesterday around the second standup", "yes"], "unreadable partial"),
        (["tomorrow at 25:70", "3pm"], "2026-06-11 15:00"),
        (["31 February 2027 at 3pm", "28 February 2027"], "2027-02-28 15:00"),
        (["two days after the release", "20 June 2026"], "2026-06-20"),
        (["remind me in 20", "yes"], "2026-06-10 10:20"),
        (["remind me in 20", "no", "in 20 days"], "2026-06-30"),
        (
            ["every other Tuesday at 9", "am"],
            "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU;BYHOUR=9;BYMINUTE=0 from 2026-06-16 09:00",
        ),
        (["tomorrow at 7", "never mind"], "none"),
    ],
)
def test_answers_as_people_give_them(lines, expected):
    assert spell_turn(talk(*lines)) == expected


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ("bananas", "not_understood"),
        ("", "not_understood"),
        ("5", "no_such_choice"),
        ("yes", "still_open"),
        ("tomorrow", "still_open"),
        ("no", "none_of_these"),
        ("not sure", "not_understood"),
        ("I am", "not_understood"),
        ("wait a second", "not_understood"),
        ("0", "not_understood"),
        ("30 February", "no_such_date"),
        ("from 20 June 2026 to 15 June 2026", "end_before_start"),
        ("14 March 2027 at 2:30am", "skipped_time"),
    ],
)
def test_a_bad_answer_brings_the_same_question_back_with_its_reason(reply, code):
    first, again = talk("tomorrow at 7").ask, talk("tomorrow at 7", reply).ask
    assert again.refused.code == code
    assert again.model_copy(update={"refused": None}) == first
    assert talk("tomorrow at 7", reply, "pm").status == "resolved"


def test_four_candidates_or_fewer_are_offered_whole_with_weekday_and_zone():
    assert [choice.label for choice in talk("Friday at 7").ask.choices] == [
        "Fri, Jun 12, 2026, 7:00 AM EDT",
        "Fri, Jun 12, 2026, 7:00 PM EDT",
        "Fri, Jun 5, 2026, 7:00 AM EDT",
        "Fri, Jun 5, 2026, 7:00 PM EDT",
    ]


def test_more_candidates_get_one_narrower_question():
    ask = talk("3/4 at 7").ask
    assert (ask.about, [choice.label for choice in ask.choices]) == ("date_order", ["March 4", "April 3"])


def test_a_date_order_is_remembered_only_on_request():
    assert "always" in talk("04/07/2027").ask.question
    assert talk("04/07/2027", "July", "05/06/2027").ask.about == "date_order"
    turn = talk("04/07/2027", "July, always", "05/06/2027")
    assert (spell_turn(turn), turn.mentions[0].assumed[0].rule) == ("2027-06-05", "remembered")


def test_one_answer_serves_the_whole_message():
    assert spell_turn(talk("out 04/07/2027, back 05/08/2027", "July")) == "2027-07-04 ; 2027-08-05"
    turn = talk("Monday and Thursday at 9", "am", policy="booking")
    assert spell_turn(turn) == "2026-06-15 09:00 ; 2026-06-11 09:00"
    assert spell_turn(talk("on March 3, for two, at 7pm", "2027")) == "2027-03-03 ; 2027-03-03 19:00"


def test_separate_times_do_not_share_a_half_of_the_day():
    assert talk("leave tomorrow at 7 and return on 20 June 2026 at 7", "am").ask.mention == 1


def test_a_new_message_drops_the_open_question():
    chat = Conversation(zone=NY)
    chat.read("tomorrow at 7", now=NOW)
    assert chat.read("what is on the menu?", now=NOW).status == "none"
    with pytest.raises(ValueError, match="no open question"):
        chat.answer("pm")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Friday at 3pm", "make it 4pm instead"], "2026-06-12 16:00"),
        (["Friday at 3pm", "thanks!", "how about 5pm?"], "2026-06-12 17:00"),
        (["Friday at 3pm", "make it Monday instead"], "2026-06-15 15:00"),
        (["Friday at 3pm", "same time next week"], "2026-06-19 15:00"),
        (["Friday at 3pm", "same time tomorrow"], "2026-06-11 15:00"),
        (["Friday at 3pm", "the hour before that"], "2026-06-12 14:00..2026-06-12 15:00"),
        (["Friday at 3pm", "an hour later"], "2026-06-12 16:00"),
        (["Friday at 3pm", "make it 30 minutes later"], "2026-06-12 15:30"),
        (["Friday at 3pm", "make it a day later"], "2026-06-13 15:00"),
        (["Friday at 3pm", "move it tomorrow"], "2026-06-11 15:00"),
        (["Friday at 3pm", "that day"], "2026-06-12"),
        (["Friday at 3pm", "the next morning"], "2026-06-13 06:00..2026-06-13 12:00"),
        (["Friday at 3pm PT", "make it 4pm"], "2026-06-12 19:00"),
        (["Friday", "an hour later"], "unreadable vague"),
        (["Friday", "4pm"], "2026-06-12 16:00"),
        (["Friday at 7pm", "7:30pm"], "2026-06-12 19:30"),
        (["Friday afternoon", "4:30"], "2026-06-12 16:30"),
        (["Friday at 3pm", "also remind me to water the plants at 9:15 pm"], "2026-06-10 21:15"),
        (["in on July 3 and out two days later"], "2026-07-03 ; 2026-07-05"),
    ],
)
def test_follow_ups(lines, expected):
    assert spell_turn(talk(*lines, policy="booking")) == expected


@pytest.mark.parametrize("text", ["make it 4pm instead", "same time next week", "the hour before that", "that day"])
def test_with_nothing_to_refer_to_it_asks(text):
    assert talk(text, policy="booking").ask.about == "reference"
    assert read(text, now=NOW, zone=NY).ask.about == "reference"


def test_a_question_quotes_what_was_read_and_what_was_not():
    question = talk("ship it two days after the release").ask.question
    assert "“two days”" in question
    assert "“after the release”" in question


def test_an_app_can_replace_any_sentence_and_a_persons_braces_stay_text():
    turn = talk("yesterday after {quote} {0}", messages={"ask.unreadable.partial": "{{{unread}}}?"})
    assert turn.ask.question == "{after {quote} {0}?"


@pytest.mark.parametrize(
    ("messages", "named"),
    [({"ask.zoen": "Where?"}, "ask.zoen"), ({"ask.year": "{when}?"}, "{when}"), ({"ask.year": "{quote.x}"}, "quote.x")],
)
def test_an_unknown_key_or_placeholder_is_refused_by_name(messages, named):
    with pytest.raises(ValueError, match=named):
        Conversation(messages=messages)


def test_messages_may_be_a_catalog_file(tmp_path):
    path = tmp_path / "own.po"
    path.write_bytes('\ufeffmsgid "ask.meridiem"\r\nmsgstr "Früh oder spät?"\r\n'.encode())
    assert talk("tomorrow at 7", messages=path).ask.question == "Früh oder spät?"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("out on 2 October, back on the 9th", "2026-10-02 ; ask 2026-07-09 or 2026-10-09"),
        ("out on 12 June, back on the 19th", "2026-06-12 ; 2026-06-19"),
        ("out on 20 June, back Monday at 9am", "2026-06-20 ; ask 2026-06-15 09:00 or 2026-06-22 09:00"),
        ("out on 21 December 2027, back on 4 January", "2027-12-21 ; ask 2027-01-04 or 2028-01-04"),
    ],
)
def test_a_barer_date_may_lean_on_the_one_before_it(text, expected):
    assert spell_turn(talk(text, policy="booking")) == expected


@pytest.mark.parametrize(
    ("lines", "offered"),
    [
        (["tomorrow at 7", "morning doesn't work"], "2026-06-11 19:00"),
        (["tomorrow at 7", "mornings are dreadful"], None),
        (["tomorrow at 7", "morning is dreadful"], "2026-06-11 07:00"),
        (["two days after the release", "the release is on 20 June 2026"], "2026-06-20"),
        (["04/07/2027", "May"], "2027-05-01..2027-06-01"),
        (["from 20 June 2026 to 10 June 2026", "25 June 2026"], "2026-06-25"),
    ],
)
def test_a_reply_that_may_be_a_fragment_settles_nothing_unconfirmed(lines, offered):
    turn = talk(*lines)
    assert turn.status == "ask"
    if offered:
        assert (turn.ask.about, spell_turn(turn)) == ("confirm", f"ask {offered}")
        assert spell_turn(talk(*lines, "yes")) == offered


def test_the_letters_tell_a_repeated_hour_apart():
    assert talk("1 November 2026 at 1:30am", "EST").mentions[0].value.start.isoformat() == "2026-11-01T01:30:00-05:00"


def test_a_weekday_does_not_send_a_booking_into_the_past_unasked():
    assert talk("Friday the 15th", policy="booking").ask.about == "confirm"
    assert spell_turn(talk("Friday the 15th", policy="history")) == "2026-05-15"


def test_a_range_never_rolls_over_an_impossible_end():
    assert spell_turn(talk("Feb 28-30", policy="booking")) == "unreadable no_such_date"


def test_a_new_day_moves_the_mention_that_lent_the_old_one():
    turn = talk("20 June 2026, table for three, at 7", "actually 21 June 2026", "pm")
    assert spell_turn(turn) == "2026-06-21 ; 2026-06-21 19:00"


def test_a_year_is_not_asked_again_when_the_day_moves():
    assert spell_turn(talk("Feb 12 at 7", "next year", "make it the 13th", "pm")) == "2027-02-13 19:00"


@pytest.mark.parametrize("reply", ["sure, but not that day", "of course not", "ok wait"])
def test_a_yes_with_a_not_confirms_nothing(reply):
    assert talk("remind me in 20", reply).status == "ask"


def test_a_city_is_understood_in_a_language_with_no_grammar():
    chat = Conversation(locale="uk")
    chat.read("2026-06-12", now=NOW)
    assert chat.answer("Варшава").clock.zone == "Europe/Warsaw"


@pytest.mark.parametrize("reply", ["4", "7", "4 is the month"])
def test_a_bare_number_does_not_say_a_date_order(reply):
    assert talk("04/07/2027", reply).ask.refused is not None


def test_dating_an_event_is_confirmed_against_the_first_words():
    question = talk("two days after the release", "the release is on 20 June 2026").ask.question
    assert question.startswith("By “two days after the release”, do you mean Sat, Jun 20")


@pytest.mark.parametrize(
    ("lines", "about", "choices"),
    [
        (["Friday", "could we maybe meet at 8pm somewhere"], "day", 2),
        (["Friday", "could we maybe meet at 8 somewhere"], "meridiem", 2),
        (["Friday morning", "I could be there at 9 I think"], "day", 2),
        (["July 3 to July 6", "3pm"], "day", 4),
    ],
)
def test_a_question_says_what_is_open_and_offers_nothing_that_was_ruled_out(lines, about, choices):
    ask = talk(*lines, policy="booking").ask
    assert (ask.about, len(ask.choices)) == (about, choices)
    assert not any("…" in choice.label for choice in ask.choices)


@pytest.mark.parametrize(
    ("message", "reply", "saved"),
    [
        ("tomorrow at 7", "in the evening", "in the evening"),
        ("tomorrow at 7", "actually Friday 3pm", "actually Friday 3pm"),
        ("tomorrow at 7", "in the evening, my card is 4111 1111 1111 1111", "in the evening"),
        ("tomorrow at 7", "evening 4111-1111-1111-1111", "evening"),
        ("tomorrow at 7", "pm and write to swordfish@example.com", "pm"),
        ("tomorrow at 7", "8pm, my password is swordfish", "8pm"),
        ("tomorrow at 7", "never mind, my pin is 4111", "never mind"),
        ("tomorrow at 7", "abends, meine Karte ist 4111 1111 1111 1111", "abends"),
        ("tomorrow at 7", "晚上，我的卡号是4111111111111111", "晚上"),
        ("3/4/2027 at 7pm", "April, my password is swordfish", "April"),
    ],
)
def test_only_what_answers_the_question_is_saved(message, reply, saved):
    chat = Conversation(zone="UTC")
    chat.read(message, now="2026-06-10T10:00:00Z")
    assert [answer.reply for answer in chat.answer(reply).answers] == [saved]
    assert "4111" not in chat.dumps() and "swordfish" not in chat.dumps()


def test_only_the_place_is_saved_of_an_answer_to_the_zone_question():
    chat = Conversation()
    chat.read("tomorrow at 7pm", now="2026-06-10T10:00:00Z")
    assert chat.answer("Chicago, and my password is swordfish").answers[0].reply == "Chicago"
    assert "swordfish" not in chat.dumps()


@pytest.mark.parametrize(
    "answer",
    [
        "in the evening, my card is 4111 1111 1111 1111",
        "in the evening 4111 1111 1111 1111",
        "7pm 4111-1111-1111-1111",
        "7pm 4111111111111111",
        "2, and the password is swordfish",
        "actually Friday 3pm, my password is swordfish",
        "晚上，我的卡号是4111111111111111",
    ],
)
def test_an_answer_that_is_observed_leaves_its_other_words_unsaved(answer):
    chat = Conversation(zone="UTC", policy="booking")
    chat.observe("user", "tomorrow at 7", now=NOW)
    assert chat.observe("user", answer, now=NOW).status == "resolved"
    assert "4111" not in chat.dumps() and "swordfish" not in chat.dumps()


@pytest.mark.parametrize("answer", ["*20th sorry, the saturday", "sorry, the 20th, the saturday", "20th, saturday"])
def test_an_answer_keeps_the_day_of_the_month_beside_a_weekday(answer):
    chat = Conversation(zone="UTC", policy="booking")
    chat.read("book the 19th at 7", now="2026-06-10T10:00:00Z")
    chat.answer(answer)
    assert chat.answer("pm").mentions[0].value.start.isoformat() == "2026-06-20T19:00:00+00:00"


def test_a_starred_day_corrects_the_last_message():
    chat = Conversation(zone="UTC", policy="booking")
    chat.observe("user", "book the 19th", now="2026-06-10T10:00:00Z")
    turn = chat.observe("user", "*20th sorry, the saturday", now="2026-06-10T10:00:00Z")
    assert [mention.value.start.day for mention in turn.mentions] == [20]
