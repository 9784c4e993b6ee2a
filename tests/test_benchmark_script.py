"""The command that measures the manual's figures reaches every section, and loses no result."""

import importlib
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT

SECTIONS = sorted(
    path.stem for path in ROOT.glob("scripts/benchmarks/*.py") if "def main(" in path.read_text()
)


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    module = importlib.import_module("benchmark")
    monkeypatch.setattr(module, "PYTHON", Path(sys.executable))
    return module


def test_it_runs_every_section(script):
    assert sorted(script.SECTIONS) == SECTIONS


@pytest.mark.parametrize("section", SECTIONS)
def test_a_section_finds_the_code_that_it_measures(section):
    for peer in {"l1": ["spams"], "dictionary": ["sklearn"]}.get(section, []):
        pytest.importorskip(peer)
    assert callable(importlib.import_module(f"scripts.benchmarks.{section}").main)


def test_a_failed_section_is_not_taken_for_done(script, tmp_path, capfd):
    assert not script.run("calls", tmp_path, tmp_path, tmp_path)
    assert "has no MANIFEST.tsv" in capfd.readouterr().err
    assert not (tmp_path / "calls.md").exists()
