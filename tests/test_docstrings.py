"""The examples in the source's docstrings."""

import doctest
import importlib
import inspect
import pkgutil
import re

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


@pytest.mark.parametrize("name", [*core.__all__, "show"])
def test_a_public_docstring_gives_its_parameters_its_result_and_an_example(name):
    public = getattr(viz if name == "show" else core, name)
    text = inspect.getdoc(public)
    assert ">>>" in text
    if inspect.isfunction(public) and inspect.signature(public).return_annotation is not None:
        assert "Returns\n" in text
    if public is not core.InputError:
        for parameter in inspect.signature(public).parameters:
            assert re.search(rf"\b{parameter}\b", text.partition("Parameters\n")[2]), parameter
