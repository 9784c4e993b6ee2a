"""Check the proofs of a satl0.Solver with an outside checker, between random calls."""

from random import Random

import dratify

import satl0


def checks(lines, clauses, core=None):
    clauses = [*clauses, *([literal] for literal in core or ())]
    variables = max((abs(literal) for clause in clauses for literal in clause), default=0)
    body = "".join(" ".join(map(str, [*clause, 0])) + "\n" for clause in clauses)
    formula = dratify.parse_dimacs(f"p cnf {variables} {len(clauses)}\n{body}")
    is_whole = lines[-1] == "0" and "0" not in lines[:-1]
    return is_whole and dratify.check_proof(formula, "\n".join(lines) + "\n").ok


def random_clauses(rng, variables, count, widths=(3,)):
    rows = (rng.choices(range(1, variables + 1), k=rng.choice(widths)) for _ in range(count))
    return [[variable * rng.choice((1, -1)) for variable in row] for row in rows]


def random_calls(name, seed, variables=40):
    rng = Random(seed)
    clauses = random_clauses(rng, variables, int(3.2 * variables))
    solver = satl0.Solver(name, clauses, with_proof=True)
    while True:
        assumed = random_clauses(rng, variables, 1, range(6))[0]
        if not solver.solve(assumed):
            assert checks(solver.get_proof(), clauses, solver.get_core())
            if not solver.get_core():
                return
        clauses += (more := random_clauses(rng, variables, rng.randint(0, 6), (2, 3, 3, 3, 4)))
        solver.append_formula(more)
