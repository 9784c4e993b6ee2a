import numpy as np
import pytest

from satl0.checker.usage import used_constraints
from satl0.formula.formula import Formula
from satl0.proof.certificate import Certificate
from satl0.schedule.task import Task
from tests.helpers import raced

PIGEONS = [[1, 2], [3, 4], [5, 6]]
HOLES = [[-1, -3], [-1, -5], [-3, -5], [-2, -4], [-2, -6], [-4, -6]]
ROWS = [[1, [-1, -2], 1], [1, [-3, -4], 1], [1, [-5, -6], 1], [1, [1, 3, 5], 1], [1, [2, 4, 6], 1]]
COUNTING = {"rule": "counting", "rows": ROWS}


def unit(literal):
    return {"rule": "clause", "literal": literal, "clause": [literal]}


def test_spare_and_repeated_constraints_are_left_out():
    formula = Formula([[7, 8], *PIGEONS, *HOLES, [2, 1]], xor=[[7, 9]])
    used = used_constraints(formula, Certificate([COUNTING]))
    assert formula.select(used).clauses == PIGEONS + HOLES
    assert used.sum() == 9


def test_an_assumption_that_only_an_idle_step_reads_is_left_out():
    formula = Formula([[1, 2], [3, 4], [5, 6, 7], *HOLES], variables=8).assuming([8, -7])
    rows = [*ROWS[:2], [1, [-5, -6, -7], 2], *ROWS[3:]]
    steps = [unit(8), unit(-7), {"rule": "counting", "rows": rows}]
    assert used_constraints(formula, Certificate(steps))[-2:].tolist() == [False, True]


def test_a_certificate_that_fails_keeps_everything():
    formula = Formula(PIGEONS + HOLES[1:]).assuming([1])
    assert used_constraints(formula, Certificate([COUNTING])).all()


@pytest.mark.parametrize(
    ("engine", "constraints"),
    [
        ("parity", {"xor": [[1, 2, 3], [3, 4, 5], [1, 2, 4, 5]]}),
        ("counting", {"clauses": PIGEONS, "at_most": [([1, 3, 5], 1), ([2, 4, 6], 1)]}),
        ("elimination", {"exactly_one": [[1, 2], [2, 3], [1, 3]]}),
    ],
)
def test_the_engines_certificates_are_traced(engine, constraints):
    needed = Formula(**constraints)
    formula = needed.with_clauses([[10, 11, 12], [13]])
    certificate = raced(Task(formula), engine).evidence
    used = used_constraints(formula, certificate)
    assert formula.select(used).blocks == needed.blocks
    assert np.count_nonzero(~used) == 2


def test_a_group_that_an_idle_step_named_first_rests_on_its_clauses_alone():
    formula = Formula([[7], *PIGEONS, *HOLES])
    idle = {"rule": "counting", "rows": [[1, [1, 3, 5], 1], [1, [-7], 0]]}
    used = used_constraints(formula, Certificate([idle, COUNTING]))
    assert formula.select(used).clauses == PIGEONS + HOLES
