"""The rule `colouring` must accept what its docstring says that it does, and refute nothing that
has a model."""

import json
import re
import tracemalloc
from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from numpy.random import default_rng

from satl0.base.errors import OutOfTime
from satl0.checker.certificate import certificate_error
from satl0.checker.colour_cases import MOST_VERTICES
from satl0.checker.graph_bound import certified_colours
from satl0.checker.rules import colouring
from satl0.checker.usage import used_constraints
from satl0.formula.formula import Formula
from satl0.formula.graph import Graph, colour_variables
from satl0.proof.certificate import Certificate
from satl0.runtime.deadline import Deadline
from tests.checker.colouring_prover import (
    encoding,
    follows,
    graph_in,
    is_satisfiable,
    plain_rows,
    refuting_step,
    weighing,
)
from tests.checker.test_rules import altered, example_in

CYCLE = [(v, (v + 1) % 5) for v in range(5)]
CYCLE_GRAPH = Graph.of_pairs(5, np.array(CYCLE))
CYCLE_CLAUSES = encoding(plain_rows(5, 2), CYCLE)
LEAF = {"vertices": [0, 1, 2, 3, 4], "weights": [1] * 5, "tree": [1, 0, 0]}


def step_of(rows, *cases):
    return {"rule": "colouring", "vertices": rows, "cases": list(cases)}


def leaf_of(vertices):
    return {"vertices": list(vertices), "weights": [1] * len(vertices), "tree": [0]}


CYCLE_STEP = step_of(plain_rows(5, 2), LEAF)


def error(clauses, *steps):
    return certificate_error(Formula(clauses), Certificate(list(steps)))


def is_accepted(clauses, step):
    """The checker's verdict, which must be the reference's, and true."""
    verdict = error(clauses, step) is None
    assert not (verdict and is_satisfiable(clauses)), ("unsound", clauses, step)
    assert verdict == follows(clauses, step), (clauses, step)
    return verdict


def random_edges(rng, vertices):
    density = rng.uniform(0.3, 0.8)
    return [pair for pair in combinations(range(vertices), 2) if rng.random() < density]


def random_colouring(rng):
    """Clauses and rows, renamed and negated. Some have units, or rows that share variables."""
    vertices, colours = int(rng.integers(2, 8)), int(rng.choice([1, 2, 2, 3, 3, 3]))
    size = vertices * colours
    literals = (rng.permutation(size) + 1) * rng.choice([-1, 1], size)
    for _ in range(rng.choice([0, 0, 0, 1, 4])):
        literals[rng.integers(size)] = rng.choice(literals) * rng.choice([-1, 1, 1])
    rows = literals.reshape(vertices, colours).tolist()
    if rng.random() < 0.1:
        rows[-1] = rows[0]
    units = [
        [int(rng.choice(literals) * rng.choice([-1, 1]))] for _ in range(rng.choice([0, 2, 4]))
    ]
    return encoding(rows, random_edges(rng, vertices)) + units, rows


def tightened(clauses, rows, rng):
    """Without the units and edges that the contradiction can spare, so that it is fragile."""
    pairs = combinations(range(len(rows)), 2)
    parts = [encoding(rows, [pair])[len(rows) :] for pair in pairs]
    parts += [[clause] for clause in clauses if len(clause) == 1]
    for at in rng.permutation(len(parts)):
        fewer = rows + [clause for clause in clauses[len(rows) :] if clause not in parts[at]]
        if not is_satisfiable(fewer):
            clauses = fewer
    return clauses


@cache
def refutations():
    rng, found = default_rng(0), []
    while len(found) < 80:
        clauses, rows = random_colouring(rng)
        if not is_satisfiable(clauses):
            clauses = tightened(clauses, rows, rng)
            step = refuting_step(clauses, rows, rng)
            if step and (step["cases"][0].get("tree") != [0] or rng.random() < 0.2):
                found.append((clauses, step))
    return found


