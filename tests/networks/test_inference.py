"""Questions put to every kind of network model, against enumeration and pyAgrum."""

import numpy as np
import pandas as pd
import pyagrum as gum
import pytest
from fitted_models import fitted
from random_networks import all_rows, random_average, random_network

from hedgerow.core import (
    BayesNet,
    Dags,
    Grid,
    InputError,
    Orientations,
    Trees,
    generate_network,
    learn_network,
    play_rounds,
    textbook_network,
    to_bif,
)
from hedgerow.core.networks.inference import gibbs, model, propagation, stacks
from hedgerow.core.networks.network_average import NetworkAverage

SIZES = (2, 3, 1, 4, 2, 3)


def learned(seed, structures, **options):
    rows = random_network(np.random.default_rng(seed), 2, SIZES).sample(25, seed)
    return learn_network(rows, structures, eta=0.5, **options)


def mixed(seed):
    return NetworkAverage.of(random_average(seed, 1, SIZES)[1] + random_average(seed, 3, SIZES)[1])


def rounds(seed):
    rows = random_network(np.random.default_rng(seed), 2, SIZES).sample(12, seed)
    return play_rounds(rows).average()


CHORDAL = [("c0", "c1"), ("c1", "c3"), ("c0", "c3"), ("c3", "c4"), ("c2", "c5")]
NETWORKS = {
    "network": lambda seed: random_network(np.random.default_rng(seed), 3, SIZES, seed % 2),
    "forests": lambda seed: random_average(seed, 1, SIZES, zeros=seed % 2)[0],
    "dags": lambda seed: random_average(seed, 3, SIZES, zeros=seed % 2)[0],
    "forests and dags": mixed,
}
MIXTURES = {
    "all trees": lambda seed: learned(seed, Trees(), tables=Grid(10)),
    "all orientations": lambda seed: learned(seed, Orientations(CHORDAL)),
    "all dags": lambda seed: learned(seed, Dags(2)),
    "rounds": rounds,
}
MODELS = NETWORKS | MIXTURES


def with_blanks(learner, count, seed, share=0.5):
    rng, sizes = np.random.default_rng(seed), learner.schema.sizes[:, None]
    codes = rng.integers(sizes, size=(len(sizes), count))
    return np.where(rng.random(codes.shape) < share, sizes, codes)


def enumerated(learner, codes):
    """Each row's probability, its beliefs about every state, and its posterior over whole rows."""
    whole, sizes = all_rows(learner), learner.schema.sizes
    fits = (codes[:, :, None] == whole[:, None]) | (codes == sizes[:, None])[:, :, None]
    joint = fits.all(axis=0) * np.exp(learner.log_prob_of_codes(whole))
    posterior = joint / np.maximum(joint.sum(axis=1, keepdims=True), 1e-300)
    holds = [whole[node] == state for node, size in enumerate(sizes) for state in range(size)]
    return joint.sum(axis=1), np.array(holds) @ posterior.T, posterior


@pytest.fixture
def no_enumeration(monkeypatch):
    monkeypatch.setattr(model, "count_completions", lambda _, codes: np.full(len(codes.T), np.inf))


def assert_exact(learner, codes):
    evidence, beliefs, _ = enumerated(learner, codes)
    found = learner.infer(codes, range(len(codes)))
    assert np.exp(found.log_evidence) == pytest.approx(evidence, abs=1e-12)
    assert found.beliefs == pytest.approx(beliefs, abs=1e-12)
    assert not found.errors.any()
    assert np.exp(learner.log_evidence(codes)) == pytest.approx(evidence, abs=1e-12)
    second = slice(*learner.schema.sizes.cumsum()[:2])
    assert learner.infer(codes, [1]).beliefs == pytest.approx(beliefs[second], abs=1e-12)


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("seed", range(2))
def test_small_models_equal_enumeration(kind, seed):
    learner = MODELS[kind](seed)
    assert_exact(learner, with_blanks(learner, 30, seed))


