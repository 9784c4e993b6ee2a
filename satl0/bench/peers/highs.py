"""HiGHS, on an integer program with a 0/1 column for each variable and no objective.

Each constraint is a linear row. An XOR says that its literals sum to 2z + 1, for one more integer
column z. HiGHS runs on one thread.
"""

from collections import Counter

from highspy import Highs, HighsLp, HighsModelStatus, HighsVarType, MatrixFormat, kHighsInf

# The least and the most that a row may sum to. An at-most row brings its own bound.
_TRUE_LITERALS: dict[str, tuple[float, float]] = {
    "or": (1, kHighsInf),
    "exactly-one": (1, 1),
    "xor": (1, 1),
}


def solve(
    variables: int, sections: dict[str, list[list[int]]], seed: int, variant: str
) -> list[int] | None:
    solver = Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("random_seed", seed)
    # HiGHS ignores the rows of a program that has no columns, so it gets at least one.
    solver.passModel(_program(max(variables, 1), sections))
    solver.run()
    status = solver.getModelStatus()
    if status == HighsModelStatus.kInfeasible:
        return None
    if status != HighsModelStatus.kOptimal:
        raise RuntimeError(f"HiGHS ended with {solver.modelStatusToString(status)}")
    values = solver.getSolution().col_value[:variables]
    return [number for number, x in enumerate(values, 1) if round(x)]


def _program(variables: int, sections: dict[str, list[list[int]]]) -> HighsLp:
    starts = [0]
    lower: list[float] = []
    upper: list[float] = []
    columns: list[int] = []
    weights: list[float] = []
    highest = [1.0] * variables  # of each column
    for word, rows in sections.items():
        for numbers in rows:
            least, most = _TRUE_LITERALS.get(word) or (-kHighsInf, numbers[0])
            row = numbers[1:] if word == "at-most" else numbers
            # A negated variable is 1 - x, and its 1 moves into the bounds.
            negations = sum(literal < 0 for literal in row)
            lower.append(least - negations)
            upper.append(most - negations)
            weight_of: Counter[int] = Counter()
            for literal in row:
                weight_of[abs(literal) - 1] += 1 if literal > 0 else -1
            if word == "xor":
                weight_of[len(highest)] = -2
                highest.append(len(row) // 2)
            columns += weight_of
            weights += weight_of.values()
            starts.append(len(columns))
    program = HighsLp()
    program.num_col_, program.num_row_ = len(highest), len(lower)
    program.col_cost_ = [0.0] * len(highest)
    program.col_lower_ = [0.0] * len(highest)
    program.col_upper_ = highest
    program.integrality_ = [HighsVarType.kInteger] * len(highest)
    program.row_lower_, program.row_upper_ = lower, upper
    matrix = program.a_matrix_
    matrix.format_ = MatrixFormat.kRowwise
    matrix.start_, matrix.index_, matrix.value_ = starts, columns, weights
    return program
