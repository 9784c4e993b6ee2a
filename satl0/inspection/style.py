"""The colours and titles that the figures share."""

from matplotlib.axes import Axes

COLOURS = {"positive": "#2b5d8a", "negative": "#7cc4b8", "witness's column": "#e4572e"}
GREY = "#8a9099"
WITNESS_TINT = "#fde6dc"  # behind the whole of a witness's column


def entitle(axes: Axes, title: str, subtitle: str) -> None:
    axes.set_title(f"{title}\n{subtitle}", size=11, parse_math=False)
