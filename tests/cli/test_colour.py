import json
import os
import re
import signal
import subprocess
import sys

import pytest

from tests.helpers import run_cli
from tests.small_graphs import GROETZSCH, KNOWN, PETERSEN, complete, cycle, too_hard

FINDER = "(greedy|pieces|tabu|cdcl)"


def colouring_in(text):
    return {int(v): int(c) for v, c in re.findall(r"^l (\d+) (\d+)$", text, re.M)}


@pytest.mark.parametrize("name", KNOWN)
def test_the_fewest_colours_as_lines_that_check_accepts(name, tmp_path):
    known = KNOWN[name]
    result = run_cli("colour", path := known.write(tmp_path))
    assert (result.returncode, result.stderr) == (10, "")
    assert f"c the bounds met: the fewest is {known.fewest} colour" in result.stdout
    assert re.fullmatch(r"(c .*\n)+s SATISFIABLE\n(l .*\n)*", result.stdout)
    assert known.is_coloured_by(colouring_in(result.stdout), known.fewest)
    verdict = run_cli("check", path, "-", stdin=result.stdout).stdout
    assert verdict.startswith(f"valid: a colouring with {known.fewest} colour")


def test_each_change_of_a_bound_is_shown_once():
    text = run_cli("colour", stdin=GROETZSCH.text).stdout
    for word, is_falling in (("least", False), ("most", True)):
        line = rf"^c +[\d.]+ s  at {word} (\d+) colours; found by \w+, checked by \S+$"
        bounds = list(map(int, re.findall(line, text, re.M)))
        assert bounds == sorted(set(bounds), reverse=is_falling) and bounds[-1] == 4


def test_json(tmp_path):
    result = run_cli("color", "--json", "--seed", 3, "--jobs", 1, stdin=PETERSEN.text)
    answer = json.loads(result.stdout)
    assert " ".join(answer) == (
        "status colours lower upper optimal lower_found_by lower_checked_by upper_found_by "
        "upper_checked_by l1 pieces reason stopped seconds seen warnings proof colouring"
    )
    assert [answer[field] for field in ("lower", "upper", "optimal")] == [3, 3, True]
    assert answer["upper_checked_by"] == ["pysat:minisat22"] and answer["lower_checked_by"]
    assert PETERSEN.is_coloured_by({int(v): c for v, c in answer["colouring"].items()}, 3)
    assert run_cli("check", PETERSEN.write(tmp_path), "-", stdin=result.stdout).returncode == 0


@pytest.mark.parametrize(
    ("colours", "status", "code"), [(3, "UNSATISFIABLE", 20), (4, "SATISFIABLE", 10)]
)
def test_with_colours_it_answers_as_solve_does(colours, status, code):
    result = run_cli("colour", "--colours", colours, stdin=GROETZSCH.text)
    assert result.returncode == code and f"\ns {status}\n" in result.stdout
    assert re.search(rf"^c found by: {FINDER}\n(c   .*\n)*c checked by: ", result.stdout, re.M)
    assert bool(colouring_in(result.stdout)) == (code == 10)
    answer = json.loads(
        run_cli("colour", "--colors", colours, "--json", stdin=GROETZSCH.text).stdout
    )
    assert answer["status"] == status and re.fullmatch(FINDER, answer["found_by"])
    assert answer["checked_by"] == answer[f"{'upper' if code == 10 else 'lower'}_checked_by"] != []


def test_quiet_and_no_model():
    assert run_cli("colour", "-q", "-n", stdin=cycle(4).text).stdout == "s SATISFIABLE\n"
    answer = json.loads(run_cli("colour", "--json", "-n", stdin=cycle(4).text).stdout)
    assert (answer["upper"], answer["colouring"]) == (2, None)


def test_the_other_spelling_is_not_listed():
    assert re.findall(r"^  (colou?r) ", run_cli("--help").stdout, re.M) == ["colour"]


def test_a_file_that_looks_cut_short_gives_a_warning():
    result = run_cli("colour", "-q", "-n", stdin="p edge 3 3\ne 1 2\n")
    assert result.returncode == 10 and result.stderr.startswith("Warning: standard input, line 1")


