"""One comparison, from options to stored results."""

import time
from pathlib import Path

from harness.comparison import worst_probe
from harness.comparison.gathering import Gathering
from harness.comparison.judging import judge, run_tail
from harness.comparison.study import CompareOptions, Study
from harness.comparison.summary import cell_rows, summarise
from harness.execution.runner import Side
from harness.execution.session import local_workers, running
from harness.output.publishing import file_names, publish
from harness.results import ComparisonResult
from harness.sides.choose_r import choose_r, r_packages
from harness.sides.live_r import LiveR
from harness.sides.python_side import PythonSide
from harness.sides.recorded_r import Recorder
from harness.storage.folder import ResultsFolder
from harness.storage.store import Store
from harness.summaries import as_csv, stamped

CELLS_FILE = "cells.csv"


def run_comparison(
    study: Study,
    options: CompareOptions,
    store_results: bool,
    progress: bool,
    python: Side | None = None,
) -> ComparisonResult:
    """`python` stands in for the Python side that the options describe."""
    began = time.perf_counter()
    workers = local_workers(options.jobs, options.scheduler, study.worker_bytes)
    names = [*file_names("compare"), CELLS_FILE, worst_probe.TRAIN_FILE, worst_probe.TEST_FILE]
    folder = (
        ResultsFolder.prepare(options.out, "compare", study.settings, names)
        if store_results
        else None
    )
    python = python or PythonSide(
        study.port, study.procedure, study.independent_seeds, study.timeout
    )

    with running(
        workers, options.scheduler, folder.store if folder else Store(), progress
    ) as runner:
        packages = r_packages(study.models, study.uses_caret, study.real_mleval)
        needs_live = "--real-mleval" if study.real_mleval else None
        r = choose_r(str(options.r), runner.executor, packages, needs_live)
        user_timeout = study.timeout if options.r_model else None
        r_side = r.recording or LiveR(r.versions, study.real_mleval, user_timeout)
        recorder = (
            Recorder(Path(options.record).expanduser(), r.versions) if options.record else None
        )
        evidence = Gathering(study, runner, r_side, python, recorder).gather()
        work = {"workers": runner.executor.workers, "reused_outcomes": runner.reused}

    tail = run_tail(study)
    comparisons, rows = judge(evidence, r.versions, tail), cell_rows(evidence)
    body, files = summarise(evidence, comparisons, r, tail), {CELLS_FILE: as_csv(rows)}
    if worst := worst_probe.worst_probe(evidence, comparisons):
        body["worst_probe"] = worst_probe.described(*worst, study.independent_seeds)
        files |= worst_probe.files(*worst) if folder else {}
    body |= work | {"seconds": evidence.seconds | {"wall": time.perf_counter() - began}}
    summary = stamped("compare", options, study.settings, body)
    return ComparisonResult(summary, rows, publish(folder, summary, files) if folder else None)
