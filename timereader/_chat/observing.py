"""Hearing any turn. For the person's, deciding whether it answers the open question or is a new message."""

from dataclasses import replace
from datetime import datetime

from timereader._ask.questions import quotable
from timereader._chat.answering import Answering, after_answer, answered
from timereader._chat.evaluation import evaluate, parser_of
from timereader._chat.messages import hear_message
from timereader._chat.settings import Settings, settings_for
from timereader._chat.state import State
from timereader._chat.steps import Steps
from timereader._clock.clock import read_now
from timereader._core.locale import Locale
from timereader._core.stamps import blank_stamps
from timereader._core.turn import Ask, Turn, Value, Window
from timereader._gate.wording import held_as, without_notes
from timereader._ledger import acts, updates
from timereader._ledger.assistant import MAX_PROSE, assistant_acts
from timereader._ledger.entries import Ledger
from timereader._ledger.failures import is_failure
from timereader._ledger.parser import Moment, Parser
from timereader._ledger.results import result_acts
from timereader._read.grammar.loading import languages
from timereader._read.language.choice import language_of
from timereader._text.cues import Cued

_FREE = ("free", "your_choice")
_SHORT_ANSWER = 3
_MAX_CLAUSES = 4
_LONGEST_ANSWER = 300
_LONGEST_QUESTION = 2000
# These say what is wrong with an attempt to answer, so the question is put again.
_ATTEMPTS = ("no_such_choice", "still_open", "no_such_date", "no_such_time", "end_before_start", "skipped_time")
_MOST_OFFERS_REMEMBERED = 4


def hear_person(
    settings: Settings, state: State, text: str, moment: Moment, sent: datetime | None, window: Window | None = None
) -> Steps[tuple[State, Turn]]:
    """`sent` is the message's own time, if the app gave one."""
    text = without_notes(text)
    ask = evaluate(settings, state, state.message).turn.ask if state.message else None
    if ask and state.message and window is None:
        if ask.about == "zone" and moment.clock.zone:
            ledger = updates.with_zone(state.ledger, parser_of(settings, state), moment.clock)
            return (yield from hear_message(settings, replace(state, ledger=ledger), text, moment, window, True))
        taken, rest = yield from _as_answer(settings, state, blank_stamps(text), ask, sent)
        if taken and taken.message:
            # "In the evening, and a taxi at 6pm" answers, and then says more.
            if not (rest.strip() and parser_of(settings, taken).for_text(rest).read(rest)):
                return taken, evaluate(settings, taken, taken.message).turn
            clock = taken.message.clock
            state, text = taken, rest
            moment = moment if moment.clock.zone else moment._replace(clock=clock)
    return (yield from hear_message(settings, state, text, moment, window, is_observed=True))


def hear_while_a_call_waits(
    settings: Settings, state: State, answer: str, now: datetime | str
) -> Steps[tuple[State, Turn]]:
    """The person's answer while a call waits. A few words that are no answer bring the question back.

    More than that, or "you pick", is a new message. If the call is still open then, the model is told what they said.
    """
    after, turn = yield from answered(settings, state, answer, now)
    cued = Cued(answer, settings_for(settings, answer, state.language).locales)
    is_refused = turn.ask and turn.ask.refused and turn.ask.refused.code not in _ATTEMPTS
    is_free = not cued.cues.isdisjoint(_FREE)
    if not (is_free or (is_refused and cued.plain_words > _SHORT_ANSWER)):
        return after, turn
    assert state.message
    sent, clock = read_now(now)[0], state.message.clock
    moment = Moment(clock.model_copy(update={"now": sent.astimezone(clock.now.tzinfo)}))
    after, turn = yield from hear_person(settings, state, answer, moment, sent)
    assert after.message
    is_new = after.ledger.turn > state.ledger.turn and not is_free
    if is_new:
        after = replace(after, message=replace(after.message, instead=quotable(answer)))
    return after, turn


