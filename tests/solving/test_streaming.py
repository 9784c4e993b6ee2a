import os
import signal
import threading
import time
from itertools import islice

import numpy as np
import pytest
from numpy.random import default_rng

import satl0
from satl0.cdcl import all_models
from satl0.engines import cdcl
from satl0.formula.rows import Rows
from satl0.proof.finding import refuted
from satl0.runtime.deadline import Deadline
from tests.helpers import brute_force, random_formula

ENDLESS = [[variable, variable + 1, variable + 2] for variable in range(1, 90)]


def queens(size):
    squares = [(row, column) for row in range(size) for column in range(size)]
    options = {(r, c): [f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r, c in squares}
    return options, {item for items in options.values() for item in items[2:]}


def permutations(size):
    return [[("row", row), ("column", column)] for row in range(size) for column in range(size)]


@pytest.mark.parametrize("seed", range(6))
def test_projected_models_are_those_of_brute_force(seed):
    rng = default_rng(seed)
    formula = random_formula(rng, clauses=3, exactly_one=1)
    chosen = (1 + np.flatnonzero(rng.random(formula.variables) < 0.6)).tolist()
    every = brute_force(formula)
    expected = sorted({tuple(model[v - 1] for v in chosen) for model in every})
    stream = satl0.models(formula, project=chosen, no_confirm=seed > 0)
    listed = list(stream)
    assert all(model in every for model in listed) and stream.complete
    assert sorted(tuple(model[v - 1] for v in chosen) for model in listed) == expected
    assert satl0.count(formula, project=chosen).count == len(expected)


def test_an_empty_projection_leaves_one_model():
    assert len(list(satl0.models([[1, 2]], project=[]))) == 1


@pytest.mark.parametrize("project", [[3], [0], [-1], "file", "12", [True]])
def test_a_bad_projection_is_refused_at_the_call(project):
    with pytest.raises(satl0.InputError, match="project"):
        satl0.models([[1, 2]], project=project)


@pytest.mark.parametrize("seed", range(12))
def test_regions_neither_lose_nor_repeat_a_model(seed, monkeypatch):
    monkeypatch.setattr(all_models, "_MODELS_IN_A_REGION", 2 + seed % 4)
    rng = default_rng(seed)
    clauses = [(rng.permutation(9)[:3] + 1) * rng.choice([-1, 1], 3) for _ in range(12)]
    formula = satl0.Formula([*clauses, range(1, 10)])
    places = list(range(9 - seed % 3))
    found = filter(None, all_models.distinct_models(formula.clauses.packed(), places, 9))
    listed = [tuple(model[: len(places)]) for model in found]
    expected = {tuple(model[: len(places)]) for model in brute_force(formula)}
    assert sorted(listed) == sorted(expected)


@pytest.mark.parametrize("how", ["close", "drop", "time"])
def test_stopping_early_leaves_nothing_running(how, nothing_is_left_running):
    stream = satl0.models(ENDLESS, time=0.5 if how == "time" else None)
    if how == "time":
        assert len({tuple(model) for model in stream}) and stream.answer.stopped == "time_limit"
    else:
        assert len({tuple(model) for model in islice(stream, 200)}) == 200
    assert not stream.complete
    if how == "close":
        stream.close()
    del stream


def test_ctrl_c_is_pythons_own_and_leaves_no_thread():
    threads, stream = threading.active_count(), satl0.covers(permutations(14))
    next(stream)
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt), stream:
        timer.start()
        for _ in stream:
            pass
    timer.join()
    # Ctrl-C may land inside Thread.start, too early to join it. It ends after its batch.
    patience = Deadline.after(5)
    while threading.active_count() > threads and not patience.passed:
        time.sleep(0.01)
    assert threading.active_count() == threads and not stream.complete


def test_a_listers_wrong_model_ends_the_list(monkeypatch):
    def lying(task, distinct_on):
        yield Rows.of([[1], [2], [1, 2], []])
        return refuted(None)

    monkeypatch.setattr(cdcl, "each_model", lying)
    stream = satl0.models([[1, 2], [-1, -2]], method="cdcl")
    assert sorted(stream) == [[-1, 2], [1, -2]]
    assert not stream.complete and stream.answer.stopped == "failed_check"


def test_a_lister_that_stops_short_is_contradicted(monkeypatch):
    def lazy(task, distinct_on):
        yield 0.0
        return refuted(None)

    monkeypatch.setattr(cdcl, "each_model", lazy)
    answer = satl0.solve([[1, 2]], models="all", method="cdcl")
    assert not answer.complete and "disagrees" in answer.reason


def test_other_engines_stand_in_for_a_stuck_lister(monkeypatch):
    def stuck(task, distinct_on):
        while True:
            yield 0.01

    monkeypatch.setattr("satl0.engines.search.each_cover", stuck)
    formula = satl0.Formula(exactly_one=[[1, 2, 3], [3, 4, 5], [1, 4, 6], [2, 5, 6]])
    answer = satl0.solve(formula, models="all")
    assert sorted(answer.models) == brute_force(formula) and answer.complete
    assert "search" not in answer.models_found_by[1:]


def test_covers_come_by_name_and_a_short_list_is_confirmed():
    options, diagonals = queens(6)
    stream = satl0.covers(options, secondary=diagonals)
    boards = sorted([column for _, column in sorted(board)] for board in stream)
    assert boards == [
        [1, 3, 5, 0, 2, 4],
        [2, 5, 1, 4, 0, 3],
        [3, 0, 4, 1, 5, 2],
        [4, 2, 0, 5, 3, 1],
    ]
    assert stream.complete and stream.answer.complete_checked_by == ("pysat:glucose4",)
    assert set(stream.answer.chosen) <= set(options)


def test_a_long_list_has_no_repeats_and_is_marked_unconfirmed():
    stream = satl0.covers(permutations(6))
    covers = list(map(tuple, stream))
    assert len(covers) == len(set(covers)) == 720 and stream.complete
    assert not stream.answer.complete_checked_by and "unconfirmed" in stream.answer.reason


def test_bad_options_are_refused_at_the_call():
    with pytest.raises(satl0.InputError):
        satl0.covers([["a", "b"]], primary=["a"])
