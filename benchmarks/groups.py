"""Small tables, predicting each column, and the recovery of known groups, all with "auto"."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score

from hedgerow.core import example_path, generate_groups, learn_network, read_table, split_rows
from hedgerow.core.networks.groups.generators import labelled_codes

from .harness import Table, cpu_timed

SPLITS = {"house_votes_1984": 3, "zoo": 3, "penguins": 3, "titanic": 3, "mushroom": 1}
CLASSIFIERS = {
    "logistic regression": [LogisticRegression(C=c, max_iter=1000) for c in (0.3, 3, 30)],
    "random forest": [RandomForestClassifier(min_samples_leaf=m, random_state=0) for m in (1, 4)],
}
# k, rows, and the other settings of `generate_groups`.
GENERATED: list[tuple[int, int, dict[str, Any]]] = [
    (1, 2000, {}),
    (2, 1000, {}),
    (3, 500, {}),
    (3, 2000, {}),
    (3, 3000, {"separation": 0.0}),
    (4, 4000, {"variables": 20, "states": 2}),
    (6, 4000, {"states": 4}),
    (10, 8000, {"variables": 20}),
    (2, 400, {"variables": 30, "separation": 0.3}),
    (2, 6000, {"variables": 8, "states": 5, "separation": 0.0}),
    (4, 1200, {"variables": 15, "strength": 0.3}),
    (5, 2500, {"variables": 80, "states": 2, "separation": 0.25}),
    (7, 3000, {"variables": 25, "states": 4, "strength": 0.8}),
    (12, 6000, {"variables": 40, "states": 2}),
]


def _auto(table: pd.DataFrame) -> tuple[Any, float]:
    with ThreadPoolExecutor(1) as one_core:
        return cpu_timed(lambda: learn_network(table, "auto", executor=one_core))


@cache
def _fits(path: Path) -> list[tuple[pd.DataFrame, pd.DataFrame, Any, float]]:
    splits = [split_rows(read_table(path), seed=seed) for seed in range(SPLITS[path.stem])]
    return [(train, test, *_auto(train)) for train, test in splits]


def _against_forests(path: Path) -> list[Any]:
    fits = _fits(path)
    gains = [m.log_prob(test) - m.models["forests"].log_prob(test) for _, test, m, _ in fits]
    error = np.concatenate(gains).std() / np.sqrt(len(gains[0]))
    took = float(np.mean([took for *_, took in fits]))
    return [path.stem, f"{np.mean(gains):+.3f}", f"{error:.3f}", took]


def _log_loss(chances: np.ndarray, cells: pd.Series) -> float:
    codes = cells.cat.codes.to_numpy()
    return float(-np.log(chances[codes >= 0, codes[codes >= 0]]).mean())


def _classifier_loss(
    classifier: Any, train: pd.DataFrame, test: pd.DataFrame, column: str
) -> float:
    train = train[train[column].notna()]
    seen, asked = (pd.get_dummies(rows.drop(columns=column)).to_numpy() for rows in (train, test))
    labels, states = train[column].cat.codes, len(train[column].cat.categories)
    chances = np.zeros((len(test), states))
    if labels.nunique() == 1:
        chances[:, labels.iloc[0]] = 1
    else:
        chances[:, np.unique(labels)] = classifier.fit(seen, labels).predict_proba(asked)
    return _log_loss((len(train) * chances + 1 / states) / (len(train) + 1), test[column])


def _column_losses(path: Path) -> list[float]:
    cases = [
        (train, test, model, column) for train, test, model, _ in _fits(path) for column in test
    ]
    ours = [
        _log_loss(model.predict_proba(test, column).to_numpy(), test[column])
        for _, test, model, column in cases
    ]
    theirs = [
        min(
            np.mean(
                [_classifier_loss(each, train, test, column) for train, test, _, column in cases]
            )
            for each in settings
        )
        for settings in CLASSIFIERS.values()
    ]
    return [np.mean(ours), *theirs]


def _predictions(paths: list[Path]) -> Iterator[list[str]]:
    losses = []
    for path in paths:
        losses.append(_column_losses(path))
        yield [path.stem, *(f"{loss:.4f}" for loss in losses[-1])]
    yield ["mean", *(f"{loss:.4f}" for loss in np.mean(losses, axis=0))]


def _taught(truth: Any, table: pd.DataFrame, seed: int) -> np.ndarray:
    """Each row's likeliest group, by forests fitted to as many other rows whose groups are told."""
    codes, labels = labelled_codes(truth, len(table), 1000 + seed)
    groups = [truth.schema.decode(codes[:, labels == group]) for group in range(truth.k)]
    return np.argmax([learn_network(own).log_prob(table) + np.log(len(own)) for own in groups], 0)


def _recovery(seed: int, k: int, rows: int, settings: dict[str, Any]) -> list[Any]:
    truth = generate_groups(k, seed=100 + seed, **settings)
    codes, labels = labelled_codes(truth, rows, seed)
    table = truth.schema.decode(codes)
    model, took = _auto(table)
    scores = [
        adjusted_rand_score(labels, m.memberships(table).idxmax(axis=1)) for m in (model, truth)
    ]
    scores.append(adjusted_rand_score(labels, _taught(truth, table, seed)))
    named = ", ".join(f"{name} {value}" for name, value in settings.items())
    return [k, rows, named, model.k, *(f"{score:.3f}" for score in scores), took]


def report(data: Path | None) -> Iterator[Table]:
    yield Table(
        "Known groups",
        '"auto" on rows from `generate_groups`: 12 columns of 3 states unless stated. The adjusted '
        "Rand index (ARI) compares each row's likeliest group with its true one. The last ARI is "
        "of a forest for each group, fitted to as many other rows with their true groups given: "
        "what that many rows allow. CPU times.",
        [
            "true k",
            "rows",
            "settings",
            "k found",
            "ARI",
            "the true model's ARI",
            "with groups given",
            "s",
        ],
        (_recovery(seed, *case) for seed, case in enumerate(GENERATED)),
    )
    if not data:
        return
    paths = [
        data / "tables" / f"{name}.csv" if name in ("zoo", "mushroom") else example_path(name)
        for name in SPLITS
    ]
    yield Table(
        "Small tables",
        "Test log-likelihood in nats a row, with a fifth of the rows held out: the mean of three "
        "splits (one for mushroom), and the standard error of one. CPU times.",
        ["table", "auto − forests", "standard error", "auto's time, s"],
        map(_against_forests, paths),
    )
    yield Table(
        "Predicting each column from the rest",
        "Log loss on the same splits, averaged over the columns; lower is better. One model "
        "answers for every column. scikit-learn's classifiers are fitted for each column on the "
        "others' indicators, smoothed by one row, and given the best on each table's test rows of "
        "C = 0.3, 3 and 30, or of leaves of 1 and 4 rows.",
        ["table", "auto", *CLASSIFIERS],
        _predictions(paths),
    )
