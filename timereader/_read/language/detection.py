"""Which languages a message is written in, going by its script and by the words that each language is known to have."""

import math
import re
import string
from collections import defaultdict
from typing import NamedTuple

from timereader._core import tree
from timereader._read.builtin import BuiltinReader
from timereader._read.grammar.folding import fold
from timereader._read.grammar.loading import languages
from timereader._read.language.known_words import (
    as_listed,
    common_english,
    foreign_time_words,
    is_borrowed_time_word,
    known_words,
    languages_by_word,
    written_in,
)
from timereader._read.language.writing import (
    HAN,
    LATIN,
    han_language,
    hour_languages,
    script_of,
    signed_languages,
    typed_words,
    words_in,
)
from timereader.parts import Unclear

UNKNOWN = "und"
_MOST_GUESTS = 2
_MOST_WORDS = 5000
# Of languages that fit equally well, so many grammars are tried, on so many characters.
_MOST_TRIED, _LONGEST_TRIED = 3, 500
# What a word counts for a language, where one that it is known to have counts 1.
_AS_A_NAME, _AS_A_LETTER, _AS_A_RARE_WORD, _BY_ITS_STEM, _BY_ITS_LETTERS = 0.3, 0.4, 0.6, 0.6, 0.5
_FOR_A_TIME_WORD, _FOR_AM_OR_PM = 0.2, 0.5
_AS_A_LOAN = 0.7  # people use long English words in any language
_SHORTEST_STEM, _LONGEST_STEM = 5, 12
_LONGEST_ABBREVIATION = 3
# A language without a grammar has to fit better by this much, and so does any that takes over from the expected one.
_LEAD_WITHOUT_GRAMMAR, _LEAD_TO_SWITCH = 0.5, 2.5
_SLIGHT_LEAD = 0.35  # more than one name
_LEAST_SHARE_KNOWN = 1 / 3
_LETTERS_PER_WORD = {HAN: 2, "THAI": 4, "LAO": 4, "KHMER": 4, "MYANMAR": 4}
# People write these in any language.
_NEUTRAL = frozenset({"am", "pm", "h", "t", "z", "utc", "gmt", "ok", "okay"})
_ASCII_LETTERS = bytes(ord(chr(code).lower()) if chr(code) in string.ascii_letters else 32 for code in range(256))
_SYMBOL = re.compile("[\u00a0-\u00bf\u2000-\u2bff\ufe0f\ufeff\U0001f000-\U0001faff]")
_INITIALS = re.compile("[B-DF-HJ-NP-TV-XZ]{2,}")
_DIGIT = re.compile(r"\d")
_AM_OR_PM = re.compile(r"\d ?[ap]m\b", re.IGNORECASE)
# The start of a sentence, and the day before a month, as in "6 Eylül".
_EXPLAINS_A_CAPITAL = re.compile(r"(?:(?:^|[.!?:\n])\W*|\b\d\d? )\Z")
_BESIDE_A_NUMBER = (re.compile(r"\b([^\W\d_]{1,8}) \d"), re.compile(r"\d ([^\W\d_]{1,8})\b"))
_ENGLISH_BEFORE_AN_HOUR = frozenset({"at", "around", "by", "from", "until", "till", "after", "before", "between"})


class Spoken(NamedTuple):
    """`main` is None where nothing tells. `guests` lend it some words. Either may be UNKNOWN."""

    main: str | None
    guests: tuple[str, ...] = ()


_ENGLISH = Spoken("en")


class _Word(NamedTuple):
    text: str
    is_name: bool


def detect(text: str, expected: str | None = None) -> Spoken:
    """`expected` is the language so far. A message stays in it unless its words clearly say otherwise."""
    if (expected is None or expected == "en") and _is_plain_english(text):
        return _ENGLISH
    expected = None if expected == UNKNOWN else expected
    by_script = _words_by_script(text)
    if not by_script:
        return Spoken(expected or next(iter(signed_languages(text)), None))
    found = {script: _in_script(text, script, words, expected) for script, words in by_script.items()}
    leading = max(found, key=lambda script: _weight(script, by_script[script], expected))
    main, guests = found[leading]
    for script, words in by_script.items():
        if script == LATIN and leading != LATIN:
            guests += _lenders(words, main or "en", script, expected)
        elif script != leading and found[script].main not in (None, UNKNOWN):
            guests += (str(found[script].main),)
    guests += _around_numbers(text, main, expected)
    return Spoken(main, tuple(guest for guest in dict.fromkeys(guests) if guest != main)[:_MOST_GUESTS])


def _is_plain_english(text: str) -> bool:
    """A shortcut for most English messages, which must cost next to nothing."""
    if not text.isascii():
        text = _SYMBOL.sub(" ", text)
        if not text.isascii():
            return False
    words, english = text.encode().translate(_ASCII_LETTERS).split(), common_english()
    if english.issuperset(words):
        # "Am", "um" and "h" are English words too.
        is_wordy = len(words) > 2 and max(map(len, words)) > 2
        return is_wordy or (bool(words) and not signed_languages(text))
    others = set(words) - english
    return 2 * len(others) + 1 < len(words) and foreign_time_words().isdisjoint(others) and not hour_languages(text)


