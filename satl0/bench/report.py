"""summary.csv, and report.html: one file that needs no network."""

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
from satl0.bench.charts import draw
from satl0.bench.record import Record
from satl0.bench.score import OVERALL, VIRTUAL_BEST, Score, alarms, summarise, without_refuted
from satl0.bench.text import printable, seconds_text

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


def write_report(folder: Path, records: Sequence[Record], description: dict[str, Any]) -> None:
    """`description` is the content of settings.json, and may be empty."""
    scores = summarise(records)
    texts = {"summary.csv": _csv(scores), "report.html": _page(records, scores, description)}
    for name, text in texts.items():
        with whole_file(folder / name) as file:
            file.write(text.encode())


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


def _page(records: Sequence[Record], scores: Sequence[Score], description: dict[str, Any]) -> str:
    judged = sorted(without_refuted(records), key=lambda record: record.key)
    columns = {name: [_cell(getattr(run, name)) for run in judged] for name in _RUN_COLUMNS}
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters["seconds"] = seconds_text
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        alarms=alarms(records),
        runs=len(judged),
        instances=len({run.instance for run in judged}),
        statuses=Counter(str(run.status) for run in judged).most_common(),
        overall=[score for score in scores if score.family == OVERALL],
        by_family=[score for score in scores if score.family != OVERALL],
        virtual_best=VIRTUAL_BEST,
        charts=draw(judged),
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
            counts.setdefault(key, Counter())[run.status] += 1
    return sorted(counts.items())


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
