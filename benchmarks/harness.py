"""Timing, memory and tables for the benchmarks."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Table:
    """One result, printed as Markdown. `method` says how it was measured."""

    title: str
    method: str
    header: Sequence[str]
    rows: Iterable[Sequence[object]]

    def lines(self) -> Iterator[str]:
        """Each row as soon as it is ready, if the rows are a generator."""
        yield f"### {self.title}\n\n{self.method}\n"
        for line in chain([self.header, ["---"] * len(self.header)], self.rows):
            yield "| " + " | ".join(map(_cell, line)) + " |"
        yield ""

    def __str__(self) -> str:
        return "\n".join(self.lines())


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def timed(job: Callable[[], T]) -> tuple[T, float]:
    """One run's result and wall time."""
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def cpu_timed(job: Callable[[], T]) -> tuple[T, float]:
    """One run's result, and the CPU time that it took in this process."""
    start = time.process_time()
    return job(), time.process_time() - start


def seconds(job: Callable[[], object], budget: float = 1.0) -> float:
    """The least wall time of up to ten runs, stopping once `budget` seconds are spent."""
    times: list[float] = []
    while len(times) < 10 and sum(times) < budget:
        times.append(timed(job)[1])
    return min(times)


def megabytes(job: Callable[[], object]) -> float:
    """The peak of the memory that Python and NumPy allocate during one run."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def growth(title: str, jobs: Iterable[tuple[str, Callable[[int], Callable[[], object]]]]) -> Table:
    """Time and memory at the usual size and ten times it; `prepare(scale)` returns the job."""
    rows = []
    for name, prepare in jobs:
        usual, large = prepare(1), prepare(10)
        before, after = seconds(usual), seconds(large)
        rows.append([name, before, after, after / before, megabytes(usual), megabytes(large)])
    header = ["job", "usual, s", "×10, s", "time ratio", "usual, MB", "×10, MB"]
    return Table(title, "The size named in each row is multiplied by ten.", header, rows)
