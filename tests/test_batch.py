import json
import os
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from timereader._cli.json_lines import MAX_LINE
from timereader._cli.main import main
from timereader._cli.streaming import _in_processes

ZONE = ("--zone", "America/New_York")
GOOD = {"id": 7, "text": "Zoë left 20 minutes ago", "timestamp": "2023-05-08T17:56:00Z"}
DATED = "Zoë left 20 minutes ago [2023-05-08 13:36]"
COMMAND = [sys.executable, "-m", "timereader", "annotate", *ZONE]


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def run(given, *arguments):
    result = CliRunner().invoke(main, arguments, input=given)
    return [json.loads(line) for line in result.stdout_bytes.splitlines()], result.stderr, result.exit_code


def test_a_record_keeps_its_fields_and_gains_two():
    window = {"start": "2023-05-08T13:36:00-04:00", "end": "2023-05-08T13:37:00-04:00", "approximate": False}
    added = {"annotated": DATED, "event_windows": [{"quote": "20 minutes ago", "span": [9, 23], **window}]}
    assert run(lines(GOOD), "annotate", *ZONE) == ([GOOD | added], "", 0)
    assert run(lines(GOOD | added), "annotate", *ZONE) == ([GOOD | added], "", 0)


@pytest.mark.parametrize(
    "timestamp",
    [
        "2023-05-08t17:56:00.000z",
        "2023-05-08 17:56:00+00",
        "2023-05-08 17:56:00 UTC",
        "2023-05-08 19:56:00.123456789 +0200 CEST",
        "2023-05-08 13:56:00",
        " 2023/5/8  13:56 ",
        "２０２３-０５-０８T13:56",
        "20230508T175600Z",
        "Mon, 08 May 2023 17:56:00 GMT",
        "1:56 pm on 8 May, 2023",
        1683568560,
        1683568560.25,
        "1683568560",
        1683568560000,
        1683568560000000,
    ],
)
def test_timestamps_as_stores_export_them(timestamp):
    (record,), _, _ = run(lines(GOOD | {"timestamp": timestamp}), "annotate", *ZONE)
    assert record["annotated"] == DATED


@pytest.mark.parametrize(
    "timestamp",
    [
        "05/08/2023 13:56",
        "2023-05-08 13:56 IST",
        "May 2023",
        "8 May 13:56",
        "a day after 8 May 2023",
        20230508,
        0,
        True,
        1e30,
        {},
    ],
)
def test_a_doubtful_timestamp_is_refused(timestamp):
    records, errors, code = run(lines(GOOD | {"timestamp": timestamp}), "annotate", *ZONE)
    assert (records, code) == ([], 1)
    assert errors.startswith("line 1: timestamp")


def test_the_zone_is_never_guessed():
    naive = GOOD | {"timestamp": "2023-05-08 13:56"}
    records, errors, _ = run(lines(naive, naive | {"zone": ZONE[1]}, GOOD), "annotate")
    assert [record["annotated"] for record in records] == [DATED, GOOD["text"]]
    assert "line 1: timestamp '2023-05-08T13:56:00' has no UTC offset, so it needs --zone" in errors
    assert "1 line (first: line 3) had no zone" in errors


def test_an_undated_record_passes_with_a_warning_and_fields_can_be_named():
    given = lines({"message": "a", "body": GOOD["text"], "at": GOOD["timestamp"]})
    (record,), errors, code = run(given, "annotate", *ZONE, "--text-field", "body")
    assert (record["annotated"], code) == (GOOD["text"], 0)
    assert "had no timestamp" in errors
    for option in (("--time-field", "at"), ("--now", GOOD["timestamp"])):
        assert run(given, "annotate", *ZONE, "--text-field", "body", *option)[0][0]["annotated"] == DATED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\n \n", ",\n"])
def test_files_as_they_are_saved(tmp_path, encoding, line_end):
    path = tmp_path / "memories.jsonl"
    path.write_bytes(lines(GOOD, GOOD).replace("\n", line_end).encode(encoding))
    assert run(None, "annotate", str(path), *ZONE) == run(lines(GOOD, GOOD), "annotate", *ZONE)


@pytest.mark.parametrize(
    "bad",
    [b"{oops", b"[1]", b'{"text": 5}', b"{}", b'{"text": "caf\xe9"}', b"[" * 100_000, b"x" * (2 * MAX_LINE + 9)],
    ids=range(7),
)
def test_a_bad_line_costs_no_other(bad):
    good = lines(GOOD).encode()
    records, errors, code = run(good + b"\n" + bad + b"\n" + good, "annotate", *ZONE)
    assert ([record["annotated"] for record in records], code) == ([DATED, DATED], 1)
    assert errors.startswith("line 3: ")
    assert errors.count("\n") == 2


