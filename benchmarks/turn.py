"""What a whole turn costs, counted in reads.

python benchmarks/turn.py
"""

import json
import time
from collections import defaultdict
from datetime import datetime, timedelta
from functools import partial
from statistics import median

from report import hardware, table

import timereader
from timereader.tools import Tool, check

NOW = datetime.fromisoformat("2026-06-10T10:00:00-04:00")
SETTINGS = {"zone": "America/New_York", "locale": "en-US", "policy": "booking"}
SEARCH = Tool.from_schema("find_trains", {"properties": {"date": {"type": "string"}, "time": {"type": "string"}}})
RESULT_BYTES = 5000
ROUNDS = 300
TURNS_A_CHAT = 5


def result_for(day: datetime) -> str:
    """Trains of that day, each with two times, until the text is long enough."""
    trains: list[dict[str, object]] = []
    while len(text := json.dumps({"trains": trains})) < RESULT_BYTES:
        leaves = day + timedelta(minutes=25 * len(trains))
        trains.append({
            "id": f"train-{4100 + len(trains)}", "operator": "Northeast Regional", "from": "New York Penn Station",
            "to": "Washington Union Station", "departs": leaves.isoformat(), "seats_left": 12, "fare": "USD 89.00",
            "arrives": (leaves + timedelta(minutes=205)).isoformat(), "notes": "Quiet car, cafe car and free Wi-Fi.",
        })  # fmt: skip
    return text


def main() -> None:
    seconds = defaultdict(list)
    for number in range(ROUNDS):
        if number % TURNS_A_CHAT == 0:
            chat = timereader.Conversation(**SETTINGS)
        day = NOW + timedelta(days=number % 200 + 1)
        request = f"Could you find me a train to Washington on {day:%B} {day.day} at 11am?"
        reply = "There are trains at 10:50am, 11:15am and 11:40am. Which one would you like?"
        steps = {
            "a lone read of the person's message": partial(timereader.read, request, NOW, **SETTINGS),
            "observe the person": partial(chat.observe, "user", request, NOW),
            "check a call": partial(check, chat, SEARCH, {"date": f"{day:%F}", "time": "11:00"}, NOW),
            "observe a 5 KB result": partial(chat.observe, "tool", result_for(day), NOW),
            "observe a reply with three times": partial(chat.observe, "assistant", reply, NOW),
        }
        for name, step in steps.items():
            started = time.thread_time()
            step()
            seconds[name].append(time.thread_time() - started)
    medians = {name: median(runs) for name, runs in seconds.items()}
    read, *turn = medians.values()
    rows = (
        [name, f"{taken * 1e6:,.0f}", f"{taken / read:.1f}"]
        for name, taken in (medians | {"whole turn": sum(turn)}).items()
    )
    print(hardware(), table(["Step", "µs", "Reads"], rows), sep="\n\n")


if __name__ == "__main__":
    main()
