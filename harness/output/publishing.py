"""Turning a summary into the files of a results folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from harness.output.document import Document
from harness.storage.folder import ResultsFolder
from harness.summaries import Summary, as_json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUMMARY_FILE = "summary.json"
FIGURES = {"compare": ("overlay", "worst-probe"), "reproduce": ("curve",)}


@dataclass(frozen=True)
class Published:
    folder: Path
    earlier: Path | None  # where the results of another study in that folder were moved


def file_names(kind: str) -> list[str]:
    """All that `publish` may draw from a summary of this kind."""
    return [
        SUMMARY_FILE,
        *(f"{name}.{ending}" for name in FIGURES[kind] for ending in ("png", "svg")),
    ]


def figures(summary: Summary) -> dict[str, "Figure"]:
    from harness.output import compare_figures

    makers = {"compare": compare_figures.figures, "reproduce": compare_figures.reproduction_figures}
    return makers[summary["kind"]](summary)


def drawn(summary: Summary) -> dict[str, bytes]:
    from harness.output.style import rendered

    return {
        f"{name}.{ending}": rendered(figure, ending)
        for name, figure in figures(summary).items()
        for ending in ("png", "svg")
    }


def publish(folder: ResultsFolder, summary: Summary, tables: Mapping[str, bytes]) -> Published:
    files = {**tables, **drawn(summary), SUMMARY_FILE: as_json(summary).encode()}
    return Published(folder.path, folder.publish(files))


def document(summary: Summary) -> Document:
    from harness.output import compare_document, reproduce_document

    makers = {
        "compare": compare_document.compare_document,
        "reproduce": reproduce_document.reproduce_document,
    }
    return makers[summary["kind"]](summary)
