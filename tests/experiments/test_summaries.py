import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hedgerow.core import InputError, sweep_means, sweep_slope


def power_law(rng, seeds=5):
    """loss = c / √rows, with noise that the settings of one seed partly share."""
    table = pd.MultiIndex.from_product(
        [[10, 100, 1000], [1, 50], range(seeds)], names=["rows", "c", "seed"]
    ).to_frame(index=False)
    noise = rng.normal(0, 0.3, seeds)[table["seed"]] + rng.normal(0, 0.1, len(table))
    return table.assign(loss=table["c"] * table["rows"] ** -0.5 * np.exp(noise), error="")


def test_intervals_are_students():
    results = power_law(np.random.default_rng(0)).drop([0, 7])
    results.loc[12, "loss"] = np.nan
    for row in sweep_means(results, "loss").itertuples():
        values = results.query(f"rows == {row.rows} and c == {row.c}")["loss"].dropna()
        interval = stats.ttest_1samp(values, 0).confidence_interval()
        assert (row.mean, row.low, row.high) == pytest.approx((values.mean(), *interval))
        assert row.seeds == len(values)


def test_a_slope_is_least_squares_with_a_level_for_each_curve():
    results = power_law(np.random.default_rng(1)).query("rows < 1000 or c == 1")
    means = results.groupby(["rows", "c"], as_index=False)["loss"].mean()
    design = np.column_stack([np.log(means["rows"]), means["c"] == 1, means["c"] == 50])
    expected = np.linalg.lstsq(design, np.log(means["loss"]))[0][0]
    saved = pd.read_csv(io.StringIO(results.to_csv(index=False)))
    assert sweep_slope(saved, "rows", "loss").value == pytest.approx(expected)


@pytest.mark.slow
def test_the_slopes_interval_covers_the_truth_as_often_as_it_says():
    rng = np.random.default_rng(2)
    slopes = [sweep_slope(power_law(rng), "rows", "loss") for _ in range(300)]
    covered = [abs(each.value + 0.5) < stats.t.ppf(0.975, 4) * each.error for each in slopes]
    assert 0.91 < np.mean(covered) < 0.99


def test_one_seed_and_infinite_losses_have_no_interval():
    results = pd.DataFrame({"x": [1, 2, 2], "seed": [0, 0, 1], "loss": [3, 1, np.inf]})
    means = sweep_means(results, "loss")
    assert means["mean"].tolist() == [3, np.inf]
    assert means[["low", "high"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("x", "loss", "measure", "message"),
    [
        ([0, 1], [1, 1], "loss", "positive numbers"),
        (["a", "b"], [1, 1], "loss", "positive numbers"),
        ([1, 2], [1, np.nan], "loss", "two values"),
        ([1, 2], [1, -1], "loss", "above 0"),
        ([1, 2], [1, 1], "kl", "Use one of loss"),
    ],
)
def test_a_slope_that_does_not_exist_is_refused(x, loss, measure, message):
    with pytest.raises(InputError, match=message):
        sweep_slope(pd.DataFrame({"x": x, "seed": 0, "loss": loss}), "x", measure)
