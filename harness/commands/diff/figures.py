"""The first value that differs, one side against the other."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np

from harness.commands.diff.summary import DiffSummary, PlotEntry
from harness.values.equality.elements import Elements
from harness.values.equality.findings import Difference
from harness.values.equality.rules import Rule
from harness.values.forms import Kind

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE = "difference"
MOST_POINTS = 1000
MOST_TEXTS = 12


def plot_entry(name: str, difference: Difference) -> PlotEntry | None:
    """Evenly spaced elements, and as many of those that differ."""
    elements = difference.elements
    if elements is None or not (len(elements.r) and len(elements.python)):
        return None
    total = max(len(elements.r), len(elements.python))
    positions = _spaced(np.arange(total))
    worst = difference.worst.position if difference.worst else None
    differs = None
    if len(elements.r) == len(elements.python):
        unequal = Rule().unequal(elements) if difference.unequal is None else difference.unequal
        positions = np.union1d(positions, [*_spaced(unequal), worst or 0]).astype(np.int64)
        differs = np.isin(positions, unequal).tolist()
    r, python = (side[positions[positions < len(side)]] for side in (elements.r, elements.python))
    texts = None
    if elements.kind is Kind.TEXT:
        first = [] if worst is None else [elements.r[worst], elements.python[worst]]
        r, python, texts = _among_few_texts(elements, r, python, first)
    column = f", column {difference.columns[0]}" if difference.columns else ""
    return PlotEntry(
        title=f"{name}{difference.part}{column}",
        kind=str(elements.kind),
        r=r.tolist(),
        python=python.tolist(),
        differs=differs,
        positions=positions.tolist(),
        worst=None if worst is None else int(np.searchsorted(positions, worst)),
        texts=texts,
        total=total,
    )


def _spaced(positions: np.ndarray) -> np.ndarray:
    return positions[:: -(-len(positions) // MOST_POINTS) or 1]


def _among_few_texts(
    elements: Elements, r: np.ndarray, python: np.ndarray, first: list[float]
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    def keys(codes: Any) -> list[int]:
        return [int(code) for code in np.nan_to_num(codes, nan=-1)]

    commonest = [code for code, _ in Counter(keys(np.append(r, python))).most_common()]
    shown = sorted(list(dict.fromkeys([*keys(first), *commonest]))[:MOST_TEXTS])
    texts = [elements.text(np.nan if code < 0 else code)[:24] for code in shown]
    places = {code: place for place, code in enumerate(shown)}
    ours, theirs = (
        np.array([places.get(k, len(shown)) for k in keys(side)]) for side in (r, python)
    )
    return ours * 1.0, theirs * 1.0, texts + (["others"] if commonest[len(shown) :] else [])


def caption(plot: PlotEntry) -> str:
    shown = len(plot["positions"])
    sample = f" It shows {shown:,} of {plot['total']:,} elements." if shown < plot["total"] else ""
    if plot["differs"] is None:
        return f"{plot['title']}: each side's elements in their order.{sample}"
    return f"{plot['title']}: Python against R. Equal elements lie on the diagonal.{sample}"


def figures(summary: DiffSummary) -> dict[str, "Figure"]:
    if summary["plot"] is None:
        return {}
    from harness.commands.diff.panels import drawn  # matplotlib takes longer than most diffs.

    return {FIGURE: drawn(summary["plot"])}
