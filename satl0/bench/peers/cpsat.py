"""CP-SAT, of OR-Tools."""

from ortools.sat.python import cp_model

# On any machine: with fewer, CP-SAT leaves out the strategies that rely on its linear relaxation.
_WORKERS = 8


def solve(
    variables: int, sections: dict[str, list[list[int]]], seed: int, variant: str
) -> list[int] | None:
    model = cp_model.CpModel()
    booleans = [model.new_bool_var("") for _ in range(variables)]

    def literals(row: list[int]) -> list[cp_model.LiteralT]:
        return [booleans[x - 1] if x > 0 else ~booleans[-x - 1] for x in row]

    add = {"or": model.add_bool_or, "exactly-one": model.add_exactly_one, "xor": model.add_bool_xor}
    for word, rows in sections.items():
        for row in rows:
            if word != "at-most":
                add[word](literals(row))
            elif row[0] == 1:
                model.add_at_most_one(literals(row[1:]))
            else:
                model.add(cp_model.LinearExpr.sum(literals(row[1:])) <= row[0])
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = _WORKERS
    solver.parameters.random_seed = seed
    status = solver.solve(model)
    if status == cp_model.INFEASIBLE:
        return None
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        raise RuntimeError(f"CP-SAT ended with {solver.status_name(status)}")
    return [number for number, boolean in enumerate(booleans, 1) if solver.value(boolean)]
