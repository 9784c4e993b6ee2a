import shutil
import subprocess
from html import unescape

import pytest
from markdown_it import MarkdownIt
from matplotlib.image import imread

from satl0.base.errors import InputError
from satl0.bench.latex import latex_summary
from satl0.bench.record import Outcome
from satl0.bench.report import write_report
from satl0.bench.score import summarise
from satl0.bench.summary import markdown_summary
from satl0.bench.sweep import sweep_along
from tests.bench.synthetic import AWKWARD_NAMES, record


# matplotlib 3.10.0 calls deprecated names of pyparsing.
@pytest.mark.filterwarnings("error", "ignore::DeprecationWarning:matplotlib")
def test_the_plots_fit_a_column_and_embed_truetype_fonts(tmp_path):
    records = [record("1", name, 1, columns={"$n_$": 5}) for name in AWKWARD_NAMES]
    write_report(tmp_path, records, {}, export=True, against="$n_$")
    for plot in ("cactus", "against"):
        pdf = (tmp_path / f"{plot}.pdf").read_bytes()
        assert b"/FontFile2" in pdf
        assert b"/Type3" not in pdf
        assert imread(tmp_path / f"{plot}.png").shape[1] == round(3.3 * 300)
    for table in ("summary.md", "summary.tex"):
        assert "limit of 10 s" in (tmp_path / table).read_text(encoding="utf-8")


def test_names_stay_text_in_markdown():
    scores = summarise([record("1", name, 1) for name in AWKWARD_NAMES])
    page = MarkdownIt().enable("table").render(markdown_summary(scores, "10 s", 0))
    for name in AWKWARD_NAMES:
        assert f">{name}</td>" in unescape(page)


def test_names_stay_text_in_latex():
    table = latex_summary(summarise([record("1", r"\end{x}%", 1)]), "10 s", 0)
    assert r"{\textbackslash}end\{x\}\%" in table


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_long_table_of_awkward_names_compiles_and_fits(tmp_path):
    families = [*AWKWARD_NAMES, "long" * 40, "".join(map(chr, range(0x391, 0x3CA))), "Да ⊆ ½"]
    families += [*(f"r{n}" for n in range(20))]
    records = [record(f, name, 1, family=f, cores=1) for f in families for name in families[:6]]
    table = latex_summary(summarise(records), "10 s", 0)
    document = rf"\documentclass[twocolumn]{{article}}\begin{{document}}{table}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert "Overfull" not in run.stdout


def test_a_sweep_counts_checked_models_and_keeps_the_rest_open():
    high = {"columns": {"ratio": 10}}
    records = [
        *(record("1", "a", 1, **high), record("2", "a", 2, Outcome.UNSAT, **high)),
        record("3", "a", 4, checked_by=(), **high),
        record("4", "a", 0, Outcome.CRASH, **high),
        *(record("5", "a", 7, columns={"ratio": 4.5}), record("6", "a", 1)),
    ]
    sweep = sweep_along("ratio", records)
    steps = [(s.value, s.satisfiable, s.open, s.scores["a"].median_seconds) for s in sweep.steps]
    assert (steps, sweep.left_out) == ([(4.5, 1, 0, 7), (10, 0.25, 0.5, 3)], 1)


def test_an_unknown_column_is_refused_before_anything_is_written(tmp_path):
    records = [record("1", "a", 1, columns={"ratio": 4, "n": 9})]
    with pytest.raises(InputError, match="no numeric column 'size'; choose from n, ratio"):
        write_report(tmp_path, records, {}, against="size")
    assert not list(tmp_path.iterdir())
