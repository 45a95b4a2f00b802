"""Documents with anchors of their own, events with no tense, and the window of a question."""

import re
from datetime import timedelta

import pytest

from timereader import annotate
from timereader._core.limits import MAX_TEXT
from timereader.memory import events, query_window, render

NOW = "2026-06-10T10:00:00-04:00"  # a Wednesday
ZONE = "America/New_York"
# In these, {…} is the note that must be added there. No other may be.
DOCUMENTS = {
    "stamps": "[Mon 2023-05-08 13:56 EDT] I fell yesterday{2023-05-07}.\nIt hurt 2 hours ago{2023-05-08 11:56}. "
    "[Fri 2023-06-02 09:00 EDT] I fly tomorrow{2023-06-03}.",
    "a stamp from elsewhere": "[Tue 2023-05-09 01:00 JST] I landed yesterday{2023-05-08}.",
    "a stamp in UTC": "[Tue 2023-05-09 01:00 UTC, zone unknown] I landed yesterday{2023-05-07}.",
    "a clock line": "Current time: 2023-05-08 13:56\nI fell yesterday{2023-05-07}.",
    "headings": "Copied today{2026-06-10}.\n\n## 2023-05-08\nI fell yesterday{2023-05-07}.\n### Plans\n"
    "Rest tomorrow{2023-05-09}.\n"
    "## Friday, June 2, 2023 — review\nI left last month{2023-05}.",
    "an undated heading after a dated one": "## May 8, 2023\nI fell yesterday{2023-05-07}.\n## Ideas\n"
    "Call tomorrow.\n## More\nOr today.",
    "a title with no date": "# Budget 2024\nI paid yesterday{2026-06-09}.",
    "a plan's heading": "# Plans for June 20\nI booked it yesterday{2026-06-09}.",
    "a plan further off": "# Plans for August 20\nAugust 20 at 3pm: dentist, booked yesterday{2026-06-09}.",
    "a heading about a day": "# Wedding on June 4, 2019\nTomorrow is a party.",
    "a heading of last year or the next": "## August 20\nI fell yesterday.",
    "numbered headings": "## 3.2 Setup\n3/4\nMixed yesterday{2026-06-09}.\n## 1.10.23\nShips tomorrow{2026-06-11}.",
    "notes of a day": "# Notes from June 3\nI booked it yesterday{2026-06-02}.",
    "a month's heading": "## May 2023\nI fell yesterday.",
    "a year above": "# 2022\n## Dec 30\nSnow yesterday{2022-12-29}.\n## Jan 2\nThaw today{2023-01-02}.",
    "a weekday that does not fit": "## Monday, May 8\nI fell yesterday.",
    "bold and underlined": "**8 May 2023**\nRain today{2023-05-08}.\n\nMay 10, 2023\n------\nSun today{2023-05-10}.",
    "bare dates over headings": "May 8, 2023\n## Tasks\nGo today{2023-05-08}.\n\nMay 9, 2023\n## Tasks\n"
    "Go today{2023-05-09}.",
    "a plain title": "Meeting notes – May 8, 2023\nWe shipped yesterday{2023-05-07}.",
    "front matter": "---\ntitle: Retro\ndate: 2023-05-08\n---\n# Retro\nWe shipped yesterday{2023-05-07}.",
    "a mail": "From: a@example.com\nSubject: Lunch tomorrow{2023-05-10}\nDate: Tue, 09 May 2023 01:30:00 +0900\n\n"
    "I arrived yesterday{2023-05-08}.",
    "a quoted mail": "Fine, I sent it today{2026-06-10}.\n\nOn Mon, May 8, 2023 at 1:56 PM A <a@example.com> wrote:\n"
    "> Send it tomorrow{2023-05-09}.\n>> I asked yesterday.\n\nMore tomorrow{2026-06-11}.",
    "a forwarded mail": "See below today{2026-06-10}.\n-----Original Message-----\nFrom: A\n"
    "Sent: Monday, May 8, 2023 1:56 PM\n\n"
    "It broke yesterday{2023-05-07}.",
    "an invitation": "Party!\nDate: June 20, 2026\nI bought the cake yesterday{2026-06-09}.",
    "a date of something else": "Deadline: May 8, 2026\nI missed it, and heard yesterday{2026-06-09}.",
    "an export whose order shows later": "[08/05/2023, 13:56:02] A: I fell yesterday{2023-05-07}\n"
    "and today{2023-05-08}\n"
    "[25/05/2023, 09:00:00] B: come tomorrow{2023-05-26}",
    "an export in the locale's order": "5/8/23, 1:56 PM - A: I fell yesterday{2023-05-07}",
    "names before times": "A — 05/08/2023 1:56 PM\nI fell yesterday{2023-05-07}\n"
    "B [2023-05-20 09:00]: come tomorrow{2023-05-21}",
    "a session": "Session 3 (1:56 pm on 8 May, 2023)\nA: I went yesterday{2023-05-07}.",
    "a log in UTC": "2023-05-09T01:00:00Z user: I fell yesterday{2023-05-07}",
    "a rendered block": "- [2023-05-08] I fell yesterday{2023-05-07}.\n- Started a diet yesterday\n"
    "- [2023-06-20] Off tomorrow{2023-06-21}.",
    "dated items": "- 2023-05-08: fell yesterday{2023-05-07}\n  and today{2023-05-08}\n\n"
    "I wrote this today{2026-06-10}.",
    "a plan in a list": "- 2026-06-20: dentist, booked yesterday{2026-06-09}",
    "code": "```\n# 2023-05-08\n```\nI ran it yesterday{2026-06-09}.",
    "quotations": 'She once said "see you tomorrow", and I left today{2026-06-10}.\n> Back next week',
    "a quotation's day": 'On May 3 she wrote "I left yesterday{2026-05-02} and return tomorrow{2026-05-04}".',
    "a title in quotes": 'Yesterday{2026-06-09} I watched "Tomorrow Never Dies".',
    "all in quotes": '"I fell yesterday{2026-06-09}."',
    "a story": "We flew on May 3, 2019. The next day{2019-05-04} we swam, and two years later{2021} we moved.",
    "a story with no day": "We flew to Rome. The next day we swam. The next week we came home.",
    "a story's day too far back": "We met on May 3, 2019. Then came the move. It was hard. The next day I quit.",
    "a story under a heading": "## 2023-05-08\nI remembered the trip. The next day we swam.",
}
IN_OTHER_LANGUAGES = {
    "de": "Am 08.05.2023 um 13:56 schrieb A:\n> Ich war gestern{2023-05-07} da.\n\nEr sagte oft „bis morgen“.",
    "es": "## 8 de mayo de 2023\nAyer{2023-05-07} fui al médico. Al día siguiente{2023-05-08} volví.",
    "fr": "De : a@example.com\nEnvoyé : lundi 8 mai 2023 13:56\n\nJe suis arrivé hier{2023-05-07}.",
    "it": "08/05/23, 13:56 - A: sono arrivato ieri{2023-05-07}",
    "pt": "**8 de maio de 2023**\nCheguei ontem{2023-05-07}.",
    "nl": "Van: a@example.com\nDate: Mon, 08 May 2023 13:56:00 +0200\n\nIk kwam gisteren{2023-05-07} aan.",
    "ja": "2023/05/08(月)\n13:56 A 昨日{2023-05-07}着いた。「明日行く」という題だ。",
    "zh": "# 2023年5月8日 星期一\n我昨天{2023-05-07}到了。",
}


