"""Coverage-guided fuzzing: `python fuzz/run.py TARGET CORPUS_FOLDER [libFuzzer flags]`.

The targets are read, answer, loads, observe, from_schema and check.
Needs `pip install atheris`. Turn each finding into a test.
"""

import sys
from pathlib import Path

import atheris
import mutators

with atheris.instrument_imports(include=["timereader"]):
    import chat_targets
    import targets


def main():
    name, corpus = sys.argv[1], Path(sys.argv[2])
    module = targets if hasattr(targets, name) else chat_targets
    target = getattr(module, name)
    seeds = list(module.seeds(target))
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    arguments = [sys.argv[0], *sys.argv[2:]]
    if module is chat_targets:
        # libFuzzer also tries the empty input, which is no document.
        atheris.Setup(arguments, lambda data: target(data) if data else None, custom_mutator=mutators.document(seeds))
    else:
        atheris.Setup(arguments, target, **({"custom_mutator": mutators.saved_state} if name == "loads" else {}))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
