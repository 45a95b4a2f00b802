"""A tool-calling loop with no framework. The model and the person are scripted."""

import timereader
from timereader.tools import Tool, check, note

NOW = "2026-06-10T10:00:00+02:00"
SCHEMA = {"type": "object", "properties": {"when": {"type": "string", "format": "date-time"}}, "required": ["when"]}
BOOK = Tool.from_schema("book", SCHEMA, only="future")

# The model guesses the wrong half of the day, and then takes the gate's advice.
model_calls = ['{"when": "2027-04-03T07:00:00"}', '{"when": "2027-04-03T19:00:00+02:00"}']
replies = iter(["Berlin", "April 3", "pm"])

chat = timereader.Conversation()
text = "book it for 3/4 at 7"
turn = chat.observe("user", text, now=NOW)
messages = [{"role": "user", "content": f"{timereader.stamp(text, now=NOW, zone=turn.clock.zone)}\n{note(chat)}"}]

for arguments in model_calls:
    while (decision := check(chat, BOOK, arguments, now=NOW)).action == "ask":
        print(decision.ask)
        chat.observe("user", next(replies), now=NOW)
    result = ""
    if decision.action == "run":
        result = f"Booked for {decision.arguments['when']}."
        chat.observe("tool", result, tool=BOOK.name)
    # The gate's message is why the call did not run, or a note on one that did.
    messages.append({"role": "tool", "content": "\n".join(filter(None, [result, decision.message]))})

for message in messages:
    print(f"{message['role']}: {message['content']}")
