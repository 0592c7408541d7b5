"""A real Dask scheduler and workers, on the loopback address."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing, contextmanager, suppress

import pytest

from harness.errors import HarnessError
from harness.execution.cluster import ClusterExecutor
from tests.running import (
    ENVIRONMENT,
    EXAMPLES,
    ROOT,
    SMALL,
    run,
    start,
    stored_replies,
    summary_of,
    wait_until,
)

distributed = pytest.importorskip("distributed")


@contextmanager
def cluster(folder, workers):
    """`workers` gives each worker's name and the folder of its copy of the code."""
    processes = []
    file = folder / "scheduler.json"
    folder.mkdir()

    def launch(*arguments, code=ROOT):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        environment = ENVIRONMENT | {"PYTHONPATH": str(code)}
        processes.append(
            subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                start_new_session=True,
                stderr=subprocess.DEVNULL,
            )
        )

    try:
        launch("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for name, code in workers.items():
            launch("worker", address, "--name", name, "--nthreads", "1", code=code)
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(len(workers), timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.mark.live_r
def test_a_cluster_gives_the_local_numbers_without_a_shared_disk_and_survives_a_death(tmp_path):
    user = tmp_path / "user"
    user.mkdir()
    shutil.copy(EXAMPLES / "lda.R", user / "helper.R")
    shutil.copy(EXAMPLES / "lda.py", user / "helper.py")
    (user / "model.R").write_text('source("helper.R", local = TRUE)\n')
    (user / "port.py").write_text("from helper import right as port\n")
    (user / "table.csv").write_text(
        "a,b,y\n" + "".join(f"{k * 7 % 11 / 3},{k * 5 % 13 / 7},{k % 2}\n" for k in range(60))
    )
    own = {
        "r_model": user / "model.R",
        "port": f"{user}/port.py:port",
        "data": user / "table.csv",
        "outcome": "y",
        "probes": 5,
        "resamples": 5,
    }
    built_in = {"model": "ranger", "p": "5,55", "resamples": 10, "probes": 5, "r": "live"}
    built_in["set"] = "num.trees=100"
    local = [summary_of(user, jobs=1, **own), summary_of(tmp_path, jobs=1, **built_in)]

    with cluster(tmp_path / "cluster", {"one": ROOT, "two": ROOT}) as (address, workers):
        process = start(user, scheduler=address, json=True, out=tmp_path / "first", **own)
        # Its folder is made once the user's files have been read; then the workers cannot see them.
        wait_until((tmp_path / "first").exists)
        for path in user.glob("*.*"):
            path.unlink()
        first = process.communicate(timeout=240)

        process = start(tmp_path, scheduler=address, json=True, out="second", **built_in)
        wait_until(lambda: len(stored_replies(tmp_path / "second")) >= 30)
        os.killpg(workers[0].pid, signal.SIGKILL)
        second = process.communicate(timeout=240)

    for expected, (output, errors) in zip(local, (first, second), strict=True):
        assert output, errors
        (theirs,) = expected["comparisons"]
        (ours,) = json.loads(output)["comparisons"]
        assert ours["verdict"] == "agree"
        assert (ours["points"], ours["probes"]) == (theirs["points"], theirs["probes"])


def test_an_audit_gives_the_local_numbers_and_is_not_run_twice(tmp_path):
    table = tmp_path / "table.csv"
    rows = (f"{k // 2},{k * 7 % 11 / 3},{k * 5 % 13 / 7},{k // 2 % 2}\n" for k in range(40))
    table.write_text("id,a,b,y\n" + "".join(rows))
    study = {"data": table, "outcome": "y", "group": "id", "model": "glm", "before": "anova:1"}
    study |= {"validation": "cv", "claimed": 0.7, "draws": 5, "resamples": 3, "folds": 3}
    local = summary_of(tmp_path, "audit", jobs=1, out="local", **study)
    again = summary_of(tmp_path, "audit", jobs=1, out="local", **study)
    assert again["reused_outcomes"] == len(stored_replies(tmp_path / "local")) > 50
    with cluster(tmp_path / "cluster", {"one": ROOT}) as (address, _):
        remote = summary_of(tmp_path, "audit", scheduler=address, out="remote", **study)
    for key in ("estimates", "claimed", "calibration"):
        assert remote[key] == local[key] == again[key]


def test_a_worker_with_other_versions_is_refused_by_name(tmp_path):
    other = tmp_path / "other"
    (other / "numba-0.1.dist-info").mkdir(parents=True)
    (other / "numba-0.1.dist-info" / "METADATA").write_text("Name: numba\nVersion: 0.1\n")
    with cluster(tmp_path / "cluster", {"stale": f"{other}:{ROOT}"}) as (address, _):
        done = run(tmp_path, scheduler=address, **SMALL | {"jobs": None})
    assert done.returncode == 2
    assert "Worker stale has numba 0.1" in done.stderr


def test_a_task_that_cannot_open_a_file_is_no_lost_scheduler(tmp_path):
    with (
        cluster(tmp_path / "cluster", {"one": ROOT}) as (address, _),
        closing(ClusterExecutor(address)) as executor,
    ):
        with pytest.raises(HarnessError, match="On worker one: a cell failed: .*absent"):
            executor.submit("a cell", os.stat, tmp_path / "absent").result()
        assert executor.submit("a cell", abs, -1).result() == 1
