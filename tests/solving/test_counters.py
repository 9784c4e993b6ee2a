"""Ganak, the rank, the search and the list give the same counts, and each is credited by name."""

import json
import signal
import subprocess
import sys
import time
from math import factorial

import numpy as np
import psutil
import pytest
from numpy.random import default_rng

import satl0
from satl0.base.errors import ChildFailed
from satl0.formula.covering import cover_formula
from satl0.reduction.cnf import to_cnf
from satl0.runtime.deadline import NEVER
from satl0.solving.counts import ganak, sharing
from satl0.solving.counts.count import listing_options
from satl0.solving.counts.tally import Tally
from satl0.solving.request import Request
from tests.bench.fakes import invoke
from tests.helpers import brute_force, eventually, gone, planted_3sat, random_formula
from tests.solving.test_streaming import permutations

needs_ganak = pytest.mark.skipif(not ganak.is_installed(), reason="pyganak has no wheel here")
UNCOUNTABLE, _ = planted_3sat(400, 800, seed=0)  # models are easy to find, and hard to count


def disjoint_clauses(number):
    return np.arange(1, 3 * number + 1).reshape(number, 3).tolist()


def by_ganak(formula, project=None, assume=()):
    """Alone, whatever kind the formula is, and with the variables that are not in use."""
    request = Request(formula, listing_options(project, assume, None, None), NEVER)
    counter = ganak.Ganak(request)
    with counter.counting(sharing.ALWAYS):
        counter.wait()
    chosen = formula.variables if project is None else len(project)
    return counter.count << chosen - len(request.distinct_on)


def by_brute_force(formula, project=None, assume=()):
    shown = range(1, formula.variables + 1) if project is None else project
    return len({tuple(m[v - 1] for v in shown) for m in brute_force(formula.assuming(assume))})


def random_question(rng, formula):
    variables = np.arange(1, formula.variables + 1)
    project = variables[rng.random(len(variables)) < 0.6].tolist() if rng.random() < 0.6 else None
    assumed = variables[rng.random(len(variables)) < 0.1]
    return {"project": project, "assume": (assumed * rng.choice([-1, 1], len(assumed))).tolist()}


def write(path, formula):
    lines = [f"p cnf {formula.variables} {len(formula.clauses)}"]
    path.write_text("\n".join([*lines, *(" ".join(map(str, [*c, 0])) for c in formula.clauses)]))
    return path


@needs_ganak
@pytest.mark.parametrize("seed", range(60))
def test_all_counters_agree_with_brute_force(seed):
    rng = default_rng(seed)
    kinds = ["clauses", "exactly_one", "at_most", "xor", "coloured"]
    sizes = {kind: 3 * (rng.random() < 0.45) for kind in kinds}
    formula = random_formula(rng, variables=9, **sizes)
    question = random_question(rng, formula)
    counted = satl0.count(formula, **question)
    assert counted.complete
    others = by_ganak(formula, **question), len(list(satl0.models(formula, **question)))
    assert {counted.count, *others} == {by_brute_force(formula, **question)}


@pytest.mark.parametrize("seed", range(60))
def test_the_rank_counts_xors_as_lines_and_as_clauses(seed):
    rng = default_rng(seed)
    widths = rng.integers(1, 8, rng.integers(1, 7))
    rows = [(rng.permutation(9)[:w] + 1) * rng.choice([-1, 1], w) for w in widths]
    formula = satl0.Formula(xor=rows, variables=9)
    question = random_question(rng, formula)
    expected = by_brute_force(formula, **question)
    counted = satl0.count(formula, **question)
    assert (counted.count, counted.complete, counted.found_by) == (expected, True, "rank")

    question["project"] = range(1, 10) if question["project"] is None else question["project"]
    counted = satl0.count(to_cnf(formula), **question)
    assert (counted.count, counted.found_by) == (expected, "rank")


def test_a_long_chain_of_xors_is_counted_by_its_rank():
    chain = satl0.Formula(xor=[range(3 * k + 1, 3 * k + 5) for k in range(5000)])
    assert satl0.count(chain).count == 2 ** (15_001 - 5000)


@needs_ganak
def test_ganak_counts_what_no_list_could_hold():
    counted = satl0.count(disjoint_clauses(30), time=60)
    assert (counted.count, counted.complete, counted.found_by) == (7**30, True, "ganak")
    fibonacci = [1, 2]
    while len(fibonacci) <= 81:
        fibonacci.append(sum(fibonacci[-2:]))
    assert satl0.count([[v, v + 1] for v in range(1, 81)], time=60).count == fibonacci[81]
    assert satl0.count(disjoint_clauses(30), project=range(2, 91), assume=[-4]).count == (
        4 * 3 * 7**28
    )


