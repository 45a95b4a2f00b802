"""Replaying a log's records through the gate in log-only mode, and proofreading their replies."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from timereader._chat.auditing import Replayed, after, audited, slips
from timereader._cli.audit.chats import Chat, Chats, history_keys, plain_content
from timereader._cli.audit.outcomes import Call, LateZone, NewChat, Outcome, Place, Problem, Reply
from timereader._cli.audit.scratch import Scratch, key_of
from timereader._cli.audit.stand_in import unless_right_in_some_zone, zone_at_the_offset_of
from timereader._clock.clock import app_zone
from timereader._core.faults import log_fault
from timereader._core.stamps import stamped_time
from timereader._formats.dating import dated, latest_prompt_time
from timereader._formats.event import Event
from timereader._formats.history import history_of
from timereader._formats.logs import entries_in, record_of
from timereader._formats.pieces import Record
from timereader._formats.send_times import SendTime, send_time
from timereader._formats.tool_lists import Declared, tools_in
from timereader._gate.wording import held_as
from timereader._service.defaults import Defaults

RECENT_EVENTS = 30
_MOST_TOOLS = 2000
# An id as long as this was made by a provider, and no other call has it.
_UNIQUE_ID = 16
_Tools = Mapping[str, Declared]


class Replay:
    """`defaults` and `now` are the command's options, which a record's own zone, locale and time go before."""

    def __init__(self, defaults: Defaults, now: datetime | None, scratch: Scratch) -> None:
        self._zone, self._now = defaults.settings().zone, SendTime(now) if now else None
        self._settings = lru_cache(maxsize=256)(defaults.settings)
        self._scratch, self._chats = scratch, Chats(scratch)
        self._listed: dict[str, Declared] = {}

    def add(self, line: int, value: object) -> Iterator[Outcome]:
        return _or_problem(line, self._entries(line, value))

    def finish(self) -> Iterator[Outcome]:
        for line, (record, listed) in self._scratch.in_order():
            yield from _or_problem(line, self._replayed(line, record, listed))

    def _entries(self, line: int, value: object) -> Iterator[Outcome]:
        if isinstance(value, ValueError):
            raise value
        for entry in entries_in(value):
            yield from _or_problem(line, self._entry(line, entry))

    def _entry(self, line: int, entry: object) -> Iterator[Outcome]:
        record = record_of(entry)
        if record.replies is None:
            # A line that lists tools holds for the lines after it.
            if record.goes_on and record.tools:
                self._listed = (self._listed if len(self._listed) < _MOST_TOOLS else {}) | tools_in(record.tools)
            yield from self._replayed(line, record, self._listed)
        elif record.messages or record.replies:
            # Stores export in any order, often the newest first, and each span repeats the history before it.
            started = send_time(record.sent, "timestamp", "UTC").instant.timestamp() if record.sent else None
            self._scratch.put_off(line, record.chat, started, record.trace, record.is_wrapper, (record, self._listed))

    def _replayed(self, line: int, record: Record, listed: _Tools) -> Iterator[Outcome]:
        chat = self._chats.before(record)
        zone = app_zone(record.zone) or chat.zone or self._zone
        clock_zone = zone or chat.stand_in
        history = history_of([*record.messages, *(record.replies or ())], clock_zone, record.prompt)
        yield from (Problem(line, problem) for problem in history.problems[:1])
        tools = {**chat.tools, **history.tools, **tools_in(record.tools)}
        known = {**listed, **tools}
        if record.sent:
            events = dated(history.events, (), clock_zone, send_time(record.sent, "timestamp", clock_zone))
        else:
            events = dated(history.events, history.prompts, clock_zone, chat.prompted or self._now)
        keys = [] if record.goes_on else history_keys(record, events)
        start, earlier = self._chats.longest_start(record, keys)
        chat = replace(earlier or chat, tools=tools, locale=record.locale or chat.locale)
        self._settings(zone, chat.locale)  # a bad locale is the line's mistake, and no fault of ours
        if zone and not chat.zone and chat.lacks_zone:
            chat = replace(chat, lacks_zone=False)
            yield LateZone()
        chat = self._in_zone(chat, zone, known)
        if record.goes_on and history.prompts:
            chat = replace(chat, prompted=latest_prompt_time(history.prompts, clock_zone, chat.prompted or self._now))
        if record.follows and not chat.length:
            chat, _ = self._after(chat, Event("unread", ""), known, None)
        is_new = self._first_sightings(record, events)
        for event, counts in zip(events[start:], is_new[start:], strict=True):
            place = Place(line, record.label, None if record.goes_on and record.replies is None else event.place)
            chat, outcome = self._after(chat, event, known, place if counts else None)
            yield from filter(None, [outcome])
        if not chat.is_counted and any(event.role in ("user", "call") for event in events):
            chat = replace(chat, is_counted=True)
            if self._scratch.is_new(key_of("counted", record.chat)) if record.chat else all(is_new):
                chat = replace(chat, lacks_zone=not chat.zone)
                yield NewChat(has_zone=bool(chat.zone), has_time=any(_sent(event, zone) for event in events))
        if events or history.prompts or history.tools:
            self._chats.keep(record, keys, chat)

    def _in_zone(self, chat: Chat, zone: str | None, tools: _Tools) -> Chat:
        """When a later line brings the first zone, what was heard without one is heard again if it is still at hand."""
        if chat.zone or not zone or chat.length > len(chat.recent):
            return replace(chat, zone=zone)
        again = replace(chat, heard=Replayed(), zone=zone, recent=(), step=(), length=0)
        for event in chat.recent:
            again, _ = self._after(again, event, tools, None)
        return again

    def _after(self, chat: Chat, event: Event, tools: _Tools, place: Place | None) -> tuple[Chat, Outcome | None]:
        """With no `place`, the event was reported before, and is only heard."""
        stand_in = chat.stand_in
        outcome: Outcome | None = None
        if not chat.zone and event.role == "user" and (sent := _sent(event, None)):
            stand_in = zone_at_the_offset_of(sent)
        settings = self._settings(chat.zone or stand_in, chat.locale)
        if event.role == "tool" and not event.tool:
            calls = (call for call in reversed(chat.recent) if call.role == "call" and call.call_id == event.call_id)
            event = event._replace(tool=next((call.tool for call in calls), None))
        chat = _with_step(chat, event)
        if event.role == "tool" and any(held_as(other.content) for other in chat.step if other.role == "tool"):
            # The agent had a gate, so a call that was taken as made did not run.
            heard = after(settings, chat.before_step, chat.step, tools)
        elif event.role == "call":
            heard, made = audited(settings, chat.heard, event, tools)
            made = made if chat.zone or stand_in != "UTC" else unless_right_in_some_zone(made)
            outcome = Call(place, made, chat.recent) if place else None
        else:
            if place and event.role == "assistant" and event.content.strip():
                findings = slips(settings, chat.heard, event, trusts_zone=bool(chat.zone), is_live=False)
                outcome = None if findings is None else Reply(place, findings)
            heard = after(settings, chat.heard, [event], tools)
        recent = (*chat.recent[1 - RECENT_EVENTS :], event)
        return replace(chat, heard=heard, stand_in=stand_in, recent=recent, length=chat.length + 1), outcome

    def _first_sightings(self, record: Record, events: Sequence[Event]) -> list[bool]:
        """For each event, whether it is no call or reply that an earlier record had, even in a trimmed history."""
        is_exchange = record.replies is not None
        if not (record.chat or is_exchange):
            return [True] * len(events)
        found, asked = [], None
        occurrences: Counter[bytes] = Counter()
        for event in events:
            asked = plain_content(event) if event.role == "user" else asked
            if event.role not in ("call", "assistant"):
                found.append(True)
                continue
            context = None if record.chat and event.role == "call" else asked
            key = key_of(record.chat, context, event.call_id, plain_content(event))
            occurrences[key] += 1
            is_new = self._scratch.is_new(key_of(key, occurrences[key]))
            is_history = event.place < len(record.messages) and not record.goes_on
            has_unique_id = len(event.call_id or "") >= _UNIQUE_ID
            found.append(is_new or not (is_history or has_unique_id))
        return found


def _with_step(chat: Chat, event: Event) -> Chat:
    if event.role == "call" and not (chat.step and chat.step[-1].role == "call"):
        return replace(chat, step=(event,), before_step=chat.heard)
    goes_on = event.role in ("call", "tool") and 0 < len(chat.step) < RECENT_EVENTS
    return replace(chat, step=(*chat.step, event) if goes_on else ())


def _sent(event: Event, zone: str | None) -> datetime | None:
    return event.sent or (stamped_time(event.content, zone) if event.role == "user" else None)


def _or_problem(line: int, outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
    """One bad record costs no other."""
    try:
        yield from outcomes
    except ValueError as error:
        yield Problem(line, str(error))
    except RecursionError:
        yield Problem(line, "it is nested too deeply")
    except Exception:
        log_fault(f"line {line} of the log")
        yield Problem(line, "timereader failed on it, through a fault of its own")