@pytest.mark.parametrize("kind", ["forests", "sampled_dags", "groups", "auto"])
def test_what_the_batch_learners_return_equals_enumeration(kind):
    assert_exact(fitted(kind), with_blanks(fitted(kind), 30, seed=0))


@pytest.mark.parametrize("kind", NETWORKS)
@pytest.mark.parametrize("seed", range(6))
def test_message_passing_is_exact_whatever_the_batches(kind, seed, no_enumeration, monkeypatch):
    learner = NETWORKS[kind](seed)
    if seed >= 4:
        monkeypatch.setattr(stacks, "NODE_COST", 8)
        monkeypatch.setattr(stacks, "CELLS_AT_ONCE", 200)
        monkeypatch.setattr(propagation, "CELLS_AT_ONCE", 400)
    codes = with_blanks(learner, 12 if seed >= 4 else 100, seed)
    assert_exact(learner, codes)
    assert_exact(learner, codes[:, :1])
    codes[[0, 3, 4]] = 0
    assert_exact(learner, codes)


def assert_within_errors(learner, seeds):
    codes = with_blanks(learner, 20, 0)
    evidence, beliefs, _ = enumerated(learner, codes)
    doubt = (beliefs > 1e-9) & (beliefs < 1 - 1e-9)
    gaps, log_gaps = [], []
    for seed in range(seeds):
        found = learner.infer(codes, range(len(codes)), seed)
        gaps.append(abs(found.beliefs - beliefs)[doubt] / found.errors[doubt])
        log_gaps.append(abs(found.log_evidence - np.log(evidence)) / found.log_error)
        assert found.errors.max() < 0.1
    assert (np.array(gaps) < 2).mean() > 0.9
    assert np.max(gaps) < 5
    assert (np.array(log_gaps) < 2).mean() > 0.85
    return np.mean(np.square(gaps))


@pytest.mark.slow
@pytest.mark.parametrize("kind", MIXTURES)
def test_drawn_structures_are_within_their_stated_errors(kind, no_enumeration, monkeypatch):
    monkeypatch.setattr(model, "MOST_DAGS", 96)
    assert_within_errors(MIXTURES[kind](0), seeds=8)


@pytest.fixture
def no_junction_tree(monkeypatch, no_enumeration):
    monkeypatch.setattr(stacks.JunctionTree, "plan", lambda *_: None)
    monkeypatch.setattr(gibbs, "MOST_PARTICLES", 400)


@pytest.mark.parametrize("kind", ["network", "dags"])
def test_annealing_is_within_its_stated_errors(kind, no_junction_tree):
    assert 0.5 < assert_within_errors(NETWORKS[kind](0), seeds=4) < 1.5


def test_a_sampled_answer_says_so(no_junction_tree):
    net, given = textbook_network("asia"), {"smoker": "yes"}
    assert net.query("dyspnoea", given).attrs["error"] > 0
    assert net.predict(given, "dyspnoea").attrs["error"] > 0
    assert net.impute(given | {"dyspnoea": None}).attrs["error"] > 0
    with pytest.warns(UserWarning, match="by sampling, with standard errors"):
        net.log_prob(given)


def assert_frequencies(learner, count):
    possible = learner.sample_codes(2, 0)
    possible[[0, 1, 3], 0], possible[[1, 2, 4, 5], 1] = (2, 3, 4), (3, 1, 2, 3)
    drawn = learner.draw_blanks(np.tile(possible, count), 1)
    for row, posterior in enumerate(enumerated(learner, possible)[2]):
        cells = np.ravel_multi_index(drawn[:, row::2], learner.schema.sizes)
        seen, due = np.bincount(cells, minlength=len(posterior)), count * posterior
        assert (abs(seen - due) <= 4 * np.sqrt(due) + (due > 0)).all()


@pytest.mark.parametrize("kind", MODELS)
def test_blanks_are_drawn_with_their_posterior_frequencies(kind):
    assert_frequencies(MODELS[kind](1), 10_000)


def test_so_they_are_from_drawn_structures(no_enumeration):
    assert_frequencies(MIXTURES["all trees"](1), 2000)


