"""All that is known of format version 1. Its result sets are brought up to date as they load.

Release 0.1.0 wrote it. Its records have no `cores`, `levels`, `columns`, `path` or `mode`. Its
settings have no versions of the solvers' programs, so a change of one goes unnoticed. Its PySAT
solvers were timed with satl0's start-up, and later ones without. So when such a set grows, its
records gain the newer fields but keep their version, which says how each run was timed.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from satl0.bench.peers.table import find_peer
from satl0.bench.record import Record
from satl0.formats.collection import family_names


def migrate(records: list[Record], description: dict[str, Any]) -> list[Record]:
    """The records with their families, paths and modes. The settings are completed in place."""
    settings = description.get("settings", {})
    if settings:  # version 1 had neither flag, so its runs were made without them
        settings.setdefault("cores", None)
        settings.setdefault("format", None)
    if all(run.format_version == 1 for run in records):
        records = _with_separate_families(records)
    top = _top(records)
    modes = {name: mode for name, (_, mode, _) in settings.get("instances", {}).items()}
    return [
        run
        if run.path
        else replace(run, path=str(Path(top, run.instance)), mode=modes.get(run.instance))
        for run in records
    ]


def _with_separate_families(records: list[Record]) -> list[Record]:
    """Version 1 made one family of all the folders of one name."""
    folders = [Path(record.instance).parent for record in records]
    family_of = family_names(folders)
    return [
        replace(record, family=family_of[folder]) if record.family == folder.name != "" else record
        for record, folder in zip(records, folders, strict=True)
    ]


def _top(records: Sequence[Record]) -> str:
    """The folder that the names are relative to, or as much of its end as the records tell."""
    for run in records:
        if run.path and run.path.endswith(f"/{run.instance}"):
            return run.path.removesuffix(run.instance)
    return next((run.family for run in records if "/" not in run.instance), "")


def start_up_note(description: dict[str, Any], records: Sequence[Record]) -> str | None:
    """A warning, if PySAT's times of record version 1 stand beside those of a later one."""
    early = {record.solver for record in records if record.format_version == 1}
    charged = [
        name
        for name, words in description.get("settings", {}).get("solvers", {}).items()
        if name in early and len(words) == 1 and find_peer(words[0])
    ]
    if not charged or all(record.format_version == 1 for record in records):
        return None
    return (
        f"the runs of {', '.join(charged)} stored in format version 1 were timed with satl0's "
        "start-up, and later runs of peers without it"
    )
