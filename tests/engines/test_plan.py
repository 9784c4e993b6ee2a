from dataclasses import replace

import numpy as np
import pytest

import satl0
from satl0.base.deadline import NEVER
from satl0.base.status import Status
from satl0.checker.evidence import Finding, Lemmas, Model, gave_up
from satl0.checker.verify import verify
from satl0.engines.features import Features
from satl0.engines.plan import plan
from satl0.engines.race import Lane, race
from satl0.engines.table import ENGINES, Engine
from satl0.engines.task import SLICE, Task

LINEAR = Features(equations=2300, unknowns=2400)
RANDOM = Features(clauses=1000, long_clauses=1000)
STRUCTURED = Features(equations=600, unknowns=4000, clauses=9000, long_clauses=100)
ALL = [LINEAR, RANDOM, STRUCTURED, Features()]


def names(lanes):
    return [name for lane in lanes for name in lane.engines]


def lane_of(name, lanes):
    return next(lane for lane in lanes if name in lane.engines)


@pytest.mark.parametrize("features", ALL)
def test_cdcl_runs_unless_it_is_ruled_out_and_never_has_the_first_turn(features):
    assert "cdcl" in names(plan(features, 2, with_cdcl=True))[1:]
    assert "cdcl" not in names(plan(features, 2, with_cdcl=False))


@pytest.mark.parametrize(("features", "engine"), [(LINEAR, "projection"), (RANDOM, "walk")])
def test_an_engine_that_shares_its_core_with_cdcl_has_a_budget(features, engine):
    assert lane_of(engine, plan(features, 2, with_cdcl=True)).budget is None
    assert lane_of(engine, plan(features, 1, with_cdcl=True)).budget > 0


def test_a_slow_elimination_lets_cdcl_go_first():
    assert lane_of("elimination", plan(STRUCTURED, 2, with_cdcl=True)).delay == 2


def test_a_lane_stops_when_its_budget_is_spent():
    slices = []

    def endless(_task):
        while True:
            slices.append(SLICE)
            yield 0.25

    finding = race([Lane((Engine("endless", endless),), budget=1)], Task(satl0.Formula()))
    assert (finding.status, len(slices)) == ("UNKNOWN", 4)


def test_a_new_engine_is_one_line_and_cannot_take_another_name(monkeypatch):
    def impostor(task):
        yield SLICE
        if task.formula.variables != 2:
            return gave_up("not my size")
        return Finding(Status.SAT, "cdcl", Model(np.array([2])), exhaustive=True)

    monkeypatch.setitem(ENGINES, "new", Engine("new", impostor))
    assert "new" in names(plan(RANDOM, 2, with_cdcl=True))
    finding = race([Lane(("new",))], Task(satl0.Formula([[1, 2]])))
    assert (finding.found_by, finding.exhaustive) == ("new", False)


@pytest.mark.parametrize(("lemma", "passed_on"), [([1, -4], True), ([1, 4], False)])
def test_only_true_lemmas_reach_the_next_engine(lemma, passed_on):
    formula, warnings, received = satl0.Formula(xor=[[1, 2, 3], [2, 3, 4]]), [], []

    def leaves_a_lemma(_task):
        yield SLICE
        steps = [{"rule": "parity", "xors": list(formula.xor)}]
        return replace(gave_up("no luck"), lemmas=Lemmas(satl0.Formula([lemma]).blocks, steps))

    def listens(task):
        received.extend(task.formula.clauses)
        yield SLICE
        return gave_up("no luck")

    lane = Lane((Engine("first", leaves_a_lemma), Engine("second", listens)))
    race([lane], Task(formula, warn=warnings.append))
    assert (received, bool(warnings)) == ([lemma] * passed_on, not passed_on)


def test_a_certificate_may_rest_on_the_lemmas_of_an_earlier_engine():
    formula = satl0.Formula(
        [[1, 2], [5, 6]], at_most=[([1, 2, 3, 4, 5, 6], 2)], xor=[[1, 3, 5], [2, 4, -6]]
    )
    finding = race([Lane(("counting", "parity"))], Task(formula))
    assert verify(formula, finding, NEVER).checked_by == ("certificate",)
