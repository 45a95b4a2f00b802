"""Threads from a cold start, and pickling for worker processes."""

import json
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import timereader

NOW = "2026-06-10T10:00:00Z"
SCRIPT = """
import json, sys, threading, timereader
from concurrent.futures import ThreadPoolExecutor

sys.setswitchinterval(1e-5)
TEXTS = {
    "en": "3/4 at 7, or Easter", "de": "morgen um halb vier", "es": "el viernes a las 7", "fr": "demain à 14h30",
    "it": "domani alle otto", "pt": "amanhã às 9", "nl": "morgen om half drie",
    "zh": "下周三下午三点", "ja": "明日の3時",
}
jobs = list(TEXTS.items()) * 4
def read(job):
    return timereader.read(job[1], now=sys.argv[2], zone="Europe/Berlin", locale=job[0]).model_dump_json()
with ThreadPoolExecutor(int(sys.argv[1])) as pool:
    print(json.dumps(list(pool.map(read, jobs))))
"""


def test_sixteen_threads_from_a_cold_start_give_what_one_gives():
    one, sixteen = (
        json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT, count, NOW])) for count in ("1", "16")
    )
    assert sixteen == one
    assert all(json.loads(turn)["mentions"] for turn in one)


def test_settings_turns_and_conversations_pickle():
    policy = timereader.Policy.preset("booking", names={"launch day": "2026-09-01"})
    read = partial(timereader.read, now=NOW, zone="Europe/Berlin", policy=policy)
    texts = ["launch day at 9am", "every Friday at 7"]
    with ProcessPoolExecutor(1) as pool:
        assert list(pool.map(read, texts)) == list(map(read, texts))
    chat = timereader.Conversation(policy=policy)
    chat.read("tomorrow", now=NOW)
    assert pickle.loads(pickle.dumps(chat)).answer("Oslo") == chat.answer("Oslo")
