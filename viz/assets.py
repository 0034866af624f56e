"""Where the app's files are."""

from importlib.resources import files
from pathlib import Path

ROOT = Path(__file__).parent.parent
ASSETS = ROOT / "assets"
PLOTLY_JS = Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def asset_text(*names: str) -> str:
    return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)


def subject_text(subject: str, name: str) -> str:
    """A file in a subject's own folder."""
    return (ROOT / "viz" / subject / name).read_text(encoding="utf-8")


_PLAYER_PARTS = "marks names gestures zoom plotly export panel timeline record player"
PLAYER_SCRIPT = asset_text(*(f"player/{part}.js" for part in _PLAYER_PARTS.split()))
PLAYER_STYLE = asset_text("player/player.css")
