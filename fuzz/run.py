"""Coverage-guided fuzzing: `python fuzz/run.py read|answer|loads CORPUS_FOLDER [libFuzzer flags]`.

Needs `pip install atheris`. Turn each finding into a test.
"""

import re
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["timereader"]):
    import targets

_JSON_VALUE = re.compile(rb'(?<=[:\[,])(?:"[^"]*"(?!:)|-?[\d.]+|null|true|false)')
_ODD_VALUES = (b"0", b"-1", b"29", b"366", b"9999", b"1e9", b"null", b"true", b'""', b"[]", b'"0001-01-01T00:00:00Z"')


def mutate_saved_state(data, most, seed):
    """Mostly swaps one JSON value for another, since flipped bytes rarely get past the parser."""
    values = list(_JSON_VALUE.finditer(data))
    if not values or seed % 5 == 0:
        return atheris.Mutate(data, most)
    pool = [*_ODD_VALUES, *(value[0] for value in values)]
    chosen = values[seed // 5 % len(values)]
    return (data[: chosen.start()] + pool[seed // 5000 % len(pool)] + data[chosen.end() :])[:most]


def main():
    name, corpus = sys.argv[1], Path(sys.argv[2])
    target = getattr(targets, name)
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(targets.seeds(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    mutator = {"custom_mutator": mutate_saved_state} if name == "loads" else {}
    atheris.Setup([sys.argv[0], *sys.argv[2:]], target, **mutator)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
