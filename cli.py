"""The `hedgerow` command: start the app from any folder, passing Streamlit's flags through."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    cli.main(["run", str(Path(__file__).with_name("app.py")), *sys.argv[1:]], prog_name="hedgerow")
