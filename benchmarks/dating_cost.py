"""The characters and tokens that stamps and dates add. Needs `pip install "tokenizers>=1"`.

python benchmarks/dating_cost.py [--tokenizer openai-community/gpt2]
"""

import argparse
from datetime import UTC, datetime
from statistics import mean

import chat
from report import table
from tokenizers import Tokenizer

import timereader
from timereader.memory import TEMPORAL_GUIDANCE, render

ZONE = "America/New_York"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tokenizer", default="openai-community/gpt2", help="a model's name on Hugging Face")
    parser.add_argument("--memories", type=int, default=2000)
    options = parser.parse_args()
    tokenizer = Tokenizer.from_pretrained(options.tokenizer).compile()

    def tokens(text: str) -> int:
        return len(tokenizer.encode(text, add_special_tokens=False).ids)

    def added(name: str, pairs: list[tuple[str, str]]) -> list[str]:
        costs = (mean(size(after) - size(before) for before, after in pairs) for size in (len, tokens))
        return [name, *(f"{cost:.1f}" for cost in costs)]

    headers, prefixes, notes, stamps = [], [], [], []
    for memory in chat.memories(options.memories):
        text, sent = memory["text"], datetime.fromtimestamp(memory["timestamp"], UTC)
        header, dated = render([memory], ZONE, annotate=False).split("\n")
        headers.append(("", header))
        prefixes.append((render([text], ZONE), dated))
        notes.append((text, timereader.annotate(text, sent, ZONE)))
        stamps.append((text, timereader.stamp(text, sent, ZONE)))
    rows = [
        added("Date prefix, per memory", prefixes),
        added("Note, per relative time", [(before, after) for before, after in notes if before != after]),
        added("Header, per block", headers),
        added("`TEMPORAL_GUIDANCE`, once", [("", TEMPORAL_GUIDANCE)]),
        added("Stamp, per user turn", stamps),
    ]
    print(table(["Added by", "Characters", "Tokens"], rows))
    print(f"Means over {options.memories:,} generated memories, with the tokenizer of {options.tokenizer}.")


if __name__ == "__main__":
    main()
