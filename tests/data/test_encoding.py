import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hedgerow.core import InputError
from hedgerow.core.encoding import Schema, encode_table
from hedgerow.core.encoding.blanks import BLANK


def states_of(cells, name="x"):
    schema, _ = encode_table(pd.DataFrame({name: cells, "other": 0}), blanks="state")
    return dict(zip(schema.columns, schema.states, strict=True)).get(name)


@pytest.mark.parametrize(
    ("cells", "states"),
    [
        (["Yes", "yes", " YES ", "Yes", "No", "no", "No"], ("No", "Yes")),
        (["AA", "Aa", "aa"], ("AA", "Aa", "aa")),
        (["None", "NA", "some"], ("NA", "None", "some")),
        ([1, 1.0, "1", "1.0", " 2"], (1, 2)),
        (["01", "001", "1"], (1, "001", "01")),
        (["a", "", " ", None, np.nan], ("a", BLANK)),
        ([1.0, np.nan, 2.0], (1, 2, BLANK)),
        (pd.array([1, None, 2], "Int64"), (1, 2, BLANK)),
        ([-1, 1, 1], (-1, 1)),
        ([3, 7, 3] * 5, (3, 7)),
        ([True, False], (False, True)),
        (np.float32([0.1, 0.2] * 3), (0.1, 0.2)),
        (["caf\u00e9", "cafe\u0301"], ("café",)),
        (pd.Categorical(["b", None], ["c", "b", "B"]), ("c", "b", "B", BLANK)),
        ([f"person {i}" for i in range(50)], None),
        (
            [f"${i:,}" for i in range(0, 4000, 40)],
            ("< 1000", "1000 to < 2000", "2000 to < 3000", ">= 3000"),
        ),
        (["1 mg", "2 mg"], ("1 mg", "2 mg")),
        (["10%", "20%"], ("10%", "20%")),
        (range(1000, 1050), None),
        (np.arange(100) / 10, ("< 2.5", "2.5 to < 5", "5 to < 7.5", ">= 7.5")),
        ([0] * 900 + [i + 0.5 for i in range(100)], ("< 0.5", ">= 0.5")),
    ],
)
def test_states(cells, states):
    assert repr(states_of(cells)) == repr(states)


def test_repeated_empty_and_numeric_names_score_again():
    table = pd.DataFrame([[0, 1, 0, 1], [1, 1, 0, 0]], columns=["a", "a", "", 0])
    schema, codes = encode_table(table)
    assert schema.columns == ("a", "a (2)", "column 3", 0)
    assert (schema.encode(table) == codes).all()


@pytest.mark.parametrize("table", [pd.DataFrame(), pd.DataFrame({"a": []}), "votes.csv", None])
def test_no_table_is_refused(table):
    with pytest.raises(InputError, match="table"):
        encode_table(table)


def test_later_rows_use_the_same_edges_in_any_column_order():
    schema, _ = encode_table(pd.DataFrame({"x": np.arange(100) / 10, "y": ["a", "b"] * 50}))
    later = pd.DataFrame({"extra": 0, "Y": ["b", "a", "a"], "x": [-50, 2.5, 1e9]})
    assert schema.encode(later).tolist() == [[0, 1, 3], [1, 0, 0]]
    assert schema.encode({"x": "5.1", "y": "b"}).tolist() == [[2], [1]]


def test_float32_rows_fall_in_the_same_bins_again():
    table = np.float32(np.arange(20) / 10 + 0.3).repeat(5)[:, None]
    schema, codes = encode_table(table)
    assert (schema.encode(table) == codes).all()


def test_unknown_state_and_missing_column_are_named():
    schema = Schema(("a", "b"), ((0, 1), (0, 1)))
    with pytest.raises(InputError, match="'b' has the unknown state 2 in row 2"):
        schema.encode(np.array([[0, 1], [1, 2]]))
    with pytest.raises(InputError, match="unknown state 256"):
        schema.encode(np.array([[0, 256]]))
    with pytest.raises(InputError, match="no column 'b'"):
        schema.encode(pd.DataFrame({"a": [0]}))


def test_many_categories_get_wider_codes():
    schema, codes = encode_table(pd.DataFrame({"a": pd.Categorical(range(300))}))
    assert codes[0].tolist() == list(range(300))
    assert schema.encode(np.array([[299], [3]])).tolist() == [[299, 3]]


@given(st.integers(0, 999), st.sampled_from(["int8", "int64", "float32"]), st.sampled_from("CF"))
def test_whole_block_path_agrees_with_text(seed, dtype, order):
    rng = np.random.default_rng(seed)
    values = rng.geometric(rng.uniform(0.2, 0.999, 6), (400, 6)) - rng.integers(0, 2, 6)
    array = np.array(values, dtype, order=order)
    schema, codes = encode_table(array)
    slow_schema, slow_codes = encode_table(pd.DataFrame(values).astype(str))
    assert schema == slow_schema
    assert (codes == slow_codes).all()
    assert codes.flags.c_contiguous
    assert (schema.encode(array) == codes).all()
    assert (array == values).all()


CELLS = st.one_of(st.none(), st.integers(-3, 300), st.floats(), st.text("aAb 1.<", max_size=4))


@given(st.lists(st.tuples(CELLS, st.floats(-9, 9), st.booleans()), min_size=1, max_size=60))
def test_decoded_rows_keep_their_schema_and_codes(rows):
    table = pd.DataFrame(rows)
    schema, codes = encode_table(table)
    assert (schema.encode(table) == codes).all()
    sampled = schema.decode(codes[:, :1])
    assert encode_table(sampled)[0] == schema
    assert (schema.encode(sampled.astype(object)) == codes[:, :1]).all()
