"""Bayesian networks, learned by online learning over all structures of a class."""

from .bayes_net import BayesNet
from .bif import to_bif
from .bif_reader import read_bif
from .chordal_truths import generate_chordal_network, skeleton_of, textbook_network
from .chow_liu import chow_liu
from .divergence import kl_divergence
from .edges import structure_distance
from .generators import generate_network
from .grid import Grid
from .groups import Groups, generate_groups, play_sweeps
from .learn import learn_network
from .proposal import propose_skeleton
from .rounds import play_rounds
from .split import split_rows
from .tables import AddAlpha, BDe

__all__ = [
    "AddAlpha",
    "BDe",
    "BayesNet",
    "Grid",
    "Groups",
    "chow_liu",
    "generate_chordal_network",
    "generate_groups",
    "generate_network",
    "kl_divergence",
    "learn_network",
    "play_rounds",
    "play_sweeps",
    "propose_skeleton",
    "read_bif",
    "skeleton_of",
    "split_rows",
    "structure_distance",
    "textbook_network",
    "to_bif",
]
