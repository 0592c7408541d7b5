"""Time against R on one core, over the post's grid and on real tables.

python -m benchmarks.speed [--caret-resamples 25] [--model glmnet rpart]

With --caret-resamples 0, no tuning is timed.
"""

import argparse
import importlib.util
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.timing import print_table, seconds
from harness.execution.executors import open_executor
from harness.sides import r_session
from harness.study.data import Simulation
from harness.study.inputs import data_set
from python_impl import (
    CvGlmnet,
    Gbm,
    Glmnet,
    Knn,
    RandomForest,
    Ranger,
    Rpart,
    RRandom,
    Svm,
    TrainControl,
    model_matrix,
    train,
)
from python_impl.arrays import Floats, Ints
from python_impl.resampling import Bootstrap, Counts

GRID = range(5, 500, 50)
FITS = 4
ROUNDS = 3
IN_CARET = {"randomForest": "rf", "svm": "svmLinear2", "cv.glmnet": None}  # where names differ
Rivals = dict[str, Callable[[], Any]]
Timer = Callable[[Floats, Ints], dict[str, float]]


def scaled(make: Callable[[], Any]) -> Callable[[], Any]:
    return lambda: make_pipeline(StandardScaler(), make())


def rivals() -> dict[str, Rivals]:
    """For each of R's learners, ours and the nearest stock estimators."""
    l1 = {"solver": "liblinear", "intercept_scaling": 100}
    boosting = partial(GradientBoostingClassifier, max_depth=1, subsample=0.5, min_samples_leaf=10)
    tree = partial(DecisionTreeClassifier, min_samples_split=20, min_samples_leaf=7)
    found: dict[str, Rivals] = {
        "ranger": {
            "**Ranger**": Ranger,
            "scikit-learn's forest": partial(RandomForestClassifier, 500, min_samples_split=11),
        },
        "randomForest": {
            "**RandomForest**": RandomForest,
            "scikit-learn's forest": partial(RandomForestClassifier, 500),
        },
        "glmnet": {
            "**Glmnet**": Glmnet,
            "scikit-learn's L1 logistic": scaled(partial(LogisticRegression, l1_ratio=1, **l1)),
        },
        "cv.glmnet": {
            "**CvGlmnet**": CvGlmnet,
            "scikit-learn's, at 10 penalties": scaled(
                partial(
                    LogisticRegressionCV, Cs=np.geomspace(0.01, 10, 10), l1_ratios=[1], cv=10, **l1
                )
            ),
        },
        "gbm": {"**Gbm**": Gbm, "scikit-learn's boosting": boosting},
        "rpart": {"**Rpart**": partial(Rpart, xval=0), "scikit-learn's tree": tree},
        "svm": {
            "**Svm**": partial(Svm, probability=True),
            "scikit-learn's, calibrated": scaled(
                lambda: CalibratedClassifierCV(SVC(), ensemble=False)
            ),
        },
        "knn": {"**Knn**": Knn, "scikit-learn's neighbours": KNeighborsClassifier},
    }
    if importlib.util.find_spec("skglm"):
        from skglm import SparseLogisticRegression

        found["glmnet"]["skglm"] = scaled(partial(SparseLogisticRegression, 0.01))
    return found


def real_tables() -> list[tuple[Floats, Ints]]:
    """The complete rows of the tables in examples/."""
    folder = Path(__file__).parent.parent / "examples" / "data"
    tables = []
    for name, outcome, dropped in (
        ("pima", "type", []),
        ("biopsy", "class", []),
        ("pbc", "spiders", ["id"]),
    ):
        table = pd.read_csv(folder / f"{name}.csv").drop(columns=dropped).dropna()
        y = pd.factorize(table.pop(outcome), sort=True)[0]
        tables.append((np.ascontiguousarray(model_matrix(table).iloc[:, 1:], np.float64), y))
    return tables


def time_fits(model: str, x: Floats, y: Ints) -> dict[str, float]:
    """Seconds to fit to a bootstrap resample and predict all rows: the best of a few rounds."""
    resamples = Bootstrap().draw(y == 1, Counts(resamples=FITS), RRandom(x.shape[1]))
    training = [(x[rows], y[rows]) for rows in resamples]

    def fit_all(make: Callable[[], Any]) -> None:
        for pair in training:
            make().fit(*pair).predict_proba(x)

    times: dict[str, list[float]] = {name: [] for name in ("R", *rivals()[model])}
    for _ in range(ROUNDS):
        times["R"].append(
            r_session.call("time_fits", model=model, x=x, y=y, rows=np.array(resamples))[0]
        )
        for name, make in rivals()[model].items():
            if sum(times[name]) < 1:  # A longer time needs no second look.
                times[name].append(seconds(partial(fit_all, make)))
    return {name: min(values) / FITS for name, values in times.items()}


def time_train(method: str, resamples: int, x: Floats, y: Ints) -> dict[str, float]:
    control = TrainControl("optimism_boot", resamples)
    ours = partial(train, x, y, method, control, random_state=1, metric="ROC")
    return {
        "R": r_session.call("time_train", model=method, x=x, y=y, resamples=resamples)[0],
        "**train**": seconds(ours),
    }


def rows_of(work: str, timer: Timer) -> Iterator[list[str]]:
    grid = [data_set(Simulation(100, 50), p, 1, 1) for p in GRID]
    real = real_tables()
    for data in (grid[0], grid[1], real[-1]):
        timer(*data)  # Compilation and loading are reported by benchmarks.whole_run.
    on_grid = [timer(*data) for data in grid]
    on_real = [timer(*data) for data in real]
    theirs = np.array([times["R"] for times in on_grid])
    for name in list(on_grid[0])[1:]:
        ours = np.array([times[name] for times in on_grid])
        ratios = theirs / ours
        yield [
            work,
            name,
            *(f"{1000 * np.median(each):,.1f}" for each in (theirs, ours)),
            f"{np.median(ratios):.1f}",
            f"{ratios.min():.1f} (p = {GRID[ratios.argmin()]})",
            ", ".join(f"{times['R'] / times[name]:.1f}" for times in on_real),
        ]


def measure(models: list[str], caret_resamples: int) -> list[list[str]]:
    warnings.simplefilter("ignore")
    r_session.load(Path(__file__).with_suffix(".R"))
    fits = [row for model in models for row in rows_of(model, partial(time_fits, model))]
    if not caret_resamples:
        return fits
    methods = filter(None, (IN_CARET.get(model, model) for model in models))
    tuned = [(f"caret, {each}", partial(time_train, each, caret_resamples)) for each in methods]
    return fits + [row for pair in tuned for row in rows_of(*pair)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--caret-resamples", type=int, default=25)
    parser.add_argument("--model", nargs="+", choices=list(rivals()), default=list(rivals()))
    options = parser.parse_args()
    with open_executor(1, None) as executor:  # A worker is held to one thread.
        table = executor.submit(
            "the benchmark", measure, options.model, options.caret_resamples
        ).result()
    ratios = ("median ratio", "worst ratio", "ratios on real tables")
    print_table(("R", "Python", "R, ms", "Python, ms", *ratios), table)
