"""What all students have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from satl0.base import archive
from satl0.base.files import FilePath


class Student(ABC):
    """A TreeStudent, taught on one instance, or a FamilyStudent, learnt from many.

    `witness_from` names who gave its teacher a model, if it had a teacher.
    """

    witness_from: str | None = None

    @abstractmethod
    def save(self, path: FilePath) -> None:
        """Write an .npz file, whole or not at all."""

    @staticmethod
    def load(path: FilePath) -> "Student":
        return archive.load(path, readers(), "student")


def readers() -> dict[str, Callable[..., Any]]:
    from satl0.learning.student import FamilyStudent
    from satl0.student.tree import TreeStudent

    return {"student": TreeStudent.from_stored, "family student": FamilyStudent.from_stored}
