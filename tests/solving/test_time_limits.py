"""The work that comes before an engine's first turn heeds the time limit too."""

from time import sleep

import numpy as np
import pytest

from satl0 import Formula, count, covers, models, solve
from satl0.base.errors import OutOfTime
from satl0.checker.certificate import certificate_error
from satl0.checker.model import LoadedFormula, confirms
from satl0.proof.certificate import Certificate
from satl0.reduction.system import system_by
from satl0.runtime.deadline import NEVER, Deadline
from satl0.schedule.task import Task

ROW = list(range(1, 50_001))
CHAIN = [[v, v + 1, v + 2] for v in ROW]

STEPS = {
    "clauses for a bound": lambda at: Task(Formula(at_most=[(ROW, 999)]), deadline=at).cnf,
    "unit propagation": lambda at: Task(Formula([[1], *CHAIN]), deadline=at).linear,
    "equations": lambda at: Task(Formula([], CHAIN), deadline=at).linear.equations.peeling,
    "an exact cover": lambda at: Task(Formula([], CHAIN), deadline=at).cover,
    "the 1-in-3 form": lambda at: system_by(Formula(at_most=[(ROW, 999)]), at),
    "the check of one row": lambda at: confirms(Formula(xor=[ROW]), np.array(ROW[1:]), at),
    "a long certificate": lambda at: certificate_error(
        Formula([[1]]), Certificate([{"literal": 1, "clause": [1]}] * len(ROW)), at
    ),
    "loading one row": lambda at: LoadedFormula(Formula(at_most=[(ROW, 999)]), at),
}


@pytest.mark.parametrize("name", STEPS)
def test_a_long_step_stops_at_the_deadline(name):
    with pytest.raises(OutOfTime):
        STEPS[name](Deadline.after(0))


@pytest.mark.parametrize(
    "run",
    [
        lambda rows, time: solve(rows, time=time),
        lambda rows, time: count(rows, time=time),
        lambda rows, time: (list(found := models(rows, time=time)), found.answer)[1],
        lambda rows, time: (list(found := covers(rows, time=time)), found.answer)[1],
    ],
)
def test_the_time_counts_from_the_call_and_not_from_the_last_row(run):
    def slow_rows():
        yield from ([1, 2], [2, 3], [1], [3])
        sleep(0.3)

    assert run(slow_rows(), 0.3).stopped == "time_limit"


def test_a_watched_loop_loses_no_step_and_a_short_one_ends():
    assert list(NEVER.watching(ROW)) == ROW
    assert list(Deadline.after(0).watching(ROW[:100])) == ROW[:100]


def test_projection_finds_its_model_through_a_child_process(monkeypatch):
    formula = Formula(exactly_one=CHAIN[:40])
    here = solve(formula, method="projection")
    monkeypatch.setattr("satl0.algebra.solution_space._WORK_IN_A_SECOND", 1e-3)
    in_a_child = solve(formula, method="projection")
    assert in_a_child.found_by == "projection" and in_a_child.model == here.model
