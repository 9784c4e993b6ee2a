"""Take constraints as PySAT's Solver does. What is refused leaves the formula as it was."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from satl0.base.errors import InputError
from satl0.formula.growing import GrowingFormula

_COLLECTIONS = {list, tuple, set, range}


def add_at_most(
    formula: GrowingFormula, literals: Any, bound: int, weights: Iterable[int] | None = None
) -> None:
    bound = _checked_bound(bound, weights)
    formula.at_most.append((formula.row(literals, "an at-most constraint"), bound))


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
    is_text = isinstance(source, str | bytes | Mapping)
    if is_text or hasattr(source, "soft") or not isinstance(source, Iterable):
        kind = type(source).__name__
        raise InputError(f"expected clauses, a CNF, a CNFPlus or a Formula, not {kind}")
    entries = list(source)
    # An at-most constraint is [literals, bound], among the clauses, as a CNFPlus yields it.
    bounded = [entry for entry in entries if _is_at_most(entry)]
    clauses = [entry for entry in entries if not _is_at_most(entry)] if bounded else entries
    bounds = [_checked_bound(*entry[1:]) for entry in bounded]
    rows = formula.rows([*clauses, *(entry[0] for entry in bounded)], "a clause")
    formula.clauses += rows[: len(clauses)]
    formula.at_most += zip(rows[len(clauses) :], bounds, strict=True)


def _is_at_most(entry: Any) -> bool:
    return type(entry) in (list, tuple) and 2 <= len(entry) <= 3 and type(entry[0]) in _COLLECTIONS


def _checked_bound(bound: Any, weights: Iterable[int] | None = None) -> int:
    if weights is not None and list(weights):
        raise NotImplementedError("satl0.Solver does not offer weights: encode them with pysat.pb")
    if not isinstance(bound, Integral) or isinstance(bound, bool):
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
    formula.at_most += [(list(row), bound) for row, bound in source.at_most]
    formula.xor += xor
