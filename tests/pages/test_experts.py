import base64

import numpy as np
import pandas as pd
import pytest
from driving import answer, open_page, problems, scenes

from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.experiments.learners.experts import ExpertSettings
from hedgerow.ui.shell.links import presets_of
from hedgerow.viz.experts.picture import experts_picture
from hedgerow.viz.experts.study import experts_study
from hedgerow.viz.payload import scene_json

LEMMA = "From regret to KL"


def preset(name):
    (found,) = [each for each in presets_of("experts") if each.name == name]
    return open_page("experts", **found.settings)


def test_the_bars_balance_at_the_prediction():
    app = open_page("experts")
    bars = scenes(app)[0]["panels"][0]["marks"][0]["channels"]["y2"]
    weights = np.frombuffer(base64.b64decode(bars["bytes"]), "<f4").reshape(-1, 19)
    np.testing.assert_allclose(weights[0], 1 / 19, rtol=1e-6)
    assert f"“heads” a chance of {weights[-1] @ np.arange(1, 20) / 20:.3f}" in answer(app)


def test_without_clipping_a_pick_is_ruined():
    app = preset("No clipping")
    assert "RWM's picks' is infinite" in answer(app)
    assert any("had ruled out" in caption for caption in scenes(app)[0]["captions"])


def test_the_leader_passes_rwms_bound():
    run = experts_study(ExpertSettings(stream="adversary", rounds=100, steps=5)).run
    assert run.leader_regret[-1] > run.rwm_bound[-1] > run.rwm_regret[-1]
    assert f"the leader's {run.leader_regret[-1]:.2f}" in answer(preset("Against the leader"))


@pytest.mark.parametrize(
    "settings",
    [
        {"bias": 1.0, "floor": 0, "view": LEMMA},
        {"bias": 0.0, "eta": 3.0, "view": LEMMA, "algorithm": "rwm"},
        {"steps": 4, "floor": 2, "view": LEMMA},
        {"states": 3, "a": 0.99, "b": 0.01, "stream": "switching", "view": LEMMA},
        {"states": 3, "steps": 6, "floor": 2},
        {"states": 3, "steps": 30, "floor": 0, "rounds": 2000, "stream": "adversary"},
        {"data": "example", "example": "titanic", "column": "Class", "view": LEMMA},
    ],
    ids=str,
)
def test_extreme_settings_draw_a_light_scene(settings):
    app = open_page("experts", **settings)
    assert problems(app) == []
    assert "nan" not in answer(app)
    assert len(app.get("bidi_component")[0].proto.json) < 600_000


def test_too_much_clipping_is_explained():
    (message,) = problems(open_page("experts", states=3, steps=5, floor=2))
    assert "Clip less" in message


def test_the_lemma_view_reports_means_and_crossings():
    text = " ".join(each.value for each in open_page("experts", view=LEMMA).markdown)
    assert "under the lemma" in text
    assert "of single runs cross it" in text


@pytest.mark.parametrize(
    ("cells", "states"),
    [
        (["same"], ("same", "(all others)")),
        (["<b>x</b>", "</script>", "<b>x</b>"], ("</script>", "<b>x</b>")),
        (list("abcdbbd"), ("b", "d", "(all others)")),
    ],
)
def test_any_column_plays(cells, states):
    data = Dataset(pd.DataFrame({0: cells}), digest=repr(cells))
    study = experts_study(ExpertSettings(data=data, shuffle=False))
    picture = experts_picture(study)
    assert study.names == states
    assert f"gives “{states[study.shown_state]}”" in picture.answer
    assert "<" not in scene_json(picture.scene)
    assert picture.numbers()["outcome"].replace(states[-1], None).dropna().isin(cells).all()
    assert len(picture.numbers()) == len(cells)


def test_an_unclipped_run_that_survives_quotes_the_curve_on_screen():
    app = open_page("experts", floor=0, bias=0.5, seed=1)
    (curve,) = [t for t in scenes(app)[0]["panels"][3]["figure"]["data"] if "RWM" in t["name"]]
    assert curve["x"][-1] == 100
    assert f"RWM's picks' is {curve['y'][-1]:.2f}".replace("-", "−") in answer(app)


def test_the_download_keeps_long_names_whole_and_apart():
    names = [
        f"Somewhat {word} with the proposed change" for word in ("agree wholly", "agree partly")
    ]
    data = Dataset(pd.DataFrame({"answer": names * 10}), digest="long names")
    study = experts_study(ExpertSettings(data=data, shuffle=False))
    assert experts_picture(study).numbers()["outcome"].tolist() == names * 10
    assert len(set(study.states)) == 2
