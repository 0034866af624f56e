"""Classes of graphs, with exact sums, maxima and draws over their members."""

from .dags import Dags
from .forests import Forests
from .orientations import Orientations
from .skeletons import complete_skeleton
from .trees import Trees

__all__ = ["Dags", "Forests", "Orientations", "Trees", "complete_skeleton"]
