import json

import pytest

from satl0 import InputError
from satl0.bench.store import load_description, load_records, open_store
from tests.helpers import ROOT

STORED = ROOT / "tests" / "stored" / "1" / "results"
SETTINGS = json.loads((STORED / "settings.json").read_text())
RECORD = json.loads((STORED / "results.jsonl").read_text().splitlines()[0])


def test_newer_settings_are_neither_read_nor_replaced(tmp_path):
    (tmp_path / "settings.json").write_text('{"format_version": 9}')
    with pytest.raises(InputError, match="newer format"):
        load_description(tmp_path)
    with pytest.raises(InputError, match="newer format"), open_store(tmp_path, []):
        pass


@pytest.mark.parametrize(
    "change",
    [
        *({"format_version": version} for version in (0, -1, "1", 1.5, True, None)),
        {"settings": []},
        {"machine": "fast"},
        {"settings": {"time": float("nan")}},
        {"settings": {"solvers": {"a": [1]}}},
        {"settings": {"versions": 3}},
    ],
    ids=str,
)
def test_damaged_settings(tmp_path, change):
    (tmp_path / "settings.json").write_text(json.dumps(SETTINGS | change))
    with pytest.raises(InputError, match="is damaged"):
        load_description(tmp_path)


@pytest.mark.parametrize(
    "change",
    [
        *({"seconds": value} for value in (-1, float("nan"), float("inf"), "1", None, 10**400)),
        {"format_version": 0},
        {"instance": 3},
        {"repeat": True},
        {"checked_by": "pysat"},
        {"time_limit": -1},
    ],
)
def test_damaged_records(tmp_path, change):
    (tmp_path / "results.jsonl").write_text(json.dumps(RECORD | change) + "\n")
    with pytest.raises(InputError, match="line 1: damaged"):
        load_records(tmp_path)


@pytest.mark.parametrize(
    ("name", "load"), [("results.jsonl", load_records), ("settings.json", load_description)]
)
def test_deep_nesting_is_damage(tmp_path, name, load):
    (tmp_path / name).write_text("[" * 5000 + "]" * 5000 + "\n")
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path)
