"""Mixtures of coins, learned from a few tosses of each."""

from .band import confidence_band
from .credible import credible_band
from .diagnostics import goodness_of_fit
from .intervals import posterior_bias
from .learn import learn_coins
from .snapshots import toss_coins
from .truths import coin_truth

__all__ = [
    "coin_truth",
    "confidence_band",
    "credible_band",
    "goodness_of_fit",
    "learn_coins",
    "posterior_bias",
    "toss_coins",
]
