"""Python values as JSON. A list is a tuple, and an object says by its "kind" what it stands for."""

import datetime
import io
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError

ARRAY_TYPES = "biuf"
MOST_AXES = 64  # NumPy's


class UnknownKind(Exception):
    """The file holds a kind of thing that this version has not heard of."""


@dataclass(frozen=True)
class Kind:
    """How one class is stored. `name` and the keys of its parts are the format: never change them.

    `build` takes the parts as keywords, and raises ValueError if they don't fit together.
    """

    name: str
    type: type
    parts: Callable[[Any], dict[str, Any]]
    build: Callable[..., Any]


def record(name: str, cls: type, check: Callable[[Any], None] | None = None, **keys: str) -> Kind:
    """A dataclass, stored field by field: `keys` maps each key in the file to today's field."""

    def build(**parts: Any) -> Any:
        value = cls(**{keys[key]: part for key, part in parts.items()})
        if check:
            check(value)
        return value

    return Kind(name, cls, lambda value: {key: getattr(value, keys[key]) for key in keys}, build)


def require(*conditions: Any) -> None:
    if not all(conditions):
        raise ValueError("The parts don't fit together.")


def _frame_parts(frame: pd.DataFrame) -> dict[str, Any]:
    cells = [column.tolist() for _, column in frame.items()]
    index, name = frame.index.tolist(), frame.index.name
    return {"columns": frame.columns.tolist(), "cells": cells, "index": index, "index_name": name}


def _frame(columns: tuple, cells: tuple, index: tuple, index_name: Any) -> pd.DataFrame:
    table = dict(zip(columns, map(list, cells), strict=True))
    return pd.DataFrame(table, pd.Index(index, name=index_name))


def _iso(name: str, cls: type, parse: Callable[[str], Any]) -> Kind:
    return Kind(name, cls, lambda value: {"text": value.isoformat()}, lambda text: parse(text))


PLAIN_KINDS = (
    Kind("number", float, lambda number: {"text": str(number)}, lambda text: float(text)),
    Kind("mapping", dict, lambda pairs: {"pairs": list(pairs.items())}, lambda pairs: dict(pairs)),
    Kind("table", pd.DataFrame, _frame_parts, _frame),
    # Columns and states that pandas users make, as with `pd.cut`.
    record("interval", pd.Interval, left="left", right="right", closed="closed"),
    _iso("timestamp", pd.Timestamp, pd.Timestamp),
    _iso("duration", pd.Timedelta, pd.Timedelta),
    _iso("date and time", datetime.datetime, datetime.datetime.fromisoformat),
    _iso("date", datetime.date, datetime.date.fromisoformat),
    _iso("time", datetime.time, datetime.time.fromisoformat),
    Kind(
        "period",
        pd.Period,
        lambda period: {"ordinal": period.ordinal, "frequency": period.freqstr},
        lambda ordinal, frequency: pd.Period(ordinal=ordinal, freq=frequency),
    ),
)


def _unpacked_bytes(shape: tuple[int, ...]) -> int:
    """What an array may come to in use: any may be made floats, or summed along an empty axis."""
    return math.prod(max(length, 1) for length in shape) * np.dtype(float).itemsize


class Writer:
    """Turns values into JSON, and appends their arrays' bytes to `arrays`."""

    def __init__(self, kinds: Iterable[Kind]) -> None:
        self.kinds, self.arrays = {kind.type: kind for kind in kinds}, io.BytesIO()
        self.unpacked = 0

    def write(self, value: Any) -> Any:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, str | int | None) or (type(value) is float and math.isfinite(value)):
            return value
        if isinstance(value, tuple | list):
            return list(map(self.write, value))
        if isinstance(value, np.ndarray) and value.dtype.kind in ARRAY_TYPES:
            start, dtype = self.arrays.tell(), value.dtype.newbyteorder("<")
            self.unpacked += _unpacked_bytes(value.shape)
            self.arrays.write(value.astype(dtype, copy=False).tobytes())
            return {"kind": "array", "type": dtype.str, "shape": value.shape, "start": start}
        if (kind := self.kinds.get(type(value))) is None:
            raise InputError(
                f"A model file can't hold the {type(value).__name__} {str(value)[:80]!r}. "
                "Name columns and states by text, numbers or dates."
            )
        return {"kind": kind.name} | {key: self.write(v) for key, v in kind.parts(value).items()}


class Reader:
    """Turns JSON back into values. It builds nothing but the given kinds."""

    def __init__(self, kinds: Iterable[Kind], arrays: bytes, room: int) -> None:
        self.builders = {kind.name: kind.build for kind in kinds} | {"array": self._array}
        self.arrays, self.room = arrays, room

    def read(self, stored: Any) -> Any:
        if isinstance(stored, list):
            return tuple(map(self.read, stored))
        if not isinstance(stored, dict):
            return stored
        if (name := stored["kind"]) not in self.builders:
            raise UnknownKind(name)
        return self.builders[name](**{k: self.read(v) for k, v in stored.items() if k != "kind"})

    def _array(self, type: str, shape: tuple[int, ...], start: int) -> np.ndarray:
        dtype = np.dtype(type)
        require(dtype.kind in ARRAY_TYPES, len(shape) <= MOST_AXES, min(shape, default=0) >= 0)
        self.room -= _unpacked_bytes(shape)
        require(self.room >= 0)
        values = np.frombuffer(self.arrays, dtype, math.prod(shape), start)
        return values.reshape(shape).astype(dtype.newbyteorder("="))
