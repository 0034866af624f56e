"""Which of a file's columns hold the heads, the tosses and the counts."""

import re

import numpy as np

from ..errors import InputError
from ..words import listing
from .grid import Grid
from .numerals import is_numeric, read_amounts
from .states import name_key

# The words that mark each column, surest first: "n" is the count if "tosses" is there too.
ROLES = {
    "heads": ["heads", "head", "successes", "success", "hits", "wins", "boys", "h", "x"],
    "tails": ["tails", "tail", "failures", "failure", "misses", "losses", "girls"],
    "tosses": ["tosses", "trials", "flips", "throws", "attempts", "bats", "size", "total", "n"],
    "count": ["count", "counts", "frequency", "freq", "weight", "coins", "families", "times", "n"],
}
VAGUE = {"h", "x", "total", "n"}
COIN_NAMES = {"coin", "coin id", "id"}
TOSSES = r'[ht][ht\s,;"]*'


def toss_columns(grid: Grid) -> list[str]:
    """The columns that spell out tosses, as H and T or as 1 and 0."""
    letters, bits, runs = [], [], []
    for name, column in grid.columns.items():
        cells = [cell.strip() for cell in column.slice(0, 200).to_pylist() if cell.strip()]
        if 2 * sum(bool(re.fullmatch(TOSSES, cell, re.IGNORECASE)) for cell in cells) > len(cells):
            letters.append(name)
        elif set(cells) <= {"0", "1"}:
            bits.append(name)
        elif not "".join(cells).strip("01") and any(re.match("0.|.{5}", cell) for cell in cells):
            runs.append(name)
    named = any(_named_as(name, "heads") for name in grid.columns)
    # Two or three columns of bits could as well be heads, tosses and count.
    return letters or ([] if named else runs or (bits if len(bits) > 3 else []))


def _has_word(name: str, word: str) -> bool:
    key = name_key(name)
    return key == word or (len(word) > 1 and word in re.findall(r"[^\W\d]+", key))


def add_named_roles(
    grid: Grid, roles: dict[str, str], sequences: list[str], needs_tosses: bool
) -> None:
    for role, words in ROLES.items():
        if role in roles or (role == "tosses" and not needs_tosses):
            continue
        free = [name for name in grid.columns if name not in [*roles.values(), *sequences]]
        for word in words:
            found = [name for name in free if name_key(name) == word]
            found = found or [name for name in free if _has_word(name, word)]
            if len(found) > 1:
                raise InputError(f"Columns {listing(found)} could each be the {role}. Choose one.")
            if found:
                roles[role] = found[0]
                break


def roles_by_place(
    grid: Grid, known: dict[str, str], every: int | None, notes: list[str]
) -> dict[str, str]:
    """With no heading to go by, the numbers are heads, tosses and count, in that order."""
    names = [name for name in grid.columns if name not in known.values() and is_numeric(grid, name)]
    order = ["heads", "count"] if every else ["heads", "tosses", "count"]
    order = [role for role in order if role not in known]
    if len(names) > len(order):
        return {}
    notes.append(f"By their order, the columns of numbers are {', '.join(order[: len(names)])}.")
    return dict(zip(order, names, strict=False))


def refuse_bare_histogram(grid: Grid, heads: str, other: str) -> None:
    """Heads that run 0, 1, 2… beside a column such as "n" may be a histogram with no tosses."""
    if _named_as(other, "tosses"):
        return
    first, second = (read_amounts(grid, name, [], whole=False) for name in (heads, other))
    if len(first) > 2 and (np.diff(first) == 1).all() and np.ptp(second) > 0:
        raise InputError(
            f"Column {other!r} could be each coin's tosses or a histogram's counts. Choose it as "
            "the tosses, or give the number of tosses of every coin."
        )


def _named_as(name: str, role: str) -> bool:
    return any(_has_word(name, word) for word in ROLES[role] if word not in VAGUE)
