"""Models come back whole, old files stay readable, and bad files are refused."""

import dataclasses
import datetime
import io
import json
import os
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from fitted_models import MAKERS, SAMPLES, answers, fitted
from hypothesis import given, settings
from hypothesis import strategies as st

from hedgerow import core
from hedgerow.core import InputError, load, save
from hedgerow.core.networks.distribution import Distribution
from hedgerow.core.saving import files
from hedgerow.core.saving.files import model_bytes
from hedgerow.core.saving.kinds import KINDS, MODELS
from hedgerow.core.saving.values import Reader
from hedgerow.core.structures.space import Space

STORED = sorted(SAMPLES.glob("*.hedgerow"))
RECORDS = {kind.type: kind for kind in KINDS if dataclasses.is_dataclass(kind.type)}
SEEDED = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def assert_same(first, second):
    assert type(first) is type(second) or np.isscalar(first)
    if kind := RECORDS.get(type(first)):
        stored = sum(field.init for field in dataclasses.fields(first))
        assert len(kind.parts(first)) >= stored, f"A field of {kind.type} has no key."
    if isinstance(first, Space):
        assert_same((first.families, first.log_prior), (second.families, second.log_prior))
    elif dataclasses.is_dataclass(first):
        for field in dataclasses.fields(first):
            if field.name != "cells" or isinstance(first.cells, np.ndarray):
                assert_same(getattr(first, field.name), getattr(second, field.name))
    elif isinstance(first, pd.DataFrame):
        pd.testing.assert_frame_equal(first, second, check_exact=True)
    elif isinstance(first, tuple):
        for pair in zip(first, second, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_array_equal(first, second, strict=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", MAKERS)
def test_a_model_comes_back_whole(name, tmp_path):
    save(fitted(name), tmp_path / "model")
    back = load(str(tmp_path / "model"))
    assert_same(fitted(name), back)
    assert answers(back) == pytest.approx(answers(fitted(name)), rel=1e-12)
    assert model_bytes(back) == (tmp_path / "model").read_bytes()
    assert os.listdir(tmp_path) == ["model"]


def descendants(cls):
    return {cls}.union(*map(descendants, cls.__subclasses__()))


def test_no_class_of_model_is_left_out():
    classes = {
        cls
        for cls in set().union(*map(descendants, MODELS)) - {Distribution}
        if cls.__module__.startswith("hedgerow.core")
    }
    assert classes <= {kind.type for kind in KINDS}
    assert {cls.__name__ for cls in classes - {type(load(path)) for path in STORED}} == {"Polished"}
    assert {path.stem for path in STORED} >= set(MAKERS)


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_stored_file_still_gives_its_answers(path):
    due = json.loads(path.with_suffix(".json").read_text())
    assert answers(load(path)) == pytest.approx(due, rel=1e-9)


def test_names_and_states_keep_their_types():
    cells = {
        ("a", 1): pd.cut([1.0, 5.0], [0, 2, np.inf]),
        2.5: pd.Categorical(pd.to_datetime(["2020-01-01", "2021-01-01"])),
        "day": pd.Categorical([datetime.date(2020, 1, 1), datetime.date(2020, 1, 2)]),
        "month": pd.Categorical(pd.period_range("2020-01", periods=2, freq="M")),
        "wait": pd.Categorical(pd.to_timedelta([1, 2], "h")),
        "mixed": pd.Categorical(["1", 2**70]),
        "flag": [True, False],
    }
    rows = pd.DataFrame(cells)
    back = load(io.BytesIO(model_bytes(model := core.chow_liu(rows))))
    assert repr(back.schema) == repr(model.schema)
    assert back.log_prob(rows).tolist() == model.log_prob(rows).tolist()


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    save(fitted("network"), path := tmp_path / "model")
    before = path.read_bytes()
    with pytest.raises(InputError, match="not a DataFrame"):
        save(pd.DataFrame(), path)
    with pytest.raises(InputError, match="can't hold the bytes"):
        save(core.BayesNet.from_tables({"a": [b"x"]}, {}, {"a": [1]}), path)
    with pytest.raises(InputError, match="No such file"):
        save(fitted("network"), tmp_path / "nowhere" / "model")

    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="No space left"):
        save(fitted("forests"), path)
    assert (path.read_bytes(), os.listdir(tmp_path)) == (before, ["model"])


def zipped(members, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data


def edited(path, edit):
    with zipfile.ZipFile(path) as archive:
        document, arrays = json.loads(archive.read("model.json")), archive.read("arrays.bin")
    edit(document)
    return zipped({"model.json": json.dumps(document), "arrays.bin": arrays})


def test_foreign_newer_and_oversized_files_are_told_apart(monkeypatch, tmp_path):
    sample = SAMPLES / "network.hedgerow"
    plain = [b"", b"a,b\n1,2\n", pickle.dumps(fitted("mixture"))]
    for file in (*map(io.BytesIO, plain), zipped({"x": ""}), zipped({"model.json": "[]"})):
        with pytest.raises(InputError, match="not a saved Hedgerow model"):
            load(file)
    for edit in (lambda top: top.update(version=2), lambda top: top["model"].update(kind="new")):
        with pytest.raises(InputError, match="newer Hedgerow"):
            load(edited(sample, edit))
    with pytest.raises(InputError, match="damaged"):
        load(edited(sample, lambda top: top["model"].update(parents=[[1], [0], [1]])))
    with pytest.raises(InputError, match=r"missing' can't be read"):
        load(tmp_path / "missing")
    with pytest.raises(InputError, match="open binary file"):
        load(io.StringIO())
    monkeypatch.setattr(files, "MAX_BYTES", sample.stat().st_size + 10)
    with pytest.raises(InputError, match="limit of 1 GB"):
        load(sample)
    with pytest.raises(InputError, match="limit of 1 GB"):
        model_bytes(fitted("network"))


def holding(model):
    document = f'{{"format": "hedgerow-model", "version": 1, "model": {model}}}'
    return zipped({"model.json": document, "arrays.bin": b""}, zipfile.ZIP_DEFLATED)


@pytest.mark.parametrize(("value", "copies"), [("[]", 100_000), ("{}", 100_000), ("0", 5_000_000)])
def test_a_small_file_of_too_many_values_is_refused_unparsed(value, copies):
    with pytest.raises(InputError, match="more than the limit"):
        load(holding("[" + f"{value}," * copies + "not JSON"))


@pytest.mark.parametrize("shape", [[10**12, 0], [10**10, [0]], [10**10, "0"], [2**60] * 10**5])
def test_an_array_cannot_be_declared_huge(shape):
    with pytest.raises((ValueError, TypeError)):
        Reader(KINDS, b"", files.MAX_BYTES).read(
            {"kind": "array", "type": "|u1", "shape": shape, "start": 0}
        )


def test_deep_nesting_and_unbounded_compression_are_refused():
    with zipfile.ZipFile(SAMPLES / "network.hedgerow") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for file in holding("[" * 50_000 + "]" * 50_000), zipped(members, zipfile.ZIP_BZIP2):
        with pytest.raises(InputError, match="damaged"):
            load(file)


@pytest.mark.slow
@SEEDED
@given(st.sampled_from(STORED), st.data())
def test_damaged_bytes_are_refused_or_harmless(path, data):
    whole = path.read_bytes()
    # The archive's own records lie at both ends.
    start = data.draw(st.integers(-150, 60) | st.integers(0, len(whole))) % len(whole)
    cut = data.draw(st.integers(0, 4) | st.just(len(whole)))
    damaged = whole[:start] + data.draw(st.binary(max_size=4)) + whole[start + cut :]
    try:
        model = load(io.BytesIO(damaged))
    except InputError:
        return
    assert model_bytes(model) == model_bytes(load(path))


def slots(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    return [slot for key in keys for slot in [(node, key), *slots(node[key])]]


@pytest.mark.slow
@SEEDED
@given(st.sampled_from(STORED), st.data())
def test_an_edited_document_is_refused_or_is_still_a_distribution(path, data):
    def edit(document):
        node, key = (every := slots(document))[data.draw(st.integers(0, len(every) - 1))]
        node[key] = data.draw(st.sampled_from([None, -1, 0, 1, 8, 10**12, 0.5, "<i8", [], {}]))

    try:
        model = load(edited(path, edit))
    except InputError:
        return
    if isinstance(model, Distribution):
        for answer in model.query().values():
            assert answer.sum() == pytest.approx(1)
