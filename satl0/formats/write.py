"""Write DIMACS."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

from satl0.base.errors import InputError
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.formula.limits import MAX_VARIABLES

_SHOWN_AT_ONCE = 1 << 16


def write_dimacs(
    formula: Formula,
    file: BinaryIO,
    comments: Iterable[str] = (),
    shown: Sequence[int] | None = None,
    count_comments: Iterable[str] = (),
) -> None:
    """Write a formula so that it reads back the same.

    The header is `p 1in3` with exactly-one constraints, else `p cnf+` with at-most constraints,
    else `p cnf`. It counts every line, the XORs too. `shown` becomes a `c p show` line, and
    `count_comments` are whole lines that go before it.
    """
    kinds = (Kind.CLAUSE, Kind.EXACTLY_ONE, Kind.AT_MOST, Kind.XOR)
    clauses, constraints, bounded, xors = formula.only(*kinds)
    if clauses and constraints:
        raise ValueError("DIMACS can't mix clauses with exactly-one constraints")
    if formula.variables > MAX_VARIABLES:
        raise InputError(
            f"the file would have {formula.variables:,} variables, above the limit of "
            f"{MAX_VARIABLES:,}; number the variables without gaps"
        )
    header = "1in3" if constraints else "cnf+" if bounded else "cnf"
    rows = constraints or clauses
    count = len(rows) + len(bounded) + len(xors)
    file.writelines(f"c {comment}\n".encode() for comment in comments)
    file.write(f"p {header} {formula.variables} {count}\n".encode())
    file.writelines(map(_line, count_comments))
    if shown is not None:
        file.write(b"c p show ")
        for first in range(0, len(shown), _SHOWN_AT_ONCE):  # a header may declare many millions
            file.write("".join(f"{v} " for v in shown[first : first + _SHOWN_AT_ONCE]).encode())
        file.write(b"0\n")
    file.writelines(_line(*row, 0) for row in rows)
    file.writelines(_line(*row, "<=", bound) for row, bound in formula.at_most)
    file.writelines(_line("x", *row, 0) for row in xors)


def _line(*words: int | str) -> bytes:
    return (" ".join(map(str, words)) + "\n").encode()
