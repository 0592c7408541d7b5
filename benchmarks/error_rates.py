"""How often the verdict is right, for each port of the catalogue, over many seeds.

    python -m benchmarks.error_rates --seeds 32

Each run is the default study, through the harness's own two stages and checks. python_impl stands
in for R, whose numbers it gives from the same seeds, and fits are shared among the ports of a
seed. Finished runs are appended to a log, so the command can be stopped and started again.
"""

import argparse
import json
import time
from collections.abc import Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.catalogue import AT_MARGIN, CATALOGUE, RIGHT, WRONG, Port
from harness.cells import Cell, Probe
from harness.comparison.gathering import Gathering
from harness.comparison.judging import judge, run_tail
from harness.comparison.study import CompareOptions, Study
from harness.execution.executors import open_executor
from harness.execution.progress import Progress
from harness.execution.runner import Runner
from harness.limits import cores
from harness.models import PINNED, PINNED_PLATFORM, STEPPED_GLM, Model
from harness.outcomes import Outcome
from harness.sides.learners import built_in_learner
from harness.sides.ports import Learner
from harness.sides.python_side import PythonSide
from harness.sides.sklearn_port import closest_in_sklearn
from harness.storage.store import Store
from harness.verdicts.intervals import Verdict, disagree_tail, worst
from python_impl.arrays import Floats, Ints


@dataclass
class StandInR:
    outcomes: dict[str, Outcome] = field(default_factory=dict)

    name, identity, in_worker, workers = "R", None, False, 1
    versions = PINNED | {"platform": PINNED_PLATFORM}

    def has(self, unit: Cell | Probe) -> bool:
        return True

    def run(self, units: Any) -> list[Outcome]:
        if missing := [unit for unit in units if unit.key not in self.outcomes]:
            self.outcomes |= zip(
                (unit.key for unit in missing), PythonSide().run(missing), strict=True
            )
        return [self.outcomes[unit.key] for unit in units]


@dataclass(frozen=True)
class CatalogueSide(PythonSide):
    entry: Port = CATALOGUE[0]
    fits: dict[object, Floats] = field(default_factory=dict)

    in_worker = False

    def learner(self, model: Model) -> Learner:
        if model == STEPPED_GLM:
            return built_in_learner(model)
        changed = replace(model, settings=self.entry.settings)
        plain = closest_in_sklearn(model) if self.entry.sklearn else built_in_learner(changed)

        def learner(x: Floats, y: Ints, new_x: Floats, seed: int) -> Floats:
            key = changed, self.entry.sklearn, seed, new_x.shape, x[:, 0].tobytes()
            if key not in self.fits:
                self.fits[key] = plain(x, y, new_x, seed)
            return (
                self.entry.change(self.fits[key], x, y, new_x)
                if self.entry.change
                else self.fits[key]
            )

        return learner


def run_seed(seed: int, numbers: Sequence[int]) -> list[dict[str, Any]]:
    r, rows = StandInR(), []
    fits: dict[object, Floats] = {}
    for port in (CATALOGUE[number] for number in numbers):
        began = time.process_time()
        options = CompareOptions(
            model=port.model,
            p=port.p,
            seed=seed,
            independent_seeds=True,
            port_validation=port.procedure,
        )
        study = Study.of(options)
        side = CatalogueSide(None, study.procedure, True, entry=port, fits=fits)
        no_workers: Any = r  # Both sides run in this process.
        evidence = Gathering(study, Runner(no_workers, Store(), Progress(False)), r, side).gather()
        (comparison,) = judge(evidence, r.versions, run_tail(study))
        points = [point for point, _ in comparison.points.values()]
        rows.append(
            {
                "seed": seed,
                "port": f"{port.model}: {port.name}",
                "verdict": comparison.verdict,
                "curve": worst(
                    point.verdict(study.margin, disagree_tail(len(points))) for point in points
                ),
                "t test": _plain_t_test(
                    np.array([point.differences[: study.replicates] for point in points])
                ),
                "seconds": time.process_time() - began,
            }
        )
    return rows


def _plain_t_test(differences: Floats) -> Verdict:
    """The usual mistake: agreement unless some p differs at 5%, with Bonferroni's correction."""
    tail = disagree_tail(len(differences))
    size, spread = differences.shape[1], differences.std(axis=1, ddof=1)
    significant = (
        np.abs(differences.mean(axis=1))
        > stats.t.isf(tail, size - 1) * spread / np.sqrt(size) + 1e-12
    )
    return Verdict.DISAGREE if significant.any() else Verdict.AGREE


def _rate(runs: pd.DataFrame, check: str, verdict: str) -> str:
    hits = int((runs[check] == verdict).sum())
    low, high = stats.binomtest(hits, len(runs)).proportion_ci()
    return f"{hits / len(runs):.1%} ({100 * low:.1f} to {100 * high:.1f})"


def tables(runs: pd.DataFrame) -> str:
    runs = runs.assign(
        kind=runs["port"].map({f"{port.model}: {port.name}": port.kind for port in CATALOGUE})
    )
    lines = ["| ports | runs | judged by | agree | disagree |", "| --- | --- | --- | --- | --- |"]
    for kind in (RIGHT, AT_MARGIN, WRONG):
        own = runs[runs["kind"] == kind]
        for check, name in (
            ("verdict", "**the verdict**"),
            ("curve", "the curve alone"),
            ("t test", "a plain t test"),
        ):
            lines.append(
                f"| {kind} | {len(own)} | {name} | {_rate(own, check, 'agree')} | "
                f"{_rate(own, check, 'disagree')} |"
            )
    lines += [
        "",
        "| port | is | runs | agree | disagree | curve alone agrees | t test agrees |",
        "| --- " * 7 + "|",
    ]
    for port in CATALOGUE:
        own = runs[runs["port"] == f"{port.model}: {port.name}"]
        counts = [(own[check] == "agree").sum() for check in ("verdict", "curve", "t test")]
        counts.insert(1, (own["verdict"] == "disagree").sum())
        lines.append(
            f"| {port.model}: {port.name} | {port.kind} | {len(own)} | "
            f"{' | '.join(map(str, counts))} |"
        )
    return "\n".join([*lines, "", f"{runs['seconds'].sum() / 3600:.1f} core-hours."])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=32)
    parser.add_argument("--jobs", type=int, default=cores())
    parser.add_argument("--log", type=Path, default=Path("results/error-rates.jsonl"))
    options = parser.parse_args()
    options.log.parent.mkdir(parents=True, exist_ok=True)
    options.log.touch()
    done = {json.loads(line)["seed"] for line in options.log.read_text().splitlines()}
    with open_executor(options.jobs, None) as executor:
        calls = []
        for seed in sorted(set(range(1, options.seeds + 1)) - done):
            numbers = [k for k, port in enumerate(CATALOGUE) if seed % port.every == 0]
            calls.append(executor.submit(f"seed {seed}", run_seed, seed, numbers))
        for call in as_completed(calls):
            with options.log.open("a") as log:
                log.writelines(json.dumps(row) + "\n" for row in call.result())
    runs = pd.read_json(options.log, lines=True)
    print(tables(runs[runs["seed"] <= options.seeds]))


if __name__ == "__main__":
    main()
