"""Online learning over an explicit list of experts.

The forecasters are the exponentially weighted average (EWA), randomised weighted majority (RWM)
and follow-the-leader.
"""

from .grid import clipped_grid
from .lemma import regret_lemma
from .play import play_experts
from .streams import adversarial_stream, column_stream, iid_stream, switching_stream

__all__ = [
    "adversarial_stream",
    "clipped_grid",
    "column_stream",
    "iid_stream",
    "play_experts",
    "regret_lemma",
    "switching_stream",
]
