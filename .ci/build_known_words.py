"""Writes locales/detection/known_words.tsv, the words by which a message's language is told.

    pip install stopwordsiso wordfreq; apt-get install scowl
    python .ci/build_known_words.py [SCOWL_FOLDER]

Run it after adding a language. A grammar that has only gained some words does not need it.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import stopwordsiso
import wordfreq
from dateparser.data.languages_info import language_order

from timereader._ask.catalog import PLACEHOLDER, read_catalog
from timereader._core.data import data_folder, table
from timereader._core.locale import Locale, parse_locale
from timereader._read.adapters.lexicon import load_lexicon
from timereader._read.builtin import BuiltinReader
from timereader._read.grammar.folding import without_accents
from timereader._read.grammar.loading import languages, load_language
from timereader._read.language.writing import HAN, script_of, words_in

# Among languages that fit a message equally well, the earlier is taken.
FIRST = ("en", "es", "fr", "de", "pt", "it", "nl", "id", "tr", "pl", "vi")
MOST_WRITTEN = 80
ALSO_KNOWN = ("az", "bo", "cy", "is", "ka", "ky", "lb", "lo", "mk", "mn", "mt", "sq")
OTHER_NAMES = {"stopwordsiso": {"nb": "no", "fil": "tl"}, "wordfreq": {"hr": "sh"}}
PLACES = {"place", "zone", "zone_word"}
TIME_CLASSES = {"DAY_WORD", "TIME_WORD", "TIME_SUFFIX"}
WEAK_NAMES = {"weak_weekday", "weak_month"}
SHORTEST_TIME_WORD = LONGEST_SHORT_FORM = 3
SHORTEST_LIBRARY_WORD = 4
# On wordfreq's Zipf scale, where 3 is once in a million words.
COMMON, FAMILIAR, SEEN, LOAN_MARGIN = 4.2, 3.3, 2.5, 1.2
WITH_FREQUENCIES = set(wordfreq.available_languages()) - {"zh", "ja", "ko"}
HEADER = """\
# Written by .ci/build_known_words.py; NOTICE.txt credits its sources. Each row is a language, a kind and its entries.
"""


def words_of(texts):
    return {word.lower() for text in texts for word in words_in(text)}


def strings_in(entry):
    if isinstance(entry, str):
        yield entry
    elif isinstance(entry, dict):
        for value in entry.values():
            yield from strings_in(value)


def of_a_grammar(code):
    """All the words of a language's own files but for places, and those of them that speak of time."""
    language = load_language(Locale(code))
    grammar, in_places, elsewhere = language.grammar, set(), set()
    for phrase, lines in grammar.phrases.items():
        for line in lines:
            (in_places if line.category in PLACES or len(phrase) > 1 else elsewhere).update(phrase)
            if line.category not in (*PLACES, "holiday", "not_time", "HARMLESS"):
                elsewhere.update(phrase)
    unwanted = in_places - elsewhere
    unwanted |= words_of(line.body for line, _, _, _ in grammar.start.shelves.entries() if line.category == "zone")
    known = {typed for typed, listed in grammar.spellings.items() if not set(listed) <= unwanted - elsewhere}
    timely = {word for word in known if word in grammar.triggers or language.vocabulary.of_word(word) & TIME_CLASSES}
    timely = {word for word in timely if len(word) > LONGEST_SHORT_FORM or not grammar.symbols_of(word) & WEAK_NAMES}
    cues = [each for listed in strings_in(table("locales", f"{code}/cues.toml")) for each in listed.split("|")]
    sentences = read_catalog(data_folder("messages") / f"{code}.po").forms.values()
    known |= words_of(cue for cue in cues if "*" not in cue and "{" not in cue)
    known |= words_of(PLACEHOLDER.sub(" ", form) for forms in sentences for form in forms)
    return words_of(known), words_of(timely)


def every_listed_word(code):
    """A grammar's words with its loans and the names of its holidays, which are no sign of the language."""
    if code not in languages():
        return set()
    phrases = load_language(Locale(code)).grammar.phrases.items()
    feasts = (word for phrase, lines in phrases for word in phrase if any(line.category == "holiday" for line in lines))
    return {word for word in of_a_grammar(code)[0] | words_of(feasts) if script_of(word) not in (HAN, "HANGUL")}


def of_dateparser(code):
    lexicon = load_lexicon("dateparser", Locale(code))
    known = words_of([*lexicon.library.words, *lexicon.phrases, *lexicon.clock_words, *lexicon.modifiers])
    timely = {word for word in known if word in lexicon.phrases or lexicon.word(word).is_seed}
    return known, {word for word in timely if len(word) >= SHORTEST_LIBRARY_WORD}


