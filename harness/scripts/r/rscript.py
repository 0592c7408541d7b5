"""The user's own R, as a plain Rscript process. It runs r_scripts/diff/main.R."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from harness import limits
from harness.errors import HarnessError
from harness.execution.rscript_process import NoRscriptError, start_rscript
from harness.execution.worker import time_limit
from harness.installation import R_SCRIPTS
from harness.scripts.running import ScriptRun

_GLANCE = 0.02  # seconds
_LAST_WORDS = 2000  # characters


def chosen_rscript(given: Path | None) -> Path:
    if given:
        places = [str(given), str(given.absolute())]
        lack = f"--rscript {given} is no program"
    elif home := os.environ.get("R_HOME"):
        places = [f"{home}/bin/Rscript"]
        lack = f"R_HOME is {home}, which holds no bin/Rscript"
    else:  # A conda environment has one, whether or not it was activated.
        places = ["Rscript", f"{sys.prefix}/bin/Rscript"]
        lack = "Rscript is not on the PATH"
    for found in filter(None, map(shutil.which, places)):
        return Path(found).absolute()
    raise NoRscriptError(f"{lack}.")


def answer_to_script(run: ScriptRun, rscript: Path) -> dict[str, Any]:
    """In a worker. After an error, it has all that came before."""
    with run.under_way():
        job = {"SCRIPT": str(run.script.file.path), "FORM": run.script.form}
        answer = _run(rscript, run.scratch, job)
    if answer is None:
        raise run.early_end(run.last_line)
    if "failure" not in answer:
        return answer
    message = answer["failure"]
    if answer.get("lacks_package"):
        message += (
            f"\nThe script asks for a package that {rscript} cannot load. Install it there, or "
            "choose the R that has it with --rscript PATH."
        )
    unparsed = re.search(rf"(?:{re.escape(run.script.name)}|notebook):(\d+):\d+: ", message)
    line = int(unparsed[1]) if unparsed else answer["line"] or run.last_line
    failure = run.failure("failed", line, message)
    if "events" not in answer:
        raise failure
    return answer | {"failure": str(failure), "line": line}


def answer_to_saved(
    rscript: Path, scratch: Path, kind: str, timeout: float
) -> dict[str, Any] | None:
    """In a worker."""
    with time_limit(timeout):
        return _run(rscript, scratch, {"SAVED": kind}, "--no-init-file")


def _run(
    rscript: Path, scratch: Path, job: Mapping[str, str], *flags: str
) -> dict[str, Any] | None:
    """R's answer, or None if R began the job and died. main.R describes `job`."""
    sizes = {"elements": "elements of a value", "entries": "entries of a list"}
    limited = limits.WATCHED | {name: limits.MOST[key] for name, key in sizes.items()}
    most = "\n".join(f"{name}: {count}" for name, count in limited.items())
    settings = {"CODE": str(R_SCRIPTS), "SCRATCH": str(scratch), "MOST": most, **job}
    environment = os.environ | {f"R_PARITY_JOB_{name}": text for name, text in settings.items()}
    if shutil.which("Rscript") != str(rscript):  # The script may start R in its turn.
        environment["PATH"] = os.pathsep.join([str(rscript.parent), *os.get_exec_path()])
    arguments = ["--no-save", "--no-restore", *flags, str(R_SCRIPTS / "diff/main.R")]
    # Files, since R tells from the size of the first whether a statement has printed.
    outputs = [scratch / "printed", scratch / "said"]
    with outputs[0].open("ab") as printed, outputs[1].open("ab") as said:
        process = start_rscript(rscript, arguments, environment, printed, said)
    _relay(process, outputs, scratch / "begun")
    if not (scratch / "begun").exists():
        words = "".join(each.read_text("utf-8", "replace") for each in outputs).strip()
        said_so = f" It said:\n{words[-_LAST_WORDS:]}" if words else ""
        raise NoRscriptError(
            f"{rscript} ended at its start, with status {process.poll()}.{said_so}"
        )
    if not (scratch / "answer.json").exists():
        return None
    text = (scratch / "answer.json").read_text("utf-8", "replace")
    answer: dict[str, Any] = json.loads(text, strict=False)  # R leaves tabs and line ends bare.
    return answer


def _relay(process: "subprocess.Popen[bytes]", outputs: list[Path], begun: Path) -> None:
    """Pass on what R writes, from when it has begun the job until it ends."""
    with outputs[0].open("rb") as printed, outputs[1].open("rb") as said:
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GLANCE)
            for output in (printed, said) if begun.exists() else ():
                _pass_on(output)


def _pass_on(output: BinaryIO) -> None:
    with suppress(OSError):  # The terminal may be gone.
        shutil.copyfileobj(output, sys.stderr.buffer)
        sys.stderr.buffer.flush()
    if output.tell() > limits.SCRIPT_BYTES:
        raise HarnessError(f"R has printed over {limits.SCRIPT_BYTES // limits.GIB} GiB.")
