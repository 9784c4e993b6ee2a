"""The options of an exact-cover problem, from the shapes that Python programs hold them in."""

from collections.abc import Callable, Collection, Hashable, ItemsView, Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np

from satl0.base.errors import InputError
from satl0.formula.rows import Rows

Options = list[list[Hashable]]

_NAMED_OPTIONS = "expected options, not pairs of a name and an option: pass a dict"


def option_lists(
    options: Any, place: Callable[[int], str], primary: list[Hashable] | None
) -> tuple[Options, int | None]:
    """Each option's entries, and the number of columns if they came as a matrix."""
    if hasattr(options, "tocsr") or hasattr(options, "__array__"):
        return _matrix_rows(options)
    if isinstance(options, str) or hasattr(options, "__fspath__"):
        raise InputError("expected options, not a path: call satl0.read(path), then satl0.models")
    if hasattr(options, "blocks"):
        raise InputError("expected options, not a formula: call satl0.models on a formula")
    if isinstance(options, ItemsView | enumerate):  # each name would pass for an item
        raise InputError(_NAMED_OPTIONS)
    if not isinstance(options, Iterable):
        raise InputError("the options must be lists of items, a dict of them, or a 0/1 matrix")
    given = options.values() if isinstance(options, Mapping) else options
    # Each is read as it arrives: a generator may fill one list again and again, or yield generators
    # whose variables change when it goes on. Only a tuple can't change.
    values: list[Any] = [
        option if type(option) is tuple else as_items(option, place(index))
        for index, option in enumerate(given)
    ]
    if primary is None and not isinstance(options, Mapping) and _may_be_named_options(values):
        raise InputError(f"{_NAMED_OPTIONS}; if each pair is two items, make it a list")
    lists = [
        as_items(option, place(index)) if type(option) is tuple else option
        for index, option in enumerate(values)
    ]
    return _matrix_rows(lists) if _is_matrix(lists, primary) else (lists, None)


def as_items(values: Any, what: str) -> list[Hashable]:
    """`what` names the collection in errors."""
    if isinstance(values, np.ndarray):
        values = values.tolist()
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        kind = type(values).__name__
        raise InputError(f"{what} must be a list of items, such as ['a', 'b'], not {kind}")
    items = list(values)
    try:
        hash(tuple(items))
    except TypeError as error:
        raise InputError(f"{what}: items must be hashable, as tuples are ({error})") from None
    return items


def _may_be_named_options(values: list[Any]) -> bool:
    """Like `list(d.items())`. As options, each would be the only one with its first item."""
    names = [
        value[0]
        for value in values
        if type(value) is tuple and len(value) == 2
        if isinstance(value[1], Collection) and not isinstance(value[1], str | bytes)
    ]
    return len(set(as_items(names, "the options"))) == len(values) > 1


def _is_matrix(lists: Options, primary: list[Hashable] | None) -> bool:
    """Whether these are rows of 0 and 1 that can't be options on the items 0 and 1."""
    if len(set(map(len, lists))) != 1 or not {0, 1}.issuperset(chain.from_iterable(lists)):
        return False
    if any(len(set(row)) < len(row) for row in lists):
        return True
    if all(map(is_bool, chain.from_iterable(lists))):
        return len(lists[0]) > 0 and not any(map(is_bool, primary or ()))
    if primary is None and [1, 0] in lists:  # as items, one would write them in order
        raise InputError(
            "these options could be a matrix or lists of the items 0 and 1; "
            "pass numpy.array(options) for a matrix, or else primary=[0, 1]"
        )
    return False


def is_bool(value: object) -> bool:
    return isinstance(value, bool | np.bool_)


def _matrix_rows(matrix: Any) -> tuple[Options, int]:
    is_sparse = hasattr(matrix, "tocsr")
    if not is_sparse:
        matrix = np.asarray(matrix)
    if len(matrix.shape) != 2:
        raise InputError(f"a matrix of options needs two dimensions, not {len(matrix.shape)}")
    if is_sparse:
        matrix = matrix.tocsr(copy=True)
        matrix.sum_duplicates()
    if not np.isin(matrix.data if is_sparse else matrix, (0, 1)).all():
        raise InputError(
            "a matrix of options must hold only 0 and 1; if its rows list items, pass .tolist()"
        )
    row, column = matrix.nonzero()
    height, width = matrix.shape
    rows = Rows.from_widths(column, np.bincount(row, minlength=height))
    return [[*columns] for columns in rows], width
