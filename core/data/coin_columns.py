"""Which of a file's columns hold the heads, the tosses and the counts."""

from contextlib import suppress
from itertools import islice, product
from typing import Any, TypeAlias

import numpy as np

from ..arrays import Floats
from ..errors import Doubt, InputError, whole_number
from ..words import listing
from .files.grid import MAX_COUNT, Grid

# A role's column, or for the tosses and the count, the one number of every row.
Roles: TypeAlias = dict[str, Any]

HEADINGS = {
    "heads": "heads|successes|hits",
    "tails": "tails|failures",
    "tosses": "tosses|trials|at bats",
    "count": "counts?|freq(uency)?",
    "coin": r"coin|(.+ )?id",
}
MOST_CHOICES, MOST_COLUMNS = 4, 8


def named_roles(grid: Grid, **asked: str | int | None) -> Roles:
    """The roles that the user's options give, and then those that the headings give."""
    roles: Roles = {
        role: grid.find(it)[0] if isinstance(it, str) else whole_number(role, it, 1, MAX_COUNT)
        for role, it in asked.items()
        if it is not None
    }
    for role, heading in HEADINGS.items():
        found = [n for n in grid.headed(f"((n|number of) )?({heading})") if n not in roles.values()]
        if found and role not in roles and not (role == "tosses" and asked["tails"]):
            if len(found) > 1 and role != "coin":
                choices = {f"it is {name!r}": {role: name} for name in found}
                raise Doubt(f"Columns {listing(found)} could each be the {role}.", choices)
            roles[role] = found[0]
    return roles


def settle_roles(grid: Grid, roles: Roles, has_names: bool) -> None:
    """Add the heads, the tosses and the count, where the numbers allow just one reading."""
    free = [name for name in grid.columns if name not in roles.values() and grid.is_numeric(name)]
    spare = {}
    for name in free[:MOST_COLUMNS]:
        with suppress(InputError):
            spare[name] = grid.amounts(name)
    order = [role for role in ("heads", "tosses", "count") if role not in roles]
    histogram = len(free) == 2 < len(order) and _counts_up(spare.get(free[0], np.empty(0)))
    if not (grid.has_header or histogram or "tails" in roles) and len(free) <= len(order):
        roles |= dict(zip(order, free, strict=False))
        grid.notes.append(f"By their order, the columns are {', '.join(order[: len(free)])}.")
    if "heads" not in roles or not roles.keys() & {"tosses", "tails"}:
        roles |= _the_one_reading(grid, roles, [n for n in spare if n not in roles.values()])
    heads, tosses = heads_and_tosses(grid, roles)
    spare = {name: each for name, each in spare.items() if name not in roles.values()}
    spare = {name: each for name, each in spare.items() if (each != tosses).any()}
    if "count" in roles or has_names or not spare:
        return
    if len(spare) == 1 and _counts_up(heads) and heads[-1] == tosses.min():
        roles["count"] = next(iter(spare))
    # A histogram lists each outcome once, and several outcomes for one number of tosses.
    elif len(np.unique(heads + 1j * tosses)) == len(heads) >= 2 * len(np.unique(tosses)):
        choices: dict[str, Roles] = {"each row is one coin": {"count": 1}}
        for name in islice(spare, MOST_CHOICES):
            choices[f"{name!r} counts {spare[name].sum():,.0f} coins"] = {"count": name}
        raise Doubt("The rows could be single coins, or a histogram.", choices)


def _the_one_reading(grid: Grid, roles: Roles, spare: list[str]) -> Roles:
    """Tries every way to fill the roles that are open, in the file's order."""
    firsts: list[Roles] = [{}] if "heads" in roles else [{"heads": name} for name in spare]
    seconds: list[Roles] = [{role: name} for name in spare for role in ("tosses", "tails")]
    if roles.keys() & {"tosses", "tails"}:
        seconds = [{}]
    elif firsts:
        heads = grid.amounts((roles | firsts[0])["heads"])
        if heads.any() and ("count" in roles or _counts_up(heads)):
            seconds.insert(0, {"tosses": int(heads.max())})
    choices = {}
    for first, second in product(firsts, seconds):
        with suppress(InputError):
            whole = roles | first | second
            heads, tosses = heads_and_tosses(grid, whole)
            link, other = ("out of", "tosses") if "tosses" in whole else ("against", "tails")
            example = f"row {grid.rows[0]:,} is {heads[0]:,.0f} of {tosses[0]:,.0f}"
            if whole["heads"] != whole[other]:
                choices[f"{whole['heads']!r} {link} {whole[other]!r}: {example}"] = first | second
    if len(choices) == 1 and "tosses" in roles:
        return next(iter(choices.values()))
    if not choices:
        raise InputError(
            f"The columns {listing(grid.columns)} don't give both heads and tosses. Head them "
            "'heads' and 'tosses', or choose them, or write the tosses out as H and T."
        )
    question = "The file doesn't say which are the heads, or how often each coin was tossed."
    raise Doubt(question, dict(islice(choices.items(), MOST_CHOICES)))


def _counts_up(heads: Floats) -> bool:
    return len(heads) > 2 and np.array_equal(heads, np.arange(len(heads)))


def heads_and_tosses(grid: Grid, roles: Roles) -> tuple[Floats, Floats]:
    heads = grid.amounts(roles["heads"])
    if "tosses" not in roles:
        return heads, heads + grid.amounts(roles["tails"])
    tosses = numbers_for(grid, roles["tosses"])
    grid.check(roles["heads"], heads <= tosses, "at most that row's number of tosses")
    return heads, tosses


def numbers_for(grid: Grid, column: str | int, whole: bool = True) -> Floats:
    if isinstance(column, str):
        return grid.amounts(column, whole)
    return np.full(len(grid.rows), float(column))
