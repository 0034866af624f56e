"""Evidence in a link reads back, whatever the names, and other text is refused."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hedgerow.core.encoding import Schema
from hedgerow.viz.ask.evidence import Evidence

NAMES = st.text("aA 1.,:%2C&=<é", min_size=1, max_size=5).filter(str.strip) | st.integers(-3, 3)
COLUMNS = st.lists(NAMES, min_size=1, max_size=4, unique_by=str)
SCHEMA = Schema(("rain", 7), (("no", "yes"), ("< 2", "2 to < 4", ">= 4")))
PIECES = ["rain", "7", "no", "YES", "3.5", "1e999", "nan", "?", ":", ",", "%", "%3A", "%ff", "\0"]


@pytest.mark.slow
@settings(max_examples=100)
@given(COLUMNS, st.data())
def test_what_is_written_is_read_back(columns, data):
    schema = Schema(tuple(columns), tuple(tuple(data.draw(COLUMNS)) for _ in columns))
    evidence = Evidence(schema)
    for node in data.draw(st.lists(st.integers(0, len(columns) - 1), max_size=5)):
        evidence = evidence.fixing(node, data.draw(st.integers(0, schema.sizes[node] - 1)))
    assert Evidence.read(schema, str(evidence)) == evidence


@pytest.mark.slow
@settings(max_examples=100)
@given(
    st.sampled_from(["", "rain:", "7:"]),
    st.lists(st.sampled_from(PIECES), max_size=5).map("".join) | st.text(),
)
def test_any_text_is_sound_evidence_or_is_refused(start, rest):
    with suppress(ValueError):
        evidence = Evidence.read(SCHEMA, start + rest)
        assert all(state < SCHEMA.sizes[node] for node, state in evidence.clues)
        assert len(dict(evidence.clues)) == len(evidence.clues)


def test_more_clues_than_columns_are_refused():
    assert Evidence.read(SCHEMA, "rain:no,7:1,").given == {"rain": "no", 7: "< 2"}
    with pytest.raises(ValueError, match="rain"):
        Evidence.read(SCHEMA, "rain:no," * 3)
