import io
from types import MappingProxyType

import numpy as np
import pytest
from pysat.formula import CNF, WCNF, CNFPlus

from satl0 import Formula, InputError, check, count, read, solve

ENTRIES = {
    "model": lambda values: check([[1], [2]], values),
    "clauses": lambda values: Formula([values]),
    "exactly_one": lambda values: Formula(exactly_one=[values]),
    "assume": lambda values: Formula([[1, 2]]).assuming(values),
}


@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({1: False, 2: False}, "dict"),
        (MappingProxyType({}), "mapping"),
        ([True, 2], "bools"),
        ([np.True_, 2], "bools"),
        (np.array([True, True]), "bools"),
        ("", "string"),
        (b"\1\2", "bytes"),
        (-1, "bare integer"),
        ([1.0, 2.0], "float"),
    ],
)
def test_what_is_no_list_of_literals_is_named(entry, values, cause):
    with pytest.raises(InputError, match=f"{entry}.*{cause}"):
        ENTRIES[entry](values)


@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.parametrize("kind", [tuple, set, iter, np.array, lambda v: map(np.int8, v)])
def test_any_collection_of_integers_serves(entry, kind):
    assert ENTRIES[entry](kind([1, 2])) == ENTRIES[entry]([1, 2])


@pytest.mark.parametrize("model", [[1, -2], [1, 2, 0], [1, 2, 10**30]])
def test_a_wrong_model_of_integers_is_false(model):
    assert check([[1], [2]], model) is False


def test_a_dict_is_no_list_of_rows():
    with pytest.raises(InputError, match="dict"):
        Formula({(1, 2): False})


def test_a_pysat_formula_keeps_its_unused_variables():
    cnf = CNF(from_clauses=[[1, 2]])
    cnf.nv = 4
    assert Formula(cnf).variables == Formula(exactly_one=cnf).variables == 4


def test_pysat_constraints_are_never_dropped():
    cardinality, weighted = CNFPlus(), WCNF()
    cardinality.append([[1, 2, 3], 1], is_atmost=True)
    weighted.append([1], weight=2)
    cardinality.append([1, -4])
    assert Formula(cardinality) == Formula([[1, -4]], at_most=[([1, 2, 3], 1)])
    for arguments in ({"clauses": weighted}, {"exactly_one": cardinality}, {"xor": cardinality}):
        with pytest.raises(InputError, match="not supported"):
            Formula(**arguments)


@pytest.mark.parametrize("variables", ["3", None, 2.5, True, [3]])
def test_the_count_of_variables_is_an_integer(variables):
    with pytest.raises(InputError, match="must be an integer"):
        Formula(variables=variables)


@pytest.mark.parametrize("values", [[1, 0, 1], [1, 1, 1], np.array([1, -1, 1]), (0, 0, 0)])
def test_a_value_for_each_variable_is_no_model(values):
    with pytest.raises(InputError, match="not a value for each variable"):
        check([[1, 2, 3]], values)


@pytest.mark.parametrize("pair", [([1, 2], [True, True]), ({9, 1}, [1, 2]), ([1, 2], {9, 1})])
def test_colours_are_integers_in_the_order_of_their_literals(pair):
    with pytest.raises(InputError, match="coloured must hold"):
        Formula(coloured=[pair])


def test_shown_variables_from_a_generator_serve_every_count():
    formula = Formula([[1, 2, 3]], shown=iter([1, 2]))
    assert count(formula).count == count(formula).count == 4


@pytest.mark.parametrize(
    "option",
    [
        {"models": True},
        {"time": True},
        {"jobs": True},
        {"no_confirm": "false"},
        {"core": [1]},
        {"proof": True},
        {"save_student": 1},
    ],
)
def test_an_option_of_the_wrong_type_is_not_read_as_a_number_or_a_truth_value(option):
    with pytest.raises(InputError, match=next(iter(option))):
        solve([[1]], **option)


@pytest.mark.parametrize("flag", ["strict", "relaxed"])
def test_text_is_no_truth_value_for_the_reader(flag):
    with pytest.raises(InputError, match=f"{flag} must be True or False"):
        read(io.StringIO("p cnf 1 1\n1 0\n"), **{flag: "False"})
