"""Mixtures over all structures, stored by family, whatever the order of cells in memory."""

from typing import Any

import networkx as nx
import numpy as np

from ..arrays import Floats, Ints
from ..encoding import Schema
from ..networks.cells import Cells
from ..networks.experts import Experts, checked_rate
from ..networks.mixture import NetworkMixture
from ..networks.tables import Tables
from ..structures.circuit import Circuit
from ..structures.dag_space import DagSpace
from ..structures.dags import MOST_NODES
from ..structures.forests import Forests, ForestSpace
from ..structures.orientations import Orientations
from ..structures.space import NO_PARENT, Families, Space
from ..structures.trees import Trees, TreeSpace
from .values import Kind, require

CLASSES = {ForestSpace: "forests", TreeSpace: "trees", Circuit: "orientations", DagSpace: "dags"}


def _sorted(families: Families) -> Ints:
    """The order of the file: by child, then by parents."""
    return np.lexsort((*families.parents.T[::-1], families.children))


def _places(cells: Cells) -> Ints:
    """Where each cell of the file lies in memory."""
    return cells.places(_sorted(cells.families))


def _experts_parts(experts: Experts) -> dict[str, Any]:
    space = experts.space
    order = _sorted(space.families)
    return {
        "columns": experts.schema,
        "structures": CLASSES[type(space)],
        "children": space.families.children[order],
        "parents": space.families.parents[order],
        "log_prior": space.log_prior[order],
        "tables": experts.tables,
        "shares": experts.shares[_places(experts.cells)],
    }


def _space(structures: str, size: int, families: Families) -> Space:
    most_parents = int(families.indegrees.max())
    if structures == "dags":
        require(size <= MOST_NODES, most_parents < size)
        return DagSpace(size, most_parents)
    if structures == "orientations":
        family, slot = np.nonzero(families.parents != NO_PARENT)
        edges = np.column_stack([families.parents[family, slot], families.children[family]])
        skeleton = nx.empty_graph(size)
        skeleton.add_edges_from(np.unique(edges, axis=0).tolist())
        return Orientations(skeleton, most_parents).over(range(size))
    require(structures in ("forests", "trees"))
    return (Forests() if structures == "forests" else Trees()).over(range(size))


def _experts(
    columns: Schema,
    structures: str,
    children: Ints,
    parents: Ints,
    log_prior: Floats,
    tables: Tables,
    shares: Floats,
) -> Experts:
    space = _space(structures, len(columns.sizes), Families(children, parents))
    order, cells = _sorted(space.families), Cells(space.families, columns.sizes)
    require(
        np.array_equal(space.families.children[order], children),
        np.array_equal(space.families.parents[order], parents),
        log_prior.shape == order.shape and np.isfinite(log_prior).all(),
        shares.min() > 0,
    )
    tables.log_experts(int(columns.sizes.max()))
    space.log_prior = log_prior[order.argsort()]
    return Experts(columns, space, cells, tables, _in_memory(cells, shares))


def _in_memory(cells: Cells, stored: Floats) -> Floats:
    require(stored.shape == (cells.total,), np.isfinite(stored).all(), stored.min() >= 0)
    values = np.empty(cells.total)
    values[_places(cells)] = stored
    return values


def _mixture_parts(mixture: NetworkMixture) -> dict[str, Any]:
    experts = mixture.experts
    counts = mixture.counts[_places(experts.cells)]
    return {"experts": experts, "counts": counts, "eta": mixture.eta, "tuning": mixture.tuning}


def _mixture(experts: Experts, counts: Floats, eta: float, tuning: Any) -> NetworkMixture:
    rate = checked_rate("eta", eta)
    return NetworkMixture(experts, _in_memory(experts.cells, counts), rate, tuning)


EXPERT_KINDS = (
    Kind("experts", Experts, _experts_parts, _experts),
    Kind("mixture of all structures", NetworkMixture, _mixture_parts, _mixture),
)
