"""Classes of graphs, with exact sums, maxima and draws over their members."""

from .dags import Dags
from .orientations import Orientations
from .skeletons import complete_skeleton

__all__ = ["Dags", "Orientations", "complete_skeleton"]
