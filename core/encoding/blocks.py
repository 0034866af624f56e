"""Whole-table steps, which spare a wide table pandas' cost for each column."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError

Rows: TypeAlias = pd.DataFrame | pd.Series | ArrayLike | dict[Any, Any]
CACHE_CELLS = 2**16


def as_frame(rows: Rows) -> pd.DataFrame:
    """A DataFrame of anything table-like. A Series or a dict of single values is one row."""
    if isinstance(rows, pd.DataFrame):
        return rows
    if isinstance(rows, pd.Series):
        return rows.to_frame().T
    one_row = isinstance(rows, dict) and all(map(pd.api.types.is_scalar, rows.values()))
    try:
        if hasattr(rows, "__arrow_c_stream__"):
            return pd.DataFrame.from_arrow(rows)
        return pd.DataFrame([rows] if one_row else rows, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"A table must be a DataFrame or a 2-d array, and this {type(rows).__name__} is not. "
            "For a file, use read_table(path)."
        ) from error


def as_bytes(frame: pd.DataFrame) -> NDArray[np.uint8] | None:
    """A new (columns, rows) array of the cells, if all are whole numbers from 0 to 255."""
    dtypes = set(frame.dtypes.tolist())
    kinds = {dtype.kind if isinstance(dtype, np.dtype) else "O" for dtype in dtypes}
    if frame.empty or not (kinds <= set("iuf") or kinds == {"b"}):
        return None
    values = frame.to_numpy().T
    block = np.empty(values.shape, np.uint8)
    by_column = values.strides[0] >= values.strides[1]
    source, target = (values, block) if by_column else (values.T, block.T)
    # Each piece is checked while it is still in the cache, so memory is read once.
    step = max(1 if by_column else 64, CACHE_CELLS // source.shape[1])
    for start in range(0, len(source), step):
        piece = source[start : start + step]
        with np.errstate(invalid="ignore"):
            small = piece.astype(np.uint8)
        if piece.dtype.kind == "f":
            if not (small == piece).all():
                return None
        elif not 0 <= np.bitwise_or.reduce(piece, axis=None) <= 255:
            return None
        target[start : start + step] = small
    return block
