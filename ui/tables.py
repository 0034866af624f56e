"""Tables on a page, with room for their names."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

# In pixels: the table on the smallest screen that we design for, and its parts.
ROOM, NUMBERS, NARROWEST, LETTER, PADDING = 950, 85, 150, 6.6, 24
ROWS_MEASURED = 1000


def show_table(table: pd.DataFrame, formats: Mapping[str, Any] = {}) -> None:
    """An index is shown if it has a name. Streamlit would size each column by a few of its rows."""
    table = table.reset_index(drop=table.index.name is None, allow_duplicates=True)
    texts = table.head(ROWS_MEASURED).select_dtypes(exclude="number")
    needs = {
        name: PADDING + LETTER * max(map(len, map(str, [name, *cells])))
        for name, cells in texts.items()
    }
    share = (ROOM - NUMBERS * (table.shape[1] - len(needs))) / max(sum(needs.values()), 1)
    widths = {
        name: st.column_config.Column(width=round(min(need, max(need * share, NARROWEST))))
        for name, need in needs.items()
    }
    st.dataframe(table, hide_index=True, column_config=widths | dict(formats), placeholder="")
