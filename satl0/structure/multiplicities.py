"""Whether a formula, seen as a cover, has items that are neither exactly-one nor secondary."""

import numpy as np

from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula


def needs_multiplicities(formula: Formula) -> bool:
    if formula.block(Kind.AT_MOST).has_to_count.any():
        return True
    if formula.names is None or not (given := set(formula.names.multiplicities.values())):
        return False
    if not given <= {(0, 1), (1, 1)}:
        return True
    # An item with 0:1 is as good as a secondary one, unless some option has no other primary item.
    settled = np.append(formula.exactly_one.literals, formula.clauses.table(1))
    return not np.isin(formula.used, np.abs(settled)).all()
