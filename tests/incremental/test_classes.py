"""satl0.solvers has what the installed pysat.solvers has."""

import inspect
import pickle
import subprocess
import sys
from types import ModuleType

import pysolvers
import pytest
from pysat import solvers as theirs
from pysat.formula import CNFPlus

import satl0
from satl0 import solvers as ours
from satl0.incremental.names import stand_in_for
from tests.hard_formulas import pigeons
from tests.helpers import ROOT

DEFINED = [
    name
    for name, kind in inspect.getmembers(theirs, inspect.isclass)
    if kind.__module__ == theirs.__name__ and name[0] != "_"
]
CLASSES = sorted(set(DEFINED) - {"Solver", "SolverNames", "NoSuchSolverError"})
NO_MODEL = [[1, 2], [-1, 2], [1, -2], [-1, -2]]


def placed(function):
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD}


def test_a_star_import_gives_every_class():
    names = {}
    exec("from satl0.solvers import *", names)
    assert len(CLASSES) > 20 and {*DEFINED, "IDPool", "CNFPlus"} <= set(names)
    assert names["Solver"] is satl0.Solver and names["SolverNames"] is theirs.SolverNames
    assert names["NoSuchSolverError"] is theirs.NoSuchSolverError


@pytest.mark.parametrize("name", ["Solver", *CLASSES])
def test_every_method_has_pysats_parameters_or_says_that_it_is_not_offered(name):
    kind = getattr(ours, name)
    for method, wanted in inspect.getmembers(getattr(theirs, name), inspect.isfunction):
        if method[0] == "_" and method != "__init__":
            continue
        found = getattr(kind, method)
        if found.__name__ == "refuse":
            with pytest.raises(NotImplementedError, match=f"does not offer {method}"):
                found(kind())
        elif method in ("__init__", "new"):
            assert list(placed(found).items()) == list(placed(wanted).items()), method
        else:
            assert list(placed(found))[: len(placed(wanted))] == list(placed(wanted)), method


def test_the_stub_has_every_class_with_its_constructor():
    module = ModuleType("stub")
    exec((ROOT / "satl0" / "solvers.pyi").read_text(), stub := vars(module))
    assert set(ours.__all__) <= {*stub, *inspect.get_annotations(module)}
    for name in CLASSES:
        declared, built = stub[name], getattr(ours, name)
        assert list(placed(declared.__init__).items()) == list(placed(built.__init__).items())
        assert set(dir(built)) <= set(dir(declared))


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_runs_what_its_name_runs(name, monkeypatch):
    monkeypatch.setattr(pysolvers, "lingeling_new", lambda: pytest.fail("Lingeling ran"))
    spelling = {"MinisatGH": "minisat-gh"}.get(name, name)
    with getattr(ours, name)([[1, 2], [-1]], True, time=60, seed=1) as solver:
        assert solver._calls._stand_in is stand_in_for(spelling)
        assert solver.status is None and solver.solve() and solver.get_model() == [-1, 2]
        assert not solver.solve([-2]) and solver.status is False and solver.get_core() == [-2]
    solver.new(NO_MODEL, with_proof=True)
    assert not solver.solve() and solver.get_proof()[-1] == "0"
    assert pickle.loads(pickle.dumps(type(solver))) is type(solver)


def test_flags_count_by_their_position():
    assert ours.Glucose3(None, False, True).get_proof() is None
    assert ours.Glucose3(None, False, False, True).get_proof() == []
    (solver := ours.Cadical153()).delete()
    solver.new(None, False, True)
    assert solver.get_proof() == []
    for arguments, keywords in [((None, False, False), {}), ((), {"name": "g3"}), ((), {"a": 1})]:
        with pytest.raises(TypeError):
            ours.Mergesat3(*arguments, **keywords)


@pytest.mark.parametrize("name", ["Minicard", "Cadical195", "CryptoMinisat"])
def test_a_subclass_sees_every_clause_and_every_call(name):
    def seen_under(module):
        seen = []

        class Recording(getattr(module, name)):
            def add_clause(self, clause, no_return=True):
                seen.append(list(clause))
                return super().add_clause([int(x) for x in clause], no_return)

            def solve(self, assumptions=()):
                seen.append("solve")
                return super().solve(assumptions)

        solver = Recording(bootstrap_with=[[1, 2]])
        solver.append_formula([[-1]])
        assert list(solver.enum_models()) == [[-1, 2]]
        return seen

    wanted = [[1, 2], [-1], "solve", [1, -2], "solve"]
    assert seen_under(ours) == wanted
    assert name == "CryptoMinisat" or seen_under(theirs) == wanted  # which may not be installed


def test_a_subclass_gets_the_at_most_constraints_of_a_formula():
    class Plain(ours.Minicard):
        def add_clause(self, clause, no_return=True):
            return super().add_clause(clause, no_return)

    plus = CNFPlus()
    plus.extend([[1, 2], [[1, 2], 1]])
    assert sorted(Plain(plus).enum_models()) == [[-1, 2], [1, -2]]


@pytest.mark.parametrize("module", [ours, theirs])
def test_a_subclass_of_solver_may_change_what_its_methods_take_and_give(module):
    class ByName(module.Solver):
        def append_formula(self, text):
            super().append_formula([[int(word) for word in text.split()]])

        def get_model(self):
            return "some names"

    solver = ByName("g3", [[1, 2]])
    solver.append_formula("-1")
    assert list(solver.enum_models()) == [[-1, 2]]


def test_a_subclass_may_keep_its_own_status_and_answer():
    class Keeping(ours.Glucose4):
        def __init__(self):
            super().__init__()
            self.status = self.answer = "mine"

    assert (solver := Keeping()).solve() and solver.status == solver.answer == "mine"


def test_cryptominisats_time_budget_is_for_one_limited_call():
    solver = ours.CryptoMinisat(pigeons(20), time=60)
    solver.time_budget(0)
    assert solver.solve_limited() is None and solver.solve_limited() is False


def test_a_bare_import_reaches_the_classes_and_loads_no_numpy():
    program = f"""
import satl0, sys
solver = satl0.solvers.Glucose3({NO_MODEL}, with_proof=True)
assert not solver.solve() and solver.get_proof() and 'numpy' not in sys.modules
"""
    subprocess.run([sys.executable, "-W", "error", "-c", program], check=True)
