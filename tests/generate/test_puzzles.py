import shlex
from collections import Counter

import numpy as np
import pytest
from numpy.random import default_rng
from pysat.solvers import Solver

from satl0 import read
from satl0.base.errors import OptionError
from satl0.formats.collection import collect
from satl0.generate.latin import latin, random_square
from satl0.reduction.cnf import to_cnf
from tests.bench.fakes import invoke


def covers(formula):
    with Solver(bootstrap_with=list(to_cnf(formula).clauses)) as solver:
        while solver.solve():
            true = [x for x in solver.get_model() if 0 < x <= formula.variables]
            yield formula.names.chosen(true)
            solver.add_clause([-x for x in true])


def is_latin(square):
    symbols = np.arange(len(square))
    return (np.sort(square) == symbols).all() and (np.sort(square.T) == symbols).all()


@pytest.mark.parametrize(
    ("family", "counts"),
    [("queens", [1, 0, 0, 2, 10, 4, 40]), ("langford", [0, 0, 2, 2, 0, 0, 52])],
)
def test_the_known_counts_and_the_manifest_agree(family, counts, tmp_path):
    invoke("generate", family, "-n", "1,2,3,4,5,6,7", "--count=2", "-o", tmp_path)
    instances = collect([tmp_path])
    assert len(instances) == 14
    for instance in instances:
        known = counts[int(instance.columns["size"]) - 1]
        assert len(list(covers(read(instance.path)))) == known
        assert instance.expected == ("SAT" if known else "UNSAT")


@pytest.mark.parametrize("flags", ["queens", "langford", "latin -n 6 --holes 0.5 --balanced"])
def test_the_first_line_makes_the_file_again_and_seeds_differ(flags, tmp_path):
    invoke("generate", *flags.split(), "--count=2", "-o", tmp_path)
    first, second = (instance.path for instance in collect([tmp_path]))
    assert read(first) != read(second)
    command = second.read_text().splitlines()[0].removeprefix("| satl0")
    invoke(*shlex.split(command), "-o", tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == second.read_bytes()


@pytest.mark.parametrize("size", [1, 2, 3, 8, 21])
def test_a_random_square_is_latin(size):
    assert is_latin(random_square(size, default_rng(size)))


def test_the_squares_of_order_four_come_in_their_true_shares():
    """There are four, once the first row and column are sorted. Permuting one misses some."""
    rng, seen = default_rng(0), Counter()
    for _ in range(600):
        square = random_square(4, rng)
        square = square[:, square[0].argsort()]
        seen[square[square[:, 0].argsort()].tobytes()] += 1
    assert len(seen) == 4
    assert all(110 < count < 190 for count in seen.values())


def test_each_cover_completes_the_square_in_the_comments(tmp_path):
    invoke("generate", "latin", "-n", 6, "--holes", 0.6, "-o", path := tmp_path / "a.dlx")
    picture = [line.split()[1:] for line in path.read_text().splitlines()[1:7]]
    assert sum(row.count(".") for row in picture) == 22
    found = list(covers(read(path, strict=True)))
    assert found
    for cover in found:
        symbols = {option.split()[0]: option.split("=")[-1] for option in cover}
        square = [
            [int(symbols.get(f"r{r}c{c}", cell)) - 1 for c, cell in enumerate(row, 1)]
            for r, row in enumerate(picture, 1)
        ]
        assert is_latin(np.array(square))


def test_balanced_holes_are_spread_evenly():
    puzzle = latin(default_rng(0), 20, 0.33, balanced=True)
    holes = np.array([row.split() for row in puzzle.comments]) == "."
    assert holes.sum() == 132
    assert set(holes.sum(axis=0)) == set(holes.sum(axis=1)) == {6, 7}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("queens -n 2001", "2,000"),
        ("latin -n 201", "200"),
        ("latin --holes 750", "--holes"),
        ("langford -n 3,4", "needs a folder"),
        ("queens -n 2000 --count 10000 -o x", "in all files"),
    ],
)
def test_a_value_beyond_the_limits_is_refused(flags, message):
    with pytest.raises(OptionError, match=message):
        invoke("generate", *flags.split())