def test_true_certificates_of_every_kind_are_accepted():
    seen = Counter()
    for clauses, step in refutations():
        assert is_accepted(clauses, step)
        for case in step["cases"]:
            is_on_palette = max(case.get("split") or case["vertices"]) >= len(step["vertices"])
            seen["split" in case, len(case.get("tree", [])) > 1, is_on_palette] += 1
    assert len(seen) == 6 and min(seen.values()) >= 3, seen


def test_a_certificate_refutes_no_satisfiable_neighbour():
    rng, satisfiable = default_rng(1), 0
    for clauses, step in refutations():
        rows = step["vertices"]
        wider = [[*row, 100 + v] for v, row in enumerate(rows)]
        same_edges = [
            (u, v)
            for v, near in enumerate(graph_in(clauses, rows)[: len(rows)])
            for u in near
            if u < v
        ]
        for neighbour in wider + clauses[len(rows) :], encoding(wider, same_edges):
            is_accepted(neighbour, step)
            is_accepted(neighbour, step | {"vertices": wider})
        units = [at for at, clause in enumerate(clauses) if len(clause) == 1]
        for at in {*rng.integers(len(clauses), size=3).tolist(), *units}:
            others = clauses[:at] + clauses[at + 1 :]
            first, *rest = clauses[at]
            for neighbour in others, [*others, [-first, *rest]], [*others, [first, *rest, 99]]:
                satisfiable += is_satisfiable(neighbour)
                is_accepted(neighbour, step)
    assert satisfiable > 300


def test_an_altered_certificate_is_accepted_only_if_it_is_still_true():
    rng, verdicts = default_rng(2), Counter()
    for clauses, step in refutations():
        for _ in range(20):
            field = str(rng.choice(["vertices", "cases"], p=[0.1, 0.9]))
            changed = step | {field: altered(step[field], rng)}
            missing = rng.integers(2 * len(clauses))  # half of the time, none
            verdicts[is_accepted(clauses[:missing] + clauses[missing + 1 :], changed)] += 1
    assert min(verdicts[True], verdicts[False]) > 100


def random_cases(rng, size, depth):
    if depth and rng.random() < 0.5:
        split = {"split": rng.permutation(size)[:2].tolist()}
        return [split, *random_cases(rng, size, depth - 1), *random_cases(rng, size, depth - 1)]
    listed = rng.permutation(size)[: rng.integers(1, size + 1)].tolist()
    weights = sorted(rng.integers(1, rng.integers(2, 5), len(listed)).tolist(), reverse=True)
    tree = [0]
    for _ in range(rng.integers(3)):
        tree.insert(rng.integers(len(tree)), int(rng.integers(len(listed))) + 1)
        tree.append(0)
    return [{"vertices": listed, "weights": weights, "tree": tree}]


def test_a_random_certificate_is_accepted_only_if_it_is_true():
    rng, verdicts = default_rng(3), Counter()
    for _ in range(120):
        clauses, rows = random_colouring(rng)
        for _ in range(8):
            cases = random_cases(rng, len(rows) + len(rows[0]), depth=2)
            verdicts[is_accepted(clauses, step_of(rows, *cases))] += 1
    assert min(verdicts[True], verdicts[False]) > 40


def test_what_one_side_of_a_split_gains_is_gone_in_later_cases():
    path = encoding(plain_rows(4, 2), [(0, 1), (1, 2), (2, 3)])
    triangle = leaf_of([0, 1, 2])  # once 0 has the colour of 3, or differs from 2
    assert not is_accepted(path, step_of(plain_rows(4, 2), {"split": [0, 3]}, triangle, triangle))
    inner = [{"split": [1, 3]}, triangle, leaf_of([1, 2, 3])]
    cases = [{"split": [0, 3]}, *inner, leaf_of([1, 2, 3])]
    assert not is_accepted(path, step_of(plain_rows(4, 2), *cases))


