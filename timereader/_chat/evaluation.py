"""From a conversation's state to its turn: a pure function, so that saved state resumes exactly."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from timereader._ask.insisting import insisted_question
from timereader._ask.questions import Question, time_question, zone_question
from timereader._chat.settings import Settings, settings_in
from timereader._chat.state import Message, State
from timereader._clock.zone_guard import needs_zone
from timereader._core.turn import (
    Answer,
    Clock,
    Mention,
    Refusal,
    Turn,
    Window,
)
from timereader._ledger.parser import Parser
from timereader._read.language.choice import languages_for_rules
from timereader._resolve.candidate import Scene
from timereader._settle.outcome import Outcome, Said, outcome_of


class Evaluation(NamedTuple):
    """`outcomes` has an entry for each mention, or none while the zone guard holds."""

    turn: Turn
    outcomes: list[Outcome]
    question: Question | None = None


def parser_of(settings: Settings, state: State) -> Parser:
    """In the language that the person last wrote in."""
    return Parser(languages_for_rules(state.language, settings.given), settings.policy, state.date_order)


def zone_of(settings: Settings, state: State) -> str | None:
    """The person's zone as of their last message."""
    return (state.message.clock.zone if state.message else None) or settings.zone or state.answered_zone


def scene_for(settings: Settings, state: State, message: Message, tense: str | None = None) -> Scene:
    parser = Parser(languages_for_rules(message.language, settings.given), settings.policy, state.date_order)
    return parser.scene(message.clock, tense, message.earlier)


def empty_turn(
    settings: Settings, clock: Clock, answers: tuple[Answer, ...] = (), window: Window | None = None
) -> Turn:
    return Turn(status="none", clock=clock, reader=settings.reader_info, answers=answers, window=window)


def evaluate(settings: Settings, state: State, message: Message) -> Evaluation:
    settings = _as_read(settings, state, message)
    inputs = settings, state.date_order, state.is_zone_an_offset
    known: tuple[object, Evaluation] | None = getattr(message, "evaluation", None)
    if known is None or known[0] != inputs:
        known = message.evaluation = inputs, _evaluated(settings, state, message)  # type: ignore[attr-defined]
    return known[1]


def _as_read(settings: Settings, state: State, message: Message) -> Settings:
    """The message's own reader, and questions in the language that the person last wrote in."""
    own = settings_in(settings, message.language)
    if state.language == message.language:
        return own
    return replace(own, translator=settings_in(settings, state.language).translator)


def _evaluated(settings: Settings, state: State, message: Message) -> Evaluation:
    evaluation = _of_its_words(settings, state, message)
    if message.insisted is None:
        return evaluation
    question = insisted_question(message.insisted.code, message.insisted.label, settings.translator)
    return Evaluation(_turn(settings, message, evaluation.turn.mentions, question), evaluation.outcomes, question)


def _of_its_words(settings: Settings, state: State, message: Message) -> Evaluation:
    clock, said = message.clock, message.said
    if not said:
        return Evaluation(empty_turn(settings, clock, message.answers, message.window), [])
    if clock.zone is None:
        is_needed = settings.policy.zone == "first" or any(needs_zone(mention.reading.parts) for mention in said)
        if is_needed:
            return _asking_for_the_zone(settings, message, "ask.zone", said[0])
    outcomes = [
        outcome_of(mention, settings.policy, scene_for(settings, state, message, mention.reading.tense), message.limits)
        for mention in said
    ]
    if state.is_zone_an_offset and clock.zone_source == "answered":
        for mention, outcome in zip(said, outcomes, strict=True):
            if needs_zone(mention.reading.parts) and not _offset_holds(outcome, clock.now):
                return _asking_for_the_zone(settings, message, "ask.zone.place", mention)
    mentions, unsettled = [], []
    for index, outcome in enumerate(outcomes):
        mentions.append(_mention(said[index], outcome, clock.zone))
        if not outcome.is_settled:
            unsettled.append(index)
    question = None
    if unsettled:
        # Of mentions that share their answers, the one with the most open settles the most.
        group = [index for index in unsettled if said[index].group == said[unsettled[0]].group]
        index = max(group, key=lambda index: len(outcomes[index].candidates))
        index = message.focus if message.focus in unsettled else index
        question = time_question(index, said[index], outcomes[index], clock.zone or "UTC", settings.translator)
    return Evaluation(_turn(settings, message, tuple(mentions), question), outcomes, question)


def _offset_holds(outcome: Outcome, now: datetime) -> bool:
    from timereader._ask.zone_answers import offset_holds

    offset = now.utcoffset()
    nearest = min(
        outcome.candidates, key=lambda candidate: abs((candidate.start or candidate.end or now) - now), default=None
    )
    if nearest is None or offset is None or nearest.zone:
        return True
    return not nearest.rrule and all(offset_holds(offset, now, edge) for edge in (nearest.start, nearest.end) if edge)


def _asking_for_the_zone(settings: Settings, message: Message, code: str, about: Said) -> Evaluation:
    question = zone_question(code, message.zone_options, about.reading.quote, message.clock.now, settings.translator)
    readings = (said.reading for said in message.said)
    mentions = tuple(
        Mention(quote=reading.quote, span=(reading.start, reading.end), status="ask") for reading in readings
    )
    return Evaluation(_turn(settings, message, mentions, question), [], question)


def _mention(said: Said, outcome: Outcome, zone: str | None) -> Mention:
    reading = said.reading
    values = tuple([candidate.value(zone) for candidate in outcome.candidates])
    is_settled = outcome.is_settled
    return Mention(
        quote=reading.quote,
        span=(reading.start, reading.end),
        status="resolved" if is_settled else "unreadable" if outcome.reason else "ask",
        value=values[0] if is_settled else None,
        candidates=values,
        assumed=tuple(outcome.assumed),
        reason=outcome.reason,
    )


def _turn(settings: Settings, message: Message, mentions: tuple[Mention, ...], question: Question | None) -> Turn:
    ask = question.ask if question else None
    if ask and message.refused:
        reason = settings.translator.say(f"refused.{message.refused}", len(ask.choices))
        ask = ask.model_copy(update={"refused": Refusal(code=message.refused, reason=reason)})
    return Turn(
        status="ask" if ask else "resolved",
        clock=message.clock,
        reader=settings.reader_info,
        mentions=mentions,
        ask=ask,
        answers=message.answers,
        window=message.window,
    )
