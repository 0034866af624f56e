"""The real data sets that ship with the package."""

from pathlib import Path

from ..errors import InputError
from ..words import listing

FOLDER = Path(__file__).resolve().parents[2] / "assets" / "examples"


def example_path(name: str) -> Path:
    """The path of a bundled example.

    Parameters
    ----------
    name
        The file's name, with or without its `.csv`.

    Returns
    -------
    pathlib.Path

    Examples
    --------
    >>> example_path("titanic").name
    'titanic.csv'
    """
    paths = {path.stem: path for path in sorted(FOLDER.glob("*.csv"))}
    stem = str(name).removesuffix(".csv")
    if stem not in paths:
        raise InputError(f"There is no example {name!r}. Choose from {listing([*paths])}.")
    return paths[stem]
