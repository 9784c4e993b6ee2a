"""The report's plots, for the page and for a paper. Taught answers are drawn hollow."""

import base64
import io
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter

from satl0.bench.record import Record
from satl0.bench.score import VIRTUAL_BEST, Duel, duel, is_unchecked, virtual_best
from satl0.bench.sweep import Sweep
from satl0.bench.text import by_number, printable

_SHORTEST = 1e-3  # a logarithmic axis has no zero
_ALL_PAIRS_UP_TO = 5  # solvers; with more, only the first is plotted against each of the others
_LABEL_LENGTH, _PAPER_LABEL_LENGTH = 40, 32  # characters; with its counts, a label still fits
_COLUMN_INCHES = 3.3
_MARKERS_A_LINE = 10  # enough to tell the lines apart, and few enough to leave them visible
# Dark colours that colour-blind readers tell apart. In grey, the markers and dashes do that.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#882255", "#b8860b", "#332288", "#cc79a7")
_MARKERS = "os^vPX*<>ph"
_DASHES = ("-", "--", "-.")
_TAUGHT: dict[str, Any] = {"marker": "D", "linestyle": "none", "mfc": "white", "mew": 0.7}
_STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "svg.hashsalt": "satl0",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "0.92",
    "axes.axisbelow": True,
    "lines.linewidth": 1,
    "lines.markersize": 5,
    "legend.frameon": False,
    "legend.handlelength": 3,
}
_PAPER_STYLE: dict[str, Any] = {
    "pdf.fonttype": 42,  # TrueType: publishers refuse Type 3
    "font.size": 8,
    "legend.fontsize": 7,
    "legend.labelspacing": 0.3,
    "lines.markersize": 3.5,
    "savefig.dpi": 300,
}

Legend = list[tuple[Artist, str]]


@dataclass(frozen=True)
class Charts:
    """Images are data URLs."""

    cactus: str
    scatters: list[tuple[Duel, str]]
    sweep: str | None


def draw(records: Sequence[Record], sweep: Sweep | None = None) -> Charts:
    with _styled():
        return Charts(
            _data_url(cactus(_cactus_runs(records))),
            [(pair, _data_url(scatter(pair))) for pair in duels_to_plot(records)],
            _data_url(sweep_plot(sweep)) if sweep else None,
        )


def paper_cactus(records: Sequence[Record], kind: str) -> bytes:
    """`kind` is "pdf" or "png"."""
    with _styled(_PAPER_STYLE):
        return _paper_file(cactus(_cactus_runs(records), paper=True), kind)


def paper_sweep(sweep: Sweep, kind: str) -> bytes:
    with _styled(_PAPER_STYLE):
        return _paper_file(sweep_plot(sweep, paper=True), kind)


def duels_to_plot(records: Sequence[Record]) -> list[Duel]:
    """The pairs in which each solver found an answer of its own. Taught runs are left out."""
    searches = _by_solver([run for run in records if not run.taught])
    with_taught = {run.solver for run in records if run.taught}
    rivals = [runs for runs in searches.values() if any(run.answered for run in runs)]
    # With many solvers only the first is plotted against the others, so it should be one that
    # has no taught runs to leave out.
    rivals.sort(key=lambda runs: runs[0].solver in with_taught)
    pairs = list(combinations(rivals, 2))
    if len(rivals) > _ALL_PAIRS_UP_TO:
        pairs = pairs[: len(rivals) - 1]
    return [
        found
        for ours, theirs in pairs
        if (found := duel(ours, theirs))
        and all(any(run.answered for run in side) for side in zip(*found.pairs, strict=True))
    ]


