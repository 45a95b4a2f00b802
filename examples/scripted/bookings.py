"""A tool and a script, for the loops on the plain SDKs."""

SCHEMA = {"type": "object", "properties": {"when": {"type": "string", "format": "date-time"}}, "required": ["when"]}
NOW = "2026-06-10T10:00:00+02:00"
# The model is a week off at first, and then takes the gate's advice.
SCRIPT = [
    ("book", {"when": "2026-06-18T19:00:00+02:00"}),
    ("book", {"when": "2026-06-11T19:00:00+02:00"}),
    "See you tomorrow at 7pm.",
]


def book(when):
    print("Booked for", when)
    return {"booked": when}
