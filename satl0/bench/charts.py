"""The report's plots. Taught answers are drawn hollow, and never count as a win."""

import base64
import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from satl0.bench.record import Record
from satl0.bench.score import VIRTUAL_BEST, Duel, duel, virtual_best
from satl0.bench.text import printable

_SHORTEST = 1e-3  # a logarithmic axis has no zero
_ALL_PAIRS_UP_TO = 5  # solvers; with more, the first meets each of the others
_LABEL_LENGTH = 40
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "svg.hashsalt": "satl0",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "0.92",
    "axes.axisbelow": True,
}


@dataclass(frozen=True)
class Charts:
    """Images are data URLs."""

    cactus: str
    scatters: list[tuple[Duel, str]]


def draw(records: Sequence[Record]) -> Charts:
    names = sorted({r.solver for r in records}, key=lambda name: ("satl0" not in name, name))
    runs = {name: [r for r in records if r.solver == name] for name in names}
    pairs = list(combinations(names, 2))
    if len(names) > _ALL_PAIRS_UP_TO:
        pairs = pairs[: len(names) - 1]
    duels = [found for a, b in pairs if (found := duel(runs[a], runs[b]))]
    best = {VIRTUAL_BEST: virtual_best(records)} if pairs else {}
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        return Charts(_image(cactus(runs | best)), [(d, _image(scatter(d))) for d in duels])


def cactus(runs: dict[str, list[Record]]) -> Figure:
    figure = Figure(figsize=(10, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="runs solved", ylabel="seconds for each", yscale="log")
    lines, labels = [], []
    for number, (name, records) in enumerate(runs.items()):
        solved = sorted((r for r in records if r.answered), key=lambda r: r.seconds)
        taught = np.array([r.taught for r in solved], bool)
        points = np.array([range(1, len(solved) + 1), [_height(r) for r in solved]])
        if name == VIRTUAL_BEST:
            lines += axes.plot(*points, "--", color="0.2", linewidth=1)
        else:
            lines += axes.plot(*points, color=f"C{number}", linewidth=1)
            _mark(axes, points, taught, f"C{number}")
        of_them = f", {taught.sum()} taught" if taught.any() else ""
        labels.append(f"{_label(name)}: {len(solved)}{of_them}")
    limit = max(_SHORTEST, *(r.time_limit for records in runs.values() for r in records))
    axes.axhline(limit, color="0.6", linestyle=":")
    axes.set_xlim(0, 1.02 * max(1, *map(len, runs.values())))
    axes.locator_params("x", integer=True)
    _plain_numbers(axes.yaxis)
    figure.legend(lines, labels, loc="outside right upper", frameon=False)
    return figure


def scatter(duel: Duel) -> Figure:
    figure = Figure(figsize=(3.6, 3.6), layout="constrained")
    points = np.array([[_height(run) for run in pair] for pair in duel.pairs]).T
    limit = max(_SHORTEST, duel.pairs[0][0].time_limit)
    span = (points.min() / 2, 3 * limit)
    axes = figure.add_subplot(xscale="log", yscale="log", xlim=span, ylim=span, aspect="equal")
    axes.set(xlabel=_label(duel.first), ylabel=_label(duel.second))
    axes.plot(span, span, color="0.6", linewidth=1)
    axes.plot([span[0], limit, limit], [limit, limit, span[0]], ":", color="0.6")
    _mark(axes, points, np.array([a.taught or b.taught for a, b in duel.pairs]), "C0")
    _plain_numbers(axes.xaxis)
    _plain_numbers(axes.yaxis)
    return figure


def _mark(axes: Axes, points: np.ndarray, taught: np.ndarray, colour: str) -> None:
    # As pixels, ten thousand points cost the browser no more than ten.
    axes.plot(*points[:, ~taught], "o", color=colour, markersize=3, rasterized=True)
    axes.plot(
        *points[:, taught], "D", color=colour, markersize=5, mfc="none", mew=0.7, rasterized=True
    )


def _height(run: Record) -> float:
    return max(_SHORTEST, run.seconds if run.answered else 2 * run.time_limit)


def _plain_numbers(axis: Axis) -> None:
    """The usual labels of a logarithmic axis are mathtext, which is switched off."""
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1,) if high > 200 * low else (1, 2, 5)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())


def _label(name: str) -> str:
    text = printable(name)
    return text if len(text) <= _LABEL_LENGTH else f"{text[:20]}…{text[21 - _LABEL_LENGTH :]}"


def _image(figure: Figure) -> str:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", dpi=160, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
