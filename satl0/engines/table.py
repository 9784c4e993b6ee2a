"""The table of engines. Flags, clashes, the plan, the fuzz and the tests all follow from it.

The command line reads this for its help, so it must not import a numerical library.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from satl0.base import kernels

if TYPE_CHECKING:
    from satl0.engines.task import Search, Task


@dataclass(frozen=True)
class Engine:
    """`home` is the function from a Task to a Search, or where to import it from.

    `proof` is the kind of proof that backs its UNSAT. An `exhaustive` engine tries everything, so
    its UNSAT needs only a second opinion. `lister` is the home of its function that yields all
    models, and `kernel` is the compiled module that it can't do without.
    """

    name: str
    home: "str | Callable[[Task], Search]"
    proof: str | None = None
    exhaustive: bool = False
    lister: str | None = None
    kernel: str | None = None

    @property
    def refutes(self) -> bool:
        return self.proof is not None or self.exhaustive

    @property
    def missing(self) -> str | None:
        """Why it can't run here, if so."""
        if self.kernel is None or kernels.is_built(self.kernel):
            return None
        return kernels.not_built(f"the {self.name}")

    def start(self, task: "Task") -> "Search":
        function: Any = resolve_name(self.home) if isinstance(self.home, str) else self.home
        return function(task)


_ENGINES = (
    Engine("parity", "satl0.engines.parity:parity", proof="certificate"),
    Engine("counting", "satl0.engines.counting:counting", proof="certificate"),
    Engine("elimination", "satl0.engines.elimination:elimination", proof="certificate"),
    Engine("projection", "satl0.engines.projection:projection"),
    Engine("walk", "satl0.engines.walk:walk", kernel="satl0.engines.walk_kernel"),
    Engine(
        "decimation",
        "satl0.engines.decimation:decimation",
        kernel="satl0.engines.decimation_kernel",
    ),
    Engine(
        "search",
        "satl0.engines.search:search",
        exhaustive=True,
        lister="satl0.engines.cover_listing:each_cover",
        kernel="satl0.algebra.cover_tree_kernel",
    ),
    Engine(
        "cdcl",
        "satl0.engines.cdcl:cdcl",
        proof="drat",
        exhaustive=True,
        lister="satl0.engines.cdcl:each_model",
    ),
)
ENGINES = {engine.name: engine for engine in _ENGINES}

# Two more ways to run CDCL, which only the plan chooses. The credit goes to `cdcl`.
KISSAT = Engine("cdcl", "satl0.engines.cdcl:kissat", exhaustive=True)
SHORT_CDCL = Engine("cdcl", "satl0.engines.cdcl:short_try", exhaustive=True)
