"""A sweep as the Lab's controls describe it: its cells, its code, and links to its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

from hedgerow.core import InputError
from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.experiments.plan import Plan, plan_sweep
from hedgerow.core.experiments.script import Script
from hedgerow.core.experiments.settings import Measure, Setting, Settings
from hedgerow.viz.numerals import round_number

MOST_TRIALS = 2000
MOST_SECONDS = 3  # for one trial, which can't be stopped once begun


@dataclass(frozen=True, eq=False)
class Design:
    """Two designs are equal if they run the same trials, whatever they measure."""

    learner: type[Settings] | None  # None for a trial of the user's own
    data: Dataset | None
    settings: Mapping[str, Setting]  # those that vary
    vary: Mapping[str, tuple[Any, ...]]
    fixed: Mapping[str, Any]
    seeds: Sequence[int]
    measure: Measure

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Design) and self._identity == other._identity

    @cached_property
    def _identity(self) -> object:
        return self.data, self.script().lines

    @cached_property
    def cells(self) -> list[dict[str, Any]]:
        """The varied settings' combinations, in the order of the results."""
        return [dict(zip(self.vary, each, strict=True)) for each in product(*self.vary.values())]

    def at(self, cell: Mapping[str, Any]) -> Settings:
        """One cell's settings, at the first seed."""
        assert self.learner
        return self.learner(data=self.data, seed=self.seeds[0], **self.fixed, **cell)

    def named(self, cell: Mapping[str, Any]) -> str:
        """A cell by its settings, less any that has no effect there."""
        values = {name: [value] for name, value in cell.items()}
        effective = {name: each for name, each in self.settings.items() if each.applies(values)}
        return ", ".join(named(each, cell[name]) for name, each in effective.items())

    def plan(self) -> Plan:
        """Refuses what is too much for a shared server."""
        assert self.learner
        if (trials := len(self.cells) * len(self.seeds)) > MOST_TRIALS:
            raise InputError(
                f"That is {trials:,} trials, and this page runs at most {MOST_TRIALS:,}. "
                "Use fewer values or seeds, or sweep from Python."
            )
        for cell in self.cells:
            if self.at(cell).seconds() > MOST_SECONDS:
                raise InputError(
                    f"A trial at {self.named(cell)} is too long for this page. "
                    f"{self.learner.quicker}, or sweep from Python."
                )
        # The data goes to a worker with each batch, which needs no way back to the file.
        data = {"data": replace(self.data, cells=Dataset.cells)} if self.data else {}
        return plan_sweep(self.learner.name, self.vary, self.seeds, {**self.fixed, **data})

    def script(self) -> Script:
        """Defines `results`."""
        assert self.learner
        script = self.data.script("data") if self.data else Script()
        vary = {name: list(values) for name, values in self.vary.items()}
        arguments = [repr(self.learner.name), repr(vary), f"seeds={self.seeds}"]
        arguments += ["data=data"] * bool(self.data)
        arguments += [f"{name}={value!r}" for name, value in self.fixed.items()]
        script.add("results = sweep(", *(f"    {each}," for each in arguments), ")")
        return script

    def link(self, cell: Mapping[str, Any]) -> dict[str, Any]:
        """One cell at its first seed, as the settings of the learner's page."""
        settings = self.at(cell)
        names = filter(settings.applies, settings.names(bool(self.data), "page"))
        return {name: getattr(settings, name) for name in (*names, "seed")}


def short_name(setting: Setting) -> str:
    return setting.symbol or setting.label.lower()


def spelled(setting: Setting, value: Any) -> str:
    if not setting.numeric:
        return str(value)
    # A tick's spelling keeps two digits of a very large or small number.
    exact = 1e-4 <= value <= 1e5 or (value > 0 and float(f"{value:.1e}") == value)
    return round_number(value) if exact else f"{value:.12g}"


def named(setting: Setting, value: Any) -> str:
    return f"{short_name(setting)} = " * setting.numeric + spelled(setting, value)