def _as_answer(
    settings: Settings, state: State, text: str, ask: Ask, sent: datetime | None
) -> Steps[tuple[State | None, str]]:
    """The state after the message as an answer, and what else the message says; None if it is no answer."""
    assert state.message
    is_put = state.message.put != "passed_over"
    if len(text.strip()) > _LONGEST_ANSWER or (not is_put and ask.about in ("zone", "insisted", "confirm")):
        return None, text
    locales = settings_for(settings, text, state.language).locales
    cued = Cued(text, locales)
    if not cued.cues.isdisjoint(_FREE) and ask.about != "insisted":
        return None, text
    places = _stated_places(text, locales, state.message.clock.now) if ask.about == "zone" else []
    for piece in dict.fromkeys([text, *places, *cued.clauses()[:_MAX_CLAUSES]]):
        answering = Answering(settings, state, piece, sent)
        if not answering.is_understood or not (is_put or answering.describes):
            continue
        judged = answering.judge()
        if judged is None and piece is text and is_put and ask.about != "insisted":
            judged = answering.take((yield answering.to_read))
        refusal = judged.message.refused if judged and judged.message else "not_understood"
        if judged and (refusal is None or (is_put and piece is text and refusal in _ATTEMPTS)):
            return after_answer(settings, state, judged), text.replace(piece, " " * len(piece), 1)
    return None, text


def _stated_places(text: str, locales: tuple[Locale, ...], now: datetime) -> list[str]:
    """Of "I'm in Chicago and I'd like a window seat", the place answers. Of two places, neither does alone."""
    from timereader._ask.whereabouts import stated_places

    places = list(stated_places(text, locales, now))
    return places if len(places) == 1 else []


def hear_assistant(settings: Settings, state: State, text: str, moment: Moment) -> State:
    text = blank_stamps(text)
    if not text.strip():
        return state
    if state.language is None and not settings.given:
        state = replace(state, language=_greeting_language(text))
    parser = parser_of(settings, state)
    message = state.message
    ask = evaluate(settings, state, message).turn.ask if message else None
    ledger = acts.after(state.ledger, assistant_acts(state.ledger, parser, moment, _without_our_question(text, ask)))
    if message and message.put == "fresh" and ask:
        is_relayed = ask.question in text or (ask.about == "zone" and _asks_for_the_zone(text, parser))
        message = replace(message, put="asked" if is_relayed else "passed_over")
    # "That day" and "an hour later" now mean the offers, and a bare "3pm" is on their day, if they share one.
    offers = _offers_of_one_day(ledger) if moment.clock.zone else ()
    return replace(state, ledger=ledger, message=message, settled=offers or state.settled)


def _offers_of_one_day(ledger: Ledger) -> tuple[Value, ...]:
    """Empty, if they fall on several days. A day and one hour on it are one offer."""
    dated = {offer.values[0] for offer in ledger.offers if "day" in offer.facets and len(offer.values) == 1}
    if len({value.start and value.start.date() for value in dated}) != 1:
        return ()
    finest = {value for value in dated if value.grain != "day"} or dated
    return tuple(sorted(finest, key=lambda value: str(value.start)))[:_MOST_OFFERS_REMEMBERED]


def _without_our_question(text: str, ask: Ask | None) -> str:
    """A question of ours that the assistant passes on offers nothing, or it would explain the very time in doubt."""
    if ask is None or ask.question not in text:
        return text
    for words in (str(ask), ask.question, *(choice.label for choice in ask.choices)):
        text = text.replace(words, " ")
    return text


def _asks_for_the_zone(reply: str, parser: Parser) -> bool:
    opening = reply[:_LONGEST_QUESTION]
    return "asks_zone" in Cued(opening, parser.for_text(opening).locales).cues


def _greeting_language(text: str) -> str | None:
    """A person who has not written yet is expected to write as they are spoken to. Anyone may be greeted in English."""
    language = (language_of(text[:MAX_PROSE], (), None) or "").partition("+")[0]
    return language if language.partition("-")[0] in languages() - {"en"} else None


def hear_tool(settings: Settings, state: State, content: object, moment: Moment, tool: str | None) -> State:
    if held_as(content):
        return state
    content = without_notes(content) if isinstance(content, str) else content
    parser = parser_of(settings, state)
    # Tools report errors in English, whatever the person speaks.
    has_failed = is_failure(content, (*parser.locales, Locale("en")))
    ledger = acts.apply(state.ledger, acts.Fail(tool)) if has_failed else state.ledger
    return replace(state, ledger=acts.after(ledger, result_acts(ledger, parser, moment, content)))
