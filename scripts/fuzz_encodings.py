"""Damage PySAT's cardinality encodings, and compare what satl0 makes of them with Minicard.

The decoded bounds and the engines' own findings are judged, before the checks that would hide a
wrong one.

Usage: python -m scripts.fuzz_encodings [FORMULAS [SEED]]
"""

import sys
from collections import Counter
from random import Random

from pysat.card import CardEnc, EncType
from pysat.formula import IDPool
from pysat.solvers import Solver

from satl0 import Formula
from satl0.base.status import Status
from satl0.checker.certificate import certificate_error
from satl0.engines.table import ENGINES
from satl0.runtime.deadline import NEVER
from satl0.runtime.turns import finish
from satl0.schedule.race import race
from satl0.schedule.task import Task
from satl0.structure.bounds.decoding import decode
from satl0.structure.bounds.suspects import find_suspects

Clauses = list[list[int]]
_ONLY_FOR_ONE = EncType.pairwise, EncType.bitwise, EncType.ladder
_ENGINES = [name for name, engine in ENGINES.items() if engine.takes_bounds and not engine.missing]


def any_encoding(rng: Random, variables: int, pool: IDPool) -> Clauses:
    width, encoding = rng.randint(3, variables), rng.randrange(EncType.native)
    choose = rng.choices if rng.random() < 0.1 else rng.sample
    literals = choose(range(1, variables + 1), k=width)
    if rng.random() < 0.3:
        literals = [rng.choice((x, -x)) for x in literals]
    encode = rng.choice((CardEnc.atmost, CardEnc.atleast, CardEnc.equals))
    bound = rng.choice((1, width - 1)) if encoding in _ONLY_FOR_ONE else rng.randint(1, width - 1)
    return encode(literals, bound, vpool=pool, encoding=encoding).clauses


def damage(rng: Random, clauses: Clauses, highest: int) -> None:
    """One change, which may also bring in a variable from elsewhere."""
    own = [literal for clause in clauses for literal in clause]

    def any_literal() -> int:
        variable = rng.choice(own) if rng.random() < 0.8 else rng.randint(1, highest)
        return rng.choice((variable, -variable))

    number = rng.randrange(len(clauses))
    clause, place = clauses[number], rng.randrange(len(clauses[number]))
    match rng.randrange(7):
        case 0 if len(clauses) > 1:
            del clauses[number]
        case 1:
            clause[place] = -clause[place]
        case 2:
            clause[place] = any_literal()
        case 3:
            clause.insert(place, any_literal())
        case 4 if len(clause) > 1:
            del clause[place]
        case 5:
            clauses.insert(number, [any_literal() for _ in range(rng.randint(1, 3))])
        case _:
            clauses.insert(rng.randrange(len(clauses)), clauses.pop(number))


def any_formula(rng: Random) -> Formula:
    variables = rng.randint(4, 10)
    pool, clauses, units = IDPool(start_from=variables + 1), [], []
    for _ in range(rng.randint(1, 4)):
        if rng.random() < 0.05:  # a common slip: two encodings share their auxiliaries
            pool = IDPool(start_from=variables + 1)
        rule = any_encoding(rng, variables, pool)
        for _ in range(rng.choice((0, 0, 1, 1, 2))):
            damage(rng, rule, pool.top)
        if rng.random() < 0.3:
            switch = rng.choice((1, -1)) * pool.id()
            rule = [[*clause, -switch] for clause in rule]
            units += rng.choice(([switch], [switch], [-switch], []))
        clauses += rule

    def elsewhere(width: int) -> list[int]:
        highest = pool.top if rng.random() < 0.4 else variables
        return [rng.choice((1, -1)) * rng.randint(1, highest) for _ in range(width)]

    clauses += (elsewhere(rng.randint(1, 3)) for _ in range(rng.randrange(4)))
    at_most = [(elsewhere(3), 1)] if rng.random() < 0.15 else []
    return Formula([*clauses, *([unit] for unit in units)], at_most=at_most)


def has_model(formula: Formula, assumed: list[int], at_most: tuple = ()) -> bool:
    """With an extra at-most constraint."""
    with Solver("minicard", list(formula.clauses)) as solver:
        for literals, bound in (*formula.at_most, *at_most):
            # Minicard mishandles a variable that occurs twice, so each occurrence gets a copy.
            first = max(solver.nof_vars(), formula.variables) + 1
            copies = range(first, first + len(literals))
            for literal, copy in zip(literals, copies, strict=True):
                solver.append_formula([[-literal, copy], [literal, -copy]])
            solver.add_atmost(list(copies), bound)
        return solver.solve(assumed)


def fuzz(formulas: int, seed: int) -> Counter[str]:
    rng, outcomes = Random(seed), Counter()
    for number in range(formulas):
        formula = any_formula(rng)
        context = number, list(formula.clauses), formula.at_most
        suspects = find_suspects(formula)
        if not (decoding := suspects and finish(decode(suspects), NEVER)):
            continue
        for literals, bound in decoding.derived.at_most:
            one_too_many = [-x for x in literals], len(literals) - bound - 1
            assert not has_model(formula, [], (one_too_many,)), context
            outcomes["bounds"] += 1
        name = rng.choice(["counting", *_ENGINES])
        finding = race(Task(formula, number), [ENGINES[name].cut_short(0.05)])
        if finding.status == Status.SAT:
            true = set(finding.evidence.true_variables.tolist())
            model = [v if v in true else -v for v in range(1, formula.variables + 1)]
            assert has_model(formula, model), context
        elif finding.status == Status.UNSAT:
            assert not has_model(formula, []), context
            assert not finding.evidence or not certificate_error(formula, finding.evidence), context
        outcomes[finding.status] += 1
    return outcomes


if __name__ == "__main__":
    formulas = int(sys.argv[1]) if sys.argv[1:] else 10_000
    for outcome, count in fuzz(formulas, int(sys.argv[2]) if sys.argv[2:] else 1).items():
        print(outcome, count)
