"""Counts and lists, as messages write them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from os.path import commonprefix
from typing import Any

LONGEST, MENU_LETTERS = 60, 28
WHOLE_WORDS = re.compile(r"(.*[ _])?", re.DOTALL)


def counted(number: float, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(2500, "toss")
    ('1 row', '2,500 tosses')
    """
    plural = "es" if noun.endswith("s") else "s"
    return f"{number:,.12g} {noun}{'' if number == 1 else plural}"


def listing(values: Iterable[object], most: int = 8) -> str:
    """A few values in quotes, each cut short if it is long.

    >>> listing(["a", "b", 3]), listing(range(5), most=2)
    ("'a', 'b' and 3", '0, 1 and 3 more')
    """
    every = list(values)
    quoted = map(repr, every[:most])
    shown = [text if len(text) <= LONGEST else f"{text[: LONGEST - 1]}…" for text in quoted]
    if len(every) > most:
        shown.append(f"{len(every) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def shortened(text: object, length: int) -> str:
    """Cut in the middle, as names that start alike often end differently; a `trimmed` one, whose
    start tells it apart, at its end."""
    whole = str(text)
    tail = 0 if "…" in whole else (length - 1) // 3
    return (
        whole
        if len(whole) <= length
        else f"{whole[: length - 1 - tail]}…{whole[len(whole) - tail :]}"
    )


def trimmed(names: Iterable[object], length: int) -> list[str]:
    """Long names without the first words that they share, so that a later cut leaves them apart.

    >>> trimmed(["Do you now smoke a pipe?", "Do you now cough a lot?", "Do you now"], 12)
    ['…smoke a pipe?', '…cough a lot?', 'Do you now']
    """
    wholes = [*map(str, names)]
    alike = defaultdict(list)
    for name, at in _shared_starts(wholes).items():
        # A cut in the middle keeps two thirds at the start.
        if len(name) > length and 3 * at > 2 * length:
            alike[name[at:]].append(name)
    ends = {}
    for end, group in alike.items():
        ends[group[0]] = f"…{end}"
        # One question under several stems keeps the first word in which those differ.
        for name, at in _shared_starts(group).items():
            ends[name] = f"{'…' * bool(at)}{re.split('[ _]', name[at:])[0]}…{end}"
    uses = Counter(ends.values())
    return [ends[whole] if uses[ends.get(whole, "")] == 1 else whole for whole in wholes]


def _shared_starts(names: list[str]) -> Counter[str]:
    """The length of the most whole words that each name starts with and another does too."""
    shared = Counter[str]()
    for pair in pairwise(sorted({*names})):
        start = len(WHOLE_WORDS.findall(commonprefix(pair))[0])  # noqa: RUF071
        for name in pair:
            shared[name] = max(shared[name], start)
    return shared


def shortened_apart(names: Iterable[object], length: int) -> list[str]:
    return [shortened(name, length) for name in trimmed(names, length)]


def edges_named(edges: Iterable[tuple[Any, Any]], nodes: Collection[Any]) -> list[str]:
    """Each with both its ends, within the length that `listing` allows."""
    short = dict(zip(nodes, shortened_apart(nodes, (LONGEST - 6) // 2), strict=True))
    return [f"{short[u]} – {short[v]}" for u, v in edges]


def menu_labels(names: Sequence[Any]) -> dict[Any, str]:
    """For a menu in the sidebar, which shows only the start of each."""
    return dict(zip(names, trimmed(names, MENU_LETTERS), strict=True))