def test_half_an_emoji_survives():
    (record,), _, _ = run(json.dumps(GOOD | {"text": "cut \ud83d"}), "annotate", *ZONE)
    assert record["annotated"] == "cut \ud83d"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("annotate", "--zone", "PST"), "IANA"),
        (("annotate", "missing.jsonl"), "cannot be read"),
        (("read", "--batch", "--policy", "bold"), "unknown policy"),
        (("read", "hi", "--jobs", "2"), "need --batch"),
        (("read",), "give a message"),
    ],
)
def test_a_mistake_in_the_options_stops_at_once(arguments, cause):
    records, errors, code = run(lines(GOOD), *arguments)
    assert (records, code) == ([], 2)
    assert cause in errors


def test_read_adds_the_turn():
    records, _, _ = run(lines(GOOD, GOOD | {"text": "tomorrow at 7"}), "read", "--batch", *ZONE)
    assert [record["timereader"]["status"] for record in records] == ["resolved", "ask"]
    assert records[0]["timereader"]["clock"]["now"] == "2023-05-08T13:56:00-04:00"


def test_jobs_keep_the_order():
    given = "oops\n" + lines(*(GOOD | {"id": number} for number in range(1100)))
    done = subprocess.run([*COMMAND, "--jobs", "2"], input=given, capture_output=True, encoding="utf-8")
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == list(range(1100))
    assert done.stderr.startswith("line 1: ")


def add_nothing(record):
    return {}, None


def test_jobs_read_only_a_little_ahead():
    source = ((number, "{}") for number in range(100_000))
    results = _in_processes(add_nothing, source, 2)
    next(results)
    results.close()
    assert next(source)[0] < 2000


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress():
    screen, terminal = os.openpty()
    done = subprocess.run(COMMAND, input=lines(GOOD).encode(), stdout=subprocess.PIPE, stderr=terminal)
    os.close(terminal)
    assert b"1 line, " in os.read(screen, 1000)
    os.close(screen)
    assert json.loads(done.stdout)["annotated"] == DATED


def test_annotate_takes_a_policy():
    given = lines({"text": "I left yesterday", "timestamp": "2023-05-08 01:00"})
    assert run(given, "annotate", *ZONE)[0][0]["annotated"] == "I left yesterday [2023-05-07]"
    assert run(given, "annotate", *ZONE, "--policy", "careful")[0][0]["annotated"] == "I left yesterday"


@pytest.mark.parametrize("command", [COMMAND, [*COMMAND[:3], "read", "--batch", *ZONE]], ids=["annotate", "read"])
@pytest.mark.parametrize("by_name", [True, False])
def test_the_output_cannot_be_the_input(tmp_path, command, by_name):
    path = tmp_path / "memories.jsonl"
    path.write_text(lines(GOOD), encoding="utf-8")
    with path.open("rb") as source, path.open("ab") as out:
        done = subprocess.run([*command, *[str(path)] * by_name], stdin=source, stdout=out, stderr=-1, timeout=60)
    assert (done.returncode, b"are one file" in done.stderr) == (2, True)
    assert path.read_text(encoding="utf-8") == lines(GOOD)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("command", [COMMAND, [*COMMAND, "-j", "2"], [*COMMAND[:3], "read", "tomorrow"]])
def test_a_full_disk_is_one_line_of_error(command):
    with open("/dev/full", "wb") as out:
        done = subprocess.run(command, input=lines(GOOD).encode(), stdout=out, stderr=subprocess.PIPE)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert b"No space left on device" in done.stderr


NUMBERS = '"kept": [1e400, {"tiny": -1E-400}, 0.12345678901234567890123, 1e99999999999999999999999, 2.5]'


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_number_that_no_float_holds_is_kept_as_it_came(jobs):
    line = f"{{{NUMBERS}, {json.dumps(GOOD)[1:]}"
    output = CliRunner().invoke(main, ["annotate", *ZONE, "-j", jobs], input=line).stdout
    assert NUMBERS in output and json.loads(output)["annotated"] == DATED


@pytest.mark.parametrize("spell", [str, json.dumps])
def test_check_prints_such_a_number_as_it_came(spell):
    request = f'{{"messages": [], "call": {{"name": "add", "arguments": {spell(f"{{{NUMBERS}}}")}}}}}'
    assert CliRunner().invoke(main, ["check"], input=request).stdout.count(NUMBERS) == 2


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_workers_end_with_the_command(ending):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*COMMAND, "--jobs", "2"], start_new_session=True, **pipes) as process:
        try:
            process.stdin.write(lines(*[{"text": "a"}] * 1200).encode())
            process.stdin.flush()
            assert process.stdout.readline()
            process.send_signal(ending)
            # The output ends only when the last worker that shares it has.
            process.communicate(timeout=60)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert process.returncode == -ending
