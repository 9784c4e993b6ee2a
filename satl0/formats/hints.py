"""Signs that a valid file may have been read in a way that its author didn't mean."""

from satl0.formula.formula import Formula


def hints(formula: Formula, mode: str | None) -> list[str]:
    """Advice on a formula as it was read. `mode` is the one the user asked for, if any."""
    literals = formula.clauses.literals
    if mode is None and len(formula.blocks) == 1 and len(literals) and literals.min() > 0:
        return ["every literal is positive; if each line means exactly one, add --mode 1in3"]
    return []