def test_a_tree_on_more_vertices_than_a_machine_word_holds():
    rng = default_rng(4)
    edges = [pair for pair in combinations(range(70), 2) if rng.random() < 0.5]
    graph = graph_in(encoding(plain_rows(70, 1), edges), plain_rows(70, 1))
    weight = {v: int(rng.integers(90, 100)) for v in range(70)}
    colours, leaf = next((k, x) for k in range(12, 0, -1) if (x := weighing(graph, weight, k, rng)))
    assert len(leaf["tree"]) > 500
    for k in colours, colours + 1:
        rows = plain_rows(70, k)
        assert (error(encoding(rows, edges), step_of(rows, leaf)) is None) == (k == colours)


def test_earlier_steps_do_not_change_the_graph():
    """An engine writes its trees for the formula's own units, whatever lemmas come before them."""
    clauses = [[1, 2], [-1], [-2, 3], [-3]]
    lemmas = [
        {"rule": "clause", "literal": -3, "clause": [-3]},
        {"rule": "clause", "literal": -2, "clause": [-2, 3]},
    ]
    step = step_of([[1, 2]], leaf_of([0, 1, 2]))
    assert error(clauses, *lemmas, step) == "step 3 does not follow from the formula"
    assert error([*clauses, [-2]], step) is None


def test_a_vertex_with_two_units_may_have_the_first_of_their_colours():
    assert not is_accepted([[1, 2], [1], [2]], step_of([[1, 2]], leaf_of([0, 1, 2])))


def test_a_repeated_literal_counts_once():
    assert is_accepted([[*clause[:1] * 2, *clause] for clause in CYCLE_CLAUSES], CYCLE_STEP)
    assert not is_accepted([*CYCLE_CLAUSES[:-1], [*CYCLE_CLAUSES[-1] * 2, 11]], CYCLE_STEP)


def test_the_palette_alone_refutes_nothing():
    step = step_of(plain_rows(5, 2), leaf_of([5, 6]))
    assert not is_accepted(CYCLE_CLAUSES, step)
    assert "does not follow" in certified_colours(CYCLE_GRAPH, Certificate([step]))


def places_in(value, path=()):
    """The path to every part of some JSON."""
    parts = {dict: dict.items, list: enumerate}.get(type(value), lambda _: [])(value)
    for key, part in parts:
        yield (*path, key)
        yield from places_in(part, (*path, key))


def with_part(value, path, part):
    copy = value.copy()
    copy[path[0]] = with_part(value[path[0]], path[1:], part) if path[1:] else part
    return copy


def both_errors(step):
    return {error(CYCLE_CLAUSES, step), certified_colours(CYCLE_GRAPH, Certificate([step]))}


SPLIT_STEP = step_of(plain_rows(5, 2), {"split": [0, 2]}, leaf_of([2, 3, 4]), leaf_of([0, 1, 2]))


@pytest.mark.parametrize("junk", [True, 1.0, "1", "split", None, [], {}, [[]], [True]], ids=repr)
def test_junk_in_any_place_is_malformed(junk):
    assert both_errors(SPLIT_STEP) == {None, 3}
    for path in set(places_in(SPLIT_STEP)) - {("rule",)}:
        assert both_errors(with_part(SPLIT_STEP, path, junk)) == {"step 1 is malformed"}, path


@pytest.mark.parametrize("number", [-(10**30), -(2**63), 2**63, 2**32 + 1, 10**30], ids=str)
def test_a_huge_number_in_any_place_is_refused(number):
    for path in set(places_in(SPLIT_STEP)) - {("rule",)}:
        for sentence in both_errors(with_part(SPLIT_STEP, path, number)):
            assert re.fullmatch("step 1 (is malformed|has .* 64 bits|does not follow .*)", sentence)


