"""Turns as lines for a terminal."""

from timereader._core.turn import Turn, Value


def value_line(value: Value) -> str:
    if value.duration:
        text = value.duration
    elif value.rrule:
        text = value.rrule.replace("\n", " ")
    else:
        start, end = (edge.isoformat() if edge else "…" for edge in (value.start, value.end))
        text = f"{start} to {end}" + (f" ({value.zone})" if value.zone else "")
    return f"about {text}" if value.approximate else text


def turn_lines(turn: Turn) -> str:
    if turn.ask:
        return str(turn.ask)
    lines = [f"{mention.quote}: {value_line(mention.value)}" for mention in turn.mentions if mention.value]
    return "\n".join(lines) or ("Dropped." if turn.answers else "No time here.")
