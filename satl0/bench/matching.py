"""Which instances of two result sets are the same, and what they are called together.

A name is relative to the folder that holds all the instances, so it changes as a set grows.
Instances are therefore matched by their paths and contents, a folder at a time. A folder that was
moved or copied is recognised by its files' names and hashes.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from satl0.bench.record import Outcome, Record
from satl0.formats.collection import Instance, family_names


@dataclass(frozen=True)
class Member:
    """An instance of a result set. Its path is relative if only the end of it is known."""

    instance: Instance
    sha256: str | None

    def label(self, record: Record) -> Record:
        """The record, as a run on this instance."""
        instance = self.instance
        if record.status == Outcome.UNSAT and instance.expected == "SAT":  # listed after the run
            note = "said UNSAT, but known to be SAT"
            record = replace(record, status=Outcome.WRONG, checked_by=(), note=note)
        return replace(
            record,
            instance=instance.name,
            family=instance.family,
            expected=instance.expected,
            columns=instance.columns,
            path=str(instance.path),
            mode=instance.mode,
        )


Members = dict[str, Member]  # by the name that their records bear
_Folders = dict[Path, dict[str, str | None]]  # for each folder, its files' names and hashes


def members_of(records: Iterable[Record]) -> Members:
    members = {}
    for run in records:
        assert run.path  # a loaded record has one
        path = Path(run.path)
        instance = Instance(run.instance, path, run.family, run.mode, run.expected, run.columns)
        members[run.instance] = Member(instance, run.sha256)
    return members


def match(stored: Members, incoming: Members) -> tuple[Members, Members, list[str]]:
    """Each side's members as they are in the union, under their present keys; and the conflicts."""
    counterpart = _counterparts(_folders(stored.values()), _folders(incoming.values()))
    # A matched folder takes its incoming path, unless the stored path still exists, or only the
    # end of the incoming path is known.
    homes = {
        old: old if _is_here(old) or not new.is_absolute() else new
        for new, old in counterpart.items()
    }
    new_homes = {new: homes[old] for new, old in counterpart.items()}
    old_places, new_places = _places(stored, homes), _places(incoming, new_homes)

    union = {old_places[name]: member for name, member in stored.items()}
    conflicts = []
    for name, member in incoming.items():
        if before := union.get(new_places[name]):
            conflicts += _differences(before, member)
            member = _updated(before, member)
        union[new_places[name]] = member
    union = _named(union)
    return (
        {name: union[place] for name, place in old_places.items()},
        {name: union[place] for name, place in new_places.items()},
        conflicts,
    )


def _folders(members: Iterable[Member]) -> _Folders:
    folders: _Folders = {}
    for member in members:
        path = member.instance.path
        folders.setdefault(path.parent, {})[path.name] = member.sha256
    return folders


def _counterparts(stored: _Folders, incoming: _Folders) -> dict[Path, Path]:
    """For each incoming folder that the set has already, its stored path."""
    by_real_path = {_real(folder): folder for folder in stored}
    found = {new: by_real_path[_real(new)] for new in incoming if _real(new) in by_real_path}
    unmatched = stored.keys() - found.values()
    pairs = [
        (_shared_end(old, new), len(stored[old].items() & incoming[new].items()), old, new)
        for new in incoming.keys() - found.keys()
        for old in unmatched
        if _is_same_folder(old, stored[old], new, incoming[new])
    ]
    for _, _, old, new in sorted(pairs, reverse=True):
        if old in unmatched and new not in found:
            found[new] = old
            unmatched.remove(old)
    return found


def _is_same_folder(
    old: Path, old_files: Mapping[str, str | None], new: Path, new_files: Mapping[str, str | None]
) -> bool:
    """Whether a folder with another path is the old one, moved or copied."""
    shared = old_files.keys() & new_files.keys()
    unchanged = {name for name in shared if old_files[name] == new_files[name]}
    if _is_here(old) and _is_here(new):  # both exist, so only a faithful copy is the same
        return old.name == new.name and bool(shared) and unchanged == shared
    if unchanged:
        return True
    # With no content in common, only a path whose start is unknown can be the same one.
    end = _shared_end(old, new)
    fits = any(not path.is_absolute() and len(path.parts) == end for path in (old, new))
    return fits and bool(
        shared or (_is_here(new) and all(os.path.exists(new / name) for name in old_files))
    )


def _is_here(folder: Path) -> bool:
    return folder.is_absolute() and os.path.isdir(folder)


def _real(folder: Path) -> Path:
    return Path(os.path.realpath(folder)) if _is_here(folder) else folder


def _shared_end(first: Path, second: Path) -> int:
    """The number of parts in which the two paths end alike."""
    alike = map(str.__eq__, reversed(first.parts), reversed(second.parts))
    return sum(takewhile(bool, alike))


def _places(members: Members, homes: Mapping[Path, Path]) -> dict[str, Path]:
    paths = {name: member.instance.path for name, member in members.items()}
    return {name: homes.get(path.parent, path.parent) / path.name for name, path in paths.items()}


def _differences(stored: Member, incoming: Member) -> list[str]:
    old, new = stored.instance, incoming.instance
    if stored.sha256 != incoming.sha256:
        return [f"the file {old.name} changed"]
    if old.mode != new.mode:
        return [
            f"the mode of {old.name} was {old.mode or 'not set'} and is {new.mode or 'not set'}"
        ]
    if old.expected and new.expected and old.expected != new.expected:
        return [f"{old.name} was listed as {old.expected} and is listed as {new.expected}"]
    return []


def _updated(stored: Member, incoming: Member) -> Member:
    """A status or a column that was added to the manifest holds for the earlier runs too."""
    old, new = stored.instance, incoming.instance
    both = replace(new, expected=new.expected or old.expected, columns=old.columns | new.columns)
    return replace(incoming, instance=both)


def _named(union: dict[Path, Member]) -> dict[Path, Member]:
    """With the names and families that one run on all of them would give."""
    folders = {path.parent for path in union}
    family_of = family_names(folders)
    comparable = len({folder.is_absolute() for folder in folders}) == 1
    top = os.path.commonpath(list(folders)) if comparable else None
    named = {}
    for path, member in union.items():
        family = family_of[path.parent]
        name = Path(family, path.name) if top is None else path.relative_to(top)
        instance = replace(member.instance, name=name.as_posix(), path=path, family=family)
        named[path] = replace(member, instance=instance)
    return named
