"""Parquet, ARFF, Matrix Market, and frames that offer Arrow's interface."""

import gzip
import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import mmwrite

from hedgerow.core import InputError, inspect_file, learn_network, read_counts, read_table
from hedgerow.core.data.files import content

ARFF = b"""% A comment
@RELATION lawn
@attribute 'the sky' {sunny, 'tr\xc3\xa8s gris'}
@attribute level {1.1, 1.10}
@attribute mm numeric
@attribute remark string
@data
sunny, 1.1, 0, 'dry, again'
'tr\xc3\xa8s gris', 1.10, 2.5, wet
{0 sunny, 1 1.1, 2 ?, 3 wet}
"""
MATRIX = b"%%MatrixMarket matrix coordinate integer general\n2 3 2\n1 3 4\n2 1 1\n"
FRAME = pd.DataFrame(
    {
        "1": pd.Categorical(["Total", "b", None, "b"] * 10),
        "x": np.arange(40) / 7,
        "day": pd.date_range("2024-01-01", periods=40),
    },
    index=[f"r{place}" for place in range(40)],
)
PARQUET = FRAME.to_parquet()


@pytest.mark.parametrize("frame", [pl.DataFrame, pa.table])
def test_an_arrow_frame_is_matched_by_name(frame):
    columns = {"a": [0] * 9 + [1], "b": [1] * 9 + [0], "c": ["x", "y"] * 5}
    model = learn_network(frame(columns))
    expected = learn_network(pd.DataFrame(columns)).log_prob(pd.DataFrame(columns))
    assert model.log_prob(frame(dict(reversed(columns.items())))) == pytest.approx(expected)
    assert read_table(frame(columns)).to_dict("list") == columns


def test_a_polars_frame_may_have_categories_dates_and_nulls():
    frame = pl.from_pandas(FRAME)
    expected = learn_network(FRAME)
    assert learn_network(frame).log_prob(frame) == pytest.approx(expected.log_prob(FRAME))


def test_parquet():
    table = read_table(io.BytesIO(PARQUET), blanks="missing")
    pd.testing.assert_frame_equal(table, FRAME, check_dtype=False, check_categorical=False)


def test_declared_categories_keep_their_order():
    order = ["low", "mid", "high"]
    frame = pd.DataFrame({"x": pd.Categorical(["mid", "high", "low"], order)})
    arff = b"@relation r\n@attribute x {low, mid, high}\n@data\nmid\nhigh\nlow\n"
    for source in (frame, io.BytesIO(frame.to_parquet()), io.BytesIO(arff)):
        column = read_table(source)["x"]
        assert (list(column.cat.categories), list(column)) == (order, ["mid", "high", "low"])


def test_arff():
    table = read_table(io.BytesIO(ARFF), blanks="state")
    assert list(table) == ["the sky", "level", "mm", "remark"]
    assert table.values.tolist() == [
        ["sunny", "1.1", 0, "dry, again"],
        ["très gris", "1.10", 2.5, "wet"],
        ["sunny", "1.1", "(blank)", "wet"],
    ]


@pytest.mark.parametrize("form", [sparse.coo_array, np.array])
def test_matrix_market(form):
    saved, counts = io.BytesIO(), [[0, 2, 1], [3, 0, 0]]
    mmwrite(saved, form(counts))
    found = read_counts(io.BytesIO(gzip.compress(saved.getvalue())))
    assert (found.matrix.toarray().tolist(), found.letters) == (counts, ("1", "2", "3"))


@pytest.mark.parametrize(
    ("kind", "data", "message"),
    [
        ("table", PARQUET[:-20], "Can't read a Parquet"),
        ("table", pd.DataFrame({"a": [[1], [2]]}).to_parquet(), "Can't read a Parquet"),
        ("table", ARFF.replace(b"sunny, 1.1,", b"snowy, 1.1,"), "line 8"),
        ("table", MATRIX, "matrix of counts"),
        ("counts", MATRIX.replace(b" 4", b" -4"), "must hold counts"),
        ("counts", MATRIX.replace(b"2 3 2", b"2 3 999999999"), "claims"),
        ("counts", MATRIX[:-6], "Can't read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_a_message(kind, data, message):
    with pytest.raises(InputError, match=message):
        inspect_file(io.BytesIO(data), kind)


@pytest.mark.parametrize("data", [ARFF, PARQUET], ids=["arff", "parquet"])
def test_limits(monkeypatch, data):
    monkeypatch.setattr(content, "MAX_CELLS", 10)
    with pytest.raises(InputError, match="limits"):
        read_table(io.BytesIO(data))


def test_repeated_text_is_refused_before_it_is_unpacked(monkeypatch):
    cells = pa.DictionaryArray.from_arrays([0] * 500, ["x" * 10**5])
    saved = io.BytesIO()
    pyarrow.parquet.write_table(pa.table({"a": cells}), saved, store_schema=False)
    monkeypatch.setattr(content, "MAX_BYTES", 10**6)
    before = pa.total_allocated_bytes()
    with pytest.raises(InputError, match="limit") as refusal:
        read_table(saved)
    # The traceback still holds the batch that was being read.
    assert refusal.tb is not None
    assert pa.total_allocated_bytes() - before < 10**7


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from([ARFF, MATRIX, PARQUET]), st.floats(0, 1), st.binary(max_size=2))
def test_a_damaged_file_is_read_or_refused(data, share, patch):
    place, kind = int(share * len(data)), "counts" if data is MATRIX else "table"
    try:
        outcome = inspect_file(io.BytesIO(data[:place] + patch + data[place + 1 :]), kind).summary
    except InputError as error:
        outcome = str(error)
    assert outcome.endswith(".")
