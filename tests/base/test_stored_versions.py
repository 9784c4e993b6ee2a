"""Each stored kind has a version of its own."""

import pytest

from satl0 import InputError
from satl0.base import archive


def test_one_kind_rises_alone(tmp_path, monkeypatch):
    with monkeypatch.context() as later_release:
        later_release.setitem(archive.FORMAT_VERSIONS, "curriculum", 7)
        archive.save(tmp_path / "curriculum.npz", "curriculum", {}, {})
    monkeypatch.setitem(archive.FORMAT_VERSIONS, "student", 7)
    with pytest.raises(InputError, match="newer format version 7"):
        archive.load(tmp_path / "curriculum.npz", {}, "curriculum")
