"""The tables that break other libraries, through the API and on every page that takes tables."""

import io
import itertools
import math

import numpy as np
import pandas as pd
import pytest
from driving import answer, notes, open_page, problems, scenes
from scipy.stats import chi2_contingency

from hedgerow.core import chow_liu, csv_bytes, generate_network, learn_network, read_table
from hedgerow.core.networks.dependence import unsupported_edges

BITS = [0, 0, 0, 1] * 10
TABLES = {
    "constant": pd.DataFrame({"a": BITS, "b": BITS[::-1], "c": "k"}),
    "odd names": pd.DataFrame(zip(BITS, BITS[::-1], BITS, BITS, strict=True)).set_axis(
        ["0", "a", "a", ""], axis=1
    ),
    "identical": pd.DataFrame({"a": BITS, "b": BITS}),
    "independent": pd.DataFrame({"a": [0, 0, 1, 1] * 10, "b": [0, 1] * 20}),
    "single": pd.DataFrame({"a": BITS}),
    "blanks": pd.DataFrame({"a": ["x", "y", None, "x"] * 10, "b": BITS}),
    "continuous": pd.DataFrame({"x": np.sqrt(np.arange(40)), "b": BITS}),
    "identifier": pd.DataFrame({"who": [f"p{i}" for i in range(40)], "a": BITS, "b": BITS[::-1]}),
    "rare": pd.DataFrame({"a": ["x"] * 20 + ["y"] * 19 + ["rare"], "b": BITS}),
}


def read(name):
    return read_table(io.BytesIO(csv_bytes(TABLES[name])))


@pytest.mark.parametrize("learn", [chow_liu, learn_network])
@pytest.mark.parametrize("name", TABLES)
def test_probabilities_sum_to_one_and_every_row_is_scored(name, learn):
    table = read(name)
    model = learn(table[:30])
    every_row = pd.DataFrame(itertools.product(*model.schema.states), columns=model.schema.columns)
    assert np.exp(model.log_prob(every_row)).sum() == pytest.approx(1)
    assert np.isfinite(model.log_prob(table)).sum() == 40


@pytest.mark.parametrize(
    ("name", "probability"),
    [("single", 31 / 42), ("independent", 1 / 4), ("identical", 31 / 42 * 31 / 32)],
)
def test_first_rows_probability_with_add_one_tables(name, probability):
    table = read(name)
    assert chow_liu(table, alpha=1.0).log_prob(table)[0] == pytest.approx(math.log(probability))


@pytest.mark.slow
@pytest.mark.parametrize("page", ["experts", "trees", "chordal"])
def test_each_table_gets_an_answer_on_the_page(page):
    app = open_page(page, data="upload")
    for name, table in TABLES.items():
        app.file_uploader[0].set_value((f"{name}.csv", csv_bytes(table), "text/csv")).run()
        assert problems(app) == [], name
        assert "40 rows" in app.sidebar.caption[0].value
        assert scenes(app)
        assert not {"nan", "inf"} & set(answer(app).replace(".", " ").replace(";", " ").split())


@pytest.mark.slow
@pytest.mark.parametrize(("name", "said"), [("independent", True), ("identical", False)])
def test_trees_says_when_a_sure_edge_is_no_dependence(name, said):
    app = open_page("trees", data="upload")
    app.file_uploader[0].set_value(("rows.csv", csv_bytes(TABLES[name]), "text/csv")).run()
    app.button_group(key="trees:graphs").set_value("trees").run()
    assert ("no dependence" in notes(app)) == said


@pytest.mark.parametrize("seed", range(12))
def test_unsupported_edges_agree_with_scipys_g_test(seed):
    table = generate_network("chain", 2, 3, strength=0.25, seed=seed).sample(80, seed)
    network = chow_liu(table)
    test = chi2_contingency(pd.crosstab(table["A"], table["B"]), lambda_="log-likelihood")
    assert bool(unsupported_edges(network, network.schema.encode(table))) == (test.pvalue > 0.05)


@pytest.mark.slow
def test_a_page_leaves_out_the_columns_with_most_states_and_says_so():
    codes = np.random.default_rng(0).integers([2, 3, *[200] * 7], size=(3000, 9))
    table = pd.DataFrame(codes).map("state {}".format).add_prefix("c")
    app = open_page("trees", data="upload")
    app.file_uploader[0].set_value(("rows.csv", csv_bytes(table), "text/csv")).run()
    assert f"over {8**6:,} rooted forests" in answer(app)  # those on 7 columns
    assert "many states" in notes(app)
