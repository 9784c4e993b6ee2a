"""`satl0.Solver`: the methods of PySAT's Solver. Each docstring says how its method differs."""

from collections.abc import Iterable, Iterator, Mapping
from time import monotonic, process_time
from typing import TYPE_CHECKING, Any, NoReturn, Self

from satl0.base.errors import InputError, OptionError
from satl0.base.limits import MAX_SEED, is_whole, require_count
from satl0.base.status import REASONS, Stop
from satl0.cdcl.adapter import CADICAL, ENDLESS
from satl0.formula.growing import copied
from satl0.incremental.adding import add_at_most, add_each, add_formula, add_xor
from satl0.incremental.attributes import Computed
from satl0.incremental.call_end import NO_END, CallEnd
from satl0.incremental.call_result import CallResult, unknown
from satl0.incremental.calls import Calls
from satl0.incremental.names import stand_in_for
from satl0.incremental.refusals import flag, not_offered
from satl0.incremental.stateful import CadicalCdcl
from satl0.runtime.deadline import Deadline, require_seconds

if TYPE_CHECKING:
    from satl0.solving.answer import Answer

Literals = Iterable[int]
# These have no effect. In PySAT the first two change only the speed and the choice of a model, and
# the third turns on at-most constraints, which are always on here.
_HARMLESS_KEYWORDS = ("incr", "warm_start", "native_card")
_INTERRUPTED = unknown(Stop.INTERRUPT, REASONS[Stop.INTERRUPT])


def _assumed(calls: Calls, assumptions: Literals | None) -> list[int]:
    return calls.formula.row(() if assumptions is None else assumptions, "assumptions")


