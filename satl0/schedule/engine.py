"""What the schedule knows of an engine. The command line reads this, so it loads no NumPy."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from satl0.base import kernels
from satl0.proof.finding import gave_up
from satl0.runtime.loading import load
from satl0.runtime.turns import limited
from satl0.schedule.policy import BRIEF, FAVOURITE, Promise

if TYPE_CHECKING:
    from satl0.schedule.features import Features
    from satl0.schedule.task import Search, Task


class Engine(NamedTuple):
    """`home` is the function from a Task to a Search, or where to import it from.

    That function is a generator, as `runtime/turns.py` describes, and returns a Finding. Without a
    `proof`, and unless it is `exhaustive`, it must give up where it finds no model.

    `promise` says what it expects of a formula, or None if it doesn't apply. A `general` engine
    applies to all, so it starts before the formula's features are worked out. An engine that
    `takes_bounds` gets the formula with bounds in place of its cardinality encodings.

    `proof` is the kind of proof that backs its UNSAT. An `exhaustive` engine tries everything, so
    its UNSAT needs only a second opinion. `lister` is the home of its function that yields all
    models, and `kernels` are the compiled modules that it can't do without. The two sentences tell
    a user how it came to a model, or to UNSAT.
    """

    name: str
    home: "str | Callable[[Task], Search]"
    promise: "Callable[[Features], Promise | None]" = lambda _: BRIEF
    general: bool = False
    takes_bounds: bool = True
    proof: str | None = None
    exhaustive: bool = False
    lister: str | None = None
    kernels: tuple[str, ...] = ()
    how_it_solves: str | None = None
    how_it_refutes: str | None = None

    @property
    def refutes(self) -> bool:
        return self.proof is not None or self.exhaustive

    @property
    def missing(self) -> str | None:
        """Why it can't run here, if so."""
        if all(map(kernels.is_built, self.kernels)):
            return None
        return kernels.not_built(f"the engine {self.name}")

    def insisting(self) -> "Engine":
        """The engine, to be run whatever it expects of the formula."""
        return self._replace(promise=lambda _: FAVOURITE)

    def cut_short(self, seconds: float) -> "Engine":
        """The same, for so many seconds of work at most."""

        def search(task: "Task") -> "Search":
            finding = yield from limited(self.start(task), seconds)
            return finding or gave_up("a short search found no answer")

        return self.insisting()._replace(home=search)

    def start(self, task: "Task") -> "Search":
        if missing := self.missing:
            return gave_up(missing)
        return (yield from (load(self.home) if isinstance(self.home, str) else self.home)(task))
