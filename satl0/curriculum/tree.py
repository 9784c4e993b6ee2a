"""A curriculum: a tree of problem classes, and the lessons drawn from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from satl0.base import archive
from satl0.base.arrays import Array, Matrix, Sparse
from satl0.base.errors import OptionError
from satl0.base.files import FilePath
from satl0.base.npz import ALWAYS_UNPACKED
from satl0.base.seeds import Seed, as_generator
from satl0.base.stored_fields import count, label, optional_label, require
from satl0.curriculum.codes import sparse_codes
from satl0.curriculum.precondition import preconditioner
from satl0.sparse.operands import as_count
from satl0.sparse.precision import in_precision
from satl0.sparse.small_integers import as_bytes, column_counts, compressed, exact_product
from satl0.student.lesson import Lesson

# Stored dense, a larger A of mostly zeros would shrink so much that it is refused as damaged.
_LARGEST_DENSE_A = ALWAYS_UNPACKED // 2
# A hard problem combines this many times the columns of an easy one. It is the paper's t over
# t-bar, in a tree where two children make a parent.
_HARD_TO_EASY = 2
_DENSE_CODES = 1 / 128  # with this share of non-zeros in Z, a product in dense bytes is faster


@dataclass(frozen=True, eq=False)
class Node:
    """The class of sparse combinations of X's columns. Its easy samples are the columns of XZ."""

    X: Sparse
    Z: Sparse
    children: tuple["Node", ...] = ()
    blocks: int | None = None

    @property
    def X_child(self) -> Sparse:
        return sparse.hstack([child.X for child in self.children], format="csc")

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Node"]]:
        """Each node with its depth, parents first."""
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)


