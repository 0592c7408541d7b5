"""How far each port in the catalogue is from R: ``python -m benchmarks.distances``.

Each is fitted on two thirds of a real table and predicts all of it. The exit status is 1 if a
mistake is too small to matter, or if a right port is not right.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from benchmarks.ports.entry import Entry
from benchmarks.ports.mistakes import MISTAKES
from benchmarks.ports.right import RIGHT
from benchmarks.ports.tables import COMPLETE_TABLES, R_FOLDER, model_matrix, real_table
from benchmarks.timing import print_table
from harness.sides.r_version import WITHOUT_PROFILES
from python_impl import Gbm, Glm, Glmnet, Ranger, RRandom
from python_impl.arrays import Flags, Floats, Ints

LEAST_MISTAKE = 0.02
MOST_RIGHT = 0.005
# The fits on each side for a random model; any other gets one.
SEEDS = {"ranger": 8, "gbm": 40, "svm.R": 100, "cv_glmnet.R": 60}
BUILT_IN: dict[str, Callable[[int], Any]] = {
    "glm": lambda seed: Glm(),
    "glmnet": lambda seed: Glmnet(),
    "ranger": lambda seed: Ranger(random_state=RRandom(seed)),
    "gbm": lambda seed: Gbm(random_state=seed),
}


@dataclass(frozen=True)
class Job:
    model: str
    table: str
    as_frame: bool

    @property
    def seeds(self) -> int:
        return SEEDS.get(self.model, 1)


@dataclass(frozen=True)
class Gap:
    table: str
    distance: float
    seed_sd: float
    within_noise: bool


def jobs_of(entry: Entry) -> list[Job]:
    tables = [entry.table] if entry.table else COMPLETE_TABLES
    return [Job(entry.model, table, entry.as_frame) for table in tables]


@cache
def split(name: str, as_frame: bool) -> tuple[pd.DataFrame, Ints, Flags]:
    """Features, outcomes, and which rows are for training."""
    table = real_table(name)
    features = table.drop(columns="y")
    train = np.random.default_rng(0).permutation(len(table)) < 2 * len(table) // 3
    return features if as_frame else model_matrix(features), table["y"].to_numpy(), train


def predict(port: Any, job: Job, seed: int) -> Floats:
    features, y, train = split(job.table, job.as_frame)
    x = features if job.as_frame else features.to_numpy()
    if not hasattr(port, "fit"):
        return np.asarray(port(x[train], y[train], x, seed))
    seeded = {name: seed for name in port.get_params() if name.endswith("random_state")}
    model = clone(port).set_params(**seeded).fit(x[train], y[train])
    return np.asarray(model.predict_proba(x)[:, 1])


def built_in_answer(job: Job) -> Floats:
    """R's probabilities (seeds, rows), from python_impl."""
    features, y, train = split(job.table, job.as_frame)
    x = features.to_numpy()
    models = [BUILT_IN[job.model](seed) for seed in range(1, job.seeds + 1)]
    return np.array([model.fit(x[train], y[train]).predict_proba(x)[:, 1] for model in models])


def answers_from_r(jobs: list[Job]) -> dict[Job, Floats]:
    """R's probabilities (seeds, rows), from one Rscript call, for the jobs that R accepts."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = {job: folder / f"{number}.txt" for number, job in enumerate(jobs)}
        lines = []
        for job, answer in paths.items():
            features, y, train = split(job.table, job.as_frame)
            data = answer.with_suffix(".csv")
            features.assign(y=y, in_training=train.astype(int)).to_csv(data, index=False)
            lines.append((R_FOLDER / job.model, data, int(job.as_frame), job.seeds, answer))
        columns = ["model", "data", "as_frame", "seeds", "answer"]
        pd.DataFrame(lines, columns=columns).to_csv(folder / "jobs.csv", index=False)
        subprocess.run(
            ["Rscript", *WITHOUT_PROFILES, str(R_FOLDER / "run_fits.R"), name], check=True
        )
        return {job: np.loadtxt(path, ndmin=2) for job, path in paths.items() if path.exists()}


def within_noise(ours: Floats, theirs: Floats) -> bool:
    """Whether at least 1% of shuffles of the fits between the sides part the means as widely."""
    fits = np.vstack([ours, theirs])
    sides = np.repeat([1.0, -1.0], len(ours))
    shuffles = np.random.default_rng(0).permuted(np.tile(sides, (999, 1)), axis=1)
    widths = np.linalg.norm(shuffles @ fits, axis=1)
    return bool(np.mean(widths >= np.linalg.norm(sides @ fits)) >= 0.01)


def gap(entry: Entry, job: Job, theirs: Floats) -> Gap:
    """The distance between the means, less what seed noise adds to it."""
    # Not R's seeds, as the correction is for independent fits.
    seeds = np.random.default_rng(1).integers(10**6, 10**9, job.seeds)
    ours = np.array([predict(entry.port, job, int(seed)) for seed in seeds])
    if not np.isfinite(ours).all():
        raise ValueError(f"{entry.name!r} gives missing probabilities on {job.table}.")
    square = np.mean((ours.mean(axis=0) - theirs.mean(axis=0)) ** 2)
    if job.seeds == 1:
        return Gap(job.table, np.sqrt(square), 0.0, False)
    variance = theirs.var(axis=0, ddof=1).mean()
    noise = (variance + ours.var(axis=0, ddof=1).mean()) / job.seeds
    distance = np.sqrt(max(square - noise, 0))
    return Gap(job.table, distance, np.sqrt(variance), within_noise(ours, theirs))


def main() -> int:
    entries = [*MISTAKES, *RIGHT]
    jobs = list(dict.fromkeys(job for entry in entries for job in jobs_of(entry)))
    answers = answers_from_r([job for job in jobs if job.model not in BUILT_IN])
    answers |= {job: built_in_answer(job) for job in jobs if job.model in BUILT_IN}
    rows = []
    missed = []
    for entry in entries:
        gaps = [gap(entry, job, answers[job]) for job in jobs_of(entry) if job in answers]
        if not gaps:
            raise ValueError(f"R gives no answer for {entry.name!r}.")
        widest = max(gaps, key=lambda found: found.distance)
        if entry.cause:
            holds = widest.distance >= max(LEAST_MISTAKE, widest.seed_sd)
        else:
            holds = all(found.distance < MOST_RIGHT or found.within_noise for found in gaps)
        if not holds:
            missed.append(entry.name)
        distance = f"{widest.distance:.4f}" + (" (noise)" if widest.within_noise else "")
        seed_sd = f"{widest.seed_sd:.4f}" if entry.model in SEEDS else "-"
        rows.append((entry.name, entry.cause or "right", distance, widest.table, seed_sd))
    print_table(["Port", "Cause", "Distance", "Table", "R's seed SD"], rows)
    for name in missed:
        print(f"Does not belong in the catalogue: {name}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
