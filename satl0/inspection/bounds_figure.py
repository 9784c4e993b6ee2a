"""The picture of `satl0 colour`: two bounds that close in, and the l1 value between them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from satl0.base.arrays import Array
from satl0.inspection.style import COLOURS, GREY, entitle

Moment = tuple[float, int, int | None, float | None]  # seconds, lower, upper and l1


def draw_bounds(moments: Sequence[Moment], colours: int | None, title: str, outcome: str) -> Figure:
    """Each value holds until the next moment. `colours` is the number allowed, if there is one."""
    seconds, lower, upper, l1 = np.array(moments, float).reshape(-1, 4).T  # None becomes nan
    # The trivial lower bounds at the start, 0 and 1, would only stretch the axis.
    lower[lower < np.minimum(2, lower.max(initial=0))] = np.nan
    figure = Figure((7, 4.2))
    axes = figure.add_subplot(xlabel="seconds", ylabel="colours")
    axes.fill_between(seconds, lower, upper, step="post", color=GREY, alpha=0.12, linewidth=0)
    # The upper bound is wider, so that it still shows where the lower one meets it.
    _draw_bound(axes, seconds, upper, "upper bound", COLOURS["witness's column"], 3.0)
    if np.isfinite(l1).any():
        axes.step(seconds, l1, where="post", label="l1 value", color=COLOURS["negative"])
    _draw_bound(axes, seconds, lower, "lower bound", COLOURS["positive"], 1.5)
    if colours is not None:
        axes.axhline(colours, color=GREY, linestyle="--", linewidth=1, label="colours allowed")
    bottom, top = axes.get_ylim()
    axes.set_ylim(min(bottom, top - 2), max(top, bottom + 2))  # room for whole numbers as ticks
    axes.set_xlim(left=0)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=4, frameon=False)
    entitle(axes, title, outcome)
    return figure


def _draw_bound(
    axes: Axes, seconds: Array, values: Array, label: str, colour: str, width: float
) -> None:
    """A dot at each change shows even a bound that was found only at the very end."""
    changes = np.diff(values, prepend=np.nan) != 0
    axes.step(
        seconds,
        values,
        ".-",
        where="post",
        label=label,
        color=colour,
        markevery=changes,
        linewidth=width,
        markersize=4 * width,
    )
