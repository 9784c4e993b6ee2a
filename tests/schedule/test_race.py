from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import satl0
from satl0.base.status import Status
from satl0.checker.verify import verify
from satl0.engines.table import ENGINES, KISSAT, SHORT_CDCL, Engine
from satl0.proof.finding import Finding, Lemmas, Model, gave_up
from satl0.runtime.deadline import NEVER
from satl0.schedule.features import Features
from satl0.schedule.policy import plan
from satl0.schedule.race import Lane, race
from satl0.schedule.task import SLICE, WAITING, Task

LINEAR = Features(equations=2300, unknowns=2400)
RANDOM = Features(clauses=1000, long_clauses=1000, clause_literals=3000, has_one_width=True)
STRUCTURED = Features(
    equations=600, unknowns=4000, clauses=9000, long_clauses=100, clause_literals=18_000
)
COVER = Features(equations=2250, unknowns=4000, has_rows=True, row_literals=12_000)
COLOURING = replace(COVER, clauses=9000, clause_literals=18_000)
ALL = [LINEAR, RANDOM, STRUCTURED, COVER, COLOURING, Features()]


def names(lanes):
    return [name for lane in lanes for name in lane.engines]


def lane_of(name, lanes):
    return next(lane for lane in lanes if name in lane.engines)


@pytest.mark.parametrize("features", ALL)
def test_cdcl_runs_unless_it_is_ruled_out(features):
    for cores in (1, 2):
        assert "cdcl" in names(plan(features, cores, with_cdcl=True))
    assert not {"cdcl", KISSAT, SHORT_CDCL} & set(names(plan(features, 2, with_cdcl=False)))


def test_projection_has_a_budget_where_it_shares_its_core_with_cdcl():
    assert lane_of("projection", plan(LINEAR, 2, with_cdcl=True)).budget is None
    assert lane_of("projection", plan(LINEAR, 1, with_cdcl=True)).budget > 0


def test_the_walk_leaves_its_core_to_a_second_solver_but_never_stops():
    def walk_and_cadical(literals):
        lanes = plan(replace(RANDOM, clause_literals=literals), 2, with_cdcl=True)
        return lane_of("walk", lanes), lane_of("cdcl", lanes)

    walk, cadical = walk_and_cadical(3200)
    assert walk.budget == cadical.delay < 1 and 0 < walk.share < 0.2
    assert walk_and_cadical(25_000)[0].budget > 60


@pytest.mark.parametrize(
    ("features", "wants_drat", "solver"),
    [(RANDOM, False, KISSAT), (RANDOM, True, "cdcl"), (STRUCTURED, False, "cdcl")],
)
def test_one_core_runs_the_solver_that_suits_the_formula(features, wants_drat, solver):
    lanes = [lane for lane in plan(features, 1, True, wants_drat) if "cdcl" in lane.engines]
    assert next(name for name in names(lanes) if name in ("cdcl", KISSAT)) == solver
    assert len(lanes) == 1


def test_a_lane_with_a_share_goes_on_after_its_budget():
    def slow(_task):
        yield from [1.0] * 3
        return Finding(Status.SAT)

    lane = Lane((Engine("slow", slow),), budget=1, share=0.5)
    assert race([lane], Task(satl0.Formula())).found_by == "slow"


def test_a_stand_in_makes_way_for_a_run_with_lemmas():
    formula, log = satl0.Formula(xor=[[1, 2, 3], [2, 3, 4]]), []

    def leaves_a_lemma(_task):
        yield SLICE
        steps = [{"rule": "parity", "xors": list(formula.xor)}]
        return replace(gave_up("no luck"), lemmas=Lemmas(satl0.Formula([[1, -4]]).blocks, steps))

    def solver(task):
        for _ in range(4):
            log.append(len(task.formula.clauses))
            yield SLICE
        return gave_up("no luck")

    engine, warnings = Engine("solver", solver), []
    race(
        [Lane((engine,), stands_in=True), Lane((Engine("first", leaves_a_lemma), engine))],
        Task(formula, warn=warnings.append),
    )
    assert log == [0, 0, 1, 1, 1, 1] and not warnings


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


