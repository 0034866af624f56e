"""The one cache, whose results belong to the uploads that they came from, if any."""

import itertools
import math
import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast

from hedgerow.core.callers import CALLER, POLL_SECONDS, Audience, keep_waiting, working_for

Function = TypeVar("Function", bound=Callable[..., Any])
ENTRIES = 16  # of each function, on each shelf

_UPLOADS: ContextVar[frozenset[str]] = ContextVar("uploads", default=frozenset())
_IN_USE: ContextVar[list["Result"] | None] = ContextVar("in use", default=None)
_clock = itertools.count()


@dataclass(eq=False)
class Result:
    key: Hashable
    value: Any
    uploads: frozenset[str]  # their digests
    used: int = field(default_factory=_clock.__next__)
    user: str = field(default_factory=lambda: CALLER.get().user)
    is_popular: bool = False  # Another user has asked for it.

    @property
    def shelf(self) -> Hashable:
        """A class's own seeds and files crowd out neither the presets nor each other's files."""
        return self.uploads, self.is_popular


@dataclass(eq=False)
class _Work:
    audience: Audience = field(default_factory=Audience)
    ended: threading.Event = field(default_factory=threading.Event)


class Store:
    """One function's results. Callers that ask together wait for one answer."""

    def __init__(self, function: Callable[..., Any], entries: float = math.inf) -> None:
        self._function, self._entries = function, entries
        self._results: dict[Hashable, Result] = {}
        self._under_way: dict[Hashable, _Work] = {}
        self._lock = threading.Lock()

    def __call__(self, *args: Any, **named: Any) -> Any:
        key = args, frozenset(named.items())
        while True:
            with self._lock:
                if result := self._results.get(key):
                    result.used = next(_clock)
                    result.is_popular |= result.user != CALLER.get().user
                    return _noted(result).value
                is_first = key not in self._under_way
                work = self._under_way.setdefault(key, _Work())
                work.audience.join()
            if is_first:
                return self._compute(key, work, args, named)
            while not work.ended.wait(POLL_SECONDS):
                keep_waiting()

    def _compute(self, key: Hashable, work: _Work, args: Any, named: Any) -> Any:
        try:
            with working_for(work.audience.caller):
                value = self._function(*args, **named)
            self._keep(_noted(Result(key, value, _UPLOADS.get())))
            return value
        finally:
            with self._lock:
                del self._under_way[key]
            work.ended.set()

    def _keep(self, result: Result) -> None:
        with self._lock:
            self._results[result.key] = result
            shelves: Counter[Hashable] = Counter()
            for each in sorted(self._results.values(), key=lambda each: -each.used):
                shelves[each.shelf] += 1
                if shelves[each.shelf] > self._entries:
                    del self._results[each.key]

    def knows(self, *args: Any) -> bool:
        return (args, frozenset()) in self._results

    def results(self) -> list[Result]:
        with self._lock:
            return list(self._results.values())

    def drop(self, result: Result) -> None:
        with self._lock:
            self._results.pop(result.key, None)


def _noted(result: Result) -> Result:
    if result.uploads and (in_use := _IN_USE.get()) is not None and result not in in_use:
        in_use.append(result)
    return result


_STORES: list[Store] = []


def cached(function: Function) -> Function:
    """Share a function's results among runs and visitors, so never change a result.

    Pass settings and a `Dataset`, which are hashed by value. The work goes on for as long as any
    caller wants it.
    """
    _STORES.append(store := Store(function, ENTRIES))
    shared: Any = wraps(function)(lambda *args, **named: store(*args, **named))
    shared.knows = store.knows
    return cast(Function, shared)


def once(function: Function) -> Function:
    """For work that a cached result puts off. Its answers last as long as that result."""
    return cast(Function, Store(function))


def is_known(function: Callable[..., Any], *args: Any) -> bool:
    """Whether a function that is `cached` or `once` would answer at once."""
    return cast(Store, function).knows(*args)


@contextmanager
def without_uploads() -> Iterator[None]:
    """A page's run begins with none."""
    uploads, in_use = _UPLOADS.set(frozenset()), _IN_USE.set([])
    try:
        yield
    finally:
        _UPLOADS.reset(uploads)
        _IN_USE.reset(in_use)


def use_upload(digest: str) -> None:
    """Whatever this run caches from now on may come from that file, and so goes when it goes."""
    _UPLOADS.set(_UPLOADS.get() | {digest})


def results_in_use() -> list[Result]:
    """This run's results of uploads, in a list that grows with the run."""
    in_use = _IN_USE.get()
    return [] if in_use is None else in_use


def results_of_uploads() -> list[tuple[Store, Result]]:
    """The most recently used first."""
    found = [(store, each) for store in _STORES for each in store.results() if each.uploads]
    return sorted(found, key=lambda pair: -pair[1].used)
