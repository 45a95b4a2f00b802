"""Whether a gap in the grammar costs a question or a wrong value.

python benchmarks/ablation.py [LANGUAGE ...] [--entries N] [--show]

Each rule or word entry that the phrases of tests/phrases/ use is taken out in turn, and up to three of those phrases
are read again.
"""

import argparse
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from report import table

from timereader._read.builtin import BuiltinReader, mentions, readings_in
from timereader._read.grammar.language import Language
from timereader._read.grammar.loading import languages, sources
from timereader._read.grammar.notation import Line
from timereader._read.grammar.spelling import Spelling
from timereader._read.parse.chart import Item
from timereader._read.parse.context import Context
from timereader.readers import Reading

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from notation import phrases_of, reading_of

PHRASES_AN_ENTRY = 3
Phrase = tuple[str, dict[str, str]]


@dataclass(frozen=True, eq=False)
class Ablated(BuiltinReader):
    language: Language | None = None

    def read(self, text: str, locale: str) -> list[Reading]:
        assert self.language
        return readings_in(text, self.language)


@cache
def entries_of(code: str) -> tuple[dict[str, object], list[Line], list[Line]]:
    """Less the titles and the places that no phrase names, which would be most of the work of each rebuilding."""
    settings, words, rules = sources(code, None, ())
    spelling = Spelling(settings)

    def plain(text: str) -> str:
        return spelling.bare(spelling.fold(text)[0]).replace(" ", "")

    said = plain("\n".join(text for text, _, _ in phrases_of(code)))
    titles = [each for each in settings["zone_titles"] if plain(each[0]) in said]
    words = [line for line in words if line.where != "tzdata and CLDR" or plain(line.body) in said]
    return settings | {"zone_titles": titles}, words, rules


def without(code: str, gone: Line | None) -> Language:
    settings, *entries = entries_of(code)
    return Language(settings, *([line for line in each if line != gone] for each in entries))


def lines_in(item: Item, context: Context) -> Iterator[Line]:
    if item.rule:
        yield item.rule.line
        is_phrase = ".words" in item.rule.line.where
        for child in () if is_phrase else item.children:
            yield from lines_in(child, context)
        return
    grammar = context.grammar
    for word in grammar.spellings.get(context.tokens.words[item.first], ()):
        yield from (line for line in grammar.phrases.get((word,), ()) if line.category in item.kind)


def users(code: str) -> dict[Line, list[Phrase]]:
    """The phrases with a time that use each entry of the language's files."""
    found = defaultdict(list)
    for text, settings, _ in phrases_of(code):
        language = intact(code).written_as(text)
        tokens = language.tokens(text)
        context = tokens and Context(language, language.masked(tokens))
        items = [each.item for each in mentions(context)[0] if each.item] if context else []
        for line in dict.fromkeys(line for item in items for line in lines_in(item, context)):
            if ".words:" in line.where or ".rules:" in line.where:
                found[line].append((text, settings))
    return found


def outcomes(code: str, job: tuple[Line, list[Phrase]]) -> list[tuple[str, str]]:
    line, phrases = job
    whole, ablated = Ablated(language=intact(code)), Ablated(language=without(code, line))
    found = []
    for text, settings in phrases:
        before, after = (reading_of(text, reader=reader, **settings) for reader in (whole, ablated))
        is_asked = "ask " in after or "unreadable " in after
        outcome = "same" if after == before else "nothing" if after == "none" else "asked" if is_asked else "wrong"
        found.append((outcome, f"{line.where} {line.category}: {text} => {after}, not {before}"))
    return found


@cache
def intact(code: str) -> Language:
    return without(code, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=sorted(languages()))
    parser.add_argument("--entries", type=int, help="a seeded sample of so many entries, for a quick run")
    parser.add_argument("--show", action="store_true", help="print each phrase that settles on another value")
    options, rows = parser.parse_args(), []
    with ProcessPoolExecutor() as pool:
        for code in options.languages:
            chance = random.Random(0)
            jobs = [(line, chance.sample(own, min(len(own), PHRASES_AN_ENTRY))) for line, own in users(code).items()]
            jobs = chance.sample(jobs, min(len(jobs), options.entries or len(jobs)))
            results = [each for found in pool.map(partial(outcomes, code), jobs, chunksize=8) for each in found]
            if options.show:
                print(*sorted(shown for outcome, shown in results if outcome == "wrong"), sep="\n")
            counts = Counter(outcome for outcome, _ in results)
            shares = (counts["wrong"] / max(total, 1) for total in (len(results), len(results) - counts["same"]))
            tally = (counts[key] for key in ("same", "asked", "nothing", "wrong"))
            rows.append([code, len(jobs), *tally, *(f"{share:.1%}" for share in shares)])
    header = ["Language", "Entries", "Same", "Asked", "No time", "Another value", "Of all", "Of those that changed"]
    print(table(header, rows))


if __name__ == "__main__":
    main()
