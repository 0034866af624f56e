"""Headings that differ by a slip of the keyboard."""

import re
from collections.abc import Hashable, Iterable

from ..errors import InputError
from .states import name_key

WORD = re.compile(r"[^\W\d_]+|\d+")
# Numbers and shorter words tell siblings apart, as in Q1 and Q2, or part a and part b.
FEWEST_LETTERS = 3


def refuse_slips(absent: Iterable[Hashable], unknown: Iterable[Hashable]) -> None:
    """A column that is only misspelt must not be summed out like one that is not there."""
    spellings = {spelling: name for name in unknown for spelling in _near(name)}
    for column in absent if spellings else ():
        if shared := _near(column) & spellings.keys():
            name = spellings[min(shared)]
            raise InputError(
                f"The rows have a column {name!r}, and lack the model's {column!r}. "
                f"Rename it if it is the same one; if not, leave {name!r} out."
            )


def _near(name: Hashable) -> set[str]:
    """The name run together, whole and with each letter left out. Two names share one of these if
    a letter is added, dropped, changed or swapped.

    >>> sorted(_near("Age 2"))
    ['ae2', 'ag2', 'age2', 'ge2']
    """
    words = WORD.findall(name_key(name))
    whole, start = "".join(words), 0
    spellings = {whole} if whole else set()
    for word in words:
        if len(word) >= FEWEST_LETTERS and not word.isdecimal():
            spellings |= {whole[:at] + whole[at + 1 :] for at in range(start, start + len(word))}
        start += len(word)
    return spellings
