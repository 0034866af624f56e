import io

import numpy as np
import pandas as pd

from hedgerow.core import inspect_file, learn_network, split_rows
from hedgerow.core.words import listing


def test_both_parts_of_a_plain_frame_with_a_rare_state_can_be_scored():
    table = pd.DataFrame({"a": ["x", "y"] * 9 + ["x", "rare"], "b": [0, 1] * 10})
    table.index = [f"row {i}" for i in range(20)]
    for seed in range(12):
        train, test = split_rows(table, seed=seed)
        assert np.isfinite(learn_network(train).log_prob(test)).all()
        assert pd.concat([train, test]).loc[table.index].values.tolist() == table.values.tolist()


def test_both_parts_have_the_bins_that_the_review_shows():
    heights = np.random.default_rng(0).normal(17, 3, 300).round(2)
    reading = inspect_file(io.BytesIO("\n".join(["height", *map(str, heights)]).encode()))
    for part in split_rows(reading.data):
        assert listing(part["height"].cat.categories) in reading.columns["height"]
