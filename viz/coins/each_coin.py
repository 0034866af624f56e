"""Each of the user's coins: how far its rate is shrunk, and where it ranks."""

from typing import Any

import numpy as np
import pandas as pd

from hedgerow.core import posterior_bias
from hedgerow.core.errors import InputError
from hedgerow.core.words import counted, shortened
from hedgerow.viz.cache import cached
from hedgerow.viz.coins.study import CoinStudy
from hedgerow.viz.coins.window import Window, window_of
from hedgerow.viz.marks import Dots, Segments
from hedgerow.viz.picture import Picture
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import LEARNED, MUTED, TRUTH

RANKED, LAST = 18, 6  # coins in the ranking, and how many of them are from its bottom
BEHIND = 150  # others, drawn faintly
LONGEST_NAME = 24
LATER = "rest of season"


def read_bias(text: str) -> float | None:
    """A typed bias, as 0.3 or 30%; None if nothing is typed."""
    if not (text := text.strip()):
        return None
    try:
        bias = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        bias = np.nan
    if not 0 <= bias <= 1:
        raise InputError(f"{shortened(text, 20)!r} is no bias. Type one from 0 to 1, such as 0.3.")
    return bias


@cached
def coin_table(study: CoinStudy, above: float | None) -> pd.DataFrame:
    """A row for each of the user's rows, in order, on their names."""
    rows = study.problem.rows
    table = posterior_bias(study.final.fit, rows.heads, rows.tosses, rows["count"], above=above)
    table.insert(2, "rate", (table.heads / table.tosses).to_numpy())
    if (rows["count"] != 1).any():
        table.insert(2, "count", rows["count"].to_numpy())
    if study.problem.later is not None:
        table[LATER] = study.problem.later
    return table.rename(columns={"p_above": f"P(bias > {above})"})


def matching(table: pd.DataFrame, search: str) -> pd.DataFrame:
    return table[_holds(table, search)] if search.strip() else table


def _holds(table: pd.DataFrame, search: str) -> np.ndarray:
    return np.asarray(_names(table).str.contains(search.strip(), case=False, regex=False))


def _names(table: pd.DataFrame) -> pd.Index:
    if table.index.name is None:
        return pd.Index([f"{h:,} of {n:,}" for h, n in zip(table.heads, table.tosses, strict=True)])
    return ("line " if table.index.name == "line" else "") + table.index.astype(str)


def each_coin_picture(study: CoinStudy, search: str, above: float | None) -> Picture | str:
    table = coin_table(study, above)
    coins = table.reset_index(drop=True).assign(name=_names(table))
    coins["place"] = coins["rank"].rank(method="min").astype(int)
    found = coins[_holds(table, search)].sort_values("rank", kind="stable")
    if found.empty:
        return f"No name holds {shortened(search, 40)!r}."
    # With no search, the bottom of the ranking is as telling as its top.
    both_ends = len(found) > RANKED and not search.strip()
    ranked = found.iloc[np.r_[: RANKED - LAST, -LAST:0]] if both_ends else found.head(RANKED)
    others = coins.drop(ranked.index).iloc[:: 1 + len(coins) // BEHIND]
    scale = window_of(study.final.fit, study.truth)
    scene = Scene(
        {
            "shrinkage": _shrinkage(ranked, others, scale),
            "ranking": _ranking(ranked, scale, both_ends),
        }
    )
    shown = (
        f"The ranking shows {len(ranked)} of {counted(len(found), 'row')}; the CSV has them all."
    )
    return Picture(
        scene,
        "each coin",
        _answer(coins),
        lambda: table.reset_index(drop=table.index.name is None, allow_duplicates=True),
        footnote=shown * (len(ranked) < len(found)),
    )


def _answer(coins: pd.DataFrame) -> str:
    rate, mean = coins["rate"], coins["mean"]
    text = (
        f"The rates run from {rate.min():.3g} to {rate.max():.3g}, "
        f"and the likely biases from {mean.min():.3g} to {mean.max():.3g}."
    )
    if LATER in coins:
        raw, shrunk = ((each - coins[LATER]) ** 2 for each in (rate, mean))
        text += (
            f" The latter are nearer to the rest of the season for {(shrunk < raw).sum()} of "
            f"{len(coins)} players, with {shrunk.sum() / raw.sum():.0%} of the squared error."
        )
    return text


def _keys(coins: pd.DataFrame) -> list[str]:
    return [f"coin {number}" for number in coins.index]


def _shrinkage(ranked: pd.DataFrame, others: pd.DataFrame, scale: Window) -> Panel:
    """A line a coin, from its own rate down to its likely bias, and on to what came later."""
    stops = {"rate": "heads / tosses", "mean": "likely bias"}
    stops |= {LATER: LATER} if LATER in ranked else {}
    window = scale.around(pd.concat([ranked, others])[list(stops)].stack().dropna())
    rows = Axis(range=(len(stops) - 0.85, -0.15), ticks=dict(enumerate(stops.values())))
    panel = Panel("Each rate is shrunk towards the rest", window.axis(), rows)
    for coins, width, opacity in (others, 1.0, 0.25), (ranked, 2.0, 0.8):
        places, keys = window.clip(coins[list(stops)].to_numpy().T), _keys(coins)
        for row, color in enumerate([MUTED, LEARNED, TRUTH][: len(stops) * (len(coins) > 0)]):
            if row:
                ends = places[row - 1], row - 1, places[row], row
                faded = opacity / row**2
                panel.add(Segments(*ends, width, color=color, opacity=faded, keys=keys))
            values, tips = coins[list(stops)[row]], list(coins["name"])
            style: dict[str, Any] = {"color": color, "opacity": opacity, "keys": keys, "tips": tips}
            panel.add(Dots(places[row], row, 4.5 * width, value=values, **style))
    return panel


def _ranking(coins: pd.DataFrame, scale: Window, both_ends: bool) -> Panel:
    later = [LATER] * (LATER in coins)
    window = scale.around(coins[["low", "high", "rate", *later]].stack().dropna())
    rows, keys, tips = np.arange(len(coins)), _keys(coins), list(coins["name"])
    names = {
        row: f"{place:,}. {shortened(name, LONGEST_NAME)}"
        for row, place, name in zip(rows.tolist(), coins["place"], tips, strict=True)
    }
    axis = Axis(range=(max(len(coins), 5) - 0.4, -0.6), ticks=names, grid=False)
    low, high = window.clip(coins["low"]), window.clip(coins["high"])
    panel = Panel("In order of expected rank", window.axis(), axis)
    panel.add(Segments(low, rows, high, rows, 6, opacity=0.35, name="95% interval", keys=keys))
    if both_ends:
        panel.line([window.low, window.high], [RANKED - LAST - 0.5] * 2, color=MUTED, dashed=True)
    dots = [("rate", "heads / tosses", MUTED), ("mean", "likely bias", LEARNED)]
    for column, name, color in dots + [(LATER, LATER, TRUTH)] * len(later):
        about: dict[str, Any] = {"name": name, "keys": keys, "tips": tips, "value": coins[column]}
        panel.add(
            Dots(window.clip(coins[column]), rows, 9, hollow=color == MUTED, color=color, **about)
        )
    return panel
