"""One diff, from options to stored results."""

import time

from harness.commands.diff import sides
from harness.commands.diff.figures import plot_entry
from harness.commands.diff.options import DiffOptions
from harness.commands.diff.request import request_of
from harness.commands.diff.result import PRESENTATION, DiffResult
from harness.commands.diff.statement import statement
from harness.commands.diff.summary import DiffSummary, SideEntry
from harness.commands.diff.verdict import judge
from harness.errors import HarnessError
from harness.output.summaries import stamp, strict
from harness.storage.folder import ResultsFolder
from harness.values.equality.rules import Rule
from harness.values.pairing.lone_value import alike_in_form
from harness.values.pairing.results import pairing
from harness.values.workspace import Workspace


def run_diff(options: DiffOptions, store_results: bool) -> DiffResult:
    began = time.perf_counter()
    request = request_of(options)
    record = sides.path_of(options.record)
    sides.check_sides(options.r, options.python, record)
    folder = None
    if store_results:
        names = PRESENTATION.file_names
        folder = ResultsFolder.prepare(options.out, "diff", options.command_line, names)
        if record and folder.claims(record, names):
            raise HarnessError(f"--record {record} is where the results go. Choose another name.")

    r, python = alike_in_form(*sides.workspaces(options.r, options.python, request, record))
    paired = pairing(r, python, request)
    judged = judge(paired, r, request)

    summary = DiffSummary(
        **stamp(options.command, None, options.command_line),
        verdict=judged.verdict,
        statement=statement(judged, paired.left_out, r, python, request),
        first_difference=judged.first[0] if judged.first else None,
        values=judged.values,
        unpaired=list(judged.unpaired),
        why_unpaired=judged.unpaired,
        undecided=judged.undecided,
        remedies=judged.remedies,
        left_out=paired.left_out,
        tolerance=Rule.of_tolerance(request.tolerance).amount,
        floor=None,
        rules={name: str(rule) for name, rule in request.rules.items()},
        key=request.keys,
        indices=request.indices,
        r=_side(r),
        python=_side(python),
        plot=plot_entry(*judged.first) if judged.first else None,
        seconds=time.perf_counter() - began,
    )
    summary = strict(summary)
    published = PRESENTATION.publish(folder, summary, {}) if folder else None
    return DiffResult(PRESENTATION, summary, published)


def _side(workspace: Workspace) -> SideEntry:
    return SideEntry(
        label=workspace.label, source=workspace.source, versions=dict(workspace.versions)
    )
