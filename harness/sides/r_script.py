"""The values of a user's R script, or of a file that only R can read."""

import os
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from harness import limits
from harness.errors import HarnessError
from harness.execution.worker import Worker
from harness.sides.opened_files import FileLog
from harness.sides.rscript import answer_to_saved, answer_to_script
from harness.sides.scripts import prepared_run, run_in_worker
from harness.storage.script_recording import Assignment, Printing, ScriptLog
from harness.study.user_code import SourceFile

_WRITTEN_OUT = 1  # See statements.R.
_COMPUTED = 3


def run_r_script(script: SourceFile, rscript: Path, timeout: float) -> tuple[ScriptLog, bytes]:
    """What it did, and its values as an .rds."""
    with prepared_run(script, timeout) as run:
        (run.scratch / "given").write_text(_code_of(script.path), encoding="utf-8")
        answer = run_in_worker(Worker(), answer_to_script, run, rscript)
        began = (run.scratch / "begun").stat().st_mtime
        rds = run.scratch / "values.rds"
        if rds.stat().st_size > limits.SCRIPT_BYTES:
            raise HarnessError(
                f"The values of {script.path.name} take over {limits.SCRIPT_BYTES // limits.GIB} "
                "GiB together. Remove the largest with rm() at its end."
            )
        values = rds.read_bytes()
    log = ScriptLog(
        script=script.path.name,
        digest=script.text_digest,
        places=[os.path.relpath(script.path)],
        opened=list(FileLog(script, run.working_folder).add(answer["opened"], began)),
        versions=answer["packages"],
        variables=[_assignment(row, answer["does_more"]) for row in answer["variables"]],
        printed=[
            Printing(
                code=row["code"],
                line=row["line"],
                is_kept=bool(row["is_kept"]),
                shows=row["shows"].splitlines(),
            )
            for row in answer["printed"]
        ],
    )
    return log, values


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
