"""The twins, their frequencies as the tosses grow, and the coins needed to tell them apart."""

from collections.abc import Mapping, Sequence

import numpy as np

from hedgerow.core import twins
from hedgerow.core.arrays import Floats
from hedgerow.core.mixtures.twins import TwinTest
from hedgerow.viz.marks import Boxes, Dots, Labels
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import ERROR, LEARNED, TRUTH
from hedgerow.viz.transport.plan import BIAS, spikes


def twins_scene(k: int, by_tosses: Sequence[TwinTest], by_k: Mapping[int, TwinTest]) -> Scene:
    """`by_tosses` is for 1, 2, … tosses; `by_k` is for each k at its own 2k − 1 tosses."""
    first, second = twins(k)
    top = 1.1 * first.weights.max()
    coins = Panel(
        f"Two mixtures of {k} {'coins' if k > 1 else 'coin'}", BIAS, Axis("mass", (0, top))
    )
    coins.add(spikes(first, -1, name="P"), spikes(second, -1, color=TRUTH, name="Q"))
    panels = {
        "coins": coins,
        "seen": _frequencies(by_tosses),
        "gap": _differences(by_tosses),
        "cost": _coins_needed(k, by_k),
    }
    captions = [_caption(tosses, test) for tosses, test in enumerate(by_tosses, 1)]
    layout, seconds = ["coins seen", "cost gap"], 1.2 * len(captions)
    return Scene(panels, layout, captions=captions, seconds=seconds, smooth=False, start=2 * k - 2)


def _caption(tosses: int, test: TwinTest) -> str:
    if not test.difference.any():
        return f"K = {tosses}: identical. No number of coins tells them apart"
    return f"K = {tosses}: different, but it takes at least {test.necessary:,.0f} coins to see"


def _padded(rows: Sequence[Floats]) -> Floats:
    return np.array(
        [np.pad(row, (0, len(rows[-1]) - len(row)), constant_values=np.nan) for row in rows]
    )


def _heads(tests: Sequence[TwinTest]) -> Axis:
    ticks = {heads: str(heads) for heads in range(0, len(tests) + 1, 1 + len(tests) // 14)}
    return Axis("heads in K tosses", (-0.6, len(tests) + 0.6), ticks=ticks, grid=False)


def _frequencies(tests: Sequence[TwinTest]) -> Panel:
    first, second = _padded([t.first for t in tests]), _padded([t.second for t in tests])
    panel = Panel(
        "What the tosses show", _heads(tests), Axis("chance", (0, 1.05 * np.nanmax(first)))
    )
    heads = np.arange(first.shape[1])
    for name, chances, side, color in ("P", first, -1, LEARNED), ("Q", second, 1, TRUTH):
        tips = [f"Chance of {count} heads under {name}" for count in heads]
        edge = heads + 0.4 * side
        panel.add(Boxes(heads, 0, edge, chances, color=color, name=name, tips=tips, value=chances))
    return panel


def _differences(tests: Sequence[TwinTest]) -> Panel:
    """Each frame has its own scale, as the differences span many powers of ten."""
    gaps = _padded([test.difference for test in tests])
    largest = np.nanmax(np.abs(gaps), axis=1, keepdims=True)
    axis = Axis(range=(-1.1, 1.5), ticks={0: "0"})
    panel, heads = Panel("P less Q, magnified", _heads(tests), axis), np.arange(gaps.shape[1])
    heights, tips = gaps / np.where(largest > 0, largest, 1), [f"{count} heads" for count in heads]
    scale = [
        [f"the tallest bar is {size:.2g}" if size else "exactly zero"] for size in largest[:, 0]
    ]
    return panel.add(
        Boxes(heads - 0.35, 0, heads + 0.35, heights, color=ERROR, tips=tips, value=gaps),
        Labels(len(tests) / 2, 1.3, scale, 14),
    )


def _coins_needed(k: int, tests: Mapping[int, TwinTest]) -> Panel:
    low, high = np.array([(test.necessary, test.sufficient) for test in tests.values()]).T
    panel = Panel(
        "Coins needed at K = 2k − 1, to be right 95% of the time",
        Axis("k, the coins in each mixture", ticks={size: str(size) for size in tests}, grid=False),
        Axis(log=True),
    )
    panel.line(list(tests), high, "enough", ERROR, dashed=True).line(
        list(tests), low, "needed", ERROR
    )
    return panel.add(Dots(k, tests[k].necessary, 13, color=ERROR))
