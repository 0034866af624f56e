"""The pictures, sentences and numbers that the network pages share."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from hedgerow.core import BayesNet
from hedgerow.core.arrays import Floats
from hedgerow.core.experiments.script import Script
from hedgerow.core.networks.mixture import NetworkMixture
from hedgerow.core.words import counted
from hedgerow.viz.networks.graphs import edge_marks, graph_panel, lettered, node_radius
from hedgerow.viz.networks.study import EWA, RoundsStudy
from hedgerow.viz.picture import Picture
from hedgerow.viz.scene import Panel, Scene
from hedgerow.viz.theme import DRAWN, LEARNED

GALLERY = 6


def rounds_answer(study: RoundsStudy, found: str, rival: str, whose: str) -> str:
    problem, losses = study.problem, study.losses
    answer = f"{problem.about} After {counted(study.run.rounds, 'round')} over {found}."
    if problem.has_judge:
        ours, theirs = (problem.number(losses.last(name)) for name in (EWA, rival))
        answer += f" {problem.measure}: {ours}; {whose}: {theirs}."
    return answer.strip()


def rounds_code(study: RoundsStudy, name: str, rival: str) -> Script | None:
    """Prints the answer's losses: the mixture's, and that of the expression `rival`, as `name`."""
    if not study.script:
        return None
    script = study.script.branch()
    script.add("mix = run.last()  # try mix.edge_table() and mix.sample_networks(5)")
    script.print(study.problem.judge_code("mix"), ".4g")
    script.add(f"{name} = {rival}")
    script.print(study.problem.judge_code(name), ".4g")
    return script


def history_table(study: RoundsStudy, edges: Floats, sign: str) -> pd.DataFrame:
    """Every curve, and the (frames, u, v) probabilities of each possible edge, by round."""
    past, names, losses = study.past, study.names, study.losses
    columns = {"EWA's regret": study.regrets[0], "EWA's bound": past.ewa_bound}
    columns |= {"RWM's regret": study.regrets[1], "RWM's bound": past.rwm_bound}
    for u, v in np.argwhere(edges.max(axis=0)):
        columns[f"P({names[u]} {sign} {names[v]})"] = edges[:, u, v]
    judged = {
        f"{study.problem.measure}, {name}": [losses.at(name, at).value for at in losses.rounds]
        for name in losses.names
    }
    parts = pd.DataFrame(judged, losses.rounds), pd.DataFrame(columns, past.rounds)
    return pd.concat(parts, axis=1).sort_index().reset_index(names="round")


def gallery_picture(
    study: RoundsStudy, mixture: NetworkMixture, draws: Sequence[BayesNet], arrows: bool
) -> Picture:
    """The best network after the last round, and exact draws from `mixture`."""

    def panel(title: str, of: NetworkMixture, network: BayesNet, best: bool) -> Panel:
        names, color = study.names, LEARNED if best else DRAWN
        gap = node_radius(names, small=not best) + 1
        edges = edge_marks(
            names, study.positions, network.edges, color=color, width=2.5, arrow=arrows, gap=gap
        )
        title += f": probability {of.structure_probability(network):.3g}"
        return graph_panel(
            title, names, study.positions, edges, small=not best, avoid=network.edges
        )

    panels = {
        f"draw{number}": panel(f"Draw {number}", mixture, network, best=False)
        for number, network in enumerate(draws, 1)
    }
    rows = [" ".join(row) for row in np.array_split(list(panels), 2)]
    last = study.run.last()
    best = panel("The best after the last round", last, last.best_network(), best=True)
    if lettered(study.names):
        scene = Scene({"best": best, **panels}, [f"best {row}" for row in rows], [2, 1, 1, 1])
    else:
        scene = Scene({"best": best, **panels}, ["best best best", *rows])
    return Picture(scene, "gallery")
