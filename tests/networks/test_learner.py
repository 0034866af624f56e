"""The learner against a plain list of all its experts."""

import itertools
import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.special import gammaln, logsumexp, softmax
from scipy.stats import chisquare

from hedgerow.core import (
    AddAlpha,
    Dags,
    Grid,
    InputError,
    Trees,
    generate_network,
    learn_network,
    play_rounds,
)
from hedgerow.core.networks.cells import Cells
from hedgerow.core.networks.history import history

SIZES = (2, 3, 2)


def rooted_trees(n):
    for code in itertools.product(range(n), repeat=n - 2):
        tree = nx.from_prufer_sequence(list(code))
        above = {child: parent for parent, child in nx.bfs_edges(tree, 0)}
        yield [above.get(v) for v in range(n)]


def frame(rows, sizes=SIZES):
    columns = np.asarray(rows).T
    return pd.DataFrame(
        {f"v{v}": pd.Categorical(columns[v], range(k)) for v, k in enumerate(sizes)}
    )


def grid_rows(grid, k):
    levels = itertools.product(range(grid.floor, grid.steps + 1), repeat=k)
    return np.array([row for row in levels if sum(row) == grid.steps]) / grid.steps


class Listed:
    """Every expert's prior, and its probability of every point of the domain in every round."""

    def __init__(self, rows, tables):
        self.domain = np.array(list(itertools.product(*map(range, SIZES))))
        self.trees, self.log_prior, predictions = [], [], []
        for tree in rooted_trees(len(SIZES)):
            options = [self.options(rows, tables, v, u) for v, u in enumerate(tree)]
            for choice in itertools.product(*options):
                self.trees.append(tree)
                self.log_prior.append(-math.log(3 * math.prod(map(len, options))))
                predictions.append(np.prod(choice, axis=0))
        self.predictions = np.array(predictions)  # expert, round, point
        self.points = np.ravel_multi_index(rows.T, SIZES)
        self.losses = -np.log(self.predictions[:, np.arange(len(rows)), self.points])

    def options(self, rows, tables, v, u):
        k, height = SIZES[v], 1 if u is None else SIZES[u]
        at = (0 if u is None else self.domain[:, u]), self.domain[:, v]
        if isinstance(tables, Grid):
            choices = itertools.product(grid_rows(tables, k), repeat=height)
            return [np.tile(np.array(table)[at], (len(rows) + 1, 1)) for table in choices]
        counts = np.full((height, k), tables.alpha / (height * k if tables.balanced else 1))
        running = []
        for row in [*rows, rows[0]]:
            running.append((counts / counts.sum(axis=1, keepdims=True))[at])
            counts[0 if u is None else row[u], row[v]] += 1
        return [np.array(running)]

    def weights(self, t, eta):
        return softmax(self.log_prior - eta * self.losses[:, :t].sum(axis=1))

    def mixture(self, t, eta):
        return self.weights(t, eta) @ self.predictions[:, t]


ROWS = np.random.default_rng(0).integers(0, SIZES, (14, 3))
ROWS[:9, 2] = ROWS[:9, 0]
KINDS = [AddAlpha(0.5), AddAlpha(3.0, balanced=True), Grid(4), Grid(7, floor=2)]


@pytest.fixture(scope="module", params=KINDS, ids=str)
def case(request):
    return request.param, Listed(ROWS, request.param)


@pytest.mark.parametrize("eta", [0.2, 1.0])
def test_predictions_edges_and_best_tree(case, eta):
    tables, listed = case
    mix = learn_network(frame(ROWS), Trees(), tables=tables, eta=eta)
    expected = np.log(listed.mixture(len(ROWS), eta))
    assert mix.log_prob(frame(listed.domain)) == pytest.approx(expected, abs=1e-10)
    edges, totals = np.zeros((3, 3)), {}
    for tree, weight in zip(listed.trees, listed.weights(len(ROWS), eta), strict=True):
        edges[tree[1:], [1, 2]] += weight
        totals[tuple(tree)] = totals.get(tuple(tree), 0) + weight
    assert mix.edge_probabilities().to_numpy() == pytest.approx(edges, abs=1e-10)
    best = mix.best_network()
    assert totals[None, *(u for (u,) in best.parent_nodes[1:])] == pytest.approx(
        max(totals.values())
    )
    assert mix.structure_probability(best) == pytest.approx(max(totals.values()))


