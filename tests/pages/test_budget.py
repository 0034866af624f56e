import gc
import weakref

import numpy as np
import pandas as pd
import pytest
from driving import answer, messy_table, open_page, problems, upload
from streamlit.testing.v1 import AppTest

from hedgerow.ui.uploads import budget, picker, slot
from hedgerow.ui.uploads.footprint import footprint
from hedgerow.ui.uploads.upload import File
from hedgerow.viz.cache import cached, once, results_of_uploads, use_upload, without_uploads

MB = budget.MB


@pytest.fixture(autouse=True)
def own_budget(monkeypatch):
    own = budget.Budget(1000 * MB)
    for module in slot, picker:
        monkeypatch.setattr(module, "BUDGET", own)
    with without_uploads():
        yield own


def table(seed, rows=20_000):
    cells = np.random.default_rng(seed).choice(["agree", "disagree", "unsure"], (rows, 10))
    return pd.DataFrame(cells, columns=list("abcdefghij")).to_csv(index=False).encode()


def tab_with(own, session, content):
    with without_uploads():
        own.enrol(held := slot.Slot("table"), session)
        held.receive(f"{session}.csv", content)
        held.read()
    return held


def size(held):
    return sum(held.parts().values())


def test_a_footprint_counts_what_is_kept_alive_and_a_shared_part_once():
    numbers = np.zeros(MB, np.uint8)
    frame = pd.DataFrame({"text": ["a" * 92] * 10_000, "code": pd.Categorical([0, 1] * 5000)})
    later = once(lambda: np.ones(MB, np.uint8))
    holder = [numbers[:5], {"again": numbers}, frame, lambda: later]
    assert sum(footprint(holder).values()) == pytest.approx(2 * MB, rel=0.05)
    later()
    both = footprint(holder) | footprint([numbers])
    assert sum(both.values()) == pytest.approx(3 * MB, rel=0.05)


def test_a_file_and_its_reading_take_less_than_the_file_and_a_second_copy_nothing(own_budget):
    content = table(0)
    first = tab_with(own_budget, "a", content)
    held = own_budget.trim()
    assert first.data.value.size < held < len(content) / 2
    second = tab_with(own_budget, "a", content)
    assert second.good
    assert own_budget.trim() < 1.1 * held


@pytest.mark.parametrize("room", [0.1, 0.7])  # short of its bytes, or only of its reading
def test_past_the_budget_a_file_is_refused_and_nobody_loses_theirs(own_budget, room):
    others, mine = tab_with(own_budget, "a", table(0)), tab_with(own_budget, "b", table(1, 50))
    before = others.data, mine.data
    own_budget.most = (own_budget.trim() + room * size(others)) / budget.FILES_SHARE
    mine.receive("large.csv", table(2))
    mine.read()
    assert mine.refusal.startswith("large.csv: The server's memory for files is full")
    assert mine.refusal.endswith("Still using b.csv.")
    assert (others.data, mine.data) == before
    assert own_budget.trim() <= own_budget.most

    own_budget.tidy({"b"})
    mine.receive("large.csv", table(2))
    mine.read()
    assert (mine.refusal, len(mine.data.value)) == ("", 20_000)


def test_results_count_and_the_least_recently_used_make_way(own_budget):
    held, calls = tab_with(own_budget, "a", table(0, 50)), []
    study = cached(lambda seed: calls.append(seed) or np.ones(MB, np.uint8))
    use_upload(held.data.digest)
    for seed in 0, 1, 2, 3, 0:
        study(seed)
    assert own_budget.trim() == pytest.approx(4 * MB, rel=0.05)
    own_budget.most = 2.5 * MB
    assert own_budget.trim() == pytest.approx(2 * MB, rel=0.05)
    for seed in 0, 3, 1:
        study(seed)
    assert calls == [0, 1, 2, 3, 1]


def test_the_results_that_a_tab_shows_count_against_the_next_file(own_budget):
    own_budget.most = 2 * MB
    held, study = tab_with(own_budget, "a", table(0, 50)), cached(np.ones)
    own_budget.enrol(held, "a")
    use_upload(held.data.digest)
    study(2 * MB, np.uint8)
    assert own_budget.trim() > 2 * MB
    assert "is full" in tab_with(own_budget, "b", table(1, 50)).refusal
    with without_uploads():  # Its next run shows something else.
        own_budget.enrol(held, "a")
    assert tab_with(own_budget, "b", table(1, 50)).good


def test_a_page_says_that_a_file_is_too_large(own_budget):
    own_budget.most = 0.1 * MB
    (said,) = problems(upload(open_page("experts", data="upload"), table(0).decode()))
    assert "of memory, and this server keeps 0.1 MB for files" in said.replace("\u2060", "")


@pytest.mark.slow
def test_a_file_is_read_once_for_every_page_and_nothing_of_it_outlasts_its_tab(
    own_budget, monkeypatch
):
    reads, read = [], File.read
    monkeypatch.setattr(File, "read", lambda *a, **k: reads.append(1) or read(*a, **k))
    app = upload(open_page("trees", data="upload"), messy_table(120, seed=77)).run()
    session = {"slot:table": app.session_state["slot:table"]}
    for name in "trees", "experts", "chordal", "dags", "groups", "ask", "lab":
        app = open_page(name, session, data="upload", seed=1, seeds=1)
        assert answer(app)
    assert len(reads) == 1
    data = session["slot:table"].data
    alive = [weakref.ref(data.value), weakref.ref(session["slot:table"].latest.file)]
    assert results_of_uploads()
    del app, session, data
    own_budget.tidy(set())
    gc.collect()
    assert (results_of_uploads(), [each() is None for each in alive]) == ([], [True, True])


def test_a_file_that_is_handed_over_is_the_pages_data():
    def home():
        from hedgerow.ui.uploads.picker import hand_over

        hand_over("coins", "mine.csv", b"heads,tosses\n1,4\n3,4\n2,4\n")

    state = AppTest.from_function(home).run().session_state
    app = open_page("coins", {"slot:coins": state["slot:coins"]}, **state["current:coins"])
    assert (problems(app), list(app.info)) == ([], [])
    assert app.button(key="remove:coins")
