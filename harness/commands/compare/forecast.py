"""How long a stage will take. It goes into a notice, and into no number."""

from collections.abc import Sequence
from dataclasses import replace

from harness.commands.compare import second_stage
from harness.commands.compare.checks.evidence import Evidence
from harness.commands.compare.second_stage import Units
from harness.commands.compare.verdicts import Comparison
from harness.study.cells import Cell
from harness.study.probes.designs import SEEDS_A_ROUND, Probe
from harness.study.replies import Reply


def seconds_of_r(jobs: Sequence[Units]) -> float:
    """For the built-in models, before anything has been timed."""
    seconds = 0.0
    for job in jobs:
        costs = [unit.cost for unit in job]
        seconds += max(costs) if isinstance(job[0], Cell) else sum(costs)  # Cells share fits.
    return seconds


def seconds_of_second_stage(
    evidence: Evidence, comparisons: Sequence[Comparison], step: Units, r_is_live: bool
) -> float:
    """All that one model still needs, with `step` next, at the pace of its first stage."""
    study = evidence.study
    model = comparisons[0].model

    def seconds(r: Reply, python: Reply) -> float:
        return python.seconds + (r.seconds if r_is_live else 0.0)

    a_round = {probe: seconds(*rounds[1]) for probe, rounds in evidence.rounds(model)}
    pairs = evidence.pairs(model, comparisons[0].validation)
    cells = [each.cell for each in pairs]
    in_a_cell = sum(seconds(k.r, k.python) for k in pairs) / second_stage.fits_in(study, cells)

    need = second_stage.need(study, comparisons)
    check = comparisons[0].predictions
    to_come = zip(check.usable, second_stage.seeds_to_come(check).tolist(), strict=True)
    expected = sum(a_round[each.probe] * seeds / SEEDS_A_ROUND for each, seeds in to_come)
    if evidence.spent[model] + need.probes + need.curves <= study.budget_a_model:
        expected += need.curves * in_a_cell
    usual = sum(a_round.values()) / len(a_round)
    probes = (replace(unit, round=1) for unit in step if isinstance(unit, Probe))
    next_cells = [unit for unit in step if isinstance(unit, Cell)]
    in_step = sum(a_round.get(each, usual) for each in probes)
    return float(max(expected, in_step + second_stage.fits_in(study, next_cells) * in_a_cell))