@dataclass(frozen=True, eq=False)
class Curriculum:
    """The teacher's tree for A. Its root class holds the solution whose pieces (13) are in S.

    `root` is a tree with a matrix `X`, codes `Z` and `children` at each node. `witness_from` names
    who found that solution. A saved curriculum holds S too, so it gives the solution away.
    """

    A: Matrix
    root: Node
    S: Sparse
    kind: str
    fill: str | None = None
    witness_from: str | None = None

    @property
    def depth(self) -> int:
        return max(depth for depth, _ in self.root.walk())

    @property
    def discrete(self) -> bool:
        """Whether every X has its entries in {-1, 0, 1}."""
        sizes = (np.abs(node.X.data) for _, node in self.root.walk())
        return all(((size == 1) | (size == 0)).all() for size in sizes)

    def lessons(self, *, hand_over_leaves: bool = False, precondition: bool = False) -> Lesson:
        """What a student may see: A, right-hand sides, and the tree's shape and sizes.

        The paper's experiments give it two things more. `hand_over_leaves` gives it the leaves'
        columns. `precondition` gives it T A in place of A. T is made from the solution's pieces, so
        the solution can be rebuilt from T A and A.
        """
        discrete = self.discrete

        def lesson(node: Node) -> Lesson:
            given = node.X if hand_over_leaves and not node.children else None
            Z = node.Z if given is None else node.Z[:, :0]
            A = self._preconditioned(node) if precondition else self.A
            B, support = _problems(A, node.X, Z, discrete)
            return Lesson(
                A,
                B,
                columns=node.X.shape[1],
                sparsity=int(np.diff(node.Z.indptr).max()),
                support=support,
                blocks=node.blocks,
                discrete=discrete,
                children=tuple(map(lesson, node.children)),
                given=given,
                witness_from=self.witness_from,
            )

        return lesson(self.root)

    def draw(
        self, problems: int, *, sparsity: int | None = None, seed: Seed = 0
    ) -> tuple[Array, Array]:
        """Fresh hard members of the root's class, as columns: B, and the solutions x of A x = B.

        Each combines `sparsity` of the root's columns with random signs: by default twice as many
        as an easy sample. In Curriculum III they come from different blocks, by default from all.
        """
        problems, rng = as_count(problems, "problems"), as_generator(seed)
        X, blocks = self.root.X, self.root.blocks
        most = blocks or X.shape[1]
        if sparsity is None:
            sparsity = blocks or min(most, _HARD_TO_EASY * int(np.diff(self.root.Z.indptr).max()))
        if as_count(sparsity, "sparsity") > most:
            raise OptionError(f"sparsity must be at most {most} in this class, not {sparsity}")
        chosen = sparse.coo_array(sparse_codes(most, problems, (sparsity, sparsity), rng))
        width = X.shape[1] // most  # of a block; without blocks, each column is its own
        columns = chosen.row * width + rng.integers(width, size=chosen.nnz)
        Z = sparse.csc_array((chosen.data, (columns, chosen.col)), (X.shape[1], problems), float)
        solutions = (X @ Z).toarray()
        return self.A @ solutions, solutions

    def _preconditioned(self, node: Node) -> Array:
        """One T for the whole tree, but in Curriculum III one for each node (Appendix C)."""
        in_node = abs(self.S).T @ abs(node.X).sum(axis=1) > 0
        return preconditioner(self.A, self.S[:, in_node] if node.blocks else self.S) @ self.A

    def save(self, path: FilePath) -> None:
        matrices = {"A": self.A, "S": self.S}
        if isinstance(self.A, np.ndarray) and self.A.nbytes > _LARGEST_DENSE_A:
            matrices["A"] = sparse.csc_array(self.A)

        def describe(node: Node, name: str) -> dict[str, Any]:
            matrices[f"X{name}"], matrices[f"Z{name}"] = node.X, node.Z
            children = [describe(child, f"{name}_{i}") for i, child in enumerate(node.children)]
            return {"name": name, "blocks": node.blocks, "children": children}

        header = {"kind": self.kind, "fill": self.fill, "witness_from": self.witness_from}
        archive.save(path, "curriculum", header | {"root": describe(self.root, "")}, matrices)

    @classmethod
    def load(cls, path: FilePath) -> "Curriculum":
        return archive.load(path, {"curriculum": cls.from_stored}, "curriculum")

    @classmethod
    def from_stored(cls, header: dict[str, Any], matrices: dict[str, Sparse]) -> "Curriculum":
        A = matrices["A"]
        equations, unknowns = A.shape
        require(equations, "A is empty")

        def node(entry: dict[str, Any], name: str) -> Node:
            X = archive.sparse_matrix(matrices, f"X{name}", rows=unknowns)
            Z = archive.sparse_matrix(matrices, f"Z{name}", rows=X.shape[1])
            require(Z.shape[1], "a node has no samples")
            children = tuple(node(*child) for child in archive.children(entry, name))
            blocks = None if entry["blocks"] is None else count(entry["blocks"], 1, X.shape[1])
            return Node(X, Z, children, blocks)

        S = archive.sparse_matrix(matrices, "S", rows=unknowns)
        fill, witness_from = optional_label(header["fill"]), optional_label(header["witness_from"])
        return cls(A, node(header["root"], ""), S, label(header["kind"]), fill, witness_from)


def _problems(A: Matrix, X: Sparse, Z: Sparse, discrete: bool) -> tuple[Sparse, int]:
    """B = A X Z, and the most non-zeros in one of the solutions X Z."""
    exact = discrete and sparse.issparse(A) and np.result_type(X.dtype, Z.dtype).kind == "f"
    if exact and Z.nnz > _DENSE_CODES * Z.shape[0] * Z.shape[1]:
        small_A, small_X, small_Z = as_bytes(A), as_bytes(X), as_bytes(Z.toarray(order="C"))
        if small_A is not None and small_Z is not None:
            Y = exact_product(small_X, small_Z)
            B = exact_product(small_A, Y)
            return compressed(B, np.result_type(B, np.float32)), int(column_counts(Y).max())
    solutions = X @ Z
    if exact:  # with integers A (X Z) equals (A X) Z, so the product X Z can be used again
        B = in_precision(sparse.csr_array(A), A.dtype) @ sparse.csr_array(solutions)
    else:
        B = sparse.csr_array(A @ X) @ Z
    return B, int(np.diff(solutions.indptr).max(initial=0))
