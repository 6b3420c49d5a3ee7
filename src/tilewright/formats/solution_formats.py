"""The solution files of Gurobi, CPLEX, SCIP, HiGHS and CBC, told apart by how they begin."""

import io
import json
import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple
from xml.etree import ElementTree

from tilewright.errors import InputError, quoted

NUMBER = r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf)"


class Listing(NamedTuple):
    """One solution as its file gives it."""

    values: list[tuple[str, str | float]]
    dense: bool
    """Whether the format names every variable, the zeros too."""
    objective: float | None = None
    """Given where nothing else would show that the last lines are lost."""
    has_rows: bool = False
    """Whether the constraints' sums may be listed among the values."""


def listings(text: str) -> Iterator[Listing]:
    """The solutions in a file's text, with their names in lower case."""
    text = text.lower()
    for opening, reader in READERS.items():
        if re.match(opening, text.lstrip()):
            return reader(text)
    if not text.strip():
        raise InputError("the file is empty")
    raise InputError(
        "it is not a saved tiling, nor a solution file of Gurobi, CPLEX, SCIP, HiGHS, CBC "
        "or a SAT solver"
    )


def _cut_off(sign: str) -> InputError:
    return InputError(f"the file is cut off or damaged: {sign}")


def _no_solution(status: str = "") -> InputError:
    return InputError("the file reports no solution" + f" ({quoted(status[:80])})" * bool(status))


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, numbered, with single spaces."""
    for number, line in enumerate(io.StringIO(text), 1):
        if words := line.split():
            yield number, " ".join(words)


def _value(pattern: str, number: int, line: str) -> tuple[str, str | float]:
    if match := re.fullmatch(pattern, line):
        return match["name"], match["value"]
    raise _cut_off(f"line {number}, {quoted(line[:60])}, is not a whole line of values")


def _stated_objective(line: str) -> float | None:
    match = re.search(rf"objective value:? ({NUMBER})$", line)
    return float(match[1]) if match else None


def _gurobi(text: str) -> Iterator[Listing]:
    """Without Gurobi's heading it may be a list typed by hand, which can leave out the zeros."""
    pattern = rf"(?P<name>\S+) (?P<value>{NUMBER})"
    values = [_value(pattern, number, line) for number, line in _lines(text) if line[0] != "#"]
    headed = re.search(r"^[ \t]*#[ \t]*(objective value|solution for model)", text, re.MULTILINE)
    yield Listing(values, dense=bool(headed) or not values)


def _gurobi_json(text: str) -> Iterator[Listing]:
    try:
        file = json.loads(text)
        info, variables = file["solutioninfo"], file.get("vars", [])
        if not int(info.get("solcount", len(variables))):
            raise _no_solution(f"Gurobi status {info.get('status')}")
        names = [str(variable["varname"]) for variable in variables]
        pools = [[v["x"], *v.get("poolnx", v.get("xn", []))] for v in variables]
        solutions = [list(map(float, values)) for values in zip(*pools, strict=True)]
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise _cut_off(f"its JSON breaks off at line {error.lineno}") from None
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError, RecursionError):
        raise InputError("it is JSON, but not a saved tiling or a Gurobi solution") from None
    for values in solutions or [[]]:
        yield Listing(list(zip(names, values, strict=True)), dense=False)


def _cplex(text: str) -> Iterator[Listing]:
    if "<!doctype" in text:  # where entities are declared, which can expand without limit
        raise InputError("it is XML with a DOCTYPE, which no CPLEX solution has")
    root = None
    try:
        for _, root in ElementTree.iterparse(io.StringIO(text.lstrip())):
            if root.tag == "cplexsolution":
                yield _cplex_solution(root)
                root.clear()
    except ElementTree.ParseError as error:
        raise _cut_off(f"its XML breaks off at line {error.position[0]}") from None
    if root is None or root.tag not in ("cplexsolution", "cplexsolutions"):
        raise InputError("it is XML, but not a CPLEX solution")


def _cplex_solution(solution: ElementTree.Element) -> Listing:
    header = next((element.attrib for element in solution.iter("header")), {})
    if re.search(
        "infeasible|no (integer )?solution", status := header.get("solutionstatusstring", "")
    ):
        raise _no_solution(status)
    variables = solution.iter("variable")
    values: list[tuple[str, str | float]] = [
        (v.get("name", ""), v.get("value", "")) for v in variables
    ]
    return Listing(values, dense=header.get("writelevel", "1") in ("0", "1", "2"))


