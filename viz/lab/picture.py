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
    if "seed" not in results or "error" not in results:
        return None
    listed = list(results.columns[: results.columns.get_loc("seed")])
    varied = _varied(results, listed)
    steady = {name: results[name].iloc[0] for name in listed if name not in varied}
    named = {name: str for name in varied if results[name].dtype.kind not in "iuf"}
    results = results.drop(columns=list(steady)).astype(named)

    learner = LEARNERS.get(results.attrs.get("trial", ""))
    vary = {name: _values(results[name], ordered=name not in named) for name in varied}
    settings = {name: _setting(learner, name, values) for name, values in vary.items()}
    fixed, seeds = results.attrs.get("fixed", {}) | steady, sorted(set(results["seed"]))
    design = Design(learner, None, settings, vary, fixed, seeds, _measure(learner, results))
    return lab_picture(findings(design, results))


def _varied(results: pd.DataFrame, settings: list[str]) -> list[str]:
    """The setting along the axis, and then any that has a curve for each value."""
    counts = results[settings].nunique()
    varied = [name for name in settings if counts[name] > 1] or settings[:1]
    if not 1 <= len(varied) <= 2:
        raise InputError("A picture takes a sweep of one or two settings. Keep some of its rows.")
    varied.sort(key=lambda name: counts[name] <= len(SERIES))
    if varied[1:] and counts[varied[1]] > len(SERIES):
        raise InputError(f"One of the two settings may take {len(SERIES)} values at most.")
    return varied


def _values(column: pd.Series, ordered: bool) -> tuple[Any, ...]:
    values = column.drop_duplicates().tolist()
    return tuple(sorted(values) if ordered else values)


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
    if not found.has_rival or _quoted_slopes(found):
        return None
    least = found.means("chow_liu")["mean"].min()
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
