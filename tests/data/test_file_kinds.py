import gzip
import io

import numpy as np
import pandas as pd
import pytest
from driving import messy_table

from hedgerow.core import chow_liu, example_path, read_table, to_bif
from hedgerow.core.file_kinds import FIRST_BYTES, first_part, kinds_of
from hedgerow.core.saving.files import model_bytes

RNG = np.random.default_rng(0)
WORDS = ["cat", "dog", "fish", "bird", "tree", "leaf", "rain", "snow", "wind", "fire"]
SENTENCES = [" ".join(RNG.choice(WORDS, 7)).capitalize() + ", perhaps." for _ in range(60)]
TESTED = RNG.integers(20, 90, 40)
POSITIVE, SITES = RNG.binomial(TESTED, 0.3), [f"site {n}" for n in range(40)]
HOSPITALS = [f"Centre régional du {site}" for site in SITES]
AUDIT = pd.DataFrame({"Nom": HOSPITALS, "k": POSITIVE, "n": TESTED}).to_csv(index=False, sep=";")
SURVEY = pd.DataFrame(RNG.integers(1, 6, (60, 12))).add_prefix("Q")


def csv(columns, **options):
    return pd.DataFrame(columns).to_csv(index=False, **options).encode()


def workbook(columns):
    pd.DataFrame(columns).to_excel(file := io.BytesIO(), index=False)
    return file.getvalue()


@pytest.mark.parametrize(
    ("example", "kinds"),
    [
        ("house_votes_1984", ["table"]),
        ("penguins", ["table"]),
        ("titanic", ["table"]),
        ("digit_pixels", ["table"]),
        ("digits", ["counts", "table"]),
        ("tate_media", ["counts"]),
        ("saxony12", ["coins"]),
        ("weldon", ["coins"]),
        ("batting_1970", ["coins"]),
    ],
)
def test_each_example_goes_where_it_is_used(example, kinds):
    assert kinds_of("mine.csv", example_path(example).read_bytes()) == kinds


FILES = {
    "measurements.csv": (messy_table().encode(), ["table"]),
    "long.csv": (messy_table(FIRST_BYTES // 20).encode(), ["table"]),
    "scales.csv": (csv(SURVEY), ["table"]),
    "answers.csv": (csv(SURVEY.map(lambda n: f"agree {'very ' * n}much")), ["table"]),
    "scales.txt": (csv(SURVEY, sep="\t"), ["table"]),
    "scales.xlsx": (workbook(SURVEY), ["table"]),
    "three bits.csv": (
        csv(dict(zip("abc", RNG.integers(2, size=(3, 50)), strict=True))),
        ["table"],
    ),
    "comments.csv": (csv(SURVEY.iloc[:, :4].assign(why=SENTENCES)), ["counts", "table"]),
    "prose.txt": ("\n".join(SENTENCES).encode(), ["counts"]),
    "reviews.csv": (csv({"id": range(60), "review": SENTENCES}), ["counts"]),
    "triples.csv": (b"doc,word,count\n1,cat,2\n2,ant,1\n2,cat,3\n1,ant,1\n", ["counts"]),
    "matrix.mtx": (
        b"%%MatrixMarket matrix coordinate integer general\n2 2 2\n1 1 3\n2 2 4\n",
        ["counts"],
    ),
    "tosses.txt": (b"HHTH\nTTTH\nHTHH\nTTTT\n", ["coins"]),
    "trials.xlsx": (workbook({"site": SITES, "Successes": POSITIVE, "Trials": TESTED}), ["coins"]),
    "sites.csv": (csv({"site": SITES, "positive": POSITIVE, "tested": TESTED}), ["coins", "table"]),
    "audit.csv": (b"Audit\n\n" + AUDIT.encode("cp1252"), ["coins", "counts", "table"]),
    "prices.csv": (b"shop,price\n" + "a,£1\nb,£2\na,£2\n".encode("cp1252") * 9, ["table"]),
    "wide.txt": (
        "\n".join(map(" ".join, RNG.choice(WORDS, (3000, 7)))).encode("utf-16"),
        ["counts"],
    ),
    "ragged.csv": (b"H,T,T\nT,H\nH,H,H,T\n", ["coins"]),
    "skeleton.csv": (b"source,target\nrain,grass\nhose,grass\ncloud,rain\n", ["edges", "table"]),
    "arrows.txt": (b"rain -> grass\ncloud -> rain\n", ["edges", "table"]),
    "journeys.csv": (b"from,to\n" + b"Ely,Rye\nRye,Hull\nHull,Ely\n" * 5, ["table"]),
    "empty.csv": (b"", ["table"]),
    "picture.png": (b"\x89PNG\r\n\x1a\n" + RNG.bytes(500), ["table"]),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_goes_by_what_it_holds_and_two_readings_are_both_offered(name):
    content, kinds = FILES[name]
    assert kinds_of(name, content) == kinds


def test_a_network_is_known_whatever_its_name():
    network = chow_liu(read_table(example_path("titanic")))
    bif = to_bif(network).encode()
    for content in bif, gzip.compress(bif), model_bytes(network):
        assert kinds_of("download", content) == ["network"]


@pytest.mark.parametrize("padding", range(0, 60, 10))
def test_a_long_file_is_judged_on_whole_rows_though_its_cells_span_lines(padding):
    reviews = ["\n".join(map(" ".join, RNG.choice(WORDS, (6, 5)))) for _ in range(1500)]
    content = csv({"id": range(1500), "review" + "s" * padding: reviews})
    assert len(first_part(content)) < len(content)
    assert kinds_of("reviews.csv", content) == ["counts"]
