"""The scheduler's account of the candidates that are running, and of whose turn it is."""

from tilewright.solvers.cores import Cores
from tilewright.solvers.entrant import Entrant, Inbox
from tilewright.stopping import Stopwatch, process_seconds

SHORTEST_TURN, LONGEST_TURN = 0.1, 2.0
"""In seconds. Turns grow with the run, since each change leaves cores idle for a moment."""
CLEARLY = 0.75
"""A forecast must be this much of the favourite's for its candidate to take over."""
HEDGE = 1 / 16
"""The most that is left of a candidate's share when another is forecast to be quicker."""


class Turns:
    def __init__(self, workers: int) -> None:
        self.running: list[Entrant] = []
        self.clock = 0.0
        """For how long candidates have been solving. Loading and compiling do not count."""
        self.favourite: Entrant | None = None
        """The candidate that is forecast to finish first."""
        self._workers, self._cores = workers, Cores(workers)
        self._watch, self._turn = Stopwatch(), Stopwatch()
        self._processor = process_seconds()
        self._level = 0.0
        """The `used` with which a candidate joins, so that it is neither ahead nor behind."""

    def start(self, entrant: Entrant, inbox: Inbox) -> None:
        entrant.used = self._level
        entrant.start(self._cores, inbox)
        self.running.append(entrant)
        self.next_turn()

    def remove(self, *entrants: Entrant) -> None:
        left = [entrant for entrant in self.running if entrant not in entrants]
        if len(left) < len(self.running):
            self.running = left
            self.next_turn()

    def forecasts(self) -> dict[Entrant, float]:
        return {each: each.progress.forecast for each in self.running if each.progress.forecast}

    def choose_favourite(self) -> bool:
        """Returns whether there is a new one."""
        forecasts = self.forecasts()
        if not forecasts:
            self.favourite = None
            return False
        quickest = min(forecasts, key=forecasts.__getitem__)
        if (
            self.favourite in forecasts
            and forecasts[quickest] >= CLEARLY * forecasts[self.favourite]
        ):
            return False
        self.favourite = quickest
        return True

    def tick(self) -> None:
        """Charge each candidate for its cores, and end the turn if it is time."""
        seconds, processor = self.lap()
        if any(entrant.loaded for entrant in self.running):
            # A busy machine should not make a short search look long, and bring in its rivals.
            # Only a candidate that takes any number of cores is sure to work in this process.
            are_here = all(entrant.offer.workers is None for entrant in self.running)
            self.clock += min(seconds, processor) if are_here else seconds
        for entrant in self.running:
            entrant.used += seconds * entrant.allowance.held / self._share(entrant)
        if self._turn.seconds > min(LONGEST_TURN, max(SHORTEST_TURN, self.clock / 16)):
            self.next_turn()

    def lap(self) -> tuple[float, float]:
        """The seconds since the last lap, and this process's processor time in them."""
        before, self._processor = self._processor, process_seconds()
        return self._watch.lap(), self._processor - before

    def next_turn(self) -> None:
        """Those that have had least come first, and each takes the cores that it can use."""
        left = self._workers
        newest_first = reversed(self.running)  # so that a newcomer wins a tie
        for entrant in sorted(newest_first, key=lambda each: each.used):
            allowance = entrant.allowance
            allowance.allowed = min(left, entrant.most_workers) if left >= allowance.least else 0
            allowance.has_rivals = len(self.running) > 1
            left -= allowance.allowed
            if allowance.allowed:
                self._level = entrant.used
        self._turn.lap()
        self._cores.announce()

    def _share(self, entrant: Entrant) -> float:
        """A slower candidate's share dwindles, so that it costs a long run next to nothing."""
        if entrant.progress.forecast and self.favourite not in (None, entrant):
            return entrant.offer.share * min(HEDGE, 1 / max(1.0, self.clock))
        return entrant.offer.share
