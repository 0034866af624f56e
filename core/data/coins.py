"""Coins: a histogram, one coin a row, or the tosses themselves."""

from typing import Unpack

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..arrays import Floats
from ..errors import InputError, whole_number
from ..words import counted, listing
from .amounts import MAX_COUNT, holds_amounts
from .coin_columns import Roles, add_named_roles, heads_and_tosses, numbers_for, settle_roles
from .files.content import Layout
from .files.delimited import first_lines
from .files.grid import Grid, as_index, load_content, read_grid
from .files.headers import TOSSES
from .files.sources import Source
from .numerals import matches
from .reading import Doubt, Reading


def read_coins(
    source: Source,
    *,
    heads: str | None = None,
    tosses: str | int | None = None,
    tails: str | None = None,
    count: str | int | None = None,
    coin: str | None = None,
    **layout: Unpack[Layout],
) -> pd.DataFrame:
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
    return inspect_coins(source, heads, tosses, tails, count, coin, **layout).data


def inspect_coins(
    source: Source,
    heads: str | None = None,
    tosses: str | int | None = None,
    tails: str | None = None,
    count: str | int | None = None,
    coin: str | None = None,
    **layout: Unpack[Layout],
) -> Reading[pd.DataFrame]:
    content = load_content(source, layout)
    lines = first_lines(content.text, 4000).strip().split("\n")
    if TOSSES.fullmatch(lines[-1]):
        # Lines such as H,T,T differ in length, so each is read whole.
        layout = (
            Layout(separator="") if lines[1:] else Layout(separator="", header=False)
        ) | layout
    grid = read_grid(content, layout)
    asked = {"heads": heads, "tosses": tosses, "tails": tails, "count": count, "coin": coin}
    roles: Roles = {
        role: grid.find(it)[0] if isinstance(it, str) else whole_number(role, it, 1, MAX_COUNT)
        for role, it in asked.items()
        if it is not None
    }
    add_named_roles(grid, roles)
    if tails and not tosses:
        roles.pop("tosses", None)
    if written_out := [] if tosses or tails else _toss_columns(grid, roles):
        roles = {role: name for role, name in roles.items() if role in ("count", "coin")}
    texts = [name for name in grid.columns if name not in [*written_out, *roles.values()]]
    texts = [name for name in texts if not holds_amounts(grid, name)]
    namers = [roles["coin"]] if "coin" in roles else texts
    index = grid.index(namers)
    if written_out:
        successes, trials = _count_tosses(grid, written_out)
    else:
        settle_roles(grid, roles, has_names=index.name in [*texts, roles.get("coin", "")])
        successes, trials = heads_and_tosses(grid, roles)
    weights = numbers_for(grid, roles.get("count", 1), whole=False)
    if not (weights * trials).any():
        raise InputError("No coin in the file is tossed: every row has 0 tosses or a count of 0.")

    if index.name == "line":
        index = _with_namesakes(grid, namers, index)
    frame = pd.DataFrame({"heads": successes, "tosses": trials}, index, dtype=np.int64)
    frame["count"] = weights if (weights % 1).any() else weights.astype(np.int64)
    if written_out and trials.max() == 1:
        frame = _gathered(grid, frame, roles, written_out)
    meanings = dict.fromkeys(written_out, "tosses, in turn")
    meanings |= {name: role for role, name in [("coin", index.name), *roles.items()]}
    meanings = {name: role for name, role in meanings.items() if name in grid.columns}
    if unused := [name for name in grid.columns if name not in meanings]:
        grid.notes.append(f"Not used: {listing(unused)}.")
    fewest, most = frame["tosses"].min(), frame["tosses"].max()
    span = f"{fewest:,} to " * bool(fewest < most) + counted(most, "toss")
    size = f"{counted(frame['count'].sum(), 'coin')} of {span}, in {counted(len(frame), 'row')}"
    return grid.reading(frame, size, meanings)


def _with_namesakes(grid: Grid, columns: list[str], lines: pd.Index) -> pd.Index:
    """The first column in which most names differ. Shared and blank ones get their line."""
    for column in columns:
        names = pc.utf8_trim_whitespace(grid.columns[column]).to_pandas()
        unclear = names.duplicated(keep=False) | (names == "")
        if unclear.any() and 2 * names[names != ""].nunique() > len(names):
            marks = " (line " + lines[unclear].astype(str) + ")"
            names[unclear] = (names[unclear] + marks).str.lstrip()
            return pd.Index(names, name=column)
    return lines


def _toss_columns(grid: Grid, roles: Roles) -> list[str]:
    """The columns that spell out tosses: as H and T, or as 1 and 0 where no count can be meant."""
    names = [name for name in grid.columns if name not in (roles.get("coin"), roles.get("count"))]
    if "heads" in roles and roles.keys() & {"tosses", "tails", "count"}:
        return []
    heads = {name: grid.columns[name][:200] for name in names}
    letters = [
        name
        for name, head in heads.items()
        if 2 * matches(head, rf"^\s*{TOSSES.pattern}$").sum() > matches(head, r"\S").sum()
    ]
    numbers = [name for name in names if holds_amounts(grid, name)]
    pattern = r"^[01\s]*$" if len(numbers) == 1 else r"^\s*[01]?\s*$"
    bits = [name for name in numbers if matches(grid.columns[name], pattern).all()]
    coins = grid.columns.get(roles.get("coin", ""))
    a_toss_a_line = len(bits) == 1 and coins is not None and len(coins.unique()) < len(coins)
    return letters or (bits if bits == numbers or a_toss_a_line else [])


def _count_tosses(grid: Grid, names: list[str]) -> tuple[Floats, Floats]:
    heads, tails = np.zeros((2, len(grid.rows)))
    for name in names:
        cells = grid.columns[name]
        valid = matches(cells, rf"^\s*({TOSSES.pattern}|[01\s]*)$")
        if not valid.all():
            row = int(valid.argmin())
            raise InputError(
                f"Row {grid.rows[row]:,} has {listing([cells[row].as_py()])} in column {name!r}, "
                "which needs tosses written as H and T, or as 1 and 0."
            )
        heads += pc.count_substring_regex(cells, "[Hh1]").to_numpy()
        tails += pc.count_substring_regex(cells, "[Tt0]").to_numpy()
    return heads, heads + tails


def _gathered(grid: Grid, tosses: pd.DataFrame, roles: Roles, used: list[str]) -> pd.DataFrame:
    """From a toss a line to a coin a row, in the order of their first tosses."""
    others = [name for name in grid.columns if name not in [*used, roles.get("count")]]
    if "coin" not in roles and len(others) > 1:
        choices = {f"{name!r} names the coins": {"coin": name} for name in others}
        raise Doubt("Each row is one toss, and several columns could say of which coin.", choices)
    if not others:
        return tosses
    name = roles.setdefault("coin", others[0])
    coins = as_index(pc.utf8_trim_whitespace(grid.columns[name]).combine_chunks(), name)
    counts = tosses[["heads", "tosses"]].mul(tosses["count"], axis=0).set_axis(coins)
    return counts.groupby(level=0, sort=False).sum().assign(count=1)
