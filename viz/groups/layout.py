"""Where the groups' cards go in their one panel, whose units are about pixels."""

import math
from dataclasses import dataclass

import numpy as np

from hedgerow.core.arrays import Floats

WIDTH, HEIGHT, GAP, MARGIN = 700, 360, 6, 7
LINE, LETTER = 14, 5.5  # of text
MOST_CARDS, MOST_IN_ONE_ROW = 12, 4


@dataclass(frozen=True)
class Cards:
    """The cards' geometry. Depths are measured down from the top of the panel."""

    count: int

    @property
    def rows(self) -> int:
        return 1 if self.count <= MOST_IN_ONE_ROW else 2

    @property
    def across(self) -> int:
        return math.ceil(self.count / self.rows)

    @property
    def width(self) -> float:
        return WIDTH / self.across - GAP

    @property
    def height(self) -> float:
        return HEIGHT / self.rows - GAP

    @property
    def left(self) -> Floats:
        return np.arange(self.count) % self.across * (self.width + GAP) + GAP / 2

    @property
    def top(self) -> Floats:
        return np.arange(self.count) // self.across * (self.height + GAP) + GAP / 2

    @property
    def traits(self) -> int:
        """How many fit, at two lines each."""
        return 3 if self.rows == 1 else 1

    @property
    def band(self) -> float:
        """The height of the dots, and that of the forest under them."""
        return (self.height - LINE * (1 + 2 * self.traits) - 4 * MARGIN) / 2

    def place(
        self, places: Floats, centre: float, width: float, height: float
    ) -> tuple[Floats, Floats]:
        """Points of the unit square, in every card's lower band: (cards, points) each."""
        x = self.left[:, None] + centre * self.width + (places[:, 0] - 0.5) * width
        bottom = self.top[:, None] + LINE + 1.75 * MARGIN + 2 * self.band
        return x, bottom - places[:, 1] * height
