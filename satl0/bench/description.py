"""The content of settings.json: what a result set was run with, and whether two sets agree."""

import os
import platform
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import metadata
from typing import Annotated, Any

import psutil
from msgspec import Meta, convert

from satl0 import __version__
from satl0.base.stored_fields import LARGEST
from satl0.bench.job import Job
from satl0.bench.record import Amount, Limit, Record, Whole
from satl0.bench.suite import sha256

SETTINGS_VERSION = 2
_MUST_AGREE = ("time", "memory", "cores", "seed", "format", "strict", "relaxed")

_Fact = str | bool | Amount | list[str] | None  # what a report can show as a line
_Positive = Annotated[int, Meta(ge=1, le=LARGEST)]
_SETTING_TYPES: dict[str, Any] = {
    "time": Limit,
    "memory": Limit,
    "seed": Whole,
    "repeat": _Positive,
    "cores": _Positive | None,
    "format": str | None,
    "strict": bool,
    "relaxed": bool,
    "students": list[str | None],
    "solvers": dict[str, list[str]],
    "instances": dict[str, tuple[str | None, str | None, str | None]],  # digest, mode, expected
    "versions": dict[str, str],
}


def describe(jobs: Sequence[Job]) -> dict[str, Any]:
    """All that could change a result, but for the instances."""
    solvers = {job.solver.name: job.solver for job in jobs}
    versions = {_version_key(name): solver.version for name, solver in solvers.items()}
    versions |= {"satl0": __version__, "python-sat": metadata.version("python-sat")}
    settings = asdict(jobs[0].settings) | {
        "students": [sha256(path) for path in jobs[0].settings.students],
        "solvers": {name: list(solver.words) for name, solver in solvers.items()},
        "versions": {name: version for name, version in versions.items() if version},
    }
    return {"settings": settings, **_machine()}


def of_finished_runs(description: dict[str, Any], records: Sequence[Record]) -> dict[str, Any]:
    """The description without the solvers that have no record, which may still be changed."""
    if not records:
        return {}
    settings = dict(description.get("settings", {}))
    solvers, versions = dict(settings.get("solvers", {})), dict(settings.get("versions", {}))
    for name in solvers.keys() - {record.solver for record in records}:
        del solvers[name]
        versions.pop(_version_key(name), None)
    settings |= {"time": records[0].time_limit, "solvers": solvers, "versions": versions}
    return description | {"settings": settings}


def conflicts(stored: dict[str, Any], incoming: dict[str, Any]) -> list[str]:
    """Why runs under the two descriptions can't be compared. A missing setting is no conflict."""
    old, new = stored.get("settings", {}), incoming.get("settings", {})
    found = [
        f"--{name} was {_shown(old[name])} and is {_shown(new[name])}"
        for name in _MUST_AGREE
        if name in old and name in new and old[name] != new[name]
    ]
    if old.get("students") and new.get("students") and old["students"] != new["students"]:
        found.append("the --student files differ")
    for name, words in new.get("solvers", {}).items():
        before = old.get("solvers", {}).get(name, words)
        was, is_now = (each.get("versions", {}).get(_version_key(name)) for each in (old, new))
        if before != words:
            found.append(f"solver {name} ran {shlex.join(before)!r} and runs {shlex.join(words)!r}")
        elif was and is_now and was != is_now:
            found.append(f"the program of solver {name} changed from {was} to {is_now}")
    return found


def joined(stored: dict[str, Any], incoming: dict[str, Any]) -> dict[str, Any]:
    """The description of both together, given that they have no conflict."""
    old, new = stored.get("settings", {}), incoming.get("settings", {})
    settings = old | new
    settings |= {
        "repeat": max(old.get("repeat", 1), new.get("repeat", 1)),
        "students": old.get("students") or new.get("students", []),
        "solvers": old.get("solvers", {}) | new.get("solvers", {}),
        "versions": _side_by_side(old.get("versions", {}), new.get("versions", {})),
    }
    return {
        "format_version": SETTINGS_VERSION,
        "settings": settings,
        "started": stored.get("started") or incoming.get("started", ""),
        "machine": _side_by_side(stored.get("machine", {}), incoming.get("machine", {})),
    }


def _version_key(solver: str) -> str:
    return f"solver {solver}, version"


def _shown(setting: Any) -> str:
    if setting is None or isinstance(setting, bool):
        return "set" if setting else "not set"
    return str(setting).removesuffix(".0")


def _side_by_side(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Where the facts differ, such as those of two machines, each value is listed once."""
    facts = new | old
    for name in old.keys() & new.keys():
        if old[name] != new[name]:
            facts[name] = "; ".join(dict.fromkeys(f"{old[name]}; {new[name]}".split("; ")))
    return facts


def _machine() -> dict[str, Any]:
    return {
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "machine": {
            "system": platform.platform(),
            "cores": os.cpu_count(),
            "memory_megabytes": psutil.virtual_memory().total >> 20,
            "python": platform.python_version(),
            **{name: metadata.version(name) for name in ("numpy", "scipy")},
        },
    }


def checked_description(stored: dict[str, Any]) -> dict[str, Any]:
    """Raises ValueError or KeyError if a field is missing or damaged."""
    convert(stored.get("started", ""), str)
    convert(stored.get("machine", {}), dict[str, _Fact])
    for name, value in convert(stored["settings"], dict[str, Any]).items():
        convert(value, _SETTING_TYPES.get(name, _Fact))
    return stored
