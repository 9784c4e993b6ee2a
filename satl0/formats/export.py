"""Write any stage of the reduction to a file.

`cnf`, `1in3` and `dlx` keep the answer and the number of models. Variable i keeps its number, and
new variables follow the old. If `cnf` or `1in3` needs new ones, a `c p show` line lists the old
ones. The source's own shown variables, multiplier and weights are kept. `write_dlx` says what DLX
can hold. The `npz` file is for `scipy.sparse.load_npz`, and also has `b` and `variables`.
"""

import re
from collections.abc import Sequence
from io import BytesIO
from typing import BinaryIO

import numpy as np
from scipy.io import mmwrite

from satl0.formats.table import FORMATS
from satl0.formats.write import write_dimacs
from satl0.formula.formula import Formula
from satl0.reduction.cnf import to_cnf
from satl0.reduction.one_in_three import to_one_in_three
from satl0.reduction.system import to_system


def export(formula: Formula, stage: str, file: BinaryIO, remarks: Sequence[str] = ()) -> None:
    """The source's variables keep their numbers. For "npz" and "mtx" the matrix is A, and b = 1.

    The `remarks` open a DIMACS file, as comments.
    """
    if stage == "cnf":
        _write_with_the_count_of(formula, to_cnf(formula), file, remarks)
    elif stage == "1in3":
        _write_with_the_count_of(formula, to_one_in_three(formula).formula, file, remarks)
    elif stage in FORMATS:
        FORMATS[stage].writer()(formula, file)
    elif stage == "mtx":
        text = BytesIO()  # SciPy's writer seeks, and can't be trusted with a write that fails
        mmwrite(text, to_system(formula).A, comment="A = [[C, D], [I, I]]; b is all ones")
        file.write(text.getbuffer())
    else:
        system = to_system(formula)
        A = system.A
        # The names that scipy.sparse.load_npz reads, with two more.
        matrix = {"data": A.data, "indices": A.indices, "indptr": A.indptr, "shape": A.shape}
        np.savez_compressed(file, format="csr", **matrix, b=system.b, variables=system.variables)


def _write_with_the_count_of(
    source: Formula, encoded: Formula, file: BinaryIO, remarks: Sequence[str]
) -> None:
    """New variables may extend a model in several ways, so only the source's are shown."""
    source.count_terms.require_clear_projection()
    shown: Sequence[int] | None = source.shown
    if shown is None and encoded.variables > source.variables:
        shown = range(1, source.variables + 1)
    comments = source.count_terms.comments
    if shown is not None:
        comments = tuple(re.sub(r"^c t wmc\b", "c t pwmc", line) for line in comments)
    write_dimacs(encoded, file, remarks, shown=shown, count_comments=comments)
