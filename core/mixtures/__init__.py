"""Mixtures of coins and of topics, and the distance between them."""

from .approximation import approximate_witness
from .bernstein import frequencies
from .mixture import Mixture
from .transport import optimal_transport, transport_distance
from .twins import tell_twins, twins

__all__ = [
    "Mixture",
    "approximate_witness",
    "frequencies",
    "optimal_transport",
    "tell_twins",
    "transport_distance",
    "twins",
]
