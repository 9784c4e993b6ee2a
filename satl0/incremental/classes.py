"""A class for each of PySAT's solvers, built from its row in the table of names."""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any

from satl0.cdcl.adapter import first_name
from satl0.incremental.attributes import Computed
from satl0.incremental.names import Named
from satl0.incremental.refusals import not_offered
from satl0.incremental.solver import Literals, Solver
from satl0.runtime.deadline import require_seconds

_OBJECTS = ("bootstrap_with", "sync_with")  # they default to None, and the flags to False


class NamedSolver(Solver):
    """A `Solver` whose class gives its name.

    As in PySAT, every clause and every call goes through the methods of a subclass.
    """

    status = Computed(Solver.get_status)

    @property
    def _methods(self) -> type[Solver]:
        return type(self)

    @property
    def _has_own_add_clause(self) -> bool:
        return type(self).add_clause not in (Solver.add_clause, Timed.add_clause)

    if TYPE_CHECKING:

        def new(  # type: ignore[override]
            self, bootstrap_with: Any = None, use_timer: bool = False, *flags: Any, **kwargs: Any
        ) -> None: ...


class Preprocessing(NamedSolver):
    """What CaDiCaL's classes have beyond the others."""

    process = not_offered("process", "use pysat.process")
    restore = not_offered("restore", "use pysat.process")


class Randomised(NamedSolver):
    """What Glucose42 has beyond the others. Its seed matters only to random decisions."""

    def set_rnd_seed(self, seed: float) -> None:
        self.configure({"rnd-seed": seed})

    def set_rnd_freq(self, freq: float) -> None:
        self.configure({"rnd-freq": freq})

    def set_rnd_pol(self, to_enable: bool) -> None:
        self.configure({"rnd-pol": to_enable})

    def set_rnd_init_act(self, to_enable: bool) -> None:
        self.configure({"rnd-init-act": to_enable})

    def set_rnd_first_descent(self, to_enable: bool) -> None:
        self.configure({"rnd-first-descent": to_enable})


class Timed(NamedSolver):
    """What CryptoMinisat has beyond the others, and its own name for `no_return`."""

    _time_budget: float | None = None

    def time_budget(self, budget: float) -> None:
        """Limit the next `solve_limited`, in seconds. -1 lifts the limit."""
        self._time_budget = None if budget == -1 else require_seconds(budget)

    def solve_limited(
        self,
        assumptions: Literals = (),
        expect_interrupt: bool = False,
        *,
        time: float | None = None,
    ) -> bool | None:
        time, self._time_budget = self._time_budget if time is None else time, None
        return super().solve_limited(assumptions, expect_interrupt, time=time)

    def add_clause(self, clause: Literals, dummy_no_return: bool = True) -> bool | None:
        return super().add_clause(clause, dummy_no_return)

    def append_formula(self, formula: Any, dummy_no_return: bool = True) -> bool | None:
        return super().append_formula(formula, dummy_no_return)


_BASES: Mapping[str, type[NamedSolver]] = {
    **dict.fromkeys(("cadical153", "cadical195", "cadical300"), Preprocessing),
    "cryptosat": Timed,
    "glucose42": Randomised,
}


def class_for(named: Named, module: str) -> type[NamedSolver]:
    name = first_name(named.family)

    def __init__(self: NamedSolver, time: float | None = None, seed: int = 0, **given: Any) -> None:
        self._prepare(time, seed)
        self.new(**given)

    def new(self: NamedSolver, **given: Any) -> None:
        """Start again after `delete`. Before it, this does nothing."""
        Solver.new(self, name, **given)

    members = {
        "__module__": module,
        "__doc__": f"`Solver({name!r})`, with the parameters of PySAT's {named.class_name}.",
        "__init__": _taking(named.constructor, __init__, named.class_name),
        "new": _taking(named.new, new, named.class_name),
    }
    return type(named.class_name, (_BASES.get(named.family, NamedSolver),), members)


def _taking(own: str, method: Callable[..., None], class_name: str) -> Callable[..., None]:
    """The method, which takes keywords only, with these parameters in PySAT's positions."""
    placed = Parameter.POSITIONAL_OR_KEYWORD
    signature = Signature(
        [
            Parameter("self", placed),
            *(
                Parameter(name, placed, default=None if name in _OBJECTS else False)
                for name in ("bootstrap_with", "use_timer", *own.split())
            ),
            Parameter("kwargs", Parameter.VAR_KEYWORD),
        ]
    )

    def call(*arguments: Any, **keywords: Any) -> None:
        given = signature.bind(*arguments, **keywords).arguments
        others = given.pop("kwargs", {})
        method(**given, **others)

    vars(call)["__signature__"] = signature
    call.__name__, call.__doc__ = method.__name__, method.__doc__
    call.__qualname__ = f"{class_name}.{method.__name__}"
    return call
