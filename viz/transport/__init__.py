"""Wasserstein distance, and how much of it tosses can see."""
