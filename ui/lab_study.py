"""What a sweep has found so far: means, slopes and the best setting."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from core import InputError, sweep_means, sweep_slope
from core.experiments.summary import margin

from .lab_design import Design
from .lab_learners import Series
from .lab_theory import theory_slope


@dataclass(frozen=True)
class Slope:
    label: str
    color: str | None  # None: that of the curve named in `where`
    value: float
    margin: float
    theory: float | None
    setting: str
    column: str
    where: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Findings:
    design: Design
    results: pd.DataFrame  # every trial done
    seeds: int  # that the means are over
    means: dict[str, pd.DataFrame]  # by column, with a row for each cell in order, done or not
    slopes: list[Slope]

    @property
    def main(self) -> pd.DataFrame:
        return self.means[self.design.measure.series[0].column]

    @property
    def failed(self) -> pd.DataFrame:
        return self.results[self.results["error"] != ""]

    @property
    def best(self) -> int | None:
        """The row of the least mean."""
        means = self.main["mean"]
        return int(means.idxmin()) if np.isfinite(means).any() else None

    def cell(self, row: int) -> dict[str, Any]:
        return cells_of(self.design)[row]

    def named(self, cell: dict[str, Any]) -> str:
        return ", ".join(self.design.settings[name].named(cell[name]) for name in self.design.vary)


def cells_of(design: Design) -> list[dict[str, Any]]:
    return [dict(zip(design.vary, each, strict=True)) for each in product(*design.vary.values())]


def findings(design: Design, results: pd.DataFrame) -> Findings:
    cells = pd.DataFrame(cells_of(design))
    # A lucky seed would favour the cells that have had it, so a seed counts once it is complete.
    whole = results.groupby("seed")["seed"].transform("size") == len(cells)
    used = results[whole] if whole.any() else results
    blank = cells.assign(mean=np.nan, low=np.nan, high=np.nan, seeds=0)
    means = {
        column: cells.merge(sweep_means(used, column), how="left") if column in used else blank
        for column in [*(each.column for each in design.measure.series), "gain"]
    }
    slopes = list(_slopes(design, used)) if design.measure.log else []
    return Findings(design, results, used["seed"].nunique(), means, slopes)


def _slopes(design: Design, results: pd.DataFrame) -> Iterator[Slope]:
    """One for each size that varies, forecaster and method. Other numbers are averaged over."""
    lines = [each for each in design.measure.series[:2] if not each.guide]
    kinds = [name for name in design.vary if not design.settings[name].numeric]
    groups = [{name: value} for name in kinds for value in design.vary[name]] or [{}]
    if kinds:
        lines = lines[:1]
    for name, line, where in product(design.vary, lines, groups):
        if design.settings[name].size:
            with suppress(InputError):  # too few results yet, or some that have no logarithm
                yield _slope(design, results, name, line, where, len(lines) > 1)


def _slope(
    design: Design,
    results: pd.DataFrame,
    name: str,
    line: Series,
    where: dict[str, Any],
    named: bool,
) -> Slope:
    for key, value in where.items():
        results = results[results[key] == value]
    slope = sweep_slope(results, name, line.column)
    theories = {
        theory_slope(design.trial, line.column, name, {**design.fixed, **cell, **where})
        for cell in cells_of(design)
    }
    label = " ".join([*[line.name] * named, *where.values(), "in", design.settings[name].short])
    return Slope(
        label,
        None if where else line.color,
        slope.value,
        float(margin(slope.error, results["seed"].nunique())),
        theories.pop() if len(theories) == 1 else None,
        name,
        line.column,
        where,
    )


def signed(value: float, form: str = "z.2f") -> str:
    return re.sub("^-", "−", f"{value:{form}}")


def quoted_slopes(found: Findings) -> list[Slope]:
    return [each for each in found.slopes if each.theory is not None][:2]


def rival_of(found: Findings) -> bool:
    """Whether the answer quotes Chow-Liu, which it does when it has no slope to quote."""
    return "chow_liu" in found.means and not quoted_slopes(found)


def number_format(found: Findings) -> str:
    """Enough digits to tell held-out losses apart."""
    return ".3g" if found.design.measure.log else ".5g"


def answer(found: Findings) -> str:
    measure, form, failed = found.design.measure, number_format(found), len(found.failed)
    said = [f"{failed:,} trial{'s' * (failed > 1)} failed: see below."] * bool(failed)
    if found.best is None:
        begun = "No setting has a finite result." if len(found.results) else "The sweep has begun."
        return " ".join([begun, *said])
    if slopes := quoted_slopes(found):
        parts = [
            f"{signed(each.value)} {'for ' * (not each.label.startswith('in '))}{each.label} "
            f"(theory {signed(each.theory or 0, 'g')})"
            for each in slopes
        ]
        said.append(f"The slope is {' and '.join(parts)}.")
    whose = "EWA's " * measure.series[0].column.startswith("ewa")
    said.append(
        f"Over {found.seeds} seed{'s' * (found.seeds > 1)}, {whose}{measure.name} is least at "
        f"{found.named(found.cell(found.best))}: {signed(found.main['mean'][found.best], form)}."
    )
    if rival_of(found) and math.isfinite(rival := found.means["chow_liu"]["mean"].min()):
        said.append(f"Chow-Liu's least is {rival:{form}}.")
    return " ".join(said)


def code(found: Findings) -> list[str]:
    form, column = number_format(found), found.design.measure.series[0].column
    lines = [
        *found.design.code(),
        f"means = sweep_means(results, {column!r})  # each setting's mean and 95% interval",
        f"print(f\"{{means['mean'].min():{form}}}\")",
    ]
    for each in quoted_slopes(found):
        rows = "".join(f"[results[{key!r}] == {value!r}]" for key, value in each.where.items())
        slope = f"sweep_slope(results{rows}, {each.setting!r}, {each.column!r})"
        lines.append(f'print(f"{{{slope}.value:z.2f}}")')
    if rival_of(found):
        lines.append(f"print(f\"{{sweep_means(results, 'chow_liu')['mean'].min():{form}}}\")")
    return lines
