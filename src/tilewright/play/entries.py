"""The catalogue as the page offers it: each entry's parameters, and what opens it again."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import shapely

from tilewright.errors import InputError, about, choose, quoted
from tilewright.play.game import Json
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.tasks.catalogue.script import Script, spelled
from tilewright.tasks.catalogue.sources import catalogue, load, puzzle_of

# Words and numbers only: a script may use a parameter in a file's name.
_VALUE = re.compile(r"(?:[\w ,-]|(?<=\d)\.(?=\d)){1,40}")

NO_GAMES = ("pallet", "panels")
"""Packings in real units, which the page does not play."""


class Opening(NamedTuple):
    puzzle: AnyPuzzle | PuzzleModel
    parameters: dict[str, str]
    """As they are typed. They give this very puzzle again, even if some were drawn by chance."""
    drawn: list[str]
    """The names of the parameters that the script chose."""
    choices: Json | None = None
    """The cells on which a click sets parameters, and a sentence that says so."""


class Entries:
    def __init__(self) -> None:
        self._entries = {name: each for name, each in catalogue().items() if name not in NO_GAMES}
        # Scripts are read once, here: reading one is not safe in several threads at a time.
        self._scripts = {
            name: Script(entry.path, name)
            for name, entry in self._entries.items()
            if entry.path.suffix == ".py"
        }
        self.menu = {
            name: {"about": entry.about, "parameters": _spelled(entry.parameters)}
            for name, entry in self._entries.items()
        }

    def parsed(self, address: str) -> tuple[str, dict[str, str]] | None:
        """The entry and the parameters that an address such as `tromino:n=4` names, if any."""
        name, *pairs = address.split(":")
        parameters = {key: value for key, _, value in (pair.partition("=") for pair in pairs)}
        if name in self._entries and all(map(_VALUE.fullmatch, parameters.values())):
            return name, parameters
        return None

    def known(self, name: str) -> str:
        return choose("puzzle", name, self._entries)

    def open(self, name: str, typed: Mapping[str, str], *, fresh: bool = False) -> Opening:
        """A `fresh` puzzle takes the parameters that were not typed from its script's `opening`."""
        name = self.known(name)
        with about(name):
            for key, value in typed.items():
                if not _VALUE.fullmatch(value):
                    raise InputError(f"parameter {key}: {quoted(value[:40])} is no word or number")
            if name not in self._scripts:
                return Opening(load(self._entries[name].path), {}, [])
            return self._run(self._scripts[name], typed, fresh)

    def _run(self, script: Script, typed: Mapping[str, str], fresh: bool) -> Opening:
        opening = script.call("opening") or {}
        values = script.defaults | (opening if fresh else {}) | script.values(typed)
        # One spelling for each puzzle, so that the browser finds the game that it kept of it.
        stated = {
            key: value
            for key, value in values.items()
            if key in opening or value != script.defaults[key]
        }
        found = script.puzzle(stated, None)
        # A script that leaves a parameter to chance puts what it drew into the puzzle's name.
        _, named = self.parsed(puzzle_of(found).name) or ("", {})
        drawn = {key: text for key, text in named.items() if values.get(key, "") is None}
        values |= script.values(drawn)
        parameters = _spelled({key: values[key] for key in values if key in stated or key in drawn})
        return Opening(found, parameters, list(drawn), _choices(script, values, puzzle_of(found)))


def _choices(script: Script, values: dict[str, object], puzzle: Any) -> Json | None:
    offered = script.call("choices", **values)
    if not offered or not offered[1]:
        return None
    advice, cells = offered
    centres = puzzle.frame.inward(shapely.MultiPoint([centre for centre, _, _ in cells]))
    places = (shapely.get_coordinates(centres) * (1, -1)).tolist()
    listed = []
    for place, (_, caption, sets) in zip(places, cells, strict=True):
        chosen = all(values[key] == value for key, value in sets.items())
        listed.append({"at": place, "caption": caption, "sets": _spelled(sets), "chosen": chosen})
    return {"advice": advice, "cells": listed}


def _spelled(values: Mapping[str, object]) -> dict[str, str]:
    return {key: "" if value is None else spelled(value) for key, value in values.items()}
