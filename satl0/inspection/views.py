"""How each kind of object is described and drawn."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from satl0.curriculum.tree import Curriculum
from satl0.inspection import describe, figures
from satl0.learning.student import FamilyStudent
from satl0.reduction.system import System
from satl0.student.tree import TreeStudent


@dataclass(frozen=True)
class View:
    lines: Callable[[Any], Iterable[str]]
    draw: Callable[[Any, str], Figure]  # takes the object and a title


VIEWS: dict[type, View] = {
    System: View(describe.describe_instance, figures.draw_instance),
    Curriculum: View(describe.describe_curriculum, figures.draw_curriculum),
    TreeStudent: View(describe.describe_student, figures.draw_student),
    FamilyStudent: View(FamilyStudent.describe, figures.draw_family),
}
