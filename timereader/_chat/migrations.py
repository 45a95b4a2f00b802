"""Opening conversations that were saved in an earlier format."""

from dataclasses import replace
from typing import Any, get_args

from timereader._chat.evaluation import evaluate, parser_of
from timereader._chat.settings import Settings
from timereader._chat.state import State
from timereader._core import tree
from timereader._core.turn import CLOCK_GRAINS, Value
from timereader._ledger import person
from timereader._ledger.entries import Entry, Facet, Form, Ledger, Wording
from timereader._ledger.meaning import facets_of, is_from_now
from timereader._ledger.message import PersonMessage
from timereader._ledger.parser import Moment
from timereader._ledger.states import Stated
from timereader._text.cues import Cued

Fields = dict[str, Any]
# Of format 2's traits, those that say how well a time was read; the first that an entry has counts.
_CLARITIES = {
    "derived": "relative", "unreadable": "unread", "undated": "undated", "doubted": "unconfirmed", "number": "unsure",
}  # fmt: skip
_FLAGS = {"loose": "is_loose", "past": "is_past", "local": "is_local", "lent_day": "is_day_lent"}


def with_a_ledger(settings: Settings, state: State) -> State:
    """Format 1 had only the latest message and the times that it may refer to."""
    message = state.message
    if message is None:
        return state
    clock, earlier = message.clock, () if message.window else message.earlier
    entries = [
        Entry(number, 1, "user", "", clock.now, Stated(), clock.zone, _facets(value), (value,), wording=_wording(value))
        for number, value in enumerate(earlier)
    ]
    ledger = Ledger(tuple(entries), turn=1, next_id=len(entries))
    said = tuple(mention for mention in message.said if mention.group >= 0)
    # Its text was not kept, so each mention stands alone, as a reply that takes the place of what came before.
    readings = [replace(mention.reading, start=0) for mention in said]
    spoken = PersonMessage(ledger, parser_of(settings, state), Moment(clock), "", readings)
    outcomes = evaluate(settings, state, replace(message, limits=None)).outcomes
    window = message.earlier[0] if message.window and message.earlier else None
    ledger, ids = person.heard(spoken, person.Tied(said, readings), outcomes, window)
    return replace(state, ledger=ledger, message=replace(message, entry_ids=ids))


def _facets(value: Value) -> tuple[Facet, ...]:
    facets: tuple[Facet, ...] = ("day", "clock") if value.grain in CLOCK_GRAINS else ("day",)
    return (*facets, "repeat") if value.rrule else facets


def _wording(value: Value) -> Wording:
    return Wording(is_loose=value.kind == "span")


def with_full_wording(settings: Settings, state: State) -> State:
    """Formats 1 and 2 did not record that a time counts nights, or counts from now. Its words still show it."""
    locales, entries = parser_of(settings, state).locales, []
    for entry in state.ledger.entries:
        if entry.clarity == "zoneless" and entry.said and facets_of(entry.said.reading.parts) == ("length",):
            entry = replace(entry, facets=("length",))  # "2-3 days" again, with no values yet to tell by
        is_a_length = entry.form == "counted" or "length" in entry.facets
        wording = replace(
            entry.wording,
            counts_nights=entry.speaker == "user" and is_a_length and "nights" in Cued(entry.quote, locales).cues,
            is_from_now=entry.said is not None and is_from_now(tree.core(entry.said.reading.parts)),
        )
        entries.append(replace(entry, wording=wording))
    return replace(state, ledger=state.ledger.changed(entries))


def with_a_current_ledger(saved: Fields) -> Fields:
    """In format 2 an entry had a status and a list of traits, where it now has a state, a clarity and a wording."""
    if saved["version"] != 2:
        return saved
    try:
        ledger = {key: value for key, value in saved["state"]["ledger"].items() if key not in ("looking", "looked")}
        ledger["entries"] = list(map(_entry, ledger.get("entries", ())))
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"saved state is damaged: its ledger cannot be read ({error!r:.80})") from None
    return saved | {"state": saved["state"] | {"ledger": ledger}}


def _entry(old: Fields) -> Fields:
    traits, forks = old.get("traits", ()), old.get("forks", ())
    entry = {key: value for key, value in old.items() if key not in ("status", "vouched", "traits", "option")}
    entry["state"] = _state(old, traits)
    entry["clarity"] = next((clarity for trait, clarity in _CLARITIES.items() if trait in traits), "clear")
    if entry["clarity"] == "undated" and "yearless" in traits:
        entry["clarity"] = "yearless"
    if list(forks) == ["zone"]:
        entry["clarity"] = "zoneless"
    entry["forks"] = () if "free" in traits or entry["clarity"] == "zoneless" else forks
    # A bound's word says more than "range" does.
    form = next((form for form in reversed(get_args(Form)) if form in traits), "plain")
    entry["wording"] = {"form": form} | {flag: True for trait, flag in _FLAGS.items() if trait in traits}
    if old.get("values") and all(value.get("duration") for value in old["values"]):
        entry["facets"] = ["length"]  # format 2 gave "2-3 days" a day
    if old.get("use"):
        entry["use"] = old["use"] | {"facets": entry.get("facets", ())}
    return entry


def _state(old: Fields, traits: list[str]) -> Fields:
    status = old["status"]
    if status in ("declined", "replaced"):
        return {"status": status}
    is_change = "overtakes" in traits or "counter" in traits
    state = {"status": status, "relation": "addition" if "added" in traits else "change" if is_change else None}
    if status == "offered":
        manner = "asked" if "put" in traits else "proposed" if "proposal" in traits else "told"
        return state | {"option": old.get("option"), "manner": manner}
    return state if status == "said" else state | {"turn": old.get("vouched")}
