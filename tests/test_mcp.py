"""`timereader mcp` in its own process, driven by the SDK's client over stdio and over HTTP on loopback."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner
from servers import TOKEN, listening

import timereader
from timereader._cli.main import main

pytest.importorskip("mcp")
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError
from mcp.types import ElicitResult, ErrorData

COMMAND = ["-m", "timereader", "mcp"]
ENV = {**os.environ, "TZ": "Pacific/Auckland", "TIMEREADER_MCP_KEY": ""}
BOOKING = {"text": "book it for 3/4 at 7", "now": "2026-06-10T14:00:00Z", "policy": "booking"}
REPLIES = ["Berlin", "April", "pm"]
SETTLED = "2027-04-03T19:00:00+02:00"
MARCH, APRIL = "Thu, Mar 4, 2027 (UTC)", "Sat, Apr 3, 2027 (UTC)"
PROTOCOLS = {"legacy": "2025-11-25", "auto": "2026-07-28"}
protocols = pytest.mark.parametrize("mode", PROTOCOLS)


def stdio(*options, **env):
    return StdioServerParameters(command=sys.executable, args=[*COMMAND, *options], env=ENV | env)


@contextmanager
def http_server(**environment):
    with listening("mcp", "--http", **ENV | environment) as address:
        yield f"{address}/mcp"


@pytest.fixture(scope="module")
def url():
    with http_server() as address:
        yield address


@pytest.fixture(params=["stdio", "http"])
def server(request):
    return stdio() if request.param == "stdio" else request.getfixturevalue("url")


class Person:
    """Fills in forms: a str is typed, a dict is the whole form, and anything else is sent as it is."""

    def __init__(self, *replies):
        self.replies, self.forms, self.times = list(replies), [], []

    async def __call__(self, context, form):
        self.forms.append(form)
        self.times.append(datetime.now(UTC))
        reply = self.replies.pop(0)
        if isinstance(reply, str | dict):
            return ElicitResult(action="accept", content={"answer": reply} if isinstance(reply, str) else reply)
        return reply


def run(server, scenario, mode="auto", person=None):
    async def connected():
        async with Client(server, mode=mode, elicitation_callback=person) as client:
            assert client.protocol_version == PROTOCOLS[mode]
            return await scenario(client)

    return asyncio.run(connected())


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


def once(server, tool, mode="auto", person=None, **arguments):
    return run(server, lambda client: call(client, tool, **arguments), mode, person)


def error_of(server, tool, **arguments):
    result = run(server, lambda client: client.call_tool(tool, arguments))
    assert result.is_error
    return result.content[0].text


def start(turn):
    return turn["mentions"][0]["value"]["start"]


async def answered(client, turn, replies):
    for reply in replies:
        turn = await call(client, "answer_time", resume_token=turn["resume_token"], reply=reply)
    return turn


@protocols
def test_with_elicitation_and_declining(server, mode):
    person = Person(*REPLIES, "Berlin", ElicitResult(action="decline"), ElicitResult(action="cancel"))

    async def scenario(client):
        settled, declined, cancelled = [await call(client, "read_time", **BOOKING) for _ in range(3)]
        assert start(settled) == SETTLED
        assert [answer.about for answer in timereader.Turn(**settled).answers] == ["zone", "date_order", "meridiem"]
        assert (declined["status"], declined["elicitation"], declined["mentions"][0]["value"]) == (
            "ask",
            "declined",
            None,
        )
        assert (cancelled["elicitation"], cancelled["clock"]["zone"]) == ("cancelled", None)
        assert start(await answered(client, declined, REPLIES[1:])) == SETTLED

    run(server, scenario, mode, person)


@protocols
def test_without_elicitation(server, mode):
    async def scenario(client):
        turn = await call(client, "read_time", **BOOKING)
        assert (turn["ask"]["about"], turn["clock"]["zone"]) == ("zone", None)
        assert "answer_time" in turn["next_step"]
        settled = await answered(client, turn, REPLIES)
        assert start(settled) == SETTLED
        assert "resume_token" not in settled

    run(server, scenario, mode)


def test_the_tools_are_described(url):
    tools = {tool.name: tool for tool in run(url, lambda client: client.list_tools()).tools}
    assert {name: list(tool.input_schema["properties"]) for name, tool in tools.items()} == {
        "read_time": ["text", "zone", "now", "locale", "policy"],
        "answer_time": ["resume_token", "reply", "now"],
        "current_time": ["zone", "locale"],
        "proofread": ["reply", "zone", "now", "locale"],
    }
    assert all(tool.annotations.read_only_hint for tool in tools.values())
    assert "findings" in tools.pop("proofread").output_schema["properties"]
    assert all("status" in tool.output_schema["properties"] for tool in tools.values())


def test_a_reply_is_proofread(url):
    scene = {"now": BOOKING["now"], "zone": "Europe/Berlin", "locale": "de"}
    (found,) = once(url, "proofread", reply="Heute ist der 9. Juni.", **scene)["findings"]
    assert (found["code"], found["span"], found["fix"]) == ("wrong_relative", [0, 21], "Heute ist der 10. Juni")
    assert once(url, "proofread", reply="Heute ist der 10. Juni.", **scene) == {"findings": []}
    refused = run(url, lambda client: client.call_tool("proofread", {"reply": "Hi", "zone": "PST"}))
    assert refused.is_error
    assert "IANA" in refused.content[0].text


@pytest.mark.parametrize("text", ["tomorrow at 3pm", "hello", "null", "[1]"])
def test_the_result_is_the_librarys_turn(url, text):
    arguments = {"text": text, "now": BOOKING["now"], "zone": "Asia/Tokyo", "locale": ["en-GB", "ja"]}
    assert once(url, "read_time", **arguments) == timereader.read(**arguments).model_dump(mode="json")


@protocols
def test_a_form_has_labelled_choices_and_comes_back_after_a_bad_answer(url, mode):
    person = Person("purple", {}, {"choice": "2", "answer": " "})
    arguments = {"text": "tomorrow at 7", "now": BOOKING["now"], "zone": "Europe/Berlin"}
    ask = timereader.read(**arguments).ask
    turn = once(url, "read_time", mode, person, **arguments)
    options = person.forms[0].requested_schema["properties"]["choice"]["oneOf"]
    assert options == [{"const": choice.id, "title": choice.label} for choice in ask.choices]
    assert person.forms[0].message == str(ask) != person.forms[1].message
    assert start(turn) == timereader.read(**arguments).mentions[0].candidates[1].start.isoformat()


@protocols
def test_endless_bad_answers_end_in_a_token(url, mode):
    person = Person(*["purple"] * 20)
    turn = once(url, "read_time", mode, person, **BOOKING)
    assert (len(person.forms), turn["ask"]["refused"]["code"], "resume_token" in turn) == (8, "not_a_zone", True)


def test_a_client_whose_form_fails_gets_a_token(url):
    turn = once(url, "read_time", "legacy", Person(ErrorData(code=-32603, message="no window")), **BOOKING)
    assert (turn["ask"]["about"], "resume_token" in turn) == ("zone", True)


@protocols
def test_the_clock_is_frozen_across_a_form(url, mode):
    person = Person("Berlin")
    turn = timereader.Turn(**once(url, "read_time", mode, person, text="in 5 minutes"))
    assert (turn.status, turn.clock.now_source) == ("resolved", "default")
    assert turn.clock.now < person.times[0]


def test_the_clock_is_frozen_across_a_token(url):
    token = once(url, "read_time", text="tomorrow at 3pm", now=BOOKING["now"])["resume_token"]
    turn = once(url, "answer_time", resume_token=token, reply="Berlin", now="2026-06-12T14:00:00Z")
    assert (start(turn), turn["answers"][0]["seconds_later"]) == ("2026-06-11T15:00:00+02:00", 2 * 86400)


@protocols
def test_clients_share_nothing(url, mode):
    async def one(city):
        async with Client(url, mode=mode, elicitation_callback=Person(city, *REPLIES[1:])) as client:
            return start(await call(client, "read_time", **BOOKING))[-6:]

    async def together():
        return await asyncio.gather(*map(one, ["Berlin", "Tokyo", "Chicago"]))

    assert asyncio.run(together()) == ["+02:00", "+09:00", "-05:00"]
    assert once(url, "read_time", mode, **BOOKING)["clock"]["zone"] is None


def test_a_changed_token_is_refused_and_the_real_one_still_works(url):
    token = once(url, "read_time", **BOOKING)["resume_token"]
    swapped = [token[:at] + ("B" if token[at] == "A" else "A") + token[at:][1:] for at in (0, 30, -1)]
    for changed in (*swapped, token[:-1], token[5:], token + "A", "", "é.é", "{}"):
        assert "resume_token is not valid" in error_of(url, "answer_time", resume_token=changed, reply="Berlin")
    wrapped = f" {token[:40]}\r\n{token[40:]}\n"
    assert once(url, "answer_time", resume_token=wrapped, reply="Berlin")["clock"]["zone"] == "Europe/Berlin"


def test_changed_form_state_is_refused(url):
    async def scenario(client):
        paused = await client.session.call_tool("read_time", BOOKING, allow_input_required=True)
        with pytest.raises(MCPError, match=r"(?i)invalid"):
            await client.session.call_tool("read_time", BOOKING, request_state=paused.request_state[:-9])

    run(url, scenario, person=Person())


def test_a_token_outlives_a_stdio_process_but_not_a_change_of_key(url):
    answer = {"resume_token": once(stdio(), "read_time", **BOOKING)["resume_token"], "reply": "Berlin"}
    assert once(stdio(), "answer_time", **answer)["ask"]["about"] == "date_order"
    for other in (url, stdio(TIMEREADER_MCP_KEY="k" * 32)):
        assert "another server" in error_of(other, "answer_time", **answer)


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ({"zone": "PST"}, "IANA name"), ({"now": "2026-06-10T10:00"}, "offset"), ({"locale": "!"}, "malformed"),
        ({"policy": "policy/booking.toml"}, "unknown policy"), ({"timezone": "UTC"}, "unknown option 'timezone'"),
        ({"text": "x" * 100_001}, "the limit is 100,000"),
    ],
)  # fmt: skip
def test_a_bad_argument_is_named(url, arguments, fault):
    assert fault in error_of(url, "read_time", **{"text": "tomorrow", **arguments})


@protocols
def test_the_current_time_assumes_no_zone(url, mode):
    for person in (None, Person(ElicitResult(action="decline")), Person("never mind")):
        unknown = once(url, "current_time", mode, person)
        assert (unknown["status"], unknown["now"], unknown["zone"]) == ("ask", None, None)
    for person, arguments in ((None, {"zone": "Asia/Tokyo"}), (Person("Tokyo"), {})):
        before = datetime.now(UTC).replace(microsecond=0)
        known = once(url, "current_time", mode, person, **arguments)
        now = datetime.fromisoformat(known["now"])
        assert before <= now <= datetime.now(UTC)
        assert (now.utcoffset(), known["weekday"]) == (timedelta(hours=9), f"{now:%A}")


def test_the_commands_options_are_defaults():
    server = stdio("--zone", "Europe/London", "--locale", "en-GB", "--policy", "booking")
    turn = once(server, "read_time", text="3/4 at 7pm", now=BOOKING["now"])
    assert (start(turn), turn["clock"]["zone_source"]) == ("2027-04-03T19:00:00+01:00", "fallback")


@pytest.mark.parametrize(
    ("options", "key", "fault"),
    [(["--zone", "PST"], "", "IANA name"), (["--port", "9"], "", "need --http"), ([], "short", "at least 32 bytes")],
)
def test_a_bad_start_is_named(options, key, fault):
    result = CliRunner().invoke(main, ["mcp", *options], env={"TIMEREADER_MCP_KEY": key})
    assert (result.exit_code, fault in result.output) == (2, True)


def test_without_the_sdk_only_this_command_fails():
    code = "import sys; sys.modules['mcp'] = None; from timereader._cli.main import main; main()"
    read, serve = (
        subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True)
        for words in (["read", "hello"], ["mcp"])
    )
    assert (read.returncode, serve.returncode) == (0, 1)
    assert (
        serve.stderr == "Error: the MCP server needs the mcp extra: run pip install '.[mcp]' in timereader's folder\n"
    )


@pytest.mark.parametrize(
    ("protocol", "options"),
    [
        ("2025-06-18", {"enum": ["1", "2"], "enumNames": [MARCH, APRIL]}),
        ("2025-11-25", {"oneOf": [{"const": "1", "title": MARCH}, {"const": "2", "title": APRIL}]}),
    ],
)
def test_a_forms_choices_are_spelled_as_the_protocol_has_them(protocol, options):
    """The SDK's client cannot be held to an old protocol, so this one speaks JSON-RPC itself."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([sys.executable, *COMMAND], env=ENV, **pipes) as process:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline()) if "id" in message else None

        client = {"capabilities": {"elicitation": {}}, "clientInfo": {"name": "test", "version": "1"}}
        send(id=1, method="initialize", params={"protocolVersion": protocol, **client})
        send(method="notifications/initialized")
        arguments = BOOKING | {"text": "book it for 3/4", "zone": "UTC"}
        form = send(id=2, method="tools/call", params={"name": "read_time", "arguments": arguments})
        done = send(id=form["id"], result={"action": "accept", "content": {"choice": "2"}})
    choice = form["params"]["requestedSchema"]["properties"]["choice"]
    assert choice == {"type": "string", "title": choice["title"], **options}
    assert start(done["result"]["structuredContent"]) == "2027-04-03T00:00:00Z"


