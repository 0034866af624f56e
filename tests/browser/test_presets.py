import pytest
from browsing import SCREEN, visit
from driving import PRESETS


@pytest.mark.parametrize(("name", "preset"), PRESETS)
def test_a_preset_draws_above_the_fold_with_no_network(warm_tab, address, name, preset):
    tab = warm_tab
    visit(tab, address, name, **preset.settings)
    assert tab.locator("[data-testid=stException], [data-testid=stAlertContentError]").count() == 0
    assert tab.locator(".answer").first.inner_text()
    assert tab.locator(".js-plotly-plot .main-svg").count() > 0
    assert (
        tab.locator(".marks path[d], .js-plotly-plot .js-line, .js-plotly-plot image").count() > 0
    )
    box = tab.locator(".hedgerow-player").first.bounding_box()
    assert box["y"] + box["height"] <= SCREEN["height"]
