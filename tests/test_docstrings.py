"""The examples in the source's docstrings."""

import doctest
import importlib
import pkgutil

import pytest

from hedgerow import core, viz

MODULES = [
    found.name
    for package in (core, viz)
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
]


@pytest.mark.parametrize("name", MODULES)
def test_a_modules_examples_give_what_they_show(name):
    assert doctest.testmod(importlib.import_module(name)).failed == 0
