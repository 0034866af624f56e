"""Rows to learn from, and rows to be judged on."""

import pandas as pd

from ..arrays import seeded
from ..errors import InputError, whole_number


def split_rows(
    table: pd.DataFrame, most_held_out: int = 2000, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Shuffle the rows, as files are often sorted, and hold out a fifth, up to `most_held_out`.

    >>> [len(part) for part in split_rows(pd.DataFrame({"a": [0, 1] * 5}))]
    [8, 2]
    """
    if len(table) < 2:
        raise InputError("The table needs at least 2 rows: one to learn from, one to judge by.")
    held = min(max(len(table) // 5, 1), whole_number("most_held_out", most_held_out, 1))
    order = seeded(whole_number("seed", seed)).permutation(len(table))
    return table.iloc[order[held:]], table.iloc[order[:held]]
