"""The claims of docs/architecture.md that import-linter cannot hold."""

import ast
from pathlib import Path

import pytest

from tilewright.puzzle.protocol import AnyPuzzle, Tiling

SOURCE = Path(__file__).parents[1] / "src" / "tilewright"
TREES = {
    path.relative_to(SOURCE).as_posix(): ast.parse(path.read_text())
    for path in SOURCE.rglob("*.py")
}


def descendants(*roots):
    """The names of the classes in the source that derive from these, at any remove."""
    classes = [node for t in TREES.values() for node in ast.walk(t) if type(node) is ast.ClassDef]
    found = set(roots)
    for _ in classes:
        more = {c.name for c in classes if found & {ast.unparse(base) for base in c.bases}}
        if more <= found:
            break
        found |= more
    return found - set(roots)


def type_tests(tree):
    """The names that a module tests a value's class against."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("isinstance", "issubclass"):
            yield from (name.id for name in ast.walk(node.args[1]) if isinstance(name, ast.Name))
        elif isinstance(node, ast.MatchClass):
            yield ast.unparse(node.cls)


def test_no_code_asks_which_kind_of_puzzle_it_holds():
    kinds = descendants(AnyPuzzle.__name__, Tiling.__name__)
    assert {"EdgePuzzle", "ExactCover", "Layout"} <= kinds
    asking = []
    for name, tree in TREES.items():
        # A class may compare itself with another of its own kind.
        own = {node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}
        asking += [(name, kind) for kind in type_tests(tree) if kind in kinds - own]
    assert asking == []


@pytest.mark.parametrize("folder", ["model/", "formats/", "solvers/"])
def test_no_solver_reaches_the_puzzle_through_its_model(folder):
    reads = [
        f"{name}: {ast.unparse(node)}"
        for name, tree in TREES.items()
        if name.startswith(folder)
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and node.attr == "puzzle"
        and "model" in ast.unparse(node.value)
    ]
    assert reads == []
