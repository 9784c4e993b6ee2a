import subprocess
from itertools import combinations

import pytest
from numpy.random import default_rng

import satl0
from satl0.base.kernels import is_built
from satl0.base.status import Status
from satl0.checker.verify import verify
from satl0.generate.ksat import ksat
from satl0.reduction.cnf import to_cnf
from satl0.runtime.deadline import NEVER
from satl0.schedule.features import Features
from satl0.schedule.task import Task
from satl0.structure.encoded_groups import KERNEL, find_encoded_groups
from tests.helpers import raced

REFUTABLE = ksat(default_rng(0), 50, 8, 3)


def pigeons(holes):
    seats = [[p * holes + h + 1 for h in range(holes)] for p in range(holes + 1)]
    pairs = [[-a, -b] for hole in zip(*seats, strict=True) for a, b in combinations(hole, 2)]
    return satl0.Formula(seats + pairs)


@pytest.fixture(params=["in this process", "CaDiCaL", "Kissat"])
def solver(request, monkeypatch):
    """With one core, the solver that suits the formula is the only one."""
    if request.param != "in this process":
        monkeypatch.setattr("satl0.engines.cdcl._SECONDS_TO_START_A_CHILD", 0)
        monkeypatch.setattr(Features, "looks_random", request.param == "Kissat")
    return request.param.replace("in this process", "CaDiCaL")


@pytest.mark.parametrize(
    ("formula", "status"),
    [
        (REFUTABLE, Status.UNSAT),
        (satl0.Formula(), Status.SAT),
        (satl0.Formula([[-7, 900], [3, -3]], exactly_one=[[7, 8, 9]]), Status.SAT),
    ],
)
def test_each_solver_is_named_and_the_credit_is_cdcls(solver, formula, status):
    finding = raced(Task(formula, cores=1), "cdcl")
    verdict = verify(formula, finding, NEVER)
    assert (verdict.status, verdict.found_by) == (status, "cdcl")
    assert solver in finding.seen[0]


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.parametrize("formula", [REFUTABLE, satl0.Formula([[1], []])])
def test_where_drat_is_wanted_only_a_refutation_with_it_serves(formula, cores):
    finding = raced(Task(formula, wants_drat=True, cores=cores), "cdcl")
    assert b"".join(finding.evidence.text()).endswith(b"0\n")


@pytest.mark.parametrize("cores", [1, 2, 8])
def test_each_core_gets_a_solver_up_to_two(cores, monkeypatch, nothing_is_left_running):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(a) or start(*a, **k))
    assert satl0.solve(pigeons(14), method="cdcl", jobs=cores, time=1).status == Status.UNKNOWN
    assert len(started) == min(cores, 2)


@pytest.mark.parametrize("options", [{"fast": True}, {"method": "cdcl"}])
def test_a_small_formula_needs_no_child(refused_starts, options):
    answer = satl0.solve(REFUTABLE, **options)
    assert (answer.status, answer.found_by, refused_starts) == (Status.UNSAT, "cdcl", [])


@pytest.mark.parametrize("jobs", [1, 2])
def test_without_children_the_search_goes_on_in_this_process(refused_starts, jobs):
    answer = satl0.solve(pigeons(7), method="cdcl", jobs=jobs, no_confirm=True)
    assert answer.status == Status.UNSAT and refused_starts
    assert any("could not be started: Operation not permitted" in line for line in answer.story)
    assert satl0.solve(pigeons(14), method="cdcl", jobs=jobs, time=0.2).status == Status.UNKNOWN


def test_without_children_models_are_still_listed(refused_starts):
    answer = satl0.solve([[1, 2, 3]], models="all", method="cdcl")
    assert len(answer.listed) == 7 and answer.complete and refused_starts


@pytest.mark.skipif(not is_built(KERNEL), reason="no compiler")
def test_the_search_for_encoded_groups_can_be_cancelled():
    formula = to_cnf(satl0.Formula(exactly_one=[list(range(1, 41))]))
    assert find_encoded_groups(formula, bytearray([0])).groups.rows
    assert not find_encoded_groups(formula, bytearray([1])).groups.rows
