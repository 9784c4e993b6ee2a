"""HiGHS, on an integer program with a 0/1 column for each variable and no objective."""

from collections import Counter

from highspy import Highs, HighsLp, HighsModelStatus, HighsVarType, MatrixFormat, kHighsInf

_TRUE_LITERALS = {"or": (1, kHighsInf), "exactly-one": (1, 1)}  # at least, and at most


def solve(
    variables: int, sections: dict[str, list[list[int]]], seed: int, variant: str
) -> list[int] | None:
    solver = Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("random_seed", seed)
    # It doesn't look at the rows of a program without columns.
    solver.passModel(_program(max(variables, 1), sections))
    solver.run()
    status = solver.getModelStatus()
    if status == HighsModelStatus.kInfeasible:
        return None
    if status != HighsModelStatus.kOptimal:
        raise RuntimeError(f"HiGHS ended with {solver.modelStatusToString(status)}")
    return [number for number, x in enumerate(solver.getSolution().col_value, 1) if round(x)]


def _program(variables: int, sections: dict[str, list[list[int]]]) -> HighsLp:
    starts = [0]
    lower: list[float] = []
    upper: list[float] = []
    columns: list[int] = []
    weights: list[float] = []
    for word, rows in sections.items():
        least, most = _TRUE_LITERALS[word]
        for row in rows:
            # A negated variable is 1 - x, and its 1 moves into the bounds.
            negations = sum(literal < 0 for literal in row)
            lower.append(least - negations)
            upper.append(most - negations)
            weight_of: Counter[int] = Counter()
            for literal in row:
                weight_of[abs(literal) - 1] += 1 if literal > 0 else -1
            columns += weight_of
            weights += weight_of.values()
            starts.append(len(columns))
    program = HighsLp()
    program.num_col_, program.num_row_ = variables, len(lower)
    program.col_cost_ = [0.0] * variables
    program.col_lower_ = [0.0] * variables
    program.col_upper_ = [1.0] * variables
    program.integrality_ = [HighsVarType.kInteger] * variables
    program.row_lower_, program.row_upper_ = lower, upper
    matrix = program.a_matrix_
    matrix.format_ = MatrixFormat.kRowwise
    matrix.start_, matrix.index_, matrix.value_ = starts, columns, weights
    return program
