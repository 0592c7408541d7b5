"""``trainControl``, and the resamples that caret draws for it."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from python_impl.arrays import Ints
from python_impl.caret.splitting import BALANCINGS, create_folds, create_multi_folds, named
from python_impl.caret.summary import SUMMARIES
from python_impl.estimator.r_functions import ignored
from python_impl.rbase.rrandom import RRandom
from python_impl.resampling import Bootstrap, Counts, checked_rows
from python_impl.saving.saved import Saved
from python_impl.settings import FLAG, Choice, Count

BOOTSTRAPS = ("boot", "boot632", "optimism_boot")
METHODS = (*BOOTSTRAPS, "cv", "repeatedcv", "LOOCV", "none")
KEPT = ("final", "all", "none")


@dataclass(frozen=True)
class TrainControl(Saved):
    """``trainControl``.

    Attributes
    ----------
    method : ``boot``, ``boot632``, ``optimism_boot``, ``cv``, ``repeatedcv``, ``LOOCV`` or
        ``none``.
    number : resamples or folds; None is 25 resamples or 10 folds.
    repeats : of the folds, under ``repeatedcv``.
    index : the training rows of each resample, counted from 0, in place of drawn ones. A dict,
        such as `create_multi_folds` gives, also names them.
    class_probs : whether to predict probabilities. ``twoClassSummary`` implies it.
    summary_function : ``defaultSummary`` or ``twoClassSummary``. None is ``defaultSummary``, with
        one exception: ``metric="ROC"`` without `class_probs`, which caret refuses, stands for both.
    return_resamp : which settings ``resample`` has rows for: ``final``, ``all`` or ``none``.
    save_predictions : likewise for ``pred``. True is ``all``, and False is ``none``.
    sampling : ``down`` or ``up`` balances the classes in the training rows of every fit.
    pre_proc_options : keywords of `PreProcess`, such as ``{"thresh": 0.8}``.
    search, selection_function, verbose_iter : only ``grid``, ``best`` and False.
    allow_parallel : as in R without a cluster, it changes nothing. ``train`` has ``n_jobs``.
    """

    method: str = "boot"
    number: int | None = None
    repeats: int = 1
    index: Iterable[ArrayLike] | None = None
    class_probs: bool = False
    summary_function: str | None = None
    return_resamp: str = "final"
    save_predictions: bool | str = True
    sampling: str | None = None
    pre_proc_options: Mapping[str, Any] | None = None
    search: str = "grid"
    selection_function: str = "best"
    verbose_iter: bool = False
    allow_parallel: bool = True

    def __post_init__(self) -> None:
        Choice(METHODS).check("method", self.method)
        FLAG.check("class_probs", self.class_probs)
        Choice((*SUMMARIES, None)).check("summary_function", self.summary_function)
        Choice(KEPT).check("return_resamp", self.return_resamp)
        Choice((True, False, *KEPT)).check("save_predictions", self.save_predictions)
        Choice(BALANCINGS, optional=True).check("sampling", self.sampling)
        Choice(("grid",)).check("search", self.search)
        Choice(("best",)).check("selection_function", self.selection_function)
        Choice((False,)).check("verbose_iter", self.verbose_iter)
        FLAG.check("allow_parallel", self.allow_parallel)
        if self.repeats != 1 and self.method != "repeatedcv":
            reason = f"it counts only under 'repeatedcv', and the method is {self.method!r}"
            raise ValueError(ignored("repeats", self.repeats, reason))

    def scoring(self, metric: str) -> tuple["TrainControl", str]:
        """This control with all that the metric implies, and the metric that caret will use."""
        has = {each: name for name, summary in SUMMARIES.items() for each in summary.metrics}
        Choice(has).check("metric", metric)
        name = self.summary_function or has[metric]
        if self.summary_function is None and name == "twoClassSummary":
            self._refuse_if_caret_falls_back(metric)
        if name != has[metric]:
            first = SUMMARIES[name].metrics[0]
            warnings.warn(f"{name} has no {metric}. As in caret, {first} is used.", stacklevel=2)
            metric = first
        class_probs = self.class_probs or name == "twoClassSummary"
        return replace(self, summary_function=name, class_probs=class_probs), metric

    def _refuse_if_caret_falls_back(self, metric: str) -> None:
        """The call could be a port of either of two R scripts, which choose different models."""
        caret_stops = metric == "ROC" and not self.class_probs
        chooses_nothing = self.method == "none" and self.class_probs
        if not (caret_stops or chooses_nothing):
            raise ValueError(
                f"R ignores metric={metric!r} unless the summary function is twoClassSummary: "
                "caret warns, and tunes on Accuracy. Leave out the metric to get that model. If "
                "the R script has summaryFunction = twoClassSummary, pass "
                "TrainControl(class_probs=True, summary_function='twoClassSummary')."
            )

    def resamples(self, y: Ints, levels: Sequence[Any], stream: RRandom) -> dict[str, Ints]:
        """The training rows of each resample, under caret's name for it. y numbers `levels`."""
        if self.index is not None:
            given = checked_rows(self.index, len(y))
            if isinstance(self.index, Mapping):
                return dict(zip(map(str, self.index), given, strict=True))
            return named("Resample", given)
        classes = pd.Categorical.from_codes(y, levels)
        if self.method == "LOOCV":
            return dict(create_folds(classes, len(y), return_train=True, random_state=stream))
        if self.method in BOOTSTRAPS:
            count = Count(1).check("number", 25 if self.number is None else self.number)
            drawn = Bootstrap().draw(y == 1, Counts(resamples=count), stream)
            return named("Resample", [np.sort(rows) for rows in drawn])
        folds = Count(2).check("number", 10 if self.number is None else self.number)
        if self.method == "cv":
            return dict(create_folds(classes, folds, return_train=True, random_state=stream))
        return create_multi_folds(classes, folds, Count(1).check("repeats", self.repeats), stream)