def cactus(runs: dict[str, list[Record]], paper: bool = False) -> Figure:
    figure = Figure(figsize=(_COLUMN_INCHES, 2.1) if paper else (11, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="runs solved", ylabel="seconds for each", yscale="log")
    legend: Legend = []
    for number, (name, records) in enumerate(runs.items()):
        solved = sorted((r for r in records if r.answered), key=lambda r: r.seconds)
        taught = np.array([r.taught for r in solved], bool)
        points = np.array([range(1, len(solved) + 1), [_height(r) for r in solved]])
        if name == VIRTUAL_BEST:
            (line,) = axes.plot(*points, color="0.75", linewidth=3, zorder=1.9)
        else:
            line = _solver_line(axes, number, points, taught)
        counts = f"{len(solved)}/{len(records)} solved"
        counts += _remarks(taught.sum(), sum(map(is_unchecked, solved)))
        legend.append((line, f"{_label(name, paper)}: {counts}"))
    everything = [run for records in runs.values() for run in records]
    if any(run.taught and run.answered for run in everything):
        legend.append((Line2D([], [], color="0.2", **_TAUGHT), "taught: learnt from a known model"))
    legend.append(_limit_line(axes, max(run.time_limit for run in everything)))
    axes.set_xlim(0, 1.02 * max(1, *map(len, runs.values())))
    axes.locator_params("x", integer=True)
    _plain_numbers(axes.yaxis)
    _add_legend(figure, legend, paper)
    return figure


def sweep_plot(sweep: Sweep, paper: bool = False) -> Figure:
    figure = Figure(figsize=(_COLUMN_INCHES, 3.1) if paper else (11, 5.5), layout="constrained")
    shares, times = figure.subplots(2, sharex=True, height_ratios=(2, 3))
    values, known, undecided = np.array([(s.value, s.satisfiable, s.open) for s in sweep.steps]).T
    shares.set(ylabel="satisfiable", ylim=(-0.05, 1.05))
    shares.yaxis.set_major_formatter(PercentFormatter(1))
    shares.plot(values, known, ".-", color="black")
    legend: Legend = []
    if undecided.any():
        band = shares.fill_between(values, known, known + undecided, color="0.8")
        legend.append((band, "instances undecided, or SAT unchecked"))

    times.set(xlabel=_label(sweep.column, paper), ylabel="median seconds", yscale="log")
    any_taught = False
    for number, name in enumerate(_in_order(name for s in sweep.steps for name in s.scores)):
        scores = {step.value: step.scores[name] for step in sweep.steps if name in step.scores}
        medians = [max(_SHORTEST, score.median_seconds) for score in scores.values()]
        taught = np.array([score.taught for score in scores.values()])
        line = _solver_line(times, number, np.array([list(scores), medians]), taught > 0)
        unchecked = sum(score.unchecked for score in scores.values())
        legend.append((line, _label(name, paper) + _remarks(taught.sum(), unchecked)))
        any_taught |= bool(taught.any())
    if any_taught:
        legend.append((Line2D([], [], color="0.2", **_TAUGHT), "with taught answers"))
    legend.append(_limit_line(times, sweep.time_limit))
    _plain_numbers(times.yaxis)
    figure.align_ylabels()
    _add_legend(figure, legend, paper)
    return figure


def scatter(duel: Duel) -> Figure:
    figure = Figure(figsize=(3.6, 3.6), layout="constrained")
    points = np.array([[_height(run) for run in pair] for pair in duel.pairs]).T
    limit = max(_SHORTEST, duel.pairs[0][0].time_limit)
    span = (points.min() / 2, 3 * limit)
    axes = figure.add_subplot(xscale="log", yscale="log", xlim=span, ylim=span, aspect="equal")
    first, second = _label(duel.first), _label(duel.second)
    axes.set(xlabel=f"{first}, seconds", ylabel=f"{second}, seconds")
    axes.plot(span, span, color="0.6")
    axes.plot([span[0], limit, limit], [limit, limit, span[0]], ":", color="0.4")
    # As pixels, ten thousand points cost the browser no more than ten.
    axes.plot(*points, "o", color=_COLOURS[0], markersize=3, rasterized=True)
    axes.set_title(f"above the diagonal, the faster is\n{first}", size=8, color="0.3")
    _plain_numbers(axes.xaxis)
    _plain_numbers(axes.yaxis)
    return figure


def _in_order(solvers: Iterable[str]) -> list[str]:
    return sorted(set(solvers), key=lambda name: ("satl0" not in name, by_number(name)))


def _by_solver(records: Sequence[Record]) -> dict[str, list[Record]]:
    names = _in_order(run.solver for run in records)
    return {name: [run for run in records if run.solver == name] for name in names}


def _cactus_runs(records: Sequence[Record]) -> dict[str, list[Record]]:
    runs = _by_solver(records)
    return runs | {VIRTUAL_BEST: virtual_best(records)} if len(runs) > 1 else runs


def _solver_line(axes: Axes, number: int, points: np.ndarray, taught: np.ndarray) -> Line2D:
    colour = _COLOURS[number % len(_COLOURS)]
    (line,) = axes.plot(
        *points,
        color=colour,
        linestyle=_DASHES[number % len(_DASHES)],
        marker=_MARKERS[number % len(_MARKERS)],
        markevery=_spread(np.flatnonzero(~taught)),
    )
    axes.plot(*points[:, _spread(np.flatnonzero(taught))], color=colour, **_TAUGHT)
    if taught.size and taught.all():
        line.set(marker="D", markerfacecolor="white")  # so that the legend shows what is drawn
    return line


def _spread(places: np.ndarray) -> list[int]:
    """A few of the places, at even steps from the first to the last."""
    chosen = np.linspace(0, len(places) - 1, min(len(places), _MARKERS_A_LINE))
    return places[chosen.round().astype(int)].tolist()


def _remarks(taught: int, unchecked: int) -> str:
    counts = {"taught": taught, "unchecked": unchecked}
    return "".join(f", {count} {kind}" for kind, count in counts.items() if count)


def _limit_line(axes: Axes, limit: float) -> tuple[Artist, str]:
    height = max(_SHORTEST, limit)
    line = axes.axhline(height, color="0.4", linestyle=":")
    axes.set_ylim(min(axes.get_ylim()[0], height / 2), 1.5 * height)
    return line, f"time limit, {limit:g} s"


def _add_legend(figure: Figure, entries: Legend, paper: bool) -> None:
    """The figure grows to hold its legend, so that many solvers don't squeeze the plot."""
    handles, labels = zip(*entries, strict=True)
    legend = figure.legend(
        handles, labels, loc="outside lower center" if paper else "outside right upper"
    )
    extent = legend.get_window_extent()
    width, height = extent.width / figure.dpi, extent.height / figure.dpi
    if not paper:
        figure.set_figheight(max(figure.get_figheight(), 1.05 * height))
        return
    figure.set_figheight(figure.get_figheight() + height)
    if width > _COLUMN_INCHES:
        for text in legend.get_texts():
            text.set_fontsize(0.9 * _PAPER_STYLE["legend.fontsize"] * _COLUMN_INCHES / width)


def _height(run: Record) -> float:
    return max(_SHORTEST, run.seconds if run.answered else 2 * run.time_limit)


def _plain_numbers(axis: Axis) -> None:
    """The usual labels of a logarithmic axis are mathtext, which is switched off."""
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1,) if high > 200 * low else (1, 2, 5)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())


def _label(name: str, paper: bool = False) -> str:
    text = printable(name)
    if paper:  # a character that the embedded font lacks would be an empty box
        glyphs = get_font(findfont("DejaVu Sans")).get_charmap()
        text = "".join(c if ord(c) in glyphs else f"[U+{ord(c):04X}]" for c in text)
    most = _PAPER_LABEL_LENGTH if paper else _LABEL_LENGTH
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


@contextmanager
def _styled(*extra: dict[str, Any]) -> Iterator[None]:
    """The user's own Matplotlib settings would change sizes and fonts, so they are set aside."""
    with style.context(["default", _STYLE, *extra]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def _paper_file(figure: Figure, kind: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=kind, metadata={"CreationDate": None} if kind == "pdf" else None)
    return file.getvalue()


def _data_url(figure: Figure) -> str:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", dpi=160, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