def test_a_result_stays_small_and_says_what_it_lacks(url):
    async def scenario(client):
        async def read(text):
            turn = await call(client, "read_time", text=text, zone="UTC", now=BOOKING["now"])
            assert len(json.dumps(turn, ensure_ascii=False, separators=(",", ":"))) <= 16_000
            return turn

        many = await read("3/4 at 7 ok\n" * 200)
        assert many["mentions"][0]["candidates"] and not many["mentions"][1]["candidates"]
        kept = len(many["mentions"])
        assert f"the last {200 - kept} mentions" in many["trimmed"] and f"character {12 * kept} " in many["trimmed"]
        after = await call(client, "answer_time", resume_token=many["resume_token"], reply="April")
        assert after["answers"][0]["about"] == "date_order"

        settled = await read("Ship it tomorrow. " * 40)
        assert len(settled["mentions"]) == 40 and "mentions" not in settled["trimmed"]
        assert "trimmed" not in await read("3/4 at 7")

        endless = await read(" ".join(f"{n % 12 + 1}:{n * n % 59:02} to {n * 7919 % 10007}" for n in range(5000)))
        assert "resume_token" not in endless and "only the sentence" in endless["next_step"]

    run(url, scenario)


def test_a_long_list_of_slips_is_trimmed_to_the_limit(url):
    reply = "We meet on Friday, June 11, 2026.\n" * 150
    result = run(url, lambda client: client.call_tool("proofread", {"reply": reply}))
    found = result.structured_content
    assert 15_000 < len(result.content[0].text) <= 16_000
    assert f"The last {150 - len(found['findings'])} findings" in found["trimmed"]


