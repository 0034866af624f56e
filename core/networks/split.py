"""Rows to learn from, and rows to be judged on."""

import pandas as pd

from ..arrays import seeded
from ..encoding import Rows, as_frame, encode_table
from ..errors import InputError, whole_number

HELD_OUT_ONE_IN = 5


def split_rows(
    table: Rows, most_held_out: int = 2000, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Shuffle the rows, as files are often sorted, and hold out a fifth.

    The whole table is encoded first, so both parts know all its states and share its bins.

    Parameters
    ----------
    table
        A row for each observation, a column for each variable.
    most_held_out
        The most rows to hold out.
    seed
        Fixes the shuffle.

    Returns
    -------
    train, test
        Frames of Categoricals, on the table's own index. Identifiers are left out.

    Examples
    --------
    >>> train, test = split_rows(pd.DataFrame({"a": ["common"] * 9 + ["rare"]}))
    >>> len(train), len(test), list(test["a"].cat.categories)
    (8, 2, ['common', 'rare'])
    """
    frame = as_frame(table)
    if len(frame) < 2:
        raise InputError("The table needs at least 2 rows: one to learn from, one to judge by.")
    most = whole_number("most_held_out", most_held_out, 1)
    held = min(max(len(frame) // HELD_OUT_ONE_IN, 1), most)
    order = seeded(whole_number("seed", seed)).permutation(len(frame))
    schema, codes = encode_table(frame)

    def part(rows: slice) -> pd.DataFrame:
        places = order[rows]
        return schema.decode(codes.take(places, axis=1)).set_axis(frame.index[places])

    return part(slice(held, None)), part(slice(held))
