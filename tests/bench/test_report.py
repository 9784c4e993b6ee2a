import base64
import csv
import json
import os
import re
from html import unescape
from xml.etree import ElementTree

import pytest

from satl0.bench.charts import cactus, scatter
from satl0.bench.record import Outcome
from satl0.bench.report import write_report
from satl0.bench.score import duel
from tests.bench.fakes import record

ODD = os.fsdecode(b'=1+1,</script><b>"it\'s"\n$\\frac$ \xff') + "数"
SHOWN = '=1+1,</script><b>"it\'s"\\n$\\frac$ \\xff数'


@pytest.mark.filterwarnings("error")
def test_names_stay_text_everywhere(tmp_path):
    records = [
        record(ODD, ODD, 1, family=ODD, found_by=ODD, solve_seconds=0.5, learning_seconds=77.25),
        record(ODD, "_peer", 2, Outcome.UNSAT, ODD),
        record("plain", "_peer", 2),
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
    assert columns["instance"] == [SHOWN, SHOWN, "plain"]
    assert columns["status"] == ["SATISFIABLE", "WRONG", "SATISFIABLE"]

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
    assert (first["solved"], first["learning_seconds"]) == ("1", "77.25")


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
    figure = scatter(duel(ours, theirs))
    assert (marks(figure, "D"), marks(figure, "o")) == ([[1, 3]], [[2, 20]])
