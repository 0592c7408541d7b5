"""How often the verdict is right, and its guess, for each port of the catalogue, over many seeds.

    python -m benchmarks.error_rates
    python -m benchmarks.error_rates --random-learners

Each run goes through the harness's own two stages and checks. Finished runs are appended to a log,
so the command can be stopped and started again.
"""

import argparse
import itertools
import json
from collections.abc import Callable, Iterator
from concurrent.futures import as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from scipy import stats

from benchmarks.ports import built, mistakes, right
from benchmarks.ports.built import AT_MARGIN, RIGHT, WRONG, Port
from benchmarks.ports.entry import Entry
from benchmarks.ports.trial import SharedR, run_trial
from benchmarks.timing import print_table
from harness.execution.capacity import cores
from harness.execution.executors import open_executor
from harness.learners import LEARNERS
from harness.verdicts.intervals import Verdict

MISTAKE = "everyday mistakes"
KINDS = {RIGHT: "right", AT_MARGIN: "at the margin", WRONG: "built wrong", MISTAKE: MISTAKE}
# A right port of these takes minutes of seeds, and one of the others a few seconds.
NOISY = ("ranger", "gbm", "svm.R", "cv_glmnet.R")
SLOW = ("naive_bayes.R", "glm_imputed.R")
# For --random-learners. None is simulated data, and no run of the catalogue has these seeds.
SMALL_TABLES = ("kyphosis", "veteran", "lung", "birthwt", "melanoma", None)
FIRST_FRESH_SEED = 1001


@dataclass(frozen=True)
class Listed:
    kind: str
    port: Port | Entry

    @property
    def name(self) -> str:
        port = self.port
        if isinstance(port, Port):
            return f"{port.model}: {port.name}"
        return f"{port.name} ({port.table})" if port.table else port.name

    def is_run_at(self, seed: int) -> bool:
        """It takes the most runs to show a rare `disagree`, so the quick right ports get those."""
        if self.kind != RIGHT or self.port.model in NOISY:
            return seed == 14
        return seed % 7 == 0 or self.port.model not in SLOW


CATALOGUE = [
    *(Listed(port.kind, port) for port in built.BUILT),
    *(Listed(RIGHT, entry) for entry in right.RIGHT),
    *(Listed(MISTAKE, entry) for entry in mistakes.MISTAKES),
]


def run_model(seed: int, model: str) -> list[dict[str, Any]]:
    """The ports of one model share R's side."""
    r = SharedR()
    fits: dict[Any, Any] = {}
    return [
        {"port": each.name, "model": model, **run_trial(each.port, seed, r, fits)}
        for each in CATALOGUE
        if each.port.model == model and each.is_run_at(seed)
    ]


def fresh_runs(count: int) -> list[tuple[int, str, str | None]]:
    """Every random learner on every table in turn. A seed to each makes the runs independent."""
    models = [name for name, learner in LEARNERS.items() if learner.random]
    turns = itertools.islice(itertools.cycle(itertools.product(SMALL_TABLES, models)), count)
    return [(seed, model, table) for seed, (table, model) in enumerate(turns, FIRST_FRESH_SEED)]


def run_with_other_seeds(seed: int, model: str, table: str | None) -> list[dict[str, Any]]:
    port = Entry("other seeds", None, model, table=table)
    return [{"model": model, "table": table, **run_trial(port, seed, SharedR(), {}, quick=True)}]


def _rate(hits: pd.Series) -> str:
    low, high = stats.binomtest(int(hits.sum()), len(hits)).proportion_ci()
    return f"{hits.mean():.1%} ({100 * low:.1f} to {100 * high:.2f})"


def _rates(runs: pd.DataFrame) -> Iterator[list[str]]:
    checks = {"verdict": "**the verdict**", "curve": "the curve alone", "t test": "a plain t test"}
    for kind, words in KINDS.items():
        own = runs[runs["kind"] == kind]
        for check, name in checks.items() if len(own) else ():
            rates = [_rate(own[check] == verdict) for verdict in ("agree", "disagree")]
            yield [words, str(len(own)), name, *rates]


