"""A network model from a file of either kind: BIF, or one that `save` wrote."""

from typing import Any

from ..data.reading import Reading
from ..errors import InputError
from ..networks.bif_reader import inspect_bif
from ..networks.distribution import Distribution
from ..networks.rounds import NetworkRun
from ..words import counted
from .files import ZIP_START, load


def reader_of(start: bytes) -> str:
    """The public function that reads a file which begins so."""
    return "load" if start.startswith(ZIP_START) else "read_bif"


def inspect_network(file: Any) -> Reading[Any]:
    if not hasattr(file, "seek"):
        raise InputError("Give an open binary file. For a path, use read_bif or load.")
    file.seek(0)
    if reader_of(file.read(len(ZIP_START))) == "read_bif":
        return inspect_bif(file)
    model = load(file)
    if not isinstance(model, Distribution):
        held = "a run of rounds" if isinstance(model, NetworkRun) else "coins or topics"
        raise InputError(f"The file holds {held}. Choose a saved network model, or a BIF file.")
    size = counted(len(model.schema.columns), "variable")
    return Reading(model, size, "a saved model", (), {}, ())
