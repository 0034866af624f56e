"""The Coins page's controls, answer and secondary views."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from hedgerow.core import goodness_of_fit, posterior_bias, transport_distance
from hedgerow.core.mixtures.coins.learn import CoinFit
from hedgerow.core.mixtures.typed import read_mixture
from hedgerow.core.words import counted
from hedgerow.ui.player import play
from hedgerow.ui.shell.page import Page
from hedgerow.ui.uploads.picker import Picked
from hedgerow.viz.cache import cached
from hedgerow.viz.coins.comparisons import methods_scene, posterior_scene, rates_scene
from hedgerow.viz.coins.figures import window_of
from hedgerow.viz.coins.study import (
    COINS,
    METHOD_NAMES,
    TOSSES,
    TRUTHS,
    Betas,
    CoinStudy,
    Generated,
    Learner,
    Spikes,
    learn,
    sample_of,
    truth_of,
)

OWN = "your own"
SEEDS, SWEPT_TOSSES, MOST_COINS_DRAWN = 5, (1, 3, 5, 10, 20, 50), 300


def truth_controls(page: Page) -> Generated:
    name = page.choice("truth", "Truth", [*TRUTHS, OWN], format_func=str.capitalize)
    design = st.container()
    tosses = page.ladder("tosses", "Tosses of each coin, K", TOSSES, 10)
    coins = page.ladder("coins", "Coins, N", COINS, 10_000)
    with design:
        return Generated(*(_own_truth(page) if name == OWN else TRUTHS[name]), tosses, coins)


def _own_truth(page: Page) -> tuple[Spikes, Betas]:
    spikes = page.text("spikes", "Spikes (bias: weight)", "0.1: 1; 0.9: 2")
    hills = page.text("hills", "Hills (mean: weight)", "0.35: 2; 0.65: 1")
    share = page.slider("share", "Weight on the hills", 0.0, 1.0, 0.6, step=0.05)
    about = "A hill is a Beta density with this a + b. At 2, a hill at 0.5 is uniform."
    sharpness = page.ladder(
        "sharpness", "Hills' sharpness", [1, 2, 5, 10, 20, 50, 200], 50, help=about
    )

    def parts(name: str, text: str, total: float) -> Spikes:
        if not text.strip() or not total:
            return ()
        typed = read_mixture(name, text)
        weights = (float(f"{weight * total:.6g}") for weight in typed.weights)
        return tuple(zip(typed.points.tolist(), weights, strict=True))

    means = [
        (min(max(mean, 0.001), 0.999), weight) for mean, weight in parts("Hills", hills, share)
    ]
    betas = (
        (round(m * sharpness, 6), round((1 - m) * sharpness, 6), weight) for m, weight in means
    )
    return parts("Spikes", spikes, 1 - share), tuple(betas)


def learner_controls(page: Page) -> tuple[Learner, Learner | None]:
    """The learner, and the one that it is compared with."""
    left, right = st.columns(2, gap="xsmall")
    with left:
        method = page.choice("method", "Method", list(METHOD_NAMES), format_func=METHOD_NAMES.get)
    with right:
        names = {**METHOD_NAMES, "none": "None"}
        rival = page.choice("rival", "Against", list(names), "npmle", format_func=names.get)
    k = page.slider("k", "Spikes, k", 1, 10, 3) if "spikes" in (method, rival) else 0
    return _learner(method, k), None if rival in ("none", method) else _learner(rival, k)


def _learner(method: str, k: int) -> Learner:
    return Learner(method, k if method == "spikes" else None)


def answer(study: CoinStudy) -> str:
    fit, band, name = study.final.fit, study.final.band, study.learner.name
    fewest, most = int(fit.data.tosses[0]), fit.data.most_tosses
    tosses = f"{fewest:,} to " * (fewest < most) + counted(most, "toss")
    text = f"From {counted(round(study.sizes[-1], 3), 'coin')} of {tosses}, "
    if study.truth:
        text += f"{name} is {transport_distance(study.truth, fit):.2g} from the truth in Tran"
        if study.rival and study.final.rival:
            text += (
                f"; {study.rival.name}, {transport_distance(study.truth, study.final.rival):.2g}"
            )
    else:
        mean = fit.weights @ fit.points
        spread = (fit.weights @ (fit.points - mean) ** 2) ** 0.5
        text += f"{name} finds biases of {mean:.3g} ± {spread:.2g}"
        text += f" (goodness of fit: p = {goodness_of_fit(fit).p_value:.2g})"
    if band and band.plausible:
        text += f". With 95% confidence, Tran is at most {band.distance_bound(fit):.2g}"
    return text + "."


def cautions(study: CoinStudy) -> str:
    data, band, notes = study.final.fit.data, study.final.band, []
    k = study.learner.k or (study.rival and study.rival.k)
    if k and data.most_tosses < 2 * k - 1:
        notes.append(f"{k} spikes take {2 * k - 1} tosses to pin down: other fits are as good.")
    if band and not band.plausible:
        notes.append("No mixture of coins explains these data, so the band promises nothing.")
    if band and len(study.sizes) > 1 and not study.banded_early:
        notes.append("The band is drawn for the whole sample only.")
    if data.tosses[0] < data.most_tosses:
        notes.append("Frequencies are for the largest group of like toss counts, cut to one count.")
    return " ".join(notes)


def numbers(study: CoinStudy) -> pd.DataFrame:
    return pd.DataFrame({"bias": study.final.fit.points, "weight": study.final.fit.weights})


def code(source: Generated | Picked, study: CoinStudy, seed: int) -> list[str]:
    if isinstance(source, Picked):
        lines = [
            f"coins = {source.code}",
            'heads, tosses, counts = coins["heads"], coins["tosses"], coins["count"]',
        ]
        result = 'print(f"{fit.weights @ fit.points:.3g}", f"{goodness_of_fit(fit).p_value:.2g}")'
    else:
        drawn = f"toss_coins(truth, tosses={source.tosses}, coins={source.coins:_}, seed={seed})"
        lines = [f"truth = {source.code()}", f"heads, tosses, counts = {drawn}"]
        result = 'print(f"{transport_distance(truth, fit):.2g}")'
    lines += [f"fit = learn_coins(heads, tosses, counts, {study.learner.code()})", result]
    if (band := study.final.band) and band.plausible:
        lines.append('print(f"{confidence_band(fit).distance_bound(fit):.2g}")')
    return lines


def _spike_count(source: Generated | Picked, study: CoinStudy) -> int:
    """The k that was asked for, or else the truth's, or else three."""
    true = len(source.spikes) if isinstance(source, Generated) and not source.betas else 0
    return study.learner.k or (study.rival and study.rival.k) or true or 3


