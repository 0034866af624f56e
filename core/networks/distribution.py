"""What a network and a mixture of networks have in common."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, Seed
from ..data.schema import Schema
from .edges import Graphical


class Distribution(Graphical, ABC):
    """A distribution over rows. `codes` are rows as state numbers, shaped (columns, rows)."""

    schema: Schema

    def log_prob(self, rows: pd.DataFrame) -> Floats:
        """ln P(row), exactly, for each row."""
        return self.log_prob_of_codes(self.schema.encode(rows))

    def sample(self, count: int, seed: int = 0) -> pd.DataFrame:
        """Draw independent rows."""
        return self.schema.decode(self.sample_codes(count, seed))

    @abstractmethod
    def log_prob_of_codes(self, codes: Ints) -> Floats: ...

    @abstractmethod
    def sample_codes(self, count: int, seed: Seed) -> Ints: ...

    def _blank_codes(self, count: int) -> Ints:
        sizes = self.schema.sizes
        return np.zeros((len(sizes), count), dtype=np.min_scalar_type(sizes.max() - 1))
