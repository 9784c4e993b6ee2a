"""XOR and cardinality lines."""

import io
import operator
from itertools import product
from random import Random

import numpy as np
import pytest
from pysat.formula import CNFPlus

import satl0
from satl0 import Formula, InputError
from satl0.formats import scan
from satl0.formats.folders import search
from satl0.formats.write import write_dimacs
from satl0.formula import limits
from tests.helpers import assignments, brute_force


def read(text, **options):
    return satl0.read(io.BytesIO(text.encode()), **options)


def random_row(rng, variables=5, widest=6):
    return [rng.choice((1, -1)) * rng.randint(1, variables) for _ in range(rng.randint(0, widest))]


def spelt(row):
    return " ".join(map(str, row))


@pytest.mark.parametrize("piece", [24, 50, 1 << 16])
def test_any_style_reads_the_same(monkeypatch, piece):
    monkeypatch.setattr(scan, "_PIECE", piece)
    rng = Random(piece)
    for _ in range(60):
        clauses, xor, at_most, lines = [[1]], [], [], [[1, 0]]
        for mark in rng.choices(["", "x", "k", "<=", ">="], k=6):
            row, bound = random_row(rng, 99, rng.choice([2, 40])), rng.randint(-2, 12)
            if mark == "":
                clauses.append([*row, 7])
                lines.append([*row, 7, 0])
            elif mark == "x":
                xor.append(row)
                lines.append([rng.choice(["x", "x ", "X"]) + spelt([*row, 0])])
            else:
                negated = [-literal for literal in row], len(row) - bound
                at_most.append((row, bound) if mark == "<=" else negated)
                lines.append(["k", bound, *row, 0] if mark == "k" else [*row, mark, bound])
        count = len(lines) - rng.choice([0, len(xor)])
        text = f"c x 1 <= 2\np {rng.choice(['cnf', 'cnf+', 'KNF', 'xnf'])} 99 {count}"
        for line in lines:
            gap = rng.choice([" ", "\t", "\u00a0", " " * 40, " " * 300 if len(line) < 5 else " "])
            note = rng.choice(["", " ", " c k 1 >= 2", "\n", " c " + "x 1 " * 90])
            text += "\n" + gap.join(map(str, line)) + note
        text = (text + rng.choice(["", "\n", "\n%\n0\n"])).replace("\n", rng.choice(["\n", "\r\n"]))
        assert read(text, strict=True) == Formula(clauses, variables=99, at_most=at_most, xor=xor)


def test_cardinality_lines_mean_what_they_do_to_pysat():
    rng = Random(0)
    lines = [
        f"{spelt([1, *random_row(rng)])} {rng.choice(['<=', '>='])} {rng.randint(0, 8)}\n"
        for _ in range(100)
    ]
    text = "p cnf+ 5 101\n1 -5 0\n" + "".join(lines)
    theirs = CNFPlus(from_string=text)
    assert read(text, strict=True) == Formula(theirs) == read(theirs.to_dimacs(), strict=True)

    written = io.BytesIO()
    write_dimacs(read(text), written)
    assert Formula(CNFPlus(from_string=written.getvalue().decode())) == read(text)


def test_xor_lines_mean_what_they_do_to_cryptominisat():
    pycryptosat = pytest.importorskip("pycryptosat")
    rng = Random(0)
    for _ in range(20):
        row = [3, *random_row(rng, 3)]
        solver = pycryptosat.Solver()
        # Its DIMACS reader flips the right-hand side for each negated literal.
        solver.add_xor_clause([abs(x) for x in row], sum(x < 0 for x in row) % 2 == 0)
        (block,) = read(f"p cnf 3 1\nx{spelt(row)} 0\n").blocks
        for model in product((1, -1), (2, -2), (3, -3)):
            assert block.holds(np.isin(block.rows.literals, model)) == solver.solve(model)[0]


@pytest.mark.parametrize("plain", ["clauses", "exactly_one"])
def test_written_constraints_read_back(plain):
    rng = Random(1)
    for _ in range(60):
        rows, bounded, xor = ([random_row(rng) for _ in range(rng.randint(0, 3))] for _ in range(3))
        at_most = [(row, rng.choice([-3, 0, 1, 4, 10**30])) for row in bounded]
        formula, file = Formula(**{plain: rows}, at_most=at_most, xor=xor), io.BytesIO()
        write_dimacs(formula, file)
        assert read(file.getvalue().decode(), strict=True) == formula


