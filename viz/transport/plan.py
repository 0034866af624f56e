"""The optimal plan, piece by piece: as moving mass, as a matrix, and beside its witness."""

from typing import Any

import numpy as np

from hedgerow.core import Mixture, clipped_grid
from hedgerow.core.arrays import Floats, Ints
from hedgerow.core.mixtures.transport import Transport
from hedgerow.viz.marks import Boxes, Dots, Labels, Segments
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import ERROR, INK, LEARNED, MUTED, TRUTH
from hedgerow.viz.triangle import on_triangle, triangle_panel

BIAS = Axis("bias", (-0.05, 1.05), grid=False)
FRAMES_A_MOVE = 6
BAR = 0.024
DISC = 54


class Moves:
    """The plan's pieces, and how far along its way each is in each frame."""

    def __init__(self, moved: Transport) -> None:
        self.moved = moved
        self.rows, self.columns, self.mass = moved.plan.row, moved.plan.col, moved.plan.data
        self.start = moved.source.points[self.rows]
        self.end = moved.target.points[self.columns]
        self.length = np.abs(self.end - self.start).reshape(len(self.mass), -1).sum(axis=1)
        time = np.arange(len(self.mass) * FRAMES_A_MOVE + 1)[:, None] / FRAMES_A_MOVE
        self.progress = np.clip(time - np.arange(len(self.mass)), 0, 1)
        self.tips = [
            f"{mass:.3g} moves from {place_name(start)} to {place_name(end)}"
            for mass, start, end in zip(self.mass, self.start, self.end, strict=True)
        ]
        keys = [f"piece {piece}" for piece in range(len(self.mass))]
        self.hover: dict[str, Any] = {"keys": keys, "tips": self.tips}

    def between(self, start: Floats, end: Floats) -> Floats:
        return start + self.progress * (end - start)

    def captions(self) -> list[str]:
        paid = self.progress @ (self.mass * self.length)
        pieces = np.arange(len(paid) - 1) // FRAMES_A_MOVE
        moving = [
            f"Mass {self.mass[piece]:.3g} moves {self.length[piece]:.3g}. Cost so far: {cost:.4f}"
            for piece, cost in zip(pieces, paid[1:], strict=True)
        ]
        return [
            "All the mass is at P",
            *moving[:-1],
            f"P has become Q, at a cost of {paid[-1]:.4f}",
        ]


def place_name(point: Floats) -> str:
    return ", ".join(f"{value:.{2 if np.ndim(point) else 3}g}" for value in np.ravel(point))


def plan_scene(moved: Transport) -> Scene:
    moves = Moves(moved)
    if moved.source.points.ndim == 1:
        panels = {"mass": _piles(moves), "witness": _witness(moved), "area": _area(moves)}
        layout, columns = ["mass plan", "witness area"], [1.5, 1]
    else:
        panels = {"mass": _discs(moves), "witness": _landscape(moved)}
        layout, columns = ["mass witness plan"], [1.25, 1.25, 1]
    panels["plan"] = _matrix(moves)
    seconds = min(2 * len(moves.mass), 20)
    return Scene(panels, layout, columns, captions=moves.captions(), seconds=seconds)


def spikes(mixture: Mixture, side: int, **style: Any) -> Boxes:
    """Bars just left (−1) or right (+1) of their points, so that two mixtures never overlap."""
    floor = _beneath(mixture.points, mixture.weights)
    edge = mixture.points + side * BAR
    return Boxes(mixture.points, floor, edge, floor + mixture.weights, **style)


def _beneath(places: Floats, mass: Floats) -> Floats:
    """How much of the earlier mass lies at each piece's place."""
    return np.tril(places[:, None] == places, -1) @ mass


def _piles(moves: Moves) -> Panel:
    """Pieces leave a pile from its top, and land on the pieces that came before."""
    source, target, mass = moves.moved.source, moves.moved.target, moves.mass
    leaves, lands = _beneath(moves.start[::-1], mass[::-1])[::-1], _beneath(moves.end, mass)
    top = max((leaves + mass).max(), (lands + mass).max())
    panel = Panel("Turn P into Q, at the least mass × distance", BIAS, Axis("mass", (0, 1.1 * top)))
    x, y = moves.between(moves.start - BAR, moves.end), moves.between(leaves, lands)
    rightwards = moves.end > moves.start
    arrows = Segments(
        np.where(moves.length > 2 * BAR, moves.start - BAR * ~rightwards, np.nan),
        leaves + mass / 2,
        moves.end + BAR * ~rightwards,
        lands + mass / 2,
        1.5 + 10 * mass,
        arrow=True,
        gap=3,
        color=ERROR,
        opacity=0.8 * (moves.progress > 0),
        name="the plan",
        **moves.hover,
    )
    gap = np.minimum(0.006 * top, mass / 4)
    return panel.add(
        spikes(source, -1, hollow=True, name="P"),
        spikes(target, 1, hollow=True, color=TRUTH, name="Q"),
        arrows,
        Boxes(
            x, y + gap, x + BAR, y + mass - gap, opacity=0.85 * (1 - moves.progress), **moves.hover
        ),
        Boxes(
            x,
            y + gap,
            x + BAR,
            y + mass - gap,
            color=TRUTH,
            opacity=0.85 * moves.progress,
            **moves.hover,
        ),
    )


def _area(moves: Moves) -> Panel:
    """Each piece sweeps out a rectangle between the CDFs, whose area is its cost."""
    panel = Panel("The cost is the area between the CDFs", BIAS, Axis("CDF", (-0.02, 1.02)))
    top, swept = moves.mass.cumsum(), moves.between(moves.start, moves.end)
    for mixture, color in (moves.moved.source, LEARNED), (moves.moved.target, TRUTH):
        at = np.concatenate([[-0.05], np.sort(mixture.points), [1.05]])
        panel.line(at, mixture.cdf(at), line={"color": color, "width": 3, "shape": "hv"})
    return panel.add(
        Boxes(moves.start, top - moves.mass, swept, top, color=ERROR, opacity=0.35, **moves.hover)
    )


