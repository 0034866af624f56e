"""What a sweep has found so far: means, slopes and the best setting."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from hedgerow.core import InputError, sweep_means, sweep_slope
from hedgerow.core.experiments.settings import Series, Setting
from hedgerow.core.experiments.summary import margin
from hedgerow.viz.lab.design import Design, named, short_name


@dataclass(frozen=True)
class Slope:
    curve: str  # its name, if the curves have slopes of their own
    name: str  # of the setting
    setting: Setting
    series: Series
    where: dict[str, Any]  # picks that curve's rows
    value: float
    margin: float
    theory: float | None

    def __str__(self) -> str:
        whose = f" for {self.curve}" * bool(self.curve)
        theory = "" if self.theory is None else f" (theory {signed(self.theory, 'g')})"
        return f"{signed(self.value)} in {short_name(self.setting)}{whose}{theory}"


@dataclass(frozen=True, eq=False)
class Findings:
    design: Design
    results: pd.DataFrame  # every trial done
    seeds: int  # that every cell has had
    means: Callable[[str], pd.DataFrame]  # of a column: a row for each cell in order, done or not
    slopes: list[Slope]

    @property
    def main(self) -> pd.DataFrame:
        return self.means(self.design.measure.series[0].column)

    @property
    def has_rival(self) -> bool:
        return any(each.column == "chow_liu" for each in self.design.measure.series)

    @cached_property
    def failed(self) -> pd.DataFrame:
        return self.results[self.results["error"] != ""]

    @cached_property
    def best(self) -> int | None:
        """The row of the least mean."""
        means = self.main["mean"]
        return int(means.idxmin()) if np.isfinite(means).any() else None

    @property
    def best_at_first_seed(self) -> float:
        cell = self.design.cells[self.best or 0] | {"seed": self.design.seeds[0]}
        rows = self.results.merge(pd.DataFrame([cell]))
        return float(rows[self.design.measure.series[0].column].max())


def findings(design: Design, results: pd.DataFrame) -> Findings:
    cells = pd.DataFrame(design.cells)
    # A lucky seed would favour the cells that have had it, so a seed counts once it is complete.
    whole = results.groupby("seed")["seed"].transform("size") == len(cells)
    used = results[whole] if whole.any() else results
    by_cell = cells.merge(used, how="left") if len(used) else used

    @cache
    def means(column: str) -> pd.DataFrame:
        if column not in used:
            return cells.assign(mean=np.nan, low=np.nan, high=np.nan, seeds=0)
        return sweep_means(by_cell, column)

    slopes = list(_slopes(design, used)) if design.measure.log else []
    return Findings(design, results, results["seed"][whole].nunique(), means, slopes)


def _slopes(design: Design, results: pd.DataFrame) -> Iterator[Slope]:
    """One for each size that varies, and for each forecaster or curve."""
    lines = [each for each in design.measure.series[:2] if not each.guide]
    names, groups = list(design.vary), [dict[str, Any]()]
    # The curves share a slope only where the theory has a power law in both settings.
    apart = [name for name in names if not design.settings[name].numeric]
    if (
        names[1:]
        and design.settings[names[0]].size
        and _theory(design, lines[0], names[1], {}) is None
    ):
        apart = names[1:]
    if apart:
        names.remove(apart[0])
        lines, groups = lines[:1], [{apart[0]: value} for value in design.vary[apart[0]]]
    for name, line, where in product(names, lines, groups):
        setting, rows = design.settings[name], results
        for key, value in where.items():
            rows = rows[rows[key] == value]
        if setting.size:
            with suppress(InputError):  # too few results yet, or some that have no logarithm
                slope = sweep_slope(rows, name, line.column)
                curve = [named(design.settings[key], value) for key, value in where.items()]
                yield Slope(
                    "".join(curve) or line.name * (len(lines) > 1),
                    name,
                    setting,
                    line,
                    where,
                    slope.value,
                    float(margin(slope.error, rows["seed"].nunique())),
                    _theory(design, line, name, where),
                )


def _theory(design: Design, line: Series, name: str, where: dict[str, Any]) -> float | None:
    """The theory's slope, if it is the same in all these cells."""
    if not design.learner:
        return None
    theories = {design.at(cell | where).slopes(line.column).get(name) for cell in design.cells}
    return theories.pop() if len(theories) == 1 else None


def signed(value: float, form: str = "z.2f") -> str:
    return re.sub("^-", "−", f"{value:{form}}")


def number_format(found: Findings) -> str:
    """Enough digits to tell held-out losses apart."""
    return ".3g" if found.design.measure.log else ".5g"
