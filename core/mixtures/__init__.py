"""Mixtures of coins and of topics, and the distance between them."""

from .bernstein import frequencies
from .mixture import Mixture
from .transport import optimal_transport, transport_distance

__all__ = ["Mixture", "frequencies", "optimal_transport", "transport_distance"]
