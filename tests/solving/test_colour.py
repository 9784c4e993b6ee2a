import dataclasses
import io
import os
import subprocess
import sys
from collections.abc import Set
from types import SimpleNamespace

import numpy as np
import pytest

import satl0
from satl0.base.errors import OptionError
from tests.helpers import run_cli
from tests.small_graphs import GROETZSCH, KNOWN, cycle, too_hard

TRIANGLE = [(1, 2), (2, 3), (3, 1)]


@pytest.mark.parametrize("name", KNOWN)
def test_the_fewest_colours(name, tmp_path, capfd):
    known = KNOWN[name]
    result = satl0.colour(known.write(tmp_path))
    assert (result.lower, result.upper, result.optimal) == (known.fewest, known.fewest, True)
    assert (result.status, result.reason, result.stopped) == ("SATISFIABLE", None, None)
    assert known.is_coloured_by(result.colouring, known.fewest)
    assert result.upper_checked_by == ("pysat:minisat22",)
    assert bool(result.lower_found_by and result.lower_checked_by) == (known.fewest > 1)
    assert capfd.readouterr() == ("", "")


def test_so_many_colours():
    too_few, plenty = satl0.colour(GROETZSCH.edges, 3), satl0.colour(GROETZSCH.edges, np.int8(100))
    assert (too_few.status, too_few.lower, too_few.colouring) == ("UNSATISFIABLE", 4, None)
    assert plenty.status == "SATISFIABLE" and len(set(plenty.colouring.values())) == plenty.upper
    with pytest.raises(dataclasses.FrozenInstanceError):
        plenty.upper = 1


class EdgeView(dict, Set):
    """As NetworkX's: a mapping from edges to their data, and also a set of edges."""


@pytest.mark.parametrize(
    "graph",
    [
        TRIANGLE * 2,
        set(TRIANGLE),
        (list(pair) for pair in TRIANGLE),
        [frozenset(pair) for pair in TRIANGLE],
        np.array(TRIANGLE),
        list(np.array(TRIANGLE)),
        EdgeView.fromkeys(TRIANGLE),
        SimpleNamespace(nodes={1: {}}, edges=[(*pair, key) for pair in TRIANGLE for key in (0, 1)]),
        io.StringIO(cycle(3).text),
    ],
    ids=lambda graph: type(graph).__name__,
)
def test_forms_of_a_graph(graph):
    colouring = satl0.colour(graph).colouring
    assert sorted(colouring) == sorted(colouring.values()) == [1, 2, 3]
    assert {*map(type, colouring), *map(type, colouring.values())} == {int}


def test_vertices_keep_their_names_and_their_order():
    graph = SimpleNamespace(nodes=["alone", (0, 1), None], edges=[(None, (0, 1))])
    colouring = satl0.colour(graph).colouring
    assert list(colouring) == graph.nodes and colouring[None] != colouring[0, 1]


def test_the_result_does_not_depend_on_the_hashes_of_strings():
    edges = [(f"v{u}", f"v{v}") for u, v in GROETZSCH.edges]
    program = (
        f"import satl0\nfor graph in {edges}, set(map(frozenset, {edges})):\n"
        "    print(satl0.colour(graph, jobs=1).colouring)"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        ([("a", "b"), ("b", "b")], "vertex 'b' is joined to itself, and no colouring can exist"),
        (["ab", "bc"], "'ab' is no pair"),
        ([1, 2], "1 is no pair"),
        ([(1, 2, 3)], r"\(1, 2, 3\) is no pair"),
        ([{"from": 1, "to": 2}], "is no pair"),
        (np.eye(3), "is no pair"),
        ({1: [2], 2: [1]}, "not a dict"),
        ([([1], [2])], "must be hashable"),
        (np.array([[1, np.nan]]), "nan can't be a vertex"),
        (None, "not None"),
        (b"ab", "not b'ab'"),
        ("no such file", "cannot read no such file"),
        (SimpleNamespace(nodes="abc", edges=[]), "the graph's nodes must be a collection"),
    ],
)
def test_a_bad_graph(graph, cause):
    with pytest.raises(satl0.InputError, match=cause):
        satl0.colour(graph)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("colours", value) for value in (0, -1, True, 2.5, "3", 10**20)),
        *(("time", -1), ("jobs", 0), ("seed", "x"), ("proof", 3), ("proof", "p.drat")),
    ],
)
def test_a_bad_option(name, value):
    with pytest.raises(OptionError, match=name):
        satl0.colour(TRIANGLE, **{name: value})


def test_the_proof_is_about_the_vertices_in_the_order_of_their_first_occurrence(tmp_path):
    edges = [(f"v{u}", f"v{v}") for u, v in cycle(5).edges]
    assert satl0.colour(edges, proof=tmp_path / "p.json").proof == "certificate"
    verdict = run_cli("check", "-", tmp_path / "p.json", stdin=cycle(5).text)
    assert verdict.stdout == "valid: at least 3 colours are needed\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_the_result_outlives_a_proof_that_cannot_be_written():
    with pytest.raises(satl0.InputError, match="cannot write") as caught:
        satl0.colour(TRIANGLE, proof="/dev/full")
    assert len(caught.value.answer.colouring) == 3


def test_the_readers_warning_is_kept():
    (warning,) = satl0.colour(io.StringIO("p edge 3 3\ne 1 2\n")).warnings
    assert "may be truncated" in warning


@pytest.mark.parametrize("time", [0, 1])
def test_the_time_limit_leaves_the_question_open(time, nothing_is_left_running):
    result = satl0.colour(too_hard().edges, time=time)
    assert (result.optimal, result.stopped) == (False, "time_limit")
    assert result.reason.startswith("the time limit was reached")
