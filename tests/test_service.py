"""`timereader serve` in its own process, on loopback."""

import http.client
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner
from servers import TOKEN, listening

from timereader._cli.main import main
from timereader._service import cache, checking
from timereader._service.defaults import Defaults

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples" / "vercel-ai"
NOW = datetime.fromisoformat("2026-06-10T10:00:00+02:00")
WHEN = {"now": NOW.isoformat(), "zone": "Europe/Berlin"}
ASKED = {"role": "user", "content": "A table tomorrow at 7pm"}
RIGHT, WRONG = ({"name": "book", "arguments": {"start": f"2026-06-{day}T19:00:00"}} for day in (11, 18))
REQUEST = WHEN | {"messages": [ASKED], "call": WRONG}


@pytest.fixture(scope="module")
def url():
    with listening("serve", TIMEREADER_TOKEN=TOKEN) as address:
        yield address


@pytest.fixture(scope="module")
def client(url):
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=60, trust_env=False) as made:
        yield made


@pytest.mark.parametrize(("call", "action"), [(RIGHT, "run"), (WRONG, "refuse")])
def test_check_returns_what_the_command_prints(client, call, action):
    body = json.dumps(REQUEST | {"call": call}).replace('"start"', '"big": 1e400, "half": "\\ud83d", "start"')
    response = client.post("/v1/check", content="\ufeff" + body)
    assert response.text == CliRunner().invoke(main, ["check"], input=body).stdout.strip()
    assert (response.json()["action"], '"big": 1e400' in response.text) == (action, True)


def test_read_asks_and_takes_answers(client):
    request = {"text": "tomorrow at 7", "now": WHEN["now"]}
    asked = [
        client.post("/v1/read", json=request | {"answers": answers}).json()
        for answers in ([], ["Tokyo"], ["Tokyo", "pm"])
    ]
    assert [turn["ask"] and turn["ask"]["about"] for turn in asked] == ["zone", "meridiem", None]
    assert asked[-1]["mentions"][0]["value"]["start"] == "2026-06-11T19:00:00+09:00"


def test_proofread_holds_a_reply_against_the_calendar_and_the_chat(client):
    def codes(**request):
        return [slip["code"] for slip in client.post("/v1/proofread", json=WHEN | request).json()["findings"]]

    booked = [ASKED, {"role": "assistant", "tool_calls": [RIGHT]}, {"role": "tool", "content": "ok"}]
    assert codes(reply="See you on Friday, June 11, 2026.") == ["wrong_weekday"]
    assert codes(reply="Booked for tomorrow at 8pm.", messages=booked) == ["differs_from_call"]
    assert codes(reply="Booked for tomorrow at 7pm.", messages=booked) == []


@pytest.mark.parametrize(
    ("path", "body", "status", "named"),
    [
        ("check", "{", 400, "JSON"),
        ("check", b"\xff\xfe\xfd", 400, "JSON"),
        ("check", "[" * 100_000, 400, "JSON"),
        ("check", '{"messages": [], "now": NaN}', 400, "NaN"),
        ("check", "7", 422, "object"),
        ("check", {}, 422, '"messages"'),
        ("check", {"messages": "hello"}, 422, "messages"),
        ("check", {"messages": [ASKED]}, 422, "no call"),
        ("check", REQUEST | {"messages": [{"role": "user", "content": [{"type": "hologram"}]}]}, 422, "hologram"),
        ("check", REQUEST | {"zone": "PST"}, 422, "IANA"),
        ("check", REQUEST | {"now": "2026-06-10T10:00:00"}, 422, "offset"),
        ("check", REQUEST | {"policy": "policy/booking.toml"}, 422, "unknown policy"),
        ("check", WHEN | {"messages": [ASKED, {"role": "assistant", "tool_calls": [RIGHT] * 129}]}, 422, "128"),
        ("check", WHEN | {"input": "two", "previous_response_id": "r", "call": RIGHT}, 422, "previous_response_id"),
        ("read", {"text": "x" * 100_001}, 422, "100,000"),
        ("read", {"text": "x", "timezone": "UTC"}, 422, "timezone"),
        ("read", {"text": "tomorrow", "answers": ["Paris"]}, 422, '"now"'),
        ("proofread", {}, 422, "reply"),
        ("nothing", {}, 404, "Not Found"),
    ],
    ids=lambda given: str(given)[:20],
)
def test_a_bad_request_is_named(client, path, body, status, named):
    response = client.post(f"/v1/{path}", content=json.dumps(body) if isinstance(body, dict) else body)
    assert (response.status_code, named in response.json()["error"]) == (status, True)


