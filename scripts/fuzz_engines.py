"""Give every engine small random formulas of all kinds, and compare with brute force.

The engines' own findings are judged, before the checks that would hide a wrong one.

Usage: python scripts/fuzz_engines.py [FORMULAS [SEED]]
"""

import sys
from collections import Counter

import numpy as np

from satl0 import Formula
from satl0.checker.certificate import certificate_error
from satl0.engines.race import Lane, race
from satl0.engines.table import ENGINES
from satl0.engines.task import Task
from satl0.generate.ksat import ksat
from satl0.generate.one_in_three import one_in_three
from satl0.reduction.cnf import to_cnf
from satl0.solving.answer import Status


def fuzz(formulas: int, seed: int, engines: tuple[str, ...] = tuple(ENGINES)) -> Counter[str]:
    rng, outcomes = np.random.default_rng(seed), Counter()
    for number in range(formulas):
        formula = _any_formula(rng)
        every = (np.arange(2**formula.variables)[:, None] >> np.arange(formula.variables)) & 1
        models = _satisfied(formula, every == 1)
        for name in engines:
            finding = race([Lane((name,))], Task(formula, number))
            context = (name, list(formula.clauses), list(formula.exactly_one))
            if finding.status == Status.SAT:
                assert models[(2 ** (finding.evidence.true_variables - 1)).sum()], context
            elif finding.status == Status.UNSAT:
                assert ENGINES[name].refutes and not models.any(), context
                if ENGINES[name].proof == "certificate":
                    assert certificate_error(formula, finding.evidence) is None, context
            outcomes[f"{name} {finding.status}"] += 1
    return outcomes


def _any_formula(rng: np.random.Generator) -> Formula:
    n = int(rng.integers(4, 13))

    def untidy(most: int) -> list[np.ndarray]:
        """With empty rows, units, repeats and tautologies."""
        widths = rng.choice(7, rng.integers(most + 1), p=[0.01, 0.09, 0.25, 0.35, 0.1, 0.1, 0.1])
        return [rng.integers(1, n + 1, width) * rng.choice([-1, 1], width) for width in widths]

    match rng.integers(4):
        case 0:
            return ksat(rng, n, rng.uniform(1, 7), int(rng.integers(2, 5)))
        case 1:
            formula = Formula(untidy(10), untidy(5), n)
        case kind:
            formula = one_in_three(rng, n, rng.uniform(0.3, 1.5), *(rng.random(3) < 0.5))
            formula = formula.with_clauses(untidy(4) if kind == 2 else [])
    return to_cnf(formula) if rng.random() < 0.5 else formula


def _satisfied(formula: Formula, assignments: np.ndarray) -> np.ndarray:
    def true(row: list[int]) -> np.ndarray:
        return sum(assignments[:, abs(x) - 1] == (x > 0) for x in row)

    result = np.ones(len(assignments), bool)
    for clause in formula.clauses:
        result &= true(clause) >= 1
    for constraint in formula.exactly_one:
        result &= true(constraint) == 1
    return result


if __name__ == "__main__":
    formulas, seed = [*map(int, sys.argv[1:]), *(10_000, 1)[len(sys.argv) - 1 :]]
    for outcome, count in sorted(fuzz(formulas, seed).items()):
        print(outcome, count)
