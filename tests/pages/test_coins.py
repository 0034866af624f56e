import base64
import io

import numpy as np
import pandas as pd
import pytest
from driving import answer, notes, open_page, printed_by, problems, scenes, upload

from benchmarks import rates
from hedgerow.core import coin_truth, learn_coins, posterior_bias, toss_coins, transport_distance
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
    marks = scenes(app)[0]["panels"][0]["marks"]
    curve, _, stems, _ = [mark for mark in marks if not mark["live"]][-4:]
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


def coins_file(heads, tosses):
    names = [f"<b>Müller & Söhne</b> no. {number}" for number in range(len(heads))]
    return pd.DataFrame({"maker": names, "heads": heads, "tosses": tosses}).to_csv(index=False)


def uploaded(heads, tosses, **settings):
    app = upload(open_page("coins", data="upload", **settings), coins_file(heads, tosses), "coins")
    assert problems(app) == []
    return app


@pytest.mark.slow
def test_one_coin_or_identical_coins_have_a_single_bias_and_no_empty_claims():
    assert answer(uploaded([3], [10])).endswith(
        "Auto finds a single bias, 0.3. These are too few coins to bound the distance to the truth."
    )
    assert answer(uploaded([30] * 5, [100] * 5)).endswith(
        "a single bias, 0.3. With 95% confidence, the truth is within 0.2."
    )


def ranked_names(app):
    return scenes(app)[1]["panels"][1]["figure"]["layout"]["yaxis"]["ticktext"]


def test_each_coin_has_the_users_rows_and_can_be_searched():
    heads = np.random.default_rng(0).binomial(20, np.linspace(0.2, 0.6, 300))
    app = uploaded(heads, 20, view="Each coin", above="50%")
    table = app.dataframe[0].value
    assert table["maker"].tolist() == pd.read_csv(io.StringIO(coins_file(heads, 20))).maker.tolist()
    expected = posterior_bias(learn_coins(heads, 20), heads, 20, above=0.5)
    np.testing.assert_allclose(table[["mean", "P(bias > 0.5)"]], expected[["mean", "p_above"]])
    assert ranked_names(app)[0].endswith(f"no. {heads.argmax()}")

    app.text_input(key="coins:find").set_value("</B> NO. 299").run()
    assert len(app.dataframe[0].value) == len(ranked_names(app)) == 1
    app.text_input(key="coins:find").set_value("(nobody").run()
    assert "No name holds" in app.info[-1].value
    app.text_input(key="coins:above").set_value("30").run()
    assert "is no bias" in problems(app)[0]


@pytest.mark.parametrize("seed", range(4))
def test_a_fifth_of_the_coins_is_held_out_and_the_code_gives_their_loss(seed, tmp_path):
    link = {"data": "example", "example": "batting_1970", "holdout": True, "seed": seed}
    app = open_page("coins", **link, view="Show the code")
    assert "with 3 coins held out. From 15 coins" in answer(app)
    loss = answer(app).split("Held-out loss: ")[1].split()[0].rstrip(".")
    assert loss in printed_by(app.code[0].value, tmp_path).split()


def test_one_toss_a_coin_shows_no_spread():
    app = uploaded([1] * 60 + [0] * 140, 1)
    assert "finds a mean bias of 0.3" in answer(app)
    assert "goodness" not in answer(app)
    assert "only the mean" in notes(app)


def test_a_bound_past_every_rate_is_not_given():
    assert "within" not in answer(uploaded(np.random.default_rng(0).poisson(2, 100), 100_000))


def test_shrunk_batting_averages_predict_the_season_better():
    app = open_page("coins", data="example", example="batting_1970", view="Each coin")
    table = app.dataframe[0].value
    raw, shrunk = (
        ((table[name] - table["rest of season"]) ** 2).sum() for name in ("rate", "mean")
    )
    assert shrunk < 0.35 * raw
    assert any(
        f"{shrunk / raw:.0%} of the squared" in text.value.replace("\\", "")
        for text in app.markdown
    )
    assert ranked_names(app)[0] == "1. Roberto Clemente"
    legend = [trace["name"] for trace in scenes(app)[0]["panels"][1]["figure"]["data"]]
    assert {"95% guaranteed", "95% credible"} <= set(legend)


def test_the_axes_follow_rare_rates():
    def bias_axis(truth):
        app = uploaded(*rates.Case("", truth, 500, 10_000).draw(0)[:2])
        return scenes(app)[0]["panels"][0]["figure"]["layout"]["xaxis"]

    narrow, wide = bias_axis(rates.log_normal(1e-3, 0.3)), bias_axis(rates.log_uniform(1e-5, 0.5))
    assert (narrow["type"], wide["type"]) == ("linear", "log")
    assert 0.002 < narrow["range"][1] < 0.005


def test_a_large_upload_says_what_it_leaves_out_and_what_depends_on_tosses():
    heads, tosses, _ = rates.RISING._replace(coins=10_000, tosses=(2, 10**5)).draw(0)
    app = uploaded(heads, tosses, view="All methods")
    assert "The NPMLE is left out" in notes(app)
    assert "depend on the number of tosses" in notes(app)


@pytest.mark.parametrize(
    ("heads", "tosses"),
    [([0, 0, 0], 3), ([7], 7), ([3, 0, 31 * 10**6], [100, 0, 10**9]), ([0, 1, 1, 0], 1)],
)
def test_the_least_uploads_draw(heads, tosses):
    assert len(uploaded(heads, tosses, view="Each coin").dataframe[0].value) == len(heads)
