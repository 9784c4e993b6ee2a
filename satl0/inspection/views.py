"""How each kind of object is described and drawn."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from satl0.curriculum.tree import Curriculum
from satl0.inspection import describe, figures
from satl0.learning.student import FamilyStudent
from satl0.reduction.system import System
from satl0.student.fitted import FittedStudent
from satl0.student.tree import Knowledge, TreeStudent


@dataclass(frozen=True)
class View:
    lines: Callable[[Any], Iterable[str]]
    draw: Callable[[Any, str], Figure]  # takes the object and a title


def _describe_fitted(student: FittedStudent) -> Iterator[str]:
    yield from student.describe()
    yield from describe.describe_matrix("X", student.X)
    yield from describe.describe_measurements("A X", student.A @ student.X)


def _draw_fitted(student: FittedStudent, title: str) -> Figure:
    """As a tree of one node."""
    root = Knowledge(student.X, student.samples, student.validated, "l1")
    return figures.draw_student(TreeStudent(root), title)


VIEWS: dict[type, View] = {
    System: View(describe.describe_instance, figures.draw_instance),
    Curriculum: View(describe.describe_curriculum, figures.draw_curriculum),
    TreeStudent: View(describe.describe_student, figures.draw_student),
    FittedStudent: View(_describe_fitted, _draw_fitted),
    FamilyStudent: View(FamilyStudent.describe, figures.draw_family),
}
