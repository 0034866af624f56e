"""Other density estimators for binary tables. Each takes training rows and returns a scorer."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from scipy.special import logsumexp

Scorer = Callable[[np.ndarray], np.ndarray]  # rows → their log-probabilities
TREES, MOST_STEPS, TOLERANCE, PSEUDOCOUNT = 16, 50, 0.005, 0.5


def learn_spn(rows: np.ndarray) -> Scorer:
    """deeprob-kit's LearnSPN, with k-means, G-tests and Chow-Liu trees for leaves."""
    from deeprob.spn.algorithms.inference import log_likelihood
    from deeprob.spn.learning.learnspn import learn_spn
    from deeprob.spn.structure.leaf import Bernoulli

    size = rows.shape[1]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        root = learn_spn(
            rows.astype(np.float32),
            [Bernoulli] * size,
            [[0, 1]] * size,
            learn_leaf="binary-clt",
            split_cols="gvs",
            learn_leaf_kwargs={"to_pc": False, "alpha": PSEUDOCOUNT},
            min_rows_slice=512,
            random_state=0,
            verbose=False,
        )
    return lambda test: log_likelihood(root, test.astype(np.float32)).ravel()


def em_trees(rows: np.ndarray) -> Scorer:
    """A mixture of Chow-Liu trees by EM (Meilă and Jordan, 2000), from random responsibilities."""
    ones = rows.astype(np.float32)
    shares, before = np.random.default_rng(0).dirichlet(np.ones(TREES), len(rows)).T, -np.inf
    for _ in range(MOST_STEPS):
        trees = [_weighted_tree(ones, weights.astype(np.float32)) for weights in shares]
        log_weights = np.log(shares.mean(axis=1))[:, None]
        joint = log_weights + [tree(ones) for tree in trees]
        totals = logsumexp(joint, axis=0)
        # Shares too small for single precision would slow its arithmetic many times.
        shares = np.exp(joint - totals).clip(1e-12)
        if totals.mean() - before < TOLERANCE:
            break
        before = totals.mean()
    return lambda test: logsumexp(log_weights + [tree(test.astype("f4")) for tree in trees], axis=0)


def _weighted_tree(ones: np.ndarray, weights: np.ndarray) -> Scorer:
    scaled = ones * np.sqrt(weights)[:, None]
    both = (scaled.T @ scaled).astype(float)
    alone = both.diagonal()
    neither = weights.sum() - alone[:, None] - alone + both
    joint = np.array([[neither, alone - both], [alone[:, None] - both, both]]).clip(0) + PSEUDOCOUNT
    joint /= joint.sum(axis=(0, 1))
    given = joint / joint.sum(axis=1, keepdims=True)
    information = (joint * np.log(given / joint.sum(axis=0))).sum(axis=(0, 1))
    tree = minimum_spanning_tree(np.triu(-1 - information, 1))
    parents = breadth_first_order(tree, 0, directed=False)[1].clip(0)
    logs = np.log(given[:, :, parents, np.arange(len(parents))])
    logs[:, :, 0] = np.log(joint[:, :, 0, 0].sum(axis=0))
    linear = logs[0, 1] - logs[0, 0]
    products = (logs[1, 1] - logs[1, 0] - linear).astype(np.float32)
    np.add.at(linear, parents, logs[1, 0] - logs[0, 0])
    linear = linear.astype(np.float32)
    return lambda x: logs[0, 0].sum() + x @ linear + (x.take(parents, axis=1) * x) @ products
