"""Add to a result set: the runs that it lacks, or those of other sets.

A run is known by its instance, solver and repeat, and `bench` makes only those that the set lacks.
So the same command resumes after a stop, and one with more solvers, files or repeats adds them.
`matching` decides which files are the stored instances. Stored runs take on their instance's new
name and family, and any new columns or status from a manifest. Of a run that is there twice,
`store.once_each` keeps one.

Runs must stay comparable, so these conflicts are refused, and leave the set as it is:

- Another value of a setting in `description._MUST_AGREE`, or other --student files.
- A file whose content, mode or known status changed.
- A solver whose flags or version changed under the same name. Another label keeps both.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from satl0.base.errors import InputError
from satl0.bench.description import conflicts, describe, joined, of_finished_runs
from satl0.bench.job import Job
from satl0.bench.matching import Member, Members, match, members_of
from satl0.bench.record import Record
from satl0.bench.store import Store, load, once_each, open_store, require_finished_runs

_CONFLICTS_NAMED = 3  # more would not fit in a line


@dataclass(frozen=True)
class _ResultSet:
    records: list[Record]
    members: Members
    description: dict[str, Any]


@contextmanager
def growing(
    folder: Path, jobs: Sequence[Job]
) -> Iterator[tuple[list[Job], Callable[[Record], None]]]:
    """Claim the folder. Give the jobs that it lacks, and the function that stores a result."""
    members = {job.instance.name: Member(job.instance, job.sha256) for job in jobs}
    planned = _ResultSet([], members, describe(jobs))
    with open_store(folder) as store:
        grown, renamed = _admit(store, planned)
        done = {record.key for record in grown.records}
        # A job reads its file where the user named it, even if the set knows a copy.
        jobs = [
            replace(
                job, instance=replace(renamed[job.instance.name].instance, path=job.instance.path)
            )
            for job in jobs
        ]
        yield (
            [job for job in jobs if job.key not in done],
            lambda record: store.append(grown.members[record.instance].label(record)),
        )


def merge(sources: Sequence[Path], folder: Path) -> None:
    """Add the runs in `sources` to those in `folder`, which need not exist."""
    merged = _ResultSet([], {}, {})
    for source in sources:
        incoming = _load(source)
        require_finished_runs(incoming.records, source)
        refusal = f"cannot merge {source} with the results named before it"
        merged, renamed = _widened(merged, incoming, refusal)
        merged = replace(merged, records=once_each(merged.records + _labelled(incoming, renamed)))
    with open_store(folder) as store:
        grown, renamed = _admit(store, merged)
        store.rewrite(once_each(grown.records + _labelled(merged, renamed)))


def _load(folder: Path) -> _ResultSet:
    records, description = load(folder)
    return _ResultSet(records, members_of(records), of_finished_runs(description, records))


def _admit(store: Store, incoming: _ResultSet) -> tuple[_ResultSet, Members]:
    """Make the folder ready for the incoming records. A conflict leaves it as it is."""
    stored = _load(store.folder)
    advice = "give the same flags as before, or choose another --out"
    refusal = f"{advice}, since {store.folder} holds results under other settings"
    grown, renamed = _widened(stored, incoming, refusal)
    # The records go first: once rewritten, they need no settings to say what their files were.
    if stored.records != grown.records:
        store.rewrite(grown.records)
    store.describe(grown.description)
    return grown, renamed


def _widened(stored: _ResultSet, incoming: _ResultSet, refusal: str) -> tuple[_ResultSet, Members]:
    """`stored` with the incoming instances and solvers, and what those instances become in it."""
    kept, renamed, changed_files = match(stored.members, incoming.members)
    if found := conflicts(stored.description, incoming.description) + changed_files:
        named = found[:_CONFLICTS_NAMED]
        if len(found) > len(named):
            named.append(f"and {len(found) - len(named)} more")
        raise InputError(f"{refusal}: {'; '.join(named)}")
    members = {member.instance.name: member for member in [*kept.values(), *renamed.values()]}
    description = joined(stored.description, incoming.description)
    description["settings"]["instances"] = {
        name: [member.sha256, member.instance.mode, member.instance.expected]
        for name, member in members.items()
    }
    return _ResultSet(_labelled(stored, kept), members, description), renamed


def _labelled(results: _ResultSet, members: Members) -> list[Record]:
    return [members[record.instance].label(record) for record in results.records]
