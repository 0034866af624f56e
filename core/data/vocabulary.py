"""Which of a text's words are worth counting."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Ints
from ..errors import InputError, whole_number
from ..words import counted, listing
from .counts import Counts
from .stop_words import find_stop_words
from .tokens import is_link, split_words

QUOTED = 3  # stop words, in the note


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
        tokens = sum(totals.values())
        stops, languages = find_stop_words({word: n / tokens for word, n in totals.items()})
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
