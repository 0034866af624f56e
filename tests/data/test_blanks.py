import io

import numpy as np
import pandas as pd
import pytest

from hedgerow.core import InputError, read_table
from hedgerow.core.encoding import Schema, encode_table
from hedgerow.core.encoding.blanks import BLANK


def from_file(cells, blanks):
    text = "x,other\n" + "".join(f"{cell},{place % 2}\n" for place, cell in enumerate(cells))
    # What the file's reader settled must hold, whatever the learner's own rule is.
    return encode_table(read_table(io.BytesIO(text.encode()), blanks=blanks), "missing")


def from_frame(cells, blanks):
    return encode_table(pd.DataFrame({"x": cells, "other": 0}), blanks)


@pytest.mark.parametrize("encode", [from_file, from_frame])
@pytest.mark.parametrize(
    ("states", "marks"),
    [
        (["no", "yes"], ["", " ", "NA", "N/A", "n/a", "?", "#N/A", "#DIV/0!", "#VALUE!", "#REF!"]),
        (["None", "some"], ["NA"]),
        (["AS", "EU", "NA"], ["?", ""]),
        (["Cl", "K", "Na"], ["NA"]),
        (["NO", "YES"], ["NA"]),
        ([1, 2], ["NA"]),
    ],
)
def test_what_is_missing(encode, states, marks):
    schema, codes = encode([*states, *marks] * 2, "missing")
    assert schema.states[0] == tuple(states)
    assert codes[0].tolist() == [*range(len(states)), *[len(states)] * len(marks)] * 2
    assert schema.decode(codes)["x"].isna().sum() == 2 * len(marks)


@pytest.mark.parametrize("encode", [from_file, from_frame])
def test_blanks_may_be_a_state(encode):
    assert encode(["a", "", "NA", "?"] * 2, "state")[0].states[0] == ("?", "a", "NA", BLANK)


@pytest.mark.parametrize("encode", [from_file, from_frame])
@pytest.mark.parametrize(("blanks", "size"), [("missing", 4), ("state", 5)])
def test_gaps_among_measurements(encode, blanks, size):
    schema, codes = encode([*np.arange(40) / 8, "", "NA", "None", "-", "#NUM!"], blanks)
    assert schema.sizes[0] == size
    assert codes[0].tolist() == [*np.repeat(range(4), 10), *[4] * 5]


def test_a_column_of_blanks_is_left_out():
    assert from_frame([None, "NA"], "missing")[0].columns == ("other",)


def test_later_rows_may_have_blanks_and_on_request_absent_columns():
    schema = Schema(("a", "b", "c"), (("x", "y"), (0, 1, 2), ("NA", BLANK)))
    rows = pd.DataFrame({"a": ["?", None, "y"], "b": [np.nan, 1, 2], "c": ["NA", None, ""]})
    assert schema.encode(rows).tolist() == [[2, 2, 1], [3, 1, 2], [0, 1, 1]]
    assert schema.encode({"b": 1}, partial=True).tolist() == [[2], [1], [2]]
    assert schema.encode({}, partial=True).tolist() == [[2], [3], [2]]
    with pytest.raises(InputError, match="none of the model's"):
        schema.encode({"z": 1}, partial=True)


@pytest.mark.parametrize("size", [127, 128, 255, 256])
def test_the_missing_code_fits_its_type(size):
    schema, codes = from_frame(pd.Categorical([size - 1, None], range(size)), "missing")
    assert codes[0].tolist() == [size - 1, size]
    assert (schema.encode(schema.decode(codes)) == codes).all()
