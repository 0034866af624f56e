"""A sweep's findings as a picture, a sentence, and the code that prints its numbers."""

import math
from dataclasses import replace
from typing import Any

import pandas as pd

from hedgerow.core import InputError
from hedgerow.core.experiments.learners import LEARNERS
from hedgerow.core.experiments.script import Script
from hedgerow.core.experiments.settings import Measure, Series, Setting, Settings
from hedgerow.core.words import counted
from hedgerow.viz.lab.design import Design
from hedgerow.viz.lab.figures import lab_scene
from hedgerow.viz.lab.study import Findings, Slope, findings, number_format, signed
from hedgerow.viz.picture import Picture
from hedgerow.viz.showing import shows
from hedgerow.viz.theme import SERIES

LOG_SPAN = 10  # numbers that grow by this factor go on a log axis


def lab_picture(found: Findings) -> Picture:
    return Picture(lab_scene(found), "sweep", _answer(found), lambda: found.results)


def page_picture(found: Findings) -> Picture:
    """With the data's name and the code, which only the Lab knows."""
    picture, data = lab_picture(found), found.design.data
    answer = f"{data.name if data else 'Generated data'}. {picture.answer}"
    notes = [found.design.learner.each_seed] if data and found.design.learner else []
    return replace(picture, answer=answer, notes=notes, script=_code(found))


@shows(pd.DataFrame)
def _show(results: pd.DataFrame, truth: Any, data: Any) -> Picture | None:
    columns = list(results.columns)
    if "seed" not in columns or "error" not in columns:
        return None
    varied = [name for name in columns[: columns.index("seed")] if results[name].nunique() > 1]
    varied = sorted(varied or columns[:1], key=lambda name: results[name].nunique() <= len(SERIES))
    if "seed" in varied or len(varied) > 2 or results[varied[-1]].nunique() > 99:
        raise InputError("A picture takes a sweep of one or two settings. Keep some of its rows.")
    if varied[1:] and results[varied[1]].nunique() > len(SERIES):
        raise InputError(f"One of two settings may take {len(SERIES)} values at most.")
    learner = LEARNERS.get(results.attrs.get("trial", ""))
    steady = {name: results[name].iloc[0] for name in columns[: columns.index("seed")]}
    fixed = {
        name: x
        for name, x in (results.attrs.get("fixed", {}) | steady).items()
        if name not in varied
    }
    results = results[[*varied, *columns[columns.index("seed") :]]]
    results = results.astype({n: str for n in varied if results[n].dtype.kind not in "iuf"})
    results = results.sort_values(
        [n for n in varied if results[n].dtype.kind in "iuf"], kind="stable"
    )
    vary = {name: tuple(results[name].drop_duplicates().tolist()) for name in varied}
    vary = {name: x if isinstance(x[0], str) else tuple(sorted(x)) for name, x in vary.items()}
    settings = {name: _setting(learner, name, values) for name, values in vary.items()}
    seeds, measure = sorted(set(results["seed"])), _measure(learner, results)
    return lab_picture(
        findings(Design(learner, None, settings, vary, fixed, seeds, measure), results)
    )


def _setting(learner: type[Settings] | None, name: str, values: tuple[Any, ...]) -> Setting:
    positive = not isinstance(values[0], str) and values[0] > 0
    log = positive and values[-1] >= LOG_SPAN * values[0]
    known = learner.declared().get(name) if learner else None
    if not known or not known.label:
        return Setting(name, values[0], values, log=log, size=log)
    return replace(known, options=values, log=known.log and positive)


def _measure(learner: type[Settings] | None, results: pd.DataFrame) -> Measure:
    """The learner's first measure that the results have, or else their own first."""
    for measure in (*learner.with_truth, *learner.on_data) if learner else ():
        if measure.series[0].column in results:
            return measure
    name = results.columns[results.columns.get_loc("seed") + 1]
    return Measure(name, name, [Series(name)], log=bool((results[name].dropna() > 0).all()))


def _quoted_slopes(found: Findings) -> list[Slope]:
    predicted = [each for each in found.slopes if each.theory is not None]
    return predicted[:1] + predicted[1:][-1:]


def _rivals_least(found: Findings) -> float | None:
    """Chow-Liu's, which the answer quotes when it has no slope to quote."""
    if "chow_liu" not in found.means or _quoted_slopes(found):
        return None
    least = found.means["chow_liu"]["mean"].min()
    return least if math.isfinite(least) else None


def _answer(found: Findings) -> str:
    measure, form, failed = found.design.measure, number_format(found), len(found.failed)
    said = [f"{counted(failed, 'trial')} failed."] * bool(failed)
    if found.best is None:
        begun = "No setting has a finite result." if len(found.results) else "The sweep has begun."
        return " ".join([begun, *said])
    if slopes := _quoted_slopes(found):
        said.append(f"The slope is {' and '.join(map(str, slopes))}.")
    whose = "EWA's " * measure.series[0].column.startswith("ewa")
    best = found.design.named(found.design.cells[found.best])
    over = f"Over {counted(found.seeds, 'seed')}" if found.seeds else "So far"
    least = signed(found.main["mean"][found.best], form)
    said.append(f"{over}, {whose}{measure.name} is least at {best}: {least}.")
    if (rival := _rivals_least(found)) is not None:
        said.append(f"Chow-Liu's least is {rival:{form}}.")
    return " ".join(said)


def _code(found: Findings) -> Script:
    script, form = found.design.script(), number_format(found)
    for each in _quoted_slopes(found):
        rows = "".join(f"[results[{key!r}] == {value!r}]" for key, value in each.where.items())
        script.print(
            f"sweep_slope(results{rows}, {each.name!r}, {each.series.column!r}).value", "z.2f"
        )
    column = found.design.measure.series[0].column
    script.add(f"means = sweep_means(results, {column!r})  # each setting's mean and 95% interval")
    script.print("means['mean'].min()", form)
    if _rivals_least(found) is not None:
        script.print("sweep_means(results, 'chow_liu')['mean'].min()", form)
    return script
