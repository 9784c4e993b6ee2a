"""Write DIMACS."""

from collections.abc import Iterable
from typing import BinaryIO

from satl0.base.errors import InputError
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.formula.limits import MAX_VARIABLES


def write_dimacs(formula: Formula, file: BinaryIO, comments: Iterable[str] = ()) -> None:
    """Write a formula of one kind: `p 1in3` for exactly-one constraints, else `p cnf`."""
    clauses, constraints = formula.only(Kind.CLAUSE, Kind.EXACTLY_ONE)
    if clauses and constraints:
        raise ValueError("DIMACS can't mix clauses with exactly-one constraints")
    if formula.variables > MAX_VARIABLES:
        raise InputError(
            f"the file would have {formula.variables:,} variables, above the limit of "
            f"{MAX_VARIABLES:,}; number the variables without gaps"
        )
    mode, rows = ("1in3", constraints) if constraints else ("cnf", clauses)
    file.writelines(f"c {comment}\n".encode() for comment in comments)
    file.write(f"p {mode} {formula.variables} {len(rows)}\n".encode())
    file.writelines(" ".join(map(str, [*row, "0\n"])).encode() for row in rows)
