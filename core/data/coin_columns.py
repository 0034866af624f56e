"""Which of a file's columns hold the heads, the tosses and the counts."""

import re

import numpy as np

from ..arrays import Floats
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
WHOLE_NAMES = {"weight", "times"}  # A birth weight counts no coins.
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
    in_part = len(word) > 1 and word not in WHOLE_NAMES
    return key == word or (in_part and word in re.findall(r"[^\W\d]+", key))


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


def settle_tosses(grid: Grid, roles: dict[str, str]) -> None:
    """Check a column that was taken for the tosses by its heading or its place alone."""
    name = roles["tosses"]
    if "tails" not in roles and _named_as(name, "tosses") and not name_key(name).endswith(" size"):
        return  # Nothing is in doubt, so the columns need not be read twice.
    heads, tosses = (
        read_amounts(grid, roles["heads"], []),
        read_amounts(grid, name, [], whole=False),
    )
    varies = np.ptp(tosses) > 0
    if "tails" in roles:
        wrong = np.flatnonzero(heads + read_amounts(grid, roles["tails"], []) != tosses)
        if wrong.size and name_key(name) == "n":
            roles.setdefault("count", roles.pop("tosses"))
        elif wrong.size:
            raise InputError(
                f"In row {grid.rows[wrong[0]]:,}, {roles['heads']!r} and {roles['tails']!r} don't "
                f"add up to {name!r}. Correct the row, or choose that column as the tosses."
            )
    elif varies and name_key(name).endswith(" size") and name_key(roles.get("count")) == "n":
        raise InputError(
            f"Columns {listing([name, roles['count']])} could each be the tosses. Choose one."
        )
    elif varies and len(roles) == 2 and not _named_as(name, "tosses") and _counts_up(heads):
        raise InputError(
            f"Column {name!r} could be each coin's tosses or a histogram's counts. Choose it as "
            "the tosses, or give the number of tosses of every coin."
        )


def add_histogram_count(grid: Grid, roles: dict[str, str], notes: list[str]) -> None:
    """Beside heads that run 0, 1, 2…, the one column of numbers left is a histogram's counts."""
    if len(spare := _spare_numbers(grid, roles)) == 1:
        heads = read_amounts(grid, roles["heads"], [])
        if heads[0] == 0 and _counts_up(heads):
            roles["count"] = spare[0]
            notes.append(f"The rows are a histogram, so column {spare[0]!r} is its counts.")


def _counts_up(numbers: Floats) -> bool:
    return len(numbers) > 2 and bool((np.diff(numbers) == 1).all())


def _spare_numbers(grid: Grid, roles: dict[str, str]) -> list[str]:
    free = (name for name in grid.columns if name not in roles.values())
    return [name for name in free if name_key(name) not in COIN_NAMES and is_numeric(grid, name)]


def roles_by_place(
    grid: Grid, known: dict[str, str], every: int | None, notes: list[str]
) -> dict[str, str]:
    """With no heading to go by, the numbers are heads, tosses and count, in that order."""
    names = _spare_numbers(grid, known)
    order = ["heads", "count"] if every else ["heads", "tosses", "count"]
    order = [role for role in order if role not in known]
    if len(names) > len(order):
        return {}
    notes.append(f"By their order, the columns of numbers are {', '.join(order[: len(names)])}.")
    return dict(zip(order, names, strict=False))


def _named_as(name: str, role: str) -> bool:
    return any(_has_word(name, word) for word in ROLES[role] if word not in VAGUE)
