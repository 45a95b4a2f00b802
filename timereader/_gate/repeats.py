"""The judge of recurrence rules."""

import re
from datetime import datetime, timedelta
from itertools import islice

from dateutil.rrule import rrulestr

from timereader._core.rrules import wall_times
from timereader._core.turn import Value
from timereader._core.zones import load_zone
from timereader._gate.call import Call, Refuse, Unsettled, Wanted, listed, read_words, sent_text, unreadable
from timereader._gate.decision import Change
from timereader._gate.facts import check_reach
from timereader._gate.forms import Bounds, Day, Instant, Joined, Recurrence

_EXPECTED = "an RFC 5545 rule such as FREQ=WEEKLY;BYDAY=MO"
_RULE = re.compile(r"(?:DTSTART(?P<start>[;:]\S+)\s+)?(?:RRULE:)?(?P<rule>(?:[A-Z]+=[A-Z0-9,+-]+;?)+)", re.IGNORECASE)
_END = re.compile(r";(?P<key>COUNT|UNTIL)=(?P<value>\w+)")
_MAX_COMPARED = 1000
_DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")


def judge_recurrence(call: Call, form: Recurrence) -> None:
    choices = [each for each in call.wanted if each.value.rrule]
    raw = call.given(form.name)
    if raw is None:
        if wanted := call.to_fill(form, choices, is_needed=True):
            _send(call, form, wanted, "filled")
        return
    readings = _read(call, form, str(raw))
    for wanted in choices:
        if any(_is_same(text, wanted.value) for text in readings):
            _send(call, form, wanted, "kept")
            return
    first = choices[0] if choices else None
    if first and call.replaces(form, choices, sent_text({form.name: _written(first.value.rrule or "", form)})):
        _send(call, form, first, "replaced")
    elif len(readings) > 1:
        raise Unsettled(form.name)
    else:
        call.send(form, {form.name: _written(readings[0], form)}, first, "allowed" if first else "kept", None)
        if not first and call.wanted:
            call.notices.append(f"{form.name} makes this repeat, though the person named only {listed(call.wanted)}.")


def _read(call: Call, form: Recurrence, text: str) -> list[str]:
    if match := _RULE.fullmatch(text):
        rule = match["rule"].upper().rstrip(";")
        try:
            rrulestr(rule, dtstart=datetime(2000, 1, 1), ignoretz=True)
        except (ValueError, TypeError):
            raise unreadable(form.name, text, _EXPECTED) from None
        return [f"DTSTART{match['start']}\nRRULE:{rule}" if match["start"] else f"RRULE:{rule}"]
    rules = [] if "FREQ=" in text.upper() else [each.rrule for each in read_words(call, form.name, text, _EXPECTED)]
    if not any(rules):
        raise unreadable(form.name, text, _EXPECTED)
    return list(filter(None, rules))


def _written(text: str, form: Recurrence) -> str:
    rule = text.rpartition("RRULE:")[2]
    return {"full": text, "line": f"RRULE:{rule}", "bare": rule}[form.spelling]


def _is_same(text: str, value: Value) -> bool:
    """Rules are compared by their parts: expanding a model's rule can take for ever."""
    assert value.rrule and value.start
    opening, _, rule = text.rpartition("RRULE:")
    own_opening, _, own_rule = value.rrule.rpartition("RRULE:")
    # A start without a zone is in the person's.
    starts = ("", own_opening.upper(), f"DTSTART:{own_opening.rpartition(':')[2]}")
    parts, own = _parts(rule, value.start), _parts(own_rule, value.start)
    is_same_pattern = all(parts.get(key) == own.get(key) for key in {*parts, *own} - {"COUNT", "UNTIL"})
    return opening.upper() in starts and is_same_pattern and (parts == own or _ends_alike(rule, value))


def _ends_alike(rule: str, value: Value) -> bool:
    """Whether a COUNT or an UNTIL, however it is spelled, stops at the person's last occurrence."""
    assert value.rrule and value.zone
    end, own = _END.search(rule), value.occurrences(_MAX_COMPARED)
    if end is None or not 0 < len(own) < _MAX_COMPARED:
        return False
    if end["key"] == "COUNT":
        return end["value"] == str(len(own))
    try:
        until = datetime.fromisoformat(end["value"] if "T" in end["value"] else f"{end['value']}T235959")
    except ValueError:
        return False
    until = until.replace(tzinfo=until.tzinfo or load_zone(value.zone))
    following = value.model_copy(update={"rrule": _END.sub("", value.rrule)}).occurrences(1, own[-1])
    return own[-1] <= until and all(until < each for each in following)


def _parts(rule: str, start: datetime) -> dict[str, frozenset[str]]:
    """A rule's parts, with those that RFC 5545 takes from its start written out."""
    parts = dict(part.split("=") for part in rule.split(";"))
    implied = {"INTERVAL": "1", "WKST": "MO", "BYHOUR": start.hour, "BYMINUTE": start.minute, "BYSECOND": start.second}
    if parts.get("INTERVAL", "1") == "1":
        parts.pop("WKST", None)
        if parts["FREQ"] == "DAILY" and "BYDAY" in parts:
            parts["FREQ"] = "WEEKLY"
    if parts["FREQ"] in ("HOURLY", "MINUTELY", "SECONDLY"):
        implied = {"INTERVAL": "1", "WKST": "MO"}
    elif not parts.keys() & {"BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO"}:
        by_frequency: dict[str, dict[str, object]] = {
            "WEEKLY": {"BYDAY": _DAYS[start.weekday()]},
            "MONTHLY": {"BYMONTHDAY": start.day},
            "YEARLY": {"BYMONTH": start.month, "BYMONTHDAY": start.day},
        }
        implied |= by_frequency.get(parts["FREQ"], {})
    return {
        key: frozenset(each.lstrip("+0") for each in str(part).split(",")) for key, part in (implied | parts).items()
    }


def _send(call: Call, form: Recurrence, wanted: Wanted, change: Change) -> None:
    value = wanted.value
    assert value.rrule and value.start and value.zone
    check_reach(call, value.start, None)
    has_start = form.spelling == "full" or call.takes(Instant, Day, Bounds, Joined)
    if not has_start and (value.zone != call.clock.zone or _needs_its_start(value, call.clock.now)):
        raise Refuse("misfit", f"This tool takes a rule without its start or zone, and {wanted} needs them.")
    call.send(form, {form.name: _written(value.rrule, form)}, wanted, change, "exact")


def _needs_its_start(value: Value, now: datetime) -> bool:
    """Whether the rule falls on other days when the tool counts it from now."""
    assert value.rrule and value.start
    rule = value.rrule.rpartition("RRULE:")[2]
    if re.match("FREQ=(HOUR|MINUTE|SECOND)LY", rule):
        return value.start - now > timedelta(days=1)
    counted = islice(wall_times(re.sub(r";UNTIL=\w+", "", rule), now.replace(tzinfo=None)), 2)
    return any(own.date() != other.date() for own, other in zip(value.occurrences(2), counted, strict=False))
