"""Shrink an unsatisfiable set of constraints until each one is needed.

Each undecided constraint is left out in turn. If the others have a model, it is needed, and
rotation finds more such. If they have none, it goes, with all that their refutation didn't use.
The result is minimal, but need not be the smallest core.

MiniSat answers these questions. If one outlasts its head start, the engines race it, so that
pigeonhole and parity formulas get their cores too. If the UNSAT came with a certificate, the search
starts from the constraints that the certificate uses.
"""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import OutOfTime
from satl0.base.status import Status
from satl0.checker.usage import used_constraints
from satl0.checker.verify import verify
from satl0.engines.table import engines_for
from satl0.formula.blocks import Kind
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Finding
from satl0.runtime.turns import Turns, finish
from satl0.schedule.head_start import HeadStart
from satl0.schedule.race import race
from satl0.schedule.task import Task
from satl0.solving.cores.rotation import Rotation
from satl0.solving.cores.selectors import SelectorSolver

# A refutation may not say which constraints it used, and then only one can be dropped. After 1, 2,
# 4, ... such cases, the whole set is refuted again to drop many at once. That gets so many seconds
# for each case.
_SECONDS_TO_TRIM = 0.25
# Dropped constraints slow every call, so the solver is rebuilt once less than this share is kept.
_RELOAD_BELOW = 0.25


@dataclass(frozen=True, eq=False)
class _Model:
    true_variables: Array


@dataclass(frozen=True, eq=False)
class _Refutation:
    used: Array | None  # a mask of the undecided constraints that it needs, if that is known


