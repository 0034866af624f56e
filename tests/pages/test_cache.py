import threading
import time
from concurrent.futures import ThreadPoolExecutor

from hedgerow.core.callers import CALLER, Abandoned, Caller, checkpoint, working_for
from hedgerow.ui.shell import tabs
from hedgerow.viz.cache import ENTRIES, cached, is_known, once, use_upload, without_uploads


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


def test_asking_whether_a_result_is_known_does_not_compute_it():
    square = cached(lambda number: number**2)
    assert [is_known(square, 2), is_known(square, 2)] == [False, False]
    square(2)
    assert [is_known(square, 2), is_known(square, 3)] == [True, False]


def test_work_goes_on_until_the_last_who_wants_it_has_gone():
    begun, joined, first_left, second_left = (threading.Event() for _ in range(4))
    survived = []

    @once
    def fit():
        begun.set()
        joined.wait(60)
        for left in first_left, second_left:
            left.set()
            checkpoint()
            survived.append(left)

    def ask(gone):
        with working_for(Caller(gone=gone)):
            fit()

    with ThreadPoolExecutor(2) as sessions:
        first = sessions.submit(ask, first_left.is_set)
        begun.wait(60)
        sessions.submit(ask, lambda: joined.set() or second_left.is_set())
        assert isinstance(first.exception(60), Abandoned)
    assert survived[0] is first_left
    assert second_left not in survived


def test_a_run_is_over_once_a_later_one_has_ended_or_is_at_work_or_its_tab_has_gone(monkeypatch):
    tab = tabs.Tab("a session")
    with tab.run():
        first = CALLER.get()
    with tab.run():
        assert not first.gone()  # The new run may yet want the same work.
        checkpoint()
        assert first.gone()
        second = CALLER.get()
    with tab.run():
        third = CALLER.get()
    assert (second.gone(), third.gone()) == (True, False)
    with monkeypatch.context() as patch:
        patch.setattr(tabs, "is_connected", lambda session: False)
        assert third.gone()
    assert not third.gone()
    with tab.rest():
        assert third.gone()


def test_other_peoples_uploads_do_not_crowd_out_a_result():
    calls = []
    study = cached(calls.append)
    for _ in range(2):
        for student in range(3 * ENTRIES):
            with without_uploads():
                use_upload(f"file {student}")
                study(student)
    assert len(calls) == 3 * ENTRIES


def test_a_classs_own_seeds_do_not_crowd_out_what_two_have_asked_for():
    calls = []
    study = cached(calls.append)
    for student, seed in enumerate(["preset", "preset", *range(3 * ENTRIES), "preset", 0]):
        with working_for(Caller(str(student))):
            study(seed)
    assert (calls.count("preset"), calls.count(0)) == (1, 2)
