"""The pictures of `satl0 inspect`: one for each kind of object."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from scipy import sparse

from satl0.base.arrays import Array
from satl0.curriculum.tree import Curriculum
from satl0.inspection.style import COLOURS, GREY, entitle
from satl0.inspection.tree_figure import draw_tree
from satl0.learning.student import FamilyStudent
from satl0.reduction.system import System
from satl0.sparse.signed import clause_blocks
from satl0.student.tree import TreeStudent

# What one picture can show legibly.
_CELLS = 450  # along each side of a matrix
_PANELS = 12  # of a family's blocks
_PANELS_IN_ROW = 4


def draw_instance(system: System, title: str) -> Figure:
    """Where A has non-zeros."""
    A = sparse.coo_array(system.A)
    (m, width), n = A.shape, len(system.variables)
    figure = Figure((7, 6))
    axes = figure.add_subplot()
    image = _picture(A.row, A.col, A.shape)
    axes.imshow(image, extent=(0, width, m, 0), aspect="auto", interpolation="nearest")
    axes.axhline(m - n, color=GREY, linewidth=0.6)
    axes.axvline(n, color=GREY, linewidth=0.6)
    axes.set_xticks([n / 2, 3 * n / 2], ["y", "z"])
    axes.set_yticks([(m - n) / 2, m - n / 2], ["[C  D]", "[I  I]"])
    axes.tick_params(length=0)
    entitle(axes, title, f"A: {m:,} x {width:,}, {A.nnz:,} non-zeros")
    return figure


def _picture(rows: Array, columns: Array, shape: tuple[int, int]) -> Array:
    """Colour at these places. In a large matrix, a cell stands for several rows and columns."""
    cells, extent = [min(side, _CELLS) for side in shape], [(0, side) for side in shape]
    filled = np.histogram2d(rows + 0.5, columns + 0.5, cells, extent)[0] > 0
    return np.where(filled[..., None], to_rgb(COLOURS["positive"]), 1.0)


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
    shown = np.argsort(-X.sizes, kind="stable")[:_PANELS]
    rows = -(-len(shown) // _PANELS_IN_ROW)
    figure = Figure((10, 0.6 + 1.6 * rows), layout="constrained")
    for place, block in enumerate(shown, 1):
        variables = np.flatnonzero(X.block_of_variable == block)
        inside = X.block_of_pattern[X.columns] == block
        patterns = int(np.count_nonzero(X.block_of_pattern == block))
        places = X.columns[inside] - X.starts[block], np.searchsorted(variables, X.rows[inside])
        image = _picture(*places, (patterns, len(variables)))
        axes = figure.add_subplot(rows, _PANELS_IN_ROW, place, xticks=[], yticks=[])
        axes.imshow(image, aspect="auto", interpolation="nearest")
        axes.set_title(f"{patterns} patterns x {len(variables)} variables", fontsize=9)
    heading = f"{title}: the {len(shown)} largest of {len(X.sizes)} blocks; true is coloured"
    figure.suptitle(heading, parse_math=False)
    return figure
