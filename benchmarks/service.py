"""`timereader serve` on loopback: the cost of a check as a chat grows, throughput under load, and memory.

python benchmarks/service.py [--chats 10000] [--seconds 20]

It starts its own server, and reads that process's CPU time and memory from /proc, so it needs Linux.
"""

import argparse
import http.client
import json
import os
import socket
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

START = datetime.fromisoformat("2026-06-10T09:00:00+02:00")
SCHEMA = {"type": "object", "properties": {"start": {"type": "string"}, "guests": {"type": "integer"}}}
CLIENTS = 32


def requests_of(chat, turns, has_send_times=True):
    """The body of each turn's check, as an agent sends them. Each turn books another day."""
    messages = [{"role": "system", "content": "You book tables."}]
    name = chat.translate(str.maketrans("0123456789-", "bcdfghjklmx"))
    for turn in range(turns):
        now, day = START + timedelta(seconds=7 * turn), START + timedelta(days=turn + 1)
        said = {"role": "user", "content": f"I am {name}. A table on {day:%B} {day.day}, {day.year} at 7pm"}
        messages.append(said | ({"timestamp": now.isoformat()} if has_send_times else {}))
        call = {"name": "book_table", "arguments": json.dumps({"start": f"{day:%Y-%m-%d}T19:00:00", "guests": 2})}
        messages.append({"role": "assistant", "tool_calls": [{"id": f"call_{turn}", "function": call}]})
        tools = [{"name": "book_table", "parameters": SCHEMA}]
        yield json.dumps({"now": now.isoformat(), "zone": "Europe/Berlin", "messages": messages, "tools": tools})
        messages.append({"role": "tool", "tool_call_id": f"call_{turn}", "content": '{"status": "confirmed"}'})
        messages.append({"role": "assistant", "content": f"Booked for {day:%B} {day.day} at 7pm."})


class Server:
    def __init__(self, process, port):
        self.process, self.port = process, port

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def cpu_seconds(self):
        tasks = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9

    def megabytes(self):
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


@contextmanager
def served(*options):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "timereader", "serve", "--port", str(port), "--policy", "booking", *options]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            server = Server(process, port)
            for _ in range(300):
                try:
                    check(server.connect(), next(requests_of("warming", 1)))
                    break
                except ConnectionError:
                    time.sleep(0.1)
            yield server
        finally:
            process.terminate()


def check(connection, body):
    connection.request("POST", "/v1/check", body.encode())
    decision = json.load(connection.getresponse())
    assert decision["action"] == "run" and not decision["unchecked"], decision["message"]


def cost_by_turn(server, has_send_times, chats=5):
    """The server's median CPU time for a check at turn 7 and at turn 200, in milliseconds."""
    connection, costs = server.connect(), {7: [], 200: []}
    for chat in range(chats):
        for turn, body in enumerate(requests_of(f"{has_send_times}-{chat}", 200, has_send_times), 1):
            before = server.cpu_seconds()
            check(connection, body)
            if turn in costs:
                costs[turn].append(1000 * (server.cpu_seconds() - before))
    return [statistics.median(measured) for measured in costs.values()]


def load(server, seconds):
    """Each client holds chats of 20 turns, and sends its next check as soon as the last one is back."""
    end = time.monotonic() + seconds

    def client(number):
        connection, latencies = server.connect(), []
        for chat in range(1000):
            for body in requests_of(f"load-{number}-{chat}", 20):
                if (started := time.monotonic()) > end:
                    return latencies
                check(connection, body)
                latencies.append(time.monotonic() - started)
        return latencies

    started, cpu = time.monotonic(), server.cpu_seconds()
    with ThreadPoolExecutor(CLIENTS) as pool:
        latencies = [latency for found in pool.map(client, range(CLIENTS)) for latency in found]
    rate = len(latencies) / (time.monotonic() - started)
    median, slow = (1000 * statistics.quantiles(latencies, n=100)[at] for at in (49, 98))
    print(f"{CLIENTS} clients: {rate:.0f} checks a second, median {median:.0f} ms, p99 {slow:.0f} ms", end="; ")
    print(f"{len(latencies) / (server.cpu_seconds() - cpu):.0f} for each second of the server's CPU")


def memory(server, chats):
    connection, sizes = server.connect(), []
    for chat in range(1, chats + 1):
        *_, body = requests_of(f"memory-{chat}", 4)
        check(connection, body)
        if chat % (chats // 5) == 0:
            sizes.append(f"{server.megabytes():.0f} MB after {chat:,}")
    print(f"Memory, with chats of four turns: {', '.join(sizes)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chats", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=20)
    options = parser.parse_args()
    with served() as server:
        for has_send_times, label in ((True, "With send times"), (False, "With only a moving `now`")):
            early, late = cost_by_turn(server, has_send_times)
            print(f"{label}: {early:.1f} ms of CPU at turn 7, {late:.1f} at turn 200, {late / early:.1f} times as much")
        *_, body = requests_of("cold", 200)
        before = server.cpu_seconds()
        check(server.connect(), body)
        print(f"Turn 200 of a chat that is not in the cache: {1000 * (server.cpu_seconds() - before):.0f} ms")
        load(server, options.seconds)
    with served() as server:
        memory(server, options.chats)
    print(f"Load average of this machine's {os.cpu_count()} cores: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
