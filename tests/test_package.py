"""The wheel, away from the source tree."""

import os
import shutil
import socket
import subprocess
import sys
import urllib.request
import zipfile

import psutil
import pytest
from browsing import ROOT, serving
from driving import printed_by


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder that holds the built wheel's contents."""
    folder = tmp_path_factory.mktemp("wheel")
    litter = shutil.ignore_patterns(
        ".venv*", ".git", ".*_cache", "build", "*.egg-info", "__pycache__"
    )
    source = shutil.copytree(ROOT, folder / "source", ignore=litter)
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return folder / "site"


@pytest.mark.slow
def test_the_wheel_holds_every_file_that_the_app_needs(installed):
    assert {path.name.split("-")[0] for path in installed.iterdir()} == {"hedgerow"}
    for part in ("core", "viz", "ui", "pages", "assets", ".streamlit"):
        files = [path for path in (ROOT / part).rglob("*.*") if path.suffix != ".pyc"]
        assert [
            f for f in files if not (installed / "hedgerow" / f.relative_to(ROOT)).exists()
        ] == []


@pytest.mark.slow
def test_core_imports_without_the_apps_libraries(installed):
    script = (
        "import sys, hedgerow.core as core; print(core.__file__);"
        "core.read_table(core.example_path('titanic'));"
        "assert not {'streamlit', 'plotly', 'pyvis', 'core'} & set(sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=installed, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(os.fspath(installed))


@pytest.mark.slow
def test_the_command_serves_from_any_folder_on_loopback_only(installed):
    command = sys.executable, "-c", "from hedgerow.cli import main; main()"
    with serving(*command, folder=installed) as (address, server):
        sockets = psutil.Process(server.pid).net_connections()
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
        with urllib.request.urlopen(f"{address}/player/plotly.js") as script:
            assert b"plotly.js" in script.read(200)


@pytest.mark.slow
def test_the_browser_is_opened_unless_the_server_is_headless(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (tmp_path / "browser.py").write_text(
            "import socket, sys\n"
            f"socket.create_connection({listener.getsockname()}).sendall(sys.argv[1].encode())"
        )
        monkeypatch.setenv("BROWSER", f"{sys.executable} {tmp_path / 'browser.py'} %s")
        listener.settimeout(120)
        with serving(), serving(headless=False) as (address, _), listener.accept()[0] as browser:
            assert browser.recv(100).decode() == address.replace("127.0.0.1", "localhost") + "/"


@pytest.mark.slow
def test_the_server_starts_without_waiting_for_the_mathematics():
    script = "import sys, app; assert not {'hedgerow.core', 'pandas', 'scipy'} & set(sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_app_leaves_an_installed_pytorch_alone(tmp_path):
    (tmp_path / "torch.py").write_text("print('PyTorch'); raise ImportError")
    script = "from hedgerow.ui.shell.startup import load_core; load_core(); import ot; print('POT')"
    assert printed_by(script, tmp_path).split() == ["POT"]
