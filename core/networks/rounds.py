"""EWA and RWM over networks, round by round."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, chunks, seeded
from ..errors import InputError, whole_number
from ..online.bounds import rwm_rate
from ..structures.space import RULED_OUT, Structures
from ..structures.trees import Trees
from ..words import counted
from .average import AverageOfRounds
from .bayes_net import BayesNet
from .blanks import blank_cells, one_completion
from .cells import Block, Cells
from .experts import Experts, checked_rate, default_tables, experts_for
from .mixture import NetworkMixture
from .tables import BDe, Tables


@dataclass(frozen=True, eq=False, repr=False)
class NetworkRun:
    """Each loss is an array with the log loss of every round."""

    experts: Experts
    codes: Ints
    eta: float
    rwm_eta: float
    loss_range: float  # R: how far two experts' losses can differ in one round
    ewa_loss: Floats
    rwm_loss: Floats  # expected over RWM's draw
    drawn_blanks: int = 0  # cells of `codes` that were blank, and hold one draw

    def __repr__(self) -> str:
        rates = f"eta={self.eta:.4g}, rwm_eta={self.rwm_eta:.4g}"
        drawn = f" on one draw of {counted(self.drawn_blanks, 'blank')}" * bool(self.drawn_blanks)
        return f"NetworkRun({self.rounds:,} rounds{drawn}, {rates})"

    @property
    def rounds(self) -> int:
        return len(self.ewa_loss)

    @cached_property
    def best_loss(self) -> Floats:
        """Of the expert that lost least over the whole run."""
        experts = self.experts
        structure = experts.space.best(-experts.least_losses(experts.cells.count(self.codes)))
        cells, losses = experts.cells_of(structure), np.zeros(self.rounds)
        final = cells.count(self.codes)
        for rows, blocks in _rows_as_seen(cells, self.codes):
            for block, cell, seen in blocks:
                state = self.codes[cells.families.children[block.families], rows].T[None]
                row = experts.tables.hindsight(seen, final[cell], cells.even_shares[block.families])
                losses[rows] -= np.log(np.take_along_axis(row, state, axis=0)[0]).sum(axis=-1)
        return losses

    def after(self, rounds: int, rwm: bool = False) -> NetworkMixture:
        """The weights after some rounds.

        Parameters
        ----------
        rounds
            From 0 to the run's length.
        rwm
            Weigh at RWM's rate, and not at EWA's.

        Returns
        -------
        NetworkMixture

        Examples
        --------
        >>> run = play_rounds(pd.DataFrame({"a": [0, 1, 1], "b": [0, 1, 1]}))
        >>> np.exp(run.after(0).log_prob(pd.DataFrame({"a": [0], "b": [0]}))).round(2)
        array([0.25])
        """
        seen = self.codes[:, : whole_number("rounds", rounds, 0, self.rounds)]
        eta = self.rwm_eta if rwm else self.eta
        return NetworkMixture(self.experts, self.experts.cells.count(seen), eta)

    def last(self) -> NetworkMixture:
        """The prediction after the last round: usually the best of the three batch outputs.

        Returns
        -------
        NetworkMixture

        Examples
        --------
        >>> run = play_rounds(pd.DataFrame({"a": [0, 1, 1], "b": [0, 1, 1]}))
        >>> run.last().eta
        1.0
        """
        return self.after(self.rounds)

    def average(self, every: int = 1) -> AverageOfRounds:
        """The talk's improper output: the mean of the rounds' predictions.

        Parameters
        ----------
        every
            Take one round in so many, as scoring a row costs a mixture for each.

        Returns
        -------
        AverageOfRounds

        Examples
        --------
        >>> run = play_rounds(pd.DataFrame({"a": [0, 1, 1], "b": [0, 1, 1]}))
        >>> run.average().rounds.tolist()
        [0, 1, 2]
        """
        step = whole_number("every", every, 1, self.rounds)
        return AverageOfRounds(
            self.experts, self.codes, self.eta, np.arange(step // 2, self.rounds, step)
        )

    def random_round(self, seed: int = 0) -> BayesNet:
        """The talk's proper output: RWM's draw in a uniformly random round.

        Parameters
        ----------
        seed
            Picks the round, and makes the draw.

        Returns
        -------
        BayesNet

        Examples
        --------
        >>> run = play_rounds(pd.DataFrame({"a": [0, 1, 1], "b": [0, 1, 1]}))
        >>> run.random_round().parents
        {'a': (), 'b': ('a',)}
        """
        rng = seeded(seed)
        return self.after(int(rng.integers(self.rounds)), rwm=True).sample_networks(1, rng)[0]


def play_rounds(
    table: pd.DataFrame,
    structures: Structures = Trees(),
    tables: Tables | None = None,
    eta: float = 1.0,
    rwm_eta: float | None = None,
    scored_rounds: int | None = None,
    seed: int = 0,
) -> NetworkRun:
    """Predict each row from those before it, by EWA and by RWM.

    Parameters
    ----------
    table
        The rows, in the order of the rounds.
    structures
        `Trees()`, `Forests()`, `Orientations(...)`, or `Dags(...)` on few columns.
    tables
        By default `AddAlpha(1.0)`, balanced unless the structures are `Trees`.
    eta, rwm_eta
        EWA's rate and RWM's. `None` is the theory's √(8 ln N / T) / R.
    scored_rounds
        Each round's losses cost a few sums over all structures, so on a long table this leaves them
        NaN after that many rounds. The weights still learn from every row.
    seed
        Rounds need whole rows, so blanks are first filled by one draw from a model of all the rows.
        The run's `drawn_blanks` counts them.

    Returns
    -------
    NetworkRun
        Each round's `ewa_loss`, `rwm_loss` and `best_loss`, and the mixture after any round.

    Examples
    --------
    >>> run = play_rounds(pd.DataFrame({"a": [0, 1, 1], "b": [0, 1, 1]}))
    >>> np.exp(-run.ewa_loss).round(3)
    array([0.25 , 0.167, 0.333])

    References
    ----------
    Bhattacharyya, Gayen, John, Sen and Vinodchandran, "Distribution Learning Meets Graph Structure
    Sampling".
    """
    eta = checked_rate("eta", eta)
    if isinstance(tables, BDe):
        raise InputError(
            "BDe tables look at all the rows, and a round may see only those before it. "
            f"Use AddAlpha({tables.alpha:g}, balanced=True)."
        )
    experts, codes = experts_for(table, structures, tables or default_tables(structures))
    blanks = int(blank_cells(experts.schema.sizes, codes).sum())
    codes = one_completion(experts, codes, seed)
    space, horizon = experts.space, codes.shape[1]
    loss_range = _loss_range(experts, horizon)
    if rwm_eta is None:
        surprise = np.where(experts.allowed, experts.surprises(), RULED_OUT)
        log_experts = experts.log_structures + surprise[space.best(surprise)].sum()
        rwm_eta = rwm_rate(log_experts, horizon, loss_range)
    rwm_eta = checked_rate("rwm_eta", rwm_eta)

    scored = horizon if scored_rounds is None else whole_number("scored_rounds", scored_rounds)
    losses = round_losses(experts, codes, eta, rwm_eta, scored)
    return NetworkRun(experts, codes, eta, rwm_eta, loss_range, *losses, blanks)


def round_losses(
    experts: Experts, codes: Ints, eta: float, rwm_eta: float, scored: int
) -> tuple[Floats, Floats]:
    """EWA's and RWM's, which are NaN after the first `scored` rounds."""
    space, (ewa_loss, rwm_loss) = experts.space, np.full((2, codes.shape[1]), np.nan)
    reached = dict.fromkeys((eta, rwm_eta), space.log_prior)
    for rows, blocks in _rows_as_seen(experts.cells, codes[:, :scored]):
        for rate in reached:
            log_probability, loss, change = _observe(experts, codes[:, rows], blocks, rate)
            weights = np.cumsum(np.vstack([reached[rate], change]), axis=0)
            weights, reached[rate] = weights[:-1], weights[-1]
            if rate == eta:
                before, after = space.log_partition(np.array([weights, weights + log_probability]))
                ewa_loss[rows] = np.maximum(before - after, 0)
            if rate == rwm_eta:
                rwm_loss[rows] = (space.marginals(weights) * loss).sum(axis=1)
    return ewa_loss, rwm_loss


Seen = list[tuple[Block, Ints, Floats]]


def _rows_as_seen(cells: Cells, codes: Ints) -> Iterator[tuple[slice, Seen]]:
    """For successive rounds and each block: the cells of the table row that a round uses, and
    their counts just before it, both (states, rounds, families). Memory is bounded by the chunk."""
    counts = np.zeros(cells.total)
    for rows in chunks(codes.shape[1], int(cells.states.sum()), cells=2**18):
        blocks = []
        for block in cells.blocks:
            hits = cells.locate(codes[:, rows], block.families).T.astype(np.intp, order="C")
            state = codes[cells.families.children[block.families], rows].T
            shift = np.arange(block.states)[:, None] - state[:, None].astype(np.intp)
            cell = hits[:, None] + shift * cells.pitch[block.families]
            seen = np.empty(cell.shape)
            for turn, hit in enumerate(hits):
                seen[turn] = counts[cell[turn]]
                counts[hit] += 1
            blocks.append((block, cell.swapaxes(0, 1), seen.swapaxes(0, 1)))
        yield rows, blocks


def _observe(experts: Experts, codes: Ints, blocks: Seen, eta: float) -> Floats:
    """`Tables.observe` for each round and family: (3, rounds, F)."""
    cells = experts.cells
    results = np.empty((3, codes.shape[1], len(cells.families)))
    for block, _, seen in blocks:
        state = codes[cells.families.children[block.families]].T
        # Swap the observed state with the first.
        observed = np.take_along_axis(seen, state[None], axis=0)[0]
        turned = np.where(np.arange(block.states)[:, None, None] == state, seen[0], seen)
        turned[0] = observed
        shares = cells.even_shares[block.families]
        for part in chunks(len(observed), turned[:, 0].size, cells=2**15):
            results[:, part, block.families] = experts.tables.observe(turned[:, part], shares, eta)
    return results


def _loss_range(experts: Experts, horizon: int) -> float:
    """The most that any expert can lose in a round, less the least."""
    cells, smallest = experts.cells, np.empty(len(experts.space.families))
    for block in cells.blocks:
        shares = cells.even_shares[block.families]
        smallest[block.families] = experts.tables.smallest(block.states, shares, horizon)
    extremes = np.array([-np.log(smallest), np.log1p(-(cells.states - 1) * smallest)])
    return float(np.take_along_axis(extremes, experts.space.best(extremes), axis=1).sum())
