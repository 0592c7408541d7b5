"""The values of a user's R script, or of a file that only R can read."""

import os
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from harness import limits
from harness.errors import HarnessError
from harness.execution.worker import Worker
from harness.scripts.recording import FORMAT, Assignment, Printing, ScriptLog
from harness.scripts.rscript import answer_to_saved, answer_to_script
from harness.scripts.running import ScriptRun, prepared_run, run_in_worker
from harness.scripts.startup_files import startup_files, this_home
from harness.scripts.written_files import changed_at, quoted_paths, states_in, written_since
from harness.storage.opened_files import FileLog
from harness.study.user_code import SourceFile

_WRITTEN_OUT = 1  # See statements.R.
_COMPUTED = 3


def run_r_script(
    script: SourceFile, rscript: Path, timeout: float
) -> tuple[ScriptLog, bytes, tuple[int, int]]:
    """What it did, its values as an .rds, and when it began and ended, in nanoseconds."""
    here = os.getcwd()
    folders = [here, str(script.path.parent)]
    startup = startup_files(Path(here))
    before = states_in(folders)
    with prepared_run(script, timeout) as run:
        (run.scratch / "given").write_text(_code_of(script.path), encoding="utf-8")
        answer = run_in_worker(Worker(), answer_to_script, run, rscript)
        (run.scratch / "ended").touch()
        began, ended = (changed_at(str(run.scratch / name)) for name in ("begun", "ended"))
        values = _values(run)
    named = [*answer["paths"], *quoted_paths(script.text, here)]
    written = written_since(before, states_in(folders), named, began)
    written = sorted({*written, *answer["unwritten"]})
    log = ScriptLog(
        format=FORMAT,
        script=script.path.name,
        digest=script.text_digest,
        places=[os.path.relpath(script.path)],
        opened=list(FileLog(script, run.working_folder).add(answer["opened"], began / 1e9)),
        versions=answer["packages"],
        variables=[_assignment(row, answer["does_more"]) for row in answer["variables"]],
        printed=[_printing(row, set(written)) for row in answer["printed"]],
        lost=answer["lost"],
        uncalled=answer["uncalled"],
        written=[(os.path.relpath(k), "" if Path(k).is_relative_to(here) else k) for k in written],
        folder=os.path.relpath(here, script.path.parent),
        startup=startup,
        home=this_home(),
    )
    return log, values, (began, ended)


def _values(run: ScriptRun) -> bytes:
    rds = run.scratch / "values.rds"
    if rds.stat().st_size > limits.SCRIPT_BYTES:
        raise HarnessError(
            f"The values of {run.script.path.name} take over {limits.SCRIPT_BYTES // limits.GIB} "
            "GiB together. Remove the largest with rm() at its end."
        )
    return rds.read_bytes()


def _printing(row: dict[str, Any], written: set[str]) -> Printing:
    files = written.intersection(map(os.path.realpath, row["paths"]))
    return Printing(
        code=row["code"],
        line=row["line"],
        is_kept=bool(row["is_kept"]),
        shows=row["shows"],
        is_write=bool(row["is_write"]),
        files=sorted(map(os.path.relpath, files)),
    )


def _code_of(path: Path) -> str:
    """R on Windows long saved scripts in Windows-1252."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        return path.read_text(encoding="cp1252", errors="replace")


def _assignment(row: dict[str, Any], does_more: bool) -> Assignment:
    # Beside data or a main(), a file's name or a seed that is written out shows nothing.
    is_evidence = row["origin"] == _COMPUTED or (row["origin"] == _WRITTEN_OUT and not does_more)
    return Assignment(
        name=row["name"],
        line=row["line"],
        code=row["code"],
        is_evidence=bool(is_evidence),
        drew=bool(row["drew"]),
    )


def saved_plainly(
    path: Path, content: bytes, rscript: Path, timeout: float
) -> tuple[bytes, dict[str, str]]:
    """The list of the values in an unpacked .rds or .RData, as an .rds; and R's version."""
    with tempfile.TemporaryDirectory(prefix="r-parity-") as folder, closing(Worker()) as worker:
        scratch = Path(folder)
        (scratch / "given").write_bytes(content)
        kind = "RData" if content.startswith(b"RD") else "rds"
        answer = worker.call(f"R, reading {path}", answer_to_saved, rscript, scratch, kind, timeout)
        if answer is None or "failure" in answer:
            raise HarnessError(
                f"R cannot read {path}: {answer['failure'] if answer else 'R died.'}"
            )
        return (scratch / "values.rds").read_bytes(), answer["packages"]
