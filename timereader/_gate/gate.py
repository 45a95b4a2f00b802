"""The gate: from what was said, a tool and a model's arguments to run, ask or refuse."""

from collections.abc import Iterator
from copy import deepcopy
from datetime import datetime, timedelta
from typing import Any

from timereader._core import zones
from timereader._core.digests import digest
from timereader._core.lengths import bounds_of
from timereader._gate.advice import conflict_text, dispute_of
from timereader._gate.decision import Dispute, SentTime
from timereader._gate.declared.call import Call, Unsettled
from timereader._gate.declared.forms import Declared
from timereader._gate.facts import SLACK, Facts
from timereader._gate.grounds import Grounds
from timereader._gate.judging import Judging, as_declared
from timereader._gate.records import record_of
from timereader._gate.standing import standing
from timereader._gate.verdicts import Conflict, Open, Refuse, Verdict
from timereader._gate.view import Ruling, View
from timereader._gate.wording import quoted
from timereader._ledger.entries import shown
from timereader._schema.fields import general
from timereader._schema.finding import find_times
from timereader._schema.forms import Recurrence
from timereader._schema.hints import hints_for
from timereader._schema.sent import Found, Length, Point, Rule, Sent, Setting, Window
from timereader._schema.tool import Tool, forms_of, limits_of, verb_for

_MAX_NAMED = 400
_WIDEST_OFFSET = timedelta(hours=14)


def rule(view: View, tool: Tool, arguments: dict[str, Any], now: datetime, present: datetime) -> Ruling:
    """`now` is the moment of the call, and `present` what "future" is after."""
    ruling = Ruling()
    call = Call(tool, view, Facts(tool, view.clock.now, present), arguments, deepcopy(arguments), now)
    declared = Declared(call)
    try:
        _decide(call, declared, ruling)
    except Conflict as conflict:
        ruling.code, ruling.message, ruling.dispute = "conflict", conflict.message, conflict.dispute
        ledger, times = view.ledger, conflict.times
        ruling.refused = [each.digest for each in times]
        if any(each.digest in ledger.denied for each in times):
            ruling.message = f"The person was asked about {times[0].text} and said no. Ask them which time they want."
        elif times and all(each.digest in ledger.refused for each in times):
            ruling.code, ruling.insisted = None, times[0]
    except Refuse as refusal:
        ruling.code, ruling.message = refusal.args
    except Open as question:
        ruling.about = question.args[0]
    except Unsettled as unsettled:
        ruling.words = declared.words_to_ask(unsettled.args[0])
        if not ruling.words:
            reason = (
                "allows more than one time" if view.clock.zone else "depends on the person's zone, which is unknown"
            )
            ruling.code, ruling.message = (
                "unsettled",
                f"{unsettled.args[0]} {reason}. Ask the person, and do not guess.",
            )
    else:
        ruling.arguments, ruling.message = call.arguments, " ".join(call.notices) or None
        ruling.times = [*call.times, *ruling.times]
    return ruling


def _decide(call: Call, declared: Declared, ruling: Ruling) -> None:
    view, tool = call.view, call.tool
    found = _found(call, declared)
    ruling.unchecked = found.unchecked
    if not (found.sent or found.faults or declared.judges):
        return
    if view.is_withdrawn and (declared.judges or any(not each.is_guess for each in found.sent)):
        raise Refuse("withdrawn", "The person withdrew the time when asked about it. Do not call this tool for it.")
    if found.faults:
        path, value, reason = found.faults[0]
        raise Refuse("unreadable", f"{path}={quoted(value)} {reason}. Correct it and call again.")
    others, verb = frozenset(found.others), verb_for(tool)
    ruling.looked = digest(tool.name, sorted(others), sorted(call.proposed)) if verb == "reads" else None
    entries = standing(view.ledger, view.ears, limits_of(tool, view.clock.now), others)
    home = zones.load_zone(view.clock.zone or "UTC")
    grounds = Grounds(
        view.ledger, entries, view.ears.policy, zones.spell(call.facts.present, home), view.clock.zone,
        tool.name, verb, others, is_exploring=ruling.looked is not None and ruling.looked == view.ledger.looked,
    )  # fmt: skip
    takes_rule = any(isinstance(each, Rule) for each in found.sent) or call.takes(Recurrence)
    has_zone = any(point.readings[0].zone for each in found.sent for point in _points(each))
    places = view.ears.places(" , ".join(found.others)[:_MAX_NAMED]) if has_zone else []
    judging = Judging(grounds, places, takes_rule)
    declared.prepare(judging)
    verdicts = judging.all([*found.sent, *declared.sent])[: len(found.sent)]
    judged = list(zip(found.sent, verdicts, strict=True))
    _hold(call, judging, judged)
    declared.judge()
    for sent, verdict in judged:
        if verdict.finding == "open":
            ruling.dispute = Dispute(sent.arguments, "is one reading of an open question", (shown(verdict.against[0]),))
            raise Open(verdict.against[0])
    for sent, verdict in judged:
        _check_facts(call, judging, sent)
        ruling.times.append(_record(call, judging, sent, verdict))
    for verdict in (*verdicts, *call.verdicts):
        ruling.grounds += verdict.grounds if verdict.finding != "conflict" else ()
        ruling.unchecked += verdict.unchecked
    ruling.unchecked = list(dict.fromkeys(ruling.unchecked))


