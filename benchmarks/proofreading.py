"""How many of the assistant's replies `proofread` flags in whole chats. Each line of a file is one chat.

A chat has `now`, `events`, and optionally `zone`, `locale` and `policy`. An event has a `role` and its `content`, or
the role "call" with `tool`, `schema` and `arguments`.

python benchmarks/proofreading.py chats/*.jsonl
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from timereader import Conversation, Finding
from timereader.tools import Tool, check


def findings_by_reply(case: dict[str, Any]) -> Iterator[list[Finding]]:
    chat = Conversation(case.get("zone"), case.get("locale"), case.get("policy", "careful"))
    for event in case["events"]:
        now = event.get("now", case["now"])
        if event["role"] == "call":
            tool = Tool.from_schema(event["tool"], event["schema"])
            if check(chat, tool, event["arguments"], now).action == "refuse":
                check(chat, tool, event["arguments"], now)  # as a model that stands by its call
            continue
        if event["role"] == "assistant":
            yield chat.proofread(event["content"], now)
        chat.observe(event["role"], event["content"], now)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    lines = (line for path in parser.parse_args().files for line in path.read_text(encoding="utf-8-sig").split("\n"))
    replies = [findings for line in lines if line.strip() for findings in findings_by_reply(json.loads(line))]
    print(f"flagged {sum(map(bool, replies))} of {len(replies)} replies")
    for code, count in Counter(found.code for findings in replies for found in findings).most_common():
        print(f"{code}: {count}")


if __name__ == "__main__":
    main()
