"""Our learners beside the fastest other Python packages, on one thread and on real tables.

python -m benchmarks.peers [--table Sonar musk] [--learner Glmnet Svm]

A time is for one fit to a table's training rows and the scores of its other rows. It is the
processor's over all threads, so a second thread would gain nothing. The peers are not in the
environment; docs/speed.md says how to install them beside it.
"""

import argparse
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.metadata import version
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

from benchmarks.timing import print_table
from harness.execution.executors import open_executor
from harness.sides.r_version import WITHOUT_PROFILES
from python_impl import Gbm, Glmnet, RandomForest, Ranger, RRandom, Svm
from python_impl.arrays import Floats, Ints

TRAINING_ROWS = {
    "Sonar": 100,
    "musk": 400,
    "DNA": 2_500,
    "Satellite": 5_000,
    "LetterRecognition": 15_000,
    "Shuttle": 50_000,
    # No code was profiled on the following. Keep it so, or add others.
    "Ionosphere": 100,
    "mdrr": 400,
    "segmentationData": 1_500,
    "spam": 4_000,
    "diamonds": 50_000,
}
PENALTY = 0.01
TREES = 100
SPLITS = 3  # in a boosted tree
ROUNDS = 5
ENOUGH_SECONDS = 1  # Beyond this, a time needs no second look.
WARM_UP_ROWS = 5_000  # enough for the code that only long tables need

Scorer = Callable[[Floats, Ints, Floats], Floats]


class Split(NamedTuple):
    x: Floats
    y: Ints
    new_x: Floats
    new_y: Ints


class Timing(NamedTuple):
    seconds: float
    auc: float  # It shows whether the settings are alike.


def risks(make: Callable[[], Any], x: Floats, y: Ints, new_x: Floats) -> Floats:
    return np.asarray(make().fit(x, y).predict_proba(new_x)[:, 1])


def scaled(x: Floats, new_x: Floats) -> tuple[Floats, Floats]:
    """Our lasso and svm scale the columns within their time, so their peers do too."""
    scaler = StandardScaler().fit(x)
    return scaler.transform(x), scaler.transform(new_x)


def adelie_lasso(x: Floats, y: Ints, new_x: Floats) -> Floats:
    adelie = import_module("adelie")
    x, new_x = scaled(x, new_x)
    family = adelie.glm.binomial(y.astype(float))
    fit = adelie.grpnet(
        np.asfortranarray(x), family, lmda_path=np.array([PENALTY]), progress_bar=False
    )
    return np.asarray(new_x @ fit.betas[-1].toarray()[0] + fit.intercepts[-1])


def glum_lasso(x: Floats, y: Ints, new_x: Floats) -> Floats:
    x, new_x = scaled(x, new_x)
    lasso = import_module("glum").GeneralizedLinearRegressor(
        family="binomial", alpha=PENALTY, l1_ratio=1
    )
    return np.asarray(lasso.fit(x, y).predict(new_x))


def lightgbm_boosting(x: Floats, y: Ints, new_x: Floats) -> Floats:
    lightgbm = import_module("lightgbm")
    settings = {
        "objective": "binary",
        "num_leaves": SPLITS + 1,
        "learning_rate": 0.1,
        "min_data_in_leaf": 10,
        "bagging_fraction": 0.5,
        "bagging_freq": 1,
        "num_threads": 1,
        "verbosity": -1,
    }
    booster = lightgbm.train(settings, lightgbm.Dataset(x, y), TREES)
    return np.asarray(booster.predict(new_x, num_threads=1))


def intel_forest(least_to_split: int, x: Floats, y: Ints, new_x: Floats) -> Floats:
    forest = import_module("sklearnex.ensemble").RandomForestClassifier
    make = partial(forest, TREES, min_samples_split=least_to_split, n_jobs=1, random_state=1)
    return risks(make, x, y, new_x)


def our_svm(x: Floats, y: Ints, new_x: Floats) -> Floats:
    return Svm().fit(x, y).decision_function(new_x)


def intel_svm(x: Floats, y: Ints, new_x: Floats) -> Floats:
    x, new_x = scaled(x, new_x)
    machine = import_module("sklearnex.svm").SVC(gamma="auto", n_jobs=1)
    return np.asarray(machine.fit(x, y).decision_function(new_x))


