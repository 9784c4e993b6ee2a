"""Learn a family: solve what can be solved, factor the models, retry the rest, and repeat."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.base.deadline import NEVER, Deadline, require_seconds
from satl0.base.errors import InputError, OutOfTime
from satl0.base.files import FilePath
from satl0.base.limits import MAX_JOBS, require_count
from satl0.base.seeds import as_integer
from satl0.formats.collection import collect
from satl0.formats.read import read
from satl0.formula.formula import FormulaLike, as_formula
from satl0.learning.blocks import bits_saved, find_patterns
from satl0.learning.members import SECONDS_BY_EFFORT, Member
from satl0.learning.patterns import Patterns
from satl0.learning.student import FamilyStudent, Fit
from satl0.solving.run import Progress
from satl0.student.student import Student

_FEWEST_MODELS = 10
_MOST_HELD_OUT = 25
_MOST_VARIABLES = 200_000  # all pairs are compared
_LEAST_BITS_SAVED = 0.1
_GOOD_BITS_SAVED = 0.6
_BATCH = 8
_SHARE_FOR_SOLVING = 0.75  # of the time limit; the rest is for factoring


def learn(
    instances: Iterable[FormulaLike | FilePath] | FilePath,
    *,
    time: float | None = None,
    jobs: int = 1,
    seed: int | Generator = 0,
    student: Student | FilePath | None = None,
    mode: str | None = None,
    strict: bool = False,
    relaxed: bool = False,
    progress: Progress = lambda *_: None,
    on_skip: Callable[[str, str], None] = lambda _name, _reason: None,
    on_note: Callable[[str], None] = lambda _note: None,
) -> FamilyStudent:
    """Learn the structure that the models of these formulas, files or folders share.

    With `student`, add to its members. Raises InputError where nothing worth storing was found.
    `on_note` hears of oddities in the files, and of what a search of the folders passed over.
    """
    seed = as_integer(seed)
    time = require_seconds(time)
    require_count("jobs", jobs, MAX_JOBS)
    started = perf_counter()
    deadline = Deadline.after(time and time * _SHARE_FOR_SOLVING)
    earlier = student if student is None or isinstance(student, Student) else Student.load(student)
    if not isinstance(earlier, FamilyStudent | None):
        raise InputError("that student was taught on one instance; only a family's can learn more")

    family = _Family(earlier, seed, progress, on_skip, on_note)
    if not isinstance(instances, Iterable | os.PathLike):
        raise InputError("learn needs a list of formulas, files or folders")
    sources = [instances] if isinstance(instances, str | os.PathLike) else list(instances)
    family.gather(sources, mode, strict, relaxed, deadline)
    with ThreadPoolExecutor(jobs) as threads:
        family.solve(threads, deadline)
    for member in family.members:
        if member.model is None:
            family.skip(member.name, "unsatisfiable" if member.refuted else "not solved")

    progress("factoring", 0, None)
    fit, models = family.test(), family.models()
    if fit.bits_saved < _LEAST_BITS_SAVED:
        raise InputError(
            f"these {len(models)} instances share nothing that could be learnt, so there is no "
            "student; more members may show a structure"
        )
    digests = (*(earlier.digests if earlier else ()), *(m.digest for m in family.solved()))
    seconds = perf_counter() - started + (earlier.seconds if earlier else 0)
    return FamilyStudent(
        find_patterns(models), models, digests, fit, seconds, tuple(family.skipped)
    )


@dataclass
class _Family:
    earlier: FamilyStudent | None
    seed: int
    progress: Progress
    on_skip: Callable[[str, str], None]
    on_note: Callable[[str], None]
    members: list[Member] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)

    def skip(self, name: str, reason: str) -> None:
        self.skipped.append((name, reason))
        self.on_skip(name, reason)

    def solved(self) -> list[Member]:
        return [member for member in self.members if member.model is not None]

    def models(self) -> Array:
        return np.array(
            [*(self.earlier.models if self.earlier else ()), *(m.model for m in self.solved())]
        )

    def gather(
        self,
        sources: Sequence[FormulaLike | FilePath],
        mode: str | None,
        strict: bool,
        relaxed: bool,
        deadline: Deadline,
    ) -> None:
        """Keep the distinct members that have the family's number of variables."""
        paths = [source for source in sources if isinstance(source, str | os.PathLike)]
        found = [
            Member(f"formula {number}", as_formula(source))
            for number, source in enumerate(sources, 1)
            if not isinstance(source, str | os.PathLike)
        ]
        files = collect(paths, mode, self.on_note) if paths else []
        for number, file in enumerate(files):
            self.progress("reading", number, len(files))
            try:
                formula = read(
                    file.path, file.mode, strict=strict, relaxed=relaxed, deadline=deadline
                )
                found.append(Member(file.name, formula))
                for warning in formula.warnings:
                    self.on_note(warning)
            except InputError as error:
                self.skip(file.name, f"unreadable: {error}")
            except OutOfTime:
                self.skip(file.name, "not read in time")

        sizes = Counter(member.formula.variables for member in found)
        size = (
            self.earlier.variables if self.earlier else max(sizes, key=sizes.__getitem__, default=1)
        )
        if not 0 < size <= _MOST_VARIABLES:
            raise InputError(f"a family can have 1 to {_MOST_VARIABLES:,} variables, not {size:,}")
        seen = set(self.earlier.digests if self.earlier else ())
        for member in found:
            if member.formula.variables != size:
                self.skip(
                    member.name, f"{member.formula.variables} variables, not the family's {size}"
                )
            elif member.digest in seen:
                self.skip(member.name, "already a member")
            else:
                seen.add(member.digest)
                self.members.append(member)

    def solve(self, threads: ThreadPoolExecutor, deadline: Deadline) -> None:
        """Alternate between the engines, cheapest attempts first, and the patterns so far."""
        factored, efforts = 0, len(SECONDS_BY_EFFORT)

        def attempt(members: list[Member], how: Callable[[Member], None]) -> None:
            for _ in threads.map(how, members):
                done = sum(not member.is_open for member in self.members)
                self.progress("solving", done, len(self.members))

        while not deadline.passed and (left := [m for m in self.members if m.is_open]):
            batch = _next_batch([member for member in left if member.effort < efforts])
            models = self.models()
            # Factoring again pays once there are clearly more models, or nothing else is left.
            enough = max(_FEWEST_MODELS, 1.25 * factored if batch else factored + 1)
            if len(models) >= enough and not (batch and batch[0].effort == 0):
                factored, (X, saved) = len(models), _learn_and_test(models, len(models) // 10)
                if saved >= _LEAST_BITS_SAVED:
                    attempt(
                        left, partial(Member.try_patterns, X=X, seed=self.seed, deadline=deadline)
                    )
                if saved >= _GOOD_BITS_SAVED:  # a few more models aren't worth long searches
                    efforts = 2
            elif not batch:
                return
            else:
                effort, density = batch[0].effort, batch[0].density
                attempt(batch, partial(Member.try_engines, seed=self.seed, deadline=deadline))
                if all(member.is_open for member in batch):  # their like will do no better
                    for member in left:
                        member.effort += member.effort == effort and member.density == density

    def test(self) -> Fit:
        """Learn without the last few members, and try the patterns on those."""
        models, solved = self.models(), self.solved()
        if self.earlier and not solved:
            raise InputError("no new member was solved, so the student has nothing to add")
        if len(models) < _FEWEST_MODELS:
            raise InputError(
                f"only {len(models)} members were solved, too few to learn from; add easy ones"
            )
        count = min(len(solved), max(2, len(models) // 10), _MOST_HELD_OUT)
        tested = [Member(member.name, member.formula) for member in solved[-count:]]
        X, saved = _learn_and_test(models, count)
        for member in tested if saved >= _LEAST_BITS_SAVED else []:
            member.try_patterns(X, self.seed, NEVER)
        return Fit(count, sum(member.model is not None for member in tested), saved)


def _next_batch(members: list[Member]) -> list[Member]:
    """All that haven't had their short walk, or else a few of the likeliest."""
    queue = sorted(members, key=lambda member: (member.effort, -member.density))
    untried = [member for member in queue if member.effort == 0]
    alike = (m for m in queue if (m.effort, m.density) == (queue[0].effort, queue[0].density))
    return untried or list(alike)[:_BATCH]


def _learn_and_test(models: Array, held_out: int) -> tuple[Patterns, float]:
    X = find_patterns(models[:-held_out])
    return X, bits_saved(X, models[-held_out:])
