"""`satl0.fit` on hidden classes: the time to learn, and hard problems solved beside plain l1."""

from dataclasses import dataclass
from statistics import median

import numpy as np
from scipy import sparse

from satl0.sparse.l1 import minimise_l1
from satl0.student.fit import fit
from scripts.benchmarks.support import table, timed

SEEDS = range(100, 103)
HARD_PROBLEMS = 200
CONTROL_PROBLEMS = 10  # plain l1 is slow where it fails
COLUMNS, NON_ZEROS, SAMPLES, EASY, HARD = 130, 8, 3500, 2, 12
SHAPE = (120, 360)


@dataclass(frozen=True)
class Case:
    name: str
    noise: float
    real: bool = False
    density: float = 1.0


CASES = [
    Case("Signs", 0.0),
    Case("Signs", 0.01),
    Case("Signs", 0.05),
    Case("Gaussian columns and codes", 0.0, real=True),
    Case("Gaussian columns and codes", 0.01, real=True),
    Case("Signs, A 10% full", 0.01, density=0.1),
]


def trial(case: Case, seed: int) -> tuple[float, int, int, int, int]:
    """Seconds to learn; right and wrong answers; plain l1's right ones; outsiders answered."""
    rng = np.random.default_rng(seed)

    def sparse_columns(rows: int, count: int, non_zeros: int) -> np.ndarray:
        entries = rng.standard_normal((rows, count))
        entries[non_zeros:] = 0
        return rng.permuted(entries if case.real else np.sign(entries), axis=0)

    def measured(x: np.ndarray) -> np.ndarray:
        B = A @ x
        error = rng.standard_normal(B.shape)
        return B + case.noise * error * np.linalg.norm(B, axis=0) / np.linalg.norm(error, axis=0)

    def right(found: np.ndarray, x: np.ndarray) -> int:
        errors = np.linalg.norm(found - x, axis=0) / np.linalg.norm(x, axis=0)
        return int((errors <= max(1e-4, 3 * case.noise)).sum())

    A = rng.standard_normal(SHAPE) * (rng.random(SHAPE) < case.density)
    X = sparse_columns(SHAPE[1], COLUMNS, NON_ZEROS)
    easy = measured(X @ sparse_columns(COLUMNS, SAMPLES, EASY))
    given = A if case.density == 1 else sparse.csr_array(A)
    student, seconds = timed(fit, given, easy, noise=case.noise)
    x = X @ sparse_columns(COLUMNS, HARD_PROBLEMS, HARD)
    B = measured(x)
    answers = student.solve(B)
    solved = right(answers.x, x)
    plain = right(minimise_l1(A, B[:, :CONTROL_PROBLEMS]), x[:, :CONTROL_PROBLEMS])
    outsiders = student.solve(measured(sparse_columns(SHAPE[1], HARD_PROBLEMS, HARD * NON_ZEROS)))
    return seconds, solved, answers.solved.sum() - solved, plain, outsiders.solved.sum()


def row(case: Case) -> list[object]:
    seconds, *counts = zip(*(trial(case, seed) for seed in SEEDS), strict=True)
    solved, wrong, plain, outsiders = map(sum, counts)
    problems, controls = len(SEEDS) * HARD_PROBLEMS, len(SEEDS) * CONTROL_PROBLEMS
    return [
        *(case.name, f"{case.noise:.0%}", median(seconds), f"{solved}/{problems}", wrong),
        *(f"{plain}/{controls}", f"{outsiders}/{problems}"),
    ]


def main() -> None:
    heads = ["Class", "Noise", "Learning, s", "Solved", "Wrong", "Plain l1", "Outsiders answered"]
    table(heads, map(row, CASES))
