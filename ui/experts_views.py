"""The Experts page's view of the lemma."""

import pandas as pd
import streamlit as st

from hedgerow.core import clipped_grid, regret_lemma
from hedgerow.core.online.lemma import Algorithm, LemmaRuns
from hedgerow.ui.player import play
from hedgerow.ui.shell.page import Page
from hedgerow.viz.cache import cached
from hedgerow.viz.experts.regret import lemma_scene
from hedgerow.viz.experts.study import ExpertsStudy, Game
from hedgerow.viz.theme import DRAWN, LEARNED

RUNS = 1000
LONGEST = 200


def lemma_view(page: Page, study: ExpertsStudy) -> None:
    if study.truth is None:
        st.info("The lemma is about independent draws from a truth. Choose another stream.")
        return
    algorithms: list[Algorithm] = ["ewa", "rwm"]
    with st.container(width=180):
        algorithm = page.buttons(
            "algorithm",
            "Algorithm",
            algorithms,
            format_func=str.upper,
            label_visibility="collapsed",
        )
    horizon = min(study.rounds, LONGEST)
    lemma = _lemma(tuple(study.truth[0].tolist()), horizon, algorithm, study.game)
    st.markdown(f"**{_verdict(lemma)}**")
    scene = lemma_scene(lemma, LEARNED if algorithm == "ewa" else DRAWN)
    play(scene, "lemma", lambda: _table(lemma), height=380)
    sources = {
        "switching": "The lemma needs one truth, so these runs keep the first.",
        "column": "These runs draw independently from the column's overall shares.",
    }
    stops = f"They stop at round {LONGEST}, to keep the page quick." * (horizon < study.rounds)
    page.note(f"{sources.get(study.kind, 'Each run is a fresh stream.')} {stops}")


@cached
def _lemma(truth: tuple[float, ...], horizon: int, algorithm: Algorithm, game: Game) -> LemmaRuns:
    experts = clipped_grid(len(truth), game.steps, game.floor)
    eta = game.eta if algorithm == "ewa" else game.rwm_eta
    return regret_lemma(experts, truth, horizon, RUNS, algorithm, eta, game.seed)


def _verdict(lemma: LemmaRuns) -> str:
    kl, bound = lemma.kl[:, -1].mean(), lemma.bound[:, -1].mean()
    if lemma.slack[-1] > 2 * lemma.slack_error[-1] + 1e-12:
        means = f"Mean KL is {kl:.4f}, under the lemma's {bound:.4f}"
    else:
        means = (
            f"The lemma is tight here: mean KL is {kl:.4f} and its bound {bound:.4f}, with a "
            f"sampling error of {lemma.slack_error[-1]:.4f}"
        )
    return f"{means}. It holds only on average: {lemma.crossed[-1]:.0%} of single runs cross it."


def _table(lemma: LemmaRuns) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "horizon": range(1, lemma.kl.shape[1] + 1),
            "mean KL": lemma.kl.mean(axis=0),
            "mean bound": lemma.bound.mean(axis=0),
            "standard error of their difference": lemma.slack_error,
            "share of runs over their bound": lemma.crossed,
        }
    )
