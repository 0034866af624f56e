"""The one pool of processes, which sweeps and chains share, and users take turns on."""

import gc
import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import Pipe
from typing import Any
from weakref import WeakSet

from .callers import CALLER, POLL_SECONDS, Abandoned, Caller

IDLE_SECONDS, KEPT_WARM = 120, 4
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


@dataclass(frozen=True, eq=False)
class Task:
    call: Callable[[], Any]
    caller: Caller
    future: Future[Any] = field(default_factory=Future)


@dataclass(eq=False)
class _Account:
    waiting: deque[Task] = field(default_factory=deque)
    running: int = 0
    seconds: float = 0.0


class FairQueue:
    """Start-time fair queueing (Goyal, Vin and Cheng, 1996), by user.

    A free worker goes to the user who holds the fewest, and among those to the one who has had
    the least time. Nobody saves up time by staying away.
    """

    def __init__(self) -> None:
        self._accounts: dict[str, _Account] = {}
        self._now = 0.0  # the seconds that the user who was served last had had
        self._lock = threading.Lock()

    def put(self, task: Task) -> None:
        with self._lock:
            account = self._accounts.setdefault(task.caller.user, _Account())
            account.seconds = max(account.seconds, self._now)
            account.waiting.append(task)

    def take(self) -> Task:
        with self._lock:
            waiting = (each for each in self._accounts.values() if each.waiting)
            account = min(waiting, key=lambda each: (each.running, each.seconds))
            account.running, self._now = account.running + 1, max(self._now, account.seconds)
            return account.waiting.popleft()

    def finish(self, task: Task, seconds: float) -> None:
        with self._lock:
            account = self._accounts[task.caller.user]
            account.running -= 1
            account.seconds += seconds
            self._accounts = {
                user: each
                for user, each in self._accounts.items()
                if each.waiting or each.running or each.seconds > self._now
            }


class _Worker:
    """A thread's own process, so that one that dies takes nobody else's work with it.

    Unlike the standard library's, loky's processes neither fork a threaded server nor run the
    caller's script again, and they take functions defined in a notebook.
    """

    def __init__(self) -> None:
        self.executor: Any = None
        self._stop, self._tell = Pipe(duplex=False)  # While it holds anything, the call is to stop.
        _WORKERS.add(self)

    def end(self) -> None:
        if self.executor:
            self.executor.shutdown(kill_workers=True)

    def run(self, task: Task) -> Any:
        future = self._submit(task.call)
        while not wait([future], POLL_SECONDS).done:
            if task.caller.gone() and not self._stop.poll():
                self._tell.send("stop")
        if self._stop.poll():
            self._stop.recv()
        return future.result()

    def _submit(self, call: Callable[[], Any]) -> Any:
        import loky

        if self.executor:
            with suppress(BrokenProcessPool):
                return self.executor.submit(call)
        self.executor = loky.ProcessPoolExecutor(
            1,
            timeout=IDLE_SECONDS,
            initializer=_begin,
            initargs=[os.getpid(), self._stop],
            env=ONE_THREAD,
        )
        return self.executor.submit(call)


_WORKERS: WeakSet[_Worker] = WeakSet()


def end_workers() -> None:
    """For a server that is told to stop, which skips Python's own clearing up."""
    for worker in list(_WORKERS):
        worker.end()
    gc.collect()  # so that their semaphores are given back


class SharedPool:
    """The same processes for every sweep and thread, replaced if one dies and ended when idle.

    A call whose caller has gone is not started, or stops at its next `checkpoint`.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._teams: dict[int, tuple[FairQueue, ThreadPoolExecutor]] = {}
        self._used: dict[int, float] = {}
        self._mine = threading.local()

    def warm(self, workers: int) -> bool:
        return time.monotonic() - self._used.get(workers, -math.inf) < IDLE_SECONDS

    def keep_warm(self, workers: int) -> None:
        """Have the first few processes ready, as each takes seconds to start."""
        if time.monotonic() - self._used.get(workers, -math.inf) > IDLE_SECONDS / 2:
            for _ in range(min(workers, KEPT_WARM)):
                self.submit(workers, _nothing)

    def submit(
        self, workers: int, call: Callable[[], Any], caller: Caller | None = None
    ) -> Future[Any]:
        task = Task(call, caller or CALLER.get())
        with self._lock:
            self._used[workers] = time.monotonic()
            if workers not in self._teams:
                self._teams[workers] = (
                    FairQueue(),
                    ThreadPoolExecutor(workers, initializer=self._hire),
                )
            queue, threads = self._teams[workers]
        queue.put(task)
        threads.submit(self._serve_next, queue)
        return task.future

    def _hire(self) -> None:
        self._mine.worker = _Worker()

    def _serve_next(self, queue: FairQueue) -> None:
        task, start = queue.take(), time.monotonic()
        try:
            if task.future.set_running_or_notify_cancel():
                if task.caller.gone():
                    raise Abandoned
                task.future.set_result(self._mine.worker.run(task))
        except BaseException as error:
            task.future.set_exception(error)
        finally:
            queue.finish(task, time.monotonic() - start)


POOL = SharedPool()


def _nothing() -> None:
    """To find this, a worker imports the package."""


def _begin(parent: int, stop: Any) -> None:
    """A worker heeds `stop`, and ends with its server, which may get no chance to end it."""

    def watch() -> None:
        while os.getppid() == first:
            time.sleep(0.5)
        os._exit(0)

    CALLER.set(Caller(gone=stop.poll))
    # On Windows a launcher stands between the two, and the id never changes.
    first = parent if os.name == "posix" else os.getppid()
    threading.Thread(target=watch, daemon=True).start()
