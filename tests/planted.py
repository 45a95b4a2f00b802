"""Reads tests/slips/: model-written replies with a planted slip each. Run it for the figures in docs/benchmarks.md.

`@ locale zone now` sets the scene. `= code` begins a reply, in which `{wrong=>right}` marks the slip; with `= clean`
there is none. `user>`, `call>` and `tool>` lines are what came before it.
"""

import re
import sys
from pathlib import Path
from typing import NamedTuple

from timereader import Conversation
from timereader.tools import Tool, check

_SLIP = re.compile(r"\{([^{}]*)=>([^{}]*)\}")
_TURN = re.compile(r"^(user|assistant|call|tool)> (.*)\n", re.MULTILINE)


class Case(NamedTuple):
    where: str
    scene: list[str]
    code: str
    turns: list[tuple[str, str]]
    text: str

    @property
    def wrong(self):
        return _SLIP.sub(r"\1", self.text)

    @property
    def right(self):
        return _SLIP.sub(r"\2", self.text)

    def findings(self, reply):
        locale, zone, now = self.scene
        chat = Conversation(zone, locale, "booking")
        for role, content in self.turns:
            if role == "call":
                name, arguments = content.split(" ", 1)
                # As a model would, it sends a call again that the gate only doubts.
                attempts = (check(chat, Tool.from_schema(name, {}), arguments, now) for _ in range(2))
                assert any(decision.action == "run" for decision in attempts), self.where
            else:
                chat.observe(role, content, now)
        return chat.proofread(reply, now)

    def is_found(self):
        return [each.code for each in self.findings(self.wrong)] == [self.code]


def cases(paths=()):
    for path in paths or sorted((Path(__file__).parent / "slips").glob("*.txt")):
        text = path.read_text(encoding="utf-8")
        for block in re.finditer(r"^([@=]) (.*)\n((?:(?![@=] ).*\n)*)", text, re.MULTILINE):
            if block[1] == "@":
                scene = block[2].split()
            else:
                where = f"{path.name}:{text.count(chr(10), 0, block.start()) + 1}"
                yield Case(where, scene, block[2], _TURN.findall(block[3]), _TURN.sub("", block[3]).strip())


if __name__ == "__main__":
    every = list(cases(list(map(Path, sys.argv[1:]))))
    slips = [case for case in every if case.code != "clean"]
    missed = [case for case in slips if not case.is_found()]
    flagged = [case for case in every if case.findings(case.right)]
    for case in missed:
        print(f"missed {case.where}: {case.wrong!r} {[each.code for each in case.findings(case.wrong)]}")
    for case in flagged:
        print(f"flagged {case.where}: {case.right!r} {[each.message for each in case.findings(case.right)]}")
    print(
        f"found {len(slips) - len(missed)} of {len(slips)} slips; flagged {len(flagged)} of {len(every)} right replies"
    )
