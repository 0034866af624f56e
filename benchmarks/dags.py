"""DAGs of any width beside pyAgrum's structure learners, and how far their edges can be trusted."""

import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyagrum as gum
from scipy.stats import gmean

from hedgerow.core import (
    BayesNet,
    Dags,
    generate_network,
    kl_divergence,
    learn_network,
    propose_skeleton,
    read_bif,
    structure_distance,
)

from .dag_truths import (
    HARD_NETWORKS,
    SMALL_NETWORKS,
    from_pyagrum,
    independent_columns,
    random_pyagrum,
)
from .harness import Table, cpu_timed

ROWS, SEEDS, NULL_RUNS = 5000, range(3), 20
PEERS = ("hill climbing", "tabu search", "MIIC")
SURE = 0.95
METHOD = (
    f"`learn_network(rows, Dags())` on {ROWS:,} rows and {len(SEEDS)} seeds, beside the best "
    "for each figure of pyAgrum's hill climbing and tabu search (BDeu) and MIIC, with add-½ "
    "tables. KL is a mean, and its ratios are joined by their geometric mean. Structure "
    f"distance is a total. Edges and forced arrows are those above {SURE}. "
    "Times are CPU times."
)
AS_ABOVE = "Measured in the same way."


def _peer(rows: pd.DataFrame, method: str) -> tuple[BayesNet, float]:
    """The time leaves out reading the file and fitting the tables."""
    template = gum.BayesNet()
    for name in rows:
        template.add(gum.RangeVariable(name, name, 0, len(rows[name].cat.categories) - 1))
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/rows.csv"
        rows.apply(lambda column: column.cat.codes).to_csv(path, index=False)
        learner, fitter = gum.BNLearner(path, template), gum.BNLearner(path, template)
    learner.setNumberOfThreads(1)
    if method == "MIIC":
        learner.useMIIC()
    else:
        tabu = method == "tabu search"
        (learner.useLocalSearchWithTabuList if tabu else learner.useGreedyHillClimbing)()
        learner.useScoreBDeu()
    dag, took = cpu_timed(learner.learnDAG)
    fitter.useSmoothingPrior(0.5)
    states = {name: list(rows[name].cat.categories) for name in rows}
    return from_pyagrum(fitter.learnParameters(dag), states), took


def _trial(truth: BayesNet, seed: int) -> dict[str, float]:
    rows = truth.sample(ROWS, seed)
    fits = {"ours": cpu_timed(partial(learn_network, rows, Dags(), seed=seed))}
    fits |= {method: _peer(rows, method) for method in PEERS}
    result = {}
    for name, (model, took) in fits.items():
        result[f"{name} kl"] = kl_divergence(truth, model).value
        result[f"{name} distance"], result[f"{name} s"] = structure_distance(truth, model), took
    model = fits["ours"][0]
    found, real = model.arrows(), truth.arrows()
    edges, forced = np.triu(found.either_way > SURE), found.forced > SURE
    return result | {
        "edges": edges.sum(),
        "true edges": real.either_way[edges].sum(),
        "arrows": forced.sum(),
        "true arrows": real.present[forced].sum(),
        "agree": getattr(model, "chains_agree", True),
    }


