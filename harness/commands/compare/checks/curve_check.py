"""The curve check of one model and method: each point's margin, verdict and wants."""

import math
from dataclasses import dataclass

from harness.commands.compare.checks.evidence import Evidence
from harness.commands.compare.study import Study
from harness.study.methods import SizedMethod
from harness.study.models import Model
from harness.verdicts.curve import Point
from harness.verdicts.intervals import Verdict
from harness.verdicts.seeds import widened

# The margin is widened if the default one would take more than this share of the budget, or more
# than so many replicates.
CURVES_SHARE = 1 / 2
AFFORDABLE_REPLICATES = 1000
NOISE_ALLOWANCE = 1.3  # R's noise is measured on few replicates, and may be so much larger.
SETTINGS_OF_CARET = 6


@dataclass(frozen=True)
class JudgedPoint:
    point: Point
    margin: float
    verdict: Verdict
    # How many replicates it needs, by its spread. If the margin may yet widen, at the widest.
    needed: int
    awaits_r_noise: bool
    unstable: bool = False  # It differs, but where R's own estimate hangs on rounding.


def fits_a_replicate(study: Study, validation: SizedMethod) -> int:
    settings = SETTINGS_OF_CARET if validation.caret_method else 1
    return (validation.count(study.data.n) + 1) * settings


def check_point(
    evidence: Evidence,
    model: Model,
    validation: SizedMethod,
    p: int,
    r_is_steady: bool,
    tail: float,
) -> JudgedPoint:
    study = evidence.study
    point = evidence.point(model, validation, p)
    points = len(study.validations) * len(study.p)
    fits = CURVES_SHARE * study.budget_a_model / points
    affordable = max(1.0, min(AFFORDABLE_REPLICATES, fits / fits_a_replicate(study, validation)))
    reach = point.reach(points * len(study.models), df=100)

    def margin_for(noise: float) -> float:
        wanted = (
            math.ceil(1000 * reach * NOISE_ALLOWANCE * noise * math.sqrt(2 / affordable)) / 1000
        )
        return widened(study.margin, wanted, noise)

    margin = hoped = study.margin
    if point.r_noise is not None:
        margin = hoped = margin_for(point.r_noise)
    elif study.may_widen and study.more_replicates and not r_is_steady and point.spread > 0:
        # Only to decide whether R's noise is worth measuring: the margin itself never sees Python.
        hoped = margin_for(point.spread / math.sqrt(2))
    needed = math.ceil((reach * point.spread / hoped) ** 2)
    verdict = point.verdict(margin, tail)
    warned = any(pair.r.fragile for pair in evidence.pairs(model, validation, p))
    if verdict is Verdict.DISAGREE and warned and not point.one_side_failed:
        return JudgedPoint(point, margin, Verdict.INCONCLUSIVE, 0, False, unstable=True)
    return JudgedPoint(point, margin, verdict, needed, hoped > margin)
