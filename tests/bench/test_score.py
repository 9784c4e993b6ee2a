from dataclasses import replace

import pytest

from satl0.bench.record import Outcome
from satl0.bench.score import OVERALL, VIRTUAL_BEST, alarms, duel, summarise
from tests.bench.synthetic import record


def scores(records):
    return {(score.family, score.solver): score for score in summarise(records)}


def test_par2_medians_and_the_virtual_best():
    table = scores(
        [
            *(record("1", "a", 1), record("1", "b", 4)),
            *(record("2", "a", 0.1, Outcome.CRASH), record("2", "b", 2, Outcome.UNSAT)),
            *(record("3", "a", 3, family="g"), record("3", "b", 10, Outcome.TIMEOUT, "g")),
        ]
    )
    seen = {key: (s.solved, s.runs, s.par2, s.median_seconds) for key, s in table.items()}
    assert seen[OVERALL, "a"] == (2, 3, 8, 3)
    assert seen[OVERALL, "b"] == (2, 3, pytest.approx(26 / 3), 4)
    assert seen[OVERALL, VIRTUAL_BEST] == (3, 3, 2, 2)
    assert seen["f", "a"] == (1, 2, 10.5, 5.5)
    assert seen["g", "b"] == (0, 1, 20, 10)


def test_a_taught_answer_never_wins():
    taught = [record(name, "a", 1, witness_from="cdcl") for name in "123"]
    rival = [record("1", "b", 5), record("2", "b", 10, Outcome.TIMEOUT), record("3", "b", 0.5)]
    best = scores(taught + rival)[OVERALL, VIRTUAL_BEST]
    assert (best.solved, best.par2) == (2, 8.5)
    result = duel(taught, rival)
    assert (result.first_wins, result.second_wins) == (0, 1)
    assert duel([replace(run, witness_from=None) for run in taught], rival).first_wins == 2


def test_a_refuted_unsat_scores_nothing():
    records = [record("1", "liar", 0.1, Outcome.UNSAT), record("1", "honest", 3)]
    assert scores(records)[OVERALL, "liar"].solved == 0
    assert scores(records)[OVERALL, VIRTUAL_BEST].par2 == 3
    assert alarms(records) == ["1: disagreement: UNSAT from liar, a checked model from honest"]


def test_an_unchecked_sat_refutes_nothing_but_is_a_disagreement():
    records = [record("1", "a", 2, Outcome.UNSAT), record("1", "b", 1, checked_by=())]
    table = scores(records)
    counts = {name: (s.sat, s.unsat, s.unchecked) for (_, name), s in table.items()}
    assert counts == {"a": (0, 1, 0), "b": (1, 0, 1), VIRTUAL_BEST: (1, 0, 1)}
    assert alarms(records) == ["1: disagreement: UNSAT from a, an unchecked SAT from b"]


def test_families_sort_by_number():
    families = ["4.25", "4.3", "n9-r10", "n10-r2", "r4.5", "r10"]
    records = [record(family, "a", 1, family=family) for family in sorted(families)]
    assert [s.family for s in summarise(records) if s.solver == "a"] == [*families, OVERALL]


def test_cores_are_shown_as_recorded():
    runs = [("1", "a", 2), ("1", "b", 1), ("2", "b", 4), ("1", "c", None)]
    table = scores([record(name, solver, 1, cores=cores) for name, solver, cores in runs])
    assert [score.cores for score in table.values()] == ["2", "1 to 4", "", ""]


def test_the_virtual_best_takes_the_lowest_solve_time():
    records = [record("1", "a", 1, solve_seconds=0.9), record("1", "b", 2, solve_seconds=0.1)]
    best = scores([*records, record("1", "outside", 0.5)])[OVERALL, VIRTUAL_BEST]
    assert (best.median_seconds, best.median_solve_seconds) == (0.5, 0.1)


def test_the_virtual_best_shows_no_solve_time_worse_than_a_taught_one():
    taught = record("1", "a", 1, solve_seconds=0.1, witness_from="walk")
    table = scores([taught, record("1", "b", 2, solve_seconds=1)])
    assert table[OVERALL, VIRTUAL_BEST].median_solve_seconds is None
