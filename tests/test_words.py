from hypothesis import given
from hypothesis import strategies as st

from hedgerow.core.words import edges_named, listing, shortened_apart, trimmed

QUESTIONS = [f"Do you currently {what} on most days of the week?" for what in ("smoke", "cough")]


def test_questions_that_start_and_end_alike_stay_apart():
    smoke, cough = shortened_apart(QUESTIONS, 14)
    assert ("smoke" in smoke, "cough" in cough, len(smoke)) == (True, True, 14)
    (edge,) = edges_named([QUESTIONS], QUESTIONS)
    assert listing([edge]) == repr(edge)


def test_one_question_under_several_stems_keeps_a_word_of_each():
    stems = "About the ward, do you agree that", "About the clinic, do you agree that"
    names = [f"{stem} it was {what}" for stem in stems for what in ("clean", "calm")]
    assert trimmed(names, 20) == ["…ward,…clean", "…ward,…calm", "…clinic,…clean", "…clinic,…calm"]
    assert trimmed(["Strongly agree", "Strongly disagree"], 14)[1] == "Strongly disagree"


@given(st.sets(st.text("ab _", max_size=12), max_size=8), st.integers(1, 8))
def test_trimming_makes_no_two_names_alike_and_keeps_their_ends(names, length):
    short = trimmed(names, length)
    assert len(set(short)) == len(names)
    assert all(name.endswith(end.split("…")[-1]) for name, end in zip(names, short, strict=True))
