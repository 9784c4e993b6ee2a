"""The control: least squares in place of l1, on the corpus's satisfiable uniform random 3SAT.

Arguments name the families to run. It measures no times.
"""

import sys
from collections import Counter

from script_support import corpus, table

# isort: split
import satl0
from satl0.base.status import Status

SEEDS = range(5)
FAMILIES = ("uf50", "uf100", "uf150", "uf200", "uf250")
COUNTS = (
    "Runs",
    "l1 solves",
    "At the first draw",
    "With a kernel",
    "`--l1 lstsq` solves",
    "Least squares solves with the l1 student's X",
    "The output said which",
)


def outcomes(formula: satl0.Formula, witness: satl0.Answer, seed: int) -> tuple[bool, ...]:
    taught = satl0.solve(formula, witness=witness, seed=seed)
    control = satl0.solve(formula, witness=witness, seed=seed, l1="lstsq")
    last_step = satl0.solve(formula, method="student", student=taught.student, l1="lstsq")
    return (
        True,
        taught.found_by == "curriculum",
        not any("draws again" in line for line in taught.story),
        taught.root_problem.kernel > 0,
        control.status == Status.SAT,
        last_step.status == Status.SAT,
        taught.root_problem.least_squares_solves == (last_step.status == Status.SAT),
    )


def row(family: str) -> list[object]:
    counts: Counter[str] = Counter()
    for instance in corpus():
        if instance.family == family:
            formula = satl0.read(instance.path, instance.mode)
            witness = satl0.solve(formula, fast=True)
            for seed in SEEDS:
                found = outcomes(formula, witness, seed)
                counts.update(name for name, holds in zip(COUNTS, found, strict=True) if holds)
    return [family, *(counts[name] for name in COUNTS)]


if __name__ == "__main__":
    table(["Instances", *COUNTS], map(row, sys.argv[1:] or FAMILIES))
