from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

from satl0 import InputError
from satl0.formula.blocks import Kind
from satl0.formula.covering import cover_formula
from tests.helpers import assignments, satisfies

MATRIX = [[1, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 1]]


def covers_of(formula):
    models = (model for model in assignments(formula.variables) if satisfies(formula, model))
    return sorted(formula.names.chosen(model) for model in models)


def is_cover(options, primary, secondary):
    entries = [entry for option in options for entry in option]
    for item in secondary:
        colours = [entry[1] for entry in entries if entry in ((item, "red"), (item, "blue"))]
        plain = entries.count(item)
        if plain + len(set(colours)) > 1:
            return False
    each_has_primary = all(set(option) & set(primary) for option in options)
    return each_has_primary and all(entries.count(item) == 1 for item in primary)


@pytest.mark.parametrize("seed", range(40))
def test_the_models_are_the_covers(seed):
    rng = np.random.default_rng(seed)
    primary, secondary = ["a", "b", "c"], ["x", "y"]
    options = []
    for _ in range(8):
        items = rng.choice(primary + secondary, rng.integers(1, 4), replace=False).tolist()
        colours = rng.choice(["", "red", "red", "blue"], len(items)).tolist()
        pairs = zip(items, colours, strict=True)
        options.append([pair if pair[1] and pair[0] in secondary else pair[0] for pair in pairs])
    subsets = (list(subset) for size in range(4) for subset in combinations(range(8), size))
    expected = [s for s in subsets if is_cover([options[i] for i in s], primary, secondary)]
    assert covers_of(cover_formula(options, primary, secondary)) == sorted(expected)


def test_a_dict_answers_by_its_keys_and_both_spellings_of_a_colour_agree():
    options = {"A": ["p", "x:red"], "B": {"q", ("x", "red")}, "C": ("q", ("x", "blue"))}
    formula = cover_formula(options, secondary=["x"])
    assert covers_of(formula) == [["A", "B"]]
    assert formula.names.items[Kind.EXACTLY_ONE] == ("p", "q")
    assert formula.names.items[Kind.COLOURED] == ("x",)


def test_pairs_and_names_with_colons_are_items_unless_they_start_with_a_secondary_one():
    formula = cover_formula([[0, (0, 1), "9:30"], [1, (0, 1)], [1, ("x", 1)]], secondary=[("x", 1)])
    assert formula.names.items[Kind.EXACTLY_ONE] == (0, (0, 1), "9:30", 1)
    assert covers_of(formula) == [[0, 2]]


@pytest.mark.parametrize(
    ("options", "secondary", "cover"),
    [
        ([["P", (5, 1), (6, 1)], ["P", (6, 1), (7, 1)], [7, (5, 1)]], [7], [1, 2]),
        ([["P", (5, 1)], ["P", (5, 1), (7, 1)]], [7], [1]),  # the piece 7 fits nowhere
        ([[0, (0, 0)], [1, (1, 0)]], [0, 1], [0, 1]),  # every cell starts with a piece
        ([["a", ("b", 1)], ["P", ("a", 1)]], ["a"], [0, 1]),  # ranks and files
        ([["u", ("u", "v")], ["v", ("v", "u")]], ["u", "v"], [0, 1]),  # edges
        ([["9", "8:30"], ["P", "9:30"]], ["9"], [0, 1]),
    ],
)
def test_a_cell_that_starts_with_a_piece_is_never_taken_for_a_colour(options, secondary, cover):
    with pytest.raises(InputError, match=r"is ambiguous.* list the `primary` items"):
        cover_formula(options, secondary=secondary)
    primary = {entry for option in options for entry in option} - set(secondary)
    assert covers_of(cover_formula(options, primary, secondary)) == [cover]


@pytest.mark.parametrize(
    ("first", "second", "item", "colour"),
    [
        ("a", "b", 7, 1),
        ((0, 0), (0, 1), "x", 1),
        (("row", 0), ("row", 1), "x", 1),
        ((0, 0), (0, 1), 7, "red"),
        ("a", "b", (0, 0), "C"),
    ],
)
def test_a_plain_colour_needs_no_list_of_primary_items(first, second, item, colour):
    options = [[first, (item, colour)], [second, (item, colour)], [second, (item, colour * 2)]]
    assert covers_of(cover_formula(options, secondary=[item])) == [[0, 1]]


def test_truth_values_are_a_matrix_however_few():
    assert covers_of(cover_formula([[True, False], [False, True]])) == [[0, 1]]
    assert covers_of(cover_formula([[False, True]])) == []
    assert covers_of(cover_formula([[True, False], [False, True]], [0, 1])) == [[0, 1]]
    assert covers_of(cover_formula([[True, False], [False, True]], [True, False])) == [[0], [1]]


