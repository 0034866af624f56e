"""The model that is asked: a given one, or one learned from a table, at first quickly."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hedgerow.core import Forests, InputError, learn_network, split_rows, textbook_network
from hedgerow.core.arrays import Floats
from hedgerow.core.callers import Abandoned, Audience, working_for
from hedgerow.core.errors import arguments
from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.experiments.script import Script
from hedgerow.core.networks.distribution import Distribution
from hedgerow.core.networks.edges import Arrows
from hedgerow.core.networks.folds import FOLDS
from hedgerow.core.networks.tuning import FIRST_TABLES
from hedgerow.core.words import counted
from hedgerow.core.workers import Progress
from hedgerow.viz.cache import cached

TEXTBOOK = {"burglary": "The burglary network", "asia": "The Asia network"}
THREAD = "refinement"
MOST_ROWS, MOST_HELD_OUT, DRAWN_ROWS = 50_000, 2000, 2000
MOST_TUNED_ROWS = 5000  # Past this the prior hardly counts, so a first answer does not tune it.


@dataclass(frozen=True, eq=False)
class Subject:
    """A model, with the script that makes it. If it was learned: from what, and how."""

    model: Distribution
    name: str  # of the network, or of the data
    script: Script | None = None
    data: Dataset | None = None
    structures: Any = None
    notes: tuple[str, ...] = ()

    @cached_property
    def priors(self) -> list[Floats]:
        sizes = self.model.schema.sizes
        beliefs = self.model.infer(sizes[:, None], np.arange(len(sizes))).beliefs[:, 0]
        return np.split(beliefs, sizes.cumsum()[:-1])

    @cached_property
    def arrows(self) -> Arrows:
        return self.model.arrows()


@cached
def textbook_subject(name: str) -> Subject:
    script = Script()
    return Subject(script.let("model", textbook_network, name), TEXTBOOK[name], script)


@cached
def uploaded_subject(file: Dataset) -> Subject:
    return Subject(file.value, file.name, file.script("model"))


@cached
def quick_subject(data: Dataset) -> Subject:
    if len(data.value) > MOST_TUNED_ROWS:
        return _learned(data, Forests(), tables=FIRST_TABLES, eta=1.0)
    return _learned(data, Forests())


class Refinement:
    """Every class of model, weighed in a thread of its own, so that clicks don't start it anew."""

    def __init__(self, data: Dataset) -> None:
        self.result: Future[Subject] = Future()
        self.done, self.running = 0.0, False
        self._data, self._audience, self._lock = data, Audience(), threading.Lock()

    def want(self) -> None:
        """It stops when nobody who wanted it is left, and starts again for the next who does."""
        with self._lock:
            if self.result.done():
                return
            self._audience.join()
            if not self.running:
                self.running = True
                threading.Thread(target=self._learn, name=THREAD, daemon=True).start()

    def _learn(self) -> None:
        try:
            with working_for(self._audience.caller):
                self.result.set_result(_learned(self._data, "auto", self._report))
        except Abandoned:
            self.done = 0.0
        except Exception as error:  # The page raises it, when it asks for the result.
            self.result.set_exception(error)
        self.running = False

    def _report(self, done: float, _: str) -> None:
        self.done = done


@cached
def refinement(data: Dataset) -> Refinement:
    return Refinement(data)


def _learned(
    data: Dataset, structures: Any, progress: Progress | None = None, **given: Any
) -> Subject:
    script, rows = data.script("table"), data.value
    source = counted(len(rows), "row")
    if len(rows) > MOST_ROWS:
        rows = script.let("table, _", split_rows, rows, 1)[0]  # shuffled, with the whole's bins
        rows = script.let("table", rows.head, MOST_ROWS)
        source = f"{MOST_ROWS:,} of the {source}"
    model = learn_network(rows, structures, progress=progress, **given)
    spelled = filter(None, ["table", repr(structures), arguments(given)])
    script.define("model", model, f"learn_network({', '.join(spelled)})")
    return Subject(
        model, data.name, script, data, structures, (f"Learned from {source}{_how(model)}.",)
    )


def _how(model: Any) -> str:
    if not hasattr(model, "comparison"):
        return ": a first answer, by forests"
    weights = model.comparison["weight"].sort_values(ascending=False)
    kept = weights[weights > 0]
    parts = [f"{name} ({weight:.0%})" if len(kept) > 1 else name for name, weight in kept.items()]
    return ", by " + " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


@dataclass(frozen=True, eq=False)
class Trial:
    """A model, and rows that it has never seen."""

    model: Distribution
    rows: pd.DataFrame
    about: str


@cached
def trial_of(subject: Subject) -> Trial:
    """A learned model is learned again, without some rows. A given one draws its own."""
    if subject.data is None:
        rows = subject.model.sample(DRAWN_ROWS, seed=1)
        return Trial(subject.model, rows, f"{DRAWN_ROWS:,} rows drawn from the model")
    train, test = split_rows(subject.data.value, MOST_HELD_OUT)
    if test.empty:
        raise InputError("The table has too few rows to hold any out. Give at least five.")
    structures = subject.structures if len(train) >= FOLDS else Forests()
    model = learn_network(train.iloc[:MOST_ROWS], structures)
    return Trial(model, test, counted(len(test), "held-out row"))
