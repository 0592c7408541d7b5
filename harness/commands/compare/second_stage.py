"""What a model gets after its first stage, step by step, and what that will cost."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from harness.commands.compare import plan
from harness.commands.compare.checks.curve_check import JudgedPoint, fits_a_replicate
from harness.commands.compare.checks.prediction_check import PredictionCheck
from harness.commands.compare.checks.tried import Tried
from harness.commands.compare.study import Study
from harness.commands.compare.verdicts import Comparison
from harness.limits import MOST
from harness.study.cells import Cell, cell_jobs
from harness.study.methods import SizedMethod
from harness.study.models import Model
from harness.study.probes.designs import FRESH_ROUND, SEEDS_A_ROUND, Probe
from harness.verdicts.curve import SECOND_LOOK
from harness.verdicts.intervals import Verdict
from python_impl.arrays import Ints

MOST_STEPS = 14
# A suspect gets this many fresh seeds, and four times as many for as long as it stays in doubt.
FRESH_SEEDS = 16
MOST_FRESH_SEEDS = 1024
# Two seeds say little of a probe's noise, so one step gives it at most this many times its seeds.
GROWTH = 4
# Long suspects take turns, so many in a step: the first may well end the run.
LONG_SUSPECTS = 2
TIMES_THE_PROBES = 4
SPARE_SEEDS = 6
SPARE_FRESH_SEEDS = 8

Units = Sequence[Cell | Probe]
Available = Callable[[Cell | Probe], bool]
"""Whether R's side can give a unit: a recording has only so many."""


@dataclass(frozen=True)
class Need:
    """The fits on each side that a model still needs, as far as the spreads so far can tell."""

    probes: int
    curves: int


def need(study: Study, comparisons: Sequence[Comparison]) -> Need:
    """`comparisons` are those of one model."""
    check = comparisons[0].predictions
    curves = 0
    for each in comparisons if study.more_replicates else ():
        for found in each.points.values():
            replicates = max(found.needed - len(found.point.r), 0)
            if found.awaits_r_noise:
                replicates += SECOND_LOOK
            curves += replicates * fits_a_replicate(study, each.validation)
    return Need(int(seeds_to_come(check).sum()), curves)


def seeds_to_come(check: PredictionCheck) -> Ints:
    """For each usable probe."""
    return np.asarray(np.maximum(check.allotment.seeds - _seeds(check), 0))


def fits_in(study: Study, units: Units) -> int:
    cells = cell_jobs(unit for unit in units if isinstance(unit, Cell))
    probes = sum(isinstance(unit, Probe) for unit in units)
    shared = (max(fits_a_replicate(study, each.validation) for each in job) for job in cells)
    return SEEDS_A_ROUND * probes + sum(shared)


def next_units(
    study: Study, comparisons: Sequence[Comparison], step: int, left: int, available: Available
) -> Iterator[Units]:
    """Batches of work for one model. Nothing goes to a margin that `left` fits cannot reach."""
    check = comparisons[0].predictions
    needed = need(study, comparisons)
    if needed.probes > left or all(each.exactness.exact for each in comparisons):
        return
    foreseen = _rounds(check, np.minimum(check.allotment.seeds, GROWTH * _seeds(check)))
    has_its_seeds = not any(map(available, foreseen))
    # Suspects come first, since they can end the run, and then once the seeds are all there.
    suspects = _fresh_rounds(check, available) if step == 1 or has_its_seeds else []
    yield suspects
    if step == 1 and any(map(available, suspects)):
        return
    yield foreseen
    if has_its_seeds:
        yield _rounds(check, np.minimum(2 * _seeds(check), _most_seeds(check)))
        yield _more_probes(study, check)
    if study.more_replicates and needed.probes + needed.curves <= left:
        yield [
            cell
            for each in comparisons
            for p, found in each.points.items()
            for cell in more_cells(study, each.model, each.validation, p, found)
        ]


