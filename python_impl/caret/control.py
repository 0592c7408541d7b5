"""``trainControl``, and the resamples that caret draws for it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from python_impl import resampling
from python_impl.arrays import Flags, Ints
from python_impl.classifier import whole_number
from python_impl.rrandom import RRandom
from python_impl.validation import checked_rows

BOOTSTRAPS = ("boot", "boot632", "optimism_boot")
METHODS = (*BOOTSTRAPS, "cv", "repeatedcv", "LOOCV")


@dataclass(frozen=True)
class TrainControl:
    """``trainControl(summaryFunction = twoClassSummary, classProbs = TRUE, ...)``.

    Attributes
    ----------
    method : ``boot``, ``boot632``, ``optimism_boot``, ``cv``, ``repeatedcv`` or ``LOOCV``.
    number : resamples or folds; None is 25 resamples or 10 folds.
    repeats : of the folds, under ``repeatedcv``.
    index : the training rows of each resample, counted from 0, in place of drawn ones.
    """

    method: str = "boot"
    number: int | None = None
    repeats: int = 1
    index: Iterable[ArrayLike] | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise ValueError(f"method must be one of {', '.join(METHODS)}; got {self.method!r}.")
        if self.repeats != 1 and self.method != "repeatedcv":
            raise ValueError(f"repeats has no meaning for {self.method!r}; use 'repeatedcv'.")

    def resamples(self, second: Flags, stream: RRandom) -> dict[str, Ints]:
        """The training rows of each resample, under caret's name for it."""
        n = len(second)
        if self.index is not None:
            return _named("Resample", checked_rows(self.index, n))
        if self.method in BOOTSTRAPS:
            count = whole_number("number", 25 if self.number is None else self.number, 1)
            return _named("Resample", [np.sort(r) for r in resampling.bootstrap(n, count, stream)])
        if self.method == "LOOCV":
            return _named("Fold", resampling.leave_one_out(n))
        folds = whole_number("number", 10 if self.number is None else self.number, 2)
        if self.method == "cv":
            return _named("Fold", _folds(second, folds, stream))
        width = len(str(whole_number("repeats", self.repeats, 1)))
        return {
            f"{name}.Rep{repeat:0{width}}": rows
            for repeat in range(1, self.repeats + 1)
            for name, rows in _named("Fold", _folds(second, folds, stream)).items()
        }


def _named(prefix: str, resamples: list[Ints]) -> dict[str, Ints]:
    width = len(str(len(resamples)))
    return {f"{prefix}{number:0{width}}": rows for number, rows in enumerate(resamples, 1)}


def _folds(second: Flags, folds: int, stream: RRandom) -> list[Ints]:
    """``createFolds``: a class fills the folds evenly, and its spare rows go to random ones."""
    if folds >= len(second):
        return resampling.leave_one_out(len(second))
    fold = np.empty(len(second), np.int64)
    for members in (~second, second):
        rounds, spare = divmod(int(members.sum()), folds)
        seats = np.append(np.arange(rounds * folds) % folds, stream.indices(folds, spare))
        fold[members] = stream.sample(seats) if rounds else seats
    return [np.flatnonzero(fold != k) for k in np.unique(fold)]
