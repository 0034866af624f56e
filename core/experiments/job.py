"""A sweep under way. It hands out work only while someone waits, so an abandoned one stops."""

import math
import threading
import time
from bisect import bisect
from collections import deque
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from pickle import PicklingError
from queue import Empty, SimpleQueue
from typing import Any

import pandas as pd

from ..callers import CALLER, Abandoned, Audience
from ..errors import InputError, whole_number
from ..pool import POOL
from ..turns import TURNS
from ..workers import all_cores, checked_executor
from .batches import Outcome, describe, run_batch
from .plan import Plan

BATCH_SECONDS = 0.1  # long beside the cost of sending it, and short enough to stop
SLOW_TRIAL = 1.0
FIRST_SECONDS = 0.3  # of work in this process, before judging whether others would pay
POOL_START = 3.0  # the seconds left that make it worth starting them
EXECUTOR_BATCH_SECONDS = 1.0  # as sending may take a scheduler and a network
MOST_EXECUTOR_WORKERS = 128
DOUBLING_SECONDS = 0.5  # of an executor's silence, after which it is given twice the work
DIED = "The worker process died, perhaps for lack of memory."


class Job:
    """Starts on a thread of this process, and moves to the shared pool if it proves long.

    Any number of threads may advance and read the same job. Once all of its `audience` have gone,
    even the trials under way stop, to be run again if it is taken up.
    """

    def __init__(self, plan: Plan, workers: int | None = None, executor: Executor | None = None):
        self.plan, self._local, self._executor = plan, executor is None, checked_executor(executor)
        self._workers = None if workers is None else whole_number("workers", workers, 1)
        self.audience = Audience()
        self._thread = ThreadPoolExecutor(
            1, initializer=CALLER.set, initargs=(self.audience.caller,)
        )
        self._waiting = deque(plan.order())
        self._suspects: deque[int] = deque()  # were running when a process died
        self._alone: Future[Any] | None = None
        self._sent: dict[Future[Any], list[int]] = {}
        self._returned: SimpleQueue[Future[Any]] = SimpleQueue()
        self._outcomes: dict[int, Outcome] = {}
        self._lock = threading.Lock()
        self._worked = self._waited = 0.0  # seconds inside trials, and inside `advance`
        self._progress = [(0.0, 0)]  # seconds waited and trials done, after each batch

    @property
    def done(self) -> int:
        return len(self._outcomes)

    @property
    def finished(self) -> bool:
        return self.done == len(self.plan)

    def __str__(self) -> str:
        count = f"{self.done:,} of {len(self.plan):,} trials"
        if self.finished or not self.done:
            return count
        left = math.ceil(self._seconds_left())
        return f"{count}, about {f'{left} s' if left < 100 else f'{left / 60:,.0f} min'} left"

    def advance(self, seconds: float, trials: int | None = None) -> None:
        """Work for about this long, or until this many trials are done, or to the end."""
        end, goal = time.monotonic() + seconds, min(trials or math.inf, len(self.plan))
        TURNS.wait_for_others()
        if not self._lock.acquire(timeout=seconds):
            return
        try:
            while self.done < goal and (start := time.monotonic()) < end:
                self._hand_out(goal - self.done)
                with suppress(Empty):
                    self._collect(self._returned.get(timeout=min(end - start, 0.1)))
                self._waited += time.monotonic() - start
                if self.done > self._progress[-1][1]:
                    self._progress.append((self._waited, self.done))
        finally:
            self._lock.release()
        if self.finished:
            self._thread.shutdown(wait=False)

    def pause(self) -> None:
        """Take back the work that has not started. `advance` hands it out again."""
        for future in self._sent.copy():
            future.cancel()

    def table(self) -> pd.DataFrame:
        """The trials done so far, in the plan's order."""
        outcomes = sorted(self._outcomes.copy().items())
        settings = [self.plan.settings(number) for number, _ in outcomes]
        measures = pd.DataFrame([{} if isinstance(each, str) else each for _, each in outcomes])
        errors = pd.Series(
            [each if isinstance(each, str) else "" for _, each in outcomes], dtype=str
        )
        return pd.DataFrame(settings, columns=[*self.plan.axes]).join(measures).assign(error=errors)

    def _seconds_left(self) -> float:
        """At the pace of the later half: the earlier paid for imports and starting workers."""
        since, before = self._progress[bisect(self._progress, (self._waited / 2, math.inf)) - 1]
        pace = (self._waited - since) / max(self.done - before, 1)
        return pace * (len(self.plan) - self.done)

    def _hand_out(self, wanted: float) -> None:
        self._local = self._local and not self._worth_moving()
        if self._suspects or self._alone in self._sent:
            if not self._sent:
                self._alone = self._send([self._suspects.popleft()], None)
            return
        executor: Executor | None
        if self._local:
            executor, room = self._thread, 1
        else:
            is_guess = self._executor is not None and not self._workers
            # A second batch spares a worker the wait for it, but may be too late to take back.
            spare = is_guess or self._worked < SLOW_TRIAL * self.done
            executor, room = self._executor, self._width() * (1 + spare)
        seconds = EXECUTOR_BATCH_SECONDS if self._executor else BATCH_SECONDS
        while self._waiting and len(self._sent) < room:
            quick = seconds * self.done / max(self._worked, 1e-9)
            size = max(int(min(quick, wanted, self.done, len(self._waiting) / room)), 1)
            self._send([self._waiting.popleft() for _ in range(size)], executor)

    def _worth_moving(self) -> bool:
        if self._workers == 1 or not self._waiting:
            return False
        if self._waited < FIRST_SECONDS:
            return TURNS.crowded and POOL.warm(self._width())
        return TURNS.crowded or POOL.warm(self._width()) or self._seconds_left() > POOL_START

    def _width(self) -> int:
        return self._workers or (self._executor_width() if self._executor else all_cores())

    def _executor_width(self) -> int:
        """An executor doesn't say how many workers it has, and too high a guess would cut the
        sweep into single trials. So: one more than it has kept busy, or more if it is silent."""
        busy = self._worked / max(self._waited, 1e-9)
        silence = self._waited - self._progress[-1][0]
        doublings = min(silence / DOUBLING_SECONDS, math.log2(MOST_EXECUTOR_WORKERS))
        return min(math.ceil(max(busy + 1, 2**doublings)), MOST_EXECUTOR_WORKERS)

    def _send(self, numbers: list[int], executor: Executor | None) -> Future[Any]:
        """With no executor, to the shared pool."""
        call = partial(run_batch, self.plan.trial, list(map(self.plan.settings, numbers)))
        try:
            if executor:
                future = executor.submit(call)
            else:
                future = POOL.submit(self._width(), call, self.audience.caller)
        except BrokenExecutor as error:  # the caller's, which we can't replace
            future = Future()
            future.set_exception(error)
        self._sent[future] = numbers
        future.add_done_callback(self._returned.put)
        return future

    def _collect(self, future: Future[Any]) -> None:
        numbers = self._sent.pop(future)
        if future.cancelled() or isinstance(future.exception(), Abandoned):
            self._waiting.extendleft(reversed(numbers))
            return
        match future.exception():
            case None:
                outcomes, seconds = future.result()
                self._worked += seconds
            case BrokenProcessPool() if self._executor is None and future is not self._alone:
                self._suspects += numbers
                return
            case BrokenProcessPool():
                outcomes = [DIED] * len(numbers)
            case PicklingError():
                raise InputError(
                    "The trial or a setting can't be pickled, so other processes can't run it. "
                    "Open files and connections inside the trial, or give workers=1."
                ) from future.exception()
            case error:
                outcomes = [describe(error)] * len(numbers)
        self._outcomes.update(zip(numbers, outcomes, strict=True))