@pytest.mark.parametrize(
    "change",
    [
        {"vertices": [[1, 2], [3]]},
        {"vertices": [[1], [3, 4]]},
        *({"cases": [{"split": s}, LEAF, LEAF]} for s in ([0], [0, 0], [-1, 1], [0, 7], [0, 2, 3])),
        {"cases": [LEAF | {"vertices": [0, 1, 2, 3, -3]}]},
        {"cases": [LEAF | {"vertices": [0, 1, 2, 3, 7]}]},
        {"cases": [LEAF | {"vertices": [0, 1, 2, 3, 3]}]},
        {"cases": [LEAF | {"weights": [1, 1, 1, 1]}]},
        {"cases": [LEAF | {"weights": [1, 1, 1, 1, 0]}]},
        {"cases": [LEAF | {"weights": [1, 1, 1, 1, 2]}]},
        {"cases": [LEAF | {"tree": [-1, 0, 0]}]},
        {"cases": [LEAF | {"tree": [6, 0, 0]}]},
        {"cases": [{"vertices": [0], "weights": [1]}]},
    ],
    ids=str,
)
def test_a_field_out_of_range_is_malformed(change):
    assert both_errors(CYCLE_STEP | change) == {"step 1 is malformed"}


@pytest.mark.parametrize(
    "cases",
    [
        [LEAF, LEAF],
        [{"split": [0, 2]}, leaf_of([2, 3, 4])],
        [{"split": [0, 1]}, LEAF, LEAF],
        *(
            [LEAF | {"tree": tree}]
            for tree in ([1, 0], [1, 0, 0, 0], [1, 0, 0, 2], [1, 2, 0, 0, 0])
        ),
    ],
    ids=str,
)
def test_a_tree_must_end_with_its_list_and_split_only_what_is_open(cases):
    assert error(CYCLE_CLAUSES, CYCLE_STEP | {"cases": cases}).endswith("follow from the formula")


def test_the_limit_on_vertices_and_colours():
    def error_with(size):
        rows = (plain_rows(5, 2) * size)[: size - 2]
        return error(CYCLE_CLAUSES, step_of(rows, LEAF))

    assert error_with(MOST_VERTICES) is None
    assert error_with(MOST_VERTICES + 1).endswith("vertices and colours than the limit of 8,192")


def peak_memory_to_accept(step):
    tracemalloc.start()
    try:
        assert error(CYCLE_CLAUSES, step) is None
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_deep_chain_of_splits_takes_little_memory():
    rows, chain = plain_rows(5, 2) * 400, [{"split": [0, 2]}] * 3000
    step = step_of(rows, *chain, leaf_of([2, 3, 4]), *[leaf_of([0, 1, 2])] * len(chain))
    assert peak_memory_to_accept(step) < 10e6


def test_rows_that_repeat_take_no_memory_for_each_edge():
    rows = plain_rows(5, 2) * 400
    leaf = {"vertices": list(range(2000)), "weights": [10**6] * 5 + [1] * 1995, "tree": [1, 0, 0]}
    assert peak_memory_to_accept(step_of(rows, leaf)) < 25e6


def test_the_deadline_is_watched_within_a_tree():
    class Soon(Deadline):
        def check(self):
            if next(checks_left, None) is None:
                raise OutOfTime

    def full_tree(first):
        return [first, *full_tree(first + 1) * 2] if first <= 15 else [0]

    # The listed vertices are 15 light ones with no edges, after a heavy clique.
    rows = plain_rows(17, 1)
    leaf = {"vertices": [15, 16, *range(15)], "weights": [99, 99] + [1] * 15}
    tree = [entry and entry + 2 for entry in full_tree(1)]
    formula, certificate = (
        Formula(encoding(rows, [(15, 16)])),
        Certificate([step_of(rows, leaf | {"tree": tree})]),
    )
    assert certificate_error(formula, certificate) is None
    checks_left = iter(range(50))
    with pytest.raises(OutOfTime):
        certificate_error(formula, certificate, Soon())
    with pytest.raises(OutOfTime):
        certified_colours(CYCLE_GRAPH, Certificate([CYCLE_STEP]), Deadline.after(0))


