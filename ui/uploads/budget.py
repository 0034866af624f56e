"""One budget for every session's uploads: their bytes, their readings and their results."""

import gc
import os
import threading
from collections.abc import Collection
from typing import Protocol
from weakref import WeakKeyDictionary

from hedgerow.core.errors import InputError
from hedgerow.core.memory import return_freed_memory
from hedgerow.ui.shell.workarounds import bytes_in_uploaders
from hedgerow.ui.uploads.footprint import Footprint, footprint
from hedgerow.viz.cache import Result, results_in_use, results_of_uploads

MB = 10**6
# Files, and the results that their tabs show, stay. The rest is for results that can be dropped.
FILES_SHARE = 0.9


class Holder(Protocol):
    def parts(self) -> Footprint: ...
    def digests(self) -> set[str]: ...


class Budget:
    """A file is never taken from a tab that is open, or that may yet come back."""

    def __init__(self, most: float) -> None:
        self.most = most
        self.lock = threading.RLock()
        self._sessions: WeakKeyDictionary[Holder, str] = WeakKeyDictionary()
        self._shown: WeakKeyDictionary[Holder, list[Result]] = WeakKeyDictionary()
        self._measured: WeakKeyDictionary[Result, tuple[int, Footprint]] = WeakKeyDictionary()

    def enrol(self, holder: Holder, session: str) -> None:
        """At each run. A session keeps its page's results alive, whatever the cache does."""
        with self.lock:
            self._sessions[holder], self._shown[holder] = session, results_in_use()

    def _files(self, but: Holder | None = None) -> Footprint:
        """With the results that are on show."""
        with self.lock:
            holders = {each: [*self._shown[each]] for each in self._sessions if each is not but}
        parts = Footprint()
        for holder, shown in holders.items():
            for each in holder.parts(), *map(self._parts, shown):
                parts |= each
        return parts

    def check(self, holder: Holder, parts: Footprint) -> None:
        """Refuse unless the holder can have these parts in place of its own."""
        others, room = self._files(but=holder), FILES_SHARE * self.most
        needed = sum(size for part, size in parts.items() if part not in others)
        if needed > room:
            raise InputError(
                f"It needs {needed / MB:,.1f} MB of memory, and this server keeps "
                f"{room / MB:,.1f} MB for files. Upload a part of its rows."
            )
        if needed and needed > (free := room - sum(others.values())):
            raise InputError(
                f"The server's memory for files is full: this one needs {needed / MB:,.1f} MB, and "
                f"{max(free, 0) / MB:,.1f} MB is free. Upload a part of its rows, or try again "
                "in a few minutes, when closed tabs have given theirs back."
            )

    def tidy(self, sessions: Collection[str]) -> None:
        """Give back what any other session held, and bring the results within the budget."""
        with self.lock:
            gone = [each for each, session in self._sessions.items() if session not in sessions]
            had_files = any(holder.digests() for holder in gone)
            while gone:
                del self._sessions[gone[-1]], self._shown[gone.pop()]
        self.trim()
        if had_files:
            gc.collect()  # A session's objects refer to each other.
            return_freed_memory()

    def trim(self) -> int:
        """Drop the results of files that have gone, and the oldest past the budget.

        Returns the bytes that are then held.
        """
        results = results_of_uploads()
        with self.lock:
            held = {digest for holder in self._sessions for digest in holder.digests()}
        kept = self._files()
        total = sum(kept.values()) + bytes_in_uploaders()
        for store, result in results:
            if not result.uploads <= held:
                store.drop(result)
                continue
            parts = self._parts(result)
            more = sum(size for part, size in parts.items() if part not in kept)
            if more and total + more > self.most:
                store.drop(result)
            else:
                total += more
                kept |= parts
        return total

    def _parts(self, result: Result) -> Footprint:
        """A result grows as it is used, by the work that it had put off."""
        used, parts = self._measured.get(result, (None, {}))
        if used != result.used:
            used, parts = self._measured[result] = result.used, footprint(result)
        return parts


BUDGET = Budget(float(os.environ.get("HEDGEROW_UPLOAD_MB", 1500)) * MB)
