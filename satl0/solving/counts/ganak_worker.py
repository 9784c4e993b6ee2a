"""Ganak's count, in a child process. This imports no NumPy, to start quickly."""

import sys
from collections.abc import Iterator

from satl0.runtime.packing import Packed, unpack


def count(clauses: Packed, variables: int, shown: list[int]) -> Iterator[int]:
    """The models that differ on the `shown` variables."""
    import pyganak

    sys.set_int_max_str_digits(0)  # pyganak passes its count through a decimal string
    counter = pyganak.Counter()
    counter.new_vars(variables)
    counter.add_clauses(unpack(clauses))
    if not variables:  # pyganak would give 1 even with an empty clause
        counter.add_clause([1])
    if len(shown) < variables:
        counter.set_sampling_set(shown)
    yield counter.count()
