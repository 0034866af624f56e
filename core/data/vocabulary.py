"""Which of a text's words are worth counting."""

from collections.abc import Iterable
from functools import cache
from itertools import product

import numpy as np
import regex
import stopwords

from ..arrays import Ints
from ..errors import InputError, whole_number
from ..words import counted, listing
from .counts import Counts
from .tokens import is_link, split_words

QUOTED = 3  # stop words, in the note
IN_USE = 0.05  # A language is in use if its stop words make up this share of the text.
# No one word counts for more, as it may be another language's subject: "dog" is Danish for "yet".
ONE_WORD = 0.01
SYMBOL = regex.compile(r"[\p{Cased}\p{Hiragana}]|\d\d?")  # a lone letter, or a number under 100


def choose_words(
    counts: Counts, keep_all: bool, extra_stop_words: Iterable[str], max_words: int | None
) -> tuple[Ints, list[str]]:
    """The columns to keep, and a note on the rest if there are any."""
    totals = dict(zip(counts.letters, counts.matrix.sum(axis=0).tolist(), strict=True))
    parts = []

    def leave_out(words: Iterable[str], description: str) -> None:
        if [totals.pop(word) for word in list(words)]:
            parts.append(description)

    if not keep_all:
        links = [word for word in totals if is_link(word)]
        leave_out(links, counted(sum(totals[link] for link in links), "link"))
        stops, languages = _stop_words(totals)
        name = counted(len(stops), f"{' or '.join(languages)} stop word")
        leave_out(stops, f"{name} ({listing(_commonest(stops, totals), QUOTED)})")
    extra = [extra_stop_words] if isinstance(extra_stop_words, str) else extra_stop_words
    asked = totals.keys() & split_words(" ".join(map(str, extra)))
    leave_out(asked, f"{counted(len(asked), 'word')} as asked")
    once = [word for word, total in totals.items() if total == 1]
    # A few new documents, read to be scored, may repeat no word.
    if not keep_all and len(once) < len(totals):
        leave_out(once, f"{counted(len(once), 'word')} seen once")
    if max_words is not None:
        rarer = _commonest(totals, totals)[whole_number("max_words", max_words, 1) :]
        leave_out(rarer, counted(len(rarer), "rarer word"))

    phrase = " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
    if not totals:
        raise InputError(f"The text has only {phrase}. Choose to keep all words.")
    kept = np.flatnonzero([word in totals for word in counts.letters])
    return kept, [f"Left out: {phrase}."] if parts else []


def _commonest(words: Iterable[str], totals: dict[str, int]) -> list[str]:
    return sorted(words, key=lambda word: (-totals[word], word))


def _stop_words(totals: dict[str, int]) -> tuple[set[str], list[str]]:
    """Which of a text's words are stop words, and in which languages; by default, English.

    Lone letters and small numbers are too. But a text that is mostly of those is a code.
    """
    tokens, stops = sum(totals.values()), {word for word in totals if SYMBOL.fullmatch(word)}
    if 2 * sum(totals[word] for word in stops) > tokens:
        return set(), []
    found, languages = {name: words & totals.keys() for name, words in _lists().items()}, []

    def share(language: str) -> float:
        return sum(min(totals[word] / tokens, ONE_WORD) for word in found[language] - stops)

    while share(language := max(found, key=share)) >= IN_USE - 1e-9:
        languages.append(language.title())
        stops |= found[language]
    return (stops, languages) if languages else (stops | found["english"], ["English"])


@cache
def _lists() -> dict[str, set[str]]:
    lists = {name: set(stopwords.get_stopwords(name)) for name in sorted(stopwords.languages())}
    # Chinese is read in pairs of characters, and its list is of single ones.
    lists["chinese"] |= set(map("".join, product(lists["chinese"], repeat=2)))
    return lists
