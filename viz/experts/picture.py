"""The Experts page's pictures, each with its sentence and its numbers."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from hedgerow.core import InputError
from hedgerow.core.experiments.script import Script
from hedgerow.core.online.lemma import LemmaRuns
from hedgerow.core.online.play import ExpertRun
from hedgerow.core.online.streams import one_distribution
from hedgerow.core.words import counted
from hedgerow.viz.experts.figures import experts_scene
from hedgerow.viz.experts.regret import lemma_scene
from hedgerow.viz.experts.study import ExpertsStudy, usual_names
from hedgerow.viz.picture import Picture
from hedgerow.viz.showing import shows
from hedgerow.viz.theme import DRAWN, LEARNED

MOST_EXPERTS = 5000


def experts_picture(study: ExpertsStudy) -> Picture:
    numbers, script = partial(rounds_table, study), study.script and _code(study, study.script)
    return Picture(
        experts_scene(study), "experts", _answer(study), numbers, study.notes, "", script
    )


@shows(ExpertRun)
def _show(run: ExpertRun, truth: Any, data: Any) -> Picture:
    if len(run.experts) > MOST_EXPERTS:
        raise InputError(f"A picture takes {MOST_EXPERTS:,} experts, not {len(run.experts):,}.")
    if truth is not None:
        each_round = np.tile(one_distribution(truth), (len(run.ewa_loss), 1))
        run = replace(run, stream=replace(run.stream, truth=each_round))
    states, truths = run.stream.states, run.stream.truth
    if truths is not None:
        kind = "iid" if (truths == truths[0]).all() else "switching"
    else:
        kind = "adversary" if run.leader_regret[-1] > 2 * run.ewa_bound else "column"
    numbered = states == tuple(range(len(states)))
    names = usual_names(len(states)) if numbered else tuple(map(str, states))
    return experts_picture(ExpertsStudy(run, kind, names))


def _nats(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−") if np.isfinite(value) else "infinite"


def _answer(study: ExpertsStudy) -> str:
    run, state = study.run, study.shown_state
    learned = (
        f"After {counted(study.rounds, 'round')} EWA gives “{study.states[state]}” a chance of "
        f"{run.predictions[-1, state]:.3f}"
    )
    kl = run.ewa_kl
    mean = f"mean loss {run.ewa_loss.mean():.4g}" if kl is None else f"mean KL {kl.mean():.4g}"
    if study.truth is not None:
        source = "column" if study.kind == "column" else "truth"
        mean = f"{source} {study.truth[-1, state]:.3g}; {mean}"
    ewa = f"Its regret is {_nats(run.ewa_regret[-1])} nats"
    ewa += f", at most {_nats(run.ewa_bound)}" if np.isfinite(run.ewa_bound) else ", with no bound"
    rivals = f"RWM's is {_nats(run.rwm_regret[-1])}"
    if np.isinf(run.rwm_bound[0]):  # Then the picture follows its picks.
        rivals = f"RWM's picks' is {_nats(run.regret(run.pick_loss)[-1])}, also with no bound"
    if study.kind == "adversary":
        rivals += f" and the leader's {_nats(run.leader_regret[-1])}"
    return f"{study.about} {learned} ({mean}). {ewa}; {rivals}.".strip()


def _code(study: ExpertsStudy, script: Script) -> Script:
    script = script.branch()
    script.print(f"run.predictions[-1, {study.shown_state}]", ".3f", "EWA's next prediction")
    script.print("run.ewa_regret[-1]", "z.2f")
    script.print("run.ewa_bound", ".2f")
    bounded = np.isfinite(study.run.rwm_bound[0])
    script.print("run.rwm_regret[-1]" if bounded else "run.regret(run.pick_loss)[-1]", "z.2f")
    return script


def rounds_table(study: ExpertsStudy) -> pd.DataFrame:
    run = study.run
    chances = {
        f"EWA's chance of state {place + 1}, {name}": run.predictions[:-1, place]
        for place, name in enumerate(study.names)
    }
    return pd.DataFrame(
        {
            "round": np.arange(1, study.rounds + 1),
            **chances,
            "outcome": np.array(study.names)[run.stream.outcomes],
            "EWA's loss": run.ewa_loss,
            "RWM's expected loss": run.rwm_loss,
            "loss of RWM's pick": run.pick_loss,
            "leader's loss": run.leader_loss,
            "EWA's regret": run.ewa_regret,
            "EWA's bound": run.ewa_bound,
            "RWM's expected regret": run.rwm_regret,
            "regret of RWM's picks": run.regret(run.pick_loss),
            "RWM's bound": run.rwm_bound,
            "leader's regret": run.leader_regret,
        }
    )


def lemma_picture(lemma: LemmaRuns, algorithm: str, study: ExpertsStudy) -> Picture:
    kl, bound = lemma.kl.mean(axis=0), lemma.bound.mean(axis=0)
    if lemma.slack[-1] > 2 * lemma.slack_error[-1] + 1e-12:
        means = f"Mean KL is {kl[-1]:.4f}, under the lemma's {bound[-1]:.4f}"
    else:
        means = (
            f"The lemma is tight here: mean KL is {kl[-1]:.4f} and its bound {bound[-1]:.4f}, with "
            f"a sampling error of {lemma.slack_error[-1]:.4f}"
        )
    numbers = {
        "horizon": range(1, len(kl) + 1),
        "mean KL": kl,
        "mean bound": bound,
        "standard error of their difference": lemma.slack_error,
        "share of runs over their bound": lemma.crossed,
    }
    sources = {
        "switching": "The lemma needs one truth, so these runs keep the first.",
        "column": "These runs draw independently from the column's overall shares.",
    }
    stops = f" They stop at round {len(kl)}, to keep the page quick." * (len(kl) < study.rounds)
    return Picture(
        lemma_scene(lemma, LEARNED if algorithm == "ewa" else DRAWN),
        "lemma",
        f"{means}. It holds only on average: {lemma.crossed[-1]:.0%} of single runs cross it.",
        partial(pd.DataFrame, numbers),
        footnote=sources.get(study.kind, "Each run is a fresh stream.") + stops,
    )
