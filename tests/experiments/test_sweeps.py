import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from threadpoolctl import threadpool_info, threadpool_limits

from hedgerow import core
from hedgerow.core import InputError, sweep
from hedgerow.core.experiments import job as jobs
from hedgerow.core.experiments.job import DIED, Job
from hedgerow.core.experiments.plan import plan_sweep

ROOT = Path(core.__file__).parents[1]
TREES = "trees", {"rounds": [50, 400], "eta": [0.1, 1.0]}


@pytest.fixture
def pooled(monkeypatch):
    """Every sweep goes straight to the shared pool."""
    begin = Job.__init__

    def begin_away(job, plan, workers=None, executor=None):
        begin(job, plan, workers, executor)
        job._local = workers == 1

    monkeypatch.setattr(Job, "__init__", begin_away)


@pytest.fixture
def unhurried(monkeypatch):
    """However busy the machine, a tiny sweep is judged tiny."""
    monkeypatch.setattr(jobs, "FIRST_SECONDS", 60)


def test_rows_are_the_grid_by_the_seeds_in_order():
    results = sweep(
        lambda a, b, c, seed: {"sum": a + c + seed, "size": len(b)},
        {"a": np.array([2, 1]), "b": ["x", "yy"]},
        seeds=[7, 3],
        c=100,
    )
    assert list(results.columns) == ["a", "b", "seed", "sum", "size", "error"]
    assert results.to_numpy().tolist() == [
        [a, b, seed, a + 100 + seed, len(b), ""]
        for a in (2, 1)
        for b in ("x", "yy")
        for seed in (7, 3)
    ]


@pytest.mark.slow
def test_results_are_the_same_on_any_workers_or_executor(pooled):
    alone = sweep(*TREES, workers=1)
    spawning = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with ThreadPoolExecutor(3) as threads, spawning as processes:
        for where in {"workers": 2}, {"executor": threads}, {"executor": processes}:
            assert_frame_equal(sweep(*TREES, **where), alone, check_exact=True)


def test_a_tiny_sweep_starts_no_process(unhurried):
    assert set(sweep(lambda seed: os.getpid(), {}, seeds=20)["value"]) == {os.getpid()}


def test_a_long_sweep_moves_to_other_processes():
    def trial(seed, home):
        time.sleep(0.2 * (os.getpid() == home))
        return os.getpid()

    results = sweep(trial, {}, seeds=1000, workers=2, home=os.getpid())
    assert results["seed"].tolist() == list(range(1000))
    assert len(set(results["value"]) - {os.getpid()}) in (1, 2)


def test_trials_have_one_blas_thread_and_the_caller_gets_its_own_back(pooled):
    def threads(seed):
        return max(library["num_threads"] for library in threadpool_info())

    with threadpool_limits(2), ThreadPoolExecutor(4) as executor:
        before = threads(0)
        for where in {"workers": 1}, {"workers": 2}, {"executor": executor}:
            assert set(sweep(threads, {}, seeds=8, **where)["value"]) == {1}
        assert threads(0) == before


def test_a_failing_trial_is_reported_and_the_rest_go_on():
    with pytest.warns(UserWarning, match="2 of 6 trials failed. The first: ZeroDivisionError"):
        results = sweep(lambda x, seed: 1 / x, {"x": [1, 0, 2]}, seeds=2)
    np.testing.assert_array_equal(results["value"], [1, 1, np.nan, np.nan, 0.5, 0.5])
    assert (results["error"] != "").tolist() == (results["x"] == 0).tolist()


@pytest.mark.slow
def test_a_trial_that_kills_its_process_fails_alone(pooled):
    with pytest.warns(UserWarning, match="1 of 8 trials failed"):
        results = sweep(
            lambda x, seed: os._exit(1) if x == 5 else x, {"x": range(8)}, seeds=1, workers=2
        )
    assert results["error"].tolist() == [DIED * (x == 5) for x in range(8)]
    assert results["value"].sum() == 28 - 5


def test_a_trial_that_cannot_be_sent_is_refused():
    with pytest.raises(InputError, match="can't be pickled"):
        sweep(lambda lock, seed: time.sleep(0.2), {}, seeds=999, workers=2, lock=threading.Lock())


def test_an_interrupted_sweep_returns_what_is_done():
    def interrupt(job):
        if job.done:
            raise KeyboardInterrupt

    with pytest.warns(UserWarning, match="Stopped after"):
        results = sweep(
            lambda seed: time.sleep(0.05) or seed, {}, seeds=999, workers=1, progress=interrupt
        )
    assert 0 < len(results) < 999
    assert results["value"].tolist() == list(range(len(results)))


