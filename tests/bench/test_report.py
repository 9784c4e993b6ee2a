import base64
import csv
import json
import os
import re
from dataclasses import asdict
from html import unescape
from xml.etree import ElementTree

import pytest

from satl0.bench.charts import cactus, duels_to_plot, scatter
from satl0.bench.record import Outcome
from satl0.bench.report import write_report
from satl0.solving.taught import Level
from tests.bench.synthetic import record

ODD = os.fsdecode(b'=1+1,</script><b>"it\'s"\n$\\frac$ \xff') + "数"
SHOWN = '=1+1,</script><b>"it\'s"\\n$\\frac$ \\xff数'


@pytest.mark.filterwarnings("error")
def test_names_stay_text_everywhere(tmp_path):
    records = [
        record(ODD, ODD, 1, family=ODD, found_by=ODD, solve_seconds=0.5, learning_seconds=77.25),
        record(ODD, "_peer", 2, Outcome.UNSAT, ODD),
        record("plain", "_peer", 2),
        record("plain", ODD, 2, family=ODD, solve_seconds=0.5),
    ]
    write_report(tmp_path, records, {"settings": {"solvers": {ODD: [ODD]}}})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("</script>") == 2
    assert "</script><b>" not in page
    assert page.index("disagreement") < page.index("Summary")
    assert f"<td>{SHOWN}</td>" in unescape(page)
    assert ">77.25<" in page

    embedded = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    columns = {column["head"]: column["cells"] for column in embedded}
    assert columns["instance"] == [SHOWN, SHOWN, "plain", "plain"]
    assert columns["status"] == ["SATISFIABLE", "WRONG", "SATISFIABLE", "SATISFIABLE"]

    images = re.findall(r'(?:src|href)="(.*?)"', page)
    assert len(images) == 2
    for image in images:
        svg = base64.b64decode(image.removeprefix("data:image/svg+xml;base64,"), validate=True)
        text = "".join(ElementTree.fromstring(svg).itertext())
        assert SHOWN in text
        assert "_peer" in text

    with open(tmp_path / "summary.csv", newline="", encoding="utf-8") as file:
        first = next(csv.DictReader(file))
    assert first["family"] == first["solver"] == "'" + SHOWN
    assert (first["solved"], first["learning_seconds"]) == ("2", "77.25")


@pytest.mark.filterwarnings("error")
def test_a_report_with_nothing_solved_and_nothing_in_common(tmp_path):
    records = [record("1", "a", 0, Outcome.UNREADABLE), record("2", "b", 0, Outcome.CRASH)]
    write_report(tmp_path, records, {})
    assert "1 UNREADABLE, 1 CRASH" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_plots_mark_taught_answers():
    ours = [record("1", "a", 1, witness_from="walk"), record("2", "a", 2)]
    theirs = [record("1", "b", 3), record("2", "b", 0.1, Outcome.CRASH)]

    def marks(figure, marker):
        lines = [line for line in figure.axes[0].lines if line.get_marker() == marker]
        return [point for line in lines for point in line.get_xydata().tolist()]

    assert marks(cactus({"a": ours, "b": theirs}), "D") == [[1, 1]]
    [pair] = duels_to_plot(ours + theirs + [record("3", name, 4) for name in "ab"])
    assert marks(scatter(pair), "o") == [[20, 2], [4, 4]]


def test_only_solvers_that_found_answers_of_their_own_are_paired():
    records = [
        record("1", "satl0", 1, witness_from="walk"),
        *(record("1", name, 10, Outcome.TIMEOUT) for name in "abcd"),
        *(record("1", name, 2) for name in "xy"),
    ]
    assert [(pair.first, pair.second) for pair in duels_to_plot(records)] == [("x", "y")]


def test_the_page_shows_the_limit_the_levels_and_unchecked_answers(tmp_path):
    level = asdict(Level(1, nodes=2, samples=50, validated=47, recovered=1, solved_by="l1"))
    records = [record(name, "a", 1, levels=(level,)) for name in "12"]
    write_report(tmp_path, [*records, record("1", "b", 1, checked_by=())], {})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.index("Time limit: 10 s") < page.index("<h2>")
    assert ">2/4<" in page
    assert ">94/100<" in page
    assert "2 SATISFIABLE, 1 SATISFIABLE (unchecked)" in page
    assert sorted(os.listdir(tmp_path)) == ["report.html", "summary.csv"]
