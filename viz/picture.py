"""A scene outside the app: inline in a notebook, or as a web page that needs nothing else."""

import base64
import gzip
import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from pathlib import Path
from string import Template

import pandas as pd

from hedgerow.core.data import csv_bytes
from hedgerow.core.experiments.script import Script
from hedgerow.viz.assets import PLAYER_SCRIPT, PLAYER_STYLE, PLOTLY_JS, asset_text
from hedgerow.viz.payload import scene_json
from hedgerow.viz.scene import Scene

NOTEBOOK_HEIGHT = 600


@dataclass(frozen=True, eq=False)
class Picture:
    """A page's picture with its player. As a cell's last value it plays in the notebook.

    Parameters
    ----------
    scene : Scene
        What is drawn.
    name : str
        The title, and the name of the files that are downloaded.
    answer : str
        A sentence of plain text above the picture.
    numbers : callable, optional
        Gives the DataFrame that the CSV button downloads.
    notes : sequence of str
        Whatever changes the answer's meaning, shown beside it.
    footnote : str
        Small print under the picture, such as what was thinned.
    script : Script, optional
        The calls that print the answer's numbers.

    Examples
    --------
    >>> from hedgerow.viz.scene import Axis, Panel, Scene
    >>> squares = Panel("Squares", Axis("n"), Axis("n²")).line([1, 2, 3], [1, 4, 9])
    >>> Picture(Scene({"main": squares}), "squares", "They grow.")
    Picture(name='squares', answer='They grow.')
    """

    scene: Scene = field(repr=False)
    name: str
    answer: str = ""
    numbers: Callable[[], pd.DataFrame] | None = field(default=None, repr=False)
    notes: Sequence[str] = field(default=(), repr=False)
    footnote: str = field(default="", repr=False)
    script: Script | None = field(default=None, repr=False)

    @property
    def heading(self) -> str:
        """The answer with its notes."""
        return " ".join([self.answer, *self.notes])

    def save(self, path: str | PathLike[str]) -> None:
        """Write one HTML file that plays with no server and no network.

        Parameters
        ----------
        path : str or path
            Where to write it, such as "talk.html".
        """
        Path(path).write_text(self.to_html(), encoding="utf-8")

    def to_html(self) -> str:
        """The text of the file that `save` writes."""
        return self._page(downloads="")

    def _repr_html_(self) -> str:
        # A frame keeps the notebook's styles and keys apart from the player's. Each has its own
        # copy of Plotly, so that no picture depends on another cell's output.
        page = html.escape(self._page(self._downloads()))
        style = f"width: 100%; height: {NOTEBOOK_HEIGHT}px; border: 0; transition: color 1ms"
        return f'<iframe title="{html.escape(self.name)}" style="{style}" srcdoc="{page}"></iframe>'

    def _downloads(self) -> str:
        name, buttons = html.escape(self.name), ""
        if self.scene.frames > 1:
            buttons += f'<button name="{name}.html">Animation</button>'
        if self.numbers:
            table = packed(csv_bytes(self.numbers()))
            buttons += f'<button name="{name}.csv" value="{table}">CSV</button>'
        return f"<nav>{buttons}</nav>"

    def _page(self, downloads: str) -> str:
        return Template(asset_text("player/standalone.html")).substitute(
            title=html.escape(self.name),
            answer=html.escape(self.heading),
            downloads=downloads,
            style=PLAYER_STYLE,
            script=PLAYER_SCRIPT,
            plotly=packed_plotly(),
            scene=packed(scene_json(self.scene).encode()),
        )


def packed(content: bytes) -> str:
    """As the player's `unpacked` reads it."""
    return base64.b64encode(gzip.compress(content, mtime=0)).decode()


@cache
def packed_plotly() -> str:
    return packed(PLOTLY_JS.read_bytes())