def _matrix(moves: Moves) -> Panel:
    source, target = moves.moved.source, moves.moved.target
    (rows, down), (columns, across) = _ranked(source), _ranked(target)
    slanted = len(across) > 6 or target.points.ndim > 1
    panel = Panel(
        "The plan as a matrix",
        Axis("to Q", (-0.5, len(across) - 0.5), ticks=across, grid=False, angle=-45 * slanted),
        Axis("from P", (len(down) - 0.5, -0.5), ticks=down, grid=False),
        square=target.points.ndim > 1,
    )
    x, y = (part.ravel() for part in np.meshgrid(list(across), list(down)))
    panel.add(Boxes(x - 0.47, y - 0.46, x + 0.47, y + 0.46, color=MUTED, opacity=0.12))
    x, y = columns[moves.columns], rows[moves.rows]
    shade = moves.progress * (0.2 + 0.5 * moves.mass / moves.mass.max())
    panel.add(
        Boxes(x - 0.47, y - 0.46, x + 0.47, y + 0.46, color=ERROR, opacity=shade, **moves.hover)
    )
    if max(len(across), len(down)) <= 7:
        panel.add(Labels(x, y, [f"{mass:.2g}" for mass in moves.mass], 12, opacity=moves.progress))
    return panel


def _ranked(mixture: Mixture) -> tuple[Ints, dict[int, str]]:
    """Each point's place in sorted order, and the names of those places."""
    order = np.lexsort(mixture.points.reshape(len(mixture.weights), -1).T[::-1])
    return order.argsort(), dict(enumerate(map(place_name, mixture.points[order])))


def _sides(moved: Transport) -> list[tuple[str, Mixture, Floats, str]]:
    return [
        ("P", moved.source, moved.source_witness, LEARNED),
        ("Q", moved.target, moved.target_witness, TRUTH),
    ]


def _witness(moved: Transport) -> Panel:
    """f with each mixture on it, and the gap between their mean heights."""
    at = np.unique(np.concatenate([[-0.05, 1.05], moved.source.points, moved.target.points]))
    reach = 1.35 * max(np.abs(moved.witness(at)).max(), 0.01)
    title = "The proof: a witness f, never steeper than 1, is this much higher on P"
    panel = Panel(title, BIAS, Axis("f", (-reach, reach), grid=False))
    panel.line(at, moved.witness(at), color=INK)
    means = []
    for name, mixture, heights, color in _sides(moved):
        means.append(float(mixture.weights @ heights))
        panel.line([-0.05, 1.05], [means[-1]] * 2, f"mean of f on {name}", color, dashed=True)
        size = 28 * np.sqrt(mixture.weights)
        tips = [f"f at {place_name(point)}" for point in mixture.points]
        panel.add(
            Dots(mixture.points, heights, size, color=color, opacity=0.85, tips=tips, value=heights)
        )
    return panel.add(
        Segments(1.03, means[1], 1.03, means[0], 3, arrow=True, color=ERROR),
        Labels(1.03, np.mean(means), [f"{moved.dual:z.4f}"], 14, -9, anchor="end", color=ERROR),
    )


def _discs(moves: Moves) -> Panel:
    """A disc's area is its mass: P's empty as the pieces leave, and Q's fill as they land."""
    panel = triangle_panel("Turn P into Q, with distance in L1", "ABC")
    waiting, landed = moves.progress == 0, moves.progress == 1
    held = [(waiting, moves.rows), (landed, moves.columns)]
    for (name, mixture, _, color), (there, places) in zip(_sides(moves.moved), held, strict=True):
        x, y = on_triangle(mixture.points)
        mass = (there * moves.mass) @ np.eye(len(x))[places]
        panel.add(
            Dots(x, y, DISC * np.sqrt(mixture.weights), hollow=True, color=color, name=name),
            Dots(x, y, DISC * np.sqrt(mass), color=color, opacity=0.7),
        )
    (x, y), (x2, y2) = on_triangle(moves.start), on_triangle(moves.end)
    style = {"color": ERROR, "opacity": 0.8 * ~waiting, "name": "the plan"} | moves.hover
    moving = 0.9 * ~(waiting | landed)
    return panel.add(
        Segments(x, y, x2, y2, 1.5 + 10 * moves.mass, arrow=True, gap=12, **style),
        Dots(
            moves.between(x, x2), moves.between(y, y2), DISC * np.sqrt(moves.mass), opacity=moving
        ),
    )


def _landscape(moved: Transport) -> Panel:
    """The witness over the whole triangle: mass only ever runs downhill, at full slope."""
    panel = triangle_panel("The witness f: high on P, low on Q", "ABC")
    grid = clipped_grid(3, 24, floor=0)
    x, y = on_triangle(grid)
    heights = moved.witness(grid)
    shades = 0.6 * np.abs(heights) / max(np.abs(heights).max(), 1e-9)
    colors = [LEARNED if height > 0 else TRUTH for height in heights]
    panel.add(Dots(x, y, 12, color=colors, opacity=shades))
    for name, mixture, values, color in _sides(moved):
        x, y = on_triangle(mixture.points)
        mean = f"mean on {name}: {mixture.weights @ values:z.4f}".replace("-", "−")
        panel.add(
            Dots(x, y, DISC * np.sqrt(mixture.weights), hollow=True, color=color, name=mean),
            Labels(x, y, [f"{value:z.2f}".replace("-", "−") for value in values], 12),
        )
    return panel
