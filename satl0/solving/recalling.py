"""Solve with stored students. Their knowledge is only a guess, so the worst result is UNKNOWN."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

from satl0.base.arrays import Sparse
from satl0.base.errors import InputError
from satl0.base.status import Status
from satl0.learning.recall import by_best_student
from satl0.learning.student import FamilyStudent
from satl0.solving.answer import Answer, Detail
from satl0.solving.request import Request
from satl0.student.student import Student
from satl0.student.tree import TreeStudent

if TYPE_CHECKING:
    from satl0.reduction.system import System


def recall(request: Request) -> Answer:
    """Students of another size are passed over, but at least one must fit."""
    students = [s if isinstance(s, Student) else Student.load(s) for s in request.options.students]
    families = [student for student in students if isinstance(student, FamilyStudent)]
    trees = [student for student in students if isinstance(student, TreeStudent)]
    if len(families) + len(trees) < len(students):
        raise InputError("a student from satl0.fit solves no formulas; call its own solve")
    answer = _by_family(request, families)
    if trees and (answer is None or answer.status != Status.SAT):
        taught = _by_tree(request, trees)
        answer = answer if taught is None else taught
    if answer is None:
        remedy = "teach one on this instance"
        if families:
            size = request.source.variables
            remedy = f"its family has {families[0].variables} variables, not {size}"
        raise InputError(f"the student was made for instances of another size; {remedy}")
    return answer


def plain_l1(request: Request) -> Answer:
    """The control: the student's problem, with no knowledge."""
    from satl0.reduction.system import system_by

    with request.stopwatch.timing("solve"):
        system = system_by(request.formula, request.deadline)
    return replace(_by_l1(request, system, None, "l1"), story=(Detail(system.describe()),))


def _by_family(request: Request, students: Sequence[FamilyStudent]) -> Answer | None:
    fitting = [student for student in students if student.variables == request.source.variables]
    if not fitting:
        return None
    with request.stopwatch.timing("solve"):
        best, finding = by_best_student(request.task, fitting)
    story = (f"family student {students.index(best) + 1} fits best",) if len(fitting) > 1 else ()
    return replace(request.checked(finding), learning_seconds=best.seconds, story=story)


def _by_tree(request: Request, students: Sequence[TreeStudent]) -> Answer | None:
    from satl0.reduction.system import system_by  # SciPy, which a family's student does without
    from satl0.solving.control import root_problem

    # Assumptions add variables to the system, and a student may have been taught with or without.
    formulas = [request.source]
    if request.formula is not request.source:
        formulas.append(request.formula)
    with request.stopwatch.timing("solve"):
        systems = [system_by(formula, request.deadline) for formula in formulas]
    answer = None
    for system, student in product(systems, students):
        if student.X.shape[0] == system.A.shape[1]:
            answer = _by_l1(request, system, student.X, "student", student.witness_from)
            if answer.status == Status.SAT:
                problem = root_problem(system, student.X, request.deadline)
                story = (Detail(system.describe()), Detail(problem.describe()))
                return replace(answer, story=story, root_problem=problem)
    return answer


def _by_l1(
    request: Request, system: "System", X: Sparse | None, name: str, witness_from: str | None = None
) -> Answer:
    from satl0.solving.by_l1 import by_l1

    with request.stopwatch.timing("solve"):
        finding = by_l1(system, X, name, request.options.l1 or "batch", request.deadline)
    return request.checked(finding, witness_from)
