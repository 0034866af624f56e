import tracemalloc
from itertools import chain

import numpy as np
import pytest

from hedgerow.core import learn_coins
from hedgerow.core.mixtures.coins.banded import Kernel, blocks_by_octave
from hedgerow.core.mixtures.coins.snapshots import check_snapshots, to_bias


def coins(count, fewest, most):
    rng = np.random.default_rng(0)
    tosses = np.exp(rng.uniform(np.log(fewest), np.log(most), count)).astype(int)
    return rng.binomial(tosses, rng.beta(0.5, 2, count)), tosses


def test_the_bands_give_what_the_whole_kernel_does():
    data, rng = check_snapshots(*coins(400, 1, 10**6), None), np.random.default_rng(1)
    angles = np.append(rng.uniform(0, np.pi, 300), [0, np.pi])
    whole, rows = data.kernel(to_bias(angles)), rng.random(len(data.heads))
    banded = Kernel([*chain(*blocks_by_octave(data))], angles, len(rows))
    close = {"rtol": 1e-8, "atol": 1e-20}
    np.testing.assert_allclose(banded.by_row(angles), angles @ whole, **close)
    np.testing.assert_allclose(banded.by_angle(rows), whole @ rows, **close)
    np.testing.assert_allclose(banded.gram(rows), (whole * rows**2) @ whole.T, **close)


@pytest.mark.slow
def test_many_different_coins_take_little_memory_and_keep_their_certificate():
    heads, tosses = coins(8000, 200, 20_000)
    tracemalloc.start()
    fit = learn_coins(heads, tosses, method="npmle")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6  # The whole kernel alone is 75 MB.
    data = fit.data
    ratios = data.shares / (fit.weights @ data.kernel(fit.points))
    biases = to_bias(np.linspace(0, np.pi, 6000))
    steepest = max((data.kernel(part) @ ratios).max() for part in np.split(biases, 30))
    assert len(heads) * np.log(steepest) <= fit.gap + 1e-6 < 1e-3