def test_each_option_of_a_generator_is_read_as_it_arrives():
    def refilled(option):
        for item in "ab":
            option[:] = [item]
            yield option

    assert covers_of(cover_formula(refilled([]))) == [[0, 1]]
    assert covers_of(cover_formula((left + k for k in (0, 1)) for left in (0, 2))) == [[0, 1]]


def test_tuples_of_a_piece_and_a_cell_are_options():
    assert covers_of(cover_formula([("P", (0, 0)), ("P", (0, 1)), ("Q", (0, 1))])) == [[0, 2]]


def test_the_labels_of_a_data_frame_are_not_taken_for_column_numbers():
    frame = pytest.importorskip("pandas").DataFrame(MATRIX, columns=[2, 1, 0])
    with pytest.raises(InputError, match="not its labels"):
        cover_formula(frame, secondary=[2])


@pytest.mark.parametrize(
    "shape", [list, iter, np.array, np.bool_, np.float64, sparse.csc_array, sparse.coo_matrix]
)
def test_every_shape_of_a_matrix_gives_the_same_formula(shape):
    assert cover_formula(shape(MATRIX)) == cover_formula([[0, 1], [2], [0], [1, 2]])


def test_the_columns_of_a_matrix_are_its_items():
    assert covers_of(cover_formula(np.array([[1, 0, 0], [0, 1, 0]]))) == []
    assert covers_of(cover_formula(np.array([[1, 0, 0], [0, 1, 0]]), secondary=[2])) == [[0, 1]]


def test_a_stored_zero_of_a_sparse_matrix_covers_nothing():
    matrix = sparse.csr_array(([1, 0, 1], [0, 1, 1], [0, 2, 3]))
    assert covers_of(cover_formula(matrix)) == [[0, 1]]


def test_lists_that_repeat_no_number_are_items():
    assert covers_of(cover_formula([[0], [1]])) == [[0, 1]]
    assert covers_of(cover_formula([[0, 1], [1, 0]], primary=[0, 1])) == [[0], [1]]


def test_nothing_to_cover_has_the_empty_cover():
    assert covers_of(cover_formula([])) == [[]]


def test_what_can_take_no_part_is_named():
    formula = cover_formula({"A": ["a"], "B": ["x"]}, ["a", "b"], ["x"])
    assert formula.warnings == (
        "the items: no option has the primary item 'b', so no cover exists",
        "option 'B': an option without a primary item is never chosen",
    )


@pytest.mark.parametrize(
    ("options", "items", "message"),
    [
        ([["a"], ["b"]], {"primary": ["a"]}, "option 1: 'b' is not among"),
        ({"A": ["a", "b", "a"]}, {}, "option 'A': the item 'a' occurs twice"),
        ([["a", "x:1", "x:2"]], {"secondary": ["x"]}, "'x' occurs twice"),
        ([["a"], []], {}, "option 1: it is empty"),
        (np.array([[1], [0]]), {}, "option 1: it is empty"),
        ([[("a", 1)]], {"primary": ["a"]}, "colour to the primary item 'a'"),
        ([["a"], ["a:red"]], {}, "colour to the primary item 'a'"),
        ([["a"]], {"primary": ["a"], "secondary": ["a"]}, "listed twice"),
        ([["a"]], {"secondary": "xy"}, "secondary must be a list"),
        (["a b"], {}, "option 0 must be a list"),
        ([[["a"]]], {}, "hashable"),
        ([((["a"],), ("b",)), ("c", ("d",))], {}, "hashable"),
        ("f.dlx", {}, "not a path"),
        (7, {}, "must be lists"),
        ({"A": ("a", "b")}.items(), {}, "pass a dict"),
        ([("A", ("a", "b")), ("B", ("a",))], {}, "pass a dict"),
        (list(enumerate([{"a"}, {"b"}])), {}, "pass a dict"),
        (np.array([[1, 2]]), {}, "only 0 and 1"),
        (np.array([1, 0]), {}, "two dimensions"),
        (MATRIX, {"secondary": [3]}, "column numbers, 0 to 2"),
        ([[0, 1], [1, 0]], {}, "could be a matrix or"),
        ([[1, 0], [1, 0]], {}, "could be a matrix or"),
        (MATRIX, {"secondary": [False, True]}, "False is none of them"),
        ([["a", ("x", 1)], ["b", ("x", 1)]], {"secondary": ("x", 1)}, "one item or several"),
        ([["a", "7:red"]], {"secondary": [7]}, "'7:red' is ambiguous"),
        ([["a", "x:1"], ["b", ("x", 1)]], {"secondary": ["x"]}, "the same colour"),
    ],
)
def test_a_slip_is_refused_by_name(options, items, message):
    with pytest.raises(InputError, match=message):
        cover_formula(options, **items)
