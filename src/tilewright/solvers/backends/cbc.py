"""The CBC program that PuLP bundles, given an LP file: PuLP's objects are too slow to build."""

import re
import subprocess
import tempfile
from collections import deque
from functools import cache, partial
from pathlib import Path

import numpy as np

from tilewright.errors import SolverUnavailable
from tilewright.formats import lp
from tilewright.model.programme import Programme
from tilewright.solvers.backends.cuts import list_by_cuts
from tilewright.solvers.backends.job import Job, run_backend
from tilewright.solvers.backends.job import refusal as refusal
from tilewright.solvers.backends.options import is_safe, wrong_value
from tilewright.solvers.child import crash, oom_kills
from tilewright.solvers.contract import Stop

TAKES_VARIABLES = True
# With `seconds`, time running out in preprocessing can be reported as infeasibility.
RESERVED = ("cutoff", "cuto", "increment", "inc", "direction", "seconds", "sec")
SAFE = """
    randomSeed randomCbcSeed threads strategy strongBranching trustPseudoCosts nodeStrategy
    presolve preprocess scaling cuts cutsOnOff *Cuts cutDepth heuristicsOnOff *Heuristic Diving*
    feasibilityPump passFeasibilityPump Rins Rens Dins combineSolutions proximitySearch
    maxNodes maxSolutions allowableGap ratioGap logLevel slogLevel
"""
BOUND = re.compile(r"(?:best possible|Continuous objective value is) (-?[\d.]+(?:e[-+]\d+)?)")
NODES = re.compile(r"^(?:Cbc0010I After|Cbc0001I Search completed .* and|Enumerated nodes:) +(\d+)")


def version() -> str:
    return _reply().split("Version:")[1].split()[0]


def _solve(job: Job) -> Stop:
    settings = _settings(job)
    if job.programme.costs is None:
        return list_by_cuts(job, partial(_find, job, settings))
    # CBC tells nothing until it stops, and is deaf to Ctrl-C in its longest steps. So a first
    # solution is brought to safety before the run that looks for the best.
    programme = job.programme.minimising()
    for stage in ["-maxSolutions", "1"], []:
        solution, verdict = _cbc(job, programme, settings + stage)
        if solution is not None:
            job.found(solution)
        if solution is None or verdict.startswith("Optimal") or "ctrl-c" in verdict:
            break
    return _stop(verdict)


def _find(job: Job, settings: list[str], programme: Programme) -> np.ndarray | Stop:
    solution, verdict = _cbc(job, programme, settings)
    return _stop(verdict) if solution is None else solution


def _stop(verdict: str) -> Stop:
    if verdict.startswith(("Optimal", "Infeasible", "Integer infeasible")):
        return "done"
    if verdict.startswith("Stopped"):
        return "time" if "time" in verdict else "limit"
    raise RuntimeError(f"CBC ended with the status {verdict}")


def _settings(job: Job) -> list[str]:
    settings = ["-ratioGap", "0", "-timeMode", "elapsed"]
    if job.seed:  # CBC takes 0 to mean the time of day
        settings += ["-randomSeed", str(job.seed), "-randomCbcSeed", str(job.seed)]
    if job.request.workers > 1:
        settings += ["-threads", str(min(job.request.workers, 99))]  # 100 and up are modes
    known = _option_names() if job.request.options else {}
    short_names = [short for short, name in known.items() if is_safe(name, SAFE)]
    for key, text in job.options("CBC", known, RESERVED, SAFE + " ".join(short_names)).items():
        # CBC carries on after a wrong option, so each is tried alone first.
        if not re.fullmatch(r"[\w.+-]+", text) or "changed from" not in _reply(f"-{key}", text):
            raise wrong_value(key, text)
        settings += [f"-{key}", text]
    return settings


def _option_names() -> dict[str, str]:
    """Each name with its full form. CBC lists an option as `ratio(Gap)`, and takes `ratio` too."""
    listing = _reply("-allCommands", "all", "-?").partition("Commands are:")[2]
    words = re.findall(r"^ .*", listing.partition("Actions or string")[0], re.MULTILINE)
    pairs = re.findall(r"(\w+)(?:\((\w+)\))?", " ".join(words))
    return {name: start + rest for start, rest in pairs for name in (start + rest, start)}


def _cbc(job: Job, programme: Programme, settings: list[str]) -> tuple[np.ndarray | None, str]:
    """One run: its solution if it has one, and its verdict."""
    folder = Path(tempfile.gettempdir())
    answer = folder / "model.sol"
    answer.unlink(missing_ok=True)
    lp.save(programme, folder / "model.lp")
    if job.start:
        (folder / "start.sol").write_text("".join(f"{j} x{j} 1\n" for j in job.start))
        settings = [*settings, "-mipstart", "start.sol"]
    command = [_program(), "model.lp", *settings, "-solve", "-solution", answer.name]
    last_lines: deque[str] = deque(maxlen=5)
    kills = oom_kills()
    job.loaded()
    job.meter.searched(0)
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as cbc:
        for line in cbc.stdout or ():
            print(line, end="")
            last_lines.append(line)
            if match := NODES.search(line):
                job.meter.searched(int(match[1]), ended=line.startswith("Enumerated"))
            if match := BOUND.search(line):
                bound = float(match[1])
                # It is printed to six figures.
                job.bounded(-bound if job.programme.maximise else bound, error=1e-5 * abs(bound))
    if cbc.returncode or not answer.exists():  # it exits with 0 when it cannot read the model
        raise crash("CBC", cbc.returncode, list(last_lines), kills)
    heading, _, listing = answer.read_text().partition("\n")
    verdict, _, objective = heading.partition(" - objective value")
    if not verdict.startswith(("Optimal", "Stopped")) or "no integer solution" in verdict:
        return None, verdict
    values = np.zeros(programme.variables)
    for j, value in re.findall(r" x(\d+) +(\S+)", listing):
        values[int(j)] = float(value)
    if verdict == "Optimal":
        job.bounded(-float(objective) if job.programme.maximise else float(objective))
    # Stopped in mid-LP, CBC writes whatever values it has.
    stray = verdict.startswith("Stopped") and not programme.admits(values)
    return None if stray else values, verdict


def _reply(*arguments: str) -> str:
    command = [_program(), *arguments, "-quit"]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout


@cache
def _program() -> str:
    from pulp import PULP_CBC_CMD

    program = str(PULP_CBC_CMD.pulp_cbc_path)
    try:  # on Apple Silicon, PuLP has only a program for Intel
        subprocess.run(
            [program, "-quit"], stdin=subprocess.DEVNULL, capture_output=True, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        raise SolverUnavailable(
            "PuLP's CBC does not run on this machine; choose another solver"
        ) from None
    return program


run = partial(run_backend, "CBC", _solve, late=True)
