"""Read the models in a solver's output.

It may be competition output (`s` and `v` lines), MiniSat's result file, bare literals, or the JSON
of `satl0 solve`, and may hold several models. A closing UNSATISFIABLE or UNKNOWN after models only
ends the list. UTF-16 and DRAT proofs, text or binary, are recognised so that the error can name
them.
"""

import re

from satl0.base.errors import InputError
from satl0.base.opening import Source, name_of, open_text
from satl0.base.strict_json import parse_json
from satl0.formula import limits

_PIECE = 1 << 20
_STATUS = re.compile(r"(?:s\s+)?(SAT|UNSAT|UNKNOWN|INDET)(?:ISFIABLE|ERMINATE)?", re.IGNORECASE)
_LITERALS = re.compile(r"[vV]?(?:\s*[+-]?[0-9]{1,18}(?!\S))*+")
_MEANT_AS_LITERALS = re.compile(r"[+-]?[0-9]+\s.*\s0")
_STATUSES = {"SAT": "SATISFIABLE", "UNSAT": "UNSATISFIABLE"}
_UTF_16 = re.compile(r"\ufffd{2}.?\0|(?:[^\0]\0){2}|(?:\0[^\0]){2}", re.DOTALL)
_DRAT_LINE = re.compile(r"c.*|(?:d\s)?[-0-9\s]*")


def read_text(path: Source) -> str:
    """All of a solution or a certificate, which may be compressed."""
    pieces, length = [], 0
    with open_text(path) as file:
        while piece := file.read(_PIECE):
            pieces.append(piece)
            length += len(piece)
            if length > limits.MAX_SOLUTION_BYTES:
                limit = f"{limits.MAX_SOLUTION_BYTES:,} unpacked bytes"
                raise InputError(f"{name_of(path)} is above the limit of {limit}")
    return "".join(pieces)


def parse_answers(text: str, name: str) -> tuple[str | None, list[list[int]]]:
    """The status, if given, and every model, in competition lines, MiniSat's result file, bare
    literals or satl0's JSON."""
    if text.lstrip().startswith("{"):
        return _parse_json(text, name)
    lines = _lines(text)
    tagged = any(map(_is_tagged, lines))
    has_status = any(map(_STATUS.fullmatch, lines))
    output = _Output()
    minisat_model_is_due = False
    for number, line in enumerate(lines, 1):
        if found := _STATUS.fullmatch(line):
            output.add_status(_STATUSES.get(found[1].upper(), "UNKNOWN"))
            minisat_model_is_due = line == "SAT"
        elif not line or (tagged and not _is_tagged(line) and not minisat_model_is_due):
            continue  # in an output with `v` lines, other lines are the solver's own remarks
        elif _LITERALS.fullmatch(line):
            output.add_literals(list(map(int, line.lstrip("vV").split())))
            minisat_model_is_due &= output.model_is_open
        elif line[0] not in "cC" and (
            _is_tagged(line) or not has_status or _MEANT_AS_LITERALS.fullmatch(line)
        ):
            cause = "binary data; " if "\0" in text else ""
            raise InputError(f"{name}, line {number}: {cause}expected literals, as in 'v 1 -2 3 0'")
    return output.status(), output.models


def parse_models(text: str, name: str) -> list[list[int]]:
    """Every model, of an output that must have one."""
    if _UTF_16.match(text):
        raise InputError(f"{name} is UTF-16; save it as plain UTF-8 text")
    if kind := _kind_of_proof(text):
        raise InputError(
            f"{name} looks like a {kind} proof; check it with a tool such as drat-trim"
        )
    status, models = parse_answers(text, name)
    if not models or status not in (None, "SATISFIABLE"):
        says = f"says {status}, and " if status else ""
        raise InputError(f"{name} {says}holds no model; expected lines such as 'v 1 -2 3 0'")
    return models


def parse_model(text: str, name: str) -> list[int]:
    """The first model."""
    return parse_models(text, name)[0]


class _Output:
    """The statuses and models so far. A model ends at its 0, or at the next status."""

    def __init__(self) -> None:
        self.models: list[list[int]] = []
        self.model_is_open = False
        self._statuses: list[str] = []
        self._has_model_since_status = False

    def add_status(self, status: str) -> None:
        self._statuses.append(status)
        self.model_is_open = self._has_model_since_status = False

    def add_literals(self, literals: list[int]) -> None:
        for literal in literals:
            if not self.model_is_open:
                if literal == 0 and self._has_model_since_status:
                    continue  # a stray 0 after a model
                self.models.append([])
                self._has_model_since_status = True
            self.model_is_open = literal != 0
            if literal:
                self.models[-1].append(literal)

    def status(self) -> str | None:
        # A solver that lists models closes with UNSATISFIABLE or UNKNOWN when it finds no more.
        if self.models and self._statuses and not self._has_model_since_status:
            return "SATISFIABLE"
        return self._statuses[-1] if self._statuses else None


def _lines(text: str) -> list[str]:
    # Files that were joined end to end may each bring a byte-order mark.
    return [line.lstrip("\ufeff").strip() for line in re.split(r"\r\n?|\n", text)]


def _is_tagged(line: str) -> bool:
    return line[:2].lower().split() == ["v"]


def _kind_of_proof(text: str) -> str | None:
    if text[:1] in ("a", "d") and "\0" in text:  # each step is added or deleted, and ends in NUL
        return "binary DRAT"
    lines = _lines(text)
    if not all(map(_DRAT_LINE.fullmatch, lines)):
        return None
    steps = [line for line in lines if line and line[0] != "c"]
    last_words = [word for step in steps[-2:] for word in step.rsplit(maxsplit=2)[-2:]][-2:]
    ends_in_empty_clause = last_words in (["0"], ["0", "0"])
    return "DRAT" if ends_in_empty_clause or any(step[0] == "d" for step in steps) else None


def _parse_json(text: str, name: str) -> tuple[str | None, list[list[int]]]:
    foreign = f'{name} is not the output of "satl0 solve --json": it has no model'
    try:
        answer = parse_json(text)
    except ValueError as error:
        raise InputError(f"{foreign}, as its JSON is damaged ({error})") from None
    status, first, listed = answer.get("status"), answer.get("model"), answer.get("models")
    if "model" not in answer or not isinstance(status, str | None):
        raise InputError(foreign)
    if not isinstance(listed, list | None):
        raise InputError(f'{name}: "models" must be a list of models')
    models = listed or []
    # `model` repeats the first of `models`. Types come first, since in Python true equals 1.
    if not all(map(_is_model, models if first is None else [first, *models])):
        raise InputError(f"{foreign} that can be read; each must be a list of integers")
    return status, models if first is None or models[:1] == [first] else [first, *models]


def _is_model(value: object) -> bool:
    return isinstance(value, list) and all(type(literal) is int for literal in value)
