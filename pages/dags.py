"""All DAGs: which variables depend on which."""

from dataclasses import replace

from hedgerow.core.experiments.learners.chordal import COLUMNS
from hedgerow.core.experiments.learners.dags import UPLOADED, DagSettings
from hedgerow.core.networks.bif import to_bif
from hedgerow.ui.edge_editor import EdgeEditor
from hedgerow.ui.first_look import after_first_look
from hedgerow.ui.nodes import edge_threshold
from hedgerow.ui.player import download
from hedgerow.ui.shell.page import Page
from hedgerow.ui.sidebar import Sidebar
from hedgerow.ui.tables import show_table
from hedgerow.ui.uploads.picker import lack_of_network, pick_upload
from hedgerow.viz.dags.graph import FAINTEST
from hedgerow.viz.dags.picture import dags_picture, draws_picture, first_look_picture
from hedgerow.viz.dags.study import SLOW_SECONDS, Watcher, dag_study
from hedgerow.viz.networks.study import problem_of

page = Page("dags", "Which variables depend on which?")
sidebar = Sidebar(page, DagSettings)
settings = sidebar.settings()

with sidebar.main:
    if not settings.data and settings.shape == UPLOADED:
        settings = replace(settings, network=pick_upload("bif", "Your network"))
        if not settings.network:
            page.notice(f"{lack_of_network('bif')} Until then, the truth is an example: Asia.")
            settings = replace(settings, shape="asia")
    columns = [getattr(settings, name) for name in (*COLUMNS, "network")]
    editor = EdgeEditor(page, settings, list(problem_of(settings).train), columns)
    threshold = edge_threshold(page, FAINTEST)


def look(_: object) -> None:
    page.show(first_look_picture(editor.settings, "dags", "the DAGs are sampled"))
    watcher.progress = page.footer.progress(0.0).progress


given = editor.settings, (watcher := Watcher())
is_slow = editor.settings.seconds() > SLOW_SECONDS
study = after_first_look(look, dag_study, *given) if is_slow else dag_study(*given)
chosen = editor.chosen and study.found.leaning(editor.chosen)
page.show(
    dags_picture(study, editor.rules, chosen, threshold),
    on_click=editor.choose,
    hint="Click an edge to look into it.",
)
if chosen:
    editor.offer_rules(chosen)

match page.more(["All edges", "Sampled DAGs"]):
    case "All edges":
        table = study.found.table.astype({"source": str, "target": str})
        show_table(table.round(3))
    case "Sampled DAGs":
        page.show(draws_picture(study), height=460)
        best = study.found.model.best_network  # type: ignore[attr-defined]
        download("The best network (BIF)", "network.bif", lambda: to_bif(best()))