def _words_by_script(text: str) -> dict[str, list[_Word]]:
    typed = typed_words(text)
    # In a text that is all capitals, or has one on each of several words, they mark no names.
    marks_names = any(word[0].islower() for word in typed) or (len(typed) <= 2 and not text.isupper())
    words: dict[_Word, None] = {}
    for word in typed:
        is_name = marks_names and word[0][0].isupper()
        is_name = is_name and not _EXPLAINS_A_CAPITAL.search(word.string[max(word.start() - 8, 0) : word.start()])
        if (folded := fold(word[0])[0]) and folded not in _NEUTRAL and not _INITIALS.fullmatch(word[0]):
            words[_Word(as_listed(folded), is_name)] = None
            if len(words) == _MOST_WORDS:
                break
    by_script = defaultdict(list)
    for distinct in words:
        by_script[script_of(distinct.text)].append(distinct)
    return by_script


def _weight(script: str, words: list[_Word], expected: str | None) -> float:
    """How much of a message a script carries. Writers of any other put Latin words among their own."""
    is_expected = expected is not None and script in known_words(_code(expected)).scripts
    if script == LATIN:
        return sum(not word.is_name for word in words) / 2 + is_expected / 2
    letters = _LETTERS_PER_WORD.get(script)
    return sum(len(word.text) / letters if letters else len(word.text) > 1 for word in words) + is_expected + 0.01


def _in_script(text: str, script: str, words: list[_Word], expected: str | None) -> Spoken:
    if script == HAN:
        return Spoken(han_language(text, expected))
    candidates = written_in(script)
    if len(candidates) < 2:
        return Spoken(candidates[0] if candidates else UNKNOWN)
    scores = _scores_in_context(text, script, words, expected)
    usual = expected if expected in candidates or script == LATIN else None
    host = usual or candidates[0]
    best = _best_fit(text, candidates, scores, usual)
    has_grammar = best in languages()
    lead = scores[best] - scores[_code(host)]
    tells_a_time = lead > 0 and any(_is_own_time_word(word, best, host) for word in words)
    # With nothing expected, a slight lead is enough.
    enough = _LEAD_TO_SWITCH if usual else _SLIGHT_LEAD if has_grammar else 1
    main = best if tells_a_time or lead > enough else host
    lenders = _lenders(words, main, script, expected)
    if best != main and has_grammar and lead > _SLIGHT_LEAD and _has_all(best, words):
        if usual == "en" and len(words) > 1 and _DIGIT.search(text) and not _has_all("en", words):
            return Spoken(best, lenders)  # in English, "réunion de 14h" would last 14 hours
        return Spoken(usual, (best, *lenders))  # "yes" or "at 7" in a Spanish chat
    if usual and main != "en" and scores["en"] >= scores[main] and _may_be_english(words):
        return Spoken(main, ("en", *lenders))  # "by midnight" in a Polish chat, where both words are known too
    is_unknown = not tells_a_time and _is_unknown(words, main, scores, usual)
    may_be_best = has_grammar and best != "en" and lead > _SLIGHT_LEAD and (is_unknown or not scores[main])
    read = _words_read(text, best) if may_be_best else set()
    if read and all(word.text in read or known_words(best).has(word.text) for word in words):
        return Spoken(best, lenders)  # no table can list every compound, such as "Donnerstagmorgen"
    if is_unknown:
        lenders = (best, *lenders) if read else lenders
        return Spoken(usual, (UNKNOWN, *lenders)) if usual else Spoken(UNKNOWN, lenders)
    return Spoken(main if scores[main] or usual or script != LATIN else None, lenders)


def _best_fit(text: str, candidates: tuple[str, ...], scores: dict[str, float], usual: str | None) -> str:
    with_grammar, scored = languages(), list(filter(scores.get, candidates)) or candidates[:1]
    best = max(scored, key=lambda language: scores[language] - _LEAD_WITHOUT_GRAMMAR * (language not in with_grammar))
    tied = [
        language for language in scored if language in with_grammar and math.isclose(scores[language], scores[best])
    ]
    if len(tied) < 2 or best not in tied or usual in tied or scores[best] - scores["en"] <= _SLIGHT_LEAD:
        return best
    # Spanish has every word of "na sexta" too, but only Portuguese makes a time of them.
    return max(tied[:_MOST_TRIED], key=lambda language: len(_words_read(text, language)))


def _words_read(text: str, language: str) -> set[str]:
    """The words of which a language's grammar makes a time."""
    readings = BuiltinReader().read(text[:_LONGEST_TRIED], language)
    quotes = " ".join(reading.quote for reading in readings if not tree.holds(reading.parts, Unclear))
    return set(map(as_listed, words_in(quotes))) - _NEUTRAL


