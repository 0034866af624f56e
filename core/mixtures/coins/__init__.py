"""Mixtures of coins, learned from a few tosses of each."""

from .learn import CoinFit, learn_coins
from .snapshots import toss_coins
from .truths import coin_truth

__all__ = ["CoinFit", "coin_truth", "learn_coins", "toss_coins"]
