"""Coins: a histogram, one coin a row, or the tosses themselves."""

import re
from typing import Unpack

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..arrays import Floats
from ..errors import InputError, whole_number
from .delimited import first_lines
from .grid import Grid, Layout, load_content, read_grid
from .headers import NUMERAL, VALUE
from .numerals import MAX_COUNT, is_numeric, read_amounts
from .reading import Reading, counted
from .sources import Source
from .states import listing, name_key

# The words that mark each column, surest first: "n" is the count if "tosses" is there too.
ROLES = {
    "heads": ["heads", "head", "successes", "success", "hits", "wins", "boys", "h", "x"],
    "tails": ["tails", "tail", "failures", "failure", "misses", "losses", "girls"],
    "tosses": ["tosses", "trials", "flips", "throws", "attempts", "bats", "size", "total", "n"],
    "count": [
        "count",
        "counts",
        "frequency",
        "freq",
        "weight",
        "weights",
        "coins",
        "families",
        "n",
    ],
}
TOSSES = r'[ht][ht\s,;"]*'
NUMBER_OR_TOSSES = re.compile(f"{NUMERAL}|{TOSSES}", re.IGNORECASE)


def read_coins(
    source: Source,
    *,
    heads: str | None = None,
    tosses: str | int | None = None,
    count: str | None = None,
    **layout: Unpack[Layout],
) -> pd.DataFrame:
    """Read coins as the columns heads, tosses and count, with a row for each row of the file.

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
    last_line = first_lines(content.text, 4000).strip().rpartition("\n")[2]
    if re.fullmatch(TOSSES, last_line, re.IGNORECASE):
        # Lines such as H,T,T differ in length, so each is read whole.
        layout.setdefault("separator", "")
    spelled = re.search(r"\b[ht]+\b", last_line, re.IGNORECASE)
    grid = read_grid(content, layout, NUMBER_OR_TOSSES if spelled else VALUE)
    notes = list(grid.notes)
    asked = {"heads": heads, "tosses": tosses, "count": count}
    roles = {role: grid.find(name)[0] for role, name in asked.items() if isinstance(name, str)}
    every = None if isinstance(tosses, str | None) else whole_number("tosses", tosses, 1, MAX_COUNT)
    sequences = [] if heads else _toss_columns(grid)
    _add_named_roles(grid, roles, sequences, needs_tosses=not (every or sequences))

    if sequences:
        roles = {role: name for role, name in roles.items() if role == "count"}
        successes, trials = _count_tosses(grid, sequences)
    else:
        if "heads" not in roles and (not roles or isinstance(tosses, str) or every):
            roles |= _roles_by_place(grid, roles, every, notes)
        successes, trials = _heads_and_tosses(grid, roles, every, notes)
    weights = np.ones(len(trials))
    if "count" in roles:
        weights = read_amounts(grid, roles["count"], notes, whole=False)
    if not (weights * trials).any():
        raise InputError("No coin in the file is tossed: every row has 0 tosses or a count of 0.")

    frame = pd.DataFrame({"heads": successes, "tosses": trials}, dtype=np.int64)
    frame["count"] = weights if (weights % 1).any() else weights.astype(np.int64)
    meanings = dict.fromkeys(grid.columns, "left out") | dict.fromkeys(sequences, "tosses, in turn")
    meanings |= {name: role for role, name in roles.items()}
    if unused := [name for name, meaning in meanings.items() if meaning == "left out"]:
        notes.append(f"Not used: {listing(unused)}.")
    span = " to ".join(dict.fromkeys(f"{end:,.0f}" for end in (trials.min(), trials.max())))
    size = f"{counted(weights.sum(), 'coin')} of {span} tosses, in {counted(len(frame), 'row')}"
    return Reading(frame, size, grid.origin, tuple(notes), meanings, grid.sheets)


def _toss_columns(grid: Grid) -> list[str]:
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
    named = any(_has_word(name, word) for name in grid.columns for word in ROLES["heads"][:6])
    # Two or three columns of bits could as well be heads, tosses and count.
    return letters or ([] if named else runs or (bits if len(bits) > 3 else []))


def _count_tosses(grid: Grid, names: list[str]) -> tuple[Floats, Floats]:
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
    return heads, heads + tails


def _has_word(name: str, word: str) -> bool:
    key = name_key(name)
    return key == word or (len(word) > 1 and word in re.findall(r"[^\W\d]+", key))


def _add_named_roles(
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


def _roles_by_place(
    grid: Grid, known: dict[str, str], every: int | None, notes: list[str]
) -> dict[str, str]:
    """With no heading to go by, the numbers are heads, tosses and count, in that order."""
    names = [name for name in grid.columns if name not in known.values() and is_numeric(grid, name)]
    order = ["heads", "count"] if every else ["heads", "tosses", "count"]
    order = [role for role in order if role not in known]
    if len(names) > len(order):
        return {}
    if len(names) == 2 and order[1] == "tosses":
        first, second = (read_amounts(grid, name, [], whole=False) for name in names)
        if len(first) > 2 and (np.diff(first) == 1).all() and np.ptp(second) > 0:
            raise InputError(
                f"Column {names[1]!r} could be each coin's tosses or a histogram's counts. Choose "
                "it as the tosses, or give the number of tosses of every coin."
            )
    notes.append(f"By their order, the columns of numbers are {', '.join(order[: len(names)])}.")
    return dict(zip(order, names, strict=False))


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
