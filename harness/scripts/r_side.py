"""R's values: from a script, a recording or a saved file."""

import os
from dataclasses import replace
from pathlib import Path

from harness.errors import HarnessError, listed
from harness.execution.rscript_process import NoRscriptError
from harness.scripts.old_recordings import blind_spot, unused_names
from harness.scripts.r_script import run_r_script, saved_plainly
from harness.scripts.recording import (
    ScriptLog,
    read_script_recording,
    write_script_recording,
)
from harness.scripts.rscript import chosen_rscript
from harness.scripts.startup_files import startup_changes
from harness.storage.opened_files import changes
from harness.study.user_code import SourceFile
from harness.tables.files.unpacking import unpacked
from harness.values.forms import needs_r
from harness.values.reading.saved_values import as_workspace, read_plain_values, read_saved
from harness.values.request import Request
from harness.values.workspace import Lost, Printed, Variable, Workspace, Written

_HOW_TO_GET_R = "Any R from 4.2 on will do, and --rscript PATH chooses it."


def of_script(path: Path, request: Request, record: Path | None) -> Workspace:
    script = SourceFile.read(path, "r")
    try:
        rscript = chosen_rscript(request.rscript)
        log, values, period = run_r_script(script, rscript, request.timeout)
    except NoRscriptError as error:
        raise HarnessError(
            f"Running {path.name} needs a working R, but {error}\n{_HOW_TO_GET_R} Or give a file "
            "that --record wrote where R works."
        ) from None
    if record:
        log["places"].append(os.path.relpath(script.path, record.resolve().parent))
        write_script_recording(record, log, values)
    return _workspace(log, values, "script", Written(_written(log, [Path()]), period))


def of_recording(path: Path) -> Workspace:
    log, values = read_script_recording(path)
    from_here, from_recording = log["places"]
    places = [
        path.resolve().parent / from_recording,
        Path(from_here),
        path.with_name(log["script"]),
    ]
    code = None
    for place in dict.fromkeys(each.resolve() for each in places if each.is_file()):
        script = SourceFile.read(place, "r")
        code = script.text
        if found := _changes(log, script):
            raise HarnessError(
                f"{path} is out of date: {listed(found)}. Record it again: diff {log['script']} "
                f"PYTHON_SIDE --record {path}."
            )
    folders = [Path(), *(each.parent / log["folder"] for each in places)]
    workspace = _workspace(log, values, "recording", Written(_written(log, folders)))
    if log["format"] > 1:
        return workspace
    return replace(workspace, uncalled=unused_names(log, code), blind_spot=blind_spot(log, code))


def _changes(log: ScriptLog, script: SourceFile) -> list[str]:
    if script.text_digest != log["digest"]:
        return [f"{script.path} has changed"]
    found = list(changes(log["opened"], script))
    if log["format"] > 1:
        found += startup_changes(log["startup"], log["home"], script.path.parent / log["folder"])
    return found


def _written(log: ScriptLog, folders: list[Path]) -> dict[str, str]:
    """`folders` are where R's working folder may be now."""
    return {
        os.path.realpath(place): name
        for name, in_full in log["written"]
        for place in (in_full, *(str(folder / name) for folder in folders))
        if place
    }


def _workspace(log: ScriptLog, rds: bytes, source: str, written: Written) -> Workspace:
    values = read_plain_values(rds)
    variables = {
        each["name"]: Variable(value, each["line"], each["code"], each["is_evidence"], each["drew"])
        for each, value in zip(log["variables"], values.values(), strict=True)
    }
    return Workspace(
        log["script"],
        source,
        variables,
        printed=[Printed(**each) for each in log["printed"]],
        versions=log["versions"],
        lost=[Lost(**each) for each in log["lost"]],
        uncalled=log["uncalled"],
        written=written,
    )


def of_file(path: Path, request: Request) -> Workspace:
    """What has a class in an .rds or .RData file, as a fitted model has, is read through live R."""
    workspace = read_saved(path, request.mark)
    if not any(needs_r(each.value) for each in workspace.variables.values()):
        return workspace
    try:
        rscript = chosen_rscript(request.rscript)
        rds, versions = saved_plainly(path, unpacked(path)[0], rscript, request.timeout)
    except NoRscriptError as error:
        if not (workspace.is_nameless or request.rscript):
            return workspace
        raise HarnessError(
            f"{path} holds a fitted model or another object that only live R can read, but "
            f"{error}\n{_HOW_TO_GET_R}"
        ) from None
    values = {k: v for k, v in read_plain_values(rds).items() if k != ".Random.seed"}
    saved = next(iter(values.values())) if workspace.is_nameless else values
    return replace(as_workspace(path, saved), versions=versions)
