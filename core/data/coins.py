"""Coins: a histogram, one coin a row, or the tosses themselves."""

from typing import Unpack

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..encoding.numerals import matches
from ..errors import Doubt, InputError
from ..words import counted
from .coin_columns import Roles, heads_and_tosses, named_roles, numbers_for, settle_roles
from .files.content import Layout
from .files.delimited import first_lines
from .files.grid import CELLS_JUDGED, Grid, as_index
from .files.headers import TOSSES
from .files.layout import read_grid
from .files.sources import Source, load
from .reading import Reading, reader


@reader
def read_coins(
    source: Source,
    *,
    heads: str | None = None,
    tosses: str | int | None = None,
    tails: str | None = None,
    count: str | int | None = None,
    coin: str | None = None,
    **layout: Unpack[Layout],
) -> Reading[pd.DataFrame]:
    """Read coins: a histogram, one coin a row, or the tosses themselves.

    Parameters
    ----------
    source
        A path, an open file or a frame.
    heads, tosses, tails, count, coin
        The file's columns, where their headings don't tell; `coin` holds the coins' names.
        `tosses` and `count` may instead be the one number of every row.
    **layout
        Corrections to how the file is read; `Layout` lists them.

    Returns
    -------
    DataFrame
        The columns heads, tosses and count, in the file's order, indexed by name or else by line.

    Examples
    --------
    >>> import io
    >>> read_coins(io.BytesIO(b"HHT\\nTTTT\\n")).values.tolist()
    [[2, 3, 1], [0, 4, 1]]
    """
    content = load(source, layout)
    *above, last = first_lines(content.text, 4000).strip().split("\n")
    # Lines such as H,T,T differ in length, so each is read whole.
    whole = Layout(separator="") if above else Layout(separator="", header=False)
    grid = read_grid(content, **(whole if TOSSES.fullmatch(last) else {}))
    roles = named_roles(grid, heads=heads, tosses=tosses, tails=tails, count=count, coin=coin)
    if written_out := [] if tosses or tails else _toss_columns(grid, roles):
        roles = {role: name for role, name in roles.items() if role in ("count", "coin")}
    others = [name for name in grid.columns if name not in [*written_out, *roles.values()]]
    namers = [roles["coin"]] if "coin" in roles else [n for n in others if not grid.is_numeric(n)]
    index = _names(grid, namers)
    if written_out:
        successes, failures = (_count(grid, written_out, side) for side in ("[Hh1]", "[Tt0]"))
        trials = successes + failures
    else:
        settle_roles(grid, roles, has_names=index.name in namers)
        successes, trials = heads_and_tosses(grid, roles)
    weights = numbers_for(grid, roles.get("count", 1), whole=False)
    if not (weights * trials).any():
        raise InputError("No coin in the file is tossed: every row has 0 tosses or a count of 0.")

    frame = pd.DataFrame({"heads": successes, "tosses": trials}, index, dtype=np.int64)
    frame["count"] = weights if (weights % 1).any() else weights.astype(np.int64)
    if written_out and trials.max() == 1 and (others or "coin" in roles):
        frame = _gathered(grid, frame, [roles["coin"]] if "coin" in roles else others)
    meanings = {name: role for role, name in [("coin", frame.index.name), *roles.items()]}
    fewest, most = frame["tosses"].min(), frame["tosses"].max()
    span = f"{fewest:,} to " * bool(fewest < most) + counted(most, "toss")
    size = f"{counted(frame['count'].sum(), 'coin')} of {span}, in {counted(len(frame), 'row')}"
    return grid.reading(frame, size, dict.fromkeys(written_out, "tosses, in turn") | meanings)


def _names(grid: Grid, columns: list[str]) -> pd.Index:
    """A column of names, or else one in which most differ. Shared and blank ones get their line."""
    index = grid.row_names(columns)
    for column in columns if index.name == "line" else ():
        names = pc.utf8_trim_whitespace(grid.columns[column]).to_pandas()
        if 2 * names[names != ""].nunique() > len(names):
            marked = (names + " (line " + index.astype(str) + ")").str.lstrip()
            unclear = names.duplicated(keep=False) | (names == "")
            return pd.Index(names.mask(unclear, marked), name=column)
    return index


def _toss_columns(grid: Grid, roles: Roles) -> list[str]:
    """The columns that spell out tosses: as H and T, or as 1 and 0 where no count can be meant."""
    if "heads" in roles and roles.keys() & {"tosses", "tails", "count"}:
        return []
    aside = roles.get("coin"), roles.get("count")
    columns = {name: cells for name, cells in grid.columns.items() if name not in aside}
    letters = [name for name, cells in columns.items() if _mostly_letters(cells[:CELLS_JUDGED])]
    numbers = [name for name in columns if grid.is_numeric(name)]
    pattern = r"^[01\s]*$" if len(numbers) == 1 else r"^\s*[01]?\s*$"
    bits = [name for name in numbers if matches(columns[name], pattern).all()]
    a_toss_a_line = "coin" in roles and len(grid.distinct(roles["coin"])[1]) < len(grid.rows)
    return letters or (bits if bits == numbers or (len(bits) == 1 and a_toss_a_line) else [])


def _mostly_letters(cells: pa.ChunkedArray) -> bool:
    return 2 * matches(cells, rf"^\s*{TOSSES.pattern}$").sum() > matches(cells, r"\S").sum()


def _count(grid: Grid, names: list[str], side: str) -> np.ndarray:
    for name in names:
        valid = matches(grid.columns[name], rf"^\s*({TOSSES.pattern}|[01\s]*)$")
        grid.check(name, valid, "tosses written as H and T, or as 1 and 0")
    return np.sum([pc.count_substring_regex(grid.columns[name], side) for name in names], axis=0)


def _gathered(grid: Grid, tosses: pd.DataFrame, namers: list[str]) -> pd.DataFrame:
    """From a toss a line to a coin a row, in the order of their first tosses."""
    if len(namers) > 1:
        choices = {f"{name!r} names the coins": {"coin": name} for name in namers}
        raise Doubt("Each row is one toss, and several columns could say of which coin.", choices)
    counts = tosses[["heads", "tosses"]].mul(tosses["count"], axis=0)
    coins = as_index(grid.columns[namers[0]], namers[0])
    return counts.groupby(coins, sort=False).sum().assign(count=1)
