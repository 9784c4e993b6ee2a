"""summary.csv, report.html (one file that needs no network), and the files for a paper."""

import csv
import io
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, fields
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from satl0.base.files import whole_file
from satl0.bench.charts import draw, paper_cactus, paper_sweep
from satl0.bench.latex import latex_summary
from satl0.bench.record import Record
from satl0.bench.score import (
    OVERALL,
    VIRTUAL_BEST,
    Score,
    alarms,
    status_text,
    summarise,
    without_refuted,
)
from satl0.bench.summary import markdown_summary, summary_table
from satl0.bench.sweep import Sweep, sweep_along
from satl0.bench.text import by_number, printable

_RUN_COLUMNS = {
    "instance": "instance",
    "solver": "solver",
    "seed": "seed",
    "status": "status",
    "seconds": "seconds",
    "witness_seconds": "witness s",
    "solve_seconds": "solve s",
    "learning_seconds": "learning s",
    "cpu_seconds": "CPU s",
    "peak_megabytes": "peak MB",
    "found_by": "found by",
    "witness_from": "taught from",
    "checked_by": "checked by",
    "note": "note",
}
_LEVEL_COUNTS = ("nodes", "recovered", "samples", "validated")


def write_report(
    folder: Path,
    records: Sequence[Record],
    description: dict[str, Any],
    export: bool = False,
    against: str | None = None,
) -> list[str]:
    """Gives the names of the files. `description` is the content of settings.json, or empty.

    `export` adds the files for a paper, and `against` a plot along that column of the manifest.
    """
    judged = sorted(without_refuted(records), key=lambda run: (by_number(run.instance), run.key))
    sweep = None if against is None else sweep_along(against, judged)
    scores = summarise(records)
    contents = {
        "summary.csv": _csv(scores).encode(),
        "report.html": _page(judged, alarms(records), scores, sweep, description).encode(),
    }
    if export:
        limit, warnings = _limit_text(records), len(alarms(records))
        contents["summary.md"] = markdown_summary(scores, limit, warnings).encode()
        contents["summary.tex"] = latex_summary(scores, limit, warnings).encode()
        contents |= {f"cactus.{kind}": paper_cactus(judged, kind) for kind in ("pdf", "png")}
    if sweep:
        kinds = ("pdf", "png") if export else ("png",)
        contents |= {f"against.{kind}": paper_sweep(sweep, kind) for kind in kinds}
    for name, content in contents.items():
        with whole_file(folder / name) as file:
            file.write(content)
    return list(contents)


def _limit_text(records: Sequence[Record]) -> str:
    return " or ".join(f"{limit:g} s" for limit in sorted({run.time_limit for run in records}))


def _csv(scores: Sequence[Score]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(field.name for field in fields(Score))
    writer.writerows(map(_spreadsheet_cell, astuple(score)) for score in scores)
    return text.getvalue()


def _spreadsheet_cell(value: Any) -> Any:
    cell = _cell(value)
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def _cell(value: Any) -> Any:
    if isinstance(value, tuple):
        value = ", ".join(value)
    if isinstance(value, str):
        return printable(value) or None
    return round(value, 6) if isinstance(value, float) else value


def _page(
    judged: Sequence[Record],
    alarm_lines: list[str],
    scores: Sequence[Score],
    sweep: Sweep | None,
    description: dict[str, Any],
) -> str:
    columns = {name: [_cell(getattr(run, name)) for run in judged] for name in _RUN_COLUMNS}
    columns["status"] = list(map(status_text, judged))
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        alarms=alarm_lines,
        limit=_limit_text(judged),
        runs=len(judged),
        instances=len({run.instance for run in judged}),
        statuses=Counter(columns["status"]).most_common(),
        overall=summary_table([score for score in scores if score.family == OVERALL]),
        by_family=summary_table([score for score in scores if score.family != OVERALL]),
        virtual_best=VIRTUAL_BEST,
        charts=draw(judged, sweep),
        sweep=sweep,
        levels=_levels(judged),
        finders=_finders(judged),
        facts=_facts(description),
        columns=[
            {"head": _RUN_COLUMNS[name], "cells": cells}
            for name, cells in columns.items()
            if any(cell is not None for cell in cells)
        ],
    )


def _finders(records: Sequence[Record]) -> list[tuple[tuple[str, str, str], Counter[str]]]:
    """For each solver, finder and source of a witness, the number of answers by status."""
    counts: dict[tuple[str, str, str], Counter[str]] = {}
    for run in records:
        if run.answered:
            key = run.solver, run.found_by or "", run.witness_from or ""
            counts.setdefault(key, Counter())[status_text(run)] += 1
    return sorted(counts.items())


def _levels(records: Sequence[Record]) -> list[tuple[tuple[str, str, int, str], Counter[str]]]:
    """The curricula's counts, summed for each solver, family, depth and method, leaves first."""
    totals: dict[tuple[str, str, int, str], Counter[str]] = {}
    for run in records:
        for level in run.levels:
            key = run.solver, run.family, level["depth"], level["solved_by"]
            counts = {name: level[name] for name in _LEVEL_COUNTS}
            totals.setdefault(key, Counter()).update(counts, runs=1)
    order = sorted(totals, key=lambda key: (by_number(key[0]), by_number(key[1]), -key[2]))
    return [(key, totals[key]) for key in order]


def _facts(description: dict[str, Any]) -> dict[str, str]:
    settings = dict(description.get("settings", {}))
    settings.pop("instances", None)
    solvers, versions = settings.pop("solvers", {}), settings.pop("versions", {})
    facts = {
        "started": description.get("started"),
        **settings,
        **{f"solver {name}": words for name, words in solvers.items()},
        **description.get("machine", {}),
        **versions,
    }
    return {
        name: shlex.join(value) if isinstance(value, list) else str(value)
        for name, value in facts.items()
        if value not in (None, [])
    }
