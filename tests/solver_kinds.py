"""The registry's solvers, sorted by what they say that they can do."""

import tilewright as tw
from tilewright.solvers import registry
from tilewright.solvers.contract import Request


def _doing(task, goal):
    model, named = tw.build("dominoes:width=2:height=2", goal), list(registry.SOLVERS)[1:]
    return [name for name in named if not registry.solver(name).refusal(model, Request(task=task))]


EXHAUSTIVE = _doing("list", "cover")
OPTIMISERS = [name for name in _doing("optimise", "max-area") if name in EXHAUSTIVE]
BACKENDS = [name for name in OPTIMISERS if "backends" in registry.SOLVERS[name].module]
