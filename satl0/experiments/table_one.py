"""Table 1, with the paper's methods and with satl0's best. docs/papers.md lists the choices."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from numbers import Real
from time import perf_counter

import numpy as np
from numpy.random import Generator, default_rng
from scipy import sparse

from satl0.base.arrays import Array, Sparse
from satl0.base.errors import OptionError
from satl0.base.limits import MAX_SHARE
from satl0.base.seeds import Seed, as_integer
from satl0.curriculum.build import curriculum_around
from satl0.curriculum.tree import Curriculum
from satl0.factor.l4 import l4
from satl0.factor.scale import same_columns
from satl0.student.train import train
from satl0.student.tree import Knowledge, TreeStudent

_COLUMNS = 51
_PAPER_ACCURACY = {"II": 1e-4, "III": 1e-3}
SAMPLES = {"II": 10_000, "III": 90_000}
RUNS = {"II": 5, "III": 2}


@dataclass(frozen=True)
class Column:
    """Averages over all runs and all nodes at one depth. `seconds` is for training those nodes."""

    method: str
    curriculum: str
    depth: int
    m: int
    n: int
    p: int
    rank: float
    samples: int
    validated: float
    recovered: int
    trials: int
    seconds: float | None


PUBLISHED = (
    Column("published", "II", 0, 96, 128, 102, 96.0, 10_000, 0.55, 5, 5, None),
    Column("published", "II", 1, 96, 128, 102, 62.8, 10_000, 0.91, 7, 10, None),
    Column("published", "III", 0, 121, 162, 459, 113.0, 90_000, 0.98, 2, 2, None),
)


def table_curriculum(kind: str, samples: int, rng: Generator) -> Curriculum:
    """A random tree with the dimensions of Table 1."""
    variables, rows, leaves = (64, 32, 4) if kind == "II" else (81, 40, 3)
    y = rng.integers(0, 2, variables)
    return curriculum_around(
        random_signed_system(variables, rows, rng),
        np.concatenate([y, 1 - y]),
        kind,
        fill=None if kind == "II" else "signs",
        depth=2 if kind == "II" else 1,
        leaves=np.split(np.arange(variables), leaves),
        blocks=3,
        columns=_COLUMNS,
        samples=samples,
        sparsity=(2, 5),
        seed=rng,
    )


def random_signed_system(variables: int, rows: int, rng: Generator) -> Sparse:
    """[[C, D], [I, I]], with four ones in each row of C and of D."""

    def half() -> Array:
        return rng.permuted(np.tile(np.arange(variables) < 4, (rows, 1)), axis=1)

    return sparse.csr_array(np.block([[half(), half()], [np.eye(variables)] * 2]))


def as_in_the_paper(tree: Curriculum, rng: Generator, on_lesson: Callable[[], None]) -> TreeStudent:
    return train(
        tree.lessons(hand_over_leaves=True, precondition=True),
        l1="gradient",
        accuracy=_PAPER_ACCURACY[tree.kind],
        factor=l4,
        seed=rng,
        on_lesson=on_lesson,
    )


def improved(tree: Curriculum, rng: Generator, on_lesson: Callable[[], None]) -> TreeStudent:
    return train(tree.lessons(hand_over_leaves=True), factor="group", seed=rng, on_lesson=on_lesson)


METHODS = {"paper": as_in_the_paper, "improved": improved}


def reproduce(
    methods: tuple[str, ...] = tuple(METHODS),
    seed: Seed = 0,
    share: float = 1.0,
    on_run: Callable[[], None] = lambda: None,
) -> list[Column]:
    """Every method gets the same trees and samples: `share` times as many as in the paper."""
    if not isinstance(methods, Collection) or not all(name in list(METHODS) for name in methods):
        raise OptionError(f"methods must be a list out of {', '.join(METHODS)}, not {methods!r}")
    if not (isinstance(share, Real) and 0 <= float(share) <= MAX_SHARE):
        raise OptionError(f"share must be a number from 0 to {MAX_SHARE}, not {share!r}")
    seed, columns = as_integer(seed), []
    for method in methods:
        for kind, runs in RUNS.items():
            samples = max(1, round(share * SAMPLES[kind]))
            nodes: list[tuple[float, ...]] = []
            for run in range(runs):
                rng = default_rng([seed, len(kind), run])
                tree = table_curriculum(kind, samples, rng)
                nodes += _trial(tree, method, rng)
                on_run()
            (m, n), p = tree.A.shape, len(tree.root.children) * tree.root.X.shape[1]
            for depth in range(tree.depth):
                rank, passed, recovered, seconds = np.array([r for d, *r in nodes if d == depth]).T
                results = (float(passed.mean() / samples), int(recovered.sum()), len(rank))
                sizes = (depth, m, n, p, float(rank.mean()), samples)
                columns.append(Column(method, kind, *sizes, *results, float(seconds.sum())))
    return columns


def _trial(tree: Curriculum, method: str, rng: Generator) -> Iterator[tuple[float, ...]]:
    """For each inner node: depth, rank of A X_child, samples validated, recovery, seconds."""
    clock = [perf_counter()]
    student = METHODS[method](tree, rng, lambda: clock.append(perf_counter()))
    seconds = dict(zip(map(id, _children_first(student.root)), np.diff(clock), strict=True))
    for (depth, taught), (_, learnt) in zip(tree.root.walk(), student.root.walk(), strict=True):
        if taught.children:
            AX = tree.A @ sparse.hstack([child.X for child in taught.children])
            rank = np.linalg.matrix_rank(AX.toarray())
            yield (
                depth,
                rank,
                learnt.validated,
                same_columns(taught.X, learnt.X),
                seconds[id(learnt)],
            )


def _children_first(node: Knowledge) -> Iterator[Knowledge]:
    for child in node.children:
        yield from _children_first(child)
    yield node
