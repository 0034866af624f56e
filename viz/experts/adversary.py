"""Playing the adversary: a button for each next outcome, and the outcomes that clicks make."""

import numpy as np

from hedgerow.core.experiments.learners.experts import LETTERS
from hedgerow.viz.experts.frames import Frames
from hedgerow.viz.marks import Boxes, Labels
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import MUTED, faded

UNDO, BUTTON = "undo", faded(MUTED, 0.2)
WIDTH, UNDO_WIDTH = 0.96, 0.3  # of a button, where one starts at each whole number


def outcomes_panel(frames: Frames) -> Panel:
    """Each button fills as far as EWA expects its outcome."""
    names, chances = frames.study.states, frames.predictions
    left, end = np.arange(len(names)), len(names)
    across, up = Axis(range=(0, end + UNDO_WIDTH), hidden=True), Axis(range=(0, 1), hidden=True)
    texts = [
        [f"{name}: EWA gives it {chance:.2f}" for name, chance in zip(names, row, strict=True)]
        for row in chances
    ]
    keys, tips = list(LETTERS[end]), [f"Play {name}" for name in names]
    undo = Boxes(
        end,
        0,
        end + UNDO_WIDTH,
        1,
        color=BUTTON,
        keys=[UNDO],
        tips=["Undo"],
        clickable=True,
        live=True,
    )
    return Panel("The next outcome", across, up).add(
        Boxes(left, 0, left + WIDTH * chances, 1, opacity=0.35),
        Boxes(left, 0, left + WIDTH, 1, color=BUTTON, keys=keys, tips=tips, clickable=True),
        Labels(left + WIDTH / 2, 0.5, texts, 15, halo=False),
        undo,
        Labels(end + UNDO_WIDTH / 2, 0.5, ["Undo"], 15, halo=False, live=True),
    )


def outcomes_after(outcomes: str, key: str) -> dict[str, str]:
    """The first outcome stays, as a run needs a round, and by symmetry any would do."""
    played = "".join(outcomes.split())
    return {"outcomes": played[:-1] or played if key == UNDO else played + key}
