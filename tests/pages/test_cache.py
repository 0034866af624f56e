import time
from concurrent.futures import ThreadPoolExecutor

from hedgerow.viz.cache import once


def test_sessions_that_ask_together_share_one_answer():
    calls = []

    @once
    def square(number):
        calls.append(number)
        time.sleep(0.01)
        return number**2

    with ThreadPoolExecutor(8) as sessions:
        assert list(sessions.map(square, [2, 3] * 4)) == [4, 9] * 4
    assert sorted(calls) == [2, 3]
