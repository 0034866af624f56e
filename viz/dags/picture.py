"""The DAGs page's pictures, with their sentences, numbers and code."""

from collections.abc import Callable
from typing import Any

from hedgerow.core import BayesNet, InputError
from hedgerow.core.experiments.learners.networks import NetworkSettings
from hedgerow.core.experiments.script import Script
from hedgerow.core.networks.dag_average import DagAverage
from hedgerow.core.networks.distribution import Distribution
from hedgerow.core.networks.edges import LIKELY
from hedgerow.core.words import counted, edges_named, listing
from hedgerow.viz.dags.evidence import cross_table_panel, ranked_panel
from hedgerow.viz.dags.graph import (
    FAINTEST,
    Pair,
    drawn_arrows,
    graph_panel,
    named_panel,
    nodes_panel,
)
from hedgerow.viz.dags.rules import FORBID, EdgeRules
from hedgerow.viz.dags.study import Beliefs, DagStudy, Findings, first_look
from hedgerow.viz.networks.study import problem_of
from hedgerow.viz.picture import Picture
from hedgerow.viz.scene import Later, Panel, Scene
from hedgerow.viz.showing import checked_truth, shows

CAUSES = "A forced arrow is a cause only if nothing relevant is unmeasured."
COLUMNS = (1.75, 1)
RANKED_ALONE, RANKED, RANKED_OVER_TABLE = 20, 12, 7
DRAWS = 20
MOST_SHOWN = 200  # columns


def dags_picture(
    study: DagStudy, rules: EdgeRules, chosen: Pair | None, threshold: float = FAINTEST
) -> Picture:
    found, problem = study.found, study.problem

    def moving(draw: Callable[[Beliefs], Panel]) -> Later:
        return Later(lambda: draw(study.past().beliefs), draw(found.beliefs))

    ranked = RANKED_OVER_TABLE if chosen else RANKED
    panels: dict[str, Panel | Later] = {
        "graph": moving(
            lambda beliefs: graph_panel(found, beliefs, chosen, rules.pairs(FORBID), threshold)
        ),
        "ranked": moving(lambda beliefs: ranked_panel(found, beliefs, ranked)),
        "side": _side(study, chosen),
    }
    scene = Scene(
        panels,
        layout=["graph ranked", "graph side"],
        columns=COLUMNS,
        rows=[1, 1.55] if chosen else [1.45, 1],
        captions=[f"After {counted(count, 'row')}" for count in study.rows],
        seconds=len(study.rows),
    )
    answer = f"{problem.about} {_verdict(found)} {problem.measure}: {problem.number(study.loss)}."
    said = [_dispute(found), rules.sentence(found.names), _on_edge(found, chosen), CAUSES]
    notes = [note for note in said if note]
    return Picture(scene, "dags", answer, found.table.copy, notes, _method(found), _code(study))


def _side(study: DagStudy, chosen: Pair | None) -> Panel | Later:
    found, schema = study.found, study.found.model.schema
    if chosen:
        return cross_table_panel(schema, schema.encode(study.problem.train), chosen)
    title = "One sampled DAG"
    return Later(
        lambda: nodes_panel(title, found, 5, drawn_arrows(found, study.past().draws, 1, 3)),
        nodes_panel(title, found, 5),
    )


def _verdict(found: Findings) -> str:
    edges, forced = ((found.table[kind] > LIKELY).sum() for kind in ("probability", "directed"))
    said = f"{counted(edges, 'likely edge')}, {forced:,} with a forced direction"
    if found.true_arrows is None:
        alone = (found.arrows.either_way <= LIKELY).all(axis=0).sum()
        return said + f"; {counted(alone, 'variable')} with no likely edge" * bool(alone) + "."
    wrong = found.beliefs.mistakes(found.true_arrows)
    counts = ", ".join(f"{pairs.sum():,} {kind}" for kind, pairs in wrong.items())
    return f"{said}; {counts}."


def _on_edge(found: Findings, chosen: Pair | None) -> str:
    if not chosen:
        return ""
    (u, v), forced = chosen, found.arrows.forced
    return (
        f"{found.names[u]} and {found.names[v]}: an edge has probability "
        f"{found.arrows.either_way[u, v]:.2f}, forced that way {forced[u, v]:.2f} and the other "
        f"way {forced[v, u]:.2f}."
    )


def _dispute(found: Findings) -> str:
    if not isinstance(found.model, DagAverage) or found.model.chains_agree:
        return ""
    pairs = edges_named(found.model.disputed_edges, found.names)
    return f"The sampler's chains disagree on {listing(pairs, 2)}, so take those as unsure."


def _method(found: Findings) -> str:
    model, likely = found.model, f"Likely means above {LIKELY}."
    if not isinstance(model, DagAverage):
        return likely
    chains = counted(len(model.chain_arrows), "chain") + " that agree" * model.chains_agree
    return (
        f"{likely} From {len(model.weights):,} DAGs, sampled by {chains}; no edge's standard "
        f"error is above {max(model.edge_error, 0.01):.2f}."
    )


def _code(study: DagStudy) -> Script:
    script = study.script.branch()
    script.add("edges = model.edge_table()  # a row a pair, the likeliest first")
    script.print(f"(edges.probability > {LIKELY}).sum()", ",")
    script.print(f"(edges.directed > {LIKELY}).sum()", ",")
    script.print(study.problem.judge_code("model"), ".4g")
    return script


def draws_picture(study: DagStudy) -> Picture:
    found = study.found
    model: Any = found.model
    draws = model.sample_networks(DRAWS, study.settings.seed)
    arrows = drawn_arrows(found, [draw.parent_nodes for draw in draws], 2.5, 7)
    scene = Scene(
        {"graph": named_panel("Sampled DAGs", found, arrows)},
        captions=[
            f"DAG {number} of {DRAWS}: {counted(len(draw.edges), 'arrow')}"
            for number, draw in enumerate(draws, 1)
        ],
        smooth=False,
        start=0,
    )
    return Picture(
        scene, "draws", "Undecided edges flip from draw to draw; unsure ones come and go."
    )


def still_picture(found: Findings, answer: str, name: str = "network") -> Picture:
    panels = {
        "graph": graph_panel(found, found.beliefs),
        "ranked": ranked_panel(found, found.beliefs, RANKED_ALONE),
    }
    notes = list(filter(None, [_dispute(found), CAUSES]))
    return Picture(Scene(panels, columns=COLUMNS), name, answer, found.table.copy, notes)


def first_look_picture(settings: NetworkSettings, name: str, meanwhile: str) -> Picture:
    """Under the `name` of the picture that it stands in for, so that the player stays."""
    about = f"{problem_of(settings).about} A first look, by forests, while {meanwhile}."
    return still_picture(first_look(settings), about, name)


@shows(Distribution)
def _show(model: Distribution, truth: Any, data: Any) -> Picture:
    names = model.schema.columns
    if len(names) > MOST_SHOWN:
        raise InputError(
            f"A picture takes {MOST_SHOWN} columns, not {len(names):,}. Read edge_table() instead."
        )
    if checked_truth(truth, BayesNet) and set(truth.schema.columns) != set(names):
        raise InputError("The truth must have the same columns as the model.")
    found = Findings(model, truth)
    return still_picture(found, _verdict(found))
