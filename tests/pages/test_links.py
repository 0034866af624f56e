"""Reading a link's text."""

import pytest
from driving import open_page, problems
from hypothesis import given
from hypothesis import strategies as st

from hedgerow.ui.shell.links import as_text, read_number, read_option

AWKWARD = st.sampled_from(["nan", "inf", "-0", "1e999", "9" * 5000, "1_0", " 3 ", "٣", "2.5", ""])


@given(st.text() | AWKWARD | st.floats().map(str) | st.integers().map(str), st.booleans())
def test_a_number_is_in_range_or_refused(text, whole):
    try:
        number = read_number(text, 0, 40, whole)
    except ValueError:
        return
    assert 0 <= number <= 40
    assert number == float(text)
    assert isinstance(number, int) == whole


@given(st.lists(st.integers() | st.floats(1e-9, 1e9) | st.text(), min_size=1, unique_by=as_text))
def test_every_option_reads_back(options):
    assert [read_option(as_text(option), options) for option in options] == options


@pytest.mark.parametrize("text", ["nan", "0.2", "", "one", "1e999"])
def test_other_text_is_no_option(text):
    with pytest.raises(ValueError):  # noqa: PT011
        read_option(text, [0.1, 1.0])


def test_numbers_may_be_spelled_another_way():
    assert read_option("1e3", [100, 1000]) == 1000
    assert read_option("0.10", [0.1, 1.0]) == 0.1


@pytest.mark.parametrize(
    ("text", "on"), [("true", True), ("Yes", True), ("FALSE", False), ("no", False)]
)
def test_a_switch_may_be_spelled_in_words(text, on):
    app = open_page("trees", present=text, rounds=20)
    assert (problems(app), app.toggle(key="trees:present").value) == ([], on)


def test_good_settings_stay_beside_absurd_ones():
    app = open_page("trees", variables=10**9, rounds=20, strength=-1)
    assert problems(app)[0].endswith("ignored: variables=1000000000, strength=-1")
    assert set(app.query_params) == {"rounds"}


def test_bad_settings_get_a_message_and_keep_their_controls():
    app = open_page("trees", tables="grid", steps=4, states=5)
    assert "at least 5 steps" in problems(app)[0]
    assert app.slider(key="trees:states").value == 5
    assert problems(app.slider(key="trees:steps").set_value(9).run()) == []
