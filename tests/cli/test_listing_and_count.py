import json
import signal
import subprocess
import sys

import pytest

from satl0.formats.solution import parse_models
from tests.helpers import run_cli

ENDLESS = "p cnf 60 58\n" + "".join(f"{v} {v + 1} {v + 2} 0\n" for v in range(1, 59))
SHOWN = "p cnf 4 1\nc p show 1 4 0\n1 2 3 0\n"
COVER = "a b\na\nb\na b\n"


@pytest.fixture
def endless(tmp_path):
    (tmp_path / "endless.cnf").write_text(ENDLESS)

    def start(*flags):
        command = [sys.executable, "-m", "satl0", "solve", "--models", "all", *flags]
        return subprocess.Popen(
            [*command, tmp_path / "endless.cnf"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )

    return start


def test_an_interrupted_list_is_whole_json(endless):
    with endless("--json") as process:
        text = process.stdout.read(5000)
        process.send_signal(signal.SIGINT)
        answer = json.loads(text + process.stdout.read())
    assert (process.returncode, answer["complete"], answer["stopped"]) == (10, False, "interrupt")
    assert len(answer["models"]) == len(answer["models_found_by"]) > 1
    assert answer["model"] == answer["models"][0]


def test_an_interrupted_list_has_whole_models_and_counts_them(endless):
    with endless() as process:
        text = process.stdout.read(5000)
        process.send_signal(signal.SIGINT)
        text = (text + process.stdout.read()).decode()
    models = parse_models(text, "the output")
    assert {len(model) for model in models} == {60}
    assert f"c models: {len(models)}," in text and "incomplete" in text


def test_a_reader_may_leave(endless):
    with endless() as process:
        process.stdout.read(5000)
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_models_are_named():
    flags = ("solve", "--format", "dlx", "--models", "all", "--no-confirm")
    answer = json.loads(run_cli(*flags, "--json", stdin=COVER).stdout)
    assert sorted(answer["models_chosen"]) == [["a", "b"], ["a b"]]
    assert answer["chosen"] == answer["models_chosen"][0]
    assert "c option 3: a b\nv -1 -2 3 0\n" in run_cli(*flags, stdin=COVER).stdout


def test_the_files_projection_is_for_count_and_on_request():
    result = run_cli("count", stdin=SHOWN)
    assert result.returncode == 10 and "can't be checked" in result.stdout
    assert "s SATISFIABLE\nc s type pmc\n" in result.stdout
    assert result.stdout.endswith("c s exact arb int 4\n")
    listed = run_cli("solve", "--models", "all", "--project", "file", "--json", stdin=SHOWN)
    assert len(json.loads(listed.stdout)["models"]) == 4


def test_a_count_of_none_and_an_unfinished_one():
    result = run_cli("count", "--assume", "-1,-2,-3", "--json", stdin=SHOWN)
    answer = json.loads(result.stdout)
    assert (result.returncode, answer["count"], answer["complete"]) == (20, 0, True)
    hard = run_cli("generate", "ksat", "-n", 400, "--ratio", 2).stdout
    lines = run_cli("count", "--time", 1, stdin=hard).stdout
    assert "lower bound" in lines and "exact" not in lines
