"""The Lab's running sweep: its progress, its picture and its failures."""

import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import streamlit as st

from hedgerow.core.callers import POLL_SECONDS
from hedgerow.core.experiments.job import Job
from hedgerow.core.turns import TURNS
from hedgerow.core.words import shortened
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.player import play
from hedgerow.ui.shell.links import as_link
from hedgerow.ui.shell.navigation import TITLES, page_named
from hedgerow.ui.shell.page import Page
from hedgerow.ui.shell.workarounds import repeating
from hedgerow.ui.uploads.picker import source_of
from hedgerow.viz.cache import cached
from hedgerow.viz.lab.design import Design
from hedgerow.viz.lab.picture import page_picture
from hedgerow.viz.lab.study import Findings, findings, signed
from hedgerow.viz.picture import Picture

FIRST_LOOK, FIRST_WAIT, REDRAW = 0.3, 1.2, 0.7  # seconds
FAILURES_SHOWN = 3


@cached
def _shared_job(design: Design) -> Job:
    """A class that opens one preset shares one sweep."""
    return Job(design.plan())


@cached
def _findings_after(design: Design, job: Job) -> Callable[[int], tuple[Findings, Picture]]:
    """Given the trials done, so that nothing is worked out again until there are more."""

    @lru_cache(maxsize=1)
    def after(trials: int) -> tuple[Findings, Picture]:
        found = findings(design, job.table())
        return found, page_picture(found)

    return after


def job_for(design: Design) -> Job:
    """The session holds on to its job, which a busy cache may drop."""
    session = st.session_state
    last, job = session.get("lab:job", (None, None))
    if is_new := design != last:
        if job:
            job.pause()
        job = _shared_job(design)
        session["lab:job"], session["lab:stopped"] = (design, job), False
    if is_running(job):
        job.audience.join()
    if is_new:
        job.advance(FIRST_LOOK, trials=len(design.cells))
        session["lab:new"] = True
    elif is_running(job):
        job.advance(REDRAW / 4)
    return job


def is_running(job: Job) -> bool:
    return not job.finished and not st.session_state["lab:stopped"]


def watch(page: Page, design: Design, job: Job, running: bool) -> Findings:
    """Show the sweep. A long one goes on in reruns of this part alone, so the controls stay live,
    and as nothing else drives it, it ends when the user leaves."""
    after = _findings_after(design, job)
    found, picture = after(job.done)
    if not running:
        repeating(REDRAW, None)
        _show(page, found, picture, job, running, progress=not job.finished)
        page.footer = page.footer.container(horizontal=True, vertical_alignment="center")
        return found
    if st.session_state.pop("lab:new", False) and not TURNS.crowded:
        # Most sweeps end before they need a progress bar, if they have the server to themselves.
        _show(page, found, picture, job, running, progress=False)
        end = time.monotonic() + FIRST_WAIT
        while not (job.finished or TURNS.crowded) and time.monotonic() < end:
            job.advance(POLL_SECONDS)
        st.rerun()
    first_look = [(found, picture)]

    def live() -> None:
        if first_look:
            _show(page, *first_look.pop(), job, running, progress=True)
            return
        if not is_running(job):
            st.rerun()
        _show(page, *after(job.done), job, running, progress=True)
        # Work after drawing, as a rerun drops whatever has not been sent yet.
        job.advance(REDRAW)
        # Browsers slow the timers of hidden tabs, so the timer only starts this loop.
        st.rerun(scope="fragment")

    repeating(REDRAW, live)
    page.footer = st  # What is drawn inside a fragment goes when it runs again.
    return found


def best_link(page: Page, found: Findings) -> None:
    """The page shows one seed, so the link says which, and what it will show."""
    design = found.design
    if found.best is None or not design.learner:
        return
    name, value = design.learner.page, signed(found.best_at_first_seed, design.measure.form)
    page.footer.page_link(
        page_named(name),
        label=f"**Open the best setting in {TITLES[name]}** (seed {design.seeds[0]}: {value})",
        icon=":material/arrow_forward:",
        query_params=source_of(page) | as_link(design.link(design.cells[found.best])),
    )


def _show(
    page: Page, found: Findings, picture: Picture, job: Job, running: bool, progress: bool
) -> None:
    page.answer(picture)
    if progress:
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            stopped = f"Stopped after {job.done:,} of {len(job.plan):,} trials."
            if running:
                st.progress(job.done / len(job.plan), str(job))
            else:
                st.caption(stopped, width="content")
            label = "Stop" if running else "Resume"
            st.button(label, on_click=_stop, args=(job, running), key=label.lower())
    play(picture.scene, picture.name, picture.numbers)
    if len(found.failed):
        st.warning(_failures(found))


def _stop(job: Job, stopped: bool) -> None:
    st.session_state["lab:stopped"] = stopped
    job.pause()


def _failures(found: Findings) -> str:
    failed = found.failed
    firsts: list[Any] = failed.drop_duplicates("error").to_dict("records")
    lines = [
        f"{found.design.named(row)}, seed {row['seed']}: {shortened(row['error'], 300)}"
        for row in firsts[:FAILURES_SHOWN]
    ]
    head = f"{len(failed):,} of {len(found.results):,} trials failed. The CSV has every message."
    return "  \n".join(map(markdown_literal, [head, *lines]))


def table(found: Findings) -> None:
    """Every setting, best first."""
    rows = found.main.sort_values("mean")
    names = {name: found.design.settings[name].title for name in found.design.vary}
    digits = st.column_config.NumberColumn(format="%.5g")
    config = names | dict.fromkeys(["mean", "low", "high"], digits)
    st.dataframe(rows, hide_index=True, column_config=config)
