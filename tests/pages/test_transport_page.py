import pytest
from driving import answer, open_page, problems, scenes
from hypothesis import given
from hypothesis import strategies as st

from hedgerow.core import InputError
from hedgerow.core.mixtures.typed import read_mixture
from hedgerow.viz.transport.picture import plan_picture


def test_editing_a_mixture_moves_the_answer_and_the_link():
    app = open_page("transport", q="0.5")
    app.text_area(key="transport:p").set_value("0: 1\n0.75: 3").run()
    assert answer(app).count("0.3125") == 2
    assert scenes(app)[0]["captions"][-1].endswith("0.3125")
    assert "p" in app.query_params


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"p": "0.5", "q": "0.5"}, "cost of 0.0000"),
        ({"p": "0.2: 0; 0.4; 0.4", "q": "1"}, "cost of 0.6000"),
        ({"space": "triangle", "p3": "1 0 0", "q3": "0 1 1"}, "cost of 2.0000"),
        ({"lesson": "lemma", "p": "0.5", "q": "0.5"}, "distance is 0.000"),
        ({"lesson": "lemma", "p": "0", "q": "1", "tosses": 40}, "by 1.000 with Chebyshev's"),
        ({"lesson": "twins", "k": 1}, "at least 1 coin."),
        ({"lesson": "twins", "k": 8}, "14 tosses of each coin show no difference"),
    ],
    ids=str,
)
def test_edge_cases_get_their_answers(settings, expected):
    app = open_page("transport", **settings)
    assert problems(app) == []
    assert expected in answer(app)


def test_the_twins_are_identical_one_step_before_the_opening_frame():
    (scene,) = scenes(open_page("transport", lesson="twins"))
    assert "different" in scene["captions"][scene["start"]]
    assert "identical" in scene["captions"][scene["start"] - 1]


def test_a_bad_line_is_named_and_the_text_stays():
    app = open_page("transport", q="0.5: 1\n1.5: 1")
    (message,) = problems(app)
    assert "Line 2 of Q" in message
    assert app.text_area(key="transport:q").value == "0.5: 1\n1.5: 1"


def test_mixtures_are_read_as_people_type_them():
    mixture = read_mixture("P", " 0,25 : 1/2 \r\n\n1/2;1:0.5")
    assert mixture.points.tolist() == [0.25, 0.5, 1]
    assert mixture.weights.tolist() == [0.25, 0.5, 0.25]
    assert read_mixture("P", "2, 1, 1", words=3).points.tolist() == [[0.5, 0.25, 0.25]]


@pytest.mark.parametrize("text", ["", "0.5: 0", "0.5: -1", "nan", "1/0", "0.5 2", "0.5;" * 13])
def test_bad_text_is_refused(text):
    with pytest.raises(InputError, match="P"):
        read_mixture("P", text)


@given(st.text("0123456789.,:;/e- \n", max_size=12), st.sampled_from([1, 3]))
def test_any_text_is_a_mixture_or_a_message(text, words):
    try:
        mixture = read_mixture("P", text, words)
    except InputError:
        return
    assert 0 <= mixture.points.min() <= mixture.points.max() <= 1


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("0.2: 1,000; 0.7: 3000", [1000, 3000]),
        ("0.2: 1,000,000; 0.7: 1,000.5", [1e6, 1000.5]),
        ("0,2: 1,5; 0,7: 0,250", [1.5, 0.25]),
        ("0,2: 1.000.000; 0,7: 5", [1e6, 5]),
        ("0.2: 1.250; 0.7: 1", [1.25, 1]),
    ],
)
def test_a_comma_is_read_as_the_rest_of_the_text_shows(text, weights):
    assert read_mixture("P", text).weights * sum(weights) == pytest.approx(weights)


@pytest.mark.parametrize("text", ["1: 1,000; 0: 1", "0,2: 1,000; 0,7: 1", "0,2: 1.000; 0,7: 1"])
def test_a_number_that_reads_in_two_ways_is_asked_about(text):
    assert "could be 1000 or 1" in problems(open_page("transport", p=text))[0]


def test_a_thousand_is_a_thousand_on_the_page():
    assert "cost of 0.2000" in answer(open_page("transport", p="0.2: 1,000; 0.6: 1000", q="0.6"))


def test_the_download_keeps_every_digit():
    table = plan_picture("0.0001: 1; 0.123456: 1", "0.5", 1).numbers()
    assert table["from"].tolist() == [0.0001, 0.123456]
    assert plan_picture("1 0 2", "1 1 1", 3).numbers()["from C"][0] == 2 / 3