def spare_rounds(check: PredictionCheck) -> Iterator[Probe]:
    """What a recording of a noisy learner holds for another port, whose doubts will be others."""
    yield from _rounds(check, np.full(len(check.usable), SPARE_SEEDS))
    for each in check.usable:
        if each.facts.traits.tall:
            yield from _to_fresh_seeds(each, SPARE_FRESH_SEEDS)


def _to_fresh_seeds(tried: Tried, seeds: int) -> list[Probe]:
    """The rounds that bring a probe to so many fresh seeds."""
    done = len(tried.fresh.r) if tried.fresh else 0
    rounds = range(done // SEEDS_A_ROUND, seeds // SEEDS_A_ROUND)
    return [replace(tried.probe, round=FRESH_ROUND + k) for k in rounds]


def _fresh_rounds(check: PredictionCheck, available: Available) -> list[Probe]:
    doubted = {
        each.probe: min(max(FRESH_SEEDS, GROWTH * each.fresh_seeds), MOST_FRESH_SEEDS)
        for each in sorted(check.singles, key=lambda k: (k.fresh_seeds, -k.difference / k.limit))
        if each.verdict is Verdict.INCONCLUSIVE
    }
    batches = [_to_fresh_seeds(check.usable[k], seeds) for k, seeds in doubted.items()]
    long = [each for each in batches if any(k.design.is_long and available(k) for k in each)]
    return [probe for each in batches if each not in long[LONG_SUSPECTS:] for probe in each]


def _seeds(check: PredictionCheck) -> Ints:
    return np.array([len(each.fits.r) for each in check.usable], np.int64)


def _rounds(check: PredictionCheck, seeds: Ints) -> list[Probe]:
    return [
        replace(each.probe, round=k + 1)
        for each, wanted in zip(check.usable, seeds.tolist(), strict=True)
        for k in range(len(each.fits.r) // SEEDS_A_ROUND, wanted // SEEDS_A_ROUND)
    ]


def _most_seeds(check: PredictionCheck) -> Ints:
    """Where noise still hides an answer although the probes have the seeds that were foreseen."""
    times = np.full(len(check.usable), 2 if check.noise is Verdict.INCONCLUSIVE else 1)
    for each in check.judged:
        if each.noisy and each.systematic is Verdict.INCONCLUSIVE:
            # A difference that shows clearly, near the margin, would swallow any number of seeds.
            shows = each.measurement.systematic.interval()[0] > each.measurement.margin**2 / 4
            members = each.part.members
            times[members] = np.maximum(times[members], 2 if shows else GROWTH)
    return times * check.allotment.seeds


def _more_probes(study: Study, check: PredictionCheck) -> list[Probe]:
    """Where the probes differ among themselves, and no noise is to blame."""
    if not study.more_probes or check.obstacle:
        return []
    firsts = {
        check.usable[member].probe.design: check.usable[member].probe
        for each in check.judged
        if each.verdict is Verdict.INCONCLUSIVE and not each.noisy
        for member in each.part.members
    }
    done = {each.probe for each in check.sifted.everything}
    wanted = (
        replace(first, number=number)
        for design, first in firsts.items()
        for number in plan.probe_numbers(study, first.model, design, TIMES_THE_PROBES)
    )
    return list(itertools.filterfalse(done.__contains__, wanted))


def more_cells(
    study: Study, model: Model, validation: SizedMethod, p: int, found: JudgedPoint
) -> list[Cell]:
    """The next replicates of one point."""

    def cells(first: int, last: int) -> list[Cell]:
        numbers = range(first, min(last, MOST["--replicates"]) + 1)
        return [plan.cell(study, model, validation, p, k) for k in numbers]

    point = found.point
    have = len(found.point.r)
    if found.unstable:
        return []
    if found.awaits_r_noise and have >= SECOND_LOOK:
        return [replace(each, round=2) for each in cells(1, SECOND_LOOK)]
    points = len(study.models) * len(study.validations) * len(study.p)
    return cells(have + 1, point.replicates_wanted(found.margin, points, found.verdict))
