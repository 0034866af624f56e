"""Reading files and encoding tables."""

import io
import resource
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from hedgerow.core import (
    read_coins,
    read_counts,
    read_table,
    read_text,
)
from hedgerow.core.encoding import encode_table
from tests.saved_files import OUTCOMES, outcome

from .harness import Table, seconds

ANSWERS = pa.array(["yes", "no", "unsure", "absent"])
WORDS = pa.array([f"w{number}" for number in range(5000)])


def report(data: Path | None) -> Iterator[Table]:
    yield _beside_pandas()
    yield _cells()
    yield _growth()
    yield _encoding()
    yield _habits()


def _csv(columns: dict[str, object]) -> bytes:
    file = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns), file, pyarrow.csv.WriteOptions(quoting_style="none"))
    return file.getvalue()


def _answers(rows: int, columns: int = 50) -> bytes:
    rng = np.random.default_rng(0)
    return _csv({f"q{i}": ANSWERS.take(rng.integers(0, 4, rows)) for i in range(columns)})


def _measurements(rows: int) -> bytes:
    rng = np.random.default_rng(0)
    return _csv({f"x{i}": rng.normal(size=rows).round(4) for i in range(50)})


def _coins(rows: int) -> bytes:
    tosses = np.random.default_rng(0).integers(1, 200, rows)
    return _csv({"heads": tosses // 3, "tosses": tosses})


def _counts(rows: int) -> bytes:
    words = WORDS.take(np.random.default_rng(0).integers(0, len(WORDS), rows))
    return _csv({"doc": np.arange(rows) // 20, "word": words, "count": np.ones(rows, int)})


def _text(lines: int) -> bytes:
    words = np.random.default_rng(0).choice(WORDS.to_pylist(), (lines, 20)).tolist()
    return "\n".join(map(" ".join, words)).encode()


def _beside_pandas() -> Table:
    rows = []
    for size, columns in [(2000, 20), (100_000, 50), (10_000, 1000)]:
        text = _answers(size, columns)
        ours = seconds(lambda text=text: read_table(io.BytesIO(text)))
        peer = seconds(lambda text=text: pd.read_csv(io.BytesIO(text), dtype="category"))
        rows.append([f"{size:,} × {columns:,}", ours, peer, peer / ours])
    method = "Answers as words, read into Categoricals. pandas detects and cleans nothing."
    return Table("Reading a table", method, ["table", "read_table, s", "pandas, s", "speed"], rows)


def _cells() -> Table:
    numbers = pd.DataFrame(np.random.default_rng(0).normal(500, 100, (50_000, 4)).round(2))
    numbers = numbers.add_prefix("x")
    times = numbers.apply(lambda column: pd.to_datetime(column * 1e6, unit="s").dt.floor("s"))
    files = {
        "512.34": numbers.to_csv(index=False).encode(),
        "512,34": numbers.to_csv(index=False, sep=";", decimal=",").encode(),
        "$512.34": numbers.map("${:.2f}".format).to_csv(index=False).encode(),
        "1986-03-27 20:53:20": times.to_csv(index=False).encode(),
        "512.34, in Parquet": numbers.to_parquet(),
    }
    took = {name: seconds(lambda f=f: read_table(io.BytesIO(f))) for name, f in files.items()}
    rows = [[name, time, time / took["512.34"]] for name, time in took.items()]
    header = ["cells", "read_table, s", "beside plain numbers"]
    return Table("Ways to write a measurement", "50,000 rows × 4 columns.", header, rows)


def _peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists():  # Linux's ru_maxrss starts at the parent's peak.
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1e3
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def _measure(reader: Callable[..., object], small: bytes, path: Path) -> tuple[float, float]:
    reader(io.BytesIO(small))
    before, start = _peak_megabytes(), time.process_time()
    reader(path)
    return time.process_time() - start, _peak_megabytes() - before


def _growth() -> Table:
    jobs = [
        ("100,000 rows × 50 answers", read_table, _answers, 100_000),
        ("100,000 rows × 50 measurements", read_table, _measurements, 100_000),
        ("100,000 coins", read_coins, _coins, 100_000),
        ("300,000 rows of doc, word, count", read_counts, _counts, 300_000),
        ("30,000 lines of text", read_text, _text, 30_000),
    ]
    rows = []
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh,
    ):
        path = Path(folder) / "file.csv"
        for name, reader, write, size in jobs:
            runs = []
            for scale in (1, 10):
                path.write_bytes(write(size * scale))
                runs.append(fresh.submit(_measure, reader, write(100), path).result())
            (before, usual), (after, large) = runs
            rows.append([name, before, after, after / before, usual, large])
    method = (
        "The size named in each row is multiplied by ten. Times are CPU times. Memory is the rise "
        "in a fresh process's peak, which counts Arrow's buffers too."
    )
    header = ["file", "usual, s", "×10, s", "time ratio", "usual, MB", "×10, MB"]
    return Table("Growth of reading", method, header, rows)


def _encoding() -> Table:
    def times(size: int) -> list[object]:
        table = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (size, 500)))
        schema, codes = encode_table(table)
        sampled = schema.decode(codes)
        jobs = [
            lambda: encode_table(table),
            lambda: encode_table(sampled),
            lambda: schema.decode(codes),
        ]
        return [size, *(1000 * seconds(job) for job in jobs)]

    header = ["rows", "from integers, ms", "from Categoricals, ms", "back to a table, ms"]
    return Table("Encoding", "500 binary columns.", header, [times(10_000), times(100_000)])


def _habits() -> Table:
    rows = []
    for name, kind, widths in [
        ("a table of 3 to 10 columns", "table", range(3, 11)),
        ("a table of 2 columns", "table", [2]),
        ("a table of 1 column", "table", [1]),
        ("coins", "coins", [1]),
        ("counts", "counts", range(2, 11)),
        ("edges", "edges", [2]),
    ]:
        found = Counter(outcome(kind, s, widths, [6, 12, 30, 100]) for s in range(10_000, 11_000))
        rows.append([name, *(found[each] for each in OUTCOMES)])
    method = (
        "1,000 random files of 6 to 100 rows for each kind, some with no header. Each is saved "
        "with a random mix of separator, quoting, line end, encoding, decimal commas, title, "
        "index, empty rows and footnotes, and compared with its clean file. A question counts "
        "only if one of its answers gives that result. A misnamed table has the right rows under "
        "other names, as when it has no header and its title passes for one."
    )
    return Table("Files as people save them", method, ["kind", *OUTCOMES], rows)