class Solver:
    """An incremental solver. CDCL goes first, and satl0's engines join a call that proves hard.

    It has the methods of PySAT's Solver. A second solver checks every model, and `answer` has the
    last call's credit. `time` limits each call, in seconds, and `seed` is for the engines.

    `name` chooses the CDCL solver, as in PySAT, but only one that can be stopped on time and then
    resumed runs here. MiniSat-GH and CaDiCaL from 1.5.3 run as themselves, and CaDiCaL 1.5.3 runs
    for 1.0.3. CaDiCaL 1.9.5 runs for Kissat, Lingeling and CryptoMiniSat. Minicard runs for all
    others, and under the names of Glucose, Gluecard, MergeSat and the Maple solvers, CaDiCaL 1.9.5
    takes over a hard call that has no budget. A stand-in follows the named solver's rules for
    budgets and phases, but may find other models and need other amounts of work.

    Literals may be NumPy integers. A 0, a bool or a float raises InputError, and nothing is added.
    Flags such as `no_return` must be True or False, or 1 or 0. The keywords `incr`, `native_card`
    and `warm_start` are accepted and have no effect. External propagators, activities,
    `flip_bits`, `apply_jw` and CaDiCaL 3's variable pools raise NotImplementedError. PySAT's inner
    attributes, such as `solver` and `prfile`, are not there.

    Several solvers can work in different threads. Each belongs to one thread at a time, except for
    `interrupt`. No child process is started, except for projection on a very large formula.
    """

    def __init__(
        self,
        name: str = "m22",
        bootstrap_with: Any = None,
        use_timer: bool = False,
        *,
        time: float | None = None,
        seed: int = 0,
        **kwargs: object,
    ) -> None:
        self._prepare(time, seed)
        self.new(name, bootstrap_with, use_timer, **kwargs)

    def _prepare(self, time: float | None, seed: int) -> None:
        require_count("seed", seed, MAX_SEED, least=0)
        self._time_limit, self._engines_seed = require_seconds(time), seed
        self._calls: Calls | None = None

    @property
    def _methods(self) -> "type[Solver]":
        """The class whose methods `enum_models` calls. PySAT's Solver ignores a subclass's."""
        return Solver

    def new(
        self,
        name: str = "m22",
        bootstrap_with: Any = None,
        use_timer: bool = False,
        **kwargs: object,
    ) -> None:
        """Start again after `delete`. Before it, this does nothing."""
        with_proof = kwargs.pop("with_proof", None)
        with_proof = with_proof is not None and flag("with_proof", with_proof)
        has_pool = kwargs.pop("sync_with", None) not in (None, False)
        if has_pool and stand_in_for(name).solver == CADICAL:
            not_offered("sync_with")()  # under the other names, PySAT ignores it
        for keyword in kwargs:
            if keyword not in _HARMLESS_KEYWORDS:
                raise TypeError(f"Unexpected keyword argument {keyword!r}")
        if self._calls:
            return
        self._calls = Calls(name, self._engines_seed, with_proof)
        self._outcome: CallResult | None = None
        self._variables, self._constraints, self._seconds = 0, 0, 0.0  # of the last call
        self._use_timer, self._call_time, self._total_time = use_timer, 0.0, 0.0
        self._interrupted = self._was_refuted = False
        if bootstrap_with is not None:
            Solver.append_formula(self, bootstrap_with)

    def delete(self) -> None:
        """Free the solvers.

        `answer`, `get_status`, `get_model`, `get_core` and the times can still be read. A call
        that needs a solver, `get_proof` included, raises InputError where PySAT's returns None.
        """
        try:
            if self._outcome and self._outcome.status:  # a later clause may have voided the model
                self._was_refuted = self._is_refuted()
        finally:
            self._calls = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.delete()

    def _deleted(self) -> NoReturn:
        raise InputError("this Solver was deleted")

    def add_clause(self, clause: Literals, no_return: bool = True) -> bool | None:
        """With `no_return=False`: False if the formula is now known to have no model."""
        formula = (self._calls or self._deleted()).formula
        is_silent = no_return is True or flag("no_return", no_return)
        formula.clauses.append(formula.row(clause, "a clause"))
        return None if is_silent else not self._is_refuted()

    def add_atmost(
        self, lits: Literals, k: int, weights: Iterable[int] = (), no_return: bool = True
    ) -> bool | None:
        """At most `k` of the literals are true. Every occurrence counts. Weights are refused.

        It works under every name. The variables of any encoding are hidden, and never clash with
        yours.
        """
        is_silent = flag("no_return", no_return)
        add_at_most((self._calls or self._deleted()).formula, lits, k, weights)
        return None if is_silent else not self._is_refuted()

    def add_xor_clause(self, lits: Literals, value: bool = True) -> None:
        """An odd number of the literals is true; with `value=False`, an even number.

        It works under every name, through an encoding whose variables are hidden.
        """
        add_xor((self._calls or self._deleted()).formula, lits, flag("value", value))

    def append_formula(self, formula: Any, no_return: bool = True) -> bool | None:
        """Add a list of clauses, a PySAT CNF or CNFPlus, or a satl0.Formula without colours."""
        calls, is_silent = self._calls or self._deleted(), flag("no_return", no_return)
        if self._has_own_add_clause and not hasattr(formula, "blocks"):
            add_each(formula, self.add_clause, self.add_atmost)
        else:
            add_formula(calls.formula, formula)
        calls.cdcl.catch_up()  # now, so that it takes none of the next call's time
        return None if is_silent else not self._is_refuted()

    @property
    def _has_own_add_clause(self) -> bool:
        """Whether a subclass overrides `add_clause`, so that every clause must go through it."""
        return False

    def _is_refuted(self) -> bool:
        return self._calls.is_refuted() if self._calls else self._was_refuted

    def solve(self, assumptions: Literals = (), *, time: float | None = None) -> bool:
        """Whether the formula has a model in which the assumptions hold.

        If `time` ends first, this raises TimeoutError: False or None would be read as UNSAT.
        After that, or after Ctrl-C, the solver can be used again and has kept its progress. A limit
        holds within about a second, and every call gets a first try of up to about 0.1 s.
        Assumptions may repeat. Budgets and `interrupt` affect only `solve_limited`.
        """
        calls = self._calls or self._deleted()
        end = NO_END
        if time is not None or self._time_limit is not None:
            end = CallEnd(self._deadline(time).at)
        assumed = _assumed(calls, assumptions)
        calls.cdcl.limits.clear()
        status = self._call(calls, assumed, end)
        if status is None:
            raise TimeoutError(f"no answer: {self._outcome and self._outcome.reason}")
        return status

    def solve_limited(
        self,
        assumptions: Literals = (),
        expect_interrupt: bool = False,
        *,
        time: float | None = None,
    ) -> bool | None:
        """As `solve`, but None if a budget or the time ends, or after `interrupt`."""
        calls = self._calls or self._deleted()
        expects_interrupt = flag("expect_interrupt", expect_interrupt)
        end = CallEnd(self._deadline(time).at, lambda: self._interrupted, expects_interrupt)
        assumed = _assumed(calls, assumptions)
        if self._interrupted and not calls.is_refuted():
            self._outcome = _INTERRUPTED
            return None
        status = self._call(calls, assumed, end)
        if isinstance(calls.cdcl, CadicalCdcl):  # as in PySAT, its budget is for one call
            calls.cdcl.limits.clear()
        return status

    def _deadline(self, time: float | None) -> Deadline:
        return Deadline.after(self._time_limit if time is None else require_seconds(time))

    def _call(self, calls: Calls, assumed: list[int], end: CallEnd) -> bool | None:
        self._outcome, self._variables = _INTERRUPTED, calls.formula.variables  # if Ctrl-C comes
        self._constraints = len(calls.formula)
        started, processor_time = monotonic(), process_time() if self._use_timer else 0.0
        try:
            self._outcome = outcome = calls.decide(assumed, end)
        finally:
            self._seconds = monotonic() - started
            if self._use_timer:
                self._count_time(since=processor_time)
        if outcome.status is None and outcome.stopped == Stop.FAILED_CHECK:
            raise RuntimeError(outcome.reason)
        return outcome.status

    def _count_time(self, since: float) -> None:
        self._call_time = process_time() - since
        self._total_time += self._call_time

    def enum_models(
        self, assumptions: Literals = (), projection: Iterable[int] = ()
    ) -> Iterator[list[int]]:
        """Yield the models, and add a clause that blocks each, which stays in the solver.

        The solver's `time` limits the search for each model, and then raises TimeoutError. A
        `projection` on a variable that the solver hasn't seen raises InputError.
        """
        calls = self._calls or self._deleted()
        shown = copied(projection, "a projection")
        assumed, formula = _assumed(calls, assumptions), calls.formula
        highest = formula.variables
        is_known = all(is_whole(v) and 0 < int(v) <= highest for v in shown)
        if not is_known or len(set(shown)) < len(shown):
            raise InputError(f"a projection must hold distinct variables from 1 to {highest}")
        methods, has_own_add_clause = self._methods, self._has_own_add_clause
        while methods.solve(self, assumptions=assumed):
            model = methods.get_model(self) or []
            if shown:
                model = [model[variable - 1] for variable in shown]
            block = self.add_clause if has_own_add_clause else formula.clauses.append
            block([-literal for literal in model])
            yield model

    def conf_budget(self, budget: int = -1) -> None:
        """Limit CDCL's conflicts in `solve_limited`. 0 or -1 lifts the limit.

        Like the other budgets, it counts only CDCL's work, but ends the call for the engines too.
        """
        self._limit("conflicts", budget)

    def prop_budget(self, budget: int = -1) -> None:
        """Limit CDCL's propagations in `solve_limited`. 0 or -1 lifts both budgets.

        Under the names that run CaDiCaL, this raises NotImplementedError.
        """
        if isinstance((self._calls or self._deleted()).cdcl, CadicalCdcl):
            not_offered("prop_budget with CaDiCaL", "use conf_budget or time")()
        self._limit("propagations", budget)

    def dec_budget(self, budget: int) -> None:
        """Limit CaDiCaL's decisions in `solve_limited`. 0 or -1 lifts the limit.

        Under the names that don't run CaDiCaL, this raises NotImplementedError.
        """
        if not isinstance((self._calls or self._deleted()).cdcl, CadicalCdcl):
            not_offered("dec_budget without CaDiCaL", "use conf_budget or time")()
        self._limit("decisions", budget)

    def _limit(self, count: str, budget: int) -> None:
        if not is_whole(budget):
            raise OptionError(f"a budget must be a whole number, not {budget!r}")
        (self._calls or self._deleted()).cdcl.set_budget(count, min(int(budget), ENDLESS))

    def interrupt(self) -> None:
        """From any thread: `solve_limited` returns None, until `clear_interrupt`.

        It works under every name, without `expect_interrupt`. It doesn't affect `solve`.
        """
        self._interrupted = True

    def clear_interrupt(self) -> None:
        self._interrupted = False

    def propagate(
        self, assumptions: Literals = (), phase_saving: int = 0
    ) -> tuple[bool, list[int]]:
        """Whether unit propagation from the assumptions meets no conflict, and what it sets.

        Under the names that run CaDiCaL, Minicard answers this. After a conflict, the last literal
        may differ from PySAT's.
        """
        calls = self._calls or self._deleted()
        if phase_saving not in (0, 1, 2):
            raise OptionError(f"phase_saving must be 0, 1 or 2, not {phase_saving!r}")
        processor_time = process_time() if self._use_timer else 0.0
        result = calls.propagate(_assumed(calls, assumptions), int(phase_saving))
        if self._use_timer:
            self._count_time(since=processor_time)
        return result

    def set_phases(self, literals: Literals = (), hard: bool = False) -> None:
        """Set the phases: the values that CDCL tries first.

        Under MiniSat-GH, MiniSat-EP and Lingeling, under Ergo with `hard=True`, and under CaDiCaL
        from 1.5.3 after `configure({"elim": 0})`, every model follows them as far as it can,
        whoever found it: no other model keeps the phases that it keeps, and one more. So with all
        phases false, the models are minimal. As in PySAT, MiniSat-GH is sure to do so only if
        every variable has a phase. Otherwise the phases guide CDCL, and not the engines.
        """
        calls, hard = self._calls or self._deleted(), flag("hard", hard)
        calls.set_phases(calls.formula.row(literals, "phases"), hard)

    def configure(self, parameters: Mapping[str, float]) -> None:
        """Set the options of CaDiCaL from 1.5.3. The CaDiCaL that writes proofs doesn't get them.

        Turning on `factor` or a `check` option raises NotImplementedError. So does an option of
        Ergo or Glucose 4.2, unless it is `rnd-seed` or turns random decisions off. As in PySAT,
        the other names ignore options.
        """
        (self._calls or self._deleted()).configure(parameters)

    def start_mode(self, warm: bool = False) -> None:
        """Accepted, with no effect: no call keeps the decisions of the one before."""
        flag("warm", warm)

    @Computed
    def answer(self) -> "Answer | None":
        """The last call's answer, with who found it and who checked it. None before any call.

        An UNSAT is checked only if it has a certificate. Any other has an empty `checked_by`, and
        its `reason` says that it is unconfirmed.
        """
        return self._outcome.answer(self._variables, self._seconds) if self._outcome else None

    def get_status(self) -> bool | None:
        """The last call's result; or False, once the formula is known to have no model."""
        if self._is_refuted():
            return False
        return self._outcome.status if self._outcome else None

    def get_model(self) -> list[int] | None:
        """The last call's model. None, as in PySAT, once a later clause has met a conflict."""
        outcome, calls = self._outcome, self._calls
        if not (outcome and outcome.status):
            return None
        is_unchanged = calls and len(calls.formula) == self._constraints
        return outcome.literals.copy() if is_unchanged or not self._is_refuted() else None

    def get_core(self) -> list[int] | None:
        """Assumptions that can't hold together. None, as in PySAT, if none of them is needed.

        The core need not be minimal; `satl0.solve(..., core=True)` gives one that is. After an
        engine's certificate it has the assumptions that the certificate uses, and after the
        `search` engine it has them all.
        """
        outcome = self._outcome
        return (outcome.literals.copy() or None) if outcome and outcome.status is False else None

    def get_proof(self) -> list[str] | None:
        """With `with_proof`, the lines of a DRAT proof. Without it, None.

        It works under every name, and the proof is over your own variables.

        - After False, it refutes the clauses, and ends with the empty clause.
        - After False with a core, it refutes the clauses together with the core's literals as unit
          clauses. Every line but the last follows from the clauses alone.
        - At other times it has the lines of the last refutation that follow from the clauses
          alone, or is [] if there was none.

        CaDiCaL 1.9.5 writes every proof, so with `with_proof` a call returns False only once that
        has refuted it too, even if an engine came first and keeps the credit. A proof that spans
        new clauses or other assumptions has no deletions, so it is slower to check.

        DRAT speaks of clauses only, so after `add_atmost` or `add_xor_clause` this raises
        NotImplementedError. The proof is kept in a temporary file. If a write to that has failed,
        this raises InputError.
        """
        calls = self._calls or self._deleted()
        if not calls.with_proof:
            return None
        if not calls.formula.is_cnf:
            advice = "DRAT speaks of clauses only, so encode them, as with pysat.card"
            not_offered("proofs with at-most or XOR constraints", advice)()
        if calls.is_refuted():  # a clause may have met a conflict since the last call
            outcome = calls.proved(CallResult(False, []), CallEnd(self._deadline(None).at))
            if outcome.status is None:
                is_late = outcome.stopped == Stop.TIME_LIMIT
                raise (TimeoutError if is_late else RuntimeError)(f"no proof: {outcome.reason}")
        return calls.proof(is_assuming=bool(self._outcome and self._outcome.status is False))

    def nof_vars(self) -> int:
        return (self._calls or self._deleted()).formula.variables

    def nof_clauses(self) -> int:
        """As CDCL counts them: with those of encodings, and without those it has simplified."""
        cdcl = (self._calls or self._deleted()).cdcl
        cdcl.catch_up()
        return cdcl.solver.count_clauses()

    def accum_stats(self) -> dict[str, int]:
        """CDCL's restarts, conflicts, decisions and propagations."""
        return (self._calls or self._deleted()).statistics()

    def time(self) -> float:
        """With `use_timer`, the processor seconds of the last call."""
        return self._call_time

    def time_accum(self) -> float:
        return self._total_time

    def supports_atmost(self) -> bool:
        """True, except with `with_proof`, so that a script that asks falls back on clauses."""
        return not (self._calls and self._calls.with_proof)

    def activate_atmost(self) -> None:
        """At-most constraints are always active."""

    apply_jw = not_offered("apply_jw")
    attach_vpool = not_offered("attach_vpool")
    connect_propagator = not_offered("connect_propagator")
    disable_propagator = not_offered("disable_propagator")
    disconnect_propagator = not_offered("disconnect_propagator")
    enable_propagator = not_offered("enable_propagator")
    flip_bits = not_offered("flip_bits")
    get_activities = not_offered("get_activities")
    ignore = not_offered("ignore")
    is_decision = not_offered("is_decision")
    observe = not_offered("observe")
    propagator_active = not_offered("propagator_active")
    reset_observed = not_offered("reset_observed")
    set_activities = not_offered("set_activities")
    sync_vars = not_offered("sync_vars")
    sync_vpool = not_offered("sync_vpool")
