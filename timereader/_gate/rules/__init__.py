"""The gate's rules. Each looks at the evidence on one claim, and none calls another."""

from timereader._gate.rules import doubts, questions, slips
from timereader._gate.rules.rule import Rule

# Of the rules that object to a call with the same finding, the first here decides.
RULES: tuple[Rule, ...] = (
    slips.impossible,
    slips.contradicts,
    slips.not_past,
    slips.not_future,
    slips.retention,
    slips.too_long,
    questions.zone_unknown,
    questions.open_question,
    doubts.replaced,
    doubts.turned_down,
    doubts.other_purpose,
    doubts.not_chosen,
    doubts.other_days_hour,
    doubts.unlikely_reading,
    doubts.other_record,
    doubts.zone_unsaid,
    doubts.wider_or_narrower,
    doubts.unread_words,
    doubts.unexplained,
    doubts.past_act,
    doubts.unasked_repeat,
    doubts.missing_repeat,
)
