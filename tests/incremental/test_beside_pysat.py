"""satl0.Solver does what PySAT's does, on easy calls."""

import subprocess
import sys
from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from pysat import solvers
from pysat.card import CardEnc
from pysat.examples import lbx, musx, rc2
from pysat.formula import WCNF, CNFPlus, IDPool

import satl0
from satl0.incremental import stateful as cdcl

NAMES = ["m22", "g3", "g4", "cd15", "cd19", "cd30"]


class Pair:
    """Both solvers get the same calls. PySAT's gets at-most and XOR constraints spelt out."""

    def __init__(self, name, seed):
        self.rng, self.variables = Random(seed), 4
        self.ours, self.theirs = satl0.Solver(name), solvers.Solver("mgh")

    def literals(self, least, most):
        count = self.rng.randint(least, most)
        return [
            self.rng.randint(1, self.variables) * self.rng.choice((1, -1)) for _ in range(count)
        ]

    def assumptions(self):
        return list(dict.fromkeys(self.literals(0, 4)))

    def spell_out(self, row, clauses):
        self.theirs.append_formula([*clauses, *([x, -x] for x in row)])

    def more_variables(self):
        self.variables += 2

    def add_clause(self):
        clause = self.literals(1, 2) + self.literals(0, 3)
        self.theirs.add_clause(clause)
        if not self.ours.add_clause(clause, no_return=False):
            assert not self.theirs.solve()

    def append_formula(self):
        clauses = [self.literals(3, 4) for _ in range(3)]
        self.ours.append_formula(iter(clauses))
        self.theirs.append_formula(clauses)

    def add_atmost(self):
        row = self.literals(1, 7)
        bound = self.rng.randint(len(row) // 3, len(row))
        self.ours.add_atmost(row, bound)
        self.spell_out(row, combinations([-x for x in row], bound + 1))

    def add_xor_clause(self):
        row, value = self.literals(1, 7), self.rng.random() < 0.5
        self.ours.add_xor_clause(row, value)
        wrong = [s for s in product((1, -1), repeat=len(row)) if s.count(-1) % 2 != value]
        self.spell_out(row, [[x * sign for x, sign in zip(row, s, strict=True)] for s in wrong])

    def set_phases(self):
        literals = self.assumptions()
        self.ours.set_phases(literals)
        self.theirs.set_phases(literals)

    def propagate(self):
        assumed = self.assumptions()
        holds, implied = self.ours.propagate(assumed)
        assert self.theirs.solve(assumed) <= holds
        assert not any(self.theirs.solve([*assumed, -literal]) for literal in implied)

    def solve(self):
        assumed = self.assumptions()
        status = self.rng.choice([self.ours.solve, self.ours.solve_limited])(assumed)
        assert status is self.theirs.solve(assumed) is self.ours.get_status()
        model, core = self.ours.get_model(), self.ours.get_core()
        assert self.ours.nof_vars() == max(0, self.theirs.nof_vars())  # PySAT starts at -1
        if status:
            assert list(map(abs, model)) == list(range(1, self.theirs.nof_vars() + 1))
            assert core is None and set(assumed) <= set(model) and self.theirs.solve(model)
            assert self.ours.answer.model == model
        else:
            assert model is None and set(core or ()) <= set(assumed)
            assert not self.theirs.solve(core or [])

    def enum_models(self):
        assumed = self.literals(2, 2)
        self.theirs.solve(assumed)
        shown = self.rng.sample(range(1, self.theirs.nof_vars() + 1), 1)
        ours = sorted(self.ours.enum_models(assumed, shown))
        assert ours == sorted(self.theirs.enum_models(assumed, shown))

    def step(self):
        adding = [self.add_clause, self.append_formula, self.add_atmost, self.add_xor_clause]
        asking = [self.set_phases, self.propagate, self.enum_models, *[self.solve] * 6]
        self.rng.choice([*adding, *asking, self.more_variables, self.more_variables])()


@pytest.mark.parametrize("name", NAMES)
def test_random_calls_agree(name):
    for seed in range(60):
        pair = Pair(name, seed)
        for _ in range(50):
            pair.step()


def test_every_name_of_pysat_is_taken():
    for family, names in vars(solvers.SolverNames).items():
        if not family.startswith("_"):
            with satl0.Solver(names[0].upper(), [[1, 2], [-1]]) as solver:
                assert not solver.solve([-2]) and solver.get_core() == [-2]
    with pytest.raises(solvers.NoSuchSolverError):
        satl0.Solver("nobody")


def soft_formula(seed):
    rng, formula = Random(seed), WCNF()
    for number in range(110):
        clause = [v * rng.choice((1, -1)) for v in rng.sample(range(1, 15), 3)]
        formula.append(clause, weight=None if number < 20 else rng.randint(1, 4))
    return formula


@pytest.mark.parametrize("seed", range(3))
def test_pysats_own_algorithms_run_on_it(seed, monkeypatch):
    formula = soft_formula(seed)

    def cost():
        with rc2.RC2(formula.copy()) as maxsat:
            maxsat.compute()
            return maxsat.cost

    def holds(numbers):
        clauses = formula.hard + [formula.soft[number - 1] for number in numbers]
        return solvers.Solver(bootstrap_with=clauses).solve()

    least = cost()
    for module in (rc2, musx, lbx):
        monkeypatch.setattr(module, "Solver", satl0.Solver)
    assert cost() == least > 0
    core = set(musx.MUSX(formula.copy(), verbosity=0).compute())
    assert not holds(core) and all(holds(core - {number}) for number in core)
    dropped = lbx.LBX(formula.copy()).compute()
    kept = set(range(1, len(formula.soft) + 1)) - set(dropped)
    assert holds(kept) and not any(holds({*kept, number}) for number in dropped)


@pytest.mark.parametrize("name", ["m22", "cd19"])
def test_a_pool_never_meets_the_solvers_own_variables(name):
    pool, solver = IDPool(), satl0.Solver(name)
    row = [pool.id(place) for place in range(8)]
    solver.add_xor_clause(row)
    solver.add_atmost(row, 4)
    assert solver.solve()
    solver.append_formula(CardEnc.atleast(row, 2, vpool=pool))
    assert solver.solve() and len(solver.get_model()) == solver.nof_vars() == pool.top
    assert len(list(solver.enum_models(projection=row))) == 56  # three of eight


def test_it_takes_cnfplus_formulas_and_numpy():
    plus = CNFPlus()
    plus.append([1, 2, 3])
    plus.append([[1, 2, 3], 1], is_atmost=True)
    for source in (plus, satl0.Formula(exactly_one=[[1, 2, 3]])):
        assert len(list(satl0.Solver(bootstrap_with=source).enum_models())) == 3
    solver = satl0.Solver(bootstrap_with=np.array([[1, 2], [-1, 2]]))
    assert not solver.solve([np.int64(-2)]) and solver.get_core() == [-2]
    assert list(satl0.Solver().enum_models()) == [[]]


@pytest.mark.parametrize("bad", [[1, 0], [True], [1.0], ["1"], "12", 3, {1: True}, [2**40]])
def test_a_bad_literal_is_refused_and_nothing_is_added(bad):
    solver = satl0.Solver(bootstrap_with=[[1, 2]])
    for call in (solver.add_clause, solver.solve, lambda row: solver.append_formula([[-1], row])):
        with pytest.raises(satl0.InputError):
            call(bad)
    assert solver.solve([1]) and solver.nof_vars() == 2


def test_what_it_cannot_do_is_refused():
    with pytest.raises(NotImplementedError, match="weights"):
        satl0.Solver().add_atmost([1, 2], 2, weights=[1, 2])
    with pytest.raises(NotImplementedError, match="sync_with"):
        satl0.Solver("cd30", sync_with=IDPool())
    with satl0.Solver() as solver:
        assert solver.answer is None
    with pytest.raises(satl0.InputError, match="deleted"):
        solver.solve()


def test_it_keeps_its_own_copies():
    clause, solver = [1], satl0.Solver()
    solver.add_clause(clause)
    clause[0] = -1
    assert solver.solve()
    solver.get_model().clear()
    assert solver.get_model() == [1]


def test_the_answer_has_the_credit():
    solver = satl0.Solver(bootstrap_with=[[1, 2]])
    solver.solve()
    assert (solver.answer.found_by, solver.answer.checked_by) == ("cdcl", ("pysat:minisat22",))
    solver.solve([-1, -2])
    assert solver.answer.checked_by == () and solver.answer.reason.startswith("unconfirmed")


@pytest.mark.parametrize("wrong", [[-1, -2, 3], [1, 2, 3], [1, -2, -3], [-1, 2, 3], [1]])
def test_a_wrong_model_is_caught(wrong, monkeypatch):
    solver = satl0.Solver(bootstrap_with=[[1, 2]])
    assert solver.solve()
    solver.add_atmost([1, 2], 1)
    solver.add_xor_clause([3])
    monkeypatch.setattr(cdcl.Cdcl, "model", lambda _: wrong)
    with pytest.raises(RuntimeError, match="rejected"):
        solver.solve([1])
    assert solver.get_model() is None


def test_easy_calls_load_no_numpy():
    program = "import satl0, sys; s = satl0.Solver(bootstrap_with=[[1]]); s.add_atmost([1, 2], 1)"
    program += "; assert s.solve([-2]) and 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
