"""The table of engines. Flags, clashes, the plan, the fuzz and the tests all follow from it.

The command line reads this for its help, so it must not import a numerical library.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from satl0.base import kernels

if TYPE_CHECKING:
    from satl0.schedule.task import Search, Task


@dataclass(frozen=True)
class Engine:
    """`home` is the function from a Task to a Search, or where to import it from.

    `proof` is the kind of proof that backs its UNSAT. An `exhaustive` engine tries everything, so
    its UNSAT needs only a second opinion. `lister` is the home of its function that yields all
    models, and `kernels` are the compiled modules that it can't do without. The two sentences tell
    a user how it came to a model, or to UNSAT.
    """

    name: str
    home: "str | Callable[[Task], Search]"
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
        return kernels.not_built(f"the {self.name}")

    def start(self, task: "Task") -> "Search":
        function: Any = resolve_name(self.home) if isinstance(self.home, str) else self.home
        return function(task)


_ENGINES = (
    Engine(
        "parity",
        "satl0.engines.parity.engine:parity",
        proof="certificate",
        how_it_solves="It read constraints as equations modulo 2 (XORs), and solved those.",
        how_it_refutes="It added up equations modulo 2 (XORs) until they gave a contradiction.",
    ),
    Engine(
        "counting",
        "satl0.engines.counting.engine:counting",
        proof="certificate",
        how_it_refutes="It added up constraints, and they need more true literals than they allow.",
    ),
    Engine(
        "elimination",
        "satl0.engines.elimination:elimination",
        proof="certificate",
        how_it_solves="It set forced variables, and solved exactly-one constraints as equations.",
        how_it_refutes="It got a contradiction from forced values or exactly-one equations.",
    ),
    Engine(
        "projection",
        "satl0.engines.projection:projection",
        how_it_solves="It searched the exactly-one equations' solutions for one of 0s and 1s.",
    ),
    Engine(
        "walk",
        "satl0.engines.walk:walk",
        kernels=("satl0.engines.walk_kernel",),
        how_it_solves="It flipped one variable at a time until every constraint held.",
    ),
    Engine(
        "decimation",
        "satl0.engines.decimation:decimation",
        kernels=("satl0.engines.decimation_kernel",),
        how_it_solves="It estimated each choice's odds, and favoured the best until all fitted.",
    ),
    Engine(
        "search",
        "satl0.engines.search:search",
        exhaustive=True,
        lister="satl0.engines.cover_listing:each_cover",
        kernels=("satl0.cover.tree_kernel", "satl0.cover.order_kernel"),
        how_it_solves="It treated the formula as an exact cover, and tried choices in turn.",
        how_it_refutes="It treated the formula as an exact cover, and ruled out every choice.",
    ),
    Engine(
        "cdcl",
        "satl0.engines.cdcl:cdcl",
        proof="drat",
        exhaustive=True,
        lister="satl0.engines.cdcl:each_model",
        how_it_solves="One of PySAT's clause-learning solvers searched until it had a model.",
        how_it_refutes="One of PySAT's clause-learning solvers ruled out every assignment.",
    ),
)
ENGINES = {engine.name: engine for engine in _ENGINES}

# Two more ways to run CDCL, which only the plan chooses. The credit goes to `cdcl`.
KISSAT = Engine("cdcl", "satl0.engines.cdcl:kissat", exhaustive=True)
SHORT_CDCL = Engine("cdcl", "satl0.engines.cdcl:short_try", exhaustive=True)
