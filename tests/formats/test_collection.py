from pathlib import Path

import pytest

from satl0.formats import manifest
from satl0.formats.collection import collect


@pytest.fixture
def top(tmp_path):
    for name in ("top/a.cnf", "top/real/b.cnf.lzma", "away/deep/c.cnf"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path / "top"


def test_links_are_followed_and_each_folder_counts_once(top):
    (top / "alias").symlink_to("real")
    (top / "linked").symlink_to("../away/deep")
    (top / "real/loop").symlink_to(top)
    (top / "above").symlink_to("..")
    (top / "../away/MANIFEST.tsv").write_text("path\tmode\ndeep/c.cnf\t1in3\n")
    found = {instance.name: instance.mode for instance in collect([top, top / "alias"])}
    assert found == {"a.cnf": None, "linked/c.cnf": "1in3", "real/b.cnf.lzma": None}


def test_what_is_left_out_is_noted(top, monkeypatch):
    def iterdir(folder, original=Path.iterdir):
        if folder.name == "real":
            raise PermissionError(13, "Permission denied")
        return original(folder)

    monkeypatch.setattr(Path, "iterdir", iterdir)  # file modes don't bind root
    for name in ("x.txt", "y.cnf.zip", "MANIFEST.tsv", "README.md", ".hidden"):
        (top / name).touch()
    (top / "gone").symlink_to("absent")
    notes = []
    assert len(collect([top], on_note=notes.append)) == 1
    broken, unreadable, count = notes
    assert "gone leads nowhere" in broken
    assert "real: Permission denied" in unreadable
    assert "passed over 2 files" in count


@pytest.mark.parametrize(
    "text",
    [
        'path\tnote\tmode\nx.cnf\t"5 inch\t\na.cnf\t\t1in3\n',
        '\ufeff"Path"\t"Mode"\r\n"a.cnf"\t"1in3"\r\n',
    ],
)
def test_quotes_hide_no_row_of_a_manifest(top, text):
    (top / "MANIFEST.tsv").write_text(text)
    assert collect([top / "a.cnf"])[0].mode == "1in3"


def test_an_update_keeps_every_other_cell(top):
    (top / "MANIFEST.tsv").write_bytes(b'path\tNote\na.cnf\t"caf\xe9\textra\nx.cnf\t"b" c\n')
    manifest.update(top, {"a.cnf": manifest.Entry("1in3", "SAT"), "n.cnf": manifest.Entry()})
    assert (top / "MANIFEST.tsv").read_bytes().splitlines() == [
        b"path\tNote\t\tmode\texpected",
        b'a.cnf\t"caf\xe9\textra\t1in3\tSAT',
        b'x.cnf\t"b" c\t\t\t',
        b"n.cnf\t\t\t\tunknown",
    ]


def test_a_family_is_the_shortest_end_that_tells_its_folder_apart(tmp_path):
    for folder in ("2022/easy", "2023/easy", "2023/hard"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "a.cnf").touch()
    assert [each.family for each in collect([tmp_path])] == ["2022/easy", "2023/easy", "hard"]


def test_columns_are_the_finite_numbers_of_the_manifest(top):
    (top / manifest.NAME).write_text('path\tRatio\tfield\tnote\tgap\na.cnf\t"4.5"\t-1\thard\tnan\n')
    assert collect([top / "a.cnf"])[0].columns == {"ratio": 4.5, "field": -1}
