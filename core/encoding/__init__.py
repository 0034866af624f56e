"""From a table's cells to the states and codes that the learners count. It knows no files."""

from .blocks import Rows, as_frame
from .schema import Schema
from .table import encode_table

__all__ = ["Rows", "Schema", "as_frame", "encode_table"]
