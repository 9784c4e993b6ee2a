"""Table 1 of the paper, run on the same samples with the paper's methods and with satl0's best.

The method "paper" solves by gradient descent in the kernel of T A, grades to `_PAPER_ACCURACY`, and
factors by l4 and rounding. "improved" solves with `batch`, requires an exact solution after
rounding, and factors by grouping. Both are given the leaves' columns, since a leaf has more columns
than its rank.

The paper doesn't state everything that the experiment needs. These are satl0's choices:

- The curricula are II and III, as in the paper's text. The table's heads say I and II, but only the
  text fits the dimensions.
- Each row of C and of D has `_DENSITY` ones at random places.
- `table_curriculum` splits the published dimensions into variables, leaves and blocks. III has the
  fill "signs", whose columns are distinct up to sign.
- With the sampler "balanced", a sample in II combines 2 to 5 columns. In III each block is active
  in half the samples, and its columns are dealt in turn.
- With "bernoulli", each column in II is used independently, as in (A1). III allows only one column
  for each block, so a coin says whether a block is active, and its column is drawn independently.
- With three blocks, an eighth of the samples in III are zero. The validated share leaves them out.
- The steps of the descent are those of `sparse/gradient.py`.
- The grader's accuracy is the distance from the nearest integer vector, which must solve the
  system.
- T's free singular values are the mean of the others (`curriculum/precondition.py`).

The paper's methods do better here than it reports, and two of the ranks differ from its own, so
these problems may be easier. Their validated share mostly measures how long the descent ran,
because only small steps reach the grader's accuracy. `scripts/benchmarks/table_one.py` varies the
choices.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from time import perf_counter

import numpy as np
from numpy.random import Generator, default_rng
from scipy import sparse

from satl0.base.arrays import Array, Sparse
from satl0.base.errors import OptionError
from satl0.base.limits import MAX_DENSITY, MAX_SHARE, MAX_STEPS, require_count
from satl0.base.seeds import Seed, as_integer
from satl0.curriculum.build import curriculum_around
from satl0.curriculum.codes import bernoulli_codes, independent_block_codes
from satl0.curriculum.tree import Curriculum, Node
from satl0.factor.l4 import l4
from satl0.factor.scale import same_columns
from satl0.runtime.cores import available_cores
from satl0.sparse.gradient import STEPS, descend_for
from satl0.student.train import train
from satl0.student.tree import TreeStudent

_COLUMNS = 51  # in a block; this gives the published widths p
_DENSITY = 4  # ones in each row of C and of D; this gives about the published rank at depth 1
_BERNOULLI_MEAN = 4  # columns in a sample; near the balanced sampler's 3.5
SAMPLERS = ("balanced", "bernoulli")
_PAPER_ACCURACY = {"II": 1e-4, "III": 1e-3}
SAMPLES = {"II": 10_000, "III": 90_000}  # at each node, as published
RUNS = {"II": 5, "III": 2}  # random trees of each kind, as published


@dataclass(frozen=True)
class Column:
    """A column of Table 1: averages over all runs and all nodes at one depth.

    A has the shape (m, n), the children have p columns together, and `rank` is that of A X_child.
    `validated` is a share of the non-zero samples, since a zero one asks nothing of the student. X
    was `recovered` at so many nodes out of `trials`, and `seconds` is for training those nodes.
    """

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


def table_curriculum(
    kind: str, samples: int, rng: Generator, *, density: int = _DENSITY, sampler: str = "balanced"
) -> Curriculum:
    """A random tree with the dimensions of Table 1. See `reproduce` for the options."""
    require_count("density", density, MAX_DENSITY)
    if sampler not in SAMPLERS:
        raise OptionError(f"sampler must be {' or '.join(SAMPLERS)}, not {sampler!r}")
    variables, rows, leaves = (64, 32, 4) if kind == "II" else (81, 40, 3)
    y = rng.integers(0, 2, variables)
    tree = curriculum_around(
        random_signed_system(variables, rows, rng, density),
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
    return replace(tree, root=_redrawn(tree.root, rng)) if sampler == "bernoulli" else tree


def _redrawn(node: Node, rng: Generator) -> Node:
    """The same classes, with samples that are independent of each other."""
    samples = node.Z.shape[1]
    if node.blocks:
        Z = independent_block_codes(node.blocks, _COLUMNS, samples, rng)
    else:
        Z = bernoulli_codes(_COLUMNS, samples, _BERNOULLI_MEAN, rng)
    return replace(node, Z=Z, children=tuple(_redrawn(child, rng) for child in node.children))


def random_signed_system(
    variables: int, rows: int, rng: Generator, density: int = _DENSITY
) -> Sparse:
    """[[C, D], [I, I]], with `density` ones in each row of C and of D."""

    def half() -> Array:
        return rng.permuted(np.tile(np.arange(variables) < density, (rows, 1)), axis=1)

    return sparse.csr_array(np.block([[half(), half()], [np.eye(variables)] * 2]))


def as_in_the_paper(
    tree: Curriculum, rng: Generator, on_lesson: Callable[[], None], steps: int = STEPS
) -> TreeStudent:
    return train(
        tree.lessons(hand_over_leaves=True, precondition=True),
        l1=partial(descend_for, steps, jobs=available_cores()),
        accuracy=_PAPER_ACCURACY[tree.kind],
        factor=l4,
        seed=rng,
        on_lesson=on_lesson,
    )


def improved(tree: Curriculum, rng: Generator, on_lesson: Callable[[], None]) -> TreeStudent:
    return train(tree.lessons(hand_over_leaves=True), factor="group", seed=rng, on_lesson=on_lesson)


_Method = Callable[[Curriculum, Generator, Callable[[], None]], TreeStudent]
METHODS: dict[str, _Method] = {"paper": as_in_the_paper, "improved": improved}


def reproduce(
    methods: tuple[str, ...] = tuple(METHODS),
    seed: Seed = 0,
    share: float = 1.0,
    on_run: Callable[[], None] = lambda: None,
    *,
    steps: int = STEPS,
    density: int = _DENSITY,
    sampler: str = "balanced",
    curricula: tuple[str, ...] = tuple(RUNS),
) -> list[Column]:
    """Every method gets the same trees and samples: `share` times as many as in the paper.

    The paper leaves the rest open. Its descent takes `steps` steps, and each half of a clause row
    of A has `density` ones. The `sampler` "balanced" combines 2 to 5 columns in Curriculum II, and
    deals each block's columns in turn in III. "bernoulli" draws independently, as in (A1).
    """
    require_count("steps", steps, MAX_STEPS)
    if not isinstance(methods, Collection) or not all(name in list(METHODS) for name in methods):
        raise OptionError(f"methods must be a list out of {', '.join(METHODS)}, not {methods!r}")
    if not isinstance(curricula, tuple | list) or not all(kind in list(RUNS) for kind in curricula):
        raise OptionError(f"curricula must be a list out of {', '.join(RUNS)}, not {curricula!r}")
    if not (isinstance(share, Real) and 0 <= float(share) <= MAX_SHARE):
        raise OptionError(f"share must be a number from 0 to {MAX_SHARE}, not {share!r}")
    seed, columns = as_integer(seed), []
    teach = METHODS | {"paper": partial(as_in_the_paper, steps=steps)}
    for method in methods:
        for kind in curricula:
            samples = max(1, round(share * SAMPLES[kind]))
            nodes: list[tuple[float, ...]] = []
            for run in range(RUNS[kind]):
                rng = default_rng([seed, len(kind), run])
                tree = table_curriculum(kind, samples, rng, density=density, sampler=sampler)
                nodes += _trial(tree, teach[method], rng)
                on_run()
            (m, n), p = tree.A.shape, len(tree.root.children) * tree.root.X.shape[1]
            for depth in range(tree.depth):
                level = np.array([r for d, *r in nodes if d == depth])
                rank, posed, passed, recovered, seconds = level.T
                validated = float(passed.sum() / max(1, posed.sum()))
                results = (validated, int(recovered.sum()), len(rank))
                sizes = (depth, m, n, p, float(rank.mean()), samples)
                columns.append(Column(method, kind, *sizes, *results, float(seconds.sum())))
    return columns


def _trial(tree: Curriculum, method: _Method, rng: Generator) -> Iterator[tuple[float, ...]]:
    """For each inner node: depth, rank of A X_child, non-zero and validated samples, recovery,
    seconds."""
    clock: list[float] = []
    student = method(tree, rng, lambda: clock.append(perf_counter()))
    # The first lesson is a leaf that was handed over, and the last is the root. The root's children
    # may be trained side by side, so they share the time in between.
    seconds = clock[-1] - clock[-2], (clock[-2] - clock[0]) / len(tree.root.children)
    for (depth, taught), (_, learnt) in zip(tree.root.walk(), student.root.walk(), strict=True):
        if taught.children:
            rank = np.linalg.matrix_rank((tree.A @ taught.X_child).toarray())
            yield (
                depth,
                rank,
                int(np.count_nonzero(abs(taught.Z).sum(axis=0))),
                learnt.validated,
                same_columns(taught.X, learnt.X),
                seconds[depth],
            )
