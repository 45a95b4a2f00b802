"""Giving a send time to the messages that have none."""

from collections.abc import Sequence

from timereader._core.stamps import stamped_time
from timereader._formats.event import Event
from timereader._formats.send_times import SendTime, sent_at


def dated(
    events: Sequence[Event], prompts: Sequence[tuple[int, str]], zone: str | None, default: SendTime | None = None
) -> list[Event]:
    """A message of the person's with no time and no stamp gets that of the latest dated prompt, else `default`."""
    unread, found = list(reversed(prompts)), []
    for event in events:
        if event.role == "user" and event.sent is None and not stamped_time(event.content, zone):
            passed = []
            while unread and unread[-1][0] <= event.place:
                passed.append(unread.pop())
            default = latest_prompt_time(passed, zone, default)
            event = sent_at(event, default) if default else event
        found.append(event)
    return found


def with_newest_sent(events: Sequence[Event], now: SendTime) -> list[Event]:
    """The app's clock wins for the person's newest message, whatever stamp is typed into it."""
    found = list(events)
    newest = next((at for at in reversed(range(len(found))) if found[at].role == "user"), None)
    if newest is not None and found[newest].sent is None:
        found[newest] = sent_at(found[newest], now)
    return found


def latest_prompt_time(
    prompts: Sequence[tuple[int, str]], zone: str | None, default: SendTime | None
) -> SendTime | None:
    if not prompts:
        return default
    from timereader._formats.prompt_dates import prompt_time

    prompted = next(filter(None, (prompt_time(prompt, zone) for _, prompt in reversed(prompts))), None)
    # A prompt that has only the day adds nothing to an exact time on that day.
    if prompted and prompted.between and default and not default.between:
        is_that_day = default.instant.astimezone(prompted.instant.tzinfo).date() == prompted.instant.date()
        return default if is_that_day else prompted
    return prompted or default