# For each learner: ours, and its peers by the names of their packages.
CONTESTS: dict[str, tuple[Scorer, dict[str, Scorer]]] = {
    "Glmnet": (
        partial(risks, partial(Glmnet, s=PENALTY)),
        {"adelie": adelie_lasso, "glum": glum_lasso},
    ),
    "Gbm": (
        partial(risks, partial(Gbm, TREES, SPLITS, random_state=1)),
        {"lightgbm": lightgbm_boosting},
    ),
    "Ranger": (
        partial(risks, partial(Ranger, TREES, random_state=1)),
        {"scikit-learn-intelex": partial(intel_forest, 11)},
    ),
    "RandomForest": (
        partial(risks, partial(RandomForest, TREES, random_state=1)),
        {"scikit-learn-intelex": partial(intel_forest, 2)},
    ),
    "Svm": (our_svm, {"scikit-learn-intelex": intel_svm}),
}


def splits(names: list[str]) -> dict[str, Split]:
    """The training rows are a random sample. A constant column would keep svm from scaling."""
    script = Path(__file__).with_suffix(".R")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["Rscript", *WITHOUT_PROFILES, str(script), folder], check=True)
        tables = {name: pd.read_csv(Path(folder, f"{name}.csv")) for name in names}
    found = {}
    for name, table in tables.items():
        y = table.pop("outcome").to_numpy()
        x = table.to_numpy(np.float64)
        rows, others = np.split(RRandom(1).indices(len(y)), [TRAINING_ROWS[name]])
        x = x[:, np.ptp(x[rows], axis=0) > 0].copy()
        found[name] = Split(x[rows], y[rows], x[others], y[others])
    return found


def timing(scorer: Scorer, split: Split) -> Timing:
    """The best of a few rounds. An earlier fit does the importing and compiling."""
    warnings.simplefilter("ignore")
    scorer(split.x[:WARM_UP_ROWS], split.y[:WARM_UP_ROWS], split.new_x)
    times: list[float] = []
    while len(times) < ROUNDS and sum(times) < ENOUGH_SECONDS:
        began = time.process_time()
        scores = scorer(split.x, split.y, split.new_x)
        times.append(time.process_time() - began)
    return Timing(min(times), roc_auc_score(split.new_y, scores))


def contest(learner: str, split: Split) -> tuple[Timing, list[Timing]]:
    """Ours, and each peer's."""
    scorer, peers = CONTESTS[learner]
    return timing(scorer, split), [timing(peer, split) for peer in peers.values()]


def ratio(ours: Timing, theirs: Timing) -> str:
    """The peer's time over ours, in bold where we lose."""
    times = theirs.seconds / ours.seconds
    return f"{times:.1f}" if times >= 1 else f"**{times:.2f}**"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", nargs="+", choices=TRAINING_ROWS, default=list(TRAINING_ROWS))
    parser.add_argument("--learner", nargs="+", choices=CONTESTS, default=list(CONTESTS))
    options = parser.parse_args()
    pairs = [(learner, peer) for learner in options.learner for peer in CONTESTS[learner][1]]
    print(", ".join(sorted({f"{peer} {version(peer)}" for _, peer in pairs})), end="\n\n")
    ratios = []
    times = []
    gaps = []
    with open_executor(1, None) as executor:  # A worker is held to one thread.
        for name, split in splits(options.table).items():
            calls = (executor.submit(name, contest, each, split) for each in options.learner)
            results = [call.result() for call in calls]
            duels = [(ours, theirs) for ours, peers in results for theirs in peers]
            size = f"{len(split.x):,}", split.x.shape[1]
            ratios.append([name, *size, *starmap(ratio, duels)])
            times.append([name, *(f"{1000 * ours.seconds:,.1f}" for ours, _ in results)])
            gaps.append([ours.auc - theirs.auc for ours, theirs in duels])
    furthest = (f"{max(each, key=abs):+.3f}" for each in zip(*gaps, strict=True))
    ratios.append(["our AUC minus the peer's, where furthest", "", "", *furthest])
    headings = (f"{peer} / `{learner}`" for learner, peer in pairs)
    print_table(("table", "rows", "columns", *headings), ratios)
    print_table(("our time, ms", *(f"`{learner}`" for learner in options.learner)), times)


if __name__ == "__main__":
    main()