@pytest.mark.parametrize(("eta", "rwm_eta"), [(0.2, 0.7), (1.0, 1.0), (1.0, None)])
def test_rounds_regret_and_bounds(case, eta, rwm_eta):
    tables, listed = case
    run, rounds = play_rounds(frame(ROWS), tables=tables, eta=eta, rwm_eta=rwm_eta), len(ROWS)
    ewa = [-np.log(listed.mixture(t, eta)[listed.points[t]]) for t in range(rounds)]
    rwm = [listed.weights(t, run.rwm_eta) @ listed.losses[:, t] for t in range(rounds)]
    assert run.ewa_loss == pytest.approx(ewa, abs=1e-10)
    assert run.rwm_loss == pytest.approx(rwm, abs=1e-10)
    totals = listed.losses.sum(axis=1)
    winners = listed.losses[totals < totals.min() + 1e-9]
    assert np.abs(winners - run.best_loss).max(axis=1).min() < 1e-10
    assert run.loss_range >= np.ptp(listed.losses, axis=0).max()
    if rwm_eta is None:
        rate = math.sqrt(8 * -min(listed.log_prior) / rounds) / run.loss_range
        assert run.rwm_eta == pytest.approx(rate)
    past = history(run, np.arange(1, rounds + 1))
    least = listed.losses.cumsum(axis=1).min(axis=0)
    assert past.regret(run.ewa_loss) == pytest.approx(np.cumsum(ewa) - least, abs=1e-10)
    assert past.regret(run.rwm_loss) == pytest.approx(np.cumsum(rwm) - least, abs=1e-10)
    assert (past.regret(run.ewa_loss) <= past.ewa_bound).all()
    assert (past.regret(run.rwm_loss) <= past.rwm_bound).all()
    assert past.edges[-1] == pytest.approx(run.last().edge_probabilities().to_numpy())


def assert_drawn_from(rows, probabilities):
    points = np.ravel_multi_index([rows[name].cat.codes for name in rows], SIZES)
    seen = np.bincount(points, minlength=len(probabilities))
    assert chisquare(seen, probabilities * len(rows)).pvalue > 0.001


@pytest.mark.slow
def test_batch_outputs_and_sampled_rows(case):
    tables, listed = case
    run, domain = (
        play_rounds(frame(ROWS), tables=tables, eta=0.5, rwm_eta=0.5),
        frame(listed.domain),
    )
    average = np.mean([listed.mixture(t, 0.5) for t in range(len(ROWS))], axis=0)
    assert np.exp(run.average().log_prob(domain)) == pytest.approx(average, abs=1e-12)
    assert_drawn_from(run.average().sample(20_000), average)
    assert_drawn_from(run.last().sample(20_000), listed.mixture(len(ROWS), 0.5))
    proper = np.exp([run.random_round(seed).log_prob(domain) for seed in range(200)])
    assert (abs(proper.mean(axis=0) - average) <= 4 * proper.std(axis=0) / 200**0.5).all()


def test_rwm_draws_whole_experts_by_weight():
    listed, draws = Listed(ROWS, Grid(7, floor=2)), 4000
    mix = learn_network(frame(ROWS), Trees(), tables=Grid(7, floor=2), eta=1.0)
    kinds, kind = np.unique(listed.predictions[:, -1].round(9), axis=0, return_inverse=True)
    expected = np.bincount(kind, listed.weights(len(ROWS), 1.0)) * draws
    position = {row.tobytes(): at for at, row in enumerate(kinds)}
    drawn = [np.exp(net.log_prob_of_codes(listed.domain.T)) for net in mix.sample_networks(draws)]
    seen = np.bincount([position[row.round(9).tobytes()] for row in drawn], minlength=len(kinds))
    pools = np.cumsum(expected) // 40
    pools = np.unique(np.minimum(pools, pools.max() - 1), return_inverse=True)[1]
    assert chisquare(np.bincount(pools, seen), np.bincount(pools, expected)).pvalue > 0.001


