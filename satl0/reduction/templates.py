"""Copy a few small sets of rows many times over, each time on other variables."""

from collections.abc import Sequence

import numpy as np

from satl0.base.arrays import Array, grouped
from satl0.formula.rows import Rows


def renamed_copies(templates: Sequence[Rows], kinds: Array, names: Sequence[Array]) -> Rows:
    """The rows of `templates[kind]` for each of the `kinds` in turn.

    In the i-th copy of a template, the literal `names[kind][i, v - 1]` takes the place of v.
    """
    literals = [
        table[:, np.abs(template.literals) - 1] * np.sign(template.literals)
        for template, table in zip(templates, names, strict=True)
    ]
    widths = [
        np.broadcast_to(template.widths, (len(table), len(template)))
        for template, table in zip(templates, names, strict=True)
    ]
    return Rows.from_widths(_in_turn(literals, kinds), _in_turn(widths, kinds))


def _in_turn(tables: Sequence[Array], kinds: Array) -> Array:
    """For each of the `kinds` the next row of its table, laid end to end."""
    lengths = np.array([table.shape[1] for table in tables], int)[kinds]
    starts, flat = lengths.cumsum() - lengths, np.empty(lengths.sum(), np.int64)
    for table, members in zip(tables, grouped(kinds, len(tables)), strict=True):
        flat[starts[members, None] + np.arange(table.shape[1])] = table
    return flat
