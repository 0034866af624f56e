"""Mixtures of topics."""
