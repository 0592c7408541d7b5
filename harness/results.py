"""What the commands hand back to a Python caller."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from harness.output.publishing import Published, figures
from harness.output.terminal import as_text
from harness.summaries import Summary

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Result:
    summary: Summary  # what --json prints
    rows: list[dict[str, Any]]
    published: Published | None

    def plot(self) -> "Figure":
        """The main figure."""
        return next(iter(figures(self.summary).values()))

    def __repr__(self) -> str:
        return as_text(self.summary, self.published)


def _frame(rows: list[dict[str, Any]]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows)


class ComparisonResult(Result):
    @property
    def verdict(self) -> str:
        """``agree``, ``disagree`` or ``inconclusive``."""
        return str(self.summary["verdict"])

    @property
    def findings(self) -> list[str]:
        return [text for each in self.summary["comparisons"] for text in each["findings"]]

    @property
    def points(self) -> "pd.DataFrame":
        """A row for each model, validation and p."""
        columns = ("p", "r", "python", "difference", "low", "high", "replicates", "verdict")
        return _frame(
            [
                {"model": each["model"], "validation": each["validation"]}
                | {name: point[name] for name in columns}
                for each in self.summary["comparisons"]
                for point in each["points"]
            ]
        )

    @property
    def cells(self) -> "pd.DataFrame":
        """A row for each side of each cell, as in cells.csv."""
        return _frame(self.rows)
