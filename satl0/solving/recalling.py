"""Solve with stored students. Their knowledge is only a guess, so the worst result is UNKNOWN."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from satl0.base.errors import InputError
from satl0.engines.familiar import familiar, misfit
from satl0.engines.race import race
from satl0.learning.student import FamilyStudent
from satl0.solving.answer import Answer, Status
from satl0.solving.run import Run
from satl0.student.student import Student
from satl0.student.tree import TreeStudent


def recall(run: Run) -> Answer:
    """Students of another size are passed over, but at least one must fit."""
    students = [s if isinstance(s, Student) else Student.load(s) for s in run.options.students]
    families = [student for student in students if isinstance(student, FamilyStudent)]
    trees = [student for student in students if isinstance(student, TreeStudent)]
    answer = _by_family(run, families)
    if trees and (answer is None or answer.status != Status.SAT):
        taught = _by_tree(run, trees)
        answer = answer if taught is None else taught
    if answer is None:
        remedy = "teach one on this instance"
        if families:
            remedy = f"its family has {families[0].variables} variables, not {run.source.variables}"
        raise InputError(f"the student was made for instances of another size; {remedy}")
    return answer


def _by_family(run: Run, students: Sequence[FamilyStudent]) -> Answer | None:
    """The student that fits best has the one try (the paper's fourth open problem)."""
    fitting = [student for student in students if student.variables == run.source.variables]
    if not fitting:
        return None
    with run.timing("solve"):
        best = fitting[0]
        if len(fitting) > 1:
            best = min(fitting, key=lambda student: misfit(run.task, student.patterns))
            run.story.append(f"family student {students.index(best) + 1} fits best")
        finding = race([partial(familiar, X=best.patterns)], run.task)
    return replace(run.checked(finding), learning_seconds=best.seconds)


def _by_tree(run: Run, students: Sequence[TreeStudent]) -> Answer | None:
    from satl0.engines.l1 import by_l1  # SciPy, which a family's student does without
    from satl0.reduction.system import to_system

    # Assumptions add variables to the system, and a student may have been taught with or without.
    formulas = [run.source, run.formula] if run.options.assume else [run.source]
    with run.timing("solve"):
        systems = list(map(to_system, formulas))
    answer = None
    for system, student in product(systems, students):
        if student.X.shape[0] != system.A.shape[1]:
            continue
        with run.timing("solve"):
            finding = by_l1(system, student.X, "student", run.options.l1 or "batch", run.deadline)
        answer = run.checked(finding, student.witness_from)
        if answer.status == Status.SAT:
            run.story.append(system.describe())
            break
    return answer
