"""Inference for any model that can score whole rows and offer its networks."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints, Seed, seeded
from ...encoding import Schema
from ..stack import Stack
from . import stacks
from .enumeration import LogProb, count_completions, draw_completions, sum_completions
from .posterior import Posterior

# Passing messages at a node costs about as much as scoring it in this many whole rows.
MESSAGE_COST = 12
LARGEST_JOINT = 2**17
# A mixture over all structures sums over the blanks while completions × families stay below this.
ENUMERATION_WORK = 2**25
# Beyond that, its drawn networks × rows × columns come to about this, within the limits on draws.
DRAWING_WORK, FEWEST_DRAWS, MOST_FORESTS, MOST_DAGS = 2**25, 128, 1024, 512


class Model(ABC):
    """A distribution over `codes`: rows as state numbers, shaped (columns, rows)."""

    schema: Schema

    @abstractmethod
    def log_prob_of_codes(self, codes: Ints) -> Floats:
        """ln P(row) for rows with no blank."""

    @abstractmethod
    def sample_codes(self, count: int, seed: Seed) -> Ints:
        """Independent rows."""

    @abstractmethod
    def networks_for(self, rows: int, rng: np.random.Generator) -> Stack:
        """The networks that answer questions about this many rows."""

    def infer(self, codes: Ints, targets: ArrayLike = (), seed: Seed = 0) -> Posterior:
        """The probability of each row's known cells, and its beliefs about the target columns."""
        sizes, nodes, rng = self.schema.sizes, np.asarray(targets, dtype=int), seeded(seed)
        codes, which, few = self._sorted_out(codes)
        posterior = Posterior.zeros(sizes[nodes].sum(), codes.shape[1])
        if few.any():
            summed = sum_completions(self._scorer(codes[:, few]), sizes, codes[:, few], nodes)
            posterior.put(np.flatnonzero(few), summed)
        if not few.all():
            stack = self.networks_for(int((~few).sum()), rng)
            posterior.put(np.flatnonzero(~few), stacks.infer(stack, codes[:, ~few], nodes, rng))
        return posterior.take(which)

    def log_evidence(self, codes: Ints, seed: Seed = 0) -> Floats:
        """ln P(row), with its blanks summed out."""
        if not has_blanks(self.schema.sizes, codes):
            return self.log_prob_of_codes(codes)
        return self.infer(codes, seed=seed).log_evidence

    def draw_blanks(self, codes: Ints, seed: Seed = 0) -> Ints:
        """The rows, each with its blanks drawn together, given its other cells."""
        rng = seeded(seed)
        codes, which, few = self._sorted_out(codes)
        filled, listed = codes[:, which], few[which]
        if few.any():
            places = few.cumsum()[which[listed]] - 1
            filled[:, listed] = draw_completions(
                self._scorer(codes[:, few]), self.schema.sizes, codes[:, few], places, rng
            )
        if not few.all():
            stack, places = self.networks_for(int((~few).sum()), rng), (~few).cumsum() - 1
            filled[:, ~listed] = stacks.draw_blanks(
                stack, codes[:, ~few], places[which[~listed]], rng
            )
        return filled

    def _sorted_out(self, codes: Ints) -> tuple[Ints, Ints, np.ndarray]:
        """The distinct rows, each row's place among them, and which have few enough blanks to
        score every completion. A column of one state is never in doubt."""
        sizes = self.schema.sizes
        rows = np.ascontiguousarray(np.where(sizes[:, None] > 1, codes, 0).T)
        keys = rows.view(f"V{rows.itemsize * len(sizes)}").ravel()
        _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
        distinct = np.ascontiguousarray(rows[firsts].T, np.min_scalar_type(sizes.max()))
        most = max(self._most_completions(distinct == sizes[:, None]), 1)
        return distinct, which, count_completions(sizes, distinct) <= most

    def _scorer(self, codes: Ints) -> LogProb:
        """A small domain is scored once and kept, as soon as these rows need most of it."""
        sizes = self.schema.sizes
        domain = count_completions(sizes, sizes[:, None])[0]
        needed = "_log_joint" in vars(self) or 2 * count_completions(sizes, codes).sum() > domain
        if domain > LARGEST_JOINT or not needed:
            return self.log_prob_of_codes
        strides = sizes.cumprod() // sizes
        return lambda filled: self._log_joint[strides @ filled]

    @cached_property
    def _log_joint(self) -> Floats:
        """Of every whole row, with the first column changing fastest."""
        sizes = self.schema.sizes[:, None]
        places = np.arange(sizes.prod()) // (sizes.cumprod(axis=0) // sizes) % sizes
        return self.log_prob_of_codes(places.astype(np.min_scalar_type(sizes.max())))

    def _most_completions(self, blank: np.ndarray) -> float:
        """Messages pass only at columns with blanks, and at their two neighbours or so."""
        return MESSAGE_COST * min(1, 3 * blank.any(axis=1).mean())

    def _zero_codes(self, count: int) -> Ints:
        sizes = self.schema.sizes
        return np.zeros((len(sizes), count), dtype=np.min_scalar_type(sizes.max()))


def has_blanks(sizes: Ints, codes: Ints) -> bool:
    return bool((codes.max(axis=1, initial=0) >= sizes).any())


def affordable_completions(sizes: Ints, blank: np.ndarray, families: int) -> float:
    """For a mixture that is exact only on whole rows. One blank is always summed over."""
    return max(sizes.max(), ENUMERATION_WORK / families / max(blank.any(axis=0).sum(), 1))


def affordable_draws(cells: int, forests: bool) -> int:
    """How many networks to draw, to answer for a table of this many cells."""
    return int(np.clip(DRAWING_WORK // cells, FEWEST_DRAWS, MOST_FORESTS if forests else MOST_DAGS))
