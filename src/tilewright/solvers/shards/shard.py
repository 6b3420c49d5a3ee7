"""A shard: a part of a search tree, named by the steps that lead to it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Fork(NamedTuple):
    """Branches not yet taken: the first `depth` steps of the shard's path, then one of `steps`."""

    depth: int
    steps: tuple[int, ...]
    share: float
    """The guessed share of the whole tree that lies under each."""


class Shard(NamedTuple):
    """The tree under `path`, then those of the forks, from the last (the deepest) to the first."""

    path: tuple[int, ...] = ()
    share: float = 1.0
    forks: tuple[Fork, ...] = ()

    @property
    def size(self) -> float:
        """The guessed share of the whole tree that the shard holds."""
        return self.share + sum(len(fork.steps) * fork.share for fork in self.forks)

    def after(self, stack: Iterable[tuple[Sequence[int], int]]) -> "Shard | None":
        """What is left when a search under `path` stops with this stack.

        Each level of the stack is a node's steps and how many of them were started.
        """
        path, share, forks = list(self.path), self.share, list(self.forks)
        for steps, started in stack:
            share /= max(1, len(steps))
            if started < len(steps):
                forks.append(Fork(len(path), tuple(map(int, steps[started:])), share))
            if started:
                path.append(int(steps[started - 1]))
        return _of_forks(path, forks)

    def halves(self, *, deep: bool = False) -> "tuple[Shard, ...]":
        """The same work in the same order, as two shards unless it has no fork.

        The cut is near the root, to share the work evenly. A `deep` cut is half way down, so
        that the second half begins soon after the first.
        """
        if not self.forks:
            return (self,)
        cut = len(self.forks) // 2 if deep else 0
        fork = self.forks[cut]
        kept = len(fork.steps) // 2
        early = (fork._replace(steps=fork.steps[:kept]),) if kept else ()
        late = _of_forks(self.path, [*self.forks[:cut], fork._replace(steps=fork.steps[kept:])])
        assert late is not None
        return self._replace(forks=early + self.forks[cut + 1 :]), late


def _of_forks(path: Sequence[int], forks: list[Fork]) -> Shard | None:
    if not forks:
        return None
    depth, steps, share = forks[-1]
    rest = [Fork(depth, steps[1:], share)] if len(steps) > 1 else []
    return Shard((*path[:depth], steps[0]), share, (*forks[:-1], *rest))
