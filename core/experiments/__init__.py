"""Sweeps: a learner tried on a grid of settings, over seeds."""

from .summary import sweep_means, sweep_slope
from .sweeps import sweep

__all__ = ["sweep", "sweep_means", "sweep_slope"]