@pytest.mark.parametrize("eta", [0.01, 1.0])
@pytest.mark.parametrize("tables", [AddAlpha(1.0), Grid(12)], ids=str)
def test_exact_on_100_000_strongly_dependent_rows(tables, eta):
    n, k = 5, 3
    table = generate_network("chain", n, k, strength=0.95, seed=1).sample(100_000)
    table["E"] = table["D"]  # a twin, so that several trees share the weight
    codes = np.array([table[name].cat.codes for name in table])
    probes = np.random.default_rng(0).integers(0, k, (n, 30))

    def family(v, u):
        counts = np.zeros((1 if u is None else k, k))
        np.add.at(counts, (0 if u is None else codes[u], codes[v]), 1)
        if isinstance(tables, Grid):
            scores = eta * counts @ np.log(grid_rows(tables, k)).T
            weight = logsumexp(scores, axis=1, b=1 / scores.shape[1]).sum()
            prediction = softmax(scores, axis=1) @ grid_rows(tables, k)
        else:
            beta = gammaln(counts + 1).sum(axis=1) - gammaln(counts.sum(axis=1) + k) + gammaln(k)
            weight, prediction = eta * beta.sum(), (counts + 1) / (counts.sum(1, keepdims=True) + k)
        return weight, np.log(prediction[0 if u is None else probes[u], probes[v]])

    known = {(v, u): family(v, u) for v in range(n) for u in [None, *range(n)]}
    trees = list(rooted_trees(n))
    weights = np.array([sum(known[pair][0] for pair in enumerate(tree)) for tree in trees])
    scores = np.array([sum(known[pair][1] for pair in enumerate(tree)) for tree in trees])
    edges = np.zeros((n, n))
    for tree, share in zip(trees, softmax(weights), strict=True):
        edges[tree[1:], range(1, n)] += share

    mix = learn_network(table, Trees(), tables=tables, eta=eta)
    expected = logsumexp(weights[:, None] + scores, axis=0) - logsumexp(weights)
    assert mix.log_prob_of_codes(probes) == pytest.approx(expected, abs=1e-7)
    assert mix.edge_probabilities().to_numpy() == pytest.approx(edges, abs=1e-7)
    likely = softmax(weights) > 1e-9
    nets = mix.sample_networks(2000)
    drawn = [trees.index([None, *(u for (u,) in net.parent_nodes[1:])]) for net in nets]
    seen = np.bincount(drawn, minlength=len(trees))
    assert likely.sum() > 1
    assert chisquare(seen[likely], softmax(weights[likely]) * 2000).pvalue > 0.001


def test_long_runs_add_up_to_the_marginal_likelihood():
    table = generate_network("random tree", 6, 3, strength=0.9).sample(12_000)
    run = play_rounds(table)
    last = run.last()
    evidence = run.experts.space.log_partition(last.log_weights) - math.log(6**4)
    assert run.ewa_loss.sum() == pytest.approx(-evidence, abs=1e-6)


def test_defaults_choose_a_low_rate_off_trees_and_one_on_them():
    ladder = generate_network("not a tree", 10, strength=0.9)
    mix = learn_network(ladder.sample(5000))
    unseen = ladder.sample(3000, seed=1)
    full_rate = learn_network(ladder.sample(5000), tables=AddAlpha(), eta=1.0)
    assert mix.eta < 0.2
    assert mix.log_prob(unseen).mean() > full_rate.log_prob(unseen).mean()
    assert f"eta={mix.eta:.4g}" in repr(mix)
    assert mix.eta in set(mix.tuning["eta"])
    assert learn_network(generate_network("chain", 6).sample(5000)).eta == 1


@pytest.mark.parametrize("rows", [1, 2, 7])
@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("tables", [None, Grid(4)], ids=str)
def test_tiny_tables_give_a_distribution(rows, columns, tables):
    mix = learn_network(frame(ROWS[:rows], SIZES[:columns]), tables=tables)
    domain = frame(list(itertools.product(*map(range, SIZES[:columns]))), SIZES[:columns])
    assert np.exp(mix.log_prob(domain)).sum() == pytest.approx(1)
    assert len(mix.sample(3)) == 3


@pytest.mark.parametrize("tables", [AddAlpha(), Grid(6)], ids=str)
def test_a_constant_column_costs_nothing(tables):
    with_constant = play_rounds(frame(ROWS, SIZES[:1]).assign(same="x"), tables=tables)
    alone = play_rounds(frame(ROWS, SIZES[:1]), tables=tables)
    assert with_constant.ewa_loss == pytest.approx(alone.ewa_loss)
    assert with_constant.best_loss == pytest.approx(alone.best_loss)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"eta": 0}, "eta must be"),
        ({"eta": math.nan}, "eta must be"),
        ({"eta": 1e9}, "at most 100"),
        ({"tables": Grid(2)}, "'v1'.*at least 3 steps"),
        ({"tables": 1.0}, "AddAlpha"),
        ({"structures": "trees"}, "Trees"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        learn_network(frame(ROWS), **options)


def test_rows_that_repeat_are_counted_as_if_one_by_one():
    sizes = np.array([2, 1, 3, 2])
    codes = np.random.default_rng(0).integers(sizes, size=(300, 4)).T.astype(np.uint8)
    cells = Cells(Dags(2).over(range(4)).families, sizes)
    one_by_one = sum(cells.count(codes[:, [row]]) for row in range(300))
    assert np.array_equal(cells.count(codes), one_by_one)