def _scores_in_context(text: str, script: str, words: list[_Word], expected: str | None) -> dict[str, float]:
    scores = _scores(words, script)
    if expected and expected != "en":
        scores[expected] += _AS_A_RARE_WORD * sum(word.text in known_words(expected).rare for word in words)
    if script == LATIN:
        scores["en"] += _FOR_AM_OR_PM * (expected in (None, "en") and bool(_AM_OR_PM.search(text)))
        for language in signed_languages(text):
            scores[language] += 1
    elif script == "CYRILLIC":
        # Its languages share many words, but each has letters of its own, and borrows none.
        for language in written_in(script):
            scores[language] -= sum(not known_words(language).letters.issuperset(word.text) for word in words)
    return scores


def _scores(words: list[_Word], script: str) -> dict[str, float]:
    scores: dict[str, float] = defaultdict(float)
    by_word, english = languages_by_word(script), known_words("en")
    for word, is_name in words:
        owners, worth = by_word.get(word), _AS_A_LETTER if len(word) == 1 and word.isascii() else 1
        if word in english.rare:
            scores["en"] += _AS_A_RARE_WORD * (_AS_A_NAME if is_name else 1)
        elif owners is None:
            owners, worth = _likely_owners(word, script)
        elif len(word) >= _SHORTEST_STEM and word in english.words and word not in english.time_words:
            worth = _AS_A_LOAN
        for language in owners or ():
            # German gives every noun a capital.
            is_noun = language == "de" and len(word) >= _SHORTEST_STEM
            bonus = _FOR_A_TIME_WORD * (not is_name and word in known_words(language).time_words)
            scores[language] += (worth + bonus) * (_AS_A_NAME if is_name and not is_noun else 1)
    return scores


def _likely_owners(word: str, script: str) -> tuple[list[str], float]:
    """For a word that is not listed: the languages of a word that it starts with, or those that have its letters."""
    by_word = languages_by_word(script)
    for length in range(min(len(word) - 1, _LONGEST_STEM), _SHORTEST_STEM - 1, -1):
        if owners := by_word.get(word[:length]):
            return owners, _BY_ITS_STEM
    if word.isascii():
        return [], 0
    return [code for code in written_in(script) if known_words(code).letters.issuperset(word)], _BY_ITS_LETTERS


def _has_all(language: str, words: list[_Word]) -> bool:
    return all(known_words(language).has(word.text) for word in words)


def _may_be_english(words: list[_Word]) -> bool:
    """A short name, such as CET, is in no language."""
    return _has_all("en", [word for word in words if not word.is_name or len(word.text) > _LONGEST_ABBREVIATION])


def _is_unknown(words: list[_Word], language: str, scores: dict[str, float], expected: str | None) -> bool:
    """Whether too few of the words are known for the message to be in any language of the table."""
    score = scores[language]
    plain = [word.text for word in words if not word.is_name and len(word.text) > 1]
    if language == expected != "en":
        # Only English has a dictionary here, so most nouns and verbs of the others are not known either.
        return not score and len(plain) > 2
    strange = sum(not known_words(_code(language)).has(word) for word in plain)
    if language != "en" and score <= 1:
        # One short word is found in some language by chance: "sutra" is Indonesian silk and a Croatian tomorrow.
        return strange > 0 or max(scores.values()) > score
    return score < _LEAST_SHARE_KNOWN * len(plain) and strange > bool(expected or score)


def _is_own_time_word(word: _Word, language: str, host: str) -> bool:
    if word.text not in known_words(language).time_words or known_words(_code(host)).has(word.text):
        return False
    # "Santo Domingo" is no Sunday, but English and German give their days a capital.
    return not word.is_name or (language in ("en", "de") and len(word.text) >= _SHORTEST_STEM)


def _lenders(words: list[_Word], host: str, script: str, expected: str | None) -> tuple[str, ...]:
    """The languages of the time words that the host lacks."""
    by_word, found = languages_by_word(script), []
    for word in words:
        owners = [language for language in by_word.get(word.text, ()) if _is_own_time_word(word, language, host)]
        if owners:
            found.append(expected if expected in owners else owners[0])
        elif host != "en" and is_borrowed_time_word(word.text, host):
            found.append("en")
    return tuple(dict.fromkeys(found))


def _around_numbers(text: str, main: str | None, expected: str | None) -> tuple[str, ...]:
    """The expected language and English, if they lend the small words of an hour: "mañana at 3", "um 16 Uhr"."""
    if main is None or main == UNKNOWN:
        return ()
    host, usual = known_words(_code(main)), _code(expected or "en")
    words = {fold(word)[0] for pattern in _BESIDE_A_NUMBER for word in pattern.findall(text)}
    is_left = expected is not None and usual not in ("en", _code(main))
    lenders = [usual] if is_left and not words.isdisjoint(known_words(usual).words) else []
    if not _ENGLISH_BEFORE_AN_HOUR.isdisjoint(words - host.words):
        lenders.append("en")
    if main == "en":
        lenders += hour_languages(text)
    return tuple(language for language in lenders if language in languages())


def _code(tag: str) -> str:
    return tag.partition("-")[0]
