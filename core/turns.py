"""One process's threads share one interpreter, so long work gives way to what may be quick."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUICK_SECONDS = 0.5  # A request has the right of way for this long.
LEAST_SHARE = 0.25  # of the time is left to long work, however many requests come
STEP_SECONDS = 0.01


class Turns:
    def __init__(
        self,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._clock, self._sleep = clock, sleep
        self._quick_until: dict[int, float] = {}  # by the thread of each request under way
        self._users: dict[int, str] = {}
        self._mine = threading.local()

    @property
    def crowded(self) -> bool:
        """Whether several users are waiting."""
        return len(set(self._users.copy().values())) > 1

    @contextmanager
    def request(self, user: str) -> Iterator[None]:
        thread = threading.get_ident()
        self._quick_until[thread], self._users[thread] = self._clock() + QUICK_SECONDS, user
        try:
            yield
        finally:
            del self._quick_until[thread], self._users[thread]

    def wait_for_others(self) -> None:
        """This thread is about to wait for long work, which then must not wait for it."""
        if threading.get_ident() in self._quick_until:
            self._quick_until[threading.get_ident()] = 0.0

    def give_way(self) -> None:
        start = self._clock()
        if self._quick_until.get(threading.get_ident(), 0.0) > start:
            return
        worked = start - getattr(self._mine, "resumed", start)
        end = start + min(worked * (1 / LEAST_SHARE - 1), QUICK_SECONDS)
        while self._clock() < min(end, max(self._quick_until.copy().values(), default=0.0)):
            self._sleep(STEP_SECONDS)
        self._mine.resumed = self._clock()


TURNS = Turns()
