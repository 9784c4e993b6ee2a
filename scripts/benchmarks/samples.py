"""Exact recovery against the number of samples, for each factoriser, on Table 1's trees.

It also measures what the children's columns add to grouping in Curriculum III.
"""

from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure
from numpy.random import default_rng
from scipy import sparse

from satl0.curriculum.codes import independent_block_codes
from satl0.curriculum.tree import Curriculum
from satl0.experiments.table_one import SAMPLES, table_curriculum
from satl0.factor.choice import FACTORISERS
from satl0.factor.group import group
from satl0.factor.l4 import l4
from satl0.factor.samples import Samples
from satl0.factor.scale import same_columns, snap
from satl0.student.grade import grade
from satl0.student.solvers import solve_with_knowledge
from scripts.benchmarks.support import table

TRIALS = 20
COUNTS = {"II": (100, 200, 500, 1000, 2000), "III": (120, 300, 900, 1800)}
GROUPING_COUNTS = (120, 300, 450, 600, 900)
FRESH = 20  # new members of the class, for each trial
METHODS = {"l4, as in the paper": l4} | FACTORISERS


def root_samples(tree: Curriculum) -> Samples:
    """The root's samples, solved by l1 with its children's true columns."""
    lesson = tree.lessons()
    X_child = sparse.hstack([child.X for child in tree.root.children], format="csc")
    W = solve_with_knowledge(lesson.A, X_child, lesson.B)
    Y, passed = grade(lesson, X_child @ W)
    shape = (lesson.columns, lesson.sparsity, lesson.blocks)
    return Samples(Y[:, passed], *shape, knowledge=X_child, codes=W[:, passed])


def share_solved(tree: Curriculum, X, rng) -> float:
    """Of fresh non-zero members of the root's class, by l1 with the columns X."""
    blocks = tree.root.blocks
    members = tree.root.X @ independent_block_codes(
        blocks, tree.root.X.shape[1] // blocks, FRESH, rng
    )
    members = members.toarray()
    members = members[:, members.any(axis=0)]
    found = X @ solve_with_knowledge(tree.A, X, tree.A @ members)
    return (np.rint(found) == members).all(axis=0).mean()


def grouping(count: int) -> list[object]:
    """Recoveries for each way to group, then the shares solved without and with the children."""
    recovered, solved = np.zeros(4, int), np.zeros(2)
    for trial in range(TRIALS):
        rng = default_rng([count, trial])
        dealt = table_curriculum("III", count, rng)
        drawn = table_curriculum("III", count, rng, sampler="bernoulli")
        samples = root_samples(drawn)
        signs = rng.choice([-1, 1], len(samples.codes))
        flipped = samples.knowledge * signs, samples.codes * signs[:, None]
        ways = [
            (dealt, replace(root_samples(dealt), knowledge=None, codes=None)),
            (drawn, replace(samples, knowledge=None, codes=None)),
            (drawn, samples),
            (drawn, replace(samples, knowledge=flipped[0], codes=flipped[1])),
        ]
        learnt = [snap(group(given, rng)) for _, given in ways]
        recovered += [
            same_columns(X, tree.root.X) for X, (tree, _) in zip(learnt, ways, strict=True)
        ]
        solved += [share_solved(drawn, X, default_rng(trial)) for X in learnt[1:3]]
    return [count, *recovered, *(f"{share:.1%}" for share in solved / TRIALS)]


def recoveries(kind: str, count: int) -> list[int]:
    """l1 solves the samples once for all factorisers."""
    found = [0] * len(METHODS)
    for trial in range(TRIALS):
        tree = table_curriculum(kind, count, default_rng([count, trial]))
        samples = root_samples(tree)
        for at, factor in enumerate(METHODS.values()):
            found[at] += same_columns(snap(factor(samples, default_rng(trial))), tree.root.X)
    return found


def compare_factorisers() -> None:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for axes, (kind, counts) in zip(figure.subplots(1, 2), COUNTS.items(), strict=True):
        results = [recoveries(kind, count) for count in counts]
        rows = ([count, *found] for count, found in zip(counts, results, strict=True))
        table([f"Samples, {kind}", *METHODS], rows)
        for name, marker, line in zip(METHODS, "osD^v", zip(*results, strict=True), strict=False):
            axes.semilogx(counts, line, marker=marker, fillstyle="none", label=name)
        axes.axvline(SAMPLES[kind] / 50, color="grey", ls=":", label="1/50 of the paper's")
        axes.set(title=f"Curriculum {kind}", xlabel="samples", ylabel=f"recovered, of {TRIALS}")
        axes.set_xticks(counts, map(str, counts))
        axes.set_yticks(range(0, TRIALS + 1, 5))
        axes.minorticks_off()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    figure.savefig("recovery.png", dpi=100)


def main() -> None:
    ways = [
        "Dealt, no children",
        "Drawn, no children",
        "Drawn, children",
        "Children's signs flipped",
    ]
    heads = ["Samples", *ways, "Solved, no children", "Solved, children"]
    table(heads, map(grouping, GROUPING_COUNTS))
    compare_factorisers()
