"""The manual's examples run, its links lead somewhere, and the names that it cites exist."""

import os
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.helpers import ROOT

PAGES = [ROOT / "README.md", ROOT / "instances" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# Every command must end as a solver does when all is well.
PRELUDE = f"""
set -eo pipefail
satl0() {{ {shlex.quote(sys.executable)} -m satl0 "$@" || [[ $? = [12]0 ]]; }}
"""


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
        script += "\n".join(re.findall(r"\| `(satl0 \w+ [^`]+)`", text(page)))
    return script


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


@pytest.mark.skipif(os.name != "posix", reason="the examples are for bash")
@pages(shell_examples)
def test_shell_examples_run(page, tmp_path):
    run(["bash", "-c", PRELUDE + shell_examples(page)], tmp_path)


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