def test_so_they_are_by_annealing(no_junction_tree):
    assert_frequencies(NETWORKS["dags"](0), 1000)


@pytest.mark.parametrize("seed", range(3))
def test_wide_networks_equal_pyagrum(seed, tmp_path):
    rng = np.random.default_rng(seed)
    net = random_network(rng, 2, rng.integers(2, 4, 30))
    (tmp_path / "net.bif").write_text(to_bif(net))
    peer = gum.LazyPropagation(gum.loadBN(str(tmp_path / "net.bif")))
    given = net.sample(1, seed).iloc[0, :6].to_dict()
    peer.setEvidence(given)
    for name, answer in net.query(given=given).items():
        assert answer.tolist() == pytest.approx(peer.posterior(name).tolist(), abs=1e-6)
    assert np.exp(net.log_prob(given)) == pytest.approx(peer.evidenceProbability(), rel=1e-5)


@pytest.mark.parametrize("copies", [1, 4])
def test_thousands_of_clues_do_not_underflow(copies):
    star = generate_network("star", 2000, states=3, strength=0.05)
    codes = star.sample_codes(1, 0)
    codes[:5] = 3
    logs = np.log(star.tables[0])
    logs += sum(np.log(star.tables[leaf][:, codes[leaf, 0]]) for leaf in range(5, 2000))
    found = NetworkAverage.of([star] * copies).infer(codes, [0])
    assert found.log_evidence == pytest.approx(np.logaddexp.reduce(logs))
    assert found.beliefs[:, 0] == pytest.approx(np.exp(logs - np.logaddexp.reduce(logs)))


def test_a_row_with_few_blanks_is_exact_in_a_network_too_wide_for_one_tree():
    net = random_network(np.random.default_rng(0), 4, (3,) * 120)
    whole = net.sample_codes(30, 0)
    codes = np.where(np.random.default_rng(0).random(whole.shape) < 0.05, 3, whole)
    found = net.infer(codes, range(120))
    assert not found.errors.any()
    few = (codes == 3).sum(axis=0) <= 7
    due = model.sum_completions(net.log_prob_of_codes, net.schema.sizes, codes[:, few], np.r_[:120])
    assert found.beliefs[:, few] == pytest.approx(due.beliefs, abs=1e-12)


def test_explaining_away_has_the_textbooks_numbers():
    net = textbook_network("burglary")
    calls = dict.fromkeys(net.schema.columns[3:], "yes")
    assert net.query("burglary", calls)["yes"] == pytest.approx(0.284172, abs=1e-6)
    assert net.query("burglary", calls).attrs["error"] == 0
    assert net.query(given=calls).keys() == set(net.schema.columns)
    rows = net.sample(20_000, seed=0, given=calls)
    assert (rows[list(calls)] == "yes").all().all()
    assert (rows["burglary"] == "yes").mean() == pytest.approx(0.284, abs=0.01)
    assert net.sample(0, given=calls).shape == (0, 5)


@pytest.fixture(scope="module")
def measured():
    size = np.random.default_rng(0).normal(10, 2, 400)
    table = pd.DataFrame({"Body size": size, "kind": np.where(size > 10, "big", "small")})
    return learn_network(table.assign(legs=np.where(size > 10, 4, 2)))


def test_evidence_on_a_measurement_is_a_number(measured):
    assert measured.query("kind", {"body_size": 14.2}).idxmax() == "big"
    assert measured.query("kind", pd.Series({"Body size": 3, "legs": None})).idxmax() == "small"


def test_predictions_keep_the_index_and_ignore_the_columns_own_cells(measured):
    rows = pd.DataFrame({"kind": ["small", "odd"], "Body size": [15.0, 5.0]}, index=["x", "x"])
    assert measured.predict(rows, "kind").tolist() == ["big", "small"]
    chances = measured.predict_proba(rows, "kind")
    assert chances.index.equals(rows.index)
    assert chances.iloc[0].tolist() == pytest.approx(measured.query("kind", {"Body size": 15}))
    assert measured.predict_proba(rows[["kind"]], "kind").iloc[1].tolist() == pytest.approx(
        measured.query("kind")
    )
    assert measured.predict(rows.iloc[:0], "kind").empty


