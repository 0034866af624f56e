"""Counts and lists, as messages write them."""

from collections.abc import Iterable

LONGEST = 60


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
    """Cut in the middle, as names that start alike often end differently."""
    whole, tail = str(text), (length - 1) // 3
    return (
        whole
        if len(whole) <= length
        else f"{whole[: length - 1 - tail]}…{whole[len(whole) - tail :]}"
    )
