"""A settings class for each learner. Every module here is loaded, so a new one needs no listing."""

import importlib
import pkgutil

from ..settings import LEARNERS

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["LEARNERS"]
