"""The look that all figures share."""

import io
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

# Okabe and Ito's colours and two of Tol's, which readers with any common colour blindness can
# tell apart. Shape and dashes repeat what colour says.
COLOURS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#332288",
    "#882255",
    "#555555",
)
MARKERS = "osD^vPh<>p*8d"
GREY = "#555555"
PALE = "#E8E8E8"
TRUTH_STYLE: dict[str, Any] = {"color": "black", "linewidth": 1, "linestyle": ":"}
# R is a broad pale line with open marks, and Python a thin dashed one with crosses, so that both
# show where they coincide.
R_STYLE: dict[str, Any] = {
    "linewidth": 3.5,
    "alpha": 0.55,
    "markersize": 8,
    "markerfacecolor": "white",
    "markeredgewidth": 1.4,
}
PYTHON_STYLE: dict[str, Any] = {
    "linewidth": 1.2,
    "linestyle": (0, (3, 2)),
    "marker": "x",
    "markersize": 4.5,
}


class NotebookFigure(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        return rendered(self, "png", dpi=110)


def new_figure(width: float, height: float) -> Figure:
    return NotebookFigure(figsize=(width, height), layout="constrained")


def tidy(axes: Iterable[Axes]) -> None:
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.tick_params(labelsize=9)


def finished(figure: Figure) -> Figure:
    """Keep users' names as text: matplotlib would read dollar signs as mathematics."""
    for text in figure.findobj(Text):
        if "$" in text.get_text():
            text.set_parse_math(False)
    return figure


def numbers(values: Iterable[Any]) -> np.ndarray:
    """A summary's numbers, with NaN for its nulls."""
    return np.array(list(values), dtype=float)


def rendered(figure: Figure, ending: str, dpi: int = 200) -> bytes:
    content = io.BytesIO()
    blank = {"Date": None, "Creator": None} if ending == "svg" else {"Software": None}
    # With this salt, the same figure gives the same bytes.
    with rc_context({"svg.hashsalt": "r-parity"}), warnings.catch_warnings():
        # The font lacks many scripts. The report's text has the names in full.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(content, format=ending, dpi=dpi, metadata=blank)
    return content.getvalue()
