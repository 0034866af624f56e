"""A row gets the same codes however it is held, and whatever rows come with it."""

import io
from datetime import timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from hedgerow.core import InputError, chow_liu, load, read_counts, read_table, save
from hedgerow.core.encoding import encode_table

STEPS = np.arange(80)
DAYS = pd.date_range("2024-01-01", periods=80, freq="2D")
TEXTS = {
    "minutes beside hours": [f"{m // 60}:{m % 60:02}:00".removeprefix("0:") for m in STEPS + 20],
    "decimal commas": [f"{n / 27:.3f}".replace(".", ",") for n in STEPS],
    "a unit": [f"{n / 27:.3f} kg".replace(".", ",") for n in STEPS],
    "days first": DAYS.strftime("%d/%m/%Y"),
    "months first": DAYS.strftime("%m/%d/%Y"),
}


def model_of(cells):
    table = pd.DataFrame({"x": cells, "y": STEPS // 20})
    return table, chow_liu(table)


@pytest.mark.parametrize("name", TEXTS)
def test_a_cell_alone_is_read_as_it_was_among_the_training_rows(name, tmp_path):
    table, model = model_of(TEXTS[name])
    save(model, tmp_path / "model")
    schema = load(tmp_path / "model").schema
    assert [schema.encode(table[row : row + 1])[0, 0] for row in STEPS] == (STEPS // 20).tolist()
    assert model.query("y", {"x": table["x"][30]}).idxmax() == 1


def test_another_unit_is_refused():
    with pytest.raises(InputError, match="no state '600 g'"):
        model_of(TEXTS["a unit"])[1].query("y", {"x": "600 g"})


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float[pyarrow]"])
def test_a_single_precision_number_on_an_edge_keeps_its_bin(dtype):
    table, model = model_of((STEPS + 17) / 10)
    assert model.schema.states[0][2] == "5.7 to < 7.7"
    assert model.schema.encode(table.astype({"x": dtype}))[0].tolist() == (STEPS // 20).tolist()


HELD = {
    "durations": pd.to_timedelta(STEPS, "h"),
    "Arrow's dates": pd.array(DAYS.date, pd.ArrowDtype(pa.date32())),
    "months": pd.period_range("2000-01", periods=80, freq="M"),
    "decimals": pd.array([Decimal(int(n)) / 4 for n in STEPS], pd.ArrowDtype(pa.decimal128(6, 2))),
    "sparse": pd.arrays.SparseArray(STEPS / 4),
    "cut": pd.cut(STEPS, [-1, 19, 39, 59, 79]),
}


@pytest.mark.parametrize("name", HELD)
def test_a_frame_gives_the_same_codes_directly_and_through_the_reader(name):
    table, model = model_of(HELD[name])
    assert model.schema.encode(table)[0].tolist() == (STEPS // 20).tolist()
    assert model.schema.encode(read_table(table))[0].tolist() == (STEPS // 20).tolist()


@pytest.mark.parametrize("name", sorted(HELD.keys() - {"sparse"}))
def test_a_model_takes_the_rows_that_it_has_filled(name):
    table, model = model_of(HELD[name])
    holed = table.assign(x=table["x"].mask(STEPS == 30))
    assert model.schema.encode(model.impute(holed))[0].tolist() == (STEPS // 20).tolist()


def test_infinity_among_filled_cells_is_in_the_last_bin():
    table, model = model_of(np.r_[np.nan, STEPS[2:] / 4, np.inf])
    assert model.schema.encode(model.impute(table))[0, -1] == 3


def test_a_few_of_arrows_dates_are_states():
    days = pd.DataFrame({"x": HELD["Arrow's dates"][:2].repeat(9)})
    assert encode_table(days)[0].states == (("2024-01-01", "2024-01-03"),)


def test_durations_are_hours_in_any_file():
    hours, book = STEPS * 0.75, openpyxl.Workbook()
    frame = pd.DataFrame({"stay": pd.to_timedelta(hours, "h")})
    for row in [["stay"], *([timedelta(hours=each)] for each in hours)]:
        book.active.append(row)
    book.save(workbook := io.BytesIO())
    files = (
        frame.to_parquet(),
        frame.astype("m8[ms]").to_parquet(),
        frame.to_csv(index=False).encode(),
    )
    for file in workbook, *map(io.BytesIO, files):
        assert read_table(file)["stay"].tolist() == hours.tolist()


def test_frames_that_arrow_would_refuse_as_they_stand():
    twice = pd.DataFrame([["x", 1], [2, 1]] * 3, columns=["a", "a"])
    assert read_table(twice).to_dict("list") == {"a": ["x", 2] * 3, "a (2)": [1] * 6}
    packed = pl.DataFrame({"a": ["x", "y"] * 3}).cast(pl.Categorical)
    assert read_table(packed)["a"].tolist() == ["x", "y"] * 3


def test_a_frames_lists_are_refused_and_not_taken_for_text():
    with pytest.raises(InputError, match="Can't read a frame"):
        read_table(pd.DataFrame({"a": [[1], [1, 2]] * 3}))


def test_a_frames_named_index_only_names_its_rows():
    frame = pd.DataFrame({"cat": [1, 0, 2], "dog": [0, 3, 1]}, pd.Index([7, 7, 9], name="owner"))
    assert (read_counts(frame).letters, list(read_table(frame))) == (("cat", "dog"), ["cat", "dog"])
    assert read_table(frame).index.equals(frame.index)


@pytest.mark.parametrize("keys", [["y"], ["x"], ["x", "y"]])
@pytest.mark.parametrize("drop", [True, False])
def test_a_column_in_the_index_is_evidence_but_never_its_own(keys, drop):
    table, model = model_of(STEPS // 40)
    moved = table.set_index(keys, drop=drop)
    np.testing.assert_allclose(model.predict_proba(moved, "y"), model.predict_proba(table, "y"))
    np.testing.assert_allclose(model.log_prob(moved), model.log_prob(table))
