"""The child process of the CDCL engine. Imports no NumPy, to start quickly.

No budget is ever set: after one, PySAT's False can also mean that it ran out.
"""

from collections.abc import Iterator

from pysat.solvers import Solver

from satl0.process.packing import Packed, unpack

SOLVER = "cadical300"


def search(clauses: Packed, proof_names: list[int] | None) -> Iterator[list[int] | bytes]:
    """The true variables, or else the DRAT proof, which is empty unless `proof_names` asks for one.
    In it, variable v is called `proof_names[v - 1]`."""
    solver = _load(clauses, with_proof=proof_names is not None)
    if solver.solve():
        yield [literal for literal in solver.get_model() if literal > 0]
    else:
        yield b"" if proof_names is None else _drat(solver.get_proof(), proof_names)


def each_model(clauses: Packed, variables: int) -> Iterator[list[int] | bool]:
    """The true variables of all models that differ on the first `variables`, then False."""
    solver = _load(clauses, with_proof=False)
    while solver.solve():
        model = solver.get_model()[:variables]
        yield [literal for literal in model if literal > 0]
        solver.add_clause([-literal for literal in model])
    yield False


def _load(clauses: Packed, with_proof: bool) -> Solver:
    solver = Solver(name=SOLVER, with_proof=with_proof)
    solver.append_formula(unpack(clauses))
    return solver


def _drat(lines: list[str], names: list[int]) -> bytes:
    if names and names[-1] != len(names):
        words = {"d": "d", "0": "0"}
        for variable, name in enumerate(names, 1):
            words[str(variable)], words[str(-variable)] = str(name), str(-name)
        lines = [" ".join(map(words.__getitem__, line.split())) for line in lines]
    # A formula that is refuted while loading may come without the empty clause.
    end = lines.index("0") if "0" in lines else len(lines)
    return "\n".join([*lines[:end], "0\n"]).encode()