def test_filling_changes_only_the_blanks(measured):
    rows = pd.DataFrame(
        {
            "id": ["a", None, "c"],
            "legs": pd.array([None, 2, 4], "Int64"),
            "Kind": pd.Categorical(["BIG", "?", None]),
            "Body size": [13.25, 6.5, np.nan],
        },
        index=[7, 7, 1],
    )
    before, filled = rows.copy(), measured.impute(rows)
    pd.testing.assert_frame_equal(rows, before)
    pd.testing.assert_series_equal(filled["id"], rows["id"])
    assert filled["legs"].tolist() == [4, 2, 4]
    assert filled["legs"].dtype == "Int64"
    assert filled["Kind"].tolist() == ["BIG", "small", "big"]
    assert filled["Body size"].tolist()[:2] == [13.25, 6.5]
    assert filled["Body size"].iloc[2] in measured.schema.states[0][2:]
    pd.testing.assert_frame_equal(measured.impute(filled), filled)


@pytest.mark.parametrize("slip", ["bodysize", "Body-size", "Body szie", "Bdy size", "Bodý size"])
def test_a_misspelt_column_is_not_summed_out(measured, slip):
    rows = pd.DataFrame({"id": [1], slip: [15.0], "legs": [2]})
    for ask in measured.log_prob, measured.impute, lambda rows: measured.predict(rows, "kind"):
        with pytest.raises(InputError, match=f"{slip!r}, and lack the model's 'Body size'"):
            ask(rows)
    # It does no harm beside the right column, or in place of the one that is predicted.
    both, without = rows.assign(**{"Body size": 3.0}), rows.drop(columns=slip)
    assert measured.log_prob(both) == measured.log_prob(both.drop(columns=slip))
    assert measured.predict(rows, "Body size").equals(measured.predict(without, "Body size"))


@pytest.mark.parametrize(
    ("absent", "extra"),
    [("Q1", "Q2"), ("item 1", "item 11"), ("part a", "part b"), ("a", "b"), (1, 2), ("$", "%")],
)
def test_an_absent_columns_sibling_is_no_slip(absent, extra):
    net = BayesNet.from_tables({absent: [0, 1], "z": [0, 1]}, {}, {absent: [1, 0], "z": [0.4, 0.6]})
    assert np.exp(net.log_prob({extra: 1, "z": 1})) == pytest.approx([0.6])


def test_bad_questions_are_refused_by_name(measured):
    with pytest.raises(InputError, match=r"no column 'knid'.*'kind'"):
        measured.query("knid")
    with pytest.raises(InputError, match=r"'kind' has no state 'huge'.*'big'"):
        measured.query(given={"kind": "huge"})
    with pytest.raises(InputError, match=r"'Body size' has no state 'tall'. Give a number"):
        measured.sample(1, given={"Body size": "tall"})
    with pytest.raises(InputError, match="has no state"):
        measured.query(given={"kind": ["big"]})
    with pytest.raises(InputError, match="given must map"):
        measured.query(given="kind")


def test_impossible_evidence_is_named_without_the_bystanders():
    copy = BayesNet.from_tables(
        dict.fromkeys("abcd", "ny"),
        {"b": "a"},
        {"a": [0.5, 0.5], "b": np.eye(2), "c": [0.5, 0.5], "d": [0.5, 0.5]},
    )
    clash = {"a": "y", "c": "y", "b": "n"}
    for ask in (copy.query, lambda given: copy.sample(1, given=given)):
        with pytest.raises(InputError, match="gives 'a' = 'y' with 'b' = 'n' no chance"):
            ask(given=clash)
    rows = pd.DataFrame([{"a": "y", "b": "y", "c": "y", "d": "y"}, clash])
    for ask in (copy.impute, lambda rows: copy.predict(rows, "d")):
        with pytest.raises(InputError, match="Row 2 is impossible"):
            ask(rows)
    assert copy.log_prob(rows).tolist() == [pytest.approx(np.log(1 / 8)), -np.inf]
