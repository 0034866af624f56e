"""Formats that state their own layout: Parquet, Arrow frames and ARFF."""

import csv
import io
import re
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ...errors import InputError
from .content import SAVE_AS, Content, Layout, check_bytes, check_shape

ARFF = re.compile(rb"(?:\s|%[^\n]*+)*+@relation\s", re.IGNORECASE)
STATED = Layout(header_rows=1, skip_rows=0, footer_rows=0, separator=",", decimal=".")
BATCH_ROWS = 4096


def from_arrow(source: Any) -> Content:
    """A Parquet file's bytes, or a frame."""
    from pyarrow.parquet import ParquetFile

    text, origin = io.BytesIO(), "a Parquet file" if isinstance(source, bytes) else "a frame"
    labels = None
    try:
        if isinstance(source, bytes):
            file = ParquetFile(pa.BufferReader(source))
            schema, batches = file.schema_arrow, file.iter_batches(BATCH_ROWS)
            check_shape(file.metadata.num_rows, len(schema))
        else:
            table = pa.table(source)
            schema, batches = table.schema, table.to_batches(BATCH_ROWS)
            labels = source.index if isinstance(source, pd.DataFrame) else pd.RangeIndex(len(table))
        plain = pa.schema((name, pa.string()) for name in schema.names)
        with pyarrow.csv.CSVWriter(text, plain) as writer:
            for batch in batches:
                writer.write(batch.cast(plain))
                check_bytes(text.tell())
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"Can't read {origin} as a table ({error}). {SAVE_AS}") from None
    nominal = tuple(column.name for column in schema if pa.types.is_dictionary(column.type))
    return Content(text.getvalue(), origin, layout=STATED, nominal=nominal, labels=labels)


def from_arff(data: bytes) -> Content:
    import arff

    check_shape(data.count(b"\n"), data.lower().count(b"@attribute"))
    try:
        found = arff.loads(data.decode())
    except (arff.ArffException, ValueError, LookupError) as error:
        fault = f"line {error.line:,}" if isinstance(error, arff.ArffException) else "its data"
        raise InputError(f"Can't read {fault} of the ARFF file. Correct it. {SAVE_AS}") from None
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([dict(found["attributes"]), *found["data"]])
    nominal = tuple(name for name, kind in found["attributes"] if isinstance(kind, list))
    return Content(text.getvalue().encode(), "an ARFF file", layout=STATED, nominal=nominal)
