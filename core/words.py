"""Counts and lists, as messages write them."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from os.path import commonprefix

LONGEST = 60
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
    tail = 0 if whole.startswith("…") else (length - 1) // 3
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
    wholes, shared = [*map(str, names)], Counter[str]()
    for pair in pairwise(sorted({*wholes})):
        start = len(WHOLE_WORDS.findall(commonprefix(pair))[0])  # noqa: RUF071
        for whole in pair:
            shared[whole] = max(shared[whole], start)
    ends = {name: f"…{name[at:]}" for name, at in shared.items() if length < min(2 * at, len(name))}
    uses = Counter(ends.values())
    return [ends[whole] if uses[ends.get(whole, "")] == 1 else whole for whole in wholes]


def shortened_apart(names: Iterable[object], length: int) -> list[str]:
    return [shortened(name, length) for name in trimmed(names, length)]


def edge_named(pair: Iterable[object]) -> str:
    """With both its ends, within the length that `listing` allows."""
    return " – ".join(shortened_apart(pair, (LONGEST - 6) // 2))
