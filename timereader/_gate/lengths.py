"""The judges of durations and look-backs."""

import re
import unicodedata
from datetime import timedelta

from timereader._core.turn import Value
from timereader._gate.call import Call, Refuse, Unsettled, Wanted, read_words, sent_text, unlent, unreadable
from timereader._gate.decision import Change, Fit
from timereader._gate.facts import SLACK, check_length, check_reach
from timereader._gate.forms import Duration, LookBack
from timereader._gate.tool import LONGEST, forms_of

_UNITS = {
    "w": timedelta(weeks=1), "d": timedelta(days=1), "h": timedelta(hours=1), "m": timedelta(minutes=1),
    "s": timedelta(seconds=1),
}  # fmt: skip
_AMOUNT = r"\d{1,10}(?:\.\d+)?"
_ISO = re.compile(
    r"P(?=.*\d)(?:(#)Y)?(?:(#)M)?(?:(#)W)?(?:(#)D)?(?:T(?:(#)H)?(?:(#)M)?(?:(#)S)?)?".replace("#", _AMOUNT)
)
_SHORT = re.compile(r"(?:now)?-?(?=\d)(?:(#)w)?(?:(#)d)?(?:(#)h)?(?:(#)m)?(?:(#)s)?".replace("#", _AMOUNT))

LengthForm = Duration | LookBack


def _total(amounts: tuple[str | None, ...]) -> timedelta:
    seconds = sum(float(n) * unit.total_seconds() for n, unit in zip(amounts, _UNITS.values(), strict=True) if n)
    return timedelta(seconds=min(seconds, LONGEST.total_seconds()))


def elapsed(iso: str) -> timedelta | None:
    """An ISO 8601 duration with days of 24 hours; None for months and years, which have no one length."""
    match = _ISO.fullmatch(iso)
    return None if match is None or match[1] or match[2] else _total(match.groups()[2:])


def _step(form: LengthForm) -> timedelta:
    letters = form.units if form.spelling == "short" else "s" if form.spelling == "iso" else form.spelling[0]
    return min(_UNITS[letter] for letter in letters)


def _rounded_up(length: timedelta, step: timedelta) -> timedelta:
    return length + -length % step


def _written(length: timedelta, form: LengthForm) -> str | int:
    """A length that is a whole number of the form's steps."""
    if form.spelling not in ("short", "iso"):
        return length // _step(form)
    letters = form.units if form.spelling == "short" else "hms"
    letter = next(letter for letter, unit in _UNITS.items() if letter in letters and not length % unit)
    text = f"{length // _UNITS[letter]}{letter}"
    return text if form.spelling == "short" else f"PT{text.upper()}"


def _expected(form: LengthForm) -> str:
    examples = {"short": f'a length such as "2{form.units[0]}"', "iso": 'an ISO 8601 duration such as "PT2H"'}
    return examples.get(form.spelling, f"a number of {form.spelling}")


def _read(call: Call, form: LengthForm, raw: object) -> list[timedelta | str]:
    """The lengths that an argument allows. One in months or years stays ISO 8601 text."""
    text = unicodedata.normalize("NFKC", str(raw))
    found: list[timedelta | str]
    if re.fullmatch(f"-?{_AMOUNT}", text):
        if form.spelling in ("short", "iso"):
            raise unreadable(form.name, raw, _expected(form))
        found = [timedelta(seconds=max(0, min(float(text) * _step(form).total_seconds(), LONGEST.total_seconds())))]
    elif re.fullmatch(f"(?:now)?-?{_AMOUNT}M", text):
        found = []  # a month in Grafana and Elasticsearch, and a minute elsewhere
    elif match := _SHORT.fullmatch(text.lower()):
        found = [_total(match.groups())] if isinstance(form, LookBack) or text[0].isdigit() else []
    elif _ISO.fullmatch(text.upper()):
        length = elapsed(text.upper())
        found = [text.upper() if length is None else length]
    else:
        values = read_words(call, form.name, text, _expected(form))
        found = list(filter(None, (_length_of(value, call, form) for value in values)))
    if not found or any(isinstance(each, timedelta) and not timedelta() < each < LONGEST for each in found):
        raise unreadable(form.name, raw, _expected(form))
    return list(dict.fromkeys(found))


def _length_of(value: Value, call: Call, form: LengthForm) -> timedelta | str | None:
    if value.duration:
        return elapsed(value.duration) or value.duration
    end = call.clock.now if isinstance(form, LookBack) else value.end
    return end - value.start if value.start and end and value.start < end and value.kind != "repeat" else None


def _said_lengths(call: Call) -> list[Wanted]:
    return [each for each in call.wanted if each.value.duration] or [
        each for each in call.wanted if each.has_said_length
    ]


def planned_length(call: Call) -> timedelta | None:
    """The length that goes with the call's start, if the tool takes exactly one."""
    forms = [form for form in forms_of(call.tool) if isinstance(form, Duration)]
    if len(forms) != 1:
        return None
    form, raw = forms[0], call.given(forms[0].name)
    said = (_length_of(each.value, call, form) for each in _said_lengths(call))
    return min(
        (each for each in (said if raw is None else _read(call, form, raw)) if isinstance(each, timedelta)),
        default=None,
    )


