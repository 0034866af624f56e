"""A browser tab's runs, and which of them still want their work."""

import itertools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import streamlit as st

from hedgerow.ui.shell.workarounds import is_connected, session_id


class Tab:
    """Streamlit starts a new run beside the old one, which goes on until it next draws."""

    def __init__(self, session: str) -> None:
        self.session = session
        self.uploading = threading.RLock()
        self._runs = itertools.count(1)
        self._settled = 0  # the latest run that has shown what it wants

    @contextmanager
    def run(self) -> Iterator[None]:
        # Here, so that the home page starts without SciPy.
        from hedgerow.core.callers import Abandoned, Caller, working_for
        from hedgerow.core.turns import TURNS
        from hedgerow.viz.cache import without_uploads

        number = next(self._runs)
        caller = Caller(self.session, partial(self._is_over, number))
        try:
            with TURNS.request(self.session), working_for(caller), without_uploads():
                yield
        except Abandoned:
            st.stop()
        self._settle(number)

    @contextmanager
    def rest(self) -> Iterator[None]:
        """A run that wants no work."""
        self._settle(next(self._runs))
        yield

    def _is_over(self, number: int) -> bool:
        """Not as soon as the next run starts: that may come to want the same work, and keep it.

        A run has shown what it wants once it has ended, or is itself in long work and so asks this.
        """
        self._settle(number)
        return number < self._settled or not is_connected(self.session)

    def _settle(self, number: int) -> None:
        self._settled = max(self._settled, number)


def this_tab() -> Tab:
    tab: Tab = st.session_state.setdefault("tab", Tab(session_id()))
    return tab