def test_on_a_cover_everything_else_waits_for_search_and_decimation():
    lanes = plan(COVER, 2, with_cdcl=True)
    assert names(lane for lane in lanes if not lane.waits) == ["search", "decimation"]
    assert lane_of("cdcl", lanes).waits > lane_of("counting", lanes).waits
    assert lane_of("decimation", lanes).budget is None
    assert lane_of("decimation", plan(COVER, 1, with_cdcl=True)).budget > 0


def test_among_many_clauses_cdcl_goes_before_the_engines_for_covers():
    lanes = plan(COLOURING, 2, with_cdcl=True)
    assert min(lane_of(name, lanes).delay for name in ("search", "decimation")) > 0
    assert lanes[0].engines == (SHORT_CDCL,) and not lane_of("cdcl", lanes).delay


def test_nearly_square_equations_are_left_to_the_algebra():
    lanes = plan(replace(LINEAR, has_rows=True, row_literals=6900), 2, with_cdcl=True)
    assert lanes[0].engines == ("elimination", "projection", KISSAT)
    assert not {"search", "decimation"} & set(names(lanes))


@pytest.mark.parametrize("features", ALL)
def test_without_cdcl_nothing_depends_on_the_clock_or_the_cores(features):
    def outline(cores):
        return [replace(lane, branches=None) for lane in plan(features, cores, with_cdcl=False)]

    assert outline(1) == outline(8) and not any(lane.delay for lane in outline(1))


def test_a_lane_sits_out_its_rounds_and_a_waiting_one_holds_a_core():
    log = []

    def engine(name, turn):
        def run(task):
            for _ in range(3):
                log.append((name, task.free_cores))
                yield turn
            return gave_up("no luck")

        return Engine(name, run)

    lanes = [Lane((engine("own", SLICE),)), Lane((engine("child", WAITING),), waits=1)]
    task = Task(satl0.Formula(), cores=4)
    race(lanes, task)
    assert log[:4] == [("own", 4), ("own", 4), ("child", 4), ("own", 3)]
    assert task.free_cores == 4


def test_equations_that_counting_finds_reach_the_engines_for_covers():
    """Twelve groups need a true literal each, and twelve others allow one each."""
    table = np.arange(1, 145).reshape(12, 12)
    pairs = [[-a, -b] for row in table.tolist() for a in row for b in row if a < b]
    task = Task(satl0.Formula([*table.T.tolist(), *pairs]))
    assert not task.features.has_rows
    lanes = plan(task.features, 2, with_cdcl=False)
    planned = []

    def branches(features):
        planned.extend(names(lane_of("counting", lanes).branches(features)))
        return [Lane(("decimation",))]

    with pytest.MonkeyPatch.context() as patch:  # or else the linear program's corner is a model
        patch.setattr("satl0.engines.counting.engine._is_model", lambda *_: False)
        finding = race([Lane(("counting",), branches=branches)], task)
    assert planned == ["search", "decimation"] and finding.found_by == "decimation"
    assert verify(task.formula, finding, NEVER).status == Status.SAT


def test_a_refutation_by_search_gives_way_to_a_certificate():
    """Seven points can't be paired off."""
    pairs = [(a, b) for a in range(7) for b in range(a)]
    rows = [[i for i, pair in enumerate(pairs, 1) if point in pair] for point in range(7)]
    formula = satl0.Formula(exactly_one=rows)
    assert race([Lane(("search",))], Task(formula)).found_by == "search"
    assert satl0.solve(formula, fast=True).checked_by == ("certificate",)


def test_counting_looks_at_a_matching_before_decimation_does():
    edges = list(combinations(range(8), 2))
    rows = [[i for i, edge in enumerate(edges, 1) if vertex in edge] for vertex in range(8)]
    lanes = plan(Features.of(satl0.Formula(exactly_one=rows)), 2, with_cdcl=True)
    assert lane_of("counting", lanes).waits == 0 < lane_of("decimation", lanes).waits
