"""Draw the tiling of docs/exact-cover.md, from that page's own example."""

import re
from pathlib import Path
from typing import Any

from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

DOCS = Path(__file__).resolve().parent.parent / "docs"
INCHES_PER_CELL = 0.35
MARGIN = 0.1  # in cells: room for the outer border


def tiling() -> dict[tuple[int, int], str]:
    """The piece on each cell."""
    page = (DOCS / "exact-cover.md").read_text(encoding="utf-8")
    names: dict[str, Any] = {}
    for example in re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        exec(example, names)
        if "piece_at" in names:
            return dict(names["piece_at"])
    raise SystemExit("no example of the page defines piece_at")


def draw(piece_at: dict[tuple[int, int], str]) -> Figure:
    height, width = (last + 1 for last in max(piece_at))
    figure = Figure(figsize=(width * INCHES_PER_CELL, height * INCHES_PER_CELL))
    axes = figure.add_axes((0, 0, 1, 1), aspect="equal")
    axes.set(xlim=(-MARGIN, width + MARGIN), ylim=(height + MARGIN, -MARGIN))
    axes.set_axis_off()
    pieces = sorted(set(piece_at.values()))
    for (row, column), piece in piece_at.items():
        colour = colormaps["Set3"](pieces.index(piece))
        axes.add_patch(Rectangle((column, row), 1, 1, color=colour))
        axes.text(column + 0.5, row + 0.5, piece, ha="center", va="center", color="0.3")
        for step, edge in ((-1, 0), (1, 1)):
            if piece_at.get((row + step, column)) != piece:
                axes.plot([column, column + 1], [row + edge] * 2, color="0.2")
            if piece_at.get((row, column + step)) != piece:
                axes.plot([column + edge] * 2, [row, row + 1], color="0.2")
    return figure


if __name__ == "__main__":
    draw(tiling()).savefig(DOCS / "images" / "pentominoes.png", dpi=100)
