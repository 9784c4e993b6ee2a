"""The manual's examples give their results, its links lead somewhere, and its names exist."""

import json
import os
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.helpers import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "instances/README.md", *sorted(ROOT.glob("docs/*.md"))]
EXIT_CODES = {"SATISFIABLE": 10, "UNSATISFIABLE": 20}
# A command must exit with the code in `expected`, or else 0. The tables of `compare` are kept,
# unless `tables` sends them elsewhere.
PRELUDE = f"""
set -eo pipefail
satl0() {{
    local code=0 copy=/dev/null
    if [[ $1 = compare ]]; then copy=${{tables:-comparisons.txt}}; fi
    {shlex.quote(sys.executable)} -m satl0 "$@" | tee -a $copy || code=$?
    if [[ $code != "${{expected:-0}}" ]]; then
        echo "unexpected exit code $code: $*" >&2
        return 1
    fi
}}
"""
needs_bash = pytest.mark.skipif(os.name != "posix", reason="the examples are for bash")


def text(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    """Other fences, such as `console` and `text`, are not run."""
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.M | re.S)


def shell_examples(page):
    script = "".join(blocks(page, "sh"))
    if page == ROOT / "README.md":
        script = re.sub("python3 scripts/test.py.*", "", script)  # which is running now
        script = script.replace("python3 scripts/run.py", "satl0")
    return script


def expecting_results(script):
    """Each `solve`, `count` or `colour` must end in a comment that begins with its status."""

    def expect(example):
        status = re.search(r"# ([A-Z]+)", example[0])
        assert status and status[1] in EXIT_CODES, f"no status in a comment: {example[0]}"
        return f"expected={EXIT_CODES[status[1]]} {example[0]}"

    return re.sub(r"satl0 (solve|count|colour)\b.*", expect, script)


def without_hurry(script):
    """Whether a solver beats a short limit depends on the machine, so no test may ask it.

    A `compare` with a limit runs twice: briefly with its peers, to show that its flags are valid,
    and then with satl0 alone and ample time. Only the second table is judged.
    """

    def twice(example):
        command = re.sub(r" --time \S+", "", example[0])
        alone = re.sub(r" --solver (?!satl0)\S+", "", command)
        if "--solver" not in alone and "--student" in alone:
            alone += " --solver satl0-student"
        return f"tables=/dev/null {command} --time 0.1\n{alone} --time 60"

    return re.sub(r"satl0 compare .* --time .*", twice, script)


def measured_runs(folder):
    """The instance, solver and status of each run of `compare` and `bench`."""
    for path in folder.glob("comparisons.txt"):
        instance = None
        for name, solver, status in re.findall(r"^(\S*)  +(\S.*?)  +([A-Z_]+)\b", text(path), re.M):
            instance = name or instance
            yield instance, solver, status
    for path in folder.rglob("results.jsonl"):
        for record in map(json.loads, text(path).splitlines()):
            yield record["instance"], record["solver"], record["status"]


def run_shell_examples(script, folder):
    run(["bash", "-c", PRELUDE + without_hurry(expecting_results(script))], folder)
    runs = list(measured_runs(folder))
    assert bool(runs) == bool(re.search("satl0 (compare|bench)", script))
    refuted = {instance for instance, _, status in runs if status == "UNSATISFIABLE"}
    for instance, solver, status in runs:
        # Without CDCL, satl0 refutes only what elimination can.
        if "satl0" in solver and not (solver == "satl0-own" and instance in refuted):
            assert status in EXIT_CODES, f"{solver} left {instance} unsolved"


def run(command, folder):
    shutil.copytree(ROOT / "instances", folder / "instances")
    environment = os.environ | {"PYTHONWARNINGS": "error::RuntimeWarning"}
    result = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0, result.stdout + result.stderr


def pages(keep=lambda page: True):
    return pytest.mark.parametrize(
        "page", list(filter(keep, PAGES)), ids=lambda page: page.relative_to(ROOT).as_posix()
    )


@needs_bash
@pages(shell_examples)
def test_shell_examples_run(page, tmp_path):
    run_shell_examples(shell_examples(page), tmp_path)


@needs_bash
@pytest.mark.parametrize(
    "example, complaint",
    [
        ("solve FILE", "no status"),
        ("solve FILE --fast  # UNSATISFIABLE", "unexpected exit code 10"),
        ("solve FILE --time 0  # SATISFIABLE", "unexpected exit code 0"),
        ("compare FILE --solver satl0-fast --memory 1 --time 5", "unsolved"),
        ("compare FILE --solver satl0-fast --solver misspelt --time 5", "unexpected exit code"),
        ("bench FILE --solver satl0-fast --time 0.01", "unsolved"),
    ],
)
def test_an_example_that_decays_fails(example, complaint, tmp_path):
    script = "satl0 " + example.replace("FILE", "instances/examples/3sat-sat.cnf")
    with pytest.raises(AssertionError, match=complaint):
        run_shell_examples(script, tmp_path)


@needs_bash
def test_a_slow_machine_fails_no_comparison(tmp_path):
    script = "satl0 compare instances/examples/3sat-sat.cnf --solver satl0-fast --time 0.01"
    run_shell_examples(script, tmp_path)
    assert list(measured_runs(tmp_path)) == [("3sat-sat.cnf", "satl0-fast", "SATISFIABLE")]


@pages(lambda page: blocks(page, "python"))
def test_python_examples_run(page, tmp_path):
    run([sys.executable, "-c", "\n".join(blocks(page, "python"))], tmp_path)


@pages()
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', text(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(target), re.M)
            anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert anchor in anchors, link


def test_the_map_from_the_papers_names_real_code():
    names = re.findall(r"`((?:\w+\.)+\w+)`", text(ROOT / "docs" / "papers.md"))
    assert len(names) > 30
    for name in names:
        assert callable(pkgutil.resolve_name(f"satl0.{name}")), name