def _found(call: Call, declared: Declared) -> Found:
    """The times that are judged as they stand. Of a tool that was declared by hand, any other is unchecked."""
    view, tool = call.view, call.tool
    limits = limits_of(tool, view.clock.now)
    home = zones.load_zone(view.clock.zone) if view.clock.zone else None
    setting = Setting(call.facts.present, home, lambda words: view.meanings(words, limits) or [])
    hints = hints_for(declared.checked)
    found = find_times(call.proposed, tool.schema or {}, setting, hints, declared.taken)
    # A day that is declared is found too, since a time of day beside it may be on that day.
    found.sent = [each for each in found.sent if not each.arguments.keys() <= declared.paths]
    found.faults = [each for each in found.faults if each.path not in declared.paths]
    found.unchecked = [path for path in found.unchecked if path not in declared.paths]
    if tool.schema is None:
        named = {name for form in forms_of(tool) for name in form.names}
        own = [each for each in found.sent if any(general(path) in named - declared.paths for path in each.arguments)]
        rest = (path for each in found.sent if each not in own for path in each.arguments if path not in declared.paths)
        found.unchecked += [*rest, *(each.path for each in found.faults if general(each.path) not in named)]
        found.sent, found.faults = (
            list(map(as_declared, own)),
            [each for each in found.faults if general(each.path) in named],
        )
    return found


def _hold(call: Call, judging: Judging, judged: list[tuple[Sent, Verdict]]) -> None:
    conflicts = [(sent, verdict) for sent, verdict in judged if verdict.finding == "conflict"]
    if not conflicts:
        return
    if call.tool.on_conflict != "allow":
        message = " ".join(conflict_text(*each, judging.grounds) for each in conflicts[:1])
        others = [path for sent, _ in conflicts[1:] for path in sent.arguments]
        message += f" These do not agree either: {', '.join(others[:8])}." if others else ""
        raise Conflict(message, [judging.insistence(sent) for sent, _ in conflicts], dispute_of(*conflicts[0]))
    call.notices += [
        f"{judging.insistence(sent).text} was sent, though it contradicts what was said." for sent, _ in conflicts
    ]


def _points(sent: Sent) -> Iterator[Point]:
    return (
        each for each in ([sent.start, sent.end] if isinstance(sent, Window) else [sent]) if isinstance(each, Point)
    )


def _check_facts(call: Call, judging: Judging, sent: Sent) -> None:
    tool = call.tool
    if sent.is_guess or sent.purpose in ("birth", "old") or not (tool.only or tool.retention or tool.longest):
        return
    _, _, value, facets = judging.insistence(sent)
    if isinstance(sent, Length):
        call.facts.check_length(bounds_of(sent.readings[0])[0])
    elif value and "day" in facets:
        slack = SLACK if "clock" in facets else timedelta() if call.view.clock.zone else _WIDEST_OFFSET
        call.facts.check_reach(
            value.start, value.start if "clock" in facets and value.kind == "point" else value.end, slack
        )
        if isinstance(sent, Window):
            end = value.end or (
                call.facts.present if tool.only == "past" or (sent.start and sent.start.is_relative) else None
            )
            # A clock change, or the day of leaving, does not make a window too long.
            spare = timedelta(days=sent.is_stay, hours=1)
            call.facts.check_length(end - value.start - spare if value.start and end else None)


def _record(call: Call, judging: Judging, sent: Sent, verdict: Verdict) -> SentTime:
    return record_of(sent, verdict, judging.insistence(sent).value, call.view.ledger.turn)
