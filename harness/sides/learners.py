"""The built-in models in Python."""

from functools import cache
from typing import Any

import numpy as np

from harness.models import STEPPED_GLM, Model
from harness.sides.ports import Learner
from python_impl import Gbm, Glm, Glmnet, Ranger, RRandom, Train, TrainControl
from python_impl.arrays import Floats, Ints
from python_impl.caret.learners import LEARNERS

ESTIMATORS = {"ranger": Ranger, "glmnet": Glmnet, "gbm": Gbm, "glm": Glm}


def estimator(model: Model, stream: RRandom) -> Any:
    """The model, drawing from `stream` as R's does from R's."""
    built = ESTIMATORS[model.name](
        **{name.replace(".", "_"): value for name, value in model.settings}
    )
    if hasattr(built, "random_state"):
        built.random_state = stream
    return built


def built_in_learner(model: Model) -> Learner:
    def learner(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
        fitted = estimator(model, RRandom(seed)).fit(x_train, y_train)
        return np.asarray(fitted.predict_proba(x_test)[:, 1])

    return _stepped_glm if model == STEPPED_GLM else learner


def _stepped_glm(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    probability = Glm().fit(x_train[:, :5], y_train).predict_proba(x_test[:, :5])[:, 1]
    # The odd offset keeps a step away from round numbers, where rounding would decide.
    return np.floor(100 * probability + 0.4321) / 100


def tuned(model: Model, x: Floats, y: Ints, control: TrainControl, stream: RRandom) -> Train:
    """caret's train. A setting that caret tunes pins that column of the default grid."""
    learner = LEARNERS[model.name]
    settings = {name.replace(".", "_"): value for name, value in model.settings}
    pinned = {
        theirs: settings.pop(ours)
        for theirs, ours in learner.parameters.items()
        if ours in settings
    }
    grid = learner.default_grid(x, y, 3).assign(**pinned)
    return Train(model.name, control, grid, settings=settings, random_state=stream).fit(x, y)


@cache
def load_kernels(name: str) -> None:
    """Compile a model's loops, or read them from the cache, so that no cell is timed doing it."""
    draws = RRandom(1)
    x, y = draws.rnorm(100).reshape(50, 2), draws.sample(np.arange(50) % 2)
    built_in_learner(Model(name))(x, y, x, 1)
