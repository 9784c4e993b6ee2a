"""Give every engine small random formulas of all kinds, and compare with brute force.

The engines' own findings and lemmas are judged, before the checks that would hide a wrong one.

Usage: python -m scripts.fuzz_engines [FORMULAS [SEED [ENGINE...]]]
"""

import sys
from collections import Counter
from itertools import combinations
from unittest.mock import patch

import numpy as np
from pysat.solvers import Solver

from satl0 import Formula
from satl0.checker.certificate import certificate_error, lemma_error
from satl0.engines.table import ENGINES
from satl0.proof.finding import Finding
from satl0.reduction.cnf import to_cnf
from satl0.runtime.deadline import NEVER
from satl0.runtime.turns import finish
from satl0.schedule.policy import LONG_SHOT
from satl0.schedule.race import race
from satl0.schedule.task import Task
from satl0.solving.answer import Status
from scripts.fuzz_formulas import any_formula, any_spelling

# Seconds of work for the engines that go on for long when there is no model.
_MOST_WORK = {"walk": 0.01, "projection": 0.3, "decimation": 0.02}
_MOST_EXTENDED = 64  # models that are extended to an encoding's variables, to try lemmas on


@patch("satl0.engines.parity.lemmas._EASY_LITERALS", 0)  # or no small formula would have lemmas
def fuzz(formulas: int, seed: int, engines: tuple[str, ...] = tuple(ENGINES)) -> Counter[str]:
    rng, outcomes = np.random.default_rng(seed), Counter()
    for number in range(formulas):
        source = any_formula(rng)
        formula = any_spelling(rng, source)
        every = (np.arange(2**source.variables)[:, None] >> np.arange(source.variables)) & 1 == 1
        models = every[_satisfied(source, every)]
        task = Task(formula, number)
        findings = {name: _finding(name, task) for name in engines if not ENGINES[name].missing}
        for first in [name for name, finding in findings.items() if finding.lemmas]:
            # The other engines build on the lemmas, and the race joins their steps.
            others = [name for name in engines if name != first and _certifies(name)]
            findings[f"race after {first}"] = _after(first, others, task)
        for name, finding in findings.items():
            context = (name, number, [(b.kind, list(b.rows), b.parameters) for b in formula.blocks])
            if finding.status == Status.SAT:
                model = np.isin(np.arange(formula.variables) + 1, finding.evidence.true_variables)
                assert len(models) and _satisfied(formula, model[None]).all(), context
            elif finding.status == Status.UNSAT:
                finder = finding.found_by or name
                assert ENGINES[finder].refutes and not len(models), context
                if _certifies(finder):
                    assert certificate_error(formula, finding.evidence) is None, context
            if lemmas := finding.lemmas:
                assert lemma_error(formula, lemmas.steps, lemmas.blocks) is None, context
                implied = Formula.of_blocks(lemmas.blocks)
                assert _satisfied(implied, _extended(models, formula, number)).all(), context
                outcomes[f"{name} lemmas"] += 1
            outcomes[f"{name} {finding.status}"] += 1
    return outcomes


def _certifies(name: str) -> bool:
    return ENGINES[name].proof == "certificate"


def _finding(name: str, task: Task) -> Finding:
    return finish(ENGINES[name].cut_short(_MOST_WORK.get(name, np.inf)).start(task), NEVER)


def _after(first: str, others: list[str], task: Task) -> Finding:
    """The others are long shots, so they mostly start once the first has left its lemmas."""
    late = [ENGINES[name]._replace(promise=lambda _: LONG_SHOT) for name in others]
    return race(task, [ENGINES[first].insisting(), *late])


def _extended(models: np.ndarray, formula: Formula, seed: int) -> np.ndarray:
    """All the models; or, if the formula has an encoding's variables, some with values for them."""
    if models.shape[1] == formula.variables:
        return models
    rng, variables = np.random.default_rng(seed), np.arange(formula.variables) + 1
    extended = []
    with Solver(name="minisat22", bootstrap_with=to_cnf(formula).clauses) as solver:
        for model in rng.permutation(models)[:_MOST_EXTENDED]:
            solver.set_phases((variables * rng.choice([-1, 1], len(variables))).tolist())
            assert solver.solve((variables[: len(model)] * np.where(model, 1, -1)).tolist())
            extended.append(np.isin(variables, solver.get_model()))
    return np.array(extended, bool).reshape(-1, formula.variables)


def _satisfied(formula: Formula, assignments: np.ndarray) -> np.ndarray:
    def true(row: list[int]) -> np.ndarray:
        return sum(assignments[:, abs(x) - 1] == (x > 0) for x in row)

    result = np.ones(len(assignments), bool)
    for clause in formula.clauses:
        result &= true(clause) >= 1
    for constraint in formula.exactly_one:
        result &= true(constraint) == 1
    for row, bound in formula.at_most:
        result &= true(row) <= bound
    for row in formula.xor:
        result &= true(row) % 2 == 1
    for row, colours in formula.coloured:
        for (x, first), (y, second) in combinations(zip(row, colours, strict=True), 2):
            if not first or first != second:
                result &= true([x, y]) < 2
    return result


if __name__ == "__main__":
    formulas = int(sys.argv[1]) if sys.argv[1:] else 10_000
    seed = int(sys.argv[2]) if sys.argv[2:] else 1
    for outcome, count in sorted(fuzz(formulas, seed, tuple(sys.argv[3:] or ENGINES)).items()):
        print(outcome, count)