class Shrinking:
    """`optional` marks the constraints of the task's formula that may go."""

    def __init__(self, task: Task, optional: Array) -> None:
        self.needed_engines = False  # whether they answered anything before PySAT did
        self._task, self._head_start = task, HeadStart()
        # These are about the constraints that are loaded, which `_numbers` finds among the task's.
        self._formula, self._numbers = task.formula, np.arange(len(optional))
        self._kept, self._undecided = np.ones(len(optional), bool), optional.copy()

    def sets(self, certificate: Certificate | None) -> Generator[Array, None, None]:
        """The numbers in ever smaller unsatisfiable sets. If it ends, the last one is minimal."""
        if certificate:
            self.needed_engines = True
            self._drop(self._undecided & ~used_constraints(self._formula, certificate))
            yield self._numbers[self._kept]
        is_trimmed = certificate is not None
        while self._undecided.any():
            self._forget_the_dropped()
            with closing(SelectorSolver()) as solver:
                solver.load(self._formula, self._undecided, self._task.deadline)
                for dropped in self._drops(solver, is_trimmed):
                    dropped |= self._with_pure_literals(self._kept & ~dropped)
                    solver.settle(dropped, hold=False)
                    self._drop(dropped)
                    yield self._numbers[self._kept]
                    if self._kept.mean() < _RELOAD_BELOW:
                        break
            is_trimmed = True

    def _drop(self, constraints: Array) -> None:
        self._kept[constraints] = self._undecided[constraints] = False

    def _with_pure_literals(self, kept: Array) -> Array:
        """Undecided clauses with a literal that can be made true without harm to any constraint."""
        formula, clauses = self._formula, self._formula.clauses
        is_opposed = np.zeros(2 * formula.variables + 1, bool)  # by literal, of either sign
        for block in formula.select(kept).blocks:
            is_opposed[-block.rows.literals] = True
            if block.kind is not Kind.CLAUSE:
                is_opposed[block.rows.literals] = True
        pure = np.zeros_like(kept)
        pure[formula.span(Kind.CLAUSE)] = clauses.count(~is_opposed[clauses.literals]) > 0
        return pure & self._undecided

    def _forget_the_dropped(self) -> None:
        kept = self._kept
        self._formula = self._formula.select(kept).dense
        self._numbers, self._undecided = self._numbers[kept], self._undecided[kept]
        self._kept = kept[kept]

    def _drops(self, solver: SelectorSolver, is_trimmed: bool) -> Generator[Array, None, None]:
        """Masks of constraints that can go. The caller drops each before it asks for the next."""
        if not is_trimmed:
            yield self._unused(solver, np.inf)
        rotation, went_alone = Rotation(self._formula, self._task.seed), 0
        for constraint in self._order():
            if not self._undecided[constraint]:
                continue
            match self._ask(solver, self._task, without=constraint):
                case _Model(true):
                    masks = self._kept, self._undecided
                    needed = [*rotation.needed(constraint, true, *masks, self._task.deadline)]
                    solver.settle(np.array(needed), hold=True)
                    self._undecided[needed] = False
                case _Refutation(None):
                    yield np.arange(len(self._kept)) == constraint
                    went_alone += 1
                    if went_alone.bit_count() == 1:  # ever more rarely, while it doesn't help
                        unused = self._unused(solver, _SECONDS_TO_TRIM * went_alone)
                        went_alone = 0 if unused.sum() > went_alone else went_alone
                        yield unused
                case _Refutation(np.ndarray() as used):
                    yield self._undecided & ~used

    def _order(self) -> list[int]:
        """The widest constraints first, and last those that only limit true literals.

        A pigeonhole formula without one pigeon's wide clause still has the at-most-one groups that
        the engines look for. Leaving out one of a hole's binary clauses would break such a group.
        """
        widths = np.concatenate([block.rows.widths for block in self._formula.blocks])
        for limiting in (Kind.AT_MOST, Kind.COLOURED):
            widths[self._formula.span(limiting)] = 0
        order = np.argsort(-widths, kind="stable")
        return order[self._undecided[order]].tolist()

    def _unused(self, solver: SelectorSolver, seconds: float) -> Array:
        """The constraints that a refutation of the whole set doesn't use, if one comes in time."""
        deadline = self._task.deadline
        try:
            result = self._ask(solver, replace(self._task, deadline=deadline.within(seconds)))
        except OutOfTime:
            deadline.check()
        else:
            if isinstance(result, _Refutation) and result.used is not None:
                return self._undecided & ~result.used
        return np.zeros_like(self._kept)

    def _ask(
        self, solver: SelectorSolver, task: Task, without: int | None = None
    ) -> _Model | _Refutation:
        """Whether the kept constraints, or all but one, have a model."""
        task.deadline.check()
        asked, negation = self._kept.copy(), []
        if without is not None:
            asked[without], negation = False, self._negation(without)
        with closing(solver.solve(asked & self._undecided, negation)) as search:
            ask_engines = partial(self._ask_engines, task, asked, negation, search)
            result = self._head_start.run(search, self._formula.size, task.deadline, ask_engines)
        if isinstance(result, _Model | _Refutation):
            self.needed_engines = True
            self._head_start.engines_won()
            return result
        assert result is not None  # it has no budget
        if result:
            return _Model(solver.true_variables())
        if (core := solver.core()) is None:
            return _Refutation(None)
        return _Refutation(np.isin(np.arange(len(asked)), core))

    def _negation(self, constraint: int) -> list[int]:
        """Literals that hold in any model of the others, since that must break this constraint."""
        clauses = self._formula.span(Kind.CLAUSE)
        if not clauses.start <= constraint < clauses.stop:
            return []
        return [-literal for literal in self._formula.clauses[constraint - clauses.start]]

    def _ask_engines(
        self, task: Task, asked: Array, negation: list[int], search: Turns[bool | None]
    ) -> _Model | _Refutation | bool | None:
        """What an engine finds before MiniSat's search, or else what that returns."""
        part = self._formula.select(asked)
        task = replace(task, formula=part.assuming(negation))
        finding = race(task, engines_for(without="cdcl"), search)
        if not isinstance(finding, Finding):
            return finding
        verdict = verify(task.formula, finding, task.deadline, confirm=False)
        if verdict.true_variables is not None:
            return _Model(np.array(verdict.true_variables, int))
        if verdict.status != Status.UNSAT:
            return finish(search, task.deadline)
        if not isinstance(finding.evidence, Certificate):
            return _Refutation(None)
        used = used_constraints(task.formula, finding.evidence)
        end = part.span(Kind.CLAUSE).stop
        added = slice(end, end + len(negation))
        if used[added].any():
            return _Refutation(None)
        among_all = np.zeros_like(asked)
        among_all[asked] = np.delete(used, added)
        return _Refutation(among_all)
