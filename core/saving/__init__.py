"""Fitted models as files, with no pickle. docs/api.md describes the format."""

from .files import load, save

__all__ = ["load", "save"]
