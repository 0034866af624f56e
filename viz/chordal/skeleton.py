"""The Chordal page's skeleton, and what to do when it can't be learned on."""

import json
import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from io import StringIO

import networkx as nx

from hedgerow.core import complete_skeleton, inspect_file
from hedgerow.core.arrays import Floats
from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.experiments.learners.chordal import ChordalSettings, TruthSettings
from hedgerow.core.experiments.learners.networks import NetworkProblem
from hedgerow.core.structures.chordal import Edge, chordless_cycle, completion, parents_needed
from hedgerow.core.words import counted, listing
from hedgerow.viz.cache import cached, is_known
from hedgerow.viz.gestures import NODE, Gesture, pairs_text, tidy_pairs
from hedgerow.viz.networks.graphs import graph_positions
from hedgerow.viz.networks.study import QUICK_CELLS, problem_of

CLICKED = "joined", "parted"
SHAPING = "rounds", "skeleton", "max_parents", "edges", *CLICKED
POSING = TruthSettings.declared()


def skeleton_of_page(settings: ChordalSettings) -> tuple[nx.Graph, NetworkProblem]:
    """The skeleton before any chords, which a change to the other settings leaves as it is.

    The problem's script defines it. They are kept together, as a script knows its own rows only.
    """
    return _skeleton(settings.only(*SHAPING))


def is_slow_to_propose(settings: ChordalSettings) -> bool:
    is_proposed = settings.skeleton == "proposed" and not (settings.joined or settings.parted)
    is_large = problem_of(settings).train.size > QUICK_CELLS
    return is_proposed and is_large and not is_known(_skeleton, settings.only(*SHAPING))


@cached
def _skeleton(settings: ChordalSettings) -> tuple[nx.Graph, NetworkProblem]:
    problem = problem_of(settings)
    script = problem.script.branch()
    return settings.graph(problem, script), replace(problem, script=script)


def untouched_positions(settings: ChordalSettings) -> dict[Hashable, Floats]:
    """By column, from the skeleton before any clicks, so that a click moves no node."""
    graph = skeleton_of_page(replace(settings, joined=(), parted=()))[0]
    names = problem_of(settings).train.columns.tolist()
    edges = [(names.index(u), names.index(v)) for u, v in graph.edges]
    return dict(zip(names, graph_positions(names, edges), strict=True))


def edges_after(settings: ChordalSettings, gesture: Gesture) -> dict[str, str]:
    """Two nodes gain an edge or lose theirs, and keep that if the proposed skeleton changes."""
    u, v = sorted(int(key.removeprefix(NODE)) for key in (gesture.key, gesture.other))
    names = problem_of(settings).train.columns.tolist()
    now, at_first = (
        skeleton_of_page(each)[0].has_edge(names[u], names[v])
        for each in (settings, replace(settings, joined=(), parted=()))
    )
    pairs = {name: set(getattr(settings, name)) - {(u, v)} for name in CLICKED}
    if now == at_first:
        pairs["parted" if now else "joined"].add((u, v))
    return {name: pairs_text(sorted(each)) for name, each in pairs.items()}


def as_dag_settings(settings: ChordalSettings) -> dict[str, object]:
    """The DAGs page's settings for the same rows and skeleton, which needs no chords there."""
    graph, problem = skeleton_of_page(settings)
    names = problem.train.columns.tolist()
    pairs = [(names.index(u), names.index(v)) for u, v in graph.edges]
    posing = [name for name in settings.names(bool(settings.data), "page") if name in POSING]
    link = {name: getattr(settings, name) for name in posing if settings.applies(name)}
    if parents_needed(complete_skeleton(graph)) <= settings.max_parents:
        link |= {"limited": True, "max_parents": settings.max_parents}
    return link | {"seed": settings.seed, "skeleton": tidy_pairs(pairs_text(pairs), len(names))}


def as_text(graph: nx.Graph) -> str:
    """An edge a line. A name is quoted unless it is a plain word."""
    return "\n".join(",".join(map(_quoted, edge)) for edge in graph.edges)


def _quoted(name: Hashable) -> str:
    text = str(name)
    return text if re.fullmatch(r"\w+", text) else '"' + text.replace('"', '""') + '"'


def typed_edges(text: str) -> Dataset:
    if not text.strip():
        return Dataset((), digest="none")
    bare = {"header": False, "skip_rows": 0, "footer_rows": 0}
    reading = inspect_file(StringIO(text), "edges", encoding="utf-8", **bare)
    return Dataset(reading.data, digest=json.dumps(reading.data), notes=reading.notes)


@dataclass(frozen=True)
class Fault:
    """Why a skeleton can't be used, and the settings that would mend it, if there are any."""

    message: str
    nodes: list[Hashable]  # a cycle with no chord, or too large a clique
    chords: list[Edge]
    remedy: str
    settings: dict[str, str]


def fault_of(settings: ChordalSettings) -> Fault | None:
    graph, limit = skeleton_of_page(settings)[0], settings.max_parents
    chords = completion(graph)
    completed = nx.compose(graph, nx.Graph(chords))
    needed, most = parents_needed(completed), max(settings.describe("max_parents").options)
    remedies, changes = [], {}
    if chords and not settings.complete:
        nodes = chordless_cycle(graph) or []
        message = f"The skeleton is not chordal: the cycle through {listing(nodes)} has no chord."
        remedies, changes = [f"add {counted(len(chords), 'chord')}"], {"complete": "1"}
    elif needed > limit:
        nodes, chords = max(nx.find_cliques(completed), key=len), []
        message = (
            f"{listing(nodes)} are all joined to each other, so one of them has {needed} parents, "
            f"and at most {limit} are allowed."
        )
    else:
        return None
    if needed > limit:
        remedies.append(f"allow {needed} parents")
        changes["max_parents"] = str(needed)
    if needed > most:
        message += f" Remove some edges: they need {needed} parents, and the page takes {most}."
        remedies, changes = [], {}
    return Fault(message, list(nodes), chords, " and ".join(remedies).capitalize(), changes)
