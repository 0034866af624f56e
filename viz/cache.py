"""The one cache, bounded in size and age, and the work that its results put off."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import cachetools

Function = TypeVar("Function", bound=Callable[..., Any])
ENTRIES, SECONDS = 16, 3600


def cached(function: Function) -> Function:
    """Share a function's results among runs and visitors, so never change a result.

    Pass settings and a `Dataset`, which are hashed by value. Callers that ask together wait for
    one answer.
    """
    return _shared(cachetools.TTLCache(ENTRIES, SECONDS), function)


def once(function: Function) -> Function:
    """For work that a cached result puts off. Its answers last as long as that result."""
    return _shared({}, function)


def _shared(store: Any, function: Function) -> Function:
    return cast(Function, cachetools.cached(store, condition=threading.Condition())(function))
