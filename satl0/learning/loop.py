"""Learn a family: solve what can be solved, factor the models, retry the rest, and repeat.

`gather.py` reads the members, and `rounds.py` solves them. `held_out.py` then tests whether their
models share enough to be worth storing. If they do, `blocks.py` factors all the models once more,
and those patterns are the student.
"""

import os
from collections.abc import Callable, Iterable
from time import perf_counter

from numpy.random import Generator

from satl0.base.errors import InputError
from satl0.base.files import FilePath
from satl0.base.limits import MAX_JOBS, require_count
from satl0.base.progress import Progress, no_progress
from satl0.base.seeds import as_integer
from satl0.formats.table import require_format
from satl0.formula.formula import FormulaLike
from satl0.learning.blocks import find_patterns
from satl0.learning.family import Family
from satl0.learning.gather import admit, read_candidates
from satl0.learning.held_out import LEAST_BITS_SAVED, measure_fit
from satl0.learning.rounds import solve_members
from satl0.learning.student import FamilyStudent
from satl0.runtime.deadline import Deadline, require_seconds
from satl0.student.student import Student

_SHARE_FOR_SOLVING = 0.75  # of the time limit; the rest is for factoring


def learn(
    instances: Iterable[FormulaLike | FilePath] | FilePath,
    *,
    time: float | None = None,
    jobs: int = 1,
    seed: int | Generator = 0,
    student: Student | FilePath | None = None,
    format: str | None = None,
    mode: str | None = None,
    strict: bool = False,
    relaxed: bool = False,
    progress: Progress = no_progress,
    on_skip: Callable[[str, str], None] = lambda _name, _reason: None,
    on_note: Callable[[str], None] = lambda _note: None,
) -> FamilyStudent:
    """Learn the structure that the models of these formulas, files or folders share.

    The members of the family must number their variables alike. Enough of them must be easy, with
    constraints that pin their models down: it takes at least 10 models, and each pattern should be
    seen about ten times. A family may have at most 200,000 variables.

    A member is skipped if it is unreadable, unsatisfiable, unsolved or repeated, if its number of
    variables is not the family's, or if it has constraints other than clauses and exactly-one.
    `on_skip` is called with its name and the reason, and the student's `skipped` lists both.
    `on_note` is called with each oddity in the files, and with what a search of the folders passed
    over.

    With `student`, add to its members. Reading and solving stop after three quarters of `time`. The
    rest is meant for factoring, which is not interrupted. Raises InputError where nothing worth
    storing was found.
    """
    seed = as_integer(seed)
    require_format(format)
    time = require_seconds(time)
    require_count("jobs", jobs, MAX_JOBS)
    started = perf_counter()
    deadline = Deadline.after(time and time * _SHARE_FOR_SOLVING)
    earlier = _earlier_student(student)
    skipped: list[tuple[str, str]] = []

    def skip(name: str, reason: str) -> None:
        skipped.append((name, reason))
        on_skip(name, reason)

    candidates = read_candidates(
        _as_list(instances),
        format=format,
        mode=mode,
        strict=strict,
        relaxed=relaxed,
        deadline=deadline,
        progress=progress,
        skip=skip,
        on_note=on_note,
    )
    family = Family(admit(candidates, earlier, skip), earlier)
    solve_members(family, seed, jobs, deadline, progress)
    for member in family.members:
        if member.model is None:
            skip(member.name, "unsatisfiable" if member.refuted else "not solved")

    progress("factoring", 0, None)
    fit, models = measure_fit(family, seed), family.models()
    if fit.bits_saved < LEAST_BITS_SAVED:
        raise InputError(
            f"these {len(models)} instances share nothing that could be learnt, so there is no "
            "student; more members may show a structure"
        )
    digests = family.digests()
    seconds = perf_counter() - started + (earlier.seconds if earlier else 0)
    return FamilyStudent(find_patterns(models), models, digests, fit, seconds, tuple(skipped))


def _earlier_student(student: Student | FilePath | None) -> FamilyStudent | None:
    if student is None:
        return None
    earlier = student if isinstance(student, Student) else Student.load(student)
    if not isinstance(earlier, FamilyStudent):
        raise InputError("that student is not a family's, and only those can learn more")
    return earlier


def _as_list(
    instances: Iterable[FormulaLike | FilePath] | FilePath,
) -> list[FormulaLike | FilePath]:
    if isinstance(instances, str | os.PathLike):
        return [instances]
    if not isinstance(instances, Iterable):
        raise InputError("learn needs a list of formulas, files or folders")
    return list(instances)
