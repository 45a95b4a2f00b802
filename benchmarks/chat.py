"""Generated English chat for the benchmarks. The wording is model-written, and a seed fixes the mix."""

import random
from collections.abc import Iterator

_OPENINGS = ("", "Hi! ", "Thanks. ", "Sorry to bother you. ", "Quick question: ", "OK, ", "Hello again, ", "Great. ")
_REQUESTS = (
    "can you book a table at {place} for {person} and me{when}",
    "please remind {person} to send the {thing}{when}",
    "I need a taxi to {place} with {person}{when}",
    "set up a call with {person} about the {thing}{when}",
    "could we go through the {thing} at {place}{when}",
    "ask {person} whether {place} can print the {thing}{when}",
    "is {person} free to review the {thing}{when}",
)
_RECOLLECTIONS = (
    "I ran into {person} at {place}{when}",
    "{person} and I finally finished the {thing}{when}",
    "we took the kids to {place}{when}, and {person} came along",
    "{person} lost the {thing} near {place}{when}",
)
_CLOSINGS = ("", ".", ", thanks!", " if that works for you.", ". Let me know.", ". It really matters to me.")
_AHEAD = (
    "tomorrow", "tomorrow at {hour}pm", "at {hour}:{minute} pm", "on {weekday}", "next {weekday} at {hour}",
    "on {month} {day}", "on {month} {day}, 2027 at {hour}:{minute} am", "in {day} minutes", "in {hour} days",
    "next week", "this evening", "on {weekday} from 2 to 4 pm", "by {weekday}", "on {hour}/{day}/2027",
    "every {weekday} at {hour}am", "on {weekday} morning",
)  # fmt: skip
_BEHIND = (
    "yesterday", "last week", "last month", "last year", "last {weekday}", "last weekend", "last night",
    "{hour} years ago", "{day} days ago", "on {month} {day}, 2021",
)  # fmt: skip
_WORDS = {
    "person": ("Ana", "Ben", "Chloe", "Dev", "Elif", "Femi", "Grace", "Hiro", "my sister", "our landlord", "the team"),
    "place": ("the harbour cafe", "the library", "the airport", "the town hall", "the studio", "the lake", "Luigi's"),
    "thing": ("budget", "contract", "slides", "invoice", "seating plan", "photo album", "report", "menu", "survey"),
    "weekday": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    "month": ("January", "February", "March", "April", "May", "July", "September", "October", "December"),
    "hour": range(2, 12),
    "minute": ("00", "15", "30", "45"),
    "day": range(2, 29),
}


def _sentence(chance: random.Random, frames: tuple[str, ...], times: tuple[str, ...] | None) -> str:
    words = {name: chance.choice(options) for name, options in _WORDS.items()}
    when = " " + chance.choice(times).format(**words) if times else ""
    return chance.choice(_OPENINGS) + chance.choice(frames).format(when=when, **words) + chance.choice(_CLOSINGS)


def messages(count: int, with_time: bool, seed: int = 0) -> list[str]:
    """Messages that all differ, so that no cache by text can help. There are enough for a count of 10,000."""
    chance = random.Random(seed)
    found: dict[str, None] = {}
    while len(found) < count:
        frames, times = (_REQUESTS, _AHEAD) if chance.random() < 0.75 else (_RECOLLECTIONS, _BEHIND)
        found[_sentence(chance, frames, times if with_time else None)] = None
    return list(found)


def memories(count: int, seed: int = 0) -> Iterator[dict[str, object]]:
    """A store's records from 2022 to 2025. Every other one holds a time."""
    chance = random.Random(seed)
    for number in range(count):
        text = _sentence(chance, _RECOLLECTIONS, _BEHIND if number % 2 else None)
        yield {"id": number, "text": text, "timestamp": chance.randrange(1_640_995_200, 1_767_225_600)}
