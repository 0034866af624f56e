import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from hedgerow.core import InputError
from hedgerow.core.workers import run_all, stage

SQUARES = [partial(pow, number, 2) for number in range(5)]


def test_results_keep_their_order_and_progress_runs_through_its_stage():
    with ThreadPoolExecutor(3) as threads:
        for executor in (None, threads):
            seen = []
            progress = stage(lambda *report, seen=seen: seen.append(report), 0.5, 1)
            assert run_all(SQUARES, executor, progress, "squares", False) == [0, 1, 4, 9, 16]
            assert [done for done, _ in seen] == pytest.approx([0.5, 0.6, 0.7, 0.8, 0.9, 1])
            assert {doing for _, doing in seen} == {"squares"}


def test_a_jobs_error_is_raised_and_a_wrong_executor_is_refused():
    with ThreadPoolExecutor(1) as thread, pytest.raises(ZeroDivisionError):
        run_all([partial(divmod, 1, 0), *SQUARES], thread)
    with pytest.raises(InputError, match="executor must be"):
        run_all(SQUARES, 4)


@pytest.mark.slow
def test_a_worker_starts_no_pool_of_its_own():
    def nested():
        return run_all([os.getpid] * 2) == [os.getpid()] * 2

    assert run_all([nested] * 2) == [True, True]
