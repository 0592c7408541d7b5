"""What a study gets after its first stage. That follows from spreads, never from a mean."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from harness.cells import SEEDS_A_ROUND, Cell, Design, Probe
from harness.comparison import plan
from harness.comparison.evidence import Evidence
from harness.models import Model
from harness.schemes import Validation
from harness.verdicts.predictions import NO_NOISE, Measurement, scaled_margin, seeds_wanted

# A point ends at this many replicates or fits, whichever comes first.
MOST_REPLICATES, MOST_FITS, MOST_QUICK_REPLICATES = 1000, 10_000, 20
MOST_SEEDS, MOST_QUICK_SEEDS = 96, 8
# A design whose standard error is above this share of the squared margin gets more probes.
WIDE_ERROR, TIMES_THE_PROBES = 0.08, 4

Available = Callable[[Cell | Probe], bool]
"""Whether R's side can give a unit: a recording has only so many."""


def more_cells(
    evidence: Evidence, model: Model, validation: Validation, available: Available
) -> Iterator[Cell]:
    """The replicates that each p still lacks."""
    study = evidence.study
    if not study.more_replicates:
        return
    fits = (validation.count(study.data.n) + 1) * (6 if validation.caret_method else 1)
    cap = min(MOST_QUICK_REPLICATES if study.quick else MOST_REPLICATES, MOST_FITS // fits)
    points = len(study.models) * len(study.validations) * len(study.p)
    for p in study.p:
        point = evidence.point(model, validation, p)
        more = range(len(point.r) + 1, min(cap, point.replicates_wanted(study.margin, points)) + 1)
        yield from itertools.takewhile(
            available, (plan.cell(study, model, validation, p, k) for k in more)
        )


def more_probes(
    evidence: Evidence, model: Model, design: Design, available: Available
) -> list[Probe]:
    """More seeds where R's noise would hide the answer; else more probes where they vary widely."""
    study, fits = evidence.study, evidence.fits(model, design)
    if all(abs(each.r - each.python).max() <= NO_NOISE for each in fits):
        return []
    first, prevalence = plan.probes(study, model, design), design.data.events / design.data.n
    margin = scaled_margin(study.margin, prevalence)
    parts = [[each.part(training) for each in fits] for training in (True, False)]
    seeds = min(
        max(seeds_wanted(part, margin) for part in parts),
        MOST_QUICK_SEEDS if study.quick else MOST_SEEDS,
    )
    rounds = range(2, math.ceil(seeds / SEEDS_A_ROUND) + 1)
    rounds = rounds[
        : sum(
            1 for _ in itertools.takewhile(lambda k: available(replace(first[-1], round=k)), rounds)
        )
    ]
    if rounds:
        return [replace(probe, round=k) for probe in first for k in rounds]
    error = max(Measurement.of(part, study.margin, prevalence).systematic.error for part in parts)
    if study.more_probes and error > WIDE_ERROR * margin**2:
        numbers = range(study.probes + 1, TIMES_THE_PROBES * study.probes + 1)
        return list(itertools.takewhile(available, (replace(first[0], number=k) for k in numbers)))
    return []
