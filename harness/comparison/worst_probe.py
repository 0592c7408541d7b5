"""The probe on which the sides differ most, as files that plain R and Python can read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from harness.cells import Probe
from harness.comparison import plan
from harness.comparison.evidence import Evidence
from harness.comparison.judging import Comparison
from harness.inputs import probe_inputs
from harness.summaries import table_as_csv
from harness.verdicts.intervals import Verdict
from harness.verdicts.predictions import Fits

TRAIN_FILE, TEST_FILE = "worst-probe-train.csv", "worst-probe-test.csv"


def worst_probe(evidence: Evidence, comparisons: Sequence[Comparison]) -> tuple[Probe, Fits] | None:
    """Among the models that were not found to agree."""
    study = evidence.study
    doubted = dict.fromkeys(each.model for each in comparisons if each.verdict is not Verdict.AGREE)
    probes = [
        (Probe(model, design, number, study.seed), fits)
        for model in doubted
        for design in plan.designs(study, model)
        for number, fits in enumerate(evidence.fits(model, design), 1)
        if not abs(fits.r - fits.python).max() <= 1e-9
    ]
    return max(probes, key=lambda pair: np.nan_to_num(pair[1].systematic, nan=np.inf), default=None)


def described(probe: Probe, fits: Fits, independent_seeds: bool) -> dict[str, Any]:
    """Its entry in the summary: where it is, its first seeds, and the predictions from those."""
    inputs = probe_inputs(probe)
    return {
        "model": probe.model.name,
        "design": probe.design.name,
        "p": probe.design.p,
        "number": probe.number,
        "r_seed": int(inputs.seeds[0]),
        "python_seed": int((inputs.other_seeds if independent_seeds else inputs.seeds)[0]),
        "training_rows": fits.seen,
        "r": fits.r[0].tolist(),
        "python": fits.python[0].tolist(),
    }


def files(probe: Probe, fits: Fits) -> dict[str, bytes]:
    inputs = probe_inputs(probe)
    features = probe.model.features or [f"Y{number}" for number in range(1, probe.design.p + 1)]
    train = ([y, *x] for y, x in zip(inputs.y_train.tolist(), inputs.x_train.tolist(), strict=True))
    numbers = np.column_stack([fits.r[0], fits.python[0], inputs.x_test]).tolist()
    test = (
        ["training" if row < fits.seen else "unseen", *values] for row, values in enumerate(numbers)
    )
    return {
        TRAIN_FILE: table_as_csv(["y", *features], train),
        TEST_FILE: table_as_csv(["rows", "r", "python", *features], test),
    }
