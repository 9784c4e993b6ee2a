from dataclasses import replace

import pytest

from satl0.bench.record import Outcome
from satl0.bench.score import OVERALL, VIRTUAL_BEST, alarms, duel, summarise
from tests.bench.fakes import record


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
    assert (result.first_wins, result.second_wins, result.taught) == (0, 1, 3)
    assert duel([replace(run, witness_from=None) for run in taught], rival).first_wins == 2


def test_a_refuted_unsat_scores_nothing():
    records = [record("1", "liar", 0.1, Outcome.UNSAT), record("1", "honest", 3)]
    assert scores(records)[OVERALL, "liar"].solved == 0
    assert scores(records)[OVERALL, VIRTUAL_BEST].par2 == 3
    assert alarms(records) == ["1: disagreement: UNSAT from liar, a checked model from honest"]
