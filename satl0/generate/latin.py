"""Latin squares with holes (quasigroups with holes, QWH), as exact cover."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.formats.dlx_items import ItemLine
from satl0.formats.write_dlx import DlxText

_DRAWS_AT_ONCE = 4096  # NumPy is slow at drawing random numbers one at a time
_COINS = 8  # a draw below this gives three random bits, for a step's row, column and symbol
_FEWEST_MOVES = 100  # one move for each cell would not shuffle a small square enough


def latin(rng: Generator, size: int, holes: float, balanced: bool) -> DlxText:
    """An option puts a symbol into a hole, if the hole's row and column both lack it.

    `holes` is a share of the cells. With `balanced`, all rows and columns have equally many,
    give or take one. Rows, columns and symbols are numbered from 1.
    """
    square = random_square(size, rng)
    is_hole = _holes(size, max(1, round(holes * size**2)), balanced, rng)
    rows, columns = np.nonzero(is_hole)
    row_lacks, column_lacks = np.zeros((2, size, size), bool)
    row_lacks[rows, square[is_hole]] = column_lacks[columns, square[is_hole]] = True
    fits = is_hole[:, :, None] & row_lacks[:, None] & column_lacks[None]

    def places(mask: Array) -> list[list[int]]:
        return (np.argwhere(mask) + 1).tolist()

    primary = [f"r{row}c{column}" for row, column in places(is_hole)]
    primary += [f"r{row}={symbol}" for row, symbol in places(row_lacks)]
    primary += [f"c{column}={symbol}" for column, symbol in places(column_lacks)]
    options = [
        f"r{row}c{column} r{row}={symbol} c{column}={symbol}"
        for row, column, symbol in places(fits)
    ]
    cells = np.where(is_hole, ".", (square + 1).astype(str)).tolist()
    picture = [" ".join(cell.rjust(len(str(size))) for cell in row) for row in cells]
    return DlxText(ItemLine(primary), options, picture)


def _holes(size: int, count: int, balanced: bool, rng: Generator) -> Array:
    """Balanced holes lie where another square has its lowest symbols."""
    keys = rng.random((size, size))
    if balanced:
        keys += random_square(size, rng)
    is_hole = np.zeros(size**2, bool)
    is_hole[np.argsort(keys, axis=None)[:count]] = True
    return is_hole.reshape(size, size)


def random_square(size: int, rng: Generator) -> Array:
    """A nearly uniform Latin square of the symbols 0 to size - 1, by Jacobson and Matthews' walk.

    Permuting the rows, columns and symbols of one square would keep its structure. The walk
    makes a move for each cell, and a move takes about `size` steps that change four cells each.
    """
    rows, columns, symbols = (rng.permutation(size) for _ in range(3))
    start = symbols[(rows[:, None] + columns) % size]
    if size == 1:
        return start
    walk = _Walk(start, _draws(_COINS, rng))
    moves = max(size**2, _FEWEST_MOVES)
    for row, column, shift in rng.integers((0, 0, 1), size, (moves, 3)).tolist():
        walk.move(row, column, (walk.symbol_at[row][column] + shift) % size)
    return np.array(walk.symbol_at)


def _draws(below: int, rng: Generator) -> Iterator[int]:
    while True:
        yield from rng.integers(below, size=_DRAWS_AT_ONCE).tolist()


class _Walk:
    """A square as triples of row, column and symbol, of which any two give the third."""

    def __init__(self, square: Array, coins: Iterator[int]) -> None:
        self.symbol_at: list[list[int]] = square.tolist()  # by row and column
        self._column_of: list[list[int]] = square.argsort(axis=1).tolist()  # by row and symbol
        self._row_of: list[list[int]] = square.T.argsort(axis=1).tolist()  # by column and symbol
        self._coins = coins

    def move(self, row: int, column: int, symbol: int) -> None:
        """Put another symbol into a cell, and step on until the square is Latin again.

        A step swaps two symbols in the four corners of a rectangle. If the far corner doesn't hold
        the symbol that the swap takes out of it, the square is "improper": that cell has two
        symbols, and a third one -1 times. The next step then starts from that cell.
        """
        symbol_at, column_of, row_of = self.symbol_at, self._column_of, self._row_of
        # Of each pair, the first stays with the near corner, and the second goes to the far one.
        symbols = symbol, symbol_at[row][column]
        columns = column, column_of[row][symbol]
        rows = row, row_of[column][symbol]
        while True:
            symbol_at[row][column], far_symbol = symbols
            column_of[row][symbol], far_column = columns
            row_of[column][symbol], far_row = rows
            symbol_at[row][far_column] = symbol_at[far_row][column] = far_symbol
            column_of[row][far_symbol] = column_of[far_row][symbol] = far_column
            row_of[column][far_symbol] = row_of[far_column][symbol] = far_row

            symbols = symbol, symbol_at[far_row][far_column]
            columns = column, column_of[far_row][far_symbol]
            rows = row, row_of[far_column][far_symbol]
            if symbols[1] == far_symbol:
                symbol_at[far_row][far_column] = symbol
                column_of[far_row][far_symbol] = column
                row_of[far_column][far_symbol] = row
                return
            coins = next(self._coins)
            symbols = symbols[::-1] if coins & 1 else symbols
            columns = columns[::-1] if coins & 2 else columns
            rows = rows[::-1] if coins & 4 else rows
            row, column, symbol = far_row, far_column, far_symbol