def test_a_core_is_refuted_and_leaves_out_what_no_case_names():
    for clauses, step in refutations():
        formula = Formula([[90, 91], *clauses, [92]])
        used = used_constraints(formula, Certificate([step]))
        assert not (used[0] or used[-1]), (clauses, step)
        assert not is_satisfiable(list(formula.select(used).clauses))

    rows = plain_rows(6, 2)
    formula = Formula([*encoding(rows, [*CYCLE, (0, 5)]), [1]])
    used = used_constraints(formula, Certificate([step_of(rows, LEAF)]))
    assert formula.select(used).clauses == encoding(rows, CYCLE)


def test_only_the_assumptions_that_close_a_named_colour_are_used():
    rows, assumptions = plain_rows(3, 3), [1, -2, -5, -6, 7]
    formula = Formula(encoding(rows, [(0, 1), (1, 2)])).assuming(assumptions)
    certificate = Certificate([step_of(rows, leaf_of([0, 1, 4, 5]))])
    used = formula.select(used_constraints(formula, certificate))
    assert used.clauses.table(1).ravel().tolist() == [1, -5, -6]


def test_a_graph_is_judged_as_its_formula_is():
    rng, verdicts = default_rng(5), Counter()
    for _ in range(60):
        vertices, colours = int(rng.integers(3, 8)), int(rng.integers(1, 4))
        edges, variables = random_edges(rng, vertices), colour_variables(vertices, colours)
        rows = variables[rng.permutation(vertices)][:, rng.permutation(colours)].tolist()
        rows = [rows[:-1], rows, rows + rows[:1]][rng.integers(3)]
        step = refuting_step(encoding(variables.tolist(), edges), rows, rng)
        for _ in range(15 if step else 0):
            kept = [edge for edge in edges if rng.random() < 0.95]
            turned = [row[::-1] if rng.random() < 0.15 else row for row in rows]
            changed = [step, altered(step, rng), step | {"vertices": turned}][rng.integers(3)]
            graph = Graph.of_pairs(vertices, np.array(kept))
            bound = certified_colours(graph, Certificate([changed]))
            is_valid = is_accepted(encoding(variables.tolist(), kept), changed)
            assert bound == colours + 1 if is_valid else bound.startswith("step 1 ")
            verdicts[is_valid] += 1
    assert min(verdicts[True], verdicts[False]) > 100


def test_the_parts_of_a_graph_may_order_their_colours_differently():
    graph = Graph.of_pairs(7, np.array([*CYCLE, (5, 6)]))
    step = step_of([*plain_rows(5, 2), [12, 11], [14, 13]], LEAF)
    assert certified_colours(graph, Certificate([step])) == 3


@pytest.mark.parametrize("last", [[9, 9], [9, 2], [11, 12], [-1, 0], [10, 9]], ids=str)
def test_a_row_must_be_a_vertex_of_the_graph_with_its_neighbours_order(last):
    step = step_of([*plain_rows(4, 2), last], LEAF)
    sentence = certified_colours(CYCLE_GRAPH, Certificate([step]))
    assert sentence == "step 1 does not follow from the graph"


@pytest.mark.parametrize("steps", [[], [CYCLE_STEP] * 2, [{"rule": "counting"}], [7]], ids=str)
def test_a_graph_takes_one_colouring_step_only(steps):
    assert "single step with the rule" in certified_colours(CYCLE_GRAPH, Certificate(steps))


@pytest.mark.parametrize(
    ("rules", "version"),
    [([], 1), (["sum"], 1), (["parity", "clause"], 2), (["clause", "colouring", "counting"], 3)],
)
def test_a_certificate_is_written_in_the_oldest_version_with_its_rules(rules, version):
    written = Certificate([{"rule": rule} for rule in rules]).to_bytes()
    assert json.loads(written)["format_version"] == version


def test_the_step_in_the_docstring_refutes_two_colours_for_a_ring_of_five():
    certificate = Certificate([example_in(colouring)])
    assert certificate_error(Formula(CYCLE_CLAUSES), certificate) is None
    assert certified_colours(CYCLE_GRAPH, certificate) == 3
