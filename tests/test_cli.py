"""The command line, run as a person runs it."""

import json
import os
import re
import subprocess
import sys

import pytest

NOW = ("--now", "2026-06-10T10:00:00Z")


def run(*arguments, typed="", tz="Asia/Tokyo"):
    command = [sys.executable, "-m", "timereader", *arguments]
    return subprocess.run(command, input=typed, capture_output=True, text=True, env=os.environ | {"TZ": tz})


@pytest.mark.parametrize("tz", ["Asia/Tokyo", "America/Los_Angeles"])
def test_chat_goes_from_no_zone_to_a_settled_time_whatever_the_hosts_zone(tz):
    lines = run(
        "chat", *NOW, typed="call me tomorrow at 7\r\n\r\nI'm in Lisbon\r\nin the evening\r\n", tz=tz
    ).stdout.splitlines()
    assert "time zone" in lines[0]
    assert "morning or in the evening" in lines[1]
    assert lines[-1] == "tomorrow at 7: 2026-06-11T19:00:00+01:00 to 2026-06-11T20:00:00+01:00 (Europe/Lisbon)"


def test_the_hosts_zone_is_taken_only_when_told():
    assert json.loads(run("read", "tomorrow", "--json", *NOW).stdout)["ask"]["about"] == "zone"
    assert (
        json.loads(run("read", "tomorrow", "--json", "--zone", "local", *NOW).stdout)["clock"]["zone"] == "Asia/Tokyo"
    )


def test_explain_shows_tokens_parts_and_what_removed_each_candidate(tmp_path):
    (tmp_path / "p.toml").write_text('year = "next"')
    shown = run("explain", "on February 12", "--zone", "UTC", "--policy", str(tmp_path / "p.toml"), *NOW).stdout
    assert re.search(r"February +.*\bmonth\b", shown)
    assert "Date(month=2, day=12)" in shown
    assert "removed  2026-02-12T00:00:00+00:00 to 2026-02-13T00:00:00+00:00 by year: next" in shown


@pytest.mark.parametrize("option", [("--zone", "PST"), ("--now", "2026-06-10"), ("--policy", "missing.toml")])
def test_a_bad_option_is_named_without_a_traceback(option):
    result = run("read", "tomorrow", *option)
    assert result.returncode == 2
    assert option[1] in result.stderr
    assert "Traceback" not in result.stderr
