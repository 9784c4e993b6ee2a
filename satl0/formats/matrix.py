"""Recognise a 0/1 matrix. Its entries would pass for DIMACS: variable 1, and ends of clauses."""

import numpy as np

from satl0.base.arrays import Array, distinct
from satl0.formats.scan import SHAPE_NUMBERS, Header, Scan


def is_matrix(scan: Scan, numbers: Array) -> bool:
    """Whether the file is better explained as a matrix than as clauses."""
    header = scan.header
    if header and _is_unspaced_matrix(numbers, header):
        return True
    if scan.bit_line_ends is None or (header and header.variables < 2):
        return False
    ends = distinct(np.concatenate([[0], *scan.bit_line_ends, [len(numbers)]]))
    is_dimacs = header is not None and _fits_as_clauses(numbers, header)
    if _opens_with_shape(numbers, ends):
        numbers, ends = numbers[SHAPE_NUMBERS:], ends[1:] - SHAPE_NUMBERS
    if len(numbers) == 0 or not np.isin(numbers, (0, 1)).all():
        return False

    widths = np.diff(ends)
    is_rectangle = widths.min() == widths.max()
    has_zero_inside_line = not np.delete(numbers, ends[1:] - 1).all()
    if header and is_dimacs:
        has_declared_shape = {len(widths), widths[0]} == {header.clauses, header.variables}
        return bool(has_zero_inside_line and is_rectangle and has_declared_shape)
    repeats_a_one = np.add.reduceat(numbers, ends[:-1]).max() > 1
    return bool(has_zero_inside_line or (is_rectangle and repeats_a_one))


def _fits_as_clauses(numbers: Array, header: Header) -> bool:
    return not numbers[-1:].any() and np.count_nonzero(numbers == 0) == header.clauses


def _opens_with_shape(numbers: Array, line_ends: Array) -> bool:
    """Whether the first line gives the numbers of rows and columns of what follows."""
    if len(line_ends) < 3 or line_ends[1] != SHAPE_NUMBERS:
        return False
    return int(numbers[0]) * int(numbers[1]) == len(numbers) - SHAPE_NUMBERS


def _is_unspaced_matrix(numbers: Array, header: Header) -> bool:
    """Rows such as 0110 scan as one number each, and too high a one."""
    if len(numbers) != header.clauses or numbers.max(initial=0) <= header.variables:
        return False
    return all(not str(number).strip("01") for number in distinct(numbers))
