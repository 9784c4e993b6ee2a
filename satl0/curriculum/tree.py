"""A curriculum: a tree of problem classes, and the lessons drawn from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from satl0 import archive
from satl0.arrays import Matrix, Sparse
from satl0.files import FilePath
from satl0.student.lesson import Lesson


@dataclass(frozen=True, eq=False)
class Node:
    """The class of sparse combinations of X's columns. Its easy samples are the columns of XZ."""

    X: Sparse
    Z: Sparse
    children: tuple["Node", ...] = ()
    blocks: int | None = None

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Node"]]:
        """Each node with its depth, parents first."""
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)


@dataclass(frozen=True, eq=False)
class Curriculum:
    """The teacher's tree for A. Its root class holds the solution that it was built around."""

    A: Matrix
    root: Node
    kind: str
    fill: str | None = None
    witness_from: str | None = None

    @property
    def depth(self) -> int:
        return max(depth for depth, _ in self.root.walk())

    def lessons(self) -> Lesson:
        """What a student may see: right-hand sides and the tree's shape."""
        A = sparse.csr_array(self.A)

        def lesson(node: Node) -> Lesson:
            Y = sparse.csc_array(node.X @ node.Z)
            return Lesson(
                self.A,
                sparse.csc_array(A @ Y),
                columns=node.X.shape[1],
                sparsity=int(np.diff(node.Z.indptr).max()),
                support=int(np.diff(Y.indptr).max()),
                blocks=node.blocks,
                discrete=bool(np.isin(node.X.data, (-1, 0, 1)).all()),
                children=tuple(map(lesson, node.children)),
                witness_from=self.witness_from,
            )

        return lesson(self.root)

    def save(self, path: FilePath) -> None:
        matrices = {"A": self.A}

        def describe(node: Node, name: str) -> dict[str, Any]:
            matrices[f"X{name}"], matrices[f"Z{name}"] = node.X, node.Z
            children = [describe(child, f"{name}_{i}") for i, child in enumerate(node.children)]
            return {"name": name, "blocks": node.blocks, "children": children}

        header = {"kind": self.kind, "fill": self.fill, "witness_from": self.witness_from}
        archive.save(path, "curriculum", header | {"root": describe(self.root, "")}, matrices)

    @classmethod
    def load(cls, path: FilePath) -> "Curriculum":
        return archive.load(path, {"curriculum": cls.from_stored})

    @classmethod
    def from_stored(cls, header: dict[str, Any], matrices: dict[str, Sparse]) -> "Curriculum":
        def node(entry: dict[str, Any]) -> Node:
            X, Z = (matrices[letter + entry["name"]] for letter in "XZ")
            return Node(X, Z, tuple(map(node, entry["children"])), entry["blocks"])

        root = node(header["root"])
        return cls(matrices["A"], root, header["kind"], header["fill"], header["witness_from"])
