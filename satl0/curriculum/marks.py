"""The teacher marks a finished student, node by node. The student never sees this."""

from dataclasses import dataclass, field
from functools import cached_property

from satl0.base.arrays import Matrix
from satl0.base.errors import InputError
from satl0.curriculum.tree import Curriculum, Node
from satl0.factor.scale import same_columns
from satl0.sparse.diagnostics import kernel_dimension
from satl0.sparse.operands import require_type
from satl0.student.tree import TreeStudent


@dataclass(frozen=True)
class Mark:
    """How a student did at one node. Kernel dimensions are computed when they are first read."""

    depth: int  # the root's is 0
    samples: int
    validated: int  # the samples that passed the grader
    recovered: bool  # the student's X equals the teacher's, up to order, sign and scale
    solved_by: str
    _A: Matrix = field(repr=False, compare=False)
    _node: Node = field(repr=False, compare=False)

    @property
    def columns(self) -> int:
        return int(self._node.X.shape[1])

    @property
    def kernel(self) -> int:
        """The dimension of the kernel of A X, for the teacher's X."""
        return self._own_kernel[0]

    @property
    def kernel_exact(self) -> bool:
        """False where A X is too large for a rank, so that `kernel` is a lower bound."""
        return self._own_kernel[1]

    @property
    def child_kernel(self) -> int | None:
        """The same for A X_child, with which the node's samples are solved. None at a leaf."""
        return self._child_kernel[0] if self._node.children else None

    @property
    def child_kernel_exact(self) -> bool:
        return not self._node.children or self._child_kernel[1]

    @cached_property
    def _own_kernel(self) -> tuple[int, bool]:
        return kernel_dimension(self._A @ self._node.X)

    @cached_property
    def _child_kernel(self) -> tuple[int, bool]:
        return kernel_dimension(self._A @ self._node.X_child)


def mark(curriculum: Curriculum, student: TreeStudent) -> tuple[Mark, ...]:
    """Compare a student with the curriculum that taught it: a mark for each node, parents first.

    A mark has these fields:

    - `depth`, which is 0 at the root, and `columns`, the width of the teacher's X.
    - `samples`, and how many of them were `validated` by the grader. A zero sample never is, and a
      leaf that was handed over has no samples.
    - `solved_by`: "l1", "least squares" or "brute force", or "teacher" for a leaf that was handed
      over.
    - `recovered`: whether the student's X equals the teacher's, up to the order, the signs and the
      scale of its columns.
    - `kernel` and `child_kernel`: the dimension of the kernel of A X, for the teacher's X at the
      node and for its children's side by side. At a leaf `child_kernel` is None.
    - `kernel_exact` and `child_kernel_exact`: False where the matrix is too large for a rank, so
      that the dimension is only a lower bound.

    Raises InputError if the two trees differ in shape.
    """
    require_type(curriculum, "curriculum", Curriculum)
    require_type(student, "student", TreeStudent)
    taught, learnt = list(curriculum.root.walk()), list(student.root.walk())
    same_shape = [depth for depth, _ in taught] == [depth for depth, _ in learnt]
    if not same_shape or student.X.shape[0] != curriculum.A.shape[1]:
        raise InputError("the student was taught another curriculum: the two trees differ in size")
    return tuple(
        Mark(
            depth,
            knowledge.samples,
            knowledge.validated,
            same_columns(node.X, knowledge.X),
            knowledge.solved_by,
            curriculum.A,
            node,
        )
        for (depth, node), (_, knowledge) in zip(taught, learnt, strict=True)
    )
