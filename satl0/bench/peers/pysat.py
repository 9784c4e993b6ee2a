"""One of PySAT's solvers, with its default settings."""

from pysat.solvers import Solver


def solve(
    variables: int, sections: dict[str, list[list[int]]], seed: int, variant: str
) -> list[int] | None:
    if not any(sections.values()):  # Maplesat would crash
        return []
    solver = Solver(name=variant)
    add = {
        "or": solver.add_clause,
        "at-most-one": lambda row: solver.add_atmost(row, 1),
        "at-most": lambda row: solver.add_atmost(row[1:], row[0]),
    }
    for word, rows in sections.items():
        for row in rows:
            add[word](row)
    if not solver.solve():
        return None
    return [literal for literal in solver.get_model() if 0 < literal <= variables]