def _comparison(
    title: str, method: str, truths: dict[str, Callable[[int], BayesNet]], apart: int = 0
) -> Table:
    """The last `apart` networks are reported, but left out of the summary."""
    trials = [
        pd.DataFrame([_trial(make(seed), seed) for seed in SEEDS]) for make in truths.values()
    ]
    sums = pd.DataFrame([each.sum() for each in trials], index=list(truths))
    for figure in ("kl", "distance"):
        sums[f"best {figure}"] = sums[[f"{peer} {figure}" for peer in PEERS]].min(axis=1)
    sums["kl ratio"], sums["time ratio"] = (
        sums["ours kl"] / sums["best kl"],
        sums["ours s"] / sums["MIIC s"],
    )

    def shares(row: pd.Series) -> list[str]:
        return [f"{row[f'true {kind}']:.0f}/{row[kind]:.0f}" for kind in ("edges", "arrows")]

    def line(name: str, row: pd.Series) -> list[object]:
        kls = [row[f"{who} kl"] / len(SEEDS) for who in ("ours", "hill climbing", "best")]
        distances = f"{row['ours distance']:.0f}/{row['best distance']:.0f}"
        times = row["ours s"] / len(SEEDS), row["time ratio"]
        return [name, *kls, row["kl ratio"], distances, *shares(row), *times, int(row["agree"])]

    lines = [line(name, row) for name, row in sums.iterrows()]
    main = sums.iloc[: len(sums) - apart]
    total = main.sum()
    distance = total["ours distance"] / total["best distance"]
    summary = ["**together**", "", "", "", gmean(main["kl ratio"]), distance, *shares(total)]
    lines.insert(len(main), [*summary, "", "", ""])
    return Table(
        title,
        method,
        [
            *("network", "KL", "hill climbing's", "best peer's", "ratio", "distance / best peer's"),
            *("true edges", "true arrows", "s", "× MIIC's time", "chains agree"),
        ],
        lines,
    )


def _invented_edges() -> Table:
    def sure(structures: tuple[Dags, ...], table: pd.DataFrame) -> bool:
        return bool(learn_network(table, *structures).arrows().either_way.max() > 0.9)

    def proposed(table: pd.DataFrame) -> bool:
        return bool(propose_skeleton(table).edges)

    checks = partial(sure, ()), partial(sure, (Dags(),)), proposed
    lines = []
    for columns, rows in [(7, 300), (7, 5000), (24, 1000), (60, 5000)]:
        tables = [independent_columns(columns, rows, seed) for seed in range(NULL_RUNS)]
        lines.append([columns, rows, *(sum(map(check, tables)) for check in checks)])
    return Table(
        "Edges among independent columns",
        f"Runs of {NULL_RUNS} with any edge above 0.9, or any edge at all in a skeleton. Columns "
        "have 2 to 20 states, and three in eight are flags that are set in 1% or 3% of the rows.",
        ["columns", "rows", "forests", "DAGs", "proposed skeleton"],
        lines,
    )


def _growth() -> Table:
    sizes = [(50, ROWS), (50, 10 * ROWS), (500, ROWS)]
    jobs = [("DAGs", random_pyagrum(columns, 0), rows, (Dags(),)) for columns, rows in sizes]
    jobs.append(("forests", generate_network("random tree", 2000), 1000, ()))
    lines = []
    for name, truth, rows, structures in jobs:
        with ThreadPoolExecutor(1) as here:
            job = partial(learn_network, truth.sample(rows), *structures, executor=here)
            model, took = cpu_timed(job)
        lines.append([name, len(truth.tables), rows, took, cpu_timed(model.edge_table)[1]])
    return Table(
        "Wide and long tables",
        "CPU seconds on one core, with the defaults, on random networks.",
        ["class", "columns", "rows", "learning, s", "edge table, s"],
        lines,
    )


def _standard(folder: Path, name: str, seed: int) -> BayesNet:
    return read_bif(folder / "bif" / f"{name}.bif")


def standard_networks(data: Path) -> Table:
    truths = {name: partial(_standard, data, name) for name in ("child", "insurance", "alarm")}
    truths["random, 100 nodes"] = partial(random_pyagrum, 100)
    truths["sachs"] = partial(_standard, data, "sachs")
    return _comparison("DAGs beside pyAgrum", METHOD, truths, apart=1)


def report(data: Path | None) -> Iterator[Table]:
    if data:
        yield standard_networks(data)
    yield _comparison("DAGs on harder networks", AS_ABOVE, HARD_NETWORKS)
    yield _comparison("DAGs on small networks", AS_ABOVE, SMALL_NETWORKS)
    yield _invented_edges()
    yield _growth()
