"""Where long work runs: here, on the shared pool, or on the caller's executor."""

import multiprocessing
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import AbstractContextManager
from functools import cache, partial, wraps
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from .callers import CALLER, POLL_SECONDS, Caller, checkpoint, keep_waiting
from .errors import InputError
from .memory import reuse_freed_memory
from .pool import POOL
from .turns import TURNS

T = TypeVar("T")
Progress = Callable[[float, str], object]  # the share of the work done, and what is under way


@cache
def all_cores() -> int:
    import loky

    return int(loky.cpu_count())


_libraries = cache(ThreadpoolController)


def one_thread(look_again: bool = False) -> AbstractContextManager[Any]:
    """Workers already fill the cores, and a sum's last digits depend on how BLAS splits it.

    `look_again` finds the libraries that have been loaded since, which takes some milliseconds.
    """
    if look_again:
        _libraries.cache_clear()
    return _libraries().limit(limits=1)


def checked_executor(executor: object) -> Executor | None:
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            f"executor must be a concurrent.futures.Executor, not {executor!r:.60}. "
            "For Dask, give client.get_executor()."
        )
    return executor


def stage(progress: Progress | None, start: float, end: float) -> Progress | None:
    """The progress of a step that takes the whole work from `start` to `end`."""
    if progress is None:
        return None
    return lambda done, doing: progress(start + done * (end - start), doing)


def run_all(
    jobs: Sequence[Callable[[], T]],
    executor: Executor | None = None,
    progress: Progress | None = None,
    doing: str = "",
    parallel: bool = True,
) -> list[T]:
    """Each job's result, in order, and the same wherever the jobs run.

    With no executor they run on the shared pool. They run here if this process is itself a worker,
    or if they are too short to be worth sending (`parallel` is false) and no other user needs this
    process. An error, in a job or in `progress`, takes back the jobs that have not started, and
    stops those on the pool.
    """
    report = progress or (lambda done, doing: None)
    report(0.0, doing)
    ended = threading.Event()
    worth_sending = (parallel and len(jobs) > 1) or TURNS.crowded
    submit: Callable[[Callable[[], T]], Future[T]]
    if executor := checked_executor(executor):
        submit = executor.submit
    elif worth_sending and all_cores() > 1 and not multiprocessing.parent_process():
        submit = partial(POOL.submit, all_cores(), caller=Caller(CALLER.get().user, ended.is_set))
    else:
        results = []
        for job in jobs:
            checkpoint()
            results.append(run_job(job))
            report(len(results) / len(jobs), doing)
        return results
    with one_thread():  # for all the jobs, as an executor's threads would share the limit
        futures = [submit(partial(run_job, job)) for job in jobs]
        try:
            waiting, done = set(futures), 0
            while waiting:
                keep_waiting()
                returned, waiting = wait(waiting, POLL_SECONDS, FIRST_COMPLETED)
                for future in returned:
                    future.result()
                    done += 1
                    report(done / len(jobs), doing)
        finally:
            ended.set()
            for future in futures:
                future.cancel()
    return [future.result() for future in futures]


def movable(function: Callable[..., T]) -> Callable[..., T]:
    """The same function, which runs on the pool while other users need this process."""

    @wraps(function)
    def call(*given: Any, **named: Any) -> T:
        return run_all([partial(function, *given, **named)])[0]

    return call


def run_job(job: Callable[[], T]) -> T:
    """What a worker does, whoever's it is."""
    if multiprocessing.parent_process():
        reuse_freed_memory()
    with one_thread():
        return job()