def of_scowl(folder, *sizes):
    paths = [folder / f"{kind}-words.{size}" for kind in ("english", "american", "british") for size in sizes]
    return words_of(word for path in paths for word in path.read_text(encoding="utf-8").split() if word.islower())


def zipf(word, code):
    code = OTHER_NAMES["wordfreq"].get(code, code)
    return wordfreq.zipf_frequency(word, code) if code in WITH_FREQUENCIES else 0


def look_alikes(known, timely, scripts):
    """For each language, the words of others that it uses too, so that "sera" in French is no Italian evening."""
    owners, found = defaultdict(list), defaultdict(set)
    for code, words in known.items():
        for word in words:
            owners[word].append(code)
    any_timely = set().union(*timely.values())
    for word, codes in owners.items():
        at_home = max(zipf(word, code) for code in codes)
        # "Tomorrow" is seen in every language, and still belongs to none but English.
        least = max(FAMILIAR if word in any_timely and at_home > FAMILIAR else COMMON, at_home - LOAN_MARGIN)
        for code in known:
            if script_of(word) == scripts[code][0] and zipf(word, code) >= least:
                found[code].add(word)
    return found


def loans(words, code):
    """Of the words that a language shares with English, those that it only borrows."""
    if code == "hi":  # nobody has counted Hindi in Latin letters
        return words
    return {word for word in words if 0 < zipf(word, code) < zipf(word, "en") - LOAN_MARGIN and len(word) > 1}


def may_be_a_name(word, code):
    """Whether English texts have the word too, as they have Dan and Pedro, while it is no time by itself."""
    return zipf(word, "en") >= SEEN and not (code in languages() and BuiltinReader().read(word, code))


def main():
    scowl = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/dict/scowl")
    everyday = table("locales", "detection/everyday.toml")
    others = [code for code in language_order[:MOST_WRITTEN] if "-" not in code and code != "yue"]
    others += [code for code in language_order if code in stopwordsiso.langs() or code in ALSO_KNOWN]
    codes = list(dict.fromkeys(parse_locale(code).language for code in (*FIRST, *sorted(languages()), *others)))
    known, timely, scripts, letters = {}, {}, {}, {}
    for code in codes:
        known[code], timely[code] = of_a_grammar(code) if code in languages() else of_dateparser(code)
        known[code] |= words_of([everyday.get(code, "")])
        if code != "en":
            known[code] |= words_of(stopwordsiso.stopwords(OTHER_NAMES["stopwordsiso"].get(code, code)))
        counts = Counter(map(script_of, known[code]))
        scripts[code] = [counts.most_common(1)[0][0], *(["LATIN"] if code == "hi" else [])]
        known[code] = {word for word in known[code] if script_of(word) not in (HAN, "HANGUL")}
        timely[code] = {word for word in timely[code] & known[code] if len(word) >= SHORTEST_TIME_WORD}
        used = Counter(letter for word in known[code] for letter in set(word))
        letters[code] = {letter for letter, count in used.items() if count > 1 and code != "en"}
        known[code] |= {without_accents(word) for word in known[code] if script_of(word) == "LATIN"}
    known["en"] |= of_scowl(scowl, 10, 20)
    shared = look_alikes(known, timely, scripts)
    for code in codes[1:]:
        known[code] |= shared[code]
        known[code] -= loans(known[code] & known["en"], code) - words_of([everyday.get(code, "")])
        timely[code] = {word for word in timely[code] & known[code] if not may_be_a_name(word, code)}
    rare = {code: every_listed_word(code) - known[code] for code in codes}
    rare["en"] |= (of_scowl(scowl, 35) | shared["en"]) - known["en"]
    foreign = {word for words in timely.values() for word in words if word.isascii()} - known["en"] - rare["en"]
    rows = [("en", "foreign", sorted(foreign))]
    for code in codes:
        rows += [(code, "scripts", scripts[code]), (code, "letters", sorted(letters[code]))]
        rows += [(code, "time", sorted(timely[code])), (code, "other", sorted(known[code] - timely[code]))]
        rows += [(code, "rare", sorted(rare[code]))]
    text = "".join(f"{code}\t{kind}\t{' '.join(entries)}\n" for code, kind, entries in rows)
    (data_folder("locales") / "detection" / "known_words.tsv").write_text(HEADER + text, encoding="utf-8")


if __name__ == "__main__":
    main()
