"""caret's workflow: fit every setting to every resample, tabulate, choose, and fit once more."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import FitFailedWarning

from python_impl.arrays import Flags, Floats, Ints
from python_impl.caret.control import TrainControl
from python_impl.caret.learners import Learner, Setting
from python_impl.caret.summary import METRICS, result_columns, two_class_summary
from python_impl.resampling import held_out
from python_impl.rrandom import INTEGER_MAX, RRandom
from python_impl.threads import in_threads


@dataclass(frozen=True)
class Scored:
    """One resample's fits, at every setting."""

    rows: Ints  # held out
    probabilities: Floats  # (settings, held-out rows, 2); NaN if the learner could not be fitted
    held_out: Floats  # (settings, 3): summary of those rows
    original: Floats  # of all rows, where the method needs it
    own: Floats  # of the resample's own rows, likewise


@dataclass(frozen=True)
class Tuning:
    results: pd.DataFrame  # its index numbers the rows of `grid`
    grid: pd.DataFrame
    best: Setting
    scored: dict[str, Scored]
    second: Flags
    final_model: Any


@dataclass(frozen=True)
class Task:
    learner: Learner
    x: Floats
    y: Ints
    settings: list[Setting]
    fixed: Setting
    failures: list[ValueError] = field(default_factory=list)

    def predictions(self, rows: Ints, test: Ints, seeds: Ints) -> Floats:
        """Probabilities (settings, test rows, 2) from fits to `rows`."""
        probabilities = np.full((len(self.settings), len(test), 2), np.nan)
        x, y, x_test = self.x[rows], self.y[rows], self.x[test]
        if y.min() == y.max() and (certain := self.learner.from_one_class(y[0])):
            return np.broadcast_to(certain, probabilities.shape)
        for group, seed in zip(self.learner.fitting_loop(self.settings), seeds, strict=True):
            try:
                model = self.learner.fit(x, y, self.settings[group[0]], self.fixed, RRandom(seed))
            except ValueError as error:  # caret carries on without this fit.
                self.failures.append(error)
                continue
            for row in group if len(test) else ():
                probabilities[row] = self.learner.probabilities(model, x_test, self.settings[row])
        return probabilities

    def summary(self, rows: Ints, probabilities: Floats) -> Floats:
        calls = self.learner.calls_first(probabilities)
        summary = two_class_summary(self.y[rows] == 1, probabilities[..., 0], calls)
        summary[np.isnan(probabilities).any(axis=(1, 2))] = np.nan
        return summary

    def score(self, rows: Ints, seeds: Ints, on_all_rows: bool) -> Scored:
        out, everything = held_out(len(self.y), rows), np.arange(len(self.y))
        if not on_all_rows:
            unseen = self.predictions(rows, out, seeds)
            return Scored(out, unseen, self.summary(out, unseen), np.empty(0), np.empty(0))
        whole = self.predictions(rows, everything, seeds)
        if self.y[rows].min() == self.y[rows].max():  # It has no optimism; caret stops here.
            whole = whole * np.nan
        summaries = [self.summary(part, whole[:, part]) for part in (out, everything, rows)]
        return Scored(out, whole[:, out], *summaries)


def tune(
    learner: Learner,
    x: Floats,
    y: Ints,
    grid: pd.DataFrame,
    fixed: Setting,
    control: TrainControl,
    stream: RRandom,
    n_jobs: int | None,
) -> Tuning:
    """Tune over `grid`, leaving `stream` where caret leaves R's."""
    grid = grid[
        list(learner.parameters) if control.method == "LOOCV" else learner.loop_columns(grid)
    ]
    task = Task(learner, x, y, _records(grid), fixed)
    resamples = control.resamples(y == 1, RRandom(int(stream.sample(INTEGER_MAX, 1)[0])))
    has_apparent = control.method in ("boot632", "optimism_boot")
    width = len(learner.fitting_loop(task.settings))
    drawn = stream.sample(10**6, (len(resamples) + has_apparent) * width + 1)
    seeds, everything = drawn[:-1].reshape(-1, width), np.arange(len(y))

    apparent = np.empty(0)
    if has_apparent:
        apparent = task.summary(everything, task.predictions(everything, everything, seeds[0]))
    scored = in_threads(
        lambda pair: task.score(*pair, on_all_rows=control.method == "optimism_boot"),
        zip(resamples.values(), seeds[int(has_apparent) :], strict=True),
        n_jobs,
    )
    results = grid.assign(**_metrics(task, control.method, scored, apparent))
    if results["ROC"].isna().all():
        raise (
            task.failures[0] if task.failures else ValueError("No resample holds out both classes.")
        )
    if task.failures:
        message = (
            f"{len(task.failures)} fits failed and are left out, as in caret: {task.failures[0]}"
        )
        warnings.warn(message, FitFailedWarning, stacklevel=2)
    best = task.settings[int(_in_carets_order(learner, results, control.method)["ROC"].idxmax())]

    stream.set_seed(int(drawn[-1]))
    final_model = learner.fit(x, y, best, fixed, stream)
    by_name = dict(zip(resamples, scored, strict=True))
    results = results.sort_values(list(learner.parameters))
    return Tuning(results, grid, best, by_name, y == 1, final_model)


def _records(grid: pd.DataFrame) -> list[Setting]:
    """Rows as settings. R has no separate whole numbers, so 10.0 counts as 10."""
    return [
        {str(k): int(v) if isinstance(v, float) and v.is_integer() else v for k, v in row.items()}
        for row in grid.to_dict("records")
    ]


def _metrics(task: Task, method: str, scored: list[Scored], apparent: Floats) -> dict[str, Floats]:
    if method == "LOOCV":
        fitted = [each for each in scored if not np.isnan(each.probabilities).all()] or scored
        rows = np.concatenate([each.rows for each in fitted])
        pooled = task.summary(rows, np.concatenate([each.probabilities for each in fitted], axis=1))
        return dict(zip(METRICS, pooled.T, strict=True))
    return result_columns(
        method,
        np.array([each.held_out for each in scored]),
        apparent,
        np.array([each.original for each in scored]),
        np.array([each.own for each in scored]),
    )


def _in_carets_order(learner: Learner, results: pd.DataFrame, method: str) -> pd.DataFrame:
    """The rows as they stand when caret takes the first with the highest ROC."""
    tuned = [name for name in results if name in learner.parameters]
    # Joining in the apparent figures leaves caret's rows sorted as text.
    as_text = method in ("boot632", "optimism_boot")
    ordered = results.sort_values(tuned, key=(lambda c: c.astype(str)) if as_text else None)
    return learner.simplest_first(ordered)
