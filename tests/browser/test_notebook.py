"""Pictures in a notebook that a kernel has run, exported as Jupyter exports it."""

import nbformat
import pandas as pd
import pytest
from browsing import DRAWN, ROOT, downloaded
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from PIL import Image
from playwright.sync_api import expect

AWKWARD = '</script> "$x$" <b>é</b>'
CELLS = [
    f"""
import pandas as pd
from hedgerow.viz.marks import Dots
from hedgerow.viz.picture import Picture
from hedgerow.viz.scene import Axis, Panel, Scene

panel = Panel({AWKWARD!r}, Axis("x"), Axis("y")).add(Dots([[0], [1], [2]], [[0], [1], [4]]))
scene = Scene({{"main": panel}}, captions=["none", "one", "two"])
picture = Picture(scene, "dot", {AWKWARD!r}, lambda: pd.DataFrame({{"é": [0, 1, 4]}}))
picture.save("saved.html")
picture
""",
    """
from hedgerow.core import *
from hedgerow.viz import show

show(play_rounds(read_table(example_path("titanic"))[::100], Trees()))
""",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    nbformat.write(notebook, folder / "run.ipynb")
    for theme in "light", "dark":
        # The export's own scripts are on the network.
        exporter = HTMLExporter(theme=theme, mathjax_url="data:,", require_js_url="data:,")
        page, _ = exporter.from_notebook_node(notebook)
        (folder / f"{theme}.html").write_text(page, encoding="utf-8")
    return folder


def pictures_in(tab, path):
    tab.goto(path.as_uri())
    for frame in tab.frames[1:]:
        frame.wait_for_selector(DRAWN)
    return tab.frames[1:]


def test_each_picture_takes_the_keys_only_once_it_is_clicked(new_tab, folder):
    tab = new_tab(offline=True)
    pictures = pictures_in(tab, folder / "light.html")
    expect(pictures[0].locator(".answer")).to_have_text(AWKWARD)
    tab.keyboard.press("ArrowLeft")
    assert [each.get_by_label("Frame").input_value() for each in pictures] == ["2", "23"]
    pictures[1].locator("figcaption").first.click()
    tab.keyboard.press("ArrowLeft")
    assert [each.get_by_label("Frame").input_value() for each in pictures] == ["2", "22"]
    assert (folder / "run.ipynb").stat().st_size < len(pictures) * 2.2e6


@pytest.mark.parametrize(
    ("theme", "system", "ink"),
    [("light", "dark", "rgb(0, 0, 0)"), ("dark", "light", "rgb(255, 255, 255)")],
)
def test_a_picture_has_the_theme_of_its_notebook(new_tab, folder, theme, system, ink):
    picture, _ = pictures_in(new_tab(color_scheme=system), folder / f"{theme}.html")
    expect(picture.locator(".xtitle")).to_have_css("fill", ink)


def test_a_picture_downloads_and_saves(new_tab, folder):
    tab = new_tab(offline=True)
    picture, _ = pictures_in(tab, folder / "light.html")

    def fetch(label, file):
        return downloaded(tab, picture.get_by_role("button", name=label), folder / file)

    assert pd.read_csv(fetch("CSV", "dot.csv")).to_dict("list") == {"é": [0, 1, 4]}
    assert "&lt;b&gt;é" in fetch("SVG", "dot.svg").read_text(encoding="utf-8")
    assert len(Image.open(fetch("PNG", "dot.png")).getcolors(10**6)) > 50
    for path in fetch("Animation", "dot.html"), folder / "saved.html":
        tab.goto(path.as_uri())
        tab.wait_for_selector(DRAWN)
        tab.keyboard.press("Home")
        expect(tab.locator("output")).to_have_text("none")
        expect(tab.locator(".answer")).to_have_text(AWKWARD)


@pytest.mark.parametrize("talk", ["networks", "mixtures"])
def test_a_talks_notebook_ships_bare_and_all_its_pictures_draw(tab, talk, tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "notebooks" / f"{talk}.ipynb", as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    exporter = HTMLExporter(mathjax_url="data:,", require_js_url="data:,")
    (tmp_path / "run.html").write_text(exporter.from_notebook_node(notebook)[0], encoding="utf-8")
    pictures = pictures_in(tab, tmp_path / "run.html")
    assert len(pictures) == sum("show(" in cell.source for cell in code)
    for picture in pictures:
        assert picture.locator(".marks path[d]").count() > 0
