"""Queens and Langford pairs as exact cover. Neither is random: see `shuffled`."""

from dataclasses import replace
from itertools import product

from numpy.random import Generator

from satl0.formats.dlx_items import ItemLine
from satl0.formats.write_dlx import DlxText


def queens(size: int) -> DlxText:
    """Each row and column holds one queen, and each diagonal at most one."""
    # Searches break ties by the order of the items, and a central queen rules out the most.
    from_the_centre = sorted(range(size), key=lambda line: abs(2 * line - (size - 1)))
    diagonals = range(2 * size - 1)
    return DlxText(
        ItemLine(
            [f"{axis}{line}" for line in from_the_centre for axis in "rc"],
            [f"{slope}{diagonal}" for diagonal in diagonals for slope in "ab"],
        ),
        [
            f"r{row} c{column} a{row + column} b{size - 1 - row + column}"
            for row, column in product(range(size), repeat=2)
        ],
    )


def has_queens(size: int) -> bool:
    return size not in (2, 3)


def langford(size: int) -> DlxText:
    """Each number k from 1 to `size` takes two slots of a row, with k slots between them."""
    numbers, slots = range(1, size + 1), range(1, 2 * size + 1)
    return DlxText(
        ItemLine([f"n{number}" for number in numbers] + [f"s{slot}" for slot in slots]),
        [
            f"n{number} s{slot} s{slot + number + 1}"
            for number, slot in product(numbers, slots)
            if slot + number + 1 in slots
        ],
    )


def has_langford(size: int) -> bool:
    return size % 4 in (0, 3)


def shuffled(puzzle: DlxText, rng: Generator) -> DlxText:
    """The same puzzle with its options in another order, which a search's luck depends on."""
    order = rng.permutation(len(puzzle.options)).tolist()
    return replace(puzzle, options=[puzzle.options[place] for place in order])