def test_a_job_that_nobody_waits_for_stops_and_can_resume():
    calls, gate = [], threading.Event()

    def trial(x, seed):
        calls.append((x, seed))
        return gate.wait()

    with ThreadPoolExecutor(1) as executor:
        job = Job(plan_sweep(trial, {"x": range(10)}, 3, {}), 2, executor)
        job.advance(0.2)
        job.pause()
        gate.set()
        executor.submit(int).result()
        assert len(calls) <= 1
        job.advance(60)
    assert sorted(calls) == [(x, seed) for x in range(10) for seed in range(3)]
    assert str(job) == "30 of 30 trials"


def test_a_job_can_pause_after_the_first_seed():
    job = Job(plan_sweep(lambda x, seed: x, {"x": range(9)}, 5, {}), workers=1)
    job.advance(60, trials=9)
    assert job.table()[["x", "seed"]].to_numpy().tolist() == [[x, 0] for x in range(9)]


@pytest.mark.slow
def test_many_sessions_share_one_job_and_one_bounded_pool(pooled):
    shared = Job(plan_sweep(lambda seed: os.getpid(), {}, 50, {}), 2)

    def session(number):
        while not shared.finished:
            shared.advance(0.05)
        return sweep(lambda seed: os.getpid(), {}, workers=2)["value"]

    with ThreadPoolExecutor(30) as sessions:
        processes = set(np.concatenate(list(sessions.map(session, range(30)))))
    assert len(processes | set(shared.table()["value"])) <= 2
    assert shared.table()["seed"].tolist() == list(range(50))


@pytest.mark.slow
def test_a_plain_script_needs_no_main_guard(tmp_path):
    (tmp_path / "hedgerow").symlink_to(ROOT)
    (tmp_path / "script.py").write_text(
        "import os, time\n"
        "from hedgerow.core import *\n"
        "print('once')\n"
        "home = os.getpid()\n"
        "def trial(seed):\n"
        "    time.sleep(0.5 * (os.getpid() == home))\n"
        "    return {'size': len(generate_network().tables), 'process': os.getpid()}\n"
        "results = sweep(trial, {}, seeds=400, workers=2)\n"
        "print(results['size'].sum(), (results['process'] != os.getpid()).any())\n"
    )
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("once\n4000.0 True\n", "")


@pytest.mark.parametrize(
    ("trial", "vary", "more", "message"),
    [
        ("forest", {}, {}, "no trial 'forest'"),
        ("trees", {"etta": [1]}, {}, "no setting 'etta'. Use .*eta, .*shape"),
        ("trees", {"variables": [3]}, {"data": [[0, 1]]}, "your data has no setting 'variables'"),
        ("trees", {"eta": 0.1}, {}, "Give eta a list"),
        ("trees", {"shape": "star"}, {}, "Give shape a list"),
        ("trees", {"eta": []}, {}, "eta has no values"),
        ("trees", {"eta": [1, 1.0]}, {}, "a value twice"),
        ("trees", {"eta": [1]}, {"eta": 1}, "both varied and fixed"),
        ("trees", {"seed": [1]}, {}, "give seeds="),
        ("trees", ["eta"], {}, "as a dictionary"),
        ("trees", {}, {"seeds": 0}, "seeds must be"),
        ("trees", {}, {"workers": 0}, "workers must be"),
        ("trees", {}, {"executor": 4}, "get_executor"),
        ("trees", {"rounds": range(1, 10**12)}, {}, "at most 1,000,000"),
        ("trees", {"eta": [-1]}, {}, "Every trial failed. The first: eta must be"),
        ("trees", {"alpha": [1]}, {"steps": 9}, "need different tables. Give one"),
        (lambda x: x, {"x": [1]}, {}, "must take x, seed"),
        (lambda seed: "fine", {}, {}, "returned 'fine'"),
        (lambda x, seed: {"x": 2}, {"x": [1]}, {}, "already have a column 'x'"),
    ],
)
def test_mistakes_are_explained(trial, vary, more, message):
    with pytest.raises(InputError, match=message):
        sweep(trial, vary, **more)


def test_an_executor_of_two_gets_few_batches_and_a_silent_one_gets_more_and_more(monkeypatch):
    class Cluster(Executor):
        """Two workers, on a clock of its own. A trial takes 20 ms."""

        now, batches, silent = 0.0, 0, False

        def submit(self, call):
            self.batches += 1
            future = Future()
            if not self.silent:
                outcomes = call()[0]
                self.now += 0.02 * len(outcomes) / 2
                future.set_result((outcomes, 0.02 * len(outcomes)))
            return future

        def monotonic(self):
            self.now += 0.2 * self.silent
            return self.now

    plan = plan_sweep(lambda x, seed: x, {"x": range(100)}, 5, {})
    monkeypatch.setattr("hedgerow.core.experiments.job.time", cluster := Cluster())
    (job := Job(plan, executor=cluster)).advance(100)
    assert job.finished
    assert cluster.batches < len(plan) / 8
    cluster.batches, cluster.silent = 0, True
    Job(plan, executor=cluster).advance(10)
    assert cluster.batches >= 128
