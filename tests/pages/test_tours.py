import pytest
from driving import answer, open_page, problems

from hedgerow.ui.shell.tours import TOURS, stops_of

STOPS = [
    pytest.param(stop, id=f"{tour}: {stop.title}") for tour in TOURS for stop in stops_of(tour)
]


@pytest.mark.parametrize("stop", STOPS)
def test_a_stop_opens_with_its_words_and_a_result(stop):
    app = open_page(stop.page, **stop.link)
    assert problems(app) == []
    assert any(stop.title in element.proto.body for element in app.get("html"))
    assert answer(app)


def test_a_stop_past_the_end_is_ignored():
    assert "stop=99" in problems(open_page("trees", tour="networks", stop=99))[0]
