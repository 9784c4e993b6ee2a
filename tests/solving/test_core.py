import json
from itertools import combinations, product

import numpy as np
import pytest

import satl0
from satl0.base.errors import OptionError, OutOfTime
from satl0.formula.formula import Formula
from satl0.schedule.head_start import HeadStart
from satl0.schedule.task import Task
from satl0.solving.cores import selectors, shrinking
from tests.helpers import brute_force, random_formula, run_cli


def rebuilt(formula, core):
    def of(kind, rows):
        return [rows[each.index] for each in core if each.kind == kind]

    return Formula(
        of("clause", formula.clauses),
        of("exactly_one", formula.exactly_one),
        formula.variables,
        at_most=of("at_most", formula.at_most),
        xor=of("xor", formula.xor),
        coloured=of("coloured", formula.coloured),
    )


def assert_minimal(core, has_model):
    assert not has_model(core)
    assert all(has_model(core[:i] + core[i + 1 :]) for i in range(len(core)))


def pigeons(count, holes):
    places = np.arange(1, count * holes + 1).reshape(count, holes)
    pairs = [list(pair) for hole in (-places.T).tolist() for pair in combinations(hole, 2)]
    return places.tolist() + pairs


def odd_graph(vertices, seed):
    """Parity constraints on a graph of two cycles through all vertices, as clauses."""
    edges = np.arange(1, vertices + 1)
    place = np.random.default_rng(seed).permutation(vertices)
    second = edges + vertices
    rows = np.stack([edges, np.roll(edges, 1), second[place], np.roll(second, 1)[place]], axis=1)
    return [
        (row * signs).tolist()
        for vertex, row in enumerate(rows)
        for signs in product((1, -1), repeat=4)
        if signs.count(-1) % 2 == (vertex > 0)
    ]


def mixed_formula(rng):
    return random_formula(rng, 6, clauses=14, exactly_one=2, widest=4, at_most=3, xor=3, coloured=3)


@pytest.fixture(params=["PySAT", "engines"])
def either_solver(request, monkeypatch):
    """With "engines", MiniSat's search starts late, so that they get to answer."""
    if request.param == "engines":
        solve = selectors.SelectorSolver.solve

        def late(*arguments):
            yield from [0.1] * 10
            return (yield from solve(*arguments))

        monkeypatch.setattr(selectors.SelectorSolver, "solve", late)
        monkeypatch.setattr(HeadStart, "run", lambda _self, _search, _size, _end, race: race())
    return request.param


def test_every_set_is_unsatisfiable_and_the_last_is_minimal(either_solver):
    rng, tested, by_engines = np.random.default_rng(0), 0, 0
    while tested < 40:
        formula = mixed_formula(rng)
        rows = [row for block in formula.blocks for row in block.rows]
        if not all(rows) or brute_force(formula):
            continue
        tested += 1

        def has_model(numbers, formula=formula):
            return brute_force(formula.select(np.isin(np.arange(formula.constraints), numbers)))

        search = shrinking.Shrinking(Task(formula, cores=1), np.ones(formula.constraints, bool))
        sets = [np.arange(formula.constraints), *search.sets(None)]
        by_engines += search.needed_engines
        assert not any(map(has_model, sets))
        assert_minimal(sets[-1].tolist(), has_model)
    assert (by_engines > 20) == (either_solver == "engines")


@pytest.mark.parametrize("seed", range(12))
def test_a_core_of_constraints_or_assumptions_is_minimal(seed):
    rng = np.random.default_rng(seed)
    while brute_force(formula := mixed_formula(rng)):
        pass
    answer = satl0.solve(formula, core=True)
    assert answer.core_is_minimal and answer.core_checked_by
    assert_minimal(answer.core, lambda core: brute_force(rebuilt(formula, core)))

    formula = Formula((rng.integers(1, 7, (8, 3)) * rng.choice([-1, 1], (8, 3))).tolist())
    assumed = []
    while brute_force(formula.assuming(assumed)):
        assumed.append(int(rng.integers(1, formula.variables + 1) * rng.choice([-1, 1])))
    core = satl0.solve(formula, assume=assumed, core=True).core
    assert set(core) <= set(assumed)
    assert_minimal(core, lambda core: brute_force(formula.assuming(core)))


def test_only_an_unsat_that_asks_has_a_core():
    assert satl0.solve([[1]], core=True, fast=True).core is None
    assert satl0.solve([[1], [-1]]).core is None


@pytest.mark.parametrize("needed", [pigeons(15, 14), odd_graph(60, seed=1)])
def test_cores_that_are_beyond_cdcl(needed):
    answer = satl0.solve([[900, 901], *needed, [-900, 902]], core=True, time=60)
    assert [list(each.literals) for each in answer.core] == needed
    assert answer.core_is_minimal and answer.core_checked_by == ("certificate",)


def test_a_spare_pigeon_is_left_out():
    answer = satl0.solve(pigeons(15, 13), core=True, time=60)
    assert answer.core_is_minimal and len(answer.core) == len(pigeons(14, 13))


def test_when_time_ends_the_core_so_far_is_given(monkeypatch):
    def out_of_time(*_):
        raise OutOfTime

    monkeypatch.setattr(shrinking.Rotation, "needed", out_of_time)
    formula = Formula([[7, 8], *pigeons(3, 2)])
    answer = satl0.solve(formula, core=True)
    assert (answer.status, answer.stopped) == ("UNSATISFIABLE", "time_limit")
    assert len(answer.core) == 9 and not answer.core_is_minimal
    assert not brute_force(rebuilt(formula, answer.core))


def test_a_wrong_core_is_not_given(monkeypatch):
    monkeypatch.setattr(selectors.SelectorSolver, "core", lambda _: np.array([0]))
    answer = satl0.solve(pigeons(3, 2), core=True, method="cdcl")
    assert (answer.status, answer.stopped) == ("UNSATISFIABLE", "failed_check")
    assert len(answer.core) == 9 and not answer.core_is_minimal


@pytest.mark.parametrize("other", [{"models": 2}, {"method": "walk"}, {"method": "l1"}])
def test_clashes(other):
    with pytest.raises(OptionError, match=r"--core and .* contradict"):
        satl0.solve([[1]], core=True, **other)


def test_the_command_names_lines():
    text = "c a roster\np cnf+ 6 4\n5 6 0 1\n2 0\n3 4 5 >= 3\n1 2 3 4 <= 2\n"
    lines = run_cli("solve", "--core", stdin=text).stdout.splitlines()
    assert lines[-6:-1] == [
        "s UNSATISFIABLE",
        "c core: 3 constraints, minimal",
        "c core line 3: at least 1 of 1 2",
        "c core line 5: at least 3 of 3 4 5",
        "c core line 6: at most 2 of 1 2 3 4",
    ]


def test_the_command_names_items():
    text = "a b c | s\na s\nb s\nc\n"
    answer = json.loads(run_cli("solve", "--core", "--json", "--format", "dlx", stdin=text).stdout)
    assert sorted(each["item"] for each in answer["core"]) == ["a", "b", "s"]
    assert answer["core_is_minimal"]


def test_the_command_says_when_no_assumption_is_to_blame():
    run = run_cli("solve", "--core", "--assume", "2", stdin="p cnf 2 2\n1 0\n-1 0\n")
    assert run.returncode == 20
    assert "c core: empty; the formula is unsatisfiable without the assumptions" in run.stdout
