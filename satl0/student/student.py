"""What all students have in common."""

from abc import ABC, abstractmethod

from satl0.base import archive
from satl0.base.files import FilePath
from satl0.base.stored_kinds import STUDENTS, readers


class Student(ABC):
    """Taught on one instance, learnt from a family of them, or fitted to linear problems.

    `witness_from` names who gave its teacher a model, if it had a teacher.
    """

    witness_from: str | None = None

    @abstractmethod
    def save(self, path: FilePath) -> None:
        """Write an .npz file, whole or not at all."""

    @staticmethod
    def load(path: FilePath) -> "Student":
        """Read a saved student of any kind. A damaged or newer file raises InputError."""
        return archive.load(path, readers(STUDENTS), "student")