def judge_duration(call: Call, form: Duration) -> None:
    choices = _said_lengths(call)
    raw = call.given(form.name)
    if raw is None:
        if wanted := call.to_fill(form, choices):
            _send_duration(call, form, None, wanted, "filled")
        return
    readings = _read(call, form, raw)
    for wanted in choices:
        length = _length_of(wanted.value, call, form)
        if length in readings or (isinstance(length, timedelta) and _rounded_up(length, _step(form)) in readings):
            _send_duration(call, form, None, wanted, "kept")
            return
    if len(readings) > 1:
        raise Unsettled(form.name)
    given = readings[0]
    for wanted in (each for each in choices if not each.value.duration):
        length = _length_of(wanted.value, call, form)
        if isinstance(given, timedelta) and isinstance(length, timedelta) and given < length:
            _send_duration(call, form, given, wanted, "kept")
            return
    if not choices:
        _send_duration(call, form, given, None, "kept")
    elif call.replaces(form, choices):
        _send_duration(call, form, None, choices[0], "replaced")
    else:
        _send_duration(call, form, given, choices[0], "allowed")


def _send_duration(
    call: Call, form: Duration, own: timedelta | str | None, wanted: Wanted | None, change: Change
) -> None:
    """Sends the model's `own` length if there is one, else the person's."""
    length = own or (_length_of(wanted.value, call, form) if wanted else None)
    fit: Fit | None = "exact" if own is None else "inside" if wanted and change == "kept" else None
    raw = call.given(form.name)
    written: str | float
    if not isinstance(length, timedelta):
        if form.spelling != "iso" or call.tool.longest:
            raise Refuse("misfit", f"{length} has no fixed length. Ask the person for it in days or weeks.")
        written = length or ""
    else:
        sent = _rounded_up(length, _step(form))
        written = _written(sent, form)
        if isinstance(raw, float) and _read(call, form, raw) == [length]:
            sent, written = length, raw  # the model's 1.5 hours: the tool's schema decides whether it takes fractions
        elif form.spelling == "iso" and own is None and wanted and wanted.value.duration:
            sent, written = length, wanted.value.duration
        check_length(call, sent)
        if sent != length and wanted and own is None:
            call.check_widening({form.name: written}, wanted)
            fit = "widened"
    call.send(form, {form.name: written}, wanted, change, fit)


def judge_look_back(call: Call, form: LookBack) -> None:
    """A model counts back from the message, and the tool from the call, so the pause between them is added."""
    now, choices = call.clock.now, _past_windows(call)
    whole = unlent(choices)
    raw = call.given(form.name)
    if raw is None:
        if wanted := call.to_fill(form, choices, is_needed=True):
            _send_look_back(call, form, _needed(call, wanted), wanted, "filled")
        return
    readings = [each for each in _read(call, form, raw) if isinstance(each, timedelta)]
    if not readings:
        raise Refuse("misfit", f"{sent_text({form.name: raw})} has no fixed length. Give it in days.")
    for wanted in choices:
        start = wanted.value.start
        if start and start < now and any(_means(each, now - start, call.now - start, form) for each in readings):
            _send_look_back(call, form, now - start, wanted, "kept")
            return
    if len(readings) > 1:
        raise Unsettled(form.name)
    given = readings[0]
    for wanted in choices:
        start, end = wanted.value.start, wanted.value.end
        # Of a window that outlasts the retention, the tool has only a part, which it cannot take without what follows.
        is_cut = start and call.tool.retention and start < now - call.tool.retention
        if (start is None or start <= now - given) and (end is None or end >= now or (is_cut and end > now - given)):
            _send_look_back(call, form, given, wanted, "kept", "inside")
            return
    if not whole:
        _send_look_back(call, form, given, None, "kept")
        return
    start = whole[0].value.start
    advice = {form.name: _written(_rounded_up(call.now - start, _step(form)), form)} if start and start < now else {}
    if call.replaces(form, choices, sent_text(advice)):
        _send_look_back(call, form, _needed(call, whole[0]), whole[0], "replaced")
    else:
        _send_look_back(call, form, given, whole[0], "allowed")


def _past_windows(call: Call) -> list[Wanted]:
    """The person's windows. A bare length in the message ("logs, 2h") counts back from it."""
    now = call.clock.now
    windows = [each for each in call.wanted if each.value.kind != "duration"]
    rolling = [
        each._replace(value=Value(kind="span", start=now - length, end=now, grain=each.value.grain))
        for each in call.wanted
        if (length := elapsed(each.value.duration or "")) and length < LONGEST
    ]
    return windows if any(each.source != "earlier" for each in windows) else rolling or windows


def _means(given: timedelta, at_message: timedelta, at_call: timedelta, form: LookBack) -> bool:
    """Whether a look-back is the one needed, rounded up in the model's own unit: "2d" for 34 hours."""
    unit = next((unit for unit in _UNITS.values() if not given % unit), _step(form))
    return at_message - SLACK < given <= _rounded_up(at_call, max(unit, _step(form)))


def _needed(call: Call, wanted: Wanted) -> timedelta:
    start, now = wanted.value.start, call.clock.now
    if start is None and call.tool.retention:
        return call.tool.retention
    if start is None or start >= now or wanted.value.kind == "repeat":
        raise Refuse("misfit", f"This tool looks back from now, which cannot cover {wanted}. Tell the person.")
    return now - start


def _send_look_back(
    call: Call, form: LookBack, length: timedelta, wanted: Wanted | None, change: Change, fit: Fit | None = None
) -> None:
    now, step = call.clock.now, _step(form)
    pause = call.now - now
    check_reach(call, now - length, now)
    sent, unpaused = _rounded_up(length + pause, step), _rounded_up(length, step)
    if call.tool.longest and unpaused <= call.tool.longest < sent and pause <= SLACK:
        # The seconds that the model took must not put "the last 7 days" over a limit of 7 days.
        sent, fit = unpaused, "inside" if wanted else None
    check_length(call, sent)
    values = {form.name: _written(sent, form)}
    if wanted and change != "allowed" and fit is None:
        end = wanted.value.end or call.now
        fit = "exact" if sent == length + pause and end >= call.now else "widened"
        if end < now or unpaused - length >= SLACK:
            call.check_widening(values, wanted)
    call.send(form, values, wanted, change, fit)
