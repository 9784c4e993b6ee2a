"""What a factoriser is given."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.runtime.deadline import NEVER, Deadline
from satl0.sparse.operands import as_count, as_dense


@dataclass(frozen=True, eq=False)
class Samples:
    """Solutions Y = XZ of shape (n, q), for an unknown X of shape (n, `columns`).

    A column of Z has at most `sparsity` non-zeros, all signs. With `blocks`, X has that many blocks
    on separate variables and a sample takes at most one column from each. `discrete` promises
    that X's entries are in {-1, 0, 1}. At an inner node, Y = `knowledge` @ `codes`: the children's
    columns, and the weights that l1 found.
    """

    Y: Array
    columns: int
    sparsity: int
    blocks: int | None = None
    discrete: bool = True
    knowledge: Sparse | None = None
    codes: Array | None = None
    deadline: Deadline = NEVER

    def __post_init__(self) -> None:
        object.__setattr__(self, "Y", as_dense(self.Y, "Y"))
        as_count(self.columns, "columns")
        as_count(self.sparsity, "sparsity", least=0)


# Gives X up to the order and the scale of its columns.
Factoriser = Callable[[Samples, Generator], Matrix]
