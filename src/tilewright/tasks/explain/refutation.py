"""A DRAT proof that a model has no solution, written beside the CNF file that it refutes."""

import shutil
import tempfile
from pathlib import Path
from typing import Literal

from tilewright.errors import InputError, SolverFailed, SolverUnavailable, about, printable
from tilewright.files import require_writable, writing
from tilewright.formats import cnf
from tilewright.formats.clauses import Clauses
from tilewright.model.model import Model
from tilewright.solvers import registry
from tilewright.solvers.backends.sat import cadical, is_satisfiable
from tilewright.solvers.child import Child, Send
from tilewright.stopping import HEARTBEAT, StopToken
from tilewright.tasks.explain.explanation import is_drat


def require_possible(model: Model, path: Path) -> None:
    """Refuse now, and not after a long search, a proof that could not be written."""
    if not is_drat(path):
        raise InputError(f"{path}: the name of a DRAT proof must end in .drat")
    if advice := registry.missing("sat"):
        raise SolverUnavailable(f"{path}: a DRAT proof needs the solver sat; run: {advice}")
    with about(printable(model.name)):
        # Off the lattice, a search chooses the placements, and a proof would have to trust it.
        if model.geometry is not None and not model.on_lattice:
            raise InputError("a DRAT proof is only for puzzles on a lattice, and for exact covers")
        cnf.bits_of(model, "CNF")
    require_writable(path)
    require_writable(path.with_suffix(".cnf"))


def save(model: Model, path: Path, stop: StopToken) -> Literal["done", "time", "memory"]:
    """Have CaDiCaL refute the model. Neither file is touched unless it finishes."""
    bits = cnf.bits_of(model, "CNF")
    with about(printable(model.name)):
        clauses = Clauses(bits.programme)
    with tempfile.TemporaryDirectory() as folder, Child("CaDiCaL") as child:
        draft = Path(folder) / "proof.drat"
        child.start(_refute, lambda: (clauses, draft))
        while not (messages := child.receive(min(HEARTBEAT, stop.seconds_left))):
            if stop.fired:
                return "time"
        if isinstance(messages[0], MemoryError):
            return "memory"
        if isinstance(messages[0], Exception):
            raise messages[0]
        with writing(path) as proof, writing(path.with_suffix(".cnf")) as formula:
            formula.writelines(f"{line}\n".encode() for line in cnf.text(model, bits, clauses))
            with draft.open("rb") as steps:
                shutil.copyfileobj(steps, proof)
    return "done"


def _refute(send: Send, clauses: Clauses, draft: Path) -> None:
    """The child's side."""
    solver = cadical(with_proof=True)
    solver.append_formula(clauses)
    if is_satisfiable(solver):
        raise SolverFailed("CaDiCaL found a solution, though another solver found none")
    steps = solver.get_proof()
    # Checkers want the empty clause last, even where the formula contradicts itself as it stands.
    steps = steps[: steps.index("0")] if "0" in steps else steps
    with draft.open("w", encoding="ascii", newline="\n") as file:
        file.writelines(f"{step}\n" for step in [*steps, "0"])
    send("done")
