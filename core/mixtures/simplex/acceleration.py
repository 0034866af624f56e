"""Quasi-Newton acceleration of EM, which alone crawls along the likelihood's ridges."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...callers import checkpoint

MEMORY = 12
QUIET_STEPS = 2


@dataclass(frozen=True, eq=False)
class Step:
    """EM goes from `here`, of log-likelihood `value`, to `there`.

    `information` is the diagonal of the complete data's Fisher information.
    """

    here: Floats
    there: Floats
    information: Floats
    value: float

    @property
    def gradient(self) -> Floats:
        return self.information * (self.there - self.here)


def accelerate(
    step: Callable[[Floats], Step], start: Floats, tolerance: float, steps: int
) -> tuple[Step, bool]:
    """L-BFGS with EM's own step as its first guess (after Jamshidian and Jennrich 1997).

    Returns the last step, and whether less than `tolerance` nats were left to gain.
    """
    pairs: deque[tuple[Floats, Floats]] = deque(maxlen=MEMORY)
    now, quiet = step(start), 0
    for _ in range(steps):
        checkpoint()
        direction = _direction(now, pairs)
        promise = np.vdot(now.gradient, direction)
        quiet = quiet + 1 if promise < tolerance else 0
        if quiet == QUIET_STEPS or promise < tolerance / 100:
            return now, True
        for length in (1, 0.3, 0.05) if pairs else (1,):
            trial = step(now.here + length * direction)
            if trial.value > now.value:
                break
        else:
            if not pairs:
                return now, True
            pairs.clear()
            continue
        move, change = trial.here - now.here, now.gradient - trial.gradient
        if (foreseen := length * np.vdot(move, now.gradient)) > 0:
            # Powell's damping: where the likelihood is not concave, steps grow fivefold.
            if (seen := np.vdot(move, change)) < foreseen / 5:
                change += (
                    (length * now.gradient - change) * (foreseen / 5 - seen) / (foreseen - seen)
                )
            pairs.append((move, change))
        now = trial
    return now, False


def _direction(now: Step, pairs: Iterable[tuple[Floats, Floats]]) -> Floats:
    """The two-loop recursion (Nocedal 1980)."""
    direction, undone = now.gradient, []
    for move, change in reversed(list(pairs)):
        curvature = np.vdot(move, change)
        share = np.vdot(move, direction) / curvature
        direction = direction - share * change
        undone.append((move, change, curvature, share))
    direction /= now.information
    for move, change, curvature, share in reversed(undone):
        direction += (share - np.vdot(change, direction) / curvature) * move
    return direction
