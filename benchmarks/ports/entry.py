"""One port, and the R model that it is meant to match."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Entry:
    """A port in the catalogue.

    Attributes
    ----------
    name : short, in plain words.
    port : a function (x_train, y_train, x_test, seed) -> P(positive) for each test row, or a
        scikit-learn classifier, in which every ``random_state`` gets set to the seed. None is
        python_impl.
    model : a built-in model, or the name of a file in ``r/``.
    cause : the true cause of a mistake.
    table : the real table on which it is judged; None is simulated data.
    as_frame : with a table and an R file, both sides get a data frame and not a matrix.
    """

    name: str
    port: Any
    model: str
    cause: str = ""
    table: str | None = None
    as_frame: bool = False