def test_with_a_token_only_its_bearer_is_served():
    import httpx2
    from mcp.client.streamable_http import streamable_http_client

    async def status(address):
        async with httpx2.AsyncClient(trust_env=False) as http:
            assert (await http.post(address, json={})).status_code == 401
            http.headers["Authorization"] = f"Bearer {TOKEN}"
            async with Client(streamable_http_client(address, http_client=http)) as client:
                return (await call(client, "current_time", zone="Asia/Tokyo"))["status"]

    with http_server(TIMEREADER_TOKEN=TOKEN) as address:
        assert asyncio.run(status(address)) == "resolved"


def test_a_fault_of_ours_is_logged_and_the_server_goes_on(monkeypatch, faults):
    from timereader._mcp.server import build_server
    from timereader._service.defaults import Defaults

    async def scenario(client):
        return await client.call_tool("proofread", {"reply": "Hi"}), await call(client, "read_time", text="Hi")

    monkeypatch.setattr(timereader.Conversation, "proofread", lambda *_: 1 / 0)
    failed, turn = run(build_server(Defaults(), b"k" * 32, b"k" * 32), scenario)
    assert (failed.is_error, "failed: " in failed.content[0].text, turn["status"], len(faults)) == (
        True,
        True,
        "none",
        1,
    )
    faults.clear()
