"""Take constraints as PySAT's Solver does. What is refused leaves the formula as it was."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from satl0.base.errors import InputError
from satl0.base.limits import is_whole
from satl0.formula.growing import GrowingFormula, Row, copied


def add_at_most(
    formula: GrowingFormula, literals: Any, bound: int, weights: Iterable[int] | None = None
) -> None:
    bound = _checked_bound(bound, weights)
    formula.at_most.append(_at_most(formula.row(literals, "an at-most constraint"), bound))


def add_xor(formula: GrowingFormula, literals: Any, is_odd: bool) -> None:
    row = formula.row(literals, "an XOR constraint")
    if is_odd:
        formula.xor.append(row)
    elif row:
        formula.xor.append([-row[0], *row[1:]])


def add_formula(formula: GrowingFormula, source: Any) -> None:
    if hasattr(source, "blocks"):
        _add_own_formula(formula, source)
        return
    # Each entry is read as it arrives. A generator may fill one list again and again, or yield
    # generators whose variables change when it goes on.
    clauses, bounded, bounds = [], [], []
    for entry in _entries(source):
        if _is_at_most(entry):
            bounds.append(_checked_bound(*entry[1:]))
            bounded.append(copied(entry[0], "an at-most constraint"))
        else:
            clauses.append(copied(entry, "a clause"))
    rows = formula.adopt(clauses + bounded, "a clause")
    formula.clauses += rows[: len(clauses)]
    formula.at_most += map(_at_most, rows[len(clauses) :], bounds)


def add_each(
    source: Any, add_clause: Callable[..., object], add_atmost: Callable[..., object]
) -> None:
    """Hand over each entry as it is. A subclass may take other things than numbers as literals."""
    for entry in _entries(source):
        if _is_at_most(entry):
            add_atmost(*entry)
        else:
            add_clause(entry)


def _entries(source: Any) -> Iterable[Any]:
    is_text = isinstance(source, str | bytes | Mapping)
    if is_text or hasattr(source, "soft") or not isinstance(source, Iterable):
        kind = type(source).__name__
        raise InputError(f"expected clauses, a CNF, a CNFPlus or a Formula, not {kind}")
    return source


def _is_at_most(entry: Any) -> bool:
    """Among the clauses it is [literals, bound], perhaps with weights, as a CNFPlus yields it."""
    if not isinstance(entry, list | tuple) or not 2 <= len(entry) <= 3 or type(entry[0]) is int:
        return False
    is_scalar = isinstance(entry[0], str) or getattr(entry[0], "ndim", None) == 0
    return isinstance(entry[0], Iterable) and not is_scalar


def _at_most(row: Row, bound: int) -> tuple[Row, int]:
    """A bound below -1 or above the width means the same as those, and might overflow."""
    return row, max(-1, min(bound, len(row)))


def _checked_bound(bound: Any, weights: Any = None) -> int:
    if weights is not None and not isinstance(weights, Iterable):
        raise InputError(f"the weights of an at-most constraint must be a list, not {weights!r}")
    if weights is not None and list(weights):
        raise NotImplementedError("satl0.Solver does not offer weights: encode them with pysat.pb")
    if not is_whole(bound):
        raise InputError(f"the bound of an at-most constraint must be an integer, not {bound!r}")
    return int(bound)


def _add_own_formula(formula: GrowingFormula, source: Any) -> None:
    from satl0.formula.blocks import Kind

    clauses, exactly_one, _, xor = source.only(
        Kind.CLAUSE, Kind.EXACTLY_ONE, Kind.AT_MOST, Kind.XOR
    )
    formula.variables = max(formula.variables, source.variables)
    formula.clauses += [*clauses, *exactly_one]
    formula.at_most += [(row, 1) for row in exactly_one]
    formula.at_most += [_at_most(list(row), bound) for row, bound in source.at_most]
    formula.xor += xor
