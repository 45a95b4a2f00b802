"""Taking an answer into a conversation's state."""

from dataclasses import replace
from datetime import datetime

from timereader._ask.answer_words import answering_words, quoted_words
from timereader._ask.answers import Cancelled, Refused, named_choice
from timereader._ask.new_times import new_time
from timereader._ask.time_answers import Taken, judge_time, merged
from timereader._ask.zone_answers import judge_zone
from timereader._ask.zone_words import hear_zone
from timereader._chat.evaluation import evaluate, parser_of, scene_for
from timereader._chat.messages import hear_message, referents
from timereader._chat.settings import Settings, settings_for, settings_in
from timereader._chat.state import Insisted, Message, State
from timereader._chat.steps import Steps, ToRead
from timereader._clock.clock import read_now, turn_clock
from timereader._core.limits import check_text
from timereader._core.stamps import blank_stamps
from timereader._core.turn import Answer, Turn
from timereader._ledger import updates
from timereader._ledger.linking import following_its_time
from timereader._ledger.parser import Moment
from timereader._read.parse.replies import TIME_REPLIES, Heard, hear
from timereader._read.port import Reading
from timereader._settle.outcome import Said

_MAX_RECORDED_ANSWER = 200
_MAX_RECORDED_ANSWERS = 50


def answered(settings: Settings, state: State, answer: str, now: datetime | str | None) -> Steps[tuple[State, Turn]]:
    answering = Answering(settings, state, answer, now)
    judged = answering.judge()
    assert state.message
    if judged is None and state.message.insisted:
        # Asked whether a time is right, the person named another.
        return (yield from hear_message(settings, state, answer, Moment(state.message.clock), None, is_observed=True))
    after = after_answer(settings, state, judged or answering.take((yield answering.to_read)))
    assert after.message
    return after, evaluate(settings, after, after.message).turn


def after_answer(settings: Settings, before: State, state: State) -> State:
    """The state with its ledger brought in line with its message."""
    old, message = before.message, state.message
    assert old and message
    turn, outcomes, _ = evaluate(settings, state, message)
    ledger = updates.with_zone(state.ledger, parser_of(settings, state), message.clock)
    if outcomes and len(old.said) == len(message.said):
        ledger = updates.answered(ledger, zip(message.entry_ids, old.said, message.said, outcomes, strict=False))
    message = replace(message, put="fresh") if message.put == "passed_over" else message
    return replace(state, ledger=ledger, message=message, settled=referents(turn, message) or state.settled)


