"""Run benchmarks on one thread and print their tables: `python -m benchmarks [NAME ...]`."""

import argparse
import importlib
import os
from pathlib import Path

NAMES = [
    "trees",
    "density",
    "groups",
    "chordal",
    "questions",
    "dags",
    "transport",
    "coins",
    "rates",
    "topics",
    "texts",
    "reading",
    "sweeps",
    "pages",
    "clicks",
    "first_pictures",
    "classroom",
    "neighbours",
    "uploads",
    "lessons",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
    parser.add_argument("--data", type=Path, help="the folder of public data sets")
    arguments = parser.parse_args()
    # Set before NumPy loads, so that every library and child process starts with one thread.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"
    for name in arguments.names or NAMES:
        for table in importlib.import_module(f"benchmarks.{name}").report(arguments.data):
            for line in table.lines():
                print(line, flush=True)


if __name__ == "__main__":
    main()
