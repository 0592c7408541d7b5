"""Checking the claims, from options to stored results."""

import time
from collections import Counter
from collections.abc import Iterator

import numpy as np

from harness import parsing
from harness.commands.claims.bias_map import bias_map
from harness.commands.claims.catalogue import CLAIMS, Arm, Claim
from harness.commands.claims.document import document
from harness.commands.claims.figures import figures
from harness.commands.claims.forest_check import SETTINGS, check_forests
from harness.commands.claims.notebook import ENGINES, EXPERIMENTS, N, NotebookSide, P, Pass
from harness.commands.claims.options import ClaimsOptions
from harness.commands.claims.summary import (
    ClaimEntry,
    ClaimsSettings,
    ClaimsSummary,
    ForestEntry,
    WithStockForests,
)
from harness.commands.claims.verdicts import FEWEST_FOR_A_FIGURE, judged
from harness.commands.entries import work_entry
from harness.commands.results import Result
from harness.commands.sizes import DEFAULTS
from harness.errors import unknown
from harness.execution.capacity import worker_bytes
from harness.execution.progress import duration
from harness.execution.runner import Runner
from harness.execution.session import local_workers, running
from harness.output.publishing import Presentation
from harness.output.spreadsheet import as_csv
from harness.output.summaries import stamp, strict
from harness.sides.python_side import PythonSide
from harness.storage.folder import ResultsFolder
from harness.study.cells import Cell, cell_jobs
from harness.study.data import Simulation
from harness.study.methods import CARET, SizedMethod
from harness.study.models import Model
from harness.study.replies import Reply
from harness.verdicts.intervals import Verdict, worst

CLAIMS_FILE = "claims.csv"
MAP_FILE = "map.csv"
STOCK_PASS_SECONDS = 500
PRESENTATION = Presentation(document, figures, ("notebook", "bias-map", "error-map"))


def run_claims(options: ClaimsOptions) -> Result[ClaimsSummary]:
    if options.engine not in ENGINES:
        raise unknown("--engine", options.engine, ENGINES)
    began = time.perf_counter()
    seed = parsing.seed(options.seed)
    sizes = {claim.id: _replicates(claim, options) for claim in CLAIMS}
    settings = ClaimsSettings(
        seed=seed, quick=options.quick, engine=options.engine, replicates=sizes
    )
    workers = local_workers(options.jobs, options.scheduler, worker_bytes(N, P, 0))
    names = [*PRESENTATION.file_names, CLAIMS_FILE, MAP_FILE]
    folder = ResultsFolder.prepare(options.out, options.command, settings, names)

    forests: WithStockForests = {}
    with running(workers, options.scheduler, folder.store, options.progress) as runner:
        claims = _claims(runner, options, sizes)
        biases = bias_map(runner, seed, options.quick)
        if options.engine == "sklearn":
            forests["forest_check"] = check_forests(runner, seed, 2 if options.quick else SETTINGS)
        work = work_entry(runner)

    summary = ClaimsSummary(
        **stamp(options.command, seed, options.command_line),
        statement=_statement(claims) + _of_forests(forests.get("forest_check")),
        claims=claims,
        map=biases,
        **forests,
        **work,
        seconds={"wall": time.perf_counter() - began},
        settings=settings,
    )
    summary = strict(summary)
    rows = [
        {name: value for name, value in claim.items() if name != "draws"}
        for claim in summary["claims"]
    ]
    files = {CLAIMS_FILE: as_csv(rows), MAP_FILE: as_csv(summary["map"])}
    return Result(PRESENTATION, summary, PRESENTATION.publish(folder, summary, files), rows)


def _replicates(claim: Claim, options: ClaimsOptions) -> int:
    if options.replicates is not None:
        return parsing.count(options.replicates, "--replicates", 2)
    if not options.quick:
        return claim.replicates
    is_of_the_notebook = isinstance(claim.plus[0], str)
    return FEWEST_FOR_A_FIGURE if is_of_the_notebook else max(3, claim.replicates // 6)


def _claims(runner: Runner, options: ClaimsOptions, sizes: dict[str, int]) -> list[ClaimEntry]:
    passes = [[Pass(options.engine, k + 1, options.seed)] for k in range(sizes[CLAIMS[0].id])]
    if options.engine == "sklearn":
        expected = duration(STOCK_PASS_SECONDS * len(passes) / runner.executor.workers)
        runner.progress.say(
            f"Stock scikit-learn is expected to take about {expected}; --replicates makes it less."
        )
    notebook = {
        unit.replicate: reply.aucs
        for unit, (reply,) in runner.run("The notebook", passes, [NotebookSide()])
    }
    cells = dict.fromkeys(
        cell
        for claim in CLAIMS
        for replicate in range(1, sizes[claim.id] + 1)
        for arm in (*claim.plus, *claim.minus)
        for cell in _cells(arm, replicate, options.seed)
    )
    found = {
        cell: _parts(reply)
        for cell, (reply,) in runner.run("The post", cell_jobs(cells), [PythonSide()])
    }

    def value(arm: Arm | str, replicate: int) -> float:
        if isinstance(arm, str):
            return float(notebook[replicate][EXPERIMENTS.index(arm)])
        return float(
            np.mean([found[cell][arm.part] for cell in _cells(arm, replicate, options.seed)])
        )

    def statistic(claim: Claim, replicate: int) -> float:
        plus, minus = (
            [value(arm, replicate) for arm in arms] or [0.0] for arms in (claim.plus, claim.minus)
        )
        return float(np.mean(plus) - np.mean(minus))

    return [
        judged(claim, np.array([statistic(claim, k + 1) for k in range(sizes[claim.id])]))
        for claim in CLAIMS
    ]


def _cells(arm: Arm | str, replicate: int, seed: int) -> Iterator[Cell]:
    if isinstance(arm, Arm):
        resamples = DEFAULTS.caret_resamples if CARET in arm.validation else DEFAULTS.resamples
        validation = SizedMethod.of(arm.validation, resamples, folds=10, repeats=100)
        data = Simulation(arm.n, arm.n // 2, arm.signal)
        yield from (Cell(Model(arm.model), data, validation, p, replicate, seed) for p in arm.p)


def _parts(reply: Reply) -> dict[str, float]:
    own = reply.aucs[1 : 1 + len(reply.aucs) // 2]  # as the optimism bootstrap lays them out
    return {
        "estimate": reply.estimate,
        "error": reply.estimate - reply.truth,
        "own": float(own.mean()) if len(own) else np.nan,
    }


def _statement(claims: list[ClaimEntry]) -> str:
    counts = Counter(claim["verdict"] for claim in claims)
    failed = ", ".join(claim["id"] for claim in claims if claim["verdict"] == "fails")
    named = f" ({failed})" if failed else ""
    return (
        f"Of {len(claims)} claims and controls, {counts['holds']} hold, {counts['fails']} fail"
        f"{named} and {counts['inconclusive']} are inconclusive."
    )


def _of_forests(check: list[ForestEntry] | None) -> str:
    if check is None:
        return ""
    verdict = worst(Verdict(row["verdict"]) for row in check)
    return f" The two forests' prediction check says {verdict}."
