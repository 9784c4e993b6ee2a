"""Neural sparse coding, from both starts, on a random dictionary and an overcomplete leaf.

Column errors are the rule's own, before the final refit.
"""

from functools import cache

import numpy as np
from matplotlib.figure import Figure
from numpy.random import default_rng

from satl0.base.arrays import Array
from satl0.curriculum.codes import sparse_codes
from satl0.experiments.table_one import table_curriculum
from satl0.factor.l4 import l4_refit
from satl0.factor.neural import estimates
from satl0.factor.rules import hebbian_rule, olshausen_field_rule, unbiased_rule
from satl0.factor.samples import Samples
from satl0.factor.scale import same_columns, snap
from satl0.factor.spectral import oja_step, power_step, unit_columns
from scripts.benchmarks.support import table

RUNS, SAMPLES, TARGET = 10, 2000, 0.05
RULES = {
    "Hebbian": hebbian_rule,
    "unbiased": unbiased_rule,
    "Olshausen-Field": olshausen_field_rule,
}
STARTS = {"eigenvectors": power_step, "Oja's rule": oja_step}


def random_dictionary(run: int) -> tuple[Array, Samples]:
    rng = default_rng([10, run])
    X = unit_columns(rng.standard_normal((64, 96)))
    return X, Samples(X @ sparse_codes(96, SAMPLES, (3, 3), rng), 96, 3, discrete=False)


@cache
def overcomplete_leaf(run: int) -> tuple[Array, Samples]:
    leaf = table_curriculum("II", SAMPLES, default_rng([11, run])).root.children[0].children[0]
    return leaf.X, Samples((leaf.X @ leaf.Z).toarray(), leaf.X.shape[1], 5)


def column_errors(X: Array, estimate: Array) -> Array:
    """The distance from each column of X to the nearest unit estimate, up to sign."""
    cosines = np.abs(X.T @ unit_columns(estimate)).max(axis=1)
    return np.sqrt(np.maximum(0, 2 - 2 * cosines))


def errors_by_round(rule: str, start: str, run: int) -> list[Array]:
    X, samples = random_dictionary(run)
    *rounds, _refitted = estimates(samples, default_rng(run), RULES[rule], STARTS[start])
    return [column_errors(X, estimate) for estimate in rounds]


def learns_leaf(rule: str, start: str, run: int) -> bool:
    X, samples = overcomplete_leaf(run)
    *_, estimate = estimates(samples, default_rng(run), RULES[rule], STARTS[start])
    return same_columns(snap(estimate), X)


def l4_learns_leaf(run: int) -> bool:
    X, samples = overcomplete_leaf(run)
    return same_columns(snap(l4_refit(samples, default_rng(run))), X)


def main() -> None:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    rows: list[list[object]] = []
    for axes, start in zip(figure.subplots(1, 2, sharey=True), STARTS, strict=True):
        for rule in RULES:
            errors = np.array([errors_by_round(rule, start, run) for run in range(RUNS)])
            worst = errors.max(axis=2)
            median, reached = np.median(worst, axis=0), (worst[:, -1] < TARGET).sum()
            leaves = sum(learns_leaf(rule, start, run) for run in range(RUNS))
            rows.append([rule, start, median[-1], f"{reached}/{RUNS}", f"{leaves}/{RUNS}"])
            (line,) = axes.semilogy(median, label=rule)
            axes.semilogy(np.median(errors, axis=(0, 2)), color=line.get_color(), ls="--")
        axes.axhline(TARGET, color="grey", ls=":", label="target")
        axes.set(title=f"Start by {start}", xlabel="round")
    rows.append(["l4", "-", "-", "-", f"{sum(map(l4_learns_leaf, range(RUNS)))}/{RUNS}"])
    heads = ["64 x 96: worst column's error, median", f"Runs under {TARGET}", "32 x 51 leaf exact"]
    table(["Rule", "Start", *heads], rows)
    figure.axes[0].set_ylabel("error: worst column, median dashed")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    figure.savefig("slides.png", dpi=100)
