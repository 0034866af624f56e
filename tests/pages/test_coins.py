import base64

import numpy as np
import pytest
from driving import answer, open_page, problems, scenes

from hedgerow.core import coin_truth, learn_coins, toss_coins, transport_distance
from hedgerow.viz.coins.heights import POSITIONS, heights_of


def test_the_player_grows_the_sample():
    captions = scenes(open_page("coins"))[0]["captions"]
    assert captions == [f"{size:,} coins" for size in (10, 100, 1000, 10_000)]


def last_frame(mark, channel):
    packed = mark["channels"][channel]
    values = np.frombuffer(base64.b64decode(packed["bytes"]), "<f4").reshape(packed["shape"])
    return np.nan_to_num(values[-1].ravel())


def _tallest(curve, places, tops, near):
    return max(*curve[abs(POSITIONS - near) < 0.1], *tops[abs(places - near) < 0.1])


@pytest.mark.parametrize(("coins", "seed"), [(10_000, 0), (10_000, 1), (1000, 0), (1000, 1)])
def test_three_coins_stand_as_tall_as_they_weigh(coins, seed):
    app = open_page("coins", truth="three coins", coins=coins, seed=seed, rival="none")
    curve, _, stems, _ = scenes(app)[0]["panels"][0]["marks"][-4:]
    drawn = last_frame(curve, "y"), last_frame(stems, "x"), last_frame(stems, "y2")
    heights = [_tallest(*drawn, near) for near in (0.15, 0.5, 0.85)]
    assert heights == pytest.approx([0.3, 0.45, 0.25], abs=0.035)


@pytest.mark.parametrize("width", [0.04, 0.1])
def test_a_narrow_hill_is_a_hill_as_tall_as_its_weight(width):
    points = np.append(np.linspace(0.22, 0.22 + width, 60), 0.8)
    drawn = heights_of(points, np.append([0.01] * 60, 0.4))
    assert (drawn.places, drawn.weights) == (pytest.approx([0.8]), pytest.approx([0.4]))
    assert drawn.curve.max() == pytest.approx(0.6, rel=0.1)
    assert np.ptp(POSITIONS[drawn.curve > 0.25]) == pytest.approx(width, abs=0.015)


def test_a_spike_on_a_hill_has_its_own_weight():
    truth = coin_truth([(0.4, 0.2)], [(1, 1, 0.8)])
    drawn = heights_of(truth.points, truth.weights)
    assert drawn.weights == pytest.approx([0.2], abs=0.001)
    assert drawn.curve == pytest.approx(0.08, rel=0.05)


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
