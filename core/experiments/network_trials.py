"""Trials of the network learners, beside Chow-Liu's tree on the same rows."""

from collections.abc import Callable
from dataclasses import dataclass

import networkx as nx
import pandas as pd

from ..data.encoding import encode_table
from ..errors import InputError, whole_number
from ..networks.bayes_net import BayesNet
from ..networks.chordal_truths import generate_chordal_network, skeleton_of
from ..networks.chow_liu import chow_liu
from ..networks.distribution import Distribution
from ..networks.divergence import Divergence, Estimate, HeldOut
from ..networks.generators import generate_network
from ..networks.grid import Grid
from ..networks.learn import learn_network
from ..networks.proposal import propose_skeleton
from ..networks.split import split_rows
from ..networks.tables import AddAlpha
from ..structures import Dags, Orientations, Trees
from ..structures.space import Structures


@dataclass(frozen=True, eq=False)
class Problem:
    train: pd.DataFrame
    judge: Callable[[Distribution], Estimate]
    truth: BayesNet | None = None


def drawn_tree(
    seed: int,
    shape: str = "random tree",
    variables: int = 10,
    states: int = 2,
    strength: float = 0.5,
    rounds: int = 500,
    judged: int = 2000,
) -> Problem:
    return _drawn(generate_network(shape, variables, states, strength, seed), rounds, judged, seed)


def drawn_chordal(
    seed: int,
    shape: str = "random chordal",
    variables: int = 7,
    true_parents: int = 2,
    states: int = 2,
    strength: float = 0.8,
    rounds: int = 1000,
    judged: int = 2000,
) -> Problem:
    truth = generate_chordal_network(shape, variables, true_parents, states, strength, seed)
    return _drawn(truth, rounds, judged, seed)


def _drawn(truth: BayesNet, rounds: int, judged: int, seed: int) -> Problem:
    train = truth.sample(whole_number("rounds", rounds, 1), seed)
    return Problem(train, Divergence(truth, judged, seed), truth)


def split_table(
    seed: int, data: pd.DataFrame, rounds: int | None = None, judged: int = 2000
) -> Problem:
    # States and bins come from the whole table, or a held-out row could have an unknown one.
    schema, codes = encode_table(data)
    train, test = split_rows(schema.decode(codes), judged, seed)
    if rounds is not None:
        train = train.iloc[: whole_number("rounds", rounds, 1, len(train))]
    return Problem(train, HeldOut(schema.encode(test)))


def trees(
    problem: Problem,
    /,
    eta: float | None = 1.0,
    alpha: float | None = None,
    balanced: bool = False,
    steps: int | None = None,
    floor: int = 1,
) -> dict[str, float]:
    return _measures(problem, Trees(), eta, _tables(alpha, balanced, steps, floor))


def chordal(
    problem: Problem,
    /,
    skeleton: nx.Graph | str = "true",
    max_parents: int = 2,
    eta: float | None = 1.0,
    alpha: float | None = None,
    balanced: bool = True,
    steps: int | None = None,
    floor: int = 1,
) -> dict[str, float]:
    """`skeleton` is a graph, "proposed" from the training rows, or "true" if there is a truth."""
    if skeleton == "true" and problem.truth:
        skeleton = skeleton_of(problem.truth)
    elif skeleton in ("true", "proposed"):
        skeleton = propose_skeleton(problem.train, max_parents)
    structures = Orientations(skeleton, max_parents)
    return _measures(problem, structures, eta, _tables(alpha, balanced, steps, floor))


def dags(
    problem: Problem,
    /,
    max_parents: int = 2,
    eta: float | None = 1.0,
    alpha: float | None = None,
    balanced: bool = True,
    steps: int | None = None,
    floor: int = 1,
) -> dict[str, float]:
    return _measures(problem, Dags(max_parents), eta, _tables(alpha, balanced, steps, floor))


def _tables(alpha: float | None, balanced: bool, steps: int | None, floor: int) -> AddAlpha | Grid:
    if steps is None and floor == 1:
        return AddAlpha(1.0 if alpha is None else alpha, balanced)
    if alpha is not None or steps is None:
        raise InputError("Give alpha for add-α tables, or steps and perhaps floor for a grid.")
    return Grid(steps, floor)


def _measures(
    problem: Problem, structures: Structures, eta: float | None, tables: AddAlpha | Grid
) -> dict[str, float]:
    mixture = problem.judge(learn_network(problem.train, structures, tables, eta)).value
    tree = problem.judge(chow_liu(problem.train, getattr(tables, "alpha", 1.0))).value
    if problem.truth is None:
        return {"loss": mixture, "chow_liu": tree, "gain": tree - mixture}
    # Wilks: with the true graph given, KL tends to half its free parameters over the rows.
    free = sum(table[..., 1:].size for table in problem.truth.tables)
    asymptote = free / (2 * len(problem.train))
    return {"kl": mixture, "chow_liu": tree, "gain": tree - mixture, "asymptote": asymptote}
