"""What a backend's answer has cost: nodes and processor time. It also keeps the root's bound."""

from tilewright.solvers.child import Send
from tilewright.solvers.contract import Effort
from tilewright.stopping import HEARTBEAT, Stopwatch, process_seconds


class Meter:
    """One job may run its solver several times, and then the nodes add up."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._start = process_seconds(children=True)
        self._quiet = Stopwatch()
        self._nodes: int | None = None
        self._earlier_nodes = 0
        self._has_branched = False
        self._root_bound: float | None = None

    def start(self) -> None:
        self._start = process_seconds(children=True)

    def searched(self, nodes: float, *, ended: bool = False, at_root: bool | None = None) -> None:
        """Note the nodes of the present run, which may have `ended`.

        Solvers differ in whether they count the root, so by default it lasts up to node 1.
        """
        self._nodes = self._earlier_nodes + max(0, int(nodes))
        if ended:
            self._earlier_nodes = self._nodes
        if not (nodes <= 1 if at_root is None else at_root):
            self.leave_root()
        if self._quiet.seconds > HEARTBEAT:
            self.report()

    def leave_root(self) -> None:
        self._has_branched = True

    def bounded(self, bound: float) -> None:
        if not self._has_branched:
            self._root_bound = bound

    def report(self) -> None:
        self._quiet.lap()
        seconds = process_seconds(children=True) - self._start
        self._send(Effort(self._nodes, self._root_bound, seconds))
