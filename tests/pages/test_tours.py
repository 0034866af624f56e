import pytest
from driving import answer, open_page, problems

from hedgerow.ui.lessons.files import TOURS, tour_named
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.shell.tours import link_of

STOPS = [
    pytest.param(stop, link_of(tour, number), id=f"{tour}: {stop.title}")
    for tour in TOURS
    for number, stop in enumerate(tour_named(tour).stops, 1)
]
RELEASED = {
    "networks": "experts chordal" + " experts" * 5 + " trees" * 3 + " chordal" * 2,
    "mixtures": "coins transport transport coins coins transport coins" + " topics" * 4,
}


@pytest.mark.parametrize(("stop", "link"), STOPS)
def test_a_stop_opens_with_its_words_its_slider_and_a_result(stop, link):
    app = open_page(stop.page, **link)
    assert problems(app) == []
    assert markdown_literal(stop.title) in app.markdown[0].value
    assert answer(app)
    if stop.slider:
        assert app.select_slider(key=f"tour:{stop.page}:{stop.slider.setting}").options


@pytest.mark.parametrize("tour", RELEASED)
def test_released_stops_keep_their_numbers(tour):
    pages = RELEASED[tour].split()
    assert [stop.page for stop in tour_named(tour).stops[: len(pages)]] == pages


def test_a_stops_slider_moves_the_pages_own_control():
    app = open_page("experts", **link_of("networks", 3))
    app.select_slider(key="tour:experts:rounds").set_value("50").run()
    assert app.select_slider(key="experts:rounds").value == 50
    assert answer(app) == answer(open_page("experts", **link_of("networks", 3) | {"rounds": 50}))


def test_a_stop_past_the_end_is_ignored():
    assert "stop=99" in problems(open_page("trees", tour="networks", stop=99))[0]
