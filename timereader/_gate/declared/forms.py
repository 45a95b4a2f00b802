"""Sorting a tool's forms into those that need the gate's hand in this call, and those that are only checked."""

from timereader._core.written import ISO_TIME
from timereader._gate.declared.call import Call, Judge
from timereader._gate.declared.lengths import DurationJudge, LookBackJudge
from timereader._gate.declared.ranges import RangeJudge
from timereader._gate.declared.repeats import RecurrenceJudge
from timereader._gate.declared.singles import SingleJudge
from timereader._gate.declared.stays import StayJudge
from timereader._gate.judging import Judging
from timereader._gate.verdicts import Refuse
from timereader._read.port import Reading
from timereader._schema.forms import Bounds, Day, Duration, Form, Instant, Joined, LookBack, Recurrence
from timereader._schema.sent import Sent
from timereader._schema.tool import forms_of
from timereader._settle.outcome import Said


class Declared:
    def __init__(self, call: Call) -> None:
        self._call = call
        forms = forms_of(call.tool)
        self.checked = [form for form in forms if not form.is_written]
        self._forms = [form for form in forms if form.is_written and self._needs_a_hand(form)]
        self.judges = [_judge_for(form) for form in self._forms]
        self.paths = {name for form in self._forms for name in form.names}
        self.taken = self.paths - {form.name for form in self._forms if isinstance(form, Day)}
        self.sent: list[Sent] = []
        self._made: list[Judge] = []

    def _needs_a_hand(self, form: Form) -> bool:
        """Of forms that a schema's `format` gave, those whose arguments are missing or not in that format."""
        call = self._call
        if call.tool.schema is None or call.tool.on_conflict == "replace":
            return True
        try:
            given = [call.given(name) for name in form.names]
            has_zone = bool((zone := getattr(form, "zone_argument", None)) and call.given(zone))
        except Refuse:
            return True
        if all(each is None for each in given):
            return form.required or call.has_holder(form.name)
        if not isinstance(form, Instant | Day | Bounds):
            return True
        matches = [ISO_TIME.fullmatch(each) if isinstance(each, str) else None for each in given]
        for match in matches:
            if match is None or match["mark"] != "-" or bool(match["clock"]) == (form.spelling == "date"):
                return True
            has_offset = bool(match["offset"] or match["shift"])
            if match["zone"] or (form.spelling != "date" and has_offset == (form.spelling == "wall") and not has_zone):
                return True
        return False

    def prepare(self, judging: Judging) -> None:
        self._call.judging = judging
        self._made = [kind(self._call, form) for kind, form in zip(self.judges, self._forms, strict=True)]
        self.sent = [sent for judge in self._made for sent in judge.sent()]

    def judge(self) -> None:
        for judge in self._made:
            judge.judge()

    def words_to_ask(self, name: str) -> list[Reading]:
        """Where the person named no time, a model's open words may be asked about. Any time asks for the zone."""
        call, view = self._call, self._call.view
        if any(each.turn == view.ledger.turn and each.speaker == "user" for each in view.ledger.entries):
            return []
        form = next(each for each in self._forms if name in each.names)
        given = [str(raw) for each in form.names if (raw := call.given(each))]
        if isinstance(form, Joined):
            given = [half for text in given for half in text.split(form.separator)]
        readings = list(filter(None, map(view.reading, given)))
        if view.clock.zone is None:
            return readings or list(filter(None, [view.reading("today 12:00")]))
        return readings if any(not view.ears.outcome(Said(each, 0), view.clock).is_settled for each in readings) else []


def _judge_for(form: Form) -> type[Judge]:
    if isinstance(form, Bounds | Joined):
        return StayJudge if getattr(form, "stay", False) else RangeJudge
    kinds: dict[type, type[Judge]] = {Duration: DurationJudge, LookBack: LookBackJudge, Recurrence: RecurrenceJudge}
    return kinds.get(type(form), SingleJudge)
