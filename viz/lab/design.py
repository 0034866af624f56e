"""A sweep as the Lab's controls describe it: its arguments, its code, and links to its settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from hedgerow.core.experiments.trials import TRIALS
from hedgerow.core.mixtures.simplex.generators import SLICE_SHAPES
from hedgerow.ui.lab_learners import LEARNERS, Learner, Measure
from hedgerow.ui.lab_settings import Setting
from hedgerow.ui.shell.links import as_link
from hedgerow.ui.uploads.picker import Picked
from hedgerow.viz.cache import cached
from hedgerow.viz.coins import study as coin_study
from hedgerow.viz.networks.study import ROUNDS, picked_rows

TRIANGLE = {"a": 0.52, "b": 0.17, "c": 0.31}


@dataclass(frozen=True, eq=False)
class Data:
    value: Any
    key: str
    source: list[str]  # code that defines `table`
    notes: tuple[str, ...] = ()

    @cached_property
    def states(self) -> float:
        """Of a table's columns, on geometric average."""
        return float(np.exp(np.log(self.value.nunique(dropna=False)).mean()))


@cached
def usable_data(picked: Picked, most_columns: int | None) -> Data:
    """A network learner gets the columns that its own page uses."""
    if not most_columns:
        return Data(picked.data, picked.key, [f"table = {picked.code}"])
    rows = picked_rows(picked, most_columns, judged=1, seed=0)
    return Data(picked.data[rows.train.columns], picked.key, rows.source[:-1], rows.notes)


@dataclass(frozen=True, eq=False)
class Design:
    trial: str
    data: Data | None
    settings: Mapping[str, Setting]
    vary: Mapping[str, tuple[Any, ...]]
    fixed: Mapping[str, Any]  # as the learner's page names them
    seeds: range
    measure: Measure
    origin: Mapping[str, str]  # the settings that choose the same data on that page

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.trial]

    @cached_property
    def cells(self) -> list[dict[str, Any]]:
        """The varied settings' combinations, in the order of the results."""
        return [dict(zip(self.vary, each, strict=True)) for each in product(*self.vary.values())]

    def arguments(self) -> dict[str, tuple[Any, str]]:
        """The fixed arguments of `sweep`, each with its code."""
        fixed, special = dict(self.fixed), {}
        if self.data:
            special["data"] = self.data.value, "table"
        elif self.trial == "coins":
            parts = coin_study.TRUTHS[fixed.pop("truth")]
            special["truth"] = (
                coin_study.truth_of(*parts),
                coin_study.Generated(*parts, 1, 1).code(),
            )
        elif self.trial == "slice":
            fixed["dimension"] = SLICE_SHAPES[fixed["truth"]]
        elif self.trial == "experts":
            bias = fixed.get("bias", 0.5)
            coin = round(1 - bias, 12), bias
            fixed["truth"] = coin if fixed["states"] == 2 else tuple(TRIANGLE.values())
        if self.learner.most_columns:
            fixed["judged"] = self._judged()
        known = TRIALS[self.trial].settings(on_data=bool(self.data))
        return special | {name: (x, repr(x)) for name, x in fixed.items() if name in known}

    def _judged(self) -> int:
        """Fewer rows judge a wide table, as each costs a sum over all the structures."""
        if self.data:
            size = self.data.value.shape[1]
        else:
            size = max(self.vary.get("variables") or [self.fixed["variables"]])
        return int(np.clip(1_000_000 // size**2, 200, 2000))

    def code(self) -> list[str]:
        """Lines that define `results`."""
        vary = {name: list(values) for name, values in self.vary.items()}
        fixed = [f"    {name}={code}," for name, (_, code) in self.arguments().items()]
        head = ["results = sweep(", f"    {self.trial!r},", f"    {vary},"]
        source = self.data.source if self.data else []
        return [*source, *head, f"    seeds={self.seeds},", *fixed, ")"]

    def link(self, cell: Mapping[str, Any]) -> dict[str, str]:
        """One cell of the sweep, at its first seed, as the settings of the learner's page."""
        chosen = {**self.fixed, **cell}
        values = {name: [value] for name, value in chosen.items()}
        link = {name: x for name, x in chosen.items() if self.settings[name].applies(values)}
        if self.data and self.trial == "experts":
            link["rounds"] = max(link["rounds"], ROUNDS[0])
        elif self.data:
            link.pop("rounds", None)  # those pages learn from all the rows
        if self.trial == "dags" and not self.data and link["max_parents"] < link["true_parents"]:
            link["skeleton"] = "proposed"
        if self.trial == "slice" and self.data:
            link["model"] = "slice"
        return {**self.origin, **as_link(link), "seed": str(self.seeds[0])}
