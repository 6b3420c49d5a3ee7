"""`touch` with a `bonus`: the rule need not hold, and each copy that keeps it earns the bonus."""

from collections.abc import Iterator
from functools import partial
from numbers import Real

import numpy as np
from scipy import sparse

from tilewright.errors import InputError
from tilewright.puzzle.rules.rule import (
    Bounded,
    Laid,
    Linked,
    Reward,
    batches,
    whole_variables,
)
from tilewright.puzzle.rules.touch import Contacts, Touch


class Bonus(Touch):
    """Like a piece's cost, it plays no part under a goal that does not value it."""

    def read(self) -> None:
        super().read()
        bonus = self.table["bonus"]
        if not isinstance(bonus, Real) or isinstance(bonus, bool) or not abs(float(bonus)) <= 1e12:
            raise InputError(f"bonus is a number within ±10^12, not {bonus!r}")
        if self.goal == "max-value":
            self.reward = Reward(whole_variables("bonuses", 1, len(self.required)), float(bonus))

    def linked(self, pieces: np.ndarray) -> Linked | None:
        if self.reward is None:
            return None
        count = int(self.first[pieces].sum())
        variables = whole_variables("touches", count, 1), self.reward.times
        return Linked(variables, partial(_witness, count))

    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> Iterator[Bounded]:
        """A placement's variable is 1 exactly if it is used, and so is one that lies against it."""
        if self.reward is None:
            return
        contacts = Contacts(self.surface, covers, self.first[pieces], self.second[pieces])
        used, count = contacts.own, len(contacts.most)
        touches = sparse.eye_array(count, count + 1, dtype=np.int64, format="csr")
        yield Bounded(used, lo=0, own=-touches)
        for batch in batches(contacts.most):
            yield Bounded(contacts.against(batch), lo=0, own=-touches[batch])
        # A piece has at most one neighbour for each cell beside it.
        rims = sparse.diags_array(contacts.rims, dtype=np.int64)
        rim_if_used, rim_if_touching = (sparse.csr_array(rims @ each) for each in (used, touches))
        for batch in batches(contacts.most):
            matrix = contacts.against(batch) + rim_if_used[batch]
            yield Bounded(matrix, hi=contacts.rims[batch], own=-rim_if_touching[batch])
        total = np.r_[np.ones(count, dtype=np.int64), -1]
        yield Bounded(sparse.csr_array((1, len(pieces))), 0, 0, own=total[None])

    def estimate(self, covers: sparse.csr_array, pieces: np.ndarray) -> float:
        return 2 * super().estimate(covers, pieces) if self.reward else 0

    def breach(self, laid: Laid) -> str | None:
        return None

    def times_earned(self, laid: Laid) -> int:
        return int(self.first[laid.pieces].sum() - self.lonely(laid).sum())


def _witness(count: int, sums: np.ndarray) -> np.ndarray:
    """The first rows say which placements are used, and the next how many lie against each."""
    touches = (sums[:, :count] > 0) & (sums[:, count : 2 * count] > 0)
    return np.column_stack([touches, touches.sum(axis=1)])
