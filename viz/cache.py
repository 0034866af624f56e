"""The one cache, bounded in size and age, and the work that its results put off."""

import functools
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

import streamlit as st

Function = TypeVar("Function", bound=Callable[..., Any])


def cached(function: Function) -> Function:
    """Share a function's results among runs and sessions. Never change a result.

    Pass plain settings and `Picked` data, which is known by a digest of its whole content.
    Streamlit hashes only a sample of a large array or frame, so don't pass those.
    """
    remember = st.cache_resource(
        max_entries=16,
        ttl="1h",
        show_spinner=False,
        hash_funcs={"hedgerow.ui.uploads.picker.Picked": lambda picked: picked.key},
    )
    return cast(Function, remember(function))


def once(function: Function) -> Function:
    """For work that a cached result puts off: sessions that ask together wait for one answer."""
    remembered, lock = functools.cache(function), threading.Lock()

    def guarded(*arguments: Hashable) -> Any:
        with lock:
            return remembered(*arguments)

    return cast(Function, guarded)
