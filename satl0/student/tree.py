"""A student who was taught a curriculum, and how it is stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from satl0.base import archive
from satl0.base.arrays import Sparse
from satl0.base.files import FilePath
from satl0.base.stored_fields import count, label, optional_label
from satl0.student.student import Student


@dataclass(frozen=True, eq=False)
class Knowledge:
    """The matrix X learnt at one node, from the `validated` ones of its `samples` samples."""

    X: Sparse
    samples: int
    validated: int
    solved_by: str
    children: tuple["Knowledge", ...] = ()

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Knowledge"]]:
        """Each node with its depth, parents first."""
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)


@dataclass(frozen=True, eq=False)
class TreeStudent(Student):
    root: Knowledge
    witness_from: str | None = None

    @property
    def X(self) -> Sparse:
        return self.root.X

    def save(self, path: FilePath) -> None:
        matrices = {}

        def describe(node: Knowledge, name: str) -> dict[str, Any]:
            matrices[f"X{name}"] = node.X
            return {
                "name": name,
                "samples": node.samples,
                "validated": node.validated,
                "solved_by": node.solved_by,
                "children": [describe(c, f"{name}_{i}") for i, c in enumerate(node.children)],
            }

        header = {"witness_from": self.witness_from, "root": describe(self.root, "")}
        archive.save(path, "student", header, matrices)

    @classmethod
    def from_stored(cls, header: dict[str, Any], matrices: dict[str, Sparse]) -> "TreeStudent":
        def node(entry: dict[str, Any], name: str) -> Knowledge:
            X = archive.sparse_matrix(matrices, f"X{name}", rows=matrices["X"].shape[0])
            children = tuple(node(*child) for child in archive.children(entry, name))
            samples = count(entry["samples"])
            validated = count(entry["validated"], most=samples)
            return Knowledge(X, samples, validated, label(entry["solved_by"]), children)

        return cls(node(header["root"], ""), optional_label(header["witness_from"]))