@pytest.mark.parametrize(
    ("locale", "marked"),
    [*(("en-US", each) for each in DOCUMENTS.values()), *IN_OTHER_LANGUAGES.items()],
    ids=[*DOCUMENTS, *IN_OTHER_LANGUAGES],
)
@pytest.mark.parametrize("line_break", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_words_count_from_their_own_anchor(locale, marked, line_break):
    marked = marked.replace("\n", line_break)
    text, dated = re.sub(r"\{.*?\}", "", marked), re.sub(r"\{(.*?)\}", r" [\1]", marked)
    assert annotate(text, NOW, ZONE, locale) == dated
    assert annotate(dated, NOW, ZONE, locale) == dated


def days(event):
    last = event.end and (event.end - timedelta(seconds=1)).date()
    return f"{event.start.date() if event.start else ''}..{last or ''}"


def test_events_and_blocks_use_the_anchors_too():
    text = "## Monday – May 8, 2023\nI fell yesterday."
    fell = events(text, NOW, ZONE)[-1]
    assert (text[slice(*fell.span)], days(fell)) == ("yesterday", "2023-05-07..2023-05-07")
    assert render([{"text": text, "timestamp": NOW}], ZONE).endswith("yesterday [2023-05-07].")


def test_a_document_at_the_limit_is_dated_to_its_end():
    entry = "[Mon 2023-05-08 13:56 EDT] I fell yesterday.\n## June 2, 2023\nBetter today.\n"
    count = MAX_TEXT // len(entry)
    dated = annotate(entry * count, NOW, ZONE)
    assert (dated.count("yesterday [2023-05-07]"), dated.count("today [2023-06-02]")) == (count, count)


@pytest.mark.parametrize(
    ("locale", "text", "windows"),
    [
        ("en", "Dentist on Friday", ["2026-06-12..2026-06-12"]),
        ("en", "Dentist Monday at 3pm", ["2026-06-15..2026-06-15"]),
        ("en", "the lease ends in March", ["2027-03-01..2027-03-31"]),
        ("en", "Invoice of June 3", ["2026-06-03..2026-06-03"]),
        ("en", "I moved in March, and it was cold", ["2026-03-01..2026-03-31"]),
        ("en", "Friday is my favourite. I love summer. Gym every Monday.", []),
        ("de", "Zahnarzt am Freitag", ["2026-06-12..2026-06-12"]),
        ("es", "El contrato termina en marzo", ["2027-03-01..2027-03-31"]),
        ("fr", "Dentiste vendredi", ["2026-06-12..2026-06-12"]),
        ("it", "Dentista venerdì", ["2026-06-12..2026-06-12"]),
        ("pt", "O contrato termina em março", ["2027-03-01..2027-03-31"]),
        ("nl", "Tandarts op vrijdag", ["2026-06-12..2026-06-12"]),
        ("ja", "金曜日に歯医者", ["2026-06-12..2026-06-12"]),
        ("zh", "周五看牙医", ["2026-06-12..2026-06-12"]),
    ],
)
def test_an_event_with_no_tense_lies_ahead_and_gets_no_note(locale, text, windows):
    assert list(map(days, events(text, NOW, ZONE, locale))) == windows
    assert annotate(text, NOW, ZONE, locale) == text


AHEAD, BACK, RECENTLY = "2026-06-12..2026-06-12", "2026-06-05..2026-06-05", "2026-05-11..2026-06-10"


@pytest.mark.parametrize(
    ("locale", "question", "window"),
    [
        ("en-US", "When is my dentist appointment on Friday?", AHEAD),
        ("en-US", "What do I have on Friday at 3pm?", AHEAD),
        ("en-US", "what did I say on Friday?", BACK),
        ("en-US", "Can you find my notes from Friday?", BACK),
        ("en-US", "Friday standup", "2026-06-05..2026-06-12"),
        ("en-US", "What did I say on Wednesday?", "2026-06-03..2026-06-10"),
        ("en-US", "What happened in March?", "2026-03-01..2026-03-31"),
        ("en-US", "What is due in March?", "2027-03-01..2027-03-31"),
        ("en-US", "What did I eat yesterday?", "2026-06-09..2026-06-09"),
        ("en-US", "What did we decide last week?", "2026-05-31..2026-06-06"),
        ("en-US", "Who called three days ago?", "2026-06-07..2026-06-07"),
        ("en-US", "What did I read three weeks ago?", "2026-05-16..2026-05-24"),
        ("en-US", "What did I read about three weeks ago?", "2026-05-13..2026-05-27"),
        ("en-US", "Who called a few days ago?", "2026-06-05..2026-06-09"),
        ("en-US", "What did I buy in the last few weeks?", "2026-05-13..2026-06-10"),
        ("en-US", "What did I say before 2025?", "..2024-12-31"),
        ("en-US", "Did I run on Monday or yesterday?", "2026-06-08..2026-06-09"),
        ("en-US", "What have I been reading recently?", RECENTLY),
        ("en-US", "Who did I meet not long ago?", RECENTLY),
        ("en-US", "What did I mention the other day?", "2026-05-27..2026-06-09"),
        ("en-US", "What did I say a while ago?", "2025-06-10..2026-06-03"),
        ("en-US", "Anything coming up soon?", "2026-06-10..2026-07-10"),
        ("en-US", "What is my dog's name?", None),
        ("en-US", "What is my most recent address?", None),
        ("en-US", "How long ago did I move?", None),
        ("en-US", "Where do I live now?", None),
        ("en-US", "What do I do every Friday at 3pm for two hours?", None),
        ("en-US", "What did I say yesterday around the second standup?", None),
        ("en-US", "What happened the next day?", None),
        ("en-US", "", None),
        ("de", "Wann ist mein Termin am Freitag?", AHEAD),
        ("de", "Was habe ich am Freitag gesagt?", BACK),
        ("de", "Was habe ich kürzlich gelesen?", RECENTLY),
        ("es", "¿A qué hora es mi cita del viernes?", AHEAD),
        ("es", "¿Qué dije el viernes?", BACK),
        ("es", "¿Qué he leído últimamente?", RECENTLY),
        ("fr", "À quelle heure est mon rendez-vous vendredi ?", AHEAD),
        ("fr", "Qu'est-ce que j'ai dit vendredi ?", BACK),
        ("fr", "Qu'ai-je lu récemment ?", RECENTLY),
        ("it", "Cosa ho in programma venerdì?", AHEAD),
        ("it", "Cosa ho detto venerdì?", BACK),
        ("it", "Cosa ho letto di recente?", RECENTLY),
        ("pt", "O que tenho na sexta-feira?", AHEAD),
        ("pt", "O que eu disse na sexta-feira?", BACK),
        ("pt", "O que li recentemente?", RECENTLY),
        ("nl", "Hoe laat is mijn afspraak op vrijdag?", AHEAD),
        ("nl", "Wat zei ik vrijdag?", BACK),
        ("nl", "Wat heb ik onlangs gelezen?", RECENTLY),
        ("ja", "金曜日の予定は？", AHEAD),
        ("ja", "金曜日に何を話した？", BACK),
        ("ja", "最近何を読んだ？", RECENTLY),
        ("zh", "周五有什么安排？", AHEAD),
        ("zh", "我周五说了什么？", BACK),
        ("zh", "我最近读了什么？", RECENTLY),
        ("zh", "我最近三天读了什么？", "2026-06-07..2026-06-10"),
    ],
)
def test_the_window_of_a_question(locale, question, window):
    found = query_window(question, now=NOW, zone=ZONE, locale=locale)
    assert (found and days(found)) == window
    assert found is None or question[slice(*found.span)] == found.quote


def test_a_question_finds_the_memory_that_it_is_about():
    (dentist,) = events("Dentist on Friday", "2026-06-08T09:00:00-04:00", ZONE)
    ahead, back = (query_window(each, NOW, ZONE) for each in ("What is on Friday?", "What did I do on Friday?"))
    assert (dentist.overlaps(ahead.start, ahead.end), dentist.overlaps(back.start, back.end)) == (True, False)


def test_a_question_is_not_filtered_by_a_guessed_zone():
    assert query_window("What did I say yesterday?", NOW) is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"question": None}, "question must be a str"), ({"zone": "PST"}, "IANA"), ({"policy": "history"}, "policy")],
)
def test_a_mistake_in_a_query_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        query_window(**{"question": "yesterday", "now": NOW, "zone": ZONE} | options)
