"""Coins: a histogram, one coin a row, or the tosses themselves."""

import re
from typing import Unpack

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..arrays import Floats
from ..errors import InputError, whole_number
from ..words import counted, listing
from .coin_columns import (
    COIN_NAMES,
    TOSSES,
    add_histogram_count,
    add_named_roles,
    roles_by_place,
    settle_tosses,
    toss_columns,
)
from .delimited import first_lines
from .grid import Grid, Layout, load_content, read_grid
from .headers import NUMERAL, VALUE
from .numerals import MAX_COUNT, is_numeric, read_amounts
from .reading import Reading
from .sources import Source
from .states import name_key

NUMBER_OR_TOSSES = re.compile(f"{NUMERAL}|{TOSSES}", re.IGNORECASE)


def read_coins(
    source: Source,
    *,
    heads: str | None = None,
    tosses: str | int | None = None,
    count: str | None = None,
    **layout: Unpack[Layout],
) -> pd.DataFrame:
    """Read coins as the columns heads, tosses and count.

    `heads`, `tosses` and `count` name the file's columns, where their headings don't tell;
    `tosses` may instead be the one number of tosses of every coin.

    >>> import io
    >>> read_coins(io.BytesIO(b"HHT\\nTTTT\\n")).values.tolist()
    [[2, 3, 1], [0, 4, 1]]
    """
    return inspect_coins(source, heads=heads, tosses=tosses, count=count, **layout).data


def inspect_coins(
    source: Source,
    *,
    heads: str | None = None,
    tosses: str | int | None = None,
    count: str | None = None,
    **layout: Unpack[Layout],
) -> Reading[pd.DataFrame]:
    content = load_content(source, layout)
    head = first_lines(content.text, 4000).strip()
    last_line = head.rpartition("\n")[2]
    if re.fullmatch(TOSSES, last_line, re.IGNORECASE):
        # Lines such as H,T,T differ in length, so each is read whole.
        layout.setdefault("separator", "")
        if head == last_line:
            layout.setdefault("header", False)
    spelled = re.search(r"\b[ht]+\b", last_line, re.IGNORECASE)
    grid = read_grid(content, layout, NUMBER_OR_TOSSES if spelled else VALUE)
    notes = list(grid.notes)
    asked = {"heads": heads, "tosses": tosses, "count": count}
    roles = {role: grid.find(name)[0] for role, name in asked.items() if isinstance(name, str)}
    every = None if isinstance(tosses, str | None) else whole_number("tosses", tosses, 1, MAX_COUNT)
    sequences = [] if heads else toss_columns(grid)
    add_named_roles(grid, roles, sequences, needs_tosses=not (every or sequences))

    if sequences:
        roles = {role: name for role, name in roles.items() if role == "count"}
        owners = [name for name in grid.columns if name_key(name) in COIN_NAMES]
        if owners and not roles and owners[0] not in sequences:
            roles["coin"] = owners[0]
        successes, trials = _count_tosses(grid, sequences, roles.get("coin"))
    else:
        if "heads" not in roles and (roles.keys() <= {"count"} or tosses is not None):
            roles |= roles_by_place(grid, roles, every, notes)
        if tosses is not None:
            roles.pop("tails", None)
        elif roles.keys() >= {"heads", "tosses"}:
            settle_tosses(grid, roles)
        if "heads" in roles and "count" not in roles and (every or len(roles) > 1):
            add_histogram_count(grid, roles, notes)
        successes, trials = _heads_and_tosses(grid, roles, every, notes)
    weights = np.ones(len(trials))
    if "count" in roles:
        weights = read_amounts(grid, roles["count"], notes, whole=False)
    if not (weights * trials).any():
        raise InputError("No coin in the file is tossed: every row has 0 tosses or a count of 0.")

    frame = pd.DataFrame({"heads": successes, "tosses": trials}, dtype=np.int64)
    frame["count"] = weights if (weights % 1).any() else weights.astype(np.int64)
    frame.index = _row_names(grid, roles, sequences)
    meanings = dict.fromkeys(grid.columns, "left out") | dict.fromkeys(sequences, "tosses, in turn")
    meanings |= {name: role for role, name in roles.items()}
    if unused := [name for name, meaning in meanings.items() if meaning == "left out"]:
        notes.append(f"Not used: {listing(unused)}.")
    span = f"{trials.min():,.0f} to " * bool(np.ptp(trials)) + counted(trials.max(), "toss")
    size = f"{counted(weights.sum(), 'coin')} of {span}, in {counted(len(frame), 'row')}"
    return Reading(frame, size, grid.origin, tuple(notes), meanings, grid.sheets)


def _row_names(grid: Grid, roles: dict[str, str], sequences: list[str]) -> pd.Index:
    """The first column that names every coin, or else the rows' numbers in the file."""
    for name, column in grid.columns.items():
        if name == roles.get("coin") or name not in [*roles.values(), *sequences]:
            names = pc.utf8_trim_whitespace(column).unique()
            named = name_key(name) in COIN_NAMES or not is_numeric(grid, name)
            if name == roles.get("coin") or (
                named and "coin" not in roles and len(names) == len(column)
            ):
                return pd.Index(names.to_pandas(), name=name)
    return pd.Index(grid.rows, name="line")


def _count_tosses(grid: Grid, names: list[str], owner: str | None) -> tuple[Floats, Floats]:
    """Heads and tosses of each row, or of each coin if the column `owner` names the coins."""
    heads, tails = np.zeros((2, len(grid.rows)))
    for name in names:
        cells = grid.columns[name]
        valid = pc.match_substring_regex(cells, r'^([HhTt\s,;"]*|[01\s]*)$').to_numpy()
        if not valid.all():
            row = int(valid.argmin())
            raise InputError(
                f"Row {grid.rows[row]:,} has {listing([cells[row].as_py()])} in column {name!r}, "
                "which needs tosses written as H and T, or as 1 and 0."
            )
        heads += pc.count_substring_regex(cells, "[Hh1]").to_numpy()
        tails += pc.count_substring_regex(cells, "[Tt0]").to_numpy()
    if owner:
        coins = pd.factorize(pc.utf8_trim_whitespace(grid.columns[owner]).to_numpy())[0]
        heads, tails = (np.bincount(coins, side).astype(float) for side in (heads, tails))
    return heads, heads + tails


def _heads_and_tosses(
    grid: Grid, roles: dict[str, str], every: int | None, notes: list[str]
) -> tuple[Floats, Floats]:
    if "heads" not in roles:
        raise InputError(
            f"None of the columns {listing([*grid.columns])} is called 'heads' or holds H and T. "
            "Name the columns heads, tosses and (optionally) count, or choose them."
        )
    heads = read_amounts(grid, roles["heads"], notes)
    if every:
        tosses = np.full(len(heads), float(every))
    elif "tosses" in roles:
        tosses = read_amounts(grid, roles["tosses"], notes)
    elif "tails" in roles:
        tosses = heads + read_amounts(grid, roles["tails"], notes)
    else:
        raise InputError(
            "The file doesn't say how often each coin was tossed. Add a column 'tosses', choose "
            f"one, or give the number of tosses of every coin (at least {heads.max():,.0f})."
        )
    if (heads > tosses).any():
        row = int((heads > tosses).argmax())
        raise InputError(
            f"Row {grid.rows[row]:,} has {heads[row]:,.0f} heads in only {tosses[row]:,.0f} "
            "tosses. Correct the row, or choose which columns are the heads and the tosses."
        )
    return heads, tosses
