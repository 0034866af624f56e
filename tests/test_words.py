from hypothesis import given
from hypothesis import strategies as st

from hedgerow.core.words import edge_named, listing, shortened_apart, trimmed

QUESTIONS = [f"Do you currently {what} on most days of the week?" for what in ("smoke", "cough")]


def test_questions_that_start_and_end_alike_stay_apart():
    smoke, cough = shortened_apart(QUESTIONS, 14)
    assert ("smoke" in smoke, "cough" in cough, len(smoke)) == (True, True, 14)
    assert listing([edge_named(QUESTIONS)]) == repr(edge_named(QUESTIONS))


@given(st.sets(st.text("ab _", max_size=12), max_size=8), st.integers(1, 8))
def test_trimming_makes_no_two_names_alike_and_keeps_their_ends(names, length):
    short = trimmed(names, length)
    assert len(set(short)) == len(names)
    assert all(name.endswith(end.lstrip("…")) for name, end in zip(names, short, strict=True))
