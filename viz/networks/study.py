"""What the network pages share: the learner's controls, its rows, and the judge of its results."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from hedgerow.core import AddAlpha, BayesNet, Grid, split_rows
from hedgerow.core.arrays import Ints
from hedgerow.core.networks.distribution import Distribution
from hedgerow.core.networks.divergence import Divergence, Estimate, HeldOut
from hedgerow.core.networks.rounds import NetworkRun
from hedgerow.core.words import listing
from hedgerow.ui.shell.page import Page
from hedgerow.ui.uploads.picker import Picked
from hedgerow.viz.cache import once

TABLE_EXAMPLES = {"house_votes_1984": "House votes, 1984", "titanic": "Titanic"}
EWA = "EWA"
MOST_STATES = 1200  # of all the columns together
ROUNDS = [20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000]
ETAS = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0]
ALPHAS = [0.01, 0.1, 0.3, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 100.0, 300.0, 1000.0]


@dataclass(frozen=True)
class Learner:
    """The arguments of `play_rounds`."""

    tables: AddAlpha | Grid
    eta: float
    rwm_eta: float | None

    def code(self) -> str:
        return f"tables={self.tables}, eta={self.eta}, rwm_eta={self.rwm_eta}"


def learner_controls(page: Page, balanced: bool = False, alpha: float = 1.0) -> Learner:
    eta = page.ladder("eta", "Learning rate η", ETAS, 1.0, help="A weight is exp(−η × total loss).")
    with st.expander("Tables and RWM"):
        kinds = {"alpha": "Add-α", "grid": "Grid"}
        tables: AddAlpha | Grid
        if page.buttons("tables", "Tables", list(kinds), format_func=kinds.get) == "alpha":
            alpha = page.ladder("alpha", "Pseudocount α", ALPHAS, alpha)
            why = "Gives equal weight to DAGs that no data can tell apart."
            tables = AddAlpha(alpha, page.toggle("balanced", "Balanced prior", balanced, help=why))
        else:
            steps = page.slider("steps", "Grid steps", 4, 40, 12)
            tables = Grid(steps, page.slider("floor", "Clipping, in steps", 1, 4, 1))
        why = "√(8 ln N / T) / R, the rate that RWM's bound is best at. Otherwise RWM uses η."
        theory = page.toggle("theory", "RWM at the theory's rate", help=why)
    return Learner(tables, eta, None if theory else eta)


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows to learn from, with either their truth or rows held out to judge by."""

    train: pd.DataFrame
    source: list[str]  # code that defines `train`, and `truth` or `test`
    judged: int  # the rows that each judgement costs
    seed: int
    truth: BayesNet | None = None
    test: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()

    @property
    def measure(self) -> str:
        return "KL to the truth" if self.truth else "Held-out loss"

    def judge(self, run: NetworkRun) -> Callable[[Distribution], Estimate]:
        if self.truth:
            return Divergence(self.truth, self.judged, self.seed)
        return HeldOut(run.experts.schema.encode(self.test))

    def judge_code(self, model: str) -> str:
        """A line that prints the judge's value as `number` formats it."""
        value = f"-{model}.log_prob(test).mean()"
        if self.truth:
            value = f"kl_divergence(truth, {model}, rows={self.judged}, seed={self.seed}).value"
        return f'print(f"{{{value}:.4g}}")'

    def number(self, estimate: Estimate) -> str:
        """Held-out losses share their rows, so their own errors say nothing about a difference."""
        return str(estimate) if self.truth else f"{estimate.value:.4g}"


def generated_rows(truth: BayesNet, code: str, rounds: int, judged: int, seed: int) -> Rows:
    source = [f"truth = {code}", f"train = truth.sample({rounds}, seed={seed})"]
    return Rows(truth.sample(rounds, seed), source, judged, seed, truth=truth)


def picked_rows(picked: Picked, most_columns: int, judged: int, seed: int) -> Rows:
    table, source, notes = picked.data, [f"table = {picked.code}"], []
    states = table.nunique(dropna=False)
    varied = states > 1
    if 1 < varied.sum() < len(varied):
        # A constant is a free parent for any unrelated column: a sure edge that means nothing.
        constant, table = table.columns[~varied].tolist(), table.loc[:, varied]
        source.append(f"table = table.drop(columns={constant!r})")
        notes.append(f"Left out because they never vary: {listing(constant)}.")
    if table.shape[1] > most_columns:
        table = table.iloc[:, :most_columns]
        source.append(f"table = table.iloc[:, :{most_columns}]")
        notes.append(f"Only the first {most_columns} columns are used; the API takes more.")
    states = states[table.columns].sort_values(kind="stable")
    if crowded := states.index[1:][states.cumsum()[1:] > MOST_STATES].tolist():
        table = table.drop(columns=crowded)
        source.append(f"table = table.drop(columns={crowded!r})")
        notes.append(f"Left out for their many states, which the API takes: {listing(crowded, 4)}.")
    train, test = split_rows(table, judged, seed)
    source.append(f"train, test = split_rows(table, {judged}, seed={seed})")
    return Rows(train, source, judged, seed, test=test, notes=tuple(notes))


class Verdicts:
    """The judge's verdict on some learners, by name: each after any of the `checked` rounds.

    The last round's are in the page's answer. The others wait until a curve is drawn.
    """

    def __init__(
        self,
        checked: Ints,
        judge: Callable[[Distribution], Estimate],
        learners: Mapping[str, Callable[[int], Distribution]],
    ) -> None:
        self.checked, self.judge, self.names = checked, judge, list(learners)
        self.at = once(lambda name, rounds: judge(learners[name](rounds)))

    def last(self, name: str) -> Estimate:
        return self.at(name, self.checked[-1])


def checkpoints(rounds: int, count: int) -> Ints:
    """About `count` log-spaced rounds, ending on the last."""
    return np.unique(np.geomspace(1, rounds, count).round().astype(int))