def test_bounds_of_any_size():
    huge = "9" * 5000
    formula = read(f"p knf 1 4\n1 <= {huge}\n1 <= -{huge}\nk {huge} 1 0\n1 >= 0 0\n", strict=True)
    assert formula.at_most == [([1], limits.MAX_LITERALS), ([1], -1), ([-1], -1), ([-1], 1)]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("x1 2", "line 3: the last clause has neither"),
        ("x", "2 clauses declared|line 3: .*truncated"),
        ("k 2\n", "line 3: .*truncated"),
        ("k\n1 2 0\n", "line 3: 'k' needs a bound"),
        ("k 1-2 0\n", "line 3: 'k' needs a bound"),
        ("k 1.5 2 0\n", "line 3: '1.5' is not an integer"),
        ("1 2 <=\n", "line 3: '<=' must be followed by one integer"),
        ("1 2 >= 1 3 0\n", "line 3: '>=' must be followed by one integer"),
        ("1 2 < 1\n", "line 3: a bound takes .* not '<'"),
        ("1 2 != 1\n", "line 3: a bound takes .* not '!='"),
        ("1 2 => 1\n", "line 3: a bound takes .* not '=>'"),
        ("1 2 =\n", "line 3: '=' must be followed by one integer"),
        ("g 2 1 2 3 0\n", "line 3: this is a 'g' line"),
        ("b 1 2 0 1 3 0\n", "line 3: this is a 'b' line"),
        ("w 1 0.3\n", "line 3: this is a 'w' line"),
        ("vp 1 2 0\n", "line 3: .*Model Counting Competition"),
        ("+1 x1 +1 x2 >= 1 ;\n", "line 3: this is OPB"),
        ("1 x2 0\n", "line 3: 'x' or 'k' inside a clause"),
        ("1 0x2 0\n", "line 3: '0x2' is not an integer"),
        ("1\n2 3 <= 1\n", "line 4: the line before"),
        ("x 1 2 <= 1\n", "line 3: a constraint takes only one"),
        ("x 1 999999999 0\n", "line 3: 999999999 is above the limit"),
        ("1+2 3 0\n", r"line 3: '1\+2' is not an integer"),
        ("%\nx 2 0\n", "line 4: clauses follow the end mark"),
        ("%\nx 0\n", "line 4: "),
        ("%\n0 0\n<= -1\n", "line 5: "),
        ("", "2 clauses declared, 1 found"),
    ],
)
def test_errors_name_the_line_and_the_cause(lines, cause):
    with pytest.raises(InputError, match=cause):
        read("p cnf 3 2\nx 1 3 0\n" + lines)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("1 2 0\nx 1 3 0\n2 3 <= 1\n", "no 'p cnf' header"),
        ("p cnf 2 3\n1 2 0\nx 1 3 0\n2 3 <= 1\n", "variable 3 occurs"),
        ("p cnf 3 1\n1 2 0\nx 1 3 0\n2 3 <= 1\n", "all are kept"),
        ("p cnf 3 3\n1 2 0\nx 1 3 0\n2 3 <= 1\n0\n", "stray 0"),
        ("p cnf 3 2\n1 2 0\nx 1 3 0\n2 3 <= 1\n0\n", "stray 0"),
        ("p cnf 3 3\n1 2\nx 1 3\n2 3 <= 1\n", "closing zeros are missing"),
        ("p cnf 3 2\n1 2\nx 1 3\n2 3 <= 1\n", "closing zeros are missing"),
        ("p cnf 3 9\n1 2 0\nx 1 3 0\n2 3 <= 1\n", "truncated"),
    ],
)
def test_oddities_are_warned_of(text, warning):
    formula = read(text, relaxed=True)
    assert formula == Formula([[1, 2]], at_most=[([2, 3], 1)], xor=[[1, 3]])
    assert [warning in message for message in formula.warnings] == [True]
    with pytest.raises(InputError, match=warning):
        read(text, strict=True)


