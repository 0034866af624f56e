"""The learners of a mixture of coins."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats, seeded
from ...data.examples import example_path
from ...errors import InputError, check_choice
from ...mixtures import Mixture, transport_distance
from ...mixtures.coins import coin_truth, learn_coins, toss_coins
from ...mixtures.coins.learn import CoinFit
from ...mixtures.coins.snapshots import Snapshots, check_snapshots
from ...mixtures.typed import read_mixture
from ...words import counted
from ..dataset import Dataset
from ..script import Script
from ..settings import Measure, Series, Setting, Settings, held_out_loss

Parts = list[tuple[float, ...]]

# Each name's spikes and Beta distributions, as `coin_truth` takes them.
TRUTHS: dict[str, tuple[Parts, Parts]] = {
    "a hill and a spike": ([(0.8, 0.3)], [(4, 8, 0.7)]),
    "two coins": ([(0.3, 0.6), (0.7, 0.4)], []),
    "three coins": ([(0.15, 0.3), (0.5, 0.45), (0.85, 0.25)], []),
    "five coins": ([(0.1, 0.15), (0.3, 0.25), (0.5, 0.2), (0.7, 0.25), (0.9, 0.15)], []),
    "one hill": ([], [(2, 5, 1)]),
    "two hills": ([], [(8, 24, 0.55), (21, 8, 0.45)]),
    "uniform": ([], [(1, 1, 1)]),
    "a valley": ([], [(0.5, 0.5, 1)]),
}
OWN = "your own"
METHODS = {
    "auto": "Auto",
    "plugin": "Plug-in",
    "moments": "Moments",
    "spikes": "k spikes",
    "npmle": "NPMLE",
}
TOSSES = 1, 2, 3, 4, 5, 7, 9, 10, 15, 20, 30, 50, 100, 300, 1000
COINS = tuple(10**power for power in range(1, 10))
HELD_OUT = 0.2
BATTING = "batting_1970"
DESIGNED: dict[str, Any] = {"on": "generated", "offered": "page", "needs": {"truth": [OWN]}}
SIZE: dict[str, Any] = {"on": "generated", "log": True, "size": True}
DISTANCE = Measure(
    "Wasserstein distance", "Wasserstein distance to the truth", [Series("tran")], form=".2g"
)
MOST_DRAWN_EXACTLY = 10**9  # coins: NumPy's limit for drawing without replacement
HOLD_OUT = Setting("Hold out a fifth", True, on="data", offered="page", on_page=False)


@dataclass(frozen=True, eq=False)
class CoinProblem:
    """Coins to learn from, with their truth, or coins held out, or neither."""

    train: Snapshots
    truth: Mixture | None
    test: Snapshots | None
    about: str  # a sentence that names the data
    script: Script  # defines `heads`, `tosses` and `counts`, and any `truth`
    given: pd.DataFrame | None = None  # the user's rows, on their names
    later: Floats | None = None  # each of those coins' rate afterwards, where that is known

    @property
    def rows(self) -> pd.DataFrame:
        """Heads, tosses and count: the user's rows, or else the distinct results."""
        if self.given is not None:
            return self.given
        heads, tosses = self.train.heads.astype(int), self.train.tosses.astype(int)
        return pd.DataFrame({"heads": heads, "tosses": tosses, "count": self.train.counts})

    def held_out_loss(self, fit: CoinFit) -> float:
        assert self.test
        return float(-fit.log_prob(self.test.heads, self.test.tosses) @ self.test.shares)


