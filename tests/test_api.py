"""Every public name is explained, with each of its parameters and an example that runs."""

import dataclasses
import doctest
import inspect
import re

import pytest

import tilewright as tw
from tilewright.solvers.contract import Settings
from tilewright.tasks.solve.keywords import Keywords

PUBLIC = {name: getattr(tw, name) for name in tw.__all__}
STATED = ("Puzzle", "Piece", "EdgePuzzle", "Tile", "Result", "Relaxation", "Placement")
"""The classes whose every field a user gives or reads."""


def public_methods(thing):
    members = inspect.getmembers(thing, inspect.isfunction) if inspect.isclass(thing) else []
    return [method for name, method in members if not name.startswith("_")]


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_explains_each_of_its_parameters(name):
    thing = PUBLIC[name]
    explained = inspect.getdoc(thing)
    assert ">>>" in explained
    if inspect.isfunction(thing) or name in STATED:
        for parameter in inspect.signature(thing).parameters:
            assert re.search(rf"(?m)^ +\**{parameter}: |Also `{parameter}`", explained), parameter


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_names_examples_give_what_they_show(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for thing in PUBLIC[name], *public_methods(PUBLIC[name]):
        examples = doctest.DocTestParser().get_doctest(
            thing.__doc__ or "", {"tw": tw}, thing.__qualname__, None, None
        )
        assert not runner.run(examples).failed


def test_the_keywords_that_editors_see_are_those_that_are_taken():
    assert set(Keywords.__annotations__) == {field.name for field in dataclasses.fields(Settings)}
