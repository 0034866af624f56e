"""Reading users' files."""

from .coins import read_coins
from .counts import read_counts
from .edges import read_edges
from .examples import example_path
from .export import csv_bytes
from .tables import read_table
from .text import read_text

__all__ = [
    "csv_bytes",
    "example_path",
    "read_coins",
    "read_counts",
    "read_edges",
    "read_table",
    "read_text",
]