@pytest.mark.parametrize("asked", [[], ["--colours", 2]])
def test_the_proof_holds_for_its_graph_and_no_other(asked, tmp_path):
    path, proof = cycle(7).write(tmp_path), tmp_path / "bound.json.gz"
    assert (
        "c proof: certificate written" in run_cli("colour", path, "--proof", proof, *asked).stdout
    )
    assert run_cli("check", path, proof).stdout == "valid: at least 3 colours are needed\n"
    result = run_cli("check", "-", proof, stdin=cycle(8).text)
    assert result.returncode == 1 and result.stdout.startswith("invalid: ")


@pytest.mark.parametrize(("known", "asked"), [(complete(1), []), (cycle(5), ["--colours", 3])])
def test_it_says_when_there_is_no_proof(known, asked, tmp_path):
    result = run_cli("colour", "--proof", tmp_path / "p", *asked, stdin=known.text)
    assert result.returncode == 10 and result.stderr.startswith("Warning: no proof was written: ")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_the_answer_outlives_a_proof_that_cannot_be_written():
    result = run_cli("colour", "-q", "-n", "--proof", "/dev/full", stdin=cycle(5).text)
    assert (result.returncode, result.stdout) == (1, "s SATISFIABLE\n")
    assert result.stderr.startswith("Error: cannot write /dev/full")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--proof graph.png", "it is the input"),
        ("--plot graph.png", "it is the input"),
        ("--proof nowhere/p.json", "cannot write nowhere/p.json"),
        ("--proof p.drat", "a certificate, and not DRAT"),
        ("--proof p.lrat.gz", "a certificate, and not LRAT"),
        ("--plot p.txt", "cannot draw a .txt file"),
        ("--plot out --proof out", "name the same file"),
    ],
)
def test_a_bad_output_is_refused_before_the_search(words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run_cli("colour", cycle(5).write(tmp_path, "graph.png"), *words.split())
    assert result.returncode in (1, 2) and result.stdout == "" and cause in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [cycle(5).text]


def test_the_plot_names_its_file_in_plain_text(tmp_path):
    result = run_cli("colour", cycle(5).write(tmp_path, "$^$.col"), "--plot", tmp_path / "p.svg")
    assert (result.returncode, result.stderr) == (10, "")
    picture = (tmp_path / "p.svg").read_text()
    assert all(words in picture for words in ("$^$.col", "upper bound", "lower bound"))


def start(*arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-m", "satl0", "colour", *map(str, arguments)]
    return subprocess.Popen(command, text=True, **pipes)


def test_the_time_limit_covers_input_that_never_comes(tmp_path):
    with start("--time", 0.3, "--json", "--plot", tmp_path / "p.png") as process:
        assert process.wait(30) == 0
        answer, errors = json.loads(process.stdout.read()), process.stderr.read()
    assert (answer["status"], answer["stopped"], answer["upper"]) == ("UNKNOWN", "time_limit", None)
    assert errors == "" and (tmp_path / "p.png").exists()


def test_the_time_limit_gives_the_best_so_far():
    result = run_cli("colour", "--json", "--time", 5, stdin=too_hard().text)
    answer = json.loads(result.stdout)
    assert (result.returncode, answer["optimal"], answer["stopped"]) == (10, False, "time_limit")
    assert answer["lower"] < answer["upper"] == len(set(answer["colouring"].values()))


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_gives_the_best_so_far_with_its_files(name, tmp_path):
    path, proof, plot = too_hard().write(tmp_path), tmp_path / "p.json", tmp_path / "p.png"
    with start(path, "--time", 60, "--proof", proof, "--plot", plot) as process:
        text = ""
        while not ("at least" in text and "at most" in text):
            text += (line := process.stdout.readline())
            assert line
        process.send_signal(getattr(signal, name))
        text += process.stdout.read()
        assert (process.wait(), process.stderr.read()) == (10, "")
    assert "c reason: interrupted\n" in text and "c the bounds did not meet" in text
    assert run_cli("check", path, "-", stdin=text).returncode == 0
    (lower,) = re.findall(r"^c lower bound: (\d+)", text, re.M)
    assert run_cli("check", path, proof).stdout == f"valid: at least {lower} colours are needed\n"
    assert plot.read_bytes().startswith(b"\x89PNG")
