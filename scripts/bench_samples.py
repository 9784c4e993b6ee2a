"""Exact recovery against the number of samples, for each factoriser, on Table 1's trees.

Writes docs/images/recovery.png.
"""

from pathlib import Path

from script_support import table

# isort: split
from matplotlib.figure import Figure
from numpy.random import default_rng
from scipy import sparse

from satl0.experiments.table_one import SAMPLES, table_curriculum
from satl0.factor.choice import FACTORISERS
from satl0.factor.l4 import l4
from satl0.factor.samples import Samples
from satl0.factor.scale import same_columns, snap
from satl0.student.grade import grade
from satl0.student.solvers import solve_with_knowledge

TRIALS = 20
COUNTS = {"II": (100, 200, 500, 1000, 2000), "III": (120, 300, 900, 1800)}
METHODS = {"l4, as in the paper": l4} | FACTORISERS


def recoveries(kind: str, count: int) -> list[int]:
    """The root is learnt from its children's true columns; l1 solves the samples once for all."""
    found = [0] * len(METHODS)
    for trial in range(TRIALS):
        tree = table_curriculum(kind, count, default_rng([count, trial]))
        lesson = tree.lessons()
        X_child = sparse.hstack([child.X for child in tree.root.children], format="csc")
        W = solve_with_knowledge(lesson.A, X_child, lesson.B)
        Y, passed = grade(lesson, X_child @ W)
        shape = (lesson.columns, lesson.sparsity, lesson.blocks)
        samples = Samples(Y[:, passed], *shape, knowledge=X_child, codes=W[:, passed])
        for at, factor in enumerate(METHODS.values()):
            found[at] += same_columns(snap(factor(samples, default_rng(trial))), tree.root.X)
    return found


if __name__ == "__main__":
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
    figure.savefig(Path(__file__).parents[1] / "docs" / "images" / "recovery.png", dpi=100)
