"""What holds for every input. Set HYPOTHESIS_PROFILE=long for a deep run."""

import locale as host_locale
import time
from datetime import UTC, datetime, timedelta

import pytest
from babel import dates
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from timereader import Conversation, Policy, read
from timereader._core import zones
from timereader._core.locale import cldr, parse_locale
from timereader._read.grammar.loading import languages, load_language

NOW = datetime(2026, 6, 10, 14, tzinfo=UTC)
LOCALES = [*sorted(languages()), "en-US", "en-GB", "en-IN", "es-MX", "pt-PT", "pt-BR", "de-CH", "fr-CA", "zh-TW"]
locales = st.sampled_from(LOCALES)
zone_names = st.sampled_from(sorted(zones.places()))
presets = st.sampled_from(["careful", "booking", "history", "unattended"])
instants = st.datetimes(datetime(1971, 1, 1), datetime(2080, 1, 1), timezones=st.just(UTC))
DAYS = [
    "",
    "tomorrow",
    "Friday",
    "next Friday",
    "3/4",
    "04/07/27",
    "the 31st",
    "Feb 29",
    "Monday 17 June",
    "Thanksgiving",
    "next week",
    "that day",
    "every Tuesday",
    "1 November 2026",
    "14 March 2027",
]
TIMES = [
    "",
    "at 7",
    "at 1:30",
    "at 2:30am",
    "from 9 to 5",
    "at midnight",
    "evening",
    "at 4pm IST",
    "at 9 PST",
    "after 3",
    "after the call",
]
phrases = st.tuples(st.sampled_from(DAYS), st.sampled_from(TIMES)).map(" ".join).map(str.strip).filter(bool)
replies = (
    st.sampled_from(
        [
            "1",
            "2",
            "3",
            "pm",
            "yes",
            "no",
            "April",
            "Lisbon",
            "US",
            "it's 3pm here",
            "2027",
            "1 always",
            "never mind",
            "?",
        ]
    )
    | phrases
)


@st.composite
def texts_in_a_locale(draw):
    """Any Unicode, mixed with the language's own words so that the grammar is reached."""
    locale = draw(locales)
    grammar = load_language(parse_locale(locale)).grammar
    words = st.sampled_from(sorted(grammar.triggers)) | st.sampled_from(
        sorted(w for w in grammar.spellings if len(w) < 5)
    )
    pieces = (
        words
        | st.integers(0, 40).map(str)
        | st.sampled_from([":", "/", "-", ".", "2026"])
        | st.text(st.characters(), max_size=3)
    )
    return draw(st.sampled_from([" ", ""])).join(draw(st.lists(pieces, max_size=10))), locale


@given(texts_in_a_locale(), st.none() | zone_names, presets, instants)
def test_no_text_raises_and_each_quote_is_its_span(text_and_locale, zone, policy, now):
    text, locale = text_and_locale
    turn = read(text, now=now, zone=zone, locale=locale, policy=policy)
    assert all(text[slice(*mention.span)] == mention.quote for mention in turn.mentions)
    assert type(turn).model_validate_json(turn.model_dump_json()) == turn


@pytest.mark.parametrize("locale", LOCALES)
@given(instant=instants, width=st.sampled_from(["short", "medium", "long", "full"]))
def test_an_instant_that_babel_formats_reads_back(locale, instant, width):
    instant, names = instant.replace(second=0, microsecond=0), cldr(parse_locale(locale))
    text = f"{dates.format_date(instant, width, names)} {dates.format_time(instant, 'short', locale=names)}"
    # A two-digit year is read against the present.
    turn = read(text, now=instant - timedelta(days=400), zone="UTC", locale=locale)
    assert instant in [value.start for mention in turn.mentions for value in mention.candidates], text


@given(phrases, presets, instants, st.sampled_from(["Pacific/Apia", "America/St_Johns"]), phrases)
def test_results_depend_on_neither_the_host_nor_earlier_calls(text, policy, now, host_zone, other):
    settings = {"now": now, "zone": "Europe/Berlin", "policy": policy}
    expected = read(text, **settings)
    before = host_locale.setlocale(host_locale.LC_ALL)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"TZ": host_zone, "LANG": "tr_TR.UTF-8", "LC_ALL": "ar_EG.UTF-8"}.items():
            patch.setenv(name, value)
        time.tzset()
        host_locale.setlocale(host_locale.LC_ALL, "C")
        read(other, now=NOW, zone="Asia/Tokyo", locale="en-GB")
        actual = read(text, **settings)
    time.tzset()
    host_locale.setlocale(host_locale.LC_ALL, before)
    assert actual == expected


@given(
    phrases,
    presets,
    st.sampled_from(["please: ", "Kindly ping Robin, ", "🙂 ok. "]),
    st.sampled_from([".", ", thanks", "! Cheers"]),
)
def test_neutral_words_around_a_phrase_change_nothing(text, policy, before, after):
    def found(message):
        return [(m.quote, m.status, m.candidates) for m in read(message, now=NOW, zone="UTC", policy=policy).mentions]

    assert found(before + text + after) == found(text)


@given(phrases, presets, instants, zone_names)
def test_a_policy_only_removes_candidates_and_records_each_removal(text, policy, now, zone):
    def left_and_removed(policy):
        for mention in read(text, now=now, zone=zone, locale="en-US", policy=policy).mentions:
            left = {
                v.rrule or "/".join(e.isoformat() if e else ".." for e in (v.start, v.end)) for v in mention.candidates
            }
            yield mention.reason, left | {removed for each in mention.assumed for removed in each.removed}

    for (reason, everything), (_, accounted_for) in zip(
        left_and_removed(Policy()), left_and_removed(policy), strict=True
    ):
        assert accounted_for == everything or reason == "vague"


@given(phrases, presets, instants, st.data())
def test_every_offered_choice_is_accepted_and_questions_end(text, policy, now, data):
    chat = Conversation(zone="America/New_York", policy=policy)
    turn = chat.read(text, now=now)
    for _ in range(8):
        if not (turn.ask and turn.ask.choices):
            break
        labels = [choice.label for choice in turn.ask.choices]
        assert len(set(labels)) == len(labels)
        choice = data.draw(st.sampled_from(turn.ask.choices))
        turn = chat.answer(data.draw(st.sampled_from([choice.id, choice.label])))
        assert turn.ask is None or turn.ask.refused is None
    assert turn.ask is None or turn.ask.about == "unreadable"


class SavingChangesNothing(RuleBasedStateMachine):
    """One conversation is never saved; its twin is saved and loaded at will."""

    @initialize(zone=st.sampled_from([None, "America/New_York"]), policy=presets)
    def start(self, zone, policy):
        self.kept, self.twin = Conversation(zone=zone, policy=policy), Conversation(zone=zone, policy=policy)

    @rule(text=phrases, now=instants)
    def read(self, text, now):
        assert self.kept.read(text, now=now) == self.twin.read(text, now=now)

    @precondition(lambda self: self.kept.turn and self.kept.turn.ask)
    @rule(reply=replies, now=st.none() | instants)
    def answer(self, reply, now):
        assert self.kept.answer(reply, now=now) == self.twin.answer(reply, now=now)

    @rule()
    def save_and_load(self):
        self.twin = Conversation.loads(self.twin.dumps())
        assert (self.twin.turn, self.twin.dumps()) == (self.kept.turn, self.kept.dumps())


TestSavingChangesNothing = SavingChangesNothing.TestCase