def _by_port(runs: pd.DataFrame) -> Iterator[list[str]]:
    for each in CATALOGUE:
        own = runs[runs["port"] == each.name]
        if len(own):
            counts = [len(own), *((own["verdict"] == k).sum() for k in ("agree", "disagree"))]
            guessed = ", ".join(sorted(set(own["guess"].dropna())))
            margin = f"{own['margin'].max():g}"
            yield [each.name, KINDS[each.kind], *map(str, counts), margin, guessed]


def report(runs: pd.DataFrame) -> None:
    listed = runs["port"].map({each.name: each for each in CATALOGUE})
    runs = runs.assign(kind=[each.kind for each in listed], cause=[k.port.cause for k in listed])
    print_table(("ports", "runs", "judged by", "agree", "disagree"), _rates(runs))
    guessed = runs.dropna(subset="guess")
    correct = pd.Series(
        [row.cause in row.guess.split(" or ") for row in guessed.itertuples()], dtype=bool
    )
    if len(correct):
        print(
            f"Of {(runs['verdict'] == 'disagree').sum()} runs that disagree, {len(correct)} had a "
            f"guess, and {correct.sum()} of those were right: {_rate(correct)}.\n"
        )
    columns = ("port", "is", "runs", "agree", "disagree", "widest margin", "guess")
    print_table(columns, _by_port(runs))


def report_random(runs: pd.DataFrame) -> None:
    def row(name: str, own: pd.DataFrame) -> list[object]:
        counts = [(own["verdict"] == each).sum() for each in Verdict]
        return [name, len(own), *counts, f"{own['margin'].min():g} to {own['margin'].max():g}"]

    groups = [*runs.groupby("model"), ("all", runs)]
    print_table(("learner", "runs", *Verdict, "margin"), itertools.starmap(row, groups))
    for verdict in Verdict:
        print(f"{verdict}: {_rate(runs['verdict'] == verdict)}")
    for run in runs[runs["verdict"] != Verdict.AGREE].sort_values("seed").itertuples():
        print(f"Seed {run.seed}, {run.model}, {run.verdict}: {run.finding}")


def gather(
    work: Callable[..., list[dict[str, Any]]], wanted: list[Any], log: Path, jobs: int
) -> pd.DataFrame:
    """`wanted` has the arguments of each call, which start with its seed and its model."""
    log.parent.mkdir(parents=True, exist_ok=True)
    log.touch()
    done = {(row["seed"], row["model"]) for row in map(json.loads, log.read_text().splitlines())}
    with open_executor(jobs, None) as executor:
        calls = [
            executor.submit(f"{model} at seed {seed}", work, seed, model, *more)
            for seed, model, *more in dict.fromkeys(wanted)
            if (seed, model) not in done
        ]
        for call in as_completed(calls):
            with log.open("a") as file:
                file.writelines(json.dumps(row) + "\n" for row in call.result())
    runs = pd.read_json(log, lines=True)
    return runs[runs["seed"].isin([seed for seed, *_ in wanted])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--random-learners",
        action="store_true",
        help="in place of the catalogue, right ports of the random learners in quick studies",
    )
    parser.add_argument("--seeds", type=int, help="default: 42, or 60 with --random-learners")
    parser.add_argument("--jobs", type=int, default=cores())
    parser.add_argument("--log", type=Path, help="default: a file in results/")
    options = parser.parse_args()
    if options.random_learners:
        log = options.log or Path("results/error-rates-random.jsonl")
        runs = gather(run_with_other_seeds, fresh_runs(options.seeds or 60), log, options.jobs)
        report_random(runs)
    else:
        wanted = [
            (seed, each.port.model)
            for seed in range(1, (options.seeds or 42) + 1)
            for each in CATALOGUE
            if each.is_run_at(seed)
        ]
        log = options.log or Path("results/error-rates.jsonl")
        runs = gather(run_model, wanted, log, options.jobs)
        report(runs)
    print(f"{runs['seconds'].sum() / 60:.0f} core-minutes.")


if __name__ == "__main__":
    main()
