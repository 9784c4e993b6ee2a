"""CryptoMiniSat, with Gauss-Jordan elimination on the XOR rows that it is given. One thread."""

from pycryptosat import Solver

# By default it drops large matrices, and those that seem idle early in the search.
_KEEP_EVERY_MATRIX = {
    "maxmatrixrows": "1000000",
    "maxmatrixcols": "1000000",
    "maxnummatrices": "1000000",
    "autodisablegauss": "0",
}


def solve(
    variables: int, sections: dict[str, list[list[int]]], seed: int, variant: str
) -> list[int] | None:
    options = _KEEP_EVERY_MATRIX if "xor" in sections else {}
    solver = Solver(options={"seed": str(seed), **options})

    def add_xors(rows: list[list[int]]) -> None:
        for row in rows:
            negations = sum(literal < 0 for literal in row)
            solver.add_xor_clause(list(map(abs, row)), negations % 2 == 0)

    add = {"or": solver.add_clauses, "xor": add_xors}
    for word, rows in sections.items():
        add[word](rows)
    satisfiable, values = solver.solve()
    if satisfiable is None:
        raise RuntimeError("CryptoMiniSat stopped without an answer")
    return [number for number, value in enumerate(values) if value] if satisfiable else None