def test_a_long_body_is_refused_before_it_is_read(url, client):
    connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)
    connection.request("POST", "/v1/check", headers={"Content-Length": 10**9, "Authorization": f"Bearer {TOKEN}"})
    assert connection.getresponse().status == 413
    connection.close()
    chunked = client.post("/v1/check", content=(b" " * 100_000 for _ in range(41)))
    assert (chunked.status_code, "4,000,000" in chunked.text) == (413, True)


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", f"Basic {TOKEN}", f"Bearer {TOKEN}x"])
def test_only_the_token_lets_a_client_in(client, header):
    headers = {"Authorization": header}
    assert client.post("/v1/check", json=REQUEST, headers=headers).status_code == 401
    assert client.get("/health", headers=headers).json()["status"] == "ok"


@pytest.mark.parametrize("command", [["serve"], ["mcp", "--http"]])
@pytest.mark.parametrize(
    ("host", "token"), [("0.0.0.0", ""), ("", ""), ("service.invalid", ""), ("127.0.0.1", "short")]
)
def test_no_server_starts_unguarded_beyond_loopback(command, host, token, monkeypatch):
    monkeypatch.setattr("uvicorn.run", lambda *_, **options: print(options["host"]))
    result = CliRunner().invoke(main, [*command, "--host", host], env={"TIMEREADER_TOKEN": token})
    assert (result.exit_code, "TIMEREADER_TOKEN" in result.stderr, result.stdout) == (2, True, "")


BREAKING = """
from timereader._chat import auditing
from timereader._cli.main import main

def failing(settings, state, events, *rest, real=auditing.replayed, **options):
    if "tomorrow" in repr(events):
        raise ValueError(repr(events))
    return real(settings, state, events, *rest, **options)

auditing.replayed = failing
main()
"""


def test_a_fault_of_ours_lets_the_call_run_and_logs_no_chat_text(tmp_path):
    later = [ASKED | {"content": "A table on June 11, 2026 at 7pm"}]
    with (
        (tmp_path / "log").open("w") as log,
        listening("serve", program=("-c", BREAKING), stderr=log) as address,
        httpx.Client(base_url=address, timeout=60, trust_env=False) as client,
    ):
        failed = client.post("/v1/check?said=table", json=REQUEST).json()
        slips = client.post("/v1/proofread", json=REQUEST | {"reply": "table"}).json()
        assert client.post("/v1/check", json=REQUEST | {"messages": later}).json()["action"] == "refuse"
        assert client.post("/v1/check", json=REQUEST | {"zone": "table"}).status_code == 422
    assert [failed[name] for name in ("action", "code", "arguments", "unchecked")] == [
        "run", "failed", WRONG["arguments"], ["start"],
    ]  # fmt: skip
    assert slips == {"findings": [], "code": "failed"}
    logged = (tmp_path / "log").read_text()
    assert ("Traceback" in logged, "ValueError" in logged, "table" in logged) == (True, True, False)


def growing(turns, has_send_times=True):
    """Each turn's request. Every third call is a day late."""
    messages = []
    for turn in range(turns):
        now, day = NOW + timedelta(seconds=7 * turn), NOW + timedelta(days=3 * turn + 1)
        sent = {"timestamp": now.isoformat()} if has_send_times else {}
        messages.append({"role": "user", "content": f"A table on {day:%B %d, %Y} at 7pm"} | sent)
        start = f"{day + timedelta(days=turn % 3 == 2):%Y-%m-%d}T19:00:00"
        messages.append(
            {"role": "assistant", "tool_calls": [{"id": "c", "name": "book", "arguments": {"start": start}}]}
        )
        prompt = {"role": "system", "content": f"Current time: {now.isoformat()}"}
        yield WHEN | {"now": now.isoformat(), "messages": [prompt, *messages]}
        messages += [{"role": "tool", "tool_call_id": "c", "content": "ok"}, {"role": "assistant", "content": "Done."}]


