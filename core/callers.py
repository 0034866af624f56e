"""Whom work is for, so that it takes its turn, and stops once nobody wants it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from .turns import TURNS

POLL_SECONDS = 0.1  # between a waiting thread's looks at whether it is still wanted


class Abandoned(BaseException):
    """Nobody wants the result any more. As with Ctrl-C, `except Exception` lets it through."""


@dataclass(frozen=True, eq=False)
class Caller:
    """The pool is shared equally among `user`s. Outside the app there is one, who never leaves."""

    user: str = ""
    gone: Callable[[], bool] = lambda: False


CALLER = ContextVar("caller", default=Caller())  # noqa: B039


def checkpoint() -> None:
    """Long loops call this many times a second: to give way, and to stop if nobody is left."""
    TURNS.give_way()
    _stop_if_gone()


def keep_waiting() -> None:
    """The checkpoint of a thread that waits for another's work."""
    TURNS.wait_for_others()
    _stop_if_gone()


def _stop_if_gone() -> None:
    if CALLER.get().gone():
        raise Abandoned


@contextmanager
def working_for(caller: Caller) -> Iterator[None]:
    token = CALLER.set(caller)
    try:
        yield
    finally:
        CALLER.reset(token)


class Audience:
    """Those who want one piece of work. It is its starter's turn, until the last has gone."""

    def __init__(self) -> None:
        self._members: list[Caller] = []
        self.caller = Caller(CALLER.get().user, self._gone)

    def join(self) -> None:
        self._members.append(CALLER.get())

    def _gone(self) -> bool:
        return bool(self._members) and all(each.gone() for each in reversed(self._members))
