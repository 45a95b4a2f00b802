"""Taking a reply into a conversation's state."""

from dataclasses import replace
from datetime import datetime

from timereader._ask.new_times import new_time
from timereader._ask.replies import Cancelled, Refused
from timereader._ask.time_answers import Taken, judge_time, merged
from timereader._ask.zone_answers import judge_zone
from timereader._chat.evaluation import evaluate, scene_for
from timereader._chat.linking import following_its_time
from timereader._chat.settings import Settings
from timereader._chat.state import Message, State
from timereader._core.limits import check_text
from timereader._core.stamps import blank_stamps
from timereader._core.turn import Answer
from timereader._guard.clock import read_now, turn_clock
from timereader._read.builtin.replies import TIME_REPLIES, ZONE_REPLIES, hear
from timereader._read.port import Reading
from timereader._settle.outcome import Said

_MAX_RECORDED_REPLY = 200
_MAX_RECORDED_ANSWERS = 50


class Answering:
    """One reply to the open question. The reader is needed only if `judge` returns None."""

    def __init__(self, settings: Settings, state: State, reply: str, now: datetime | str | None) -> None:
        check_text(reply, "reply")
        self._sent = None if now is None else read_now(now)[0]
        evaluation = evaluate(settings, state, state.message) if state.message else None
        if state.message is None or evaluation is None or evaluation.question is None:
            raise ValueError("there is no open question to answer; pass a new message to read()")
        self._settings, self._state, self._message = settings, state, state.message
        self._question, self._outcomes = evaluation.question, evaluation.outcomes
        self.reply = blank_stamps(reply)
        wanted = ZONE_REPLIES if self._question.ask.about == "zone" else TIME_REPLIES
        self._heard = hear(self.reply, settings.locales, tuple(settings.policy.names), wanted)
        self._scene = scene_for(settings, state, self._message)

    def judge(self) -> State | None:
        """The state after a reply that picks, declines or is refused; None if it may be a new time."""
        index = self._question.ask.mention
        try:
            if index is None:
                return None if self._heard.meanings("mention") else self._with_zone(self._message.said)
            said, outcome = self._message.said[index], self._outcomes[index]
            taken = judge_time(self.reply, self._heard, said, outcome, self._question, self._scene)
            return self._with_time(index, taken) if taken else None
        except Refused as refusal:
            return self._refusing(refusal)
        except Cancelled:
            return self._cancelled()

    def take(self, readings: list[Reading]) -> State:
        """The state after the reader has read a reply that may hold a new time."""
        index, said = self._question.ask.mention, self._message.said
        changes = [reading for reading in readings if reading.follows_up]
        try:
            if index is not None:
                return self._with_time(
                    index, Taken(new_time(self.reply, readings, self._heard, said[index], self._scene))
                )
            if not changes:
                return self._with_zone(said)
            # "Berlin, and make it 4pm", or "actually Friday" with the zone still to come.
            heard = self._heard._replace(unheard=[])
            said = (*said[:-1], new_time(self.reply, changes, heard, said[-1], self._scene))
            if self._heard.meanings("reply_zone"):
                return self._with_zone(said)
            return replace(self._state, message=replace(self._recorded(), said=said))
        except Refused as refusal:
            return self._refusing(refusal)
        except Cancelled:
            return self._cancelled()

    def _cancelled(self) -> State:
        return replace(self._state, message=replace(self._recorded(), said=(), zone_options=()))

    def _refusing(self, refusal: Refused) -> State:
        return replace(self._state, message=replace(self._message, refused=refusal.args[0]))

    def _recorded(self) -> Message:
        sent, message = self._sent, self._message
        answer = Answer(
            about=self._question.ask.about,
            reply=self.reply.strip()[:_MAX_RECORDED_REPLY],
            now=sent,
            seconds_later=(sent - message.clock.now).total_seconds() if sent else None,
        )
        return replace(message, answers=(*message.answers, answer)[-_MAX_RECORDED_ANSWERS:], refused=None)

    def _with_zone(self, said: tuple[Said, ...]) -> State:
        clock, offered = self._message.clock, self._message.zone_options
        sent = self._sent or (clock.now if clock.now_source == "app" else read_now(None)[0])
        options, is_from_clock = judge_zone(
            self.reply, self._heard, offered, self._question.ask.choices, replace(self._scene, now=sent)
        )
        if is_from_clock and self._question.ask.code == "ask.zone.place":
            raise Refused("not_a_zone")
        if len(options) > 1:
            if tuple(options) == offered:
                raise Refused("still_open")
            state = replace(self._state, is_zone_an_offset=is_from_clock or self._state.is_zone_an_offset)
            return replace(state, message=replace(self._recorded(), said=said, zone_options=tuple(options)))
        is_offset = is_from_clock or (self._state.is_zone_an_offset and options[0] in offered and "/" not in options[0])
        answered = turn_clock(clock.now, clock.now_source, None, None, options[0])
        message = replace(self._recorded(), clock=answered, said=said, zone_options=())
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
