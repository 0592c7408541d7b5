"""The bias and the error of every validation method, over n, p and model."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from harness.commands.claims.summary import MapEntry
from harness.execution.runner import Runner
from harness.sides.python_side import PythonSide
from harness.study.cells import Cell, cell_jobs
from harness.study.data import Simulation
from harness.study.methods import BY_NAME, CARET, SizedMethod
from harness.study.models import Model
from python_impl.arrays import Floats

MODELS = ("ranger", "glmnet", "gbm", "glm")  # the post's, and the one that Harrell had in mind
ROWS = (70, 150)
FEATURES = (5, 40, 200)
SIGNALS = (0.0, 1.5)
# Smaller than the defaults, to fit so many studies into minutes.
TREES = 100
RESAMPLES = 25
CARET_RESAMPLES = 10
FOLDS = 10
REPEATS = 3
REPLICATES = 16
CARET_REPLICATES = 4
QUICK_REPLICATES = 3


def _cells(seed: int, quick: bool) -> Iterator[Cell]:
    grid = itertools.product(range(1, REPLICATES + 1), ROWS, FEATURES, SIGNALS, MODELS, BY_NAME)
    for replicate, n, p, signal, name, method in grid:
        tuned = method.startswith(CARET)
        if quick and (tuned or replicate > QUICK_REPLICATES or p == FEATURES[-1]):
            continue
        if (tuned and (n != ROWS[0] or replicate > CARET_REPLICATES)) or (name == "glm" and p >= n):
            continue
        model = Model(name, (("num.trees", TREES),) if name == "ranger" else ())
        validation = SizedMethod.of(method, CARET_RESAMPLES if tuned else RESAMPLES, FOLDS, REPEATS)
        yield Cell(model, Simulation(n, n // 2, signal), validation, p, replicate, seed)


def bias_map(runner: Runner, seed: int, quick: bool) -> list[MapEntry]:
    """A row for each model, method, n, p and signal."""
    errors: dict[tuple[str, str, int, int, float], dict[int, float]] = defaultdict(dict)
    for cell, (reply,) in runner.run("The map", cell_jobs(_cells(seed, quick)), [PythonSide()]):
        assert isinstance(cell.data, Simulation)
        place = cell.model.name, cell.validation.name, cell.data.n, cell.p, cell.data.signal
        errors[place][cell.replicate] = reply.estimate - reply.truth
    return [
        _entry(place, np.array([value for _, value in sorted(by_replicate.items())]))
        for place, by_replicate in sorted(errors.items())
    ]


def _entry(place: tuple[str, str, int, int, float], errors: Floats) -> MapEntry:
    model, validation, n, p, signal = place
    return {
        "model": model,
        "validation": validation,
        "n": n,
        "p": p,
        "signal": signal,
        "replicates": len(errors),
        "bias": errors.mean(),
        "bias_error": errors.std(ddof=1) / math.sqrt(len(errors)),
        "rmse": math.sqrt(np.mean(errors**2)),
    }
