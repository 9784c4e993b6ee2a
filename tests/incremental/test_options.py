"""Hints are accepted, CaDiCaL's options reach it, and nothing that matters is dropped."""

from random import Random

import pytest
from pysat import solvers as theirs
from pysat.examples import hitman

import satl0
from satl0 import solvers as ours
from tests.hard_formulas import pigeons


@pytest.mark.parametrize("name", ["cd15", "cd19", "cd30", "m22", "g4"])
def test_an_option_does_what_it_does_in_pysat(name):
    def model(module, **options):
        solver = module.Solver(name)
        solver.configure({"lucky": False, "seed": 7, **options})
        solver.append_formula([[1, 2, 3], [-1, -2, -3]])
        assert solver.solve()
        return solver.get_model()

    is_cadical = name.startswith("cd")
    for module in (ours, theirs):
        assert (model(module, phase=0) != model(module, phase=1)) == is_cadical


@pytest.mark.parametrize("options", [[("seed", 1)], {1: 1}, {"seed": "1"}, {"seed": 2**40}])
def test_a_bad_option_is_refused(options):
    with pytest.raises(satl0.InputError):
        ours.Cadical195().configure(options)


def test_options_that_would_be_missed_are_refused():
    solver = ours.Glucose42()
    solver.set_rnd_seed(3)
    solver.set_rnd_pol(False)
    with pytest.raises(NotImplementedError, match="rnd-freq"):
        solver.set_rnd_freq(0.5)
    for option in ("factor", "check"):
        with pytest.raises(NotImplementedError, match=option):
            ours.Cadical300([[1, 2]]).configure({option: 1})


def test_a_pool_is_ignored_where_pysat_ignores_it():
    assert ours.Solver("g3", [[5]], sync_with=(pool := ours.IDPool())).solve() and pool.top == 0


def test_a_budget_of_decisions_holds_for_one_call_beside_that_of_conflicts():
    solver = ours.Cadical195(pigeons(7))
    solver.dec_budget(700)
    solver.conf_budget(-1)
    assert solver.solve_limited() is None and 700 <= solver.accum_stats()["decisions"] < 720
    solver.dec_budget(10**12)
    solver.conf_budget(5)
    assert solver.solve_limited() is None and solver.solve_limited() is False
    with pytest.raises(NotImplementedError, match="dec_budget"):
        ours.Glucose3().dec_budget(5)


def test_a_warm_start_changes_no_answer():
    solver = ours.Minisat22([[1, 2]], warm_start=True)
    solver.start_mode(warm=True)
    assert len(list(solver.enum_models())) == 3


@pytest.mark.parametrize("name", ["cd15", "cd19"])
def test_without_elimination_cadicals_models_follow_the_phases(name):
    for seed in range(10):
        rng, solver = Random(seed), ours.Solver(name)
        solver.configure({"elim": 0})
        rows = [rng.sample(range(1, 41), 14) for _ in range(6)]
        for row in rows:
            solver.add_atmost([-variable for variable in row], len(row) - 5)  # at least five
        solver.set_phases(range(-1, -41, -1))
        assert solver.solve()
        true = {literal for literal in solver.get_model() if literal > 0}
        assert true <= {v for row in rows if len(true.intersection(row)) == 5 for v in row}


@pytest.mark.parametrize("name", ["mgh", "cd15", "cd19", "lgl"])
def test_pysats_hitting_sets_stay_minimal(name, monkeypatch):
    rng = Random(0)
    sets = [rng.sample(range(12), 3) for _ in range(10)]

    def all_hitting_sets(solver):
        with hitman.Hitman(sets, solver=solver, htype="sat") as finder:
            return sorted(map(sorted, finder.enumerate()))

    wanted = all_hitting_sets("mgh")
    monkeypatch.setattr(hitman, "Solver", ours.Solver)
    assert all_hitting_sets(name) == wanted
