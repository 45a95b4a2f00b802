"""The question for which a call waits. A question belongs to a message, so each function gives that message."""

from dataclasses import replace

from timereader import parts as p
from timereader._ask.insisting import InsistedCode, label_of
from timereader._ask.questions import quotable
from timereader._chat.evaluation import evaluate
from timereader._chat.settings import Settings, settings_in
from timereader._chat.state import Insisted, Message, State
from timereader._clock.clock import turn_clock
from timereader._gate.call import Call
from timereader._gate.decide import Insistence
from timereader._ledger.entries import Entry
from timereader._read.port import Reading
from timereader._schema.fields import value_at
from timereader._schema.forms import Form, Joined
from timereader._settle.outcome import Said


def message_asking(
    settings: Settings, state: State, own: Message, call: Call, question: Entry | Insistence | Form
) -> Message | None:
    """None if the question is the model's to put."""
    if isinstance(question, Insistence):
        return replace(own, insisted=_insisted(settings_in(settings, state.language), call, question))
    if isinstance(question, Entry):
        return _about_an_entry(settings, state, own, question)
    if (ask := evaluate(settings, state, own).turn.ask) and ask.about == "zone":
        return own  # the model's words wait for the zone as the person's do
    # Mentions that came from a model's arguments have groups below zero.
    said = tuple(Said(reading, ~index) for index, reading in enumerate(_open_words(call, question)))
    return replace(own, said=said, entry_ids=()) if said else None


def _insisted(settings: Settings, call: Call, question: Insistence) -> Insisted:
    time = question.time
    value, facets = (time.value, time.facets) if time else (None, ())
    label = value and label_of(value, "day" in facets, call.now, settings.translator)
    if time is None:
        label = quotable(", ".join(str(value_at(call.arguments, path)) for path in call.found.unchecked))
    code: InsistedCode = "ask.insisted.remove" if call.verb == "removes" else "ask.insisted"
    if not (label and question.is_usable):
        return Insisted(question.digest, "", code="ask.insisted.unusable")
    # A yes to a repeat, or to a cancellation, is to that call and makes no time the person's.
    is_a_time = value is not None and not value.rrule and call.verb != "removes"
    return Insisted(question.digest, label, value if is_a_time else None, facets if is_a_time else (), code)


def _about_an_entry(settings: Settings, state: State, own: Message, entry: Entry) -> Message:
    """The latest message, if the time is one of its mentions; else that time alone, with its own clock."""
    said = entry.said or _any_time(entry.quote)
    if entry.id in own.entry_ids:
        index = own.entry_ids.index(entry.id)
        focused = replace(own, focus=index)
        ask = evaluate(settings, state, focused).turn.ask
        if own.said[index].reading.parts == said.reading.parts and ask and ask.mention in (index, None):
            return focused
    clock = turn_clock(entry.now, own.clock.now_source, entry.zone, None, None)
    clock = clock.model_copy(update={"zone_source": own.clock.zone_source}) if entry.zone else clock
    entry_ids = (entry.id,) if entry.said else ()
    alone = Message(clock, (said,), own.earlier, limits=own.limits, entry_ids=entry_ids, language=own.language)
    if evaluate(settings, state, alone).turn.ask:
        return alone
    return replace(alone, said=(replace(said, is_doubted=True, is_confirmed=False),))


def _any_time(quote: str) -> Said:
    """Any time brings the zone question."""
    return Said(Reading(quote, 0, p.Rel("day", 0)), -1)


def _open_words(call: Call, form: Form) -> list[Reading]:
    """Where the person named no time, a model's open words may be asked about."""
    latest = [entry for entry in call.entries if entry.turn == call.ledger.turn and entry.speaker == "user"]
    if any(entry.purpose != "aside" for entry in latest):
        return []
    given = [str(value) for path in form.names if (value := value_at(call.arguments, path))]
    if isinstance(form, Joined):
        given = [half for text in given for half in text.split(form.separator)]
    readings = list(filter(None, map(call.reading, given)))
    if call.clock.zone is None:
        return readings or [_any_time(given[0] if given else form.name).reading]
    is_settled = all(call.parser.outcome(Said(reading, 0), call.clock).is_settled for reading in readings)
    return [] if is_settled else readings