@dataclass(frozen=True, kw_only=True)
class CoinSettings(Settings):
    """`truth` is one of `TRUTHS` by name, or any `Mixture`."""

    name, label, page, kind = "coins", "Coins", "coins", "coins"
    with_truth, on_data = (DISTANCE,), (held_out_loss("coin"),)

    truth: Any = Setting("Truth", coin_truth([(0.3, 1), (0.7, 1)]), (*TRUTHS, OWN)).field(
        on="generated", on_page="a hill and a spike", in_lab="a hill and a spike"
    )
    spikes: str = Setting("Spikes (bias: weight)", "0.1: 1; 0.9: 2").field(**DESIGNED)
    hills: str = Setting("Hills (mean: weight)", "0.35: 2; 0.65: 1").field(**DESIGNED)
    share: float = Setting("Weight on the hills", 0.6, (0.0, 1.0), step=0.05).field(**DESIGNED)
    sharpness: int = Setting("Hills' sharpness", 50, (1, 2, 5, 10, 20, 50, 200)).field(
        help="A hill is a Beta distribution with this a + b.", **DESIGNED
    )
    tosses: int = Setting("Tosses of each coin", 10, TOSSES, (2, 3, 5, 10, 20), "K").field(**SIZE)
    coins: int = Setting("Coins", 10_000, COINS, (10**3, 10**5, 10**7), "N").field(**SIZE)
    method: str = Setting("Method", "auto", METHODS, tuple(METHODS)).field()
    rival: str = Setting("Against", "none", {**METHODS, "none": "None"}).field(
        offered="page", on_page="npmle"
    )
    k: int = Setting("Spikes", 2, range(1, 11), range(1, 6), "k").field(
        needs={"method": ["spikes"]}, on_page=3, in_lab=3
    )
    band: bool = Setting("95% bands", False, on="generated", offered="page").field()
    holdout: bool = HOLD_OUT.field()

    def describe(self, name: str) -> Setting:
        setting = super().describe(name)
        return replace(setting, needs={}) if name == "k" and self.rival == "spikes" else setting

    def parts(self) -> tuple[Parts, Parts]:
        """The spikes and the Beta distributions of a truth that has a name."""
        check_choice("truth", self.truth, (*TRUTHS, OWN))
        if self.truth != OWN:
            return TRUTHS[self.truth]
        spikes, betas = _typed("Spikes", self.spikes, 1 - self.share), Parts()
        for mean, weight in _typed("Hills", self.hills, self.share):
            a = min(max(mean, 0.001), 0.999) * self.sharpness
            betas.append((round(a, 6), round(self.sharpness - a, 6), weight))
        if not spikes and not betas:
            raise InputError("The truth has no weight. Type a spike or a hill, and give it some.")
        return spikes, betas

    def problem(self) -> CoinProblem:
        if self.data:
            return self._given(self.data)
        script, truth = Script(), self.truth
        if isinstance(truth, str):
            spikes, betas = self.parts()
            truth = script.let("truth", coin_truth, spikes=spikes, betas=betas)
        size = {"tosses": self.tosses, "coins": self.coins}
        drawn = script.let("heads, tosses, counts", toss_coins, truth, **size, seed=self.seed)
        return CoinProblem(check_snapshots(*drawn), truth, None, "Generated coins.", script)

    def _given(self, data: Dataset) -> CoinProblem:
        table, script = data.value, data.script("coins")
        if not isinstance(table, pd.DataFrame) or not {"heads", "tosses"} <= set(table.columns):
            raise InputError("Give the coins as a table of heads, tosses and perhaps count.")
        columns = table["heads"], table["tosses"], table.get("count", np.ones(len(table), int))
        code = 'coins["heads"], coins["tosses"], coins["count"]'
        heads, tosses, counts = script.define("heads, tosses, counts", columns, code)
        seen = check_snapshots(heads, tosses, counts)
        rows = table[["heads", "tosses"]].assign(count=counts), _later_rates(data)
        if not self.holdout:
            return CoinProblem(seen, None, None, f"{data.name}.", script, *rows)
        whole = counts.astype(np.int64)
        is_exact = whole.sum() < MOST_DRAWN_EXACTLY
        draw = "multivariate_hypergeometric" if is_exact else "binomial"
        size = int(HELD_OUT * whole.sum()) if is_exact else HELD_OUT
        if not size:
            raise InputError("There are too few whole coins to hold a fifth out.")
        code = f"np.random.default_rng({self.seed}).{draw}(counts.astype(int), {size})"
        held = script.define("held", getattr(seeded(self.seed), draw)(whole, size), code)
        train = check_snapshots(
            heads, tosses, script.define("counts", counts - held, "counts - held")
        )
        about = f"{data.name}, with {counted(held.sum(), 'coin')} held out."
        return CoinProblem(train, None, check_snapshots(heads, tosses, held), about, script, *rows)

    def trial(self) -> dict[str, float]:
        problem = self.problem()
        fit = learn(problem.train, self.method, self.k)
        if problem.truth:
            return {"tran": transport_distance(problem.truth, fit)}
        return {"loss": problem.held_out_loss(fit)}

    def slopes(self, column: str) -> dict[str, float]:
        if column != "tran":
            return {}
        if self.method != "spikes":
            return {"plugin": {"tosses": -0.5}, "moments": {"tosses": -1.0}}.get(self.method, {})
        spikes, betas = self.parts() if isinstance(self.truth, str) else ([], [])
        identified = not betas and self.k == len(spikes) and self.tosses >= 2 * self.k - 1
        return {"coins": -0.5} if identified else {}


def learn(coins: Snapshots, method: str, k: int | None) -> CoinFit:
    return learn_coins(coins.heads, coins.tosses, coins.counts, method, k)


def _later_rates(data: Dataset) -> Floats | None:
    """The batting example goes on to say how each player did for the rest of the season."""
    if data.code != f"read_coins(example_path({BATTING!r}))":
        return None
    return pd.read_csv(example_path(BATTING))["rest_of_season"].to_numpy()


def _typed(name: str, text: str, total: float) -> Parts:
    """Typed points, with weights that sum to `total`."""
    if not text.strip() or not total:
        return []
    typed = read_mixture(name, text)
    weights = (float(f"{weight * total:.6g}") for weight in typed.weights)
    return list(zip(typed.points.tolist(), weights, strict=True))
