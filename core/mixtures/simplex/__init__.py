"""Mixtures on the simplex, learned from short documents: k topics, or any shape on a slice."""

from .generators import on_segment, random_slice, random_topics, sample_documents
from .slices import learn_slice
from .topics import learn_topics

__all__ = [
    "learn_slice",
    "learn_topics",
    "on_segment",
    "random_slice",
    "random_topics",
    "sample_documents",
]
