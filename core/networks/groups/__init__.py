"""Hidden groups of rows, each with a forest of its own."""

from .generators import generate_groups
from .learn import Groups
from .model import GroupMixture

__all__ = ["GroupMixture", "Groups", "generate_groups"]
