import gzip
import io
import json

import numpy as np
import pytest

from satl0 import Formula, InputError, learn, read
from satl0.base.errors import OptionError
from satl0.cli.naming import option_lines, read_as
from satl0.formats.write_dlx import write_dlx
from satl0.formula.covering import cover_formula
from tests.bench.fakes import invoke
from tests.helpers import assignments, random_formula, run_cli, satisfies

TEXT = "| a note\np q r | z x\np x:red\nq x:red z\nq x:blue\nr\nr z\n"


def dlx(text, **options):
    return read(
        io.BytesIO(text) if isinstance(text, bytes) else io.StringIO(text), format="dlx", **options
    )


def written(formula):
    file = io.BytesIO()
    write_dlx(formula, file)
    return file.getvalue().decode()


def models(formula):
    return [model for model in assignments(formula.variables) if satisfies(formula, model)]


def test_option_i_is_variable_i_and_is_named_by_its_text():
    formula = dlx(TEXT)
    assert [formula.names.chosen(model) for model in models(formula)] == [
        ["p x:red", "q x:red z", "r"]
    ]
    assert read_as(formula, None) == (
        "read as dlx: 3 primary items, 2 secondary items (1 with colours), 5 options"
    )


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r"),
        TEXT.replace(" ", " \t").replace("\n", " \n\n  "),
        TEXT.replace("| z", "|z").rstrip(),
        TEXT.replace("\nr\n", "\n |café\nr\n").encode("latin-1"),
        "// p q r\n//p q\n" + TEXT,
        TEXT.replace("\nr\n", "\n// r\nr // café\n").encode("latin-1"),
        TEXT.replace("z x\n", "z x // the items\n").replace("\nr\n", "\nr // alone\n"),
        TEXT.replace("z x\n", "z x // the items\n//\n").replace("\nr\n", "\nr //\n"),
        TEXT.replace("z x\n", "z x // items, then options\n// options\n"),
        gzip.compress(TEXT.encode(), mtime=0),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    formula, clean = dlx(saved), dlx(TEXT)
    assert (formula, formula.names, formula.warnings) == (clean, clean.names, ())


