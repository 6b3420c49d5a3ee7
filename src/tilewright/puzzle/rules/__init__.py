"""Conditions on a tiling beyond covering. A rule is one file, and its class in `RULES`."""

from collections.abc import Mapping

from tilewright.errors import InputError, about, choose
from tilewright.puzzle.rules.apart import Apart
from tilewright.puzzle.rules.bonus import Bonus
from tilewright.puzzle.rules.border import OffBorder, OnBorder
from tilewright.puzzle.rules.connected import Connected
from tilewright.puzzle.rules.fault_free import FaultFree
from tilewright.puzzle.rules.longest_joint import LongestJoint
from tilewright.puzzle.rules.meet import Meet
from tilewright.puzzle.rules.rule import Rule, Setting
from tilewright.puzzle.rules.touch import Touch
from tilewright.puzzle.rules.zone import Zone

RULES = {
    kind.key: kind
    for kind in (Apart, Touch, OnBorder, OffBorder, Meet, FaultFree, LongestJoint, Connected, Zone)
}


def read_rule(given: object, setting: Setting) -> Rule:
    if not isinstance(given, Mapping):
        raise InputError('it must be a table of keys and values, such as {"meet": 3}')
    known = [*RULES, *(extra for kind in RULES.values() for extra in kind.extras)]
    table = {choose("key", key, known): value for key, value in given.items()}
    if len(keys := [key for key in table if key in RULES]) != 1:
        raise InputError(f"give exactly one of {', '.join(keys or RULES)}")
    kind = RULES[keys[0]]
    if stray := table.keys() - {kind.key, *kind.extras}:
        raise InputError(f"{min(stray)} does not go with {kind.key}")
    with about(kind.key):
        return (Bonus if "bonus" in table else kind)(table, setting)
