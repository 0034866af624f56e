"""Imports run pages → ui → viz → core, under the one name."""

import ast
import subprocess
import sys

import pytest

from hedgerow.viz.assets import ROOT

LAYERS = "core", "viz", "ui", "pages"
LIBRARIES = {"streamlit": "ui", "starlette": "ui", "plotly": "viz", "pyvis": "viz"}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = (
                ("hedgerow", *path.relative_to(ROOT).parts)[: -node.level] if node.level else ()
            )
            module = ".".join([*package, *filter(None, [node.module])])
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_nothing_above_it(layer):
    allowed, paths = LAYERS[: LAYERS.index(layer) + 1], list((ROOT / layer).rglob("*.py"))
    assert paths
    for path in paths:
        for name in imported_by(path):
            top, *rest = name.split(".")
            assert top not in LAYERS, f"{path} imports {name} by another name"
            needed = rest[0] if top == "hedgerow" else LIBRARIES.get(top, "core")
            assert needed in allowed, f"{path} imports {name}"


def test_encoding_knows_no_files():
    names = [name for path in (ROOT / "core/encoding").glob("*.py") for name in imported_by(path)]
    assert "hedgerow.core.errors.InputError" in names
    assert [name for name in names if name.startswith("hedgerow.core.data")] == []


@pytest.mark.parametrize("layer", LAYERS[:3])
def test_every_folder_is_a_real_package(layer):
    folders = {path.parent for path in (ROOT / layer).rglob("*.py")}
    assert [folder for folder in folders if not (folder / "__init__.py").exists()] == []


@pytest.mark.slow
def test_the_clones_own_folder_gives_the_same_classes_and_show_needs_no_streamlit():
    script = (
        "import sys, core, hedgerow.core, hedgerow.viz;"
        "assert core.Trees is hedgerow.core.Trees;"
        "hedgerow.viz.show(core.learn_coins([1, 2], 3)).to_html();"
        "assert 'streamlit' not in sys.modules"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
