"""A weighted mixture of whole models, which is what "auto" returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed, draw, log_sum_exp, seeded
from ..encoding import Rows, Schema
from ..errors import InputError, whole_number
from .bayes_net import BayesNet
from .distribution import Distribution
from .edges import Arrows
from .groups import GroupMixture
from .inference.posterior import Posterior
from .stack import Stack


@dataclass(frozen=True, eq=False, repr=False)
class Blend(Distribution):
    """Forests, DAGs and groups, each with the weight that held-out rows gave it.

    The edges are those of the DAGs if they have weight, and otherwise of the forests: an edge
    within a group leaves out the dependence that the groups themselves explain.

    Attributes
    ----------
    comparison
        A row for each class of model, the best first: its `held_out_loss` in nats a row, how far
        that is `behind_best` and with what `standard_error`, its `weight`, and a `note` if it was
        dropped or could not take the table.

    References
    ----------
    Smyth and Wolpert (1999), "Linearly combining density estimators via stacking".
    """

    schema: Schema
    names: tuple[str, ...]
    fitted: tuple[Distribution, ...]
    comparison: pd.DataFrame

    def __repr__(self) -> str:
        weights = self.comparison["weight"].sort_values(ascending=False)
        parts = ", ".join(f"{name} {weight:.0%}" for name, weight in weights.items() if weight)
        return f"Blend({len(self.schema.columns)} columns: {parts})"

    @property
    def models(self) -> dict[str, Any]:
        """The models fitted to all the rows: "forests", and "DAGs" and "groups" unless dropped."""
        return dict(zip(self.names, self.fitted, strict=True))

    @property
    def k(self) -> int:
        """The number of groups."""
        return self._groups.k

    def memberships(self, rows: Rows) -> pd.DataFrame:
        """The probability that each row is of each group; see `GroupMixture.memberships`."""
        return self._groups.memberships(rows)

    def best_network(self) -> BayesNet:
        """The best single network of the model that gives the edges."""
        return self._graphs.best_network()

    def arrows(self) -> Arrows:
        return self._graphs.arrows()

    def information(self) -> Floats:
        return self.models["forests"].information()

    def log_prob_of_codes(self, codes: Ints) -> Floats:
        models, weights = self._weighted
        scores = np.array([model.log_prob_of_codes(codes) for model in models])
        return np.minimum(log_sum_exp(scores + np.log(weights)[:, None], 0), 0)

    def sample_codes(self, count: int, seed: Seed) -> Ints:
        (models, weights), rng = self._weighted, seeded(seed)
        codes = self._zero_codes(whole_number("count", count))
        picks = rng.choice(len(models), codes.shape[1], p=weights)
        for index in np.unique(picks):
            codes[:, picks == index] = models[index].sample_codes(int((picks == index).sum()), rng)
        return codes

    def infer(self, codes: Ints, targets: ArrayLike = (), seed: Seed = 0) -> Posterior:
        """Each model's answer, weighed by its probability of the row's known cells."""
        (models, weights), rng = self._weighted, seeded(seed)
        parts = [model.infer(codes, targets, rng) for model in models]
        log_joint = np.array([part.log_evidence for part in parts]) + np.log(weights)[:, None]
        log_evidence = log_sum_exp(log_joint, 0)
        shares = np.exp(log_joint - log_evidence)[:, None]
        beliefs = np.array([part.beliefs for part in parts])
        mean = (shares * beliefs).sum(axis=0)
        # An error in a model's evidence is one in its share, and so moves the mean towards it.
        share_errors = shares * np.array([part.log_error for part in parts])[:, None]
        own_errors = shares * np.array([part.errors for part in parts])
        errors = np.linalg.norm(np.hypot(own_errors, share_errors * (beliefs - mean)), axis=0)
        return Posterior(log_evidence, np.linalg.norm(share_errors[:, 0], axis=0), mean, errors)

    def draw_blanks(self, codes: Ints, seed: Seed = 0) -> Ints:
        (models, weights), rng = self._weighted, seeded(seed)
        evidence = np.array([model.log_evidence(codes, rng) for model in models])
        picks, filled = draw(evidence.T + np.log(weights), rng), codes.copy()
        for index in np.unique(picks):
            filled[:, picks == index] = models[index].draw_blanks(codes[:, picks == index], rng)
        return filled

    def networks_for(self, rows: int, rng: np.random.Generator) -> Stack:
        """Those of one model, drawn by its weight: in the mean, this mixture."""
        models, weights = self._weighted
        return models[rng.choice(len(models), p=weights)].networks_for(rows, rng)

    @property
    def _weighted(self) -> tuple[list[Distribution], Floats]:
        weights = self.comparison["weight"][list(self.names)].to_numpy()
        return [self.fitted[index] for index in np.flatnonzero(weights)], weights[weights > 0]

    @property
    def _graphs(self) -> Any:
        return self.models.get("DAGs", self.models["forests"])

    @property
    def _groups(self) -> GroupMixture:
        if "groups" not in self.names:
            raise InputError(
                "Groups earned no weight on this table; see the model's comparison. To group its "
                "rows all the same, call learn_network(table, Groups())."
            )
        return self.models["groups"]
