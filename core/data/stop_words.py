"""The words that carry a language's grammar and none of its subjects."""

from collections.abc import Mapping
from functools import cache
from itertools import product

import regex
import stopwords

# A language is in use if its stop words make up this share of the text.
IN_USE = 0.05
# No one word counts for more, as it may be another language's subject: "dog" is Danish for "yet".
ONE_WORD = 0.01
SYMBOL = regex.compile(r"[\p{Cased}\p{Hiragana}]|\d\d?")  # a lone letter, or a number under 100


def find_stop_words(shares: Mapping[str, float]) -> tuple[set[str], list[str]]:
    """Which of a text's words are stop words, and in which languages, from each word's share.

    Lone letters and small numbers are stop words too. But a text that is mostly of those is a
    code, and has none. Text in no known language gets the English list.
    """
    lone = {word for word in shares if SYMBOL.fullmatch(word)}
    if sum(shares[word] for word in lone) > 1 / 2:
        return set(), []
    evidence = {word: min(share, ONE_WORD) for word, share in shares.items() if word not in lone}
    lists, languages = _lists(), []
    while True:
        covered = {name: sum(evidence.get(word, 0) for word in lists[name]) for name in lists}
        language = max(covered, key=covered.__getitem__)
        if covered[language] < IN_USE - 1e-9:
            break
        languages.append(language)
        evidence |= dict.fromkeys(lists[language], 0)
    languages = languages or ["english"]
    listed = {word for name in languages for word in lists[name] if word in shares}
    return lone | listed, [name.title() for name in languages]


@cache
def _lists() -> dict[str, set[str]]:
    lists = {name: set(stopwords.get_stopwords(name)) for name in sorted(stopwords.languages())}
    # Chinese is read in pairs of characters, and its list is of single ones.
    lists["chinese"] |= set(map("".join, product(lists["chinese"], repeat=2)))
    return lists