def _scip(text: str) -> Iterator[Listing]:
    lines = list(_lines(text))
    status = lines.pop(0)[1].partition(": ")[2] if "solution status" in lines[0][1] else ""
    if lines and lines[0][1] == "no solution available":
        raise _no_solution(status)
    if not lines or (objective := _stated_objective(lines[0][1])) is None:
        raise _cut_off("it has no objective value")
    pattern = rf"(?P<name>\S+) (?P<value>{NUMBER})( \(obj: ?{NUMBER}\))"
    pattern += "" if "(" in text.partition("objective value")[2] else "?"
    yield Listing([_value(pattern, *line) for line in lines[1:]], False, objective)


def _scip_table(text: str) -> Iterator[Listing]:
    """What `write allsolutions` gives: a line of names, then a line for each solution."""
    rows = ((number, line.replace(" ", "").split(",")) for number, line in _lines(text))
    _, names = next(rows)
    if names[-1] != "objval":
        raise _cut_off("its line of names does not end in objval")
    for number, values in rows:
        if len(values) != len(names) or not values[-1]:
            raise _cut_off(f"line {number} is not a whole line of values")
        yield Listing(list(zip(names[1:-1], values[1:-1], strict=True)), dense=True)


def _highs(text: str) -> Iterator[Listing]:
    lines = list(_lines(text))
    words = [line for _, line in lines]
    if "none" in words[:4]:
        raise _no_solution(words[1])
    start = next((i for i, line in enumerate(words) if re.match(r"# columns -?\d", line)), None)
    if start is None:
        raise _cut_off("it ends before its columns")
    listed = takewhile(lambda line: line[1][0] != "#", lines[start + 1 :])
    values = [_value(rf"(?P<name>\S+) (?P<value>{NUMBER})( \d+)?", *line) for line in listed]
    stated = words[start].split()[2]
    if stated.lstrip("-") != str(len(values)):
        raise _cut_off(f"it has {len(values):,} values under {quoted(words[start][:40])}")
    dense = not stated.startswith("-") and bool(values)
    if dense and "# dual solution values" not in words:
        raise _cut_off("it ends before its dual solution values")
    yield Listing(values, dense)


def _highs_table(text: str) -> Iterator[Listing]:
    lines = list(_lines(text))
    status = next((line for _, line in lines if line.startswith("model status: ")), None)
    if status is None:
        raise _cut_off("it ends before its model status")
    if re.search(r"^objective value: -?inf", text, re.MULTILINE) or "infeasible" in status:
        raise _no_solution(status.partition(": ")[2])
    pattern = rf"\d+ ([a-z]+ )?\S+ \S+ (?P<value>{NUMBER})( {NUMBER})? [a-z]+ (?P<name>\S+)"
    listed = takewhile(lambda line: line[1] != "rows", lines[2:])
    yield Listing([_value(pattern, *line) for line in listed], dense=True)


def _cbc(text: str) -> Iterator[Listing]:
    (_, heading), *lines = _lines(text)
    status = heading.partition(" - objective value")[0]
    if not status.startswith(("optimal", "stopped")) or "no integer solution" in status:
        raise _no_solution(status)
    if (objective := _stated_objective(heading)) is None:
        raise _cut_off("it has no objective value")
    pattern = rf"(\*\* ?)?\d+ (?P<name>\S+) (?P<value>{NUMBER}) {NUMBER}"
    values = [_value(pattern, *line) for line in lines]
    yield Listing(values, False, objective, has_rows=True)


READERS: dict[str, Callable[[str], Iterator[Listing]]] = {
    r"\{": _gurobi_json,
    r"<": _cplex,
    r"model\s+status\b": _highs,
    r"columns\s+index\b": _highs_table,
    r"solution\s+status|objective\s+value|no\s+solution\s+available": _scip,
    r"#\s*,": _scip_table,
    r"(optimal|stopped|(integer\s+)?infeasible|unbounded|status\s+unknown)\b": _cbc,
    rf"#\s*(objective|solution|mip)|(#.*+\s++)*+[a-z]\S*+[ \t]+{NUMBER}[ \t]*(\n|$)": _gurobi,
}
