"""A run of the experts' game, with what its pictures need to know about the stream."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hedgerow.core import clipped_grid, column_stream, regret_lemma
from hedgerow.core.arrays import Floats
from hedgerow.core.experiments.learners.experts import ExpertSettings
from hedgerow.core.experiments.script import Script
from hedgerow.core.online.lemma import Algorithm, LemmaRuns
from hedgerow.core.online.play import ExpertRun
from hedgerow.core.online.streams import OTHER
from hedgerow.core.words import shortened, shortened_apart
from hedgerow.viz.cache import cached

LABEL_LENGTH = 20
LEMMA_RUNS, LEMMA_ROUNDS = 1000, 200


@dataclass(frozen=True, eq=False)
class ExpertsStudy:
    run: ExpertRun
    kind: str  # "iid", "switching", "adversary" or "column"
    names: tuple[str, ...]  # of the outcomes, whole
    about: str = ""
    notes: tuple[str, ...] = ()
    script: Script | None = None
    playable: bool = False  # the user is the adversary

    @property
    def rounds(self) -> int:
        return len(self.run.ewa_loss)

    @cached_property
    def states(self) -> list[str]:
        """The names cut to fit a panel, and numbered if that makes two alike."""
        short = shortened_apart(self.names, LABEL_LENGTH)
        alike = len(set(short)) < len(short)
        return [f"{place}: {name}" for place, name in enumerate(short, 1)] if alike else short

    @cached_property
    def truth(self) -> Floats | None:
        """A row for each round; for a column, its overall shares."""
        if self.kind != "column":
            return self.run.stream.truth
        return np.tile(self.run.counts[-1] / self.rounds, (self.rounds, 1))

    @cached_property
    def spacing(self) -> float:
        """Between neighbouring experts' chances."""
        gaps = np.diff(np.unique(self.run.experts[:, 1].round(9)))
        return float(gaps.min(initial=0.25))

    @property
    def shown_state(self) -> int:
        """The outcome whose chance the answer quotes: heads on a coin."""
        return 1 if len(self.names) == 2 else 0


def usual_names(states: int) -> tuple[str, ...]:
    named = {2: ("tails", "heads"), 3: ("A", "B", "C")}
    return named.get(states) or tuple(f"outcome {state}" for state in range(states))


@cached
def experts_study(settings: ExpertSettings) -> ExpertsStudy:
    run, states, script = settings.play()
    if not (data := settings.data):
        names = usual_names(len(states))
        if settings.adversary:
            return ExpertsStudy(run, "adversary", names, "Your outcomes.", (), script, True)
        return ExpertsStudy(run, settings.stream, names, "Generated data.", script=script)
    names, rounds, notes = tuple(map(str, states)), len(run.ewa_loss), []
    if len(names) == 1:
        notes.append(f"This column is always {names[0]}, so it is played as a coin.")
        names += (OTHER,)
    elif names[-1] == OTHER:
        notes.append("The triangle has three corners, so all but two states are merged into one.")
    answers = len(column_stream(data.value[settings.column]).outcomes)
    if blanks := len(data.value) - answers:
        notes.append(f"A blank makes no round: {blanks:,} in this column.")
    if rounds < answers:
        which = "a random" if settings.shuffle else "the first"
        notes.append(f"These are {which} {rounds:,} of {answers:,} rows.")
    about = f"{data.name}: {shortened(settings.column, 40)}."
    return ExpertsStudy(run, "column", names, about, tuple(notes), script)


@cached
def lemma_study(settings: ExpertSettings, algorithm: Algorithm) -> LemmaRuns | None:
    """Many short runs on the stream's first truth, if it has one."""
    study = experts_study(settings)
    if study.truth is None:
        return None
    experts = clipped_grid(len(study.names), settings.steps, settings.floor)
    eta = None if algorithm == "rwm" and settings.theory else settings.eta
    horizon = min(study.rounds, LEMMA_ROUNDS)
    return regret_lemma(experts, study.truth[0], horizon, LEMMA_RUNS, algorithm, eta, settings.seed)
