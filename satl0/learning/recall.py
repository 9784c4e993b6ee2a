"""Try the stored students of families on an instance."""

from collections.abc import Sequence

from satl0.engines.familiar import misfit, student_engine
from satl0.engines.familiar.literal_counts import uncounted_kinds
from satl0.learning.student import FamilyStudent
from satl0.proof.finding import Finding
from satl0.schedule.race import race
from satl0.schedule.task import Task


def by_best_student(task: Task, students: Sequence[FamilyStudent]) -> tuple[FamilyStudent, Finding]:
    """Try only the student with the least `misfit`, and give it with its finding.

    Choosing among students is the paper's fourth open problem.
    """
    best = students[0]
    if len(students) > 1 and not uncounted_kinds(task.formula):
        best = min(students, key=lambda student: misfit(task, student.patterns))
    return best, race(task, [student_engine(best.patterns)])