@pytest.fixture
def heard(monkeypatch):
    """The events that had to be heard."""
    events, real = [], cache.after
    monkeypatch.setattr(cache, "after", lambda *given: events.extend(given[2]) or real(*given))
    return events


@pytest.mark.parametrize(("has_send_times", "most"), [(True, 4), (False, 13)])
def test_only_new_messages_are_heard_and_the_decision_is_the_same(has_send_times, most, heard):
    kept, actions = cache.Cache(), []
    for request in growing(12, has_send_times):
        afresh = checking.check(request, Defaults(), cache.Cache(0))
        heard.clear()
        assert checking.check(request, Defaults(), kept) == afresh
        assert len(heard) <= most
        actions.append(afresh["action"])
    assert actions == ["run", "run", "refuse"] * 4


@pytest.mark.parametrize(
    "change",
    [{"zone": "Asia/Tokyo"}, {"locale": "de"}, {"policy": "history"}, {"now": "2026-06-17T10:00:00+02:00"},
     {"messages": [ASKED | {"content": "A table on June 18 at 7pm"}]}],
)  # fmt: skip
def test_the_cache_never_serves_other_settings_or_another_history(change, heard):
    kept = cache.Cache()
    for request in (REQUEST, REQUEST, REQUEST | change):
        checking.check(request, Defaults(), kept)
    assert len(heard) == 2


def test_the_cache_is_bounded(heard):
    kept = cache.Cache(chats=2)
    for name in "abcdeea":
        checking.check(REQUEST | {"messages": [ASKED | {"content": name}]}, Defaults(), kept)
    assert [event.content for event in heard] == list("abcdea")


def test_clients_at_once_get_their_own_decisions(client):
    requests = list(growing(6)) * 6
    with ThreadPoolExecutor(12) as pool:
        actions = list(pool.map(lambda request: client.post("/v1/check", json=request).json()["action"], requests))
    assert actions == ["run", "run", "refuse"] * 12


def test_the_service_keeps_to_its_openapi_document(url, tmp_path):
    command = [
        Path(sys.executable).with_name("schemathesis"), "run", f"{url}/openapi.json", "--seed", "1",
        "--max-examples", os.environ.get("SCHEMATHESIS_EXAMPLES", "20"), "--header", f"Authorization: Bearer {TOKEN}",
        # A schema cannot say which strings name a zone, or which lists are a history.
        "--checks", "all", "--exclude-checks", "positive_data_acceptance", "--suppress-health-check", "all",
    ]  # fmt: skip
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (result.returncode, "Tested: 4" in result.stdout) == (0, True), result.stdout


def test_the_request_in_the_docs(client):
    (body,) = re.findall(r"-d '(.*?)'", (ROOT / "docs" / "service.md").read_text(encoding="utf-8"), re.DOTALL)
    assert client.post("/v1/check", content=body).json()["action"] == "refuse"


@pytest.mark.skipif(
    not (os.environ.get("CI") or (EXAMPLE / "node_modules").is_dir()), reason="run `npm ci` in examples/vercel-ai"
)
def test_the_typescript_agent_books_only_the_right_time(url):
    environment = os.environ | {"TIMEREADER_URL": url, "TIMEREADER_TOKEN": TOKEN}
    result = subprocess.run(["npm", "start", "--silent"], capture_output=True, text=True, cwd=EXAMPLE, env=environment)
    assert (result.returncode, result.stderr) == (0, "")
    _, question, _, *rest = result.stdout.splitlines()
    assert question.startswith("agent: ") and "tomorrow at 8" in question
    assert rest == ["booked: 2026-06-11T20:00:00+01:00", "agent: Your table is booked."]
