"""From formulas, files and folders to the members of a family."""

import os
from collections import Counter
from collections.abc import Callable, Sequence

from satl0.base.errors import InputError, OutOfTime
from satl0.base.files import FilePath
from satl0.base.progress import Progress
from satl0.engines.familiar.literal_counts import uncounted_kinds
from satl0.formats.collection import collect
from satl0.formats.read import read
from satl0.formula.formula import FormulaLike, as_formula
from satl0.learning.members import Member
from satl0.learning.student import FamilyStudent
from satl0.runtime.deadline import Deadline

Skip = Callable[[str, str], None]  # hears the name of a member that is left out, and the reason

_MOST_VARIABLES = 200_000  # all pairs are compared


def read_candidates(
    sources: Sequence[FormulaLike | FilePath],
    *,
    format: str | None,
    mode: str | None,
    strict: bool,
    relaxed: bool,
    deadline: Deadline,
    progress: Progress,
    skip: Skip,
    on_note: Callable[[str], None],
) -> list[Member]:
    """The formulas first, then the files that can be read in time."""
    paths, candidates = [], []
    for number, source in enumerate(sources, 1):
        if isinstance(source, str | os.PathLike):
            paths.append(source)
        else:
            candidates.append(Member(f"formula {number}", as_formula(source)))
    files = collect(paths, mode, on_note) if paths else []
    for number, file in enumerate(files):
        progress("reading", number, len(files))
        try:
            formula = read(
                file.path,
                file.mode,
                format=format,
                strict=strict,
                relaxed=relaxed,
                deadline=deadline,
            )
            candidates.append(Member(file.name, formula))
            for warning in formula.warnings:
                on_note(warning)
        except InputError as error:
            skip(file.name, f"unreadable: {error}")
        except OutOfTime:
            skip(file.name, "not read in time")
    return candidates


def admit(candidates: list[Member], earlier: FamilyStudent | None, skip: Skip) -> list[Member]:
    """The distinct candidates that have the family's number of variables."""
    candidates = _of_known_kinds(candidates, skip)
    size = earlier.variables if earlier else _commonest_size(candidates)
    if not 0 < size <= _MOST_VARIABLES:
        raise InputError(f"a family can have 1 to {_MOST_VARIABLES:,} variables, not {size:,}")
    members, seen = [], set(earlier.digests if earlier else ())
    for member in candidates:
        if member.formula.variables != size:
            skip(member.name, f"{member.formula.variables} variables, not the family's {size}")
        elif member.digest in seen:
            skip(member.name, "already a member")
        else:
            seen.add(member.digest)
            members.append(member)
    return members


def _of_known_kinds(candidates: list[Member], skip: Skip) -> list[Member]:
    kinds = [uncounted_kinds(member.formula) for member in candidates]
    if kinds and all(kinds):
        raise InputError(
            f"a family's student cannot work with {kinds[0]}, only with clauses and exactly-one "
            "constraints"
        )
    known = []
    for member, unknown in zip(candidates, kinds, strict=True):
        if unknown:
            skip(member.name, f"a family's student cannot work with {unknown}")
        else:
            known.append(member)
    return known


def _commonest_size(candidates: list[Member]) -> int:
    """With no candidates any valid size will do: the complaint is then that none was solved."""
    sizes = Counter(member.formula.variables for member in candidates)
    return sizes.most_common(1)[0][0] if sizes else 1
