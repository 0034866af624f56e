"""Every kind of thing in a model file. The names and keys here are the format, and never change.

A new field gets a new key, and a default for the files that lack it.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ..encoding import Schema
from ..mixtures.coins.learn import CoinFit
from ..mixtures.coins.snapshots import Snapshots
from ..mixtures.mixture import Mixture
from ..mixtures.simplex.ellipsoid import Ellipsoid
from ..mixtures.simplex.fits import SimplexFit
from ..mixtures.simplex.polish import Polished
from ..mixtures.simplex.projections import Projection
from ..mixtures.simplex.second_moments import Slice
from ..mixtures.simplex.tomography import Tomography
from ..networks.average import AverageOfRounds
from ..networks.bayes_net import BayesNet
from ..networks.blend import Blend
from ..networks.dag_average import DagAverage
from ..networks.distribution import Distribution
from ..networks.grid import Grid
from ..networks.groups import GroupMixture
from ..networks.network_average import NetworkAverage
from ..networks.rounds import NetworkRun
from ..networks.stack import Stack
from ..networks.tables import AddAlpha, BDe
from ..structures.space import Families
from . import checks
from .experts import EXPERT_KINDS
from .values import PLAIN_KINDS, Kind, record

MODELS = (Distribution, NetworkRun, Mixture)


def _mixture(name: str, cls: type, **keys: str) -> Kind:
    kind = record(name, cls, None, points="points", weights="weights", vocabulary="letters", **keys)

    def build(**parts: Any) -> Mixture:
        mixture = kind.build(**parts)
        # Scaling the weights to sum to 1 a second time can move their last digit.
        if np.allclose(mixture.weights, parts["weights"], rtol=1e-12, atol=0):
            parts["weights"].flags.writeable = False
            object.__setattr__(mixture, "weights", parts["weights"])
        return mixture

    return replace(kind, build=build)


NETWORK_KINDS = (
    record(
        "columns",
        Schema,
        checks.check_schema,
        names="columns",
        states="states",
        notes="notes",
        examples="examples",
    ),
    record("add-alpha tables", AddAlpha, alpha="alpha", balanced="balanced"),
    record("BDe tables", BDe, alpha="alpha", smoothing="smoothing"),
    record("grid tables", Grid, steps="steps", floor="floor"),
    record("families", Families, children="children", parents="parents"),
    record(
        "network",
        BayesNet,
        checks.check_network,
        columns="schema",
        parents="parent_nodes",
        tables="tables",
    ),
    record(
        "weighted networks",
        Stack,
        checks.check_stack,
        sizes="sizes",
        weights="weights",
        members="members",
        families="families",
        cells="cells",
        draws="draws",
    ),
    record(
        "average of networks",
        NetworkAverage,
        checks.check_average,
        columns="schema",
        networks="stack",
    ),
    record(
        "average of sampled DAGs",
        DagAverage,
        checks.check_dags,
        columns="schema",
        networks="stack",
        chain_arrows="chain_arrows",
        forced_shares="forced_shares",
        best="best",
        information="pair_information",
        tables="tables",
        eta="eta",
    ),
    record(
        "groups",
        GroupMixture,
        checks.check_groups,
        columns="schema",
        networks="stack",
        groups="grouping",
        tuning="tuning",
    ),
    record(
        "blend",
        Blend,
        checks.check_blend,
        columns="schema",
        names="names",
        models="fitted",
        comparison="comparison",
    ),
    record(
        "average of rounds",
        AverageOfRounds,
        checks.check_rounds,
        experts="experts",
        rows="codes",
        eta="eta",
        rounds="rounds",
    ),
    record(
        "run of rounds",
        NetworkRun,
        checks.check_rounds,
        experts="experts",
        rows="codes",
        eta="eta",
        rwm_eta="rwm_eta",
        loss_range="loss_range",
        ewa_loss="ewa_loss",
        rwm_loss="rwm_loss",
        drawn_blanks="drawn_blanks",
    ),
)

MIXTURE_KINDS = (
    _mixture("mixture", Mixture),
    record("tosses", Snapshots, heads="heads", tosses="tosses", counts="counts"),
    _mixture("fitted coins", CoinFit, method="method", data="data", gap="gap", seed="seed"),
    _mixture(
        "fitted topics",
        SimplexFit,
        notes="notes",
        space="space",
        tomography="tomography",
        held_out="held_out",
        leading_words="leading_words",
    ),
    _mixture(
        "topics after EM",
        Polished,
        tokens="tokens",
        log_likelihood="log_likelihood",
        converged="converged",
    ),
    record(
        "slice",
        Slice,
        centre="centre",
        axes="axes",
        readings="readings",
        variances="variances",
        noise="noise",
    ),
    record("ellipsoid", Ellipsoid, facets="facets", directions="directions", radii="radii"),
    record(
        "projection",
        Projection,
        direction="direction",
        offset="offset",
        gain="gain",
        histogram="histogram",
        coins="coins",
    ),
    record(
        "tomography",
        Tomography,
        ellipsoid="ellipsoid",
        projections="projections",
        assembled="assembled",
        result="result",
    ),
)

KINDS = (*PLAIN_KINDS, *NETWORK_KINDS, *EXPERT_KINDS, *MIXTURE_KINDS)
