"""Which of a file's columns hold the heads, the tosses and the counts."""

import re
from contextlib import suppress
from itertools import islice, permutations
from typing import Any, TypeAlias

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..words import listing
from .amounts import holds_amounts, is_numeric, read_amounts
from .files.grid import Grid
from .files.headers import YEARS
from .reading import Doubt
from .states import name_key

# A role's column, or for the tosses and the count, the one number of every row.
Roles: TypeAlias = dict[str, Any]

HEADINGS = {
    "heads": "heads|successes|hits",
    "tails": "tails|failures",
    "tosses": "tosses|trials|at bats",
    "count": "counts?|freq(uency)?",
    "coin": "coin( id)?|id",
}
MOST_CHOICES, MOST_TRIED = 4, 48


def add_named_roles(grid: Grid, roles: Roles) -> None:
    for role, heading in HEADINGS.items():
        pattern = re.compile(f"((n|number of) )?({heading})")
        free = (name for name in grid.columns if name not in roles.values())
        found = [name for name in free if pattern.fullmatch(name_key(name))]
        if role not in roles and len(found) > 1 and role != "coin":
            choices = {f"it is {name!r}": {role: name} for name in found}
            raise Doubt(f"Columns {listing(found)} could each be the {role}.", choices)
        if found:
            roles.setdefault(role, found[0])


def settle_roles(grid: Grid, roles: Roles, has_names: bool) -> None:
    """Add the heads, the tosses and the count, where the numbers allow just one reading."""
    spare = _spare_counts(grid, roles)
    if not grid.has_header:
        _add_by_order(grid, roles, spare)
    if "heads" not in roles or not roles.keys() & {"tosses", "tails"}:
        roles |= _the_one_reading(grid, roles, spare)
    spare = {name: each for name, each in spare.items() if name not in roles.values()}
    if "count" in roles or has_names or not spare:
        return
    heads, tosses = heads_and_tosses(grid, roles)
    spare = {name: each for name, each in spare.items() if (each != tosses).any()}
    # A histogram lists each outcome once, and several outcomes for one number of tosses.
    once = len(np.unique(heads + 1j * tosses)) == len(heads) >= 2 * len(np.unique(tosses))
    if len(spare) == 1 and _counts_up(heads) and heads[-1] == tosses.min():
        roles["count"] = next(iter(spare))
    elif spare and once:
        choices: dict[str, Roles] = {"each row is one coin": {"count": 1}}
        for name in islice(spare, MOST_CHOICES):
            choices[f"{name!r} counts {spare[name].sum():,.0f} coins"] = {"count": name}
        raise Doubt("The rows could be single coins, or a histogram.", choices)


def _spare_counts(grid: Grid, roles: Roles) -> dict[str, Floats]:
    """The columns of whole numbers that have no role yet."""
    spare = {}
    for name in islice(grid.columns, 50):
        if name not in roles.values() and holds_amounts(grid, name):
            try:
                spare[name] = read_amounts(grid, name)
            except InputError as error:
                if isinstance(error, Doubt):
                    raise
    return spare


def _add_by_order(grid: Grid, roles: Roles, spare: dict[str, Floats]) -> None:
    """With no header, the numbers are heads, tosses and count, in that order."""
    names = [name for name in grid.columns if name not in roles.values() and is_numeric(grid, name)]
    order = [role for role in ("heads", "tosses", "count") if role not in roles]
    histogram = len(names) == 2 < len(order) and _counts_up(spare.get(names[0], np.empty(0)))
    if len(names) <= len(order) and "tails" not in roles and not histogram:
        roles |= dict(zip(order, names, strict=False))
        grid.notes.append(f"By their order, the columns are {', '.join(order[: len(names)])}.")


def _the_one_reading(grid: Grid, roles: Roles, spare: dict[str, Floats]) -> Roles:
    choices = {}
    for reading in islice(_readings(grid, roles, spare), MOST_TRIED):
        with suppress(InputError):
            whole = roles | reading
            heads, tosses = heads_and_tosses(grid, whole)
            # Of just two columns, one that never changes is the tosses.
            both = len(spare) + ("heads" in roles) == 2 and isinstance(reading.get("tosses"), str)
            if both and len(heads) > 2 and np.ptp(tosses) == 0:
                return reading
            link, other = ("out of", "tosses") if "tosses" in whole else ("against", "tails")
            first = f"row {grid.rows[0]:,} is {heads[0]:,.0f} of {tosses[0]:,.0f}"
            choices[f"{whole['heads']!r} {link} {whole[other]!r}: {first}"] = reading
    if len(choices) == 1 and "tosses" in roles:
        return next(iter(choices.values()))
    if not choices:
        raise InputError(
            f"The columns {listing([*grid.columns])} don't give both heads and tosses. Head them "
            "'heads' and 'tosses', or choose them, or write the tosses out as H and T."
        )
    lacking = (
        "how often each coin was tossed"
        if "heads" in roles
        else "which are the heads and the tosses"
    )
    question = f"The headings don't say {lacking}."
    raise Doubt(question, dict(islice(choices.items(), MOST_CHOICES)))


def _readings(grid: Grid, roles: Roles, spare: dict[str, Floats]) -> list[Roles]:
    """Every way to fill the roles that are open, in the file's order."""
    if roles.keys() & {"tosses", "tails"}:
        return [{"heads": name} for name in spare]
    if "heads" in roles:
        pairs: list[Roles] = [{role: name} for name in spare for role in ("tosses", "tails")]
        first, heads = {}, read_amounts(grid, roles["heads"])
    else:
        pairs = [
            {"heads": one, role: other}
            for one, other in permutations(spare, 2)
            for role in ("tosses", "tails")
        ]
        first = {"heads": next(iter(spare), None)}
        heads = spare.get(first["heads"] or "", np.empty(0))
    histogram = heads.any() and ("count" in roles or _counts_up(heads))
    # A column of years may yet be the tosses, but it comes last.
    years = {name for name, each in spare.items() if np.isin(each[:100], YEARS).all()}
    pairs.sort(key=lambda pair: not years.isdisjoint(pair.values()))
    return [first | {"tosses": int(heads.max())}, *pairs] if histogram else pairs


def _counts_up(heads: Floats) -> bool:
    return len(heads) > 2 and np.array_equal(heads, np.arange(len(heads)))


def heads_and_tosses(grid: Grid, roles: Roles) -> tuple[Floats, Floats]:
    heads = read_amounts(grid, roles["heads"])
    if "tosses" not in roles:
        return heads, heads + read_amounts(grid, roles["tails"])
    tosses = numbers_for(grid, roles["tosses"])
    if (heads > tosses).any():
        row = int((heads > tosses).argmax())
        raise InputError(
            f"Row {grid.rows[row]:,} has {heads[row]:,.0f} heads in only {tosses[row]:,.0f} "
            "tosses. Correct the row, or choose which columns are the heads and the tosses."
        )
    return heads, tosses


def numbers_for(grid: Grid, column: str | int, whole: bool = True) -> Floats:
    if isinstance(column, str):
        return read_amounts(grid, column, whole)
    return np.full(len(grid.rows), float(column))
