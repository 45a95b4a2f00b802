"""Why a text was read as it was: tokens, parts, candidates and what removed each."""

import re
from collections.abc import Iterator

from timereader._chat.conversation import Conversation, settings_and_state
from timereader._cli.printing import turn_lines, value_line
from timereader._core.locale import parse_locale
from timereader._core.stamps import blank_stamps
from timereader._read.grammar.loading import languages, load_language


def reading_lines(chat: Conversation, text: str, now: str | None, zone: str | None) -> Iterator[str]:
    turn = chat.read(text, now=now, zone=zone)
    settings, state = settings_and_state(chat)
    message, locale = state.message, parse_locale(turn.reader.locale)
    clock = turn.clock
    yield f"clock: {clock.now.isoformat()} ({clock.now_source}), zone {clock.zone or '?'} ({clock.zone_source})"
    yield f"reader: {turn.reader.id} {turn.reader.version}, {turn.reader.locale}"
    if locale.language in languages():
        language = load_language(locale, tuple(settings.policy.names)).written_as(text)
        tokens = language.tokens(blank_stamps(text), always=True)
        spellings, phrases = language.grammar.spellings, language.grammar.phrases
        yield "tokens:"
        for index, word in enumerate(tokens.words if tokens else ()):
            kinds = [line.category for listed in spellings.get(word, ()) for line in phrases.get((listed,), ())]
            kinds = ["digits"] if word.isdigit() else list(dict.fromkeys(kinds))
            yield f"  {tokens and tokens.quote(index, index + 1):<12} {', '.join(kinds) or '-'}"
    for said, mention in zip(message.said if message else (), turn.mentions, strict=True):
        status = f"{mention.status} ({mention.reason})" if mention.reason else mention.status
        yield f"mention {mention.quote!r} at {mention.span[0]}-{mention.span[1]}: {status}"
        yield "  parts: " + re.sub(r"\w+=None, |, \w+=None", "", repr(said.reading.parts))
        yield ("  candidates:" if clock.zone or mention.candidates else "  candidates: none until the zone is known")
        yield from (f"    kept     {value_line(value)}" for value in mention.candidates)
        for assumption in mention.assumed:
            cause = f"{assumption.about}: {assumption.rule}"
            yield from (f"    removed  {window.replace('/', ' to ')} by {cause}" for window in assumption.removed)
            if not assumption.removed:
                yield f"    assumed  {assumption.chose} by {cause}"
    yield turn_lines(turn)
