"""What `check` costs late in a conversation, beside what it costs early.

python benchmarks/gate.py
"""

import time
from copy import copy
from datetime import datetime, timedelta
from statistics import median

from report import hardware, table

from timereader import Conversation
from timereader.tools import Tool, check

NOW = datetime.fromisoformat("2026-06-10T10:00:00-04:00")
BOOK = Tool.from_schema("book_table", {"properties": {"date": {"type": "string"}, "time": {"type": "string"}}})
TURNS_A_BOOKING = 5
ROUNDS = 300


def after(turns: int) -> tuple[Conversation, dict[str, str]]:
    """A chat of bookings, each for another day, and the call for its last one."""
    chat, arguments = Conversation("America/New_York", "en-US", "booking"), {}
    for number in range(turns // TURNS_A_BOOKING):
        if arguments:
            check(chat, BOOK, arguments, NOW)
        day = NOW + timedelta(days=3 * number + 1)
        chat.observe("user", f"A table on {day:%B %d, %Y} at 7pm", now=NOW)
        chat.observe("tool", {"free": [f"{day:%F}T{slot}" for slot in ("17:45", "20:15", "21:30")]})
        chat.observe("assistant", "7pm is full. There is 5:45pm, 8:15pm or 9:30pm.")
        chat.observe("user", "The second one", now=NOW)
        chat.observe("assistant", "Booking that now.")
        arguments = {"date": f"{day:%F}", "time": "20:15"}
    return chat, arguments


def main() -> None:
    chats = {turns: after(turns) for turns in (20, 2000)}
    rows = []
    for call, change in (("right", {}), ("an hour off", {"time": "21:15"})):
        seconds: dict[int, list[float]] = {turns: [] for turns in chats}
        for _ in range(ROUNDS):
            for turns, (chat, arguments) in chats.items():
                own, started = copy(chat), time.process_time()
                decision = check(own, BOOK, arguments | change, NOW)
                seconds[turns].append(time.process_time() - started)
                assert decision.action == ("refuse" if change else "run"), decision
        early, late = map(median, seconds.values())
        rows.append([call, f"{early * 1e6:,.0f}", f"{late * 1e6:,.0f}", f"{late / early:.2f}×"])
    print(hardware(), table(["Call", "At turn 20, µs", "At turn 2,000, µs", "Ratio"], rows), sep="\n\n")
    print("\nSaved bytes:", ", ".join(f"{len(chat.dumps()):,} at turn {turns:,}" for turns, (chat, _) in chats.items()))


if __name__ == "__main__":
    main()