@cached
def _every_method(source: Generated | Picked, k: int, seed: int) -> dict[str, CoinFit]:
    learners = (_learner(method, k) for method in METHOD_NAMES)
    return {learner.name: learn(sample_of(source, seed), learner) for learner in learners}


def all_methods(source: Generated | Picked, study: CoinStudy, seed: int) -> None:
    fits = _every_method(source, _spike_count(source, study), seed)
    play(methods_scene(fits, study.truth), "methods", height=300)


@cached
def _errors(sources: tuple[Generated, ...], k: int, first_seed: int) -> pd.DataFrame:
    rows = []
    for source in sources:
        truth = truth_of(source.spikes, source.betas)
        for seed in range(first_seed, first_seed + SEEDS):
            data = source.draw(seed)
            for learner in (_learner(method, k) for method in METHOD_NAMES):
                error = transport_distance(truth, learn(data, learner))
                rows.append(
                    [learner.method, learner.name, source.tosses, source.coins, seed, error]
                )
    return pd.DataFrame(rows, columns=["method", "name", "tosses", "coins", "seed", "Tran"])


def rates(page: Page, source: Generated, study: CoinStudy, seed: int) -> None:
    labels = {"coins": "More coins", "tosses": "More tosses"}
    across = page.buttons("across", "What helps?", list(labels), format_func=labels.get)
    if across == "coins":
        fixed = replace(source, tosses=min(source.tosses, SWEPT_TOSSES[-1]))
        sources = [replace(fixed, coins=coins) for coins in COINS[::2]]
        title = f"K = {fixed.tosses}"
    else:
        sources = [replace(source, tosses=tosses) for tosses in SWEPT_TOSSES]
        title = f"N = {source.coins:,}"
    with st.spinner(f"Running five methods on {SEEDS * len(sources)} samples"):
        errors = _errors(tuple(sources), _spike_count(source, study), seed)
    scene = rates_scene(errors, across, f"{title}: the median and range of {SEEDS} seeds")
    play(scene, "rates", lambda: errors.drop(columns="name"), height=400)
    page.note(
        "Auto can pass the limit that K sets only by assuming that the truth has a simple shape."
    )


def each_coin(page: Page, study: CoinStudy) -> None:
    fit = study.final.fit
    rows = slice(None, None, 1 + len(fit.data.heads) // MOST_COINS_DRAWN)
    drawn = posterior_bias(fit, fit.data.heads[rows], fit.data.tosses[rows])
    scene = posterior_scene(drawn, window_of(fit, study.truth))
    play(scene, "biases", lambda: posterior_bias(fit, fit.data.heads, fit.data.tosses), height=400)
    if rows.step > 1:
        page.note(f"One in {rows.step:,} of the distinct results is drawn; the CSV has them all.")