@pytest.mark.parametrize("header", ["p cnf+ 3 1\n", "p knf 3 1\n", "c none\n"])
@pytest.mark.parametrize(
    "line",
    [
        "1 2 3 0 >= 2",
        "1 2 3 0 <= 2 0",
        "1 2 0 3 = 1",
        "0 1 2 >= 1",
        "k 2 0 1 2 3 0",
        "k 2 1 0 2 3 0",
        "x 0 1 2 0",
        "k 2 0\n1 2 3 0",
    ],
)
def test_a_misplaced_zero_is_an_error(header, line):
    with pytest.raises(InputError, match=r"line 2: .*(misplaced 0|0 misplaced)"):
        read(f"{header}{line}\n", relaxed=True)


def test_a_bound_that_is_parted_from_its_literals_is_an_error():
    with pytest.raises(InputError, match=r"line 3: .*no literals"):
        read("p cnf+ 3 1\n1 2 3 0\n>= 2\n")
    with pytest.raises(InputError, match=r"line 2: a misplaced 0"):
        read("p cnf+ 3 2\n1 2 3 0 >= 2\n")  # even if that makes the count fit


def test_a_zero_too_many_is_not_an_empty_clause_unless_the_header_counts_it():
    with pytest.raises(InputError, match="line 1: clause 2 is empty"):
        satl0.read(io.StringIO("1 2 0 0\n2 3 0\n"))
    with pytest.raises(InputError, match="line 2: clause 2 is empty"):
        read("p cnf 2 2\n1 2 0 0\n-1 0\n")
    assert read("p cnf 2 3\n1 2 0 0\n-1 0\n", strict=True).clauses == [[1, 2], [], [-1]]


def test_an_e_line_is_named_by_its_header():
    with pytest.raises(InputError, match="line 2: this is an 'e' line"):
        read("p knf 3 1\ne 2 1 2 3 0\n")
    with pytest.raises(InputError, match="line 2: this is QDIMACS"):
        read("p cnf 3 1\ne 1 2 3 0\n")


def test_soft_clauses_without_a_header_are_known_by_the_file_name(tmp_path):
    (tmp_path / "soft.wcnf").write_text("3 1 0\n2 -1 0\n")
    with pytest.raises(InputError, match="WCNF"):
        satl0.read(tmp_path / "soft.wcnf")


@pytest.mark.parametrize("seed", range(10))
def test_an_equals_sign_asks_for_exactly_so_many(seed):
    rng = Random(seed)
    holds = {"=": operator.eq, "==": operator.eq, "<=": operator.le, ">=": operator.ge}
    rows = [(random_row(rng, 4), sign, rng.randint(0, 3)) for sign in rng.sample(list(holds), 2)]
    text = "".join(f"{spelt(row)} {sign} {bound}\n" for row, sign, bound in rows)
    expected = [
        model
        for model in assignments(4)
        if all(holds[sign](sum(x in model for x in row), bound) for row, sign, bound in rows)
    ]
    assert brute_force(read(f"p cnf+ 4 2\n{text}", strict=True)) == expected


def test_both_halves_of_an_equals_line_have_its_line_in_a_core():
    formula = read("p cnf+ 4 4\n1 2 3 4 = 2\n1 2 >= 0\n1 2 3 <= 0\n4 0\n", strict=True)
    assert [each.line for each in satl0.solve(formula, core=True).core] == [2, 4]
    assert satl0.count(read("p cnf+ 4 1\n1 2 3 4 = 2\n")).count == 6


def test_a_clause_across_lines_is_not_split_to_fit_a_header_without_the_xors():
    assert read("p cnf 3 2\n1\n2 0\nx 3 0\n", strict=True) == Formula([[1, 2]], xor=[[3]])


def test_the_mode_changes_plain_lines_only():
    expected = Formula(exactly_one=[[1, 2]], xor=[[2, 3]])
    assert read("p cnf 3 2\n1 2 0\nx 2 3 0\n", mode="1in3") == expected
    assert read("p knf 2 1\n1 2 0\n", mode="cnf") == Formula([[1, 2]])
    with pytest.raises(InputError, match="line 1: the header says knf"):
        read("p knf 2 1\n1 2 0\n", mode="1in3")


def test_folders_are_searched_for_these_formats(tmp_path):
    files = [tmp_path / name for name in ("a.cnf+", "b.cnfp", "c.knf.xz", "d.xnf")]
    for file in files:
        file.touch()
    assert search(tmp_path, pytest.fail) == files
