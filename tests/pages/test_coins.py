import numpy as np
import pytest
from driving import answer, open_page, problems, scenes

from hedgerow.core import coin_truth, learn_coins, toss_coins, transport_distance
from hedgerow.viz.coins.figures import _gather_peaks


def test_the_player_grows_the_sample():
    captions = scenes(open_page("coins"))[0]["captions"]
    assert captions == [f"{size:,} coins" for size in (10, 100, 1000, 10_000)]


def test_a_narrow_peak_becomes_a_spike_of_its_weight():
    truth = coin_truth(betas=[(4, 8, 0.7), (1600, 400, 0.3)])
    middles = np.linspace(0.005, 0.995, 100)
    density = 10 * np.diff(truth.cdf(np.linspace(0, 1, 101)))
    places, weights, rest = _gather_peaks(np.empty(0), np.empty(0), density, middles, top=0.6)
    assert (places, weights) == (pytest.approx([0.8], abs=0.005), pytest.approx([0.3], abs=0.005))
    assert rest.sum() / 10 + weights.sum() == pytest.approx(1)
    np.testing.assert_array_equal(rest[:60], density[:60])


def test_a_designed_truth_is_the_one_learned():
    app = open_page(
        "coins", truth="your own", spikes="0.2", hills="0.5", sharpness=2, method="plugin"
    )
    truth = coin_truth([(0.2, 0.4)], [(1, 1, 0.6)])
    fit = learn_coins(*toss_coins(truth, 10, 10_000), "plugin")
    assert f"Plug-in is {transport_distance(truth, fit):.2g} from" in answer(app)


@pytest.mark.parametrize(
    "settings",
    [
        {"tosses": 1, "coins": 10, "method": "spikes", "k": 10, "band": True},
        {"tosses": 1000, "coins": 10**9, "method": "plugin", "rival": "moments"},
        {"truth": "your own", "spikes": "1", "share": 0, "view": "All methods"},
        {"data": "example", "example": "weldon", "view": "Each coin"},
        {"data": "example", "view": "All methods"},
        {"view": "Tran by N and K", "across": "tosses"},
    ],
)
def test_the_corners_draw(settings):
    app = open_page("coins", **settings)
    assert problems(app) == []
    assert len(scenes(app)) == 1 + ("view" in settings)


def test_a_mistyped_truth_is_named():
    (message,) = problems(open_page("coins", truth="your own", spikes="0.2; 7"))
    assert "Line 2 of Spikes" in message
