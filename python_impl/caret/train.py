"""``train``: the tuner, as a function and as a scikit-learn classifier."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from python_impl.arrays import Floats, Ints
from python_impl.caret.control import TrainControl
from python_impl.caret.learners import LEARNERS, Learner, Setting, expand_grid
from python_impl.caret.summary import METRICS
from python_impl.caret.tuning import tune
from python_impl.classifier import TwoClassEstimator, whole_number
from python_impl.roc import refuse_other_order
from python_impl.rrandom import RandomState, as_stream

Grid: TypeAlias = pd.DataFrame | Mapping[str, Any] | None


class Train(TwoClassEstimator):
    """``train(metric = "ROC")``. Handed to `validate`, it gives nested validation.

    Parameters
    ----------
    method : ``ranger``, ``glmnet``, ``gbm`` or ``glm``.
    tr_control : None is ``TrainControl()``, 25 bootstrap resamples.
    tune_grid : a DataFrame of settings, or a dict that is crossed as by ``expand.grid``. It needs
        every tuned parameter, under caret's name or that name in snake case.
    tune_length : values of each parameter in the default grid.
    settings : the learner's other parameters, such as ``{"num_trees": 100}``.
    random_state : as ``set.seed`` before the call. An ``RRandom`` moves on as R's stream does.
    n_jobs : threads that fit resamples; the result does not depend on it.
    """

    def __init__(
        self,
        method: str = "ranger",
        tr_control: TrainControl | None = None,
        tune_grid: Grid = None,
        tune_length: int = 3,
        settings: Setting | None = None,
        random_state: RandomState = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.tr_control = tr_control
        self.tune_grid = tune_grid
        self.tune_length = tune_length
        self.settings = settings
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, x: Floats, y: Ints) -> None:
        if self.method not in LEARNERS:
            raise ValueError(f"method must be one of {', '.join(LEARNERS)}; got {self.method!r}.")
        learner, control = LEARNERS[self.method], self.tr_control or TrainControl()
        if not isinstance(control, TrainControl):
            raise TypeError(f"tr_control must be a TrainControl; got {control!r}.")
        fixed, grid = self._fixed_settings(learner), self._grid(learner, x, y)
        stream = as_stream(self.random_state)
        self.tuning_ = tune(learner, x, y, grid, fixed, control, stream, self.n_jobs)

    def _probabilities(self, x: Floats) -> Floats:
        return LEARNERS[self.method].probabilities(self.tuning_.final_model, x, self.tuning_.best)

    @property
    def results(self) -> pd.DataFrame:
        """caret's ``results``: a row for each setting."""
        return self.tuning_.results.reset_index(drop=True)

    @property
    def best_tune(self) -> Setting:
        """caret's ``bestTune``: the setting of the final model."""
        return dict(self.tuning_.best)

    @property
    def resample(self) -> pd.DataFrame:
        """Held-out summaries for each setting and resample, as with ``returnResamp = "all"``."""
        order, scored = self.tuning_.results.index, self.tuning_.scored
        values = np.stack([each.held_out[order] for each in scored.values()], axis=1)
        table = self._repeated_settings(len(scored))
        table[list(METRICS)] = values.reshape(-1, len(METRICS))
        return table.assign(Resample=list(scored) * len(order))

    @property
    def pred(self) -> pd.DataFrame:
        """Held-out predictions for each setting, resample and row (``rowIndex``, from 0).

        Each class has a column of probabilities, named for it.
        """
        order, scored = self.tuning_.results.index, self.tuning_.scored
        rows = np.tile(np.concatenate([each.rows for each in scored.values()]), len(order))
        names = np.repeat(list(scored), [len(each.rows) for each in scored.values()])
        chances = np.concatenate([each.probabilities[order] for each in scored.values()], axis=1)
        chances = chances.reshape(-1, 2)
        called = pd.Series(self.classes_[1 - LEARNERS[self.method].calls_first(chances)])
        outcomes = {
            "pred": called.where(~np.isnan(chances[:, 0])),
            "obs": self.classes_[self.tuning_.second[rows].astype(int)],
            "rowIndex": rows,
            "Resample": np.tile(names, len(order)),
        }
        by_class = pd.DataFrame(chances, columns=self.classes_.tolist())
        return pd.concat(
            [pd.DataFrame(outcomes), by_class, self._repeated_settings(len(names))], axis=1
        )

    def _repeated_settings(self, times: int) -> pd.DataFrame:
        return self.tuning_.grid.loc[self.tuning_.results.index.repeat(times)].reset_index(
            drop=True
        )

    def _fixed_settings(self, learner: Learner) -> Setting:
        free = set(learner.estimator().get_params()) - {"random_state", "n_jobs"}
        for name in self.settings or {}:
            if name in learner.parameters.values():
                raise ValueError(f"{name} is tuned; give its value in tune_grid.")
            if name not in free:
                others = ", ".join(sorted(free - set(learner.parameters.values())))
                raise ValueError(
                    f"{name} is not ported. Beside its grid, {self.method} takes {others}."
                )
        return dict(self.settings or {})

    def _grid(self, learner: Learner, x: Floats, y: Ints) -> pd.DataFrame:
        if self.tune_grid is None:
            return learner.default_grid(x, y, whole_number("tune_length", self.tune_length, 1))
        given = self.tune_grid
        grid = given if isinstance(given, pd.DataFrame) else expand_grid(given)
        grid = grid.rename(columns={name.replace(".", "_"): name for name in learner.parameters})
        if sorted(grid.columns) != sorted(learner.parameters) or grid.empty:
            raise ValueError(
                f"tune_grid needs a row or more, and the columns {', '.join(learner.parameters)}; "
                f"got {', '.join(map(str, grid.columns))}."
            )
        return grid.drop_duplicates().reset_index(drop=True)


def train(
    x: ArrayLike,
    y: ArrayLike,
    method: str = "ranger",
    tr_control: TrainControl | None = None,
    tune_grid: Grid = None,
    tune_length: int = 3,
    random_state: RandomState = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> Train:
    """A fitted `Train`. Further keywords go to the learner, as the dots do in R."""
    refuse_other_order(y)
    tuner = Train(method, tr_control, tune_grid, tune_length, settings, random_state, n_jobs)
    return tuner.fit(x, y)