def test_equal_options_stay_two_and_names_have_any_length():
    name = "é" * 100_000
    assert len(models(dlx(f"{name}\n{name}\n{name}\n"))) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("| only a note\n", "line 1: the file is empty"),
        ("a b\n\n| note\na c\n", "line 4: 'c' is not among"),
        ("a b\nb\na a\n", "line 3: the item 'a' occurs twice"),
        ("|\na b | a\n", "line 2: the item 'a' is listed twice"),
        ("a | x\na:red x\n", "line 2: .* colour to the primary item 'a'"),
        ("a | x\na x:\n", "line 2: 'x:' has no colour"),
        ("a 3:2|b\na b\n", r"line 1: '3:2\|b' has a least that is above its most"),
        ("a | 2|b\na b\n", "multiplicity to a secondary item"),
        ("a 2:|b\na b\n", r"cannot read '2:\|b'"),
        ("a 2:3| b\na b\n", "with whole numbers and no space"),
        ("a -1:2|b\na b\n", "with whole numbers"),
        ("2-3|a\na\na\n", r"cannot read '2-3\|a'; a multiplicity is written"),
        ("b 2 | a\na b\na\n", "a multiplicity is written"),
        ("2:3 |a\na\na\n", "a multiplicity is written"),
        ("2|a 3|a\na\n", "listed twice"),
        ("a:1;2 b:0;1\na \na b \n", r"line 1: 'a:1;2' .* miniexact .* write '1:2\|a'"),
        ("a b\na |12\nb\n", r"line 2: '\|12' gives an option a cost"),
        ("a b\na\nb $3\n", "line 3: .* a cost"),
        ("# a b\na b\na\nb\n", "line 1: comments start with .* not with #"),
        ("# one\n# two\na b\na b\n", "line 1: comments start with .* not with #"),
        ("/ a b\na b\na\nb\n", "line 1: comments start with .* not with /"),
        ("a b % items\na\nb\n", "line 1: comments start with .* not with %"),
        ("a b ;\na ;\nb ;\n", "line 2: the options end in ';'"),
        ("a b\na;\nb;\n", "line 2: the options end in ';'"),
        ("p cnf 1 0\n", "is DIMACS, not DLX"),
        ("p wcnf 1 1 9\n9 1 0\n", "WCNF"),
        ("a | b | c\n", "a second"),
        ("a x:red\n", "the first line lists the items"),
        ("c note\np cnf 1 1\n1 0\n", "is DIMACS, not DLX"),
        (TEXT.encode("utf-16"), "UTF-8"),
        ("a b | x\na x:é\nb x:è\n".encode("latin-1"), "line 2: .*UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        dlx(text)


@pytest.mark.parametrize(
    ("text", "warning", "left"),
    [
        ("a b\na\n", "line 1: no option has the primary item 'b'", []),
        ("a | x\nx\na\n", "line 2: an option without a primary item", [[-1, 2]]),
    ],
)
def test_an_oddity_is_a_warning_or_under_strict_an_error(text, warning, left):
    formula = dlx(text)
    assert warning in formula.warnings[0]
    assert list(map(list, models(formula))) == left
    with pytest.raises(InputError, match=warning):
        dlx(text, strict=True)


@pytest.mark.parametrize("text", [TEXT, "p1 p2\np1\np2\n", "1 2 3\n1 2\n3\n"])
def test_dlx_read_as_dimacs_gets_a_hint(text):
    with pytest.raises(InputError, match="--format dlx"):
        read(io.StringIO(text))


@pytest.mark.parametrize("format", ["dlx", "dimacs"])
@pytest.mark.parametrize(
    "text",
    [
        "< a b >\na;\nb;\n",
        "<a b> [ x ]\na x:1;\nb;\n",
        "< a b > a; b;\n",
        "<\na b\n>\na b;\n",
        "p xc 1 0\n1 0\n",
        "p xcc 2 1\n2 3 -1 0\n1 3 -1 0\n",
    ],
)
def test_the_formats_of_miniexact_are_refused_with_no_advice_that_fails(text, format):
    with pytest.raises(InputError, match=r"line 1: this is miniexact's") as error:
        read(io.StringIO(text), format=format)
    assert "--format" not in str(error.value)


@pytest.mark.parametrize("name", ["/", "/20", "#", "#1", "<", "//x", ";"])
def test_an_item_that_options_have_may_look_like_a_comment(name):
    for items in (f"a {name}", f"{name} a"):
        assert len(models(dlx(f"{items}\n{name}\na\n{name} a\n", strict=True))) == 2


@pytest.mark.parametrize("text", ["a b | //s t\na //s\na t\nb t\nb\n", "#1 a\n#1\na\n"])
def test_such_an_item_survives_the_loss_of_its_last_option(text):
    formula = dlx(text).assuming([-1])
    found = [model[: formula.variables] for model in models(dlx(written(formula)))]
    assert found == models(formula)


def test_the_files_that_xcover_and_miniexact_write_are_read(tmp_path):
    miniexact, xcover_io = pytest.importorskip("miniexact"), pytest.importorskip("xcover.io")
    options = [["p", "x:red"], ["q", "x:red"], ["q", "x:blue"]]
    xcover_io.write_xcover_to_file(tmp_path / "x.dlx", options, ["p", "q"], ["x"], colored=True)
    solver = miniexact.miniexacts_c()
    numbers = {"p": solver.primary("p"), "q": solver.primary("q"), "x": solver.secondary("x")}
    for item, entry in options:
        solver.add(numbers[item])
        solver.add(*entry.split(":"))
        solver.add(0)
    solver.write_to_dlx(str(tmp_path / "m.dlx"))
    for name in ("x.dlx", "m.dlx"):
        assert models(read(tmp_path / name, strict=True)) == [[1, 2, -3]]


def test_the_suffix_gives_the_format_unless_one_is_named(tmp_path):
    (path := tmp_path / "a.DLX").write_text("p cnf 1 1\n1 0\n")
    with pytest.raises(InputError, match="--format dimacs"):
        read(path)
    assert read(path, format="dimacs") == Formula([[1]])
    with pytest.raises(OptionError, match="'dimacs' or 'dlx'"):
        read(path, format="mcc")
    with pytest.raises(InputError, match="leave out --mode"):
        dlx(TEXT, mode="cnf")


def test_a_file_is_written_with_its_names():
    assert written(dlx(TEXT)) == TEXT.removeprefix("| a note\n")
    assert written(dlx("a use1\na\nuse1\na use1\n").assuming([1, -3])) == (
        "a use1 use1' | not3\na use1'\nuse1\nnot3\n"
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_covers_of_a_written_formula_are_its_models(seed):
    rng = np.random.default_rng(seed)
    formula = random_formula(rng, variables=3, clauses=1, exactly_one=1, widest=3).dense
    text = written(formula)
    key = " ".join(line[1:] for line in text.splitlines()[1:] if line[0] == "|").split()
    found = [
        sorted({int(key[option - 1]) for option in cover if option > 0} - {0})
        for cover in models(dlx(text))
    ]
    assert sorted(found) == sorted([x for x in model if x > 0] for model in models(formula))


def test_a_formula_without_constraints_is_written_with_one_cover():
    assert len(models(dlx(written(Formula())))) == 1


def test_xor_constraints_are_not_written():
    with pytest.raises(InputError, match="XOR"):
        written(Formula(xor=[[1, 2, 3, 4]]))


def test_no_name_breaks_its_line():
    names = cover_formula({"a\ns UNSATISFIABLE\x1b": ["a"], (1, 2): ["b"]}).names
    assert list(option_lines(names, [1, 2])) == [
        "option 1: a\\ns UNSATISFIABLE\\x1b",
        "option 2: (1, 2)",
    ]


def test_solve_answers_by_name_and_check_agrees(tmp_path):
    (path := tmp_path / "puzzle.txt").write_text(TEXT)
    output = run_cli("solve", "--fast", "--format=dlx", path).stdout
    assert output.startswith("c read as dlx: 3 primary items")
    assert "c option 2: q x:red z\n" in output
    assert {line[0] for line in output.splitlines()} == set("csv")
    assert run_cli("check", "--format=dlx", path, "-", stdin=output).returncode == 0


def test_the_format_reaches_every_run_of_a_benchmark(tmp_path):
    (path := tmp_path / "puzzle.txt").write_text(TEXT)
    solvers = ("--solver=satl0-fast", "--solver=cadical195")
    invoke("bench", path, "--format=dlx", *solvers, "-o", tmp_path / "out")
    records = (tmp_path / "out" / "results.jsonl").read_text().splitlines()
    assert [json.loads(record)["status"] for record in records] == ["SATISFIABLE"] * 2


def test_the_format_reaches_the_members_of_a_family(tmp_path):
    (path := tmp_path / "puzzle.txt").write_text(TEXT)
    with pytest.raises(InputError, match=r"cannot work with .*coloured"):
        learn([path], format="dlx")
