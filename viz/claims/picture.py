"""The Claims page's pictures, with their sentences and numbers."""

import numpy as np
import pandas as pd

from hedgerow.viz.claims import outputs, rows
from hedgerow.viz.claims.study import MOST_LISTED, ListingStudy, OutputsStudy, RowsStudy
from hedgerow.viz.marks import Curves, Dots, Labels
from hedgerow.viz.picture import Picture
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import BASELINE, DRAWN, EXTRA, INK, LEARNED, MUTED

DOTTED = "lines+markers"
OUTPUTS = {
    "improper: the average of EWA's mixtures": LEARNED,
    "proper: RWM's one tree, at η = 1": DRAWN,
    "proper, at the theory's rate": EXTRA,
}
UNITS = {"µs": 1e-6, "ms": 1e-3, "s": 1.0, "hours": 3600.0, "years": 365.25 * 86400}
TIMES = {1e-6: "1 µs", 1e-3: "1 ms", 1: "1 s", 3600: "an hour", UNITS["years"]: "a year"}
TIMES |= {1e3 * UNITS["years"]: "1,000 years", 1e6 * UNITS["years"]: "a million years"}
TIMES |= {1e9 * UNITS["years"]: "a billion years"}


def rows_picture(study: RowsStudy) -> Picture:
    needed, k = study.needed, study.states
    n = needed.index.to_numpy()
    falling = Panel(
        "KL to the truth, in nats",
        Axis("rows", (1, rows.TABLE_ROWS[-1]), log=True),
        Axis(range=(0.003, 10), log=True),
    ).line(rows.TABLE_ROWS[[0, -1]], [rows.TARGET] * 2, "the target", MUTED, dashed=True)
    ticks = {size: str(size) for size in n.tolist()}
    growing = Panel(
        "Rows needed to reach the target", Axis("variables, n", ticks=ticks), Axis(log=True)
    )
    laws = [("kⁿ", k**n, BASELINE), ("nk²", n * k**2, LEARNED)]
    by_learner = zip(*study.kls, strict=True)
    for name, kls, (law, values, color) in zip(needed, by_learner, laws, strict=True):
        now = needed[[name]].to_numpy()
        curves = Curves(kls[0].index, np.array(kls)[:, None], 3, color=color, name=name)
        falling.add(curves, Dots(now, rows.TARGET, 12, color=color))
        growing.line(n, needed[name], name, color, mode=DOTTED)
        growing.line(n, values * now[-1] / values[-1], f"∝ {law}", color, dashed=True)
        growing.add(Dots(n[:, None], now, 14, color=color))
    captions = [
        f"{size} variables of {k} states, a full table needs {table:,.0f} rows, "
        f"and trees {trees:,.0f}"
        for size, table, trees in needed.itertuples()
    ]
    return Picture(
        Scene(
            {"falling": falling, "growing": growing},
            captions=[f"On {text}" for text in captions],
            seconds=8,
        ),
        "rows",
        f"To come within {rows.TARGET} nats of a true tree on {captions[-1]}.",
        needed.reset_index,
        [f"Means of {rows.RUNS} runs. The dashed curves are scaled to meet the last point."],
        script=study.script,
    )


def outputs_picture(study: OutputsStudy) -> Picture:
    kls, counts = study.kls, study.kls.index.to_numpy()
    panel = Panel("KL to the truth, in nats", Axis("rows, T", log=True), Axis(log=True))
    for output, (name, color) in zip(kls, OUTPUTS.items(), strict=True):
        panel.line(counts, kls[output], name, color, mode=DOTTED)
    guide = kls["improper"].iloc[-1] * counts[-1] / counts[1:]
    panel.line(counts[1:], guide / 2, "∝ 1/T", MUTED, dashed=True)
    improper, proper, cautious = kls.iloc[-1]
    answer = (
        f"After {counts[-1]:,} rows from a tree on {len(study.truth.tables)} variables, the "
        f"improper output's KL is {improper:.2g}. The proper one's is {proper:.2g}, or "
        f"{cautious:.2g} if RWM keeps to the theory's rate."
    )
    method = (
        f"Means of {outputs.RUNS} runs, each over up to {outputs.AVERAGED} of its rounds. The "
        "proper output's KL is the mean over all the trees that RWM might draw."
    )
    scene = Scene({"errors": panel})
    return Picture(scene, "outputs", answer, kls.reset_index, [method], script=study.script)


def listing_picture(study: ListingStudy) -> Picture:
    sums, last = study.sums, study.sums.loc[MOST_LISTED]
    listed, beyond = sums.loc[:MOST_LISTED], sums.loc[MOST_LISTED:]
    projected = last["seconds by listing"] * beyond["trees"] / last["trees"]
    times = Panel("Time to add up all the trees", Axis("nodes, n"), Axis(log=True, ticks=TIMES))
    times.line(listed.index, listed["seconds by listing"], "listing", BASELINE, mode=DOTTED)
    times.line(beyond.index, projected, "at the same pace", BASELINE, dashed=True)
    times.line(sums.index, sums["seconds by determinant"], "determinant", LEARNED, mode=DOTTED)
    slow, quick = (
        f"{last[f'sum by {way}']:,.4f} in {duration(last[f'seconds by {way}'])}"
        for way in ("listing", "determinant")
    )
    answer = (
        f"On {MOST_LISTED} nodes, listing all {last['trees']:,.0f} trees gives a total weight of "
        f"{slow}. One determinant gives {quick}."
    )
    note = (
        f"On {sums.index[-1]} nodes it takes {duration(sums['seconds by determinant'].iloc[-1])}, "
        f"where listing would take {duration(projected.iloc[-1])}. The edges' weights are random."
    )
    scene = Scene({"times": times, "sums": _sums_panel(listed)})
    return Picture(scene, "listing", answer, sums.reset_index, [note], script=study.script)


def _sums_panel(listed: pd.DataFrame) -> Panel:
    columns = [
        (0.02, INK, ["n", *map(str, listed.index)]),
        (0.25, INK, ["trees", *map("{:,.0f}".format, listed["trees"])]),
        (0.61, BASELINE, ["by listing", *map("{:,.4f}".format, listed["sum by listing"])]),
        (1, LEARNED, ["by determinant", *map("{:,.4f}".format, listed["sum by determinant"])]),
    ]
    lines = np.arange(len(listed) + 1)
    across, down = Axis(range=(0, 1), hidden=True), Axis(range=(len(lines), -1), hidden=True)
    return Panel("Their total weight", across, down).add(
        *(Labels(x, lines, text, 14, anchor="end", color=color) for x, color, text in columns)
    )


def duration(seconds: float) -> str:
    """To two digits, in the largest unit that it fills.

    >>> duration(0.0123), duration(1e12)
    ('12 ms', '32,000 years')
    """
    unit = next((name for name in reversed(UNITS) if seconds >= UNITS[name]), "µs")
    return f"{float(f'{seconds / UNITS[unit]:.2g}'):,.12g} {unit}"