class Answering:
    """One answer to the open question. The reader is needed only if `judge` returns None."""

    def __init__(self, settings: Settings, state: State, answer: str, now: datetime | str | None) -> None:
        check_text(answer, "reply")
        self._sent = None if now is None else read_now(now)[0]
        evaluation = evaluate(settings, state, state.message) if state.message else None
        if state.message is None or evaluation is None or evaluation.question is None:
            raise ValueError("there is no open question to answer; pass a new message to read()")
        self._settings, self._message = settings, state.message
        self._question, self._outcomes = evaluation.question, evaluation.outcomes
        self.answer = blank_stamps(answer)
        self.to_read = ToRead(self.answer, settings_for(settings, self.answer, state.language))
        self._state = replace(state, language=self.to_read.settings.language)
        asked_in = settings_in(settings, state.language)
        self._locales = tuple(dict.fromkeys((*asked_in.locales, *self.to_read.settings.locales, *settings.given)))
        self._heard = self._hear(self.answer)
        self._scene = scene_for(settings, state, self._message)
        self._new_times: list[Reading] = []

    def _hear(self, answer: str) -> Heard:
        words = answer, self._locales, tuple(self._settings.policy.names)
        return hear_zone(*words) if self._question.ask.about == "zone" else hear(*words, TIME_REPLIES)

    def _words(self) -> str:
        """As much of the answer as may be saved."""
        if named_choice(self.answer, self._question.ask.choices) is not None:
            return self.answer.strip()
        if self._new_times:
            return quoted_words(self.answer, self._heard, self._new_times)
        return answering_words(self.answer, self._heard, self._hear)

    @property
    def is_understood(self) -> bool:
        """Whether every word of the answer is one that an answer may have."""
        return not self._heard.unheard and bool(self._heard.stretches)

    @property
    def describes(self) -> bool:
        """Whether the answer says what it means, as "in the evening" does and "2" or "yes" do not."""
        heard = self._heard
        is_bare = heard.meanings("reply_choice") or {"yes", "no", "cancel"}.intersection(heard.meanings("reply_word"))
        return not is_bare and self._question.ask.about != "unreadable"

    def judge(self) -> State | None:
        """The state after an answer that picks, declines or is refused; None if it may be a new time."""
        index = self._question.ask.mention
        try:
            if self._message.insisted:
                return self._with_verdict(self._message.insisted)
            if index is None:
                return None if self._heard.meanings("mention") else self._with_zone(self._message.said)
            said, outcome = self._message.said[index], self._outcomes[index]
            taken = judge_time(self.answer, self._heard, said, outcome, self._question, self._scene)
            return self._with_time(index, taken) if taken else None
        except Refused as refusal:
            return self._refusing(refusal)
        except Cancelled:
            return self._cancelled()

    def take(self, readings: list[Reading]) -> State:
        """The state after the reader has read an answer that may hold a new time."""
        index, said = self._question.ask.mention, self._message.said
        changes = [reading for reading in readings if reading.follows_up]
        self._new_times = changes if index is None else readings
        try:
            if index is not None:
                taken = Taken(new_time(self._words(), readings, self._heard, said[index], self._scene))
                return self._with_time(index, taken)
            if not changes:
                return self._with_zone(said)
            # "Berlin, and make it 4pm", or "actually Friday" with the zone still to come.
            heard = self._heard._replace(unheard=[])
            said = (*said[:-1], new_time(self._words(), changes, heard, said[-1], self._scene))
            if self._heard.meanings("reply_zone"):
                return self._with_zone(said)
            return replace(self._state, message=replace(self._recorded(), said=said))
        except Refused as refusal:
            return self._refusing(refusal)
        except Cancelled:
            return self._cancelled()

    def _with_verdict(self, time: Insisted) -> State | None:
        words, choice = set(self._heard.meanings("reply_word")), named_choice(self.answer, self._question.ask.choices)
        if choice is None and self._heard.meanings("reply_time"):
            return None
        is_yes = choice == 0 or (choice is None and words - {"idle"} == {"yes"} and not self._heard.unheard)
        if not is_yes and choice is None and words.isdisjoint(("no", "not", "cancel")):
            raise Refused("not_understood")
        ledger = updates.with_verdict(
            self._state.ledger, is_yes, time.digest, self._message.clock, time.label, time.value, time.facets
        )
        return replace(self._state, ledger=ledger, message=replace(self._recorded(), insisted=None))

    def _cancelled(self) -> State:
        ledger = updates.withdrawn(self._state.ledger, self._message.entry_ids)
        return replace(
            self._state, ledger=ledger, message=replace(self._recorded(), said=(), zone_options=(), entry_ids=())
        )

    def _refusing(self, refusal: Refused) -> State:
        return replace(self._state, message=replace(self._message, refused=refusal.args[0]))

    def _recorded(self) -> Message:
        sent, message = self._sent, self._message
        recorded = Answer(
            about=self._question.ask.about,
            reply=self._words()[:_MAX_RECORDED_ANSWER],
            now=sent,
            seconds_later=(sent - message.clock.now).total_seconds() if sent else None,
        )
        return replace(message, answers=(*message.answers, recorded)[-_MAX_RECORDED_ANSWERS:], refused=None)

    def _with_zone(self, said: tuple[Said, ...]) -> State:
        clock, offered = self._message.clock, self._message.zone_options
        sent = self._sent or (clock.now if clock.now_source == "app" else read_now(None)[0])
        options, is_from_clock = judge_zone(
            self.answer, self._heard, offered, self._question.ask.choices, replace(self._scene, now=sent)
        )
        if is_from_clock and self._question.ask.code == "ask.zone.place":
            raise Refused("not_a_zone")
        if len(options) > 1:
            if tuple(options) == offered:
                raise Refused("still_open")
            state = replace(self._state, is_zone_an_offset=is_from_clock or self._state.is_zone_an_offset)
            return replace(state, message=replace(self._recorded(), said=said, zone_options=tuple(options)))
        is_offset = is_from_clock or (self._state.is_zone_an_offset and options[0] in offered and "/" not in options[0])
        in_zone = turn_clock(clock.now, clock.now_source, None, None, options[0])
        message = replace(self._recorded(), clock=in_zone, said=said, zone_options=())
        return replace(self._state, answered_zone=options[0], is_zone_an_offset=is_offset, message=message)

    def _with_time(self, index: int, taken: Taken) -> State:
        """Mentions of one group share all their answers, and the whole message shares its date order."""
        said = list(self._message.said)
        order = tuple(entry for entry in taken.said.kept if entry[0] == "date_order")
        for position, other in enumerate(said):
            shared = taken.said.kept if other.group == taken.said.group else order
            said[position] = taken.said if position == index else replace(other, kept=merged(other.kept, shared))
            if other.group == taken.said.group and other.reading.quote == taken.said.day_from:
                said[position] = following_its_time(said[position], self._message.said[index], taken.said)
        message = replace(self._recorded(), said=tuple(said))
        return replace(self._state, message=message, date_order=taken.date_order or self._state.date_order)  # type: ignore[arg-type]
