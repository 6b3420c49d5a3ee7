"""What a comparison runs on: its puzzles, each perhaps in several variants."""

import os
import pickle
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tilewright.errors import InputError, printable, quoted
from tilewright.inputs import note_input, origins
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.piece import distinct_names
from tilewright.tasks.catalogue.script import spelled
from tilewright.tasks.catalogue.sources import Source, resolve
from tilewright.tasks.catalogue.sweep import Grid, Point, Sweep, grid_of, points

Puzzles = Source | Sequence[Source] | Mapping[str, Source | Mapping[str, Source]]


class Instance(NamedTuple):
    puzzle: str
    """Names its row of the summary."""
    variant: str
    """Is added to the name of each solver's column; empty if there are no variants."""
    parameters: Mapping[str, object]
    """The swept ones."""
    pickled: bytes
    """It is read once, so that every run builds the same model."""


class _Wanted(NamedTuple):
    name: str | None
    """None for the puzzle's own."""
    variant: str
    source: Source | Point


def instances(
    puzzles: Puzzles,
    sweep: Sweep | None,
    versus: str | None,
    *,
    task: str,
    goal: str | None,
    seed: int,
) -> list[Instance]:
    grid = grid_of(sweep)
    if versus is not None and "=" in versus:  # short for a sweep of its own
        grid = grid_of({**grid, **_new_to(grid, grid_of(versus))})
        versus = versus.partition("=")[0]
    wanted = list(_listed(puzzles))
    if not wanted:
        raise InputError("name at least one puzzle to compare solvers on")
    if grid or versus is not None:
        wanted = [swept for each in wanted for swept in _swept(each, grid, versus)]
    return _told_apart([_read(each, task, goal, seed) for each in wanted])


def _new_to(grid: Grid, more: Grid) -> Grid:
    for name in more:
        if name in grid:
            raise InputError(f"{quoted(name)} is swept already; give versus only its name")
    return more


def _listed(puzzles: Any) -> Iterator[_Wanted]:
    if isinstance(puzzles, Mapping):
        for name, given in puzzles.items():
            variants = given if isinstance(given, Mapping) else {"": given}
            for variant, source in variants.items():
                yield _Wanted(str(name), str(variant), source)
    elif isinstance(puzzles, Sequence) and not isinstance(puzzles, str | os.PathLike):
        for source in puzzles:
            yield _Wanted(None, "", source)
    else:
        yield _Wanted(None, "", puzzles)


def _swept(wanted: _Wanted, grid: Grid, versus: str | None) -> Iterator[_Wanted]:
    assert not isinstance(wanted.source, Point)
    for point in points(wanted.source, grid):
        key, variant = None, wanted.variant
        if versus is not None:
            if variant:
                raise InputError("give either versus or a dict of variants, not both")
            if (key := point.key_of(versus.strip())) is None:
                raise InputError(
                    printable(f"{point.spec}: versus {versus} needs values, as in {versus}=A,B")
                )
            variant = _variant(key, point.parameters[key])
        name = point.name(without=key)
        if wanted.name is not None:
            shown = (f":{k}={spelled(value)}" for k, value in point.swept.items() if k != key)
            name = wanted.name + "".join(shown)
        yield _Wanted(name, variant, point)


def _variant(parameter: str, value: object) -> str:
    """A word speaks for itself, but a number or a truth value needs its parameter's name."""
    text = spelled(value).strip()
    is_word = text[:1].isalpha() and text.lower() not in ("true", "false")
    return text if is_word else f"{parameter}={text}"


def _read(wanted: _Wanted, task: str, goal: str | None, seed: int) -> Instance:
    source = wanted.source
    if isinstance(source, Point):
        found, parameters = source.load(goal, seed), source.swept
    else:
        found, parameters = resolve(source, goal, seed), {}
    for path in origins(found):
        note_input(path)
    if task == "count" and GOALS[found.goal].measure:
        raise InputError(f"{quoted(found.name)}: the goal {found.goal} has no count")
    name = printable(found.name if wanted.name is None else wanted.name)
    if not name.strip():
        raise InputError("a puzzle to compare needs a name that is not blank")
    return Instance(name, printable(wanted.variant), parameters, pickle.dumps(found))


def _told_apart(found: list[Instance]) -> list[Instance]:
    """Puzzles of one name and variant are numbered."""
    names = {}
    for variant in {each.variant for each in found}:
        alike = [each.puzzle for each in found if each.variant == variant]
        names[variant] = iter(distinct_names(alike))
    return [each._replace(puzzle=next(names[each.variant])) for each in found]
