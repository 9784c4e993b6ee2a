"""Make the same random calls on satl0.Solver and on PySAT's solver of that name, the twin.

Where both run the same search, every result must be equal. Elsewhere they may find other models
and learn other clauses, and a third solver, the judge, says whether ours is right.
"""

from contextlib import suppress
from itertools import combinations, islice
from random import Random

import pytest
from pysat import solvers
from pysat.formula import CNF, CNFPlus

import satl0

NAMES = [names[0] for family, names in vars(solvers.SolverNames).items() if family[0] != "_"]
# Kissat isn't incremental, CryptoMiniSat isn't always installed, and Lingeling's licence is narrow.
_OTHER_TWINS = {"ks": "cd19", "cms": "cd19", "lgl": "cd19"}
_SAME_SEARCH = {"m22", "mc", "mgh", "cd15", "cd19", "cd30"}
_NATIVE_AT_MOST = {"mc", "gc3", "gc4"}
_KEEP_PHASES = {"mgh", "mep", "lgl"}


class Machine:
    def __init__(self, name, seed, is_same_search=True):
        self.name, self.rng = name, Random(seed)
        self.is_cadical = _OTHER_TWINS.get(name, name).startswith("cd")
        self.may_be_same = is_same_search and name in _SAME_SEARCH
        self.ours = satl0.Solver(name)
        self.start()

    def start(self):
        self.twin = solvers.Solver(_OTHER_TWINS.get(self.name, self.name))
        self.judge = solvers.Solver("m22")
        self.unsearched = solvers.Solver("m22")  # it knows what unit propagation alone shows
        self.is_same, self.has_only_clauses = self.may_be_same, True
        self.has_budget = self.is_interrupted = self.has_searched = False
        self.status = self.model = self.core = None
        self.phases, self.variables = {}, self.rng.choice((4, 8, 30, 60))
        self.highest = 1
        self.add("add_clause", [[1, -1]], [1, -1])  # Maplesat crashes without any variable
        if self.variables > 8:  # near the threshold, where a search meets conflicts
            clauses = [self.distinct(3) for _ in range(int(3.7 * self.variables))]
            self.add("append_formula", clauses, clauses)

    def run(self, steps):
        calls = [self.add_clause, self.solve, self.solve_limited] * 4
        calls += [self.append_formula, self.set_phases, self.propagate, self.budget] * 2
        calls += [self.add_atmost, self.enum_models, self.interrupt, self.more_variables]
        for _ in range(steps):
            self.rng.choice(calls)()
            if self.rng.random() < 0.5:  # reading must not be what brings the state up to date
                self.read_results()
            if self.rng.random() < (0.02 if self.judge.solve() else 0.25):
                self.delete()

    def signed(self, variables):
        return [variable * self.rng.choice((1, -1)) for variable in variables]

    def distinct(self, count):
        return self.signed(self.rng.sample(range(1, self.variables + 1), count))

    def literals(self, least, most):
        """With repeats and opposites."""
        few = self.rng.sample(range(1, self.variables + 1), 4)
        return self.signed(self.rng.choices(few, k=self.rng.randint(least, most)))

    def assumptions(self):
        """For us, and without the repeats that PySAT forbids."""
        row = self.rng.choice([[], self.distinct(1), self.distinct(3), self.literals(0, 4)])
        self.mention(row)
        return row * self.rng.choice((1, 1, 2, 100)), list(dict.fromkeys(row))

    def mention(self, literals):
        self.highest = max([self.highest, *map(abs, literals)])

    def more_variables(self):
        self.variables += 2

    def add(self, method, clauses, *arguments, as_clauses=False):
        no_return = self.rng.random() < 0.5
        ours = getattr(self.ours, method)(*arguments, no_return=no_return)
        if as_clauses:
            self.is_same = False
            self.twin.append_formula(clauses)
        else:  # with `no_return=False`, PySAT would drop the clauses after a conflict
            getattr(self.twin, method)(*arguments)
        self.note(clauses)
        if no_return:
            assert ours is None
        else:
            self.check_refuted(not ours)

    def note(self, clauses):
        for clause in clauses:
            self.mention(clause)
            self.judge.add_clause(clause)
            self.unsearched.add_clause(clause)

    def check_refuted(self, is_refuted):
        """Whether we say that the formula has no model, without being asked to search."""
        if self.is_cadical:
            assert not is_refuted
            return
        if self.is_same or (self.has_only_clauses and not self.has_searched):
            assert is_refuted == (not self.twin.add_clause([1, -1], no_return=False))
        if is_refuted:
            assert not self.judge.solve()
        else:
            assert self.unsearched.propagate()[0] or not self.has_only_clauses
            assert self.status is not False or self.core

    def add_clause(self):
        clause = [] if self.rng.random() < 0.02 else self.literals(1, 4)
        if self.model and self.rng.random() < 0.3:
            clause = [-self.rng.choice(self.model)]
        self.add("add_clause", [clause], clause)

    def append_formula(self):
        clauses = [self.literals(2, 5) for _ in range(self.rng.randint(0, 3))]
        self.add("append_formula", clauses, self.rng.choice([clauses, CNF(from_clauses=clauses)]))

    def add_atmost(self):
        row = self.rng.choice([self.distinct(4), self.literals(0, 8)])
        bound = self.rng.randint(len(row) // 3, len(row) + 1) - (self.rng.random() < 0.1)
        clauses = [list(each) for each in combinations([-x for x in row], bound + 1)]
        clauses += [[x, -x] for x in row]
        is_native = self.name in _NATIVE_AT_MOST and len(set(map(abs, row))) == len(row)
        self.has_only_clauses = False
        if (
            self.is_same
        ):  # we load clauses before at-most constraints, and the order steers a search
            self.ours.nof_clauses()
        if self.rng.random() < 0.5:
            self.add("add_atmost", clauses, row, bound, as_clauses=not is_native)
        else:
            plus = CNFPlus()
            plus.atmosts.append([row, bound])
            self.add("append_formula", clauses, plus, as_clauses=not (is_native and row))
        if self.is_same:
            self.ours.nof_clauses()

    def set_phases(self):
        everyone = range(1, self.variables + 1)
        phases = self.rng.choice([self.literals(0, 5), self.signed(everyone)])
        self.mention(phases)
        self.phases |= {abs(literal): literal for literal in phases}
        self.ours.set_phases(phases)
        with suppress(NotImplementedError):
            self.twin.set_phases(phases)

    def budget(self):
        method = self.rng.choice(["conf_budget", "prop_budget"])
        amount = self.rng.choice([-1, 0, 1, 2, 5, 40, 300, -7])
        if self.is_cadical and method == "prop_budget":
            with pytest.raises(NotImplementedError):
                self.ours.prop_budget(amount)
            return
        getattr(self.ours, method)(amount)
        self.has_budget = amount not in (0, -1)
        if self.is_same:
            getattr(self.twin, method)(amount)

    def interrupt(self):
        self.is_interrupted = not self.is_interrupted and self.rng.random() < 0.5
        method = "interrupt" if self.is_interrupted else "clear_interrupt"
        getattr(self.ours, method)()

    def twin_solves(self, assumed):
        if self.is_cadical and self.name != "cd":  # or it would call a spent budget UNSAT
            self.twin.conf_budget(-1)
        return self.twin.solve(assumed)

    def solve(self):
        repeated, assumed = self.assumptions()
        status, self.has_budget = self.ours.solve(repeated), False
        assert status is self.twin_solves(assumed)
        self.check_answer(status, assumed)

    def solve_limited(self):
        repeated, assumed = self.assumptions()
        status = self.ours.solve_limited(repeated, expect_interrupt=self.rng.random() < 0.5)
        if self.is_interrupted:
            assert status is not True
            self.is_same &= not self.is_cadical  # whose twin can't be interrupted
            if self.is_same:
                self.twin.interrupt()
                assert status is self.twin.solve_limited(assumed)
                self.twin.clear_interrupt()
        elif self.is_same:
            assert status is self.twin.solve_limited(assumed)
        assert status is not None or self.has_budget or self.is_interrupted
        self.has_budget &= self.is_interrupted or not self.is_cadical
        self.check_answer(status, assumed)

    def check_answer(self, status, assumed):
        self.status, self.has_searched = status, True
        self.model, self.core = self.ours.get_model(), self.ours.get_core()
        assert (self.model is not None) == (status is True)
        assert self.core is None or status is False
        if self.is_same:
            theirs = self.twin.get_model()
            assert theirs == (self.model and self.model[: len(theirs)])
            assert self.core == self.twin.get_core()
        if status:
            self.check_model(self.model, assumed)
            assert self.ours.answer.model == self.model
        elif status is False:
            core = self.core or []
            assert len(set(core)) == len(core) and set(core) <= set(assumed)
            assert not self.judge.solve(core)

    def check_model(self, model, assumed):
        assert list(map(abs, model)) == list(range(1, self.highest + 1))
        assert set(assumed) <= set(model) and self.judge.solve(model)
        if self.name in _KEEP_PHASES and len(self.phases) == self.highest:
            kept = {*assumed, *set(model).intersection(self.phases.values())}
            missed = set(self.phases.values()).difference(model)
            assert not any(self.judge.solve([*kept, phase]) for phase in missed)

    def propagate(self):
        (repeated, assumed), saving = self.assumptions(), self.rng.randint(0, 2)
        holds, implied = self.ours.propagate(repeated, saving)
        if self.is_same and not self.is_cadical:
            assert (holds, implied) == self.twin.propagate(assumed, saving)
        assert holds or not self.judge.solve(assumed)
        assert self.unsearched.propagate(assumed)[0] or not (holds and self.has_only_clauses)
        assert all(abs(literal) <= self.highest for literal in implied)
        for literal in set(implied).difference(assumed):
            assert not self.judge.solve(list({*assumed, -literal}))

    def enum_models(self):
        repeated, assumed = self.assumptions()
        shown = self.rng.sample(range(1, self.highest + 1), self.rng.randint(0, 1))
        wanted, count = self.rng.randint(1, 4), 0
        for model in islice(self.ours.enum_models(iter(repeated), iter(shown)), wanted):
            assert self.twin_solves(assumed)
            self.status, self.core, count = True, None, count + 1
            self.model = self.ours.answer.model
            self.check_model(self.model, assumed)
            assert model == ([self.model[v - 1] for v in shown] or self.model)
            self.note([blocking := [-literal for literal in model]])
            self.twin.add_clause(blocking)
        self.has_budget, self.has_searched = False, True
        if count < wanted:
            assert not self.twin_solves(assumed)
            self.check_answer(False, assumed)

    def read_results(self):
        status, model = self.ours.get_status(), self.ours.get_model()
        if status is False and self.status is not False:
            self.check_refuted(True)
        else:
            assert status is self.status
            if status is not False:
                self.check_refuted(False)
        assert model == (self.model if status else None) and self.ours.get_core() == self.core
        assert self.ours.nof_vars() == self.highest
        if self.is_same:
            assert status is self.twin.get_status()
            assert self.ours.nof_clauses() == self.twin.nof_clauses()
            assert self.ours.accum_stats()["conflicts"] == self.twin.accum_stats()["conflicts"]

    def delete(self):
        is_refuted = not self.is_cadical and self.unsearched.propagate()[0] is False
        self.ours.delete()
        self.ours.delete()
        model = self.ours.get_model()
        assert (
            model is None if is_refuted and self.has_only_clauses else model in (self.model, None)
        )
        assert model == self.model or not self.judge.solve()
        assert self.ours.get_core() == self.core
        for call in (self.ours.solve, self.ours.propagate, self.ours.nof_vars):
            with pytest.raises(satl0.InputError, match="deleted"):
                call()
        self.ours.new(self.name)
        self.start()
