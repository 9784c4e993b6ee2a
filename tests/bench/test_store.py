import json
import resource
from dataclasses import replace

import pytest

from satl0 import InputError
from satl0.base.errors import OutputError
from satl0.bench.store import load_description, load_records, open_store
from tests.bench.fakes import record
from tests.helpers import ROOT, TOO_DEEP_JSON

STORED = ROOT / "tests" / "stored" / "1" / "results"
SETTINGS = json.loads((STORED / "settings.json").read_text())
RECORD = json.loads((STORED / "results.jsonl").read_text().splitlines()[0])


def test_newer_settings_are_neither_read_nor_replaced(tmp_path):
    (tmp_path / "settings.json").write_text('{"format_version": 9}')
    with pytest.raises(InputError, match="newer format"):
        load_description(tmp_path)
    with pytest.raises(InputError, match="newer format"), open_store(tmp_path):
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
        {"settings": {"repeat": 0}},
        {"settings": {"instances": {"a": [None]}}},
        {"settings": {"other": {}}},
        {"machine": {"cores": -1}},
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
        {"cores": -1},
        {"status": "MAYBE"},
        {"unknown": 1},
        {"columns": {"ratio": float("-inf")}},
        {"levels": [1]},
        {"columns": {"ratio": "high"}},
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
    (tmp_path / name).write_text(TOO_DEEP_JSON + "\n")
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path)


def with_changes(folder, *changes):
    lines = [json.dumps(RECORD | change) + "\n" for change in changes]
    (folder / "results.jsonl").write_text("".join(lines))
    return folder


def test_a_run_counts_once_and_hides_no_wrong_answer(tmp_path):
    [only] = load_records(with_changes(tmp_path, {"seconds": 1}, {"seconds": 2}))
    assert only.seconds == 1
    [only] = load_records(with_changes(tmp_path, {}, {"status": "WRONG"}, {}))
    assert only.status == "WRONG"


@pytest.mark.parametrize(
    ("change", "message"),
    [({"time_limit": 5}, "time limits 5 and 10"), ({"sha256": "0"}, "two different files")],
)
def test_runs_that_cannot_be_scored_together_are_refused(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        load_records(with_changes(tmp_path, {}, change))


def test_folders_of_one_name_are_two_families_in_version_1(tmp_path):
    changes = [{"instance": f"{year}/easy/a.cnf", "family": "easy"} for year in (2022, 2023)]
    records = load_records(with_changes(tmp_path, *changes))
    assert [run.family for run in records] == ["2022/easy", "2023/easy"]


def test_a_failed_append_names_the_file_and_keeps_the_rest(tmp_path):
    first = record("1", "a", 1, columns={"field": -0.5}, levels=({"nodes": 2},), cores=2)
    first = replace(first, path="/suite/1")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with open_store(tmp_path) as store, pytest.raises(OutputError, match=r"results\.jsonl"):
        store.append(first)
        room = (tmp_path / "results.jsonl").stat().st_size + 10
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            store.append(record("2", "a", 1))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert load_records(tmp_path) == [first]


def test_the_folder_stays_claimed_after_a_rewrite(tmp_path):
    with open_store(tmp_path) as store:
        store.rewrite([record("1", "a", 1)])
        store.append(record("2", "a", 1))
        with pytest.raises(InputError, match="another run"), open_store(tmp_path):
            pass
    assert [run.instance for run in load_records(tmp_path)] == ["1", "2"]
