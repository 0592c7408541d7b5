"""What ``harness.diff`` gives."""

from typing import TYPE_CHECKING

import pandas as pd

from harness.commands.diff.document import document
from harness.commands.diff.figures import FIGURE, figures
from harness.commands.diff.summary import DiffSummary
from harness.commands.results import Result
from harness.errors import HarnessError
from harness.output.publishing import Presentation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PRESENTATION = Presentation(document, figures, (FIGURE,))


class DiffResult(Result[DiffSummary]):
    def plot(self) -> "Figure":
        """The first value that differs, one side against the other."""
        if self.summary["plot"] is None:
            raise HarnessError("There is no difference of elements to draw.")
        return super().plot()

    def raise_if_failed(self, with_report: bool = False) -> None:
        """Where a script has failed. What came before is reported, and is no verdict."""
        sides = (self.summary["r"], self.summary["python"])
        if failures := [side["failure"] for side in sides if side["failure"]]:
            raise HarnessError(repr(self) if with_report else "\n".join(failures))

    @property
    def verdict(self) -> str:
        """``agree``, ``disagree`` or ``inconclusive``."""
        return self.summary["verdict"]

    @property
    def first_difference(self) -> str | None:
        """R's name of the first value that differs."""
        return self.summary["first_difference"]

    @property
    def unpaired(self) -> list[str]:
        return self.summary["unpaired"]

    @property
    def undecided(self) -> list[str]:
        """The values that may differ by no more than rounding."""
        return list(self.summary["undecided"])

    @property
    def values(self) -> pd.DataFrame:
        """A row for each value that was compared."""
        columns = ["name", "python_name", "verdict", "holds", "r_line", "python_line", "elements"]
        return pd.DataFrame(self.summary["values"], columns=columns)
