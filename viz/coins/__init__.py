"""Mixtures of coins."""
