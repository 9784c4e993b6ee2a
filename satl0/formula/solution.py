"""Read the model in a solver's output."""

import json
import re
import sys
from pathlib import Path

from satl0.errors import InputError
from satl0.files import FilePath

_STATUS = re.compile(r"(?:s\s+)?(SAT|UNSAT|UNKNOWN|INDET)(?:ISFIABLE|ERMINATE)?", re.IGNORECASE)
_LITERALS = re.compile(r"[vV]?(?:\s*[+-]?[0-9]{1,18}(?!\S))*")
_STATUSES = {"SAT": "SATISFIABLE", "UNSAT": "UNSATISFIABLE"}


def read_text(path: FilePath) -> str:
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    return data.decode("utf-8-sig", errors="replace")


def parse_output(text: str, name: str) -> tuple[str | None, list[int] | None]:
    """The status and the model, where given, in competition lines, MiniSat's result file, bare
    literals or satl0's JSON. Of several models, the first."""
    if text.lstrip().startswith("{"):
        return _parse_json(text, name)
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text)]
    # Beside `v` lines, whatever else a solver prints is chatter.
    tagged = any(line[:2].lower().split() == ["v"] for line in lines)
    status = None
    literals: list[int] = []
    for number, line in enumerate(lines, 1):
        if found := _STATUS.fullmatch(line):
            status = _STATUSES.get(found[1].upper(), "UNKNOWN")
        elif tagged and line[:2].lower().split() != ["v"]:
            continue
        elif _LITERALS.fullmatch(line):
            literals += map(int, line.lstrip("vV").split())
        elif line[0] not in "cC" and (tagged or not any(map(_STATUS.fullmatch, lines))):
            raise InputError(f"{name}, line {number}: expected literals, as in 'v 1 -2 3 0'")
    if not literals:
        return status, None
    return status, literals[: literals.index(0)] if 0 in literals else literals


def parse_model(text: str, name: str) -> list[int]:
    if text.split()[-2:] in (["0"], ["0", "0"]) and not set(text) - set("-d0123456789 \r\n"):
        raise InputError(f"{name} looks like a DRAT proof; check it with a tool such as drat-trim")
    status, model = parse_output(text, name)
    if model is None or status not in (None, "SATISFIABLE"):
        says = f"says {status}, and " if status else ""
        raise InputError(f"{name} {says}holds no model; expected lines such as 'v 1 -2 3 0'")
    return model


def _parse_json(text: str, name: str) -> tuple[str | None, list[int] | None]:
    try:
        answer = json.loads(text)
        model = answer["model"]
        if model is None or all(type(literal) is int for literal in model):
            return answer.get("status"), model
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(f'{name} is not the output of "satl0 solve --json": it has no model')
