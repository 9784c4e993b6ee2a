"""Well-known covers with multiplicities, as the text of DLX files."""

from itertools import combinations, product


def dlx(items: list[str], options: list[list[str]]) -> str:
    return "".join(" ".join(line) + "\n" for line in (items, *options))


def line_sums(size: int, ones: int) -> str:
    """Square 0/1 matrices with so many ones in each row and column."""
    lines = range(size)
    items = [f"{ones}|{axis}{line}" for axis in "rc" for line in lines]
    return dlx(items, [[f"r{row}", f"c{column}"] for row, column in product(lines, repeat=2)])


def dominating_queens(size: int, queens: int) -> str:
    """So many queens that occupy or attack every square."""
    squares = list(product(range(size), repeat=2))
    options = [
        ["queen", *(f"{r},{c}" for r, c in squares if _in_line(row - r, column - c))]
        for row, column in squares
    ]
    return dlx([*(f"1:{queens}|{r},{c}" for r, c in squares), f"{queens}|queen"], options)


def _in_line(rows_apart: int, columns_apart: int) -> bool:
    return rows_apart * columns_apart == 0 or abs(rows_apart) == abs(columns_apart)


def double_queens(size: int) -> str:
    """Two queens in each row and column, and at most two on each diagonal."""
    items = [f"2|{axis}{line}" for line in range(size) for axis in "rc"]
    items += [f"0:2|{slope}{line}" for line in range(2 * size - 1) for slope in "ab"]
    squares = product(range(size), repeat=2)
    return dlx(items, [[f"r{r}", f"c{c}", f"a{r + c}", f"b{size - 1 - r + c}"] for r, c in squares])


def triple_systems(points: int, times: int) -> str:
    """Sets of triples in which each pair of points occurs so many times."""
    triples = combinations(range(points), 3)
    options = [[f"{a},{b}" for a, b in combinations(triple, 2)] for triple in triples]
    return dlx([f"{times}|{a},{b}" for a, b in combinations(range(points), 2)], options)


def partridge(largest: int) -> str:
    """A square filled with k squares of side k, for each k. There is none below a largest of 8."""
    side, sizes = largest * (largest + 1) // 2, range(1, largest + 1)
    options = [
        [f"#{k}", *(f"{top + r},{left + c}" for r, c in product(range(k), repeat=2))]
        for k in sizes
        for top, left in product(range(side - k + 1), repeat=2)
    ]
    cells = [f"{r},{c}" for r, c in product(range(side), repeat=2)]
    return dlx([*(f"{k}|#{k}" for k in sizes), *cells], options)


def tetrominoes(height: int, width: int, least: int, most: int) -> str:
    """Tilings of a box in which each of the five tetrominoes occurs so many times."""
    pictures = {"I": "####", "L": "### #..", "O": "## ##", "S": "##. .##", "T": "### .#."}
    options = []
    for piece, picture in pictures.items():
        rows, shapes = tuple(map(tuple, picture.split())), set()
        for _ in range(4):
            rows = tuple(zip(*reversed(rows), strict=True))
            shapes |= {rows, rows[::-1]}
        for rows in sorted(shapes):
            cells = [(r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x == "#"]
            corners = product(range(height - len(rows) + 1), range(width - len(rows[0]) + 1))
            options += [[piece, *(f"{y + r},{x + c}" for r, c in cells)] for y, x in corners]
    cells = [f"{r},{c}" for r, c in product(range(height), range(width))]
    return dlx([*cells, *(f"{least}:{most}|{piece}" for piece in pictures)], options)


PROBLEMS = {
    "line-sums-7": lambda: line_sums(7, 2),
    "dominating-queens-9": lambda: dominating_queens(9, 5),
    "double-queens-8": lambda: double_queens(8),
    "triple-systems-9": lambda: triple_systems(9, 2),
    "partridge-6": lambda: partridge(6),
    "tetrominoes-6x8": lambda: tetrominoes(6, 8, 2, 3),
}
