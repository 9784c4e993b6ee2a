"""Draw a tree of matrices, as in the paper's Figures 1 to 3."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from scipy import sparse

from satl0.base.arrays import Array, Sparse
from satl0.curriculum.tree import Node
from satl0.inspection.style import COLOURS, GREY, WITNESS_TINT, entitle
from satl0.sparse.diagnostics import blocks
from satl0.sparse.signed import fold
from satl0.student.tree import Knowledge

# What one picture can show legibly. Its subtitle and labels say what was left out.
_LEVELS = 4
_NODES_IN_LEVEL = 9
_BLOCKS = 3
_VARIABLES = 96
_COLUMNS = 200
# In inches: a node's matrix, and the space that the node takes.
_WIDTH, _HEIGHT = 1.6, 1.9
_ACROSS, _DOWN = 2.0, 2.55

Tree = Node | Knowledge


def draw_tree(root: Tree, title: str, signed: bool, S: Sparse | None = None) -> Figure:
    """Each node's X, all with the same rows. `signed` puts the y half above the z half."""
    levels = _levels(root)
    ends = [
        n for d, n in root.walk() if d == len(levels) - 1 or (d < len(levels) and not n.children)
    ]
    n = root.X.shape[0] // (1 + signed)
    variables = _variables(root, ends, signed)
    rows = np.concatenate([variables, n + variables]) if signed else variables
    width, height = max(2, len(ends)) * _ACROSS, len(levels) * _DOWN
    figure = Figure((width, height))
    axes = figure.add_axes((0, 0, 1, 1))
    used: set[str] = set()

    def draw(node: Tree, depth: int) -> float:
        top = depth * _DOWN + 0.3
        if node in ends:
            x = width / 2 + (ends.index(node) - (len(ends) - 1) / 2) * _ACROSS
        else:
            below = [draw(child, depth + 1) for child in node.children]
            x = (below[0] + below[-1]) / 2
            for end in below:
                axes.plot([x, end], [top + _HEIGHT, top + _DOWN - 0.22], color=GREY, linewidth=1)
        used.update(_draw_node(axes, node, rows, (x - _WIDTH / 2, top), signed, S))
        if node in ends and node.children:
            hidden = f"{len(list(node.walk())) - 1:,} more nodes below"
            axes.text(x, top + _HEIGHT + 0.16, hidden, ha="center", size=8, color=GREY)
        return x

    draw(root, 0)
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    what = "variables" if signed else "rows"
    entitle(axes, title, f"X at each node, on {len(variables):,} of the {n:,} {what}")
    keys = [Patch(color=colour, label=name) for name, colour in COLOURS.items() if name in used]
    axes.legend(handles=keys, loc="center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False)
    return figure


def witness_columns(X: Sparse, S: Sparse) -> Array:
    """Which columns of X are sums of the witness's pieces, which are the disjoint columns of S."""
    X, S = X.astype(float), S.astype(float)
    overlap, sizes = sparse.coo_array(S.T @ X), S.multiply(S).sum(axis=0)
    whole = np.isclose(overlap.data, sizes[overlap.row])
    covered = np.bincount(overlap.col, overlap.data * whole, X.shape[1])
    return (covered > 0) & np.isclose(covered, X.multiply(X).sum(axis=0))


def _levels(root: Tree) -> list[list[Tree]]:
    levels = [[root]]
    while len(levels) < _LEVELS:
        below: list[Tree] = [child for node in levels[-1] for child in node.children]
        if not 0 < len(below) <= _NODES_IN_LEVEL:
            break
        levels.append(below)
    return levels


def _variables(root: Tree, ends: Sequence[Tree], signed: bool) -> Array:
    """The variables to show: the root's first blocks, and in each some from every bottom node."""

    def support(X: Sparse) -> Sparse:
        return sparse.csc_array(fold(abs(X)) if signed else abs(X))

    X = support(root.X)
    owner = np.full(X.shape[0], len(ends))
    for i, node in reversed(list(enumerate(ends))):
        owner[support(node.X).indices] = i
    in_blocks = [np.unique(X[:, K].indices) for K in list(blocks(X))[:_BLOCKS]]
    in_blocks = in_blocks or [np.arange(X.shape[0])]  # a student that learnt nothing at the root
    groups = [J[owner[J] == i] for J in in_blocks for i in np.unique(owner[J])]
    return np.concatenate([J[: max(1, _VARIABLES // len(groups))] for J in groups])


def _draw_node(
    axes: Axes, node: Tree, rows: Array, corner: tuple[float, float], signed: bool, S: Sparse | None
) -> set[str]:
    """Returns the names of the colours that it used."""
    part, (left, top) = sparse.csc_array(node.X[rows]), corner
    pattern = sparse.csc_array(fold(abs(part)) if signed else part)
    in_blocks = sorted(blocks(pattern), key=lambda K: pattern[:, K].indices.min())
    columns = [k for K in in_blocks for k in K[: _COLUMNS // len(in_blocks)]]
    entries = part[:, columns].toarray()
    masks = {"positive": entries > 0, "negative": entries < 0}
    image = np.ones((*entries.shape, 3))
    if S is not None:
        marked = witness_columns(node.X[:, columns], S)
        masks["witness's column"] = (entries != 0) & marked
        image[:, marked] = to_rgb(WITNESS_TINT)
    for name, mask in masks.items():
        image[mask] = to_rgb(COLOURS[name])
    if columns:
        extent = (left, left + _WIDTH, top + _HEIGHT, top)
        axes.imshow(image, extent=extent, aspect="auto", interpolation="nearest")
    line: dict[str, Any] = {"color": GREY, "linewidth": 0.7}
    axes.add_patch(Rectangle(corner, _WIDTH, _HEIGHT, fill=False, **line))
    if signed:
        axes.plot([left, left + _WIDTH], [top + _HEIGHT / 2] * 2, **line)
        for half, place in (("y", 0.25), ("z", 0.75)):
            axes.text(left - 0.1, top + place * _HEIGHT, half, ha="center", va="center", size=9)
    label = f"{len(columns):,} of {node.X.shape[1]:,} columns"
    axes.text(left + _WIDTH / 2, top - 0.06, label, ha="center", size=8)
    return {name for name, mask in masks.items() if mask.any()}
