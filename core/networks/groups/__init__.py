"""Hidden groups of rows, each with a forest of its own."""

from .generators import generate_groups
from .learn import Groups
from .model import GroupMixture
from .sweeps import play_sweeps

__all__ = ["GroupMixture", "Groups", "generate_groups", "play_sweeps"]
