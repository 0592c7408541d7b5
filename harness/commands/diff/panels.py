"""The panels of a diff's figure."""

import textwrap
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from harness.commands.diff.summary import PlotEntry
from harness.output.style import COLOURS, GREY, TRUTH_STYLE, finished, new_figure, numbers, tidy
from harness.values.forms import Kind
from python_impl.arrays import Floats

_EQUAL = {"marker": "o", "facecolors": "none", "edgecolors": COLOURS[0], "label": "equal"}
_UNEQUAL = {"marker": "x", "color": COLOURS[1], "label": "differs"}
_DAY = 86400  # seconds
_LARGEST = 1e150  # Beyond it, matplotlib cannot lay out an axis.


def drawn(plot: PlotEntry) -> Figure:
    r, python = (
        np.clip(numbers(side), -_LARGEST, _LARGEST) for side in (plot["r"], plot["python"])
    )
    has_gaps = plot["differs"] is not None and plot["texts"] is None and len(r) > 1
    figure = new_figure(9 if has_gaps else 6, 4.4)
    axes = figure.subplots(1, 1 + has_gaps, squeeze=False)[0]
    if plot["differs"] is None:
        _in_turn(axes[0], plot, r, python)
    else:
        _against(axes[0], plot, r, python)
    if has_gaps:
        _gaps(axes[1], plot, r, python)
    figure.suptitle(textwrap.shorten(plot["title"], 80, placeholder="..."), fontsize=11)
    figure.legend(
        *axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
    )
    tidy(axes)
    return finished(figure)


def _against(ax: Axes, plot: PlotEntry, r: Floats, python: Floats) -> None:
    differs = np.array(plot["differs"])
    both = np.append(r, python)
    known = both[~np.isnan(both)]
    low, high = (known.min(), known.max()) if len(known) else (0, 1)
    margin = 0.6 if plot["texts"] else 0.08 * ((high - low) or abs(high) or 1)
    # A missing element stands at the edge.
    x, y = (np.where(np.isnan(side), low - 0.75 * margin, side) for side in (r, python))
    _marks(ax, x, y, differs, plot["worst"])
    if plot["texts"] and len(r) > 1:
        cells, counts = np.unique([x, y], axis=1, return_counts=True)
        for (column, row), count in zip(cells.T, counts, strict=True):
            ax.annotate(
                f"{count:,}", (column, row), (9, -3), textcoords="offset points", fontsize=9
            )
    ends = (low - margin, high + margin)
    ax.plot(ends, ends, **TRUTH_STYLE, zorder=0)
    missing = " (missing at the edge)"
    ax.set(xlim=ends, ylim=ends)
    ax.set_xlabel("R" + (missing if np.isnan(r).any() else ""))
    ax.set_ylabel("Python" + (missing if np.isnan(python).any() else ""))
    _ticks(ax, plot, "xy")


def _gaps(ax: Axes, plot: PlotEntry, r: Floats, python: Floats) -> None:
    is_time = plot["kind"] in (Kind.CLOCK, Kind.INSTANT)
    gaps = (python - r) / (_DAY if is_time else 1)
    positions = np.array(plot["positions"]) + 1.0
    _marks(ax, positions, gaps, np.array(plot["differs"]), plot["worst"])
    is_missing = np.isnan(r) != np.isnan(python)
    if is_missing.any():
        whole_height = ax.get_xaxis_transform()
        ax.vlines(positions[is_missing], 0, 1, COLOURS[1], transform=whole_height, linewidth=1)
    ax.axhline(0, **TRUTH_STYLE, zorder=0)
    ax.set_xlabel("element" + (" (a line: missing on one side)" if is_missing.any() else ""))
    ax.set_ylabel("Python minus R" + (", in days" if is_time else ""))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _marks(ax: Axes, x: Floats, y: Floats, differs: np.ndarray, worst: int | None) -> None:
    for chosen, style in ((~differs, _EQUAL), (differs, _UNEQUAL)):
        if chosen.any():
            ax.scatter(x[chosen], y[chosen], s=22, linewidths=1, **style)  # type: ignore[arg-type]
    if worst is not None and differs.sum() > 1:
        ax.scatter(x[worst], y[worst], s=170, facecolors="none", edgecolors=GREY, label="worst")


def _in_turn(ax: Axes, plot: PlotEntry, r: Floats, python: Floats) -> None:
    positions = np.array(plot["positions"]) + 1
    ax.scatter(positions[: len(r)], r, s=36, facecolors="none", edgecolors=COLOURS[0], label="R")
    ax.scatter(positions[: len(python)], python, s=18, marker="x", color=COLOURS[1], label="Python")
    ax.set_xlabel("element")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    _ticks(ax, plot, "y")


def _ticks(ax: Axes, plot: PlotEntry, which: str) -> None:
    for name in which:
        axis = getattr(ax, f"{name}axis")
        slant = {"rotation": 30, "ha": "right"} if name == "x" else {}
        if texts := plot["texts"]:
            axis.set_ticks(range(len(texts)), texts, parse_math=False, **slant)
        elif plot["kind"] in (Kind.CLOCK, Kind.INSTANT):
            axis.set_major_locator(MaxNLocator(3))
            unit = "D" if np.ptp(axis.get_view_interval()) > 7 * _DAY else "m"
            axis.set_major_formatter(FuncFormatter(partial(_moment, unit)))


def _moment(unit: str, seconds: float, _: object) -> str:
    moment = np.datetime64(int(np.clip(seconds, -1e12, 1e12)), "s")
    return str(moment.astype(f"datetime64[{unit}]")).replace("T", "\n")
