"""All that a student is told about a problem class."""

from dataclasses import dataclass

from satl0.base.arrays import Matrix, Sparse


@dataclass(frozen=True, eq=False)
class Lesson:
    """Easy problems A x = b, one for each column of B, and the lessons that come before.

    `columns` is the number of columns to learn, and no solution has more than `support` non-zeros.
    A sample combines at most `sparsity` columns. With `blocks`, the columns fall into that many
    blocks on separate variables, and a sample takes at most one from each (Curriculum III).
    `discrete` promises entries in {-1, 0, 1}. `given` is a leaf's X, where it is handed over.
    `witness_from` names who gave the teacher its solution, so that credit survives training.
    """

    A: Matrix
    B: Sparse
    columns: int
    sparsity: int
    support: int
    blocks: int | None = None
    discrete: bool = True
    children: tuple["Lesson", ...] = ()
    given: Sparse | None = None
    witness_from: str | None = None

    @property
    def size(self) -> int:
        """The number of lessons in this tree."""
        return 1 + sum(child.size for child in self.children)
