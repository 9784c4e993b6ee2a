"""The pictures of `satl0 inspect`: a system, or a tree of matrices as in Figures 1 to 3."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from scipy import sparse

from satl0.base.arrays import Array, Sparse
from satl0.base.errors import InputError
from satl0.base.files import COMPRESSED_SUFFIXES, FilePath, whole_file
from satl0.curriculum.tree import Curriculum, Node
from satl0.learning.student import FamilyStudent
from satl0.reduction.system import System
from satl0.sparse.diagnostics import blocks
from satl0.sparse.signed import clause_blocks, fold
from satl0.student.tree import Knowledge, TreeStudent

_FORMATS = ("png", "pdf", "svg", "eps", "jpg", "jpeg", "tif", "tiff", "webp")
_COLOURS = {"positive": "#2b5d8a", "negative": "#7cc4b8", "witness's column": "#e4572e"}
_GREY, _TINT = "#8a9099", "#fde6dc"
# What one picture can show legibly. Its subtitle and labels say what was left out.
_LEVELS, _NODES_IN_LEVEL, _BLOCKS, _VARIABLES, _COLUMNS, _CELLS = 4, 9, 3, 96, 200, 450
# In inches: a node's matrix, and the space that the node takes.
_WIDTH, _HEIGHT, _ACROSS, _DOWN = 1.6, 1.9, 2.0, 2.55

Tree = Node | Knowledge


def picture_format(path: FilePath) -> str:
    name = Path(path)
    if name.suffix.lower() in COMPRESSED_SUFFIXES:
        name = name.with_suffix("")
    suffix = name.suffix[1:].lower() or "png"
    if suffix not in _FORMATS:
        raise InputError(f"cannot draw a .{suffix} file; use one of {', '.join(_FORMATS)}")
    return suffix


def save(figure: Figure, path: FilePath) -> None:
    picture = BytesIO()  # some formats seek, which a stream or a compressed file can't
    figure.savefig(picture, format=picture_format(path), dpi=130, bbox_inches="tight")
    with whole_file(path) as file:
        file.write(picture.getbuffer())


def draw_instance(system: System, title: str) -> Figure:
    """Where A has non-zeros. In a large A, a cell stands for several rows and columns."""
    A = sparse.coo_array(system.A)
    (m, width), n = A.shape, len(system.variables)
    cells = min(m, _CELLS), min(width, _CELLS)
    filled = np.histogram2d(A.row + 0.5, A.col + 0.5, cells, ((0, m), (0, width)))[0] > 0
    figure = Figure((7, 6))
    axes = figure.add_subplot()
    image = np.where(filled[..., None], to_rgb(_COLOURS["positive"]), 1.0)
    axes.imshow(image, extent=(0, width, m, 0), aspect="auto", interpolation="nearest")
    axes.axhline(m - n, color=_GREY, linewidth=0.6)
    axes.axvline(n, color=_GREY, linewidth=0.6)
    axes.set_xticks([n / 2, 3 * n / 2], ["y", "z"])
    axes.set_yticks([(m - n) / 2, m - n / 2], ["[C  D]", "[I  I]"])
    axes.tick_params(length=0)
    _entitle(axes, title, f"A: {m:,} x {width:,}, {A.nnz:,} non-zeros")
    return figure


def draw_curriculum(curriculum: Curriculum, title: str) -> Figure:
    signed = clause_blocks(curriculum.A) is not None
    title = f"{title}: Curriculum {curriculum.kind}"
    return draw_tree(curriculum.root, title, signed, curriculum.S)


def draw_student(student: TreeStudent, title: str) -> Figure:
    # A student doesn't store A, but in a signed system no column has both y[j] and z[j].
    n, odd = divmod(student.X.shape[0], 2)
    signed = not odd and not student.X[:n].multiply(student.X[n:]).count_nonzero()
    return draw_tree(student.root, f"{title}: what the student learnt", signed)


def draw_family(student: FamilyStudent, title: str) -> Figure:
    """The patterns of the largest blocks, one block to a panel, the commonest pattern on top."""
    X = student.patterns
    shown = np.argsort(-X.sizes, kind="stable")[:12]
    rows = -(-len(shown) // 4)
    figure = Figure((10, 0.6 + 1.6 * rows), layout="constrained")
    for place, block in enumerate(shown, 1):
        variables = np.flatnonzero(X.block_of_variable == block)
        inside = X.block_of_pattern[X.columns] == block
        ones = np.zeros((np.count_nonzero(X.block_of_pattern == block), len(variables), 1), bool)
        ones[X.columns[inside] - X.starts[block], np.searchsorted(variables, X.rows[inside])] = True
        axes = figure.add_subplot(rows, 4, place, xticks=[], yticks=[])
        image = np.where(ones, to_rgb(_COLOURS["positive"]), 1.0)
        axes.imshow(image, aspect="auto", interpolation="nearest")
        axes.set_title(f"{len(ones)} patterns x {len(variables)} variables", fontsize=9)
    heading = f"{title}: the {len(shown)} largest of {len(X.sizes)} blocks; true is coloured"
    figure.suptitle(heading, parse_math=False)
    return figure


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
                axes.plot([x, end], [top + _HEIGHT, top + _DOWN - 0.22], color=_GREY, linewidth=1)
        used.update(_draw_node(axes, node, rows, (x - _WIDTH / 2, top), signed, S))
        if node in ends and node.children:
            hidden = f"{len(list(node.walk())) - 1:,} more nodes below"
            axes.text(x, top + _HEIGHT + 0.16, hidden, ha="center", size=8, color=_GREY)
        return x

    draw(root, 0)
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    what = "variables" if signed else "rows"
    _entitle(axes, title, f"X at each node, on {len(variables):,} of the {n:,} {what}")
    keys = [Patch(color=colour, label=name) for name, colour in _COLOURS.items() if name in used]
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
        image[:, marked] = to_rgb(_TINT)
    for name, mask in masks.items():
        image[mask] = to_rgb(_COLOURS[name])
    if columns:
        extent = (left, left + _WIDTH, top + _HEIGHT, top)
        axes.imshow(image, extent=extent, aspect="auto", interpolation="nearest")
    line: dict[str, Any] = {"color": _GREY, "linewidth": 0.7}
    axes.add_patch(Rectangle(corner, _WIDTH, _HEIGHT, fill=False, **line))
    if signed:
        axes.plot([left, left + _WIDTH], [top + _HEIGHT / 2] * 2, **line)
        for half, place in (("y", 0.25), ("z", 0.75)):
            axes.text(left - 0.1, top + place * _HEIGHT, half, ha="center", va="center", size=9)
    label = f"{len(columns):,} of {node.X.shape[1]:,} columns"
    axes.text(left + _WIDTH / 2, top - 0.06, label, ha="center", size=8)
    return {name for name, mask in masks.items() if mask.any()}


def _entitle(axes: Axes, title: str, subtitle: str) -> None:
    axes.set_title(f"{title}\n{subtitle}", size=11, parse_math=False)