@needs_ganak
def test_ganak_and_the_search_agree_on_a_cover():
    formula = cover_formula(permutations(5))
    assert by_ganak(formula) == satl0.count(formula).count == factorial(5)


@needs_ganak
def test_an_empty_clause_leaves_no_model_even_without_variables():
    assert by_ganak(satl0.Formula([[]])) == by_ganak(satl0.Formula([[], [1, 2]])) == 0


@needs_ganak
def test_a_count_of_thousands_of_digits_is_exact_in_text_and_json(tmp_path):
    # Each tautology keeps a variable in use, so that Ganak itself has to give the long number.
    formula = satl0.Formula([*disjoint_clauses(30), *([v, -v] for v in range(91, 15_091))])
    path, digits = write(tmp_path / "f.cnf", formula), satl0.count(formula).digits
    assert len(digits) > 4300 and int(digits[-99:]) == (7**30 << 15_000) % 10**99
    text = invoke("count", path).stdout
    assert "c o found by: ganak\n" in text and f"c s exact arb int {digits}\n" in text
    fields = json.loads(invoke("count", path, "--json").stdout, parse_int=str)
    assert (fields["count"], fields["found_by"], fields["checked_by"]) == (digits, "ganak", [])


@needs_ganak
def test_a_sparse_cover_that_defeats_the_search_goes_to_ganak():
    # Matchings of a tree, which falls apart wherever an edge is decided.
    rng, size = default_rng(0), 600
    parents = {child: int(rng.integers(child)) for child in range(1, size)}
    free, matched = [1] * size, [0] * size
    for child, parent in reversed(parents.items()):
        either = free[child] + matched[child]
        matched[parent] = matched[parent] * either + free[parent] * free[child]
        free[parent] *= either
    formula = cover_formula([*([vertex] for vertex in range(size)), *map(list, parents.items())])
    assert satl0.count(formula, time=120).count == free[0] + matched[0]


def test_the_time_limit_ends_ganak_and_leaves_a_lower_bound():
    earlier = set(psutil.Process().children())
    counted = satl0.count(UNCOUNTABLE, time=2)
    assert (counted.complete, counted.stopped) == (False, "time_limit")
    assert counted.count > 0 and counted.found_by != "ganak"
    assert all(map(gone, set(psutil.Process().children()) - earlier))


@needs_ganak
def test_ctrl_c_ends_ganak(tmp_path):
    command = [sys.executable, "-m", "satl0", "count", "--json"]
    path = write(tmp_path / "f.cnf", UNCOUNTABLE)
    with subprocess.Popen([*command, path], stdout=subprocess.PIPE) as process:
        children = eventually(psutil.Process(process.pid).children)
        process.send_signal(signal.SIGINT)
        assert json.loads(process.communicate(timeout=30)[0])["stopped"] == "interrupt"
    eventually(lambda: all(map(gone, children)))


def test_without_ganak_the_list_counts_and_the_output_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(ganak, "is_installed", lambda: False)
    result = invoke("count", write(tmp_path / "f.cnf", satl0.Formula(disjoint_clauses(2))))
    assert "c s exact arb int 49\n" in result.stdout and "ganak" not in result.stdout.lower()
    assert "not installed" in result.stderr and "listing" in result.stderr
    assert "not installed" in satl0.count(disjoint_clauses(30), time=0.5).reason


@needs_ganak
@pytest.mark.parametrize("jobs", [1, 2])
def test_the_list_goes_on_if_ganak_dies(jobs, monkeypatch):
    def die(*_):
        time.sleep(0.3)
        raise ChildFailed("died of signal 6")

    monkeypatch.setattr(ganak.Ganak, "_in_a_child", die)
    monkeypatch.setattr(sharing, "LIST_ON_ONE_CORE", 0)
    counted = satl0.count(disjoint_clauses(3), jobs=jobs)
    assert (counted.count, counted.complete, counted.reason) == (7**3, True, None)
    assert counted.found_by != "ganak"


@needs_ganak
def test_a_count_below_the_models_that_were_checked_is_rejected(monkeypatch):
    tally = Tally(Request(UNCOUNTABLE, listing_options(None, (), None, None), NEVER))
    monkeypatch.setattr(
        ganak.Ganak, "_in_a_child", lambda *_: eventually(lambda: tally.so_far().count > 1) and 1
    )
    monkeypatch.setattr(sharing, "LIST_ON_ONE_CORE", 60)
    counted = tally.finish()
    assert (counted.complete, counted.stopped) == (False, "failed_check") and counted.count > 1
