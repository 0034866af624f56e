import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import count

import numpy as np
import pandas as pd
import pytest
from driving import open_page, scenes

from hedgerow import core
from hedgerow.core.callers import Abandoned, Caller, checkpoint, working_for
from hedgerow.core.experiments.job import Job
from hedgerow.core.experiments.plan import plan_sweep
from hedgerow.core.pool import KEPT_WARM, POOL, FairQueue, SharedPool, Task
from hedgerow.core.turns import QUICK_SECONDS, TURNS, Turns
from hedgerow.viz import cache

PATIENCE = 120


def queue_of(**tasks):
    queue = FairQueue()
    for user, number in tasks.items():
        add(queue, user, number)
    return queue


def add(queue, user, number):
    for _ in range(number):
        queue.put(Task(int, Caller(user)))


def serve(queue, turns, **seconds):
    """On one worker: whose turn each was."""
    users = []
    for _ in range(turns):
        task = queue.take()
        queue.finish(task, seconds[task.caller.user])
        users.append(task.caller.user)
    return users


def test_a_free_worker_goes_to_whoever_holds_the_fewest():
    queue = queue_of(first=100)
    running = [queue.take() for _ in range(4)]
    add(queue, "late", 100)
    for task in running:
        queue.finish(task, 1)
    assert sorted(queue.take().caller.user for _ in range(4)) == ["first"] * 2 + ["late"] * 2


def test_users_get_equal_time_however_long_their_tasks():
    users = serve(queue_of(slow=100, quick=1000), 330, slow=4, quick=1 / 8)
    assert (users.count("slow"), users.count("quick")) == (10, 320)


def test_a_latecomer_is_served_next_and_has_saved_up_no_time():
    queue = queue_of(first=100)
    serve(queue, 50, first=1)
    add(queue, "late", 100)
    users = serve(queue, 10, first=1, late=1)
    assert (users[0], users.count("late")) == ("late", 5)


@pytest.mark.slow
def test_a_worker_stops_for_a_caller_who_has_gone_and_a_death_is_only_its_own(tmp_path):
    def endless(begun):
        begun.touch()
        for _ in range(100 * PATIENCE):
            checkpoint()
            time.sleep(0.01)

    pool, begun = SharedPool(), [tmp_path / name for name in ("running", "waiting")]
    left = threading.Event()
    running = pool.submit(2, partial(endless, begun[0]), Caller("a", left.is_set))
    with pytest.raises(BrokenProcessPool):
        pool.submit(2, partial(os._exit, 1), Caller("b")).result(PATIENCE)
    for _ in range(100 * PATIENCE):
        if begun[0].exists():
            break
        time.sleep(0.01)
    left.set()
    waiting = pool.submit(2, partial(endless, begun[1]), Caller("a", left.is_set))
    for future in running, waiting:
        assert isinstance(future.exception(PATIENCE), Abandoned)
    assert [each.exists() for each in begun] == [True, False]
    assert [pool.submit(2, checkpoint).result(PATIENCE) for _ in range(4)] == [None] * 4


def test_keeping_workers_warm_starts_a_few_and_only_once(monkeypatch):
    pool, run = SharedPool(), []
    monkeypatch.setattr("hedgerow.core.pool._Worker.run", lambda _, task: run.append(task))
    for _ in range(3):
        pool.keep_warm(64)
    pool._teams[64][1].shutdown()
    assert len(run) == KEPT_WARM
    assert pool.warm(64)


def rows():
    """Too many columns to sum over every DAG."""
    return pd.DataFrame(np.random.default_rng(0).integers(2, size=(200, 16)))


def coins(method="auto"):
    return core.learn_coins(np.arange(11), 10, np.arange(11) * 50 + 9, method)


FITS = {
    "DAGs": lambda: core.learn_network(rows(), core.Dags()),
    "groups": lambda: core.learn_network(rows(), core.Groups()),
    "auto": lambda: core.learn_network(rows(), "auto"),
    "NPMLE": lambda: coins("npmle"),
    "band": lambda: core.confidence_band(coins("plugin")),
    "posterior": lambda: coins("plugin").draws,
}


@pytest.mark.parametrize("fit", FITS)
def test_a_long_fit_stops_at_its_first_look_after_its_caller_has_gone(fit):
    looks = count(1)
    with working_for(Caller(gone=lambda: next(looks) >= 3)), pytest.raises(Abandoned):
        FITS[fit]()
    assert next(looks) == 4


def test_a_trial_that_was_stopped_is_run_again_and_is_no_failure():
    attempts, left = [], threading.Event()

    def trial(x, seed):
        attempts.append(x)
        if len(attempts) == 2:
            left.set()
            try:
                checkpoint()
            finally:
                left.clear()  # They come back.
        return x

    job = Job(plan_sweep(trial, {"x": [1, 2, 3]}, 1, {}), workers=1)
    with working_for(Caller(gone=left.is_set)):
        job.audience.join()
    job.advance(PATIENCE)
    assert job.table()[["value", "error"]].values.tolist() == [[1, ""], [2, ""], [3, ""]]
    assert len(attempts) == 4


class Clock:
    now = 0.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


def test_long_work_gives_way_to_a_new_request_but_keeps_a_share():
    clock = Clock()
    turns = Turns(clock, clock.sleep)

    def pause_after(work):
        clock.sleep(work)
        before = clock.now
        turns.give_way()
        return clock.now - before

    with ThreadPoolExecutor(1) as long_work:

        def pause(work):
            return long_work.submit(pause_after, work).result()

        assert pause(1) == pause(1) == 0
        with turns.request("a"):
            assert pause(0.05) == pytest.approx(0.15, abs=0.011)
            assert pause_after(0.05) == 0  # The request itself goes on.
            assert pause(QUICK_SECONDS) == 0  # It has proved long too.
        with turns.request("a"):
            turns.wait_for_others()
            assert pause(0.05) == 0


@pytest.mark.slow
@pytest.mark.parametrize("page", ["groups", "dags", "coins", "topics"])
def test_a_crowded_server_moves_a_fit_to_the_pool_and_draws_the_same(page, monkeypatch):
    settings, sent, submit = {"rounds": 100, "seed": 91}, [], POOL.submit
    monkeypatch.setattr(POOL, "submit", lambda *a, **k: sent.append(1) or submit(*a, **k))
    monkeypatch.setattr("hedgerow.core.workers.all_cores", lambda: 2)
    alone = scenes(open_page(page, **settings))
    assert alone
    assert not sent
    for store in cache._STORES:
        for result in store.results():
            store.drop(result)
    with TURNS.request("another user"):
        assert scenes(open_page(page, **settings)) == alone
    assert sent
