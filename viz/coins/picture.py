"""The Coins page's pictures, with their sentences, numbers and code."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from hedgerow.core import Mixture, transport_distance
from hedgerow.core.experiments.learners.coins import METHODS, CoinProblem, CoinSettings
from hedgerow.core.experiments.script import Script
from hedgerow.core.mixtures.coins.band import greatest_distance
from hedgerow.core.mixtures.coins.learn import CoinFit
from hedgerow.core.words import counted
from hedgerow.viz.coins.comparisons import methods_scene, rates_scene
from hedgerow.viz.coins.figures import coins_scene
from hedgerow.viz.coins.study import (
    SEEDS,
    TOO_SLOW,
    CoinStudy,
    Method,
    coin_study,
    errors_by_size,
    fits_by_method,
    goodness_of,
    study_of,
)
from hedgerow.viz.coins.window import weighted_quantiles, window_of
from hedgerow.viz.picture import Picture
from hedgerow.viz.showing import checked_truth, shows

ENDS = 0.1, 0.9  # the coins with few and with many tosses
LEAST_SPREAD = 1e-4  # as a share of the bias; less is lost in its three digits


def coins_picture(study: CoinStudy) -> Picture:
    fit = study.final.fit
    numbers = partial(pd.DataFrame, {"bias": fit.points, "weight": fit.weights})
    said = _answer(study), numbers, _notes(study), _footnote(study)
    return Picture(coins_scene(study), "coins", *said, _code(study))


@shows(CoinFit)
def _show(fit: CoinFit, truth: Any, data: Any) -> Picture:
    problem = CoinProblem(fit.data, checked_truth(truth, Mixture), None, "", Script())
    method = Method.of(fit.method, len(fit.points))
    study = study_of(problem, method, None, banded=truth is None, seed=0)
    return replace(coins_picture(study), script=None)


def _answer(study: CoinStudy) -> str:
    problem, fit, band, name = study.problem, study.final.fit, study.final.band, study.method.name
    fewest, most = int(fit.data.tosses[0]), fit.data.most_tosses
    tosses = f"{fewest:,} to " * (fewest < most) + counted(most, "toss")
    text = f"{problem.about} From {counted(round(study.sizes[-1], 3), 'coin')} of {tosses}, "
    if study.truth:
        distance = transport_distance(study.truth, fit)
        text += f"{name} is {distance:.2g} from the truth in Wasserstein distance"
        if study.rival and (rival := study.final.rival):
            text += f"; {study.rival.name}, {transport_distance(study.truth, rival):.2g}"
    else:
        text += f"{name} finds {_biases(fit)}"
        if most > 1 and (goodness := goodness_of(fit)).freedom:
            text += f" (goodness of fit: p = {goodness.p_value:.2g})"
    if problem.test:
        text += f". Held-out loss: {problem.held_out_loss(fit):.4g}"
    if band and _bounds_the_truth(study):
        text += f". With 95% confidence, the truth is within {band.distance_bound(fit):.2g}"
    elif band and band.plausible:
        text += ". These are too few coins to bound the distance to the truth"
    return f"{text.strip()}."


def _biases(fit: CoinFit) -> str:
    mean = fit.weights @ fit.points
    if fit.data.most_tosses == 1:
        return f"a mean bias of {mean:.3g}"
    spread = (fit.weights @ (fit.points - mean) ** 2) ** 0.5
    if spread <= LEAST_SPREAD * min(mean, 1 - mean):
        return f"a single bias, {mean:.3g}"
    return f"biases of {mean:.3g} ± {spread:.2g}"


def _bounds_the_truth(study: CoinStudy) -> bool:
    """Whether the bound says anything: among rare events it may exceed every rate that was seen."""
    fit, band = study.final.fit, study.final.band
    highest = ((fit.data.heads + 1) / fit.data.tosses).max()
    most = min(greatest_distance(fit), highest)
    return bool(band and band.plausible and band.distance_bound(fit) < most)


def _notes(study: CoinStudy) -> list[str]:
    band, notes = study.final.band, [*study.notes]
    if study.final.fit.depends_on_tosses:
        notes.append(_dependence(study.final.fit))
    if study.problem.train.most_tosses == 1:
        notes.append("One toss of each coin shows only the mean: any shape with it fits as well.")
    k = study.method.k or (study.rival and study.rival.k)
    if k and study.problem.train.most_tosses < 2 * k - 1:
        notes.append(f"{k} spikes take {2 * k - 1} tosses to pin down: other fits are as good.")
    if band and not band.plausible:
        notes.append(
            "No mixture of coins explains these data, so the guaranteed band promises nothing."
        )
    return notes


def _dependence(fit: CoinFit) -> str:
    pooled, tosses = fit.draws.pooled, weighted_quantiles(fit.data.tosses, fit.data.counts, ENDS)
    few, many = (fit.draws.masses.mean(axis=0) @ pooled.grid.biases)[pooled.level_of(tosses)]
    return (
        f"The biases depend on the number of tosses: they average {few:.2g} at {tosses[0]:,.0f} "
        f"and {many:.2g} at {tosses[1]:,.0f}. Each coin is shrunk towards those with about as many."
    )


def _footnote(study: CoinStudy) -> str:
    data, said = study.problem.train, []
    if study.final.band and len(study.sizes) > 1 and not study.banded_early:
        said.append("The bands are drawn for the whole sample only.")
    if data.tosses[0] < data.most_tosses:
        said.append("Frequencies are for the largest group of like toss counts, cut to one count.")
    return " ".join(said)


def _code(study: CoinStudy) -> Script:
    script, method = study.problem.script.branch(), study.method
    k = f", k={method.k}" * bool(method.k)
    script.add(f"fit = learn_coins(heads, tosses, counts, method={method.key!r}{k})")
    if study.truth:
        script.print("transport_distance(truth, fit)", ".2g")
    else:
        script.print("fit.weights @ fit.points", ".3g")
        if study.problem.train.most_tosses > 1 and goodness_of(study.final.fit).freedom:
            script.print("goodness_of_fit(fit).p_value", ".2g")
    if study.problem.test:
        script.print("-fit.log_prob(heads, tosses)[held > 0] @ held[held > 0] / held.sum()", ".4g")
    if _bounds_the_truth(study):
        script.print("confidence_band(fit).distance_bound(fit)", ".2g")
    script.add("each_coin = posterior_bias(fit, heads, tosses, counts)")
    return script


def methods_picture(settings: CoinSettings) -> Picture:
    study, fits = coin_study(settings), fits_by_method(settings)
    scene = methods_scene(fits, study.truth, window_of(study.final.fit, study.truth))
    return Picture(scene, "methods", footnote=TOO_SLOW * (len(fits) < len(METHODS)))


def rates_picture(settings: CoinSettings, across: str) -> Picture:
    errors = errors_by_size(settings, across)
    fixed = f"K = {errors['tosses'][0]}" if across == "coins" else f"N = {settings.coins:,}"
    return Picture(
        rates_scene(errors, across, f"{fixed}: the median and range of {SEEDS} seeds"),
        "rates",
        numbers=lambda: errors.drop(columns="name"),
        footnote="Auto can pass the limit that K sets only by assuming a truth of simple shape.",
    )
