"""The Claims page's measurements, each with the code that repeats it."""

import inspect
from dataclasses import dataclass
from types import ModuleType

import pandas as pd

from hedgerow.core import BayesNet, generate_network
from hedgerow.core.experiments.script import Script
from hedgerow.core.workers import movable
from hedgerow.viz.cache import cached
from hedgerow.viz.claims import listing, outputs, rows

# By states: up to where the table has a few thousand cells, over which KL is summed exactly.
VARIABLES = {2: (2, 4, 6, 8, 10, 12), 3: (2, 3, 4, 5, 6, 7), 4: (2, 3, 4, 5, 6)}
FEWEST_NODES, MOST_LISTED, MOST_NODES = 3, 8, 20


@dataclass(frozen=True, eq=False)
class RowsStudy:
    states: int
    kls: list[tuple[pd.Series, pd.Series]]  # the table's and the trees', for each size
    needed: pd.DataFrame  # by variables: "full table" and "trees"
    script: Script


@dataclass(frozen=True, eq=False)
class OutputsStudy:
    truth: BayesNet
    kls: pd.DataFrame  # by rows: a column an output
    script: Script


@dataclass(frozen=True, eq=False)
class ListingStudy:
    sums: pd.DataFrame  # by nodes; the listing's columns are blank where it would take too long
    script: Script


def _script_of(module: ModuleType) -> Script:
    """Begins with the module's own source, so that the code is what ran."""
    script, lines = Script(), inspect.getsource(module).splitlines()[2:]
    script.add(*(line for line in lines if not line.startswith("from hedgerow")), "", "")
    return script


@cached
def rows_study(states: int, seed: int) -> RowsStudy:
    script, sizes = _script_of(rows), VARIABLES[states]
    mean_kls = movable(rows.mean_kls)
    kls = [mean_kls(size, states, seed) for size in sizes[:-1]]
    kls.append(script.let("table, trees", mean_kls, sizes[-1], states, seed=seed))
    script.print("rows_needed(table)", ",.0f")
    script.print("rows_needed(trees)", ",.0f")
    needed = [map(rows.rows_needed, pair) for pair in kls]
    table = pd.DataFrame(needed, pd.Index(sizes, name="variables"), ["full table", "trees"])
    return RowsStudy(states, kls, table, script)


@cached
def outputs_study(variables: int, seed: int) -> OutputsStudy:
    script, shape = _script_of(outputs), ("random tree", variables, 2, rows.STRENGTH)
    truth = script.let("truth", generate_network, *shape, seed=seed)
    kls = script.let("kls", movable(outputs.output_kls), truth, seed=seed)
    for column in range(kls.shape[1]):
        script.print(f"kls.iloc[-1, {column}]", ".2g")
    return OutputsStudy(truth, kls, script)


@cached
def listing_study(seed: int) -> ListingStudy:
    sums = {}
    for size in range(FEWEST_NODES, MOST_NODES + 1):
        weights, methods = listing.random_weights(size, seed), {}
        if size <= MOST_LISTED:
            methods["listing"] = listing.by_listing
        methods["determinant"] = listing.by_determinant
        sums[size] = {"trees": float(size ** (size - 2))}
        for name, method in methods.items():
            found = listing.timed(method, weights)
            sums[size][f"sum by {name}"], sums[size][f"seconds by {name}"] = found
    script = _script_of(listing)
    script.let("weights", listing.random_weights, MOST_LISTED, seed=seed)
    script.add("times = timed(by_listing, weights)[1], timed(by_determinant, weights)[1]")
    script.print("by_listing(weights)", ",.4f")
    script.print("by_determinant(weights)", ",.4f")
    return ListingStudy(pd.DataFrame(sums).T.rename_axis("nodes"), script)
