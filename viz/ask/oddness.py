"""The rows that a model least expects, with their odd cells marked."""

import numpy as np
import pandas as pd

from hedgerow.core.networks.explanations import OddRows, odd_rows
from hedgerow.core.words import counted, shortened_apart
from hedgerow.viz.ask.cards import percent
from hedgerow.viz.ask.sheets import Sheet, Shown
from hedgerow.viz.cache import cached
from hedgerow.viz.theme import ERROR, faded

ODDEST, NAME_LETTERS = 20, 24
ODDS = 5  # A cell is marked if the rest of its row makes another state this many times as likely.


@cached
def _oddness(sheet: Sheet) -> OddRows:
    return odd_rows(sheet.model, sheet.model.schema.encode(sheet.rows, partial=True), ODDEST)


def _reasons(sheet: Sheet, odd: OddRows) -> list[list[tuple[int, str]]]:
    """For each odd row: its marked columns, the least likely first, each with a phrase."""
    schema, reasons = sheet.model.schema, []
    for chances, best, expected in zip(odd.chances.T, odd.best.T, odd.expected.T, strict=True):
        marked = [
            node for node in np.argsort(chances).tolist() if ODDS * chances[node] < best[node]
        ]
        reasons.append(
            [
                (node, f"{percent(chances[node])}; expected {schema.states[node][expected[node]]}")
                for node in marked
            ]
        )
    return reasons


def oddness_rows(sheet: Sheet) -> pd.DataFrame:
    odd, names = _oddness(sheet), sheet.model.schema.columns
    cells = np.full(len(odd.surprise), "", dtype=object)
    for row, reasons in zip(odd.oddest, _reasons(sheet, odd), strict=True):
        cells[row] = "; ".join(f"{names[node]} ({phrase})" for node, phrase in reasons)
    return sheet.beside(pd.DataFrame({"surprise, in nats": odd.surprise, "odd cells": cells}))


@cached
def shown_oddness(sheet: Sheet) -> Shown:
    odd, schema = _oddness(sheet), sheet.model.schema
    written, places = sheet.written.iloc[odd.oddest].astype(object), schema.places_in(sheet.rows)
    shades = pd.DataFrame("", written.index, written.columns, dtype=object)
    why, short = [], shortened_apart(schema.columns, NAME_LETTERS)
    for row, reasons in enumerate(_reasons(sheet, odd)):
        for node, phrase in reasons:
            at = row, written.columns.get_loc(sheet.rows.columns[places[node]])
            written.iloc[at], shades.iloc[at] = f"{written.iloc[at]} ({phrase})", faded(ERROR, 0.3)
        why.append(", ".join(short[node] for node, _ in reasons[:3]))
    labels = sheet.rows.index[odd.oddest]
    first = {
        labels.name or "row": labels if labels.name else odd.oddest + 1,
        "surprise": [f"{nats:+.1f}" for nats in odd.surprise[odd.oddest]],
        "odd cells": [names or "no one cell" for names in why],
    }
    lead = pd.DataFrame(first, written.index)
    others = [name for name in written if name == "line" or name != labels.name]
    written, shades = written[others], shades[others]
    answer = (
        f"The {len(written)} oddest of {counted(len(sheet.rows), 'row')}. Surprise is in nats, "
        "beyond that of a usual row with as many answers. A cell is marked if the rest of its row "
        f"makes another state {ODDS} times as likely."
    )
    parts = (lead, written), (lead.map(lambda _: ""), shades)
    table, shading = (pd.concat([p.reset_index(drop=True) for p in two], axis=1) for two in parts)
    return Shown(answer, table, shading)
