"""From the evidence to each comparison's verdict."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from harness.cells import Design
from harness.comparison import plan
from harness.comparison.evidence import Evidence
from harness.comparison.study import Study
from harness.errors import listed
from harness.models import PINNED, PINNED_PLATFORM, Model
from harness.schemes import Validation
from harness.verdicts.curve import Point
from harness.verdicts.exact import Exactness, Gap, exactness
from harness.verdicts.findings import Judged, findings
from harness.verdicts.intervals import Verdict, disagree_tail, worst
from harness.verdicts.predictions import NO_NOISE, NOISE_RATIO, Measurement
from harness.verdicts.procedure import ProcedureCheck, check_procedure


@dataclass(frozen=True)
class PredictionCheck:
    verdict: Verdict
    judged: list[Judged]
    findings: list[str]


@dataclass(frozen=True)
class Comparison:
    model: Model
    validation: Validation
    exactness: Exactness
    points: dict[int, tuple[Point, Verdict]]
    predictions: PredictionCheck
    procedure: ProcedureCheck | None
    nan_finding: str | None

    @property
    def curve(self) -> Verdict:
        return worst(verdict for _, verdict in self.points.values())

    @property
    def verdict(self) -> Verdict:
        if self.exactness.exact is False or self.nan_finding:
            return Verdict.DISAGREE
        procedure = [self.procedure.verdict] if self.procedure else []
        return worst([self.curve, self.predictions.verdict, *procedure])


def run_tail(study: Study) -> float:
    """The tail of a `disagree`, shared among all the intervals of a run."""
    points = len(study.models) * len(study.validations) * len(study.p)
    # Each design has two kinds of row, and each of those a systematic difference and a noise.
    return disagree_tail(
        points + sum(4 * len(plan.designs(study, model)) for model in study.models)
    )


def judge(evidence: Evidence, versions: Mapping[str, str], tail: float) -> list[Comparison]:
    study, comparisons = evidence.study, []
    for model in study.models:
        predictions = _check_predictions(evidence, model, tail)
        for validation in study.validations:
            points = {p: evidence.point(model, validation, p) for p in study.p}
            comparisons.append(
                Comparison(
                    model,
                    validation,
                    _exactness(evidence, model, validation, versions),
                    {p: (point, point.verdict(study.margin, tail)) for p, point in points.items()},
                    predictions,
                    check_procedure(validation.name, evidence.trials) if study.procedure else None,
                    _nan_finding(evidence, model, validation),
                )
            )
    return comparisons


def _exactness(
    evidence: Evidence, model: Model, validation: Validation, versions: Mapping[str, str]
) -> Exactness:
    if reason := evidence.study.why_not_exact:
        return Exactness(None, reason=reason)
    gaps = [pair.gap for pair in evidence.pairs(model, validation)]
    gaps += [
        Gap.between(str(probe), r, python) for probe, r, python in evidence.probe_outcomes(model)
    ]
    # Only the packages behind these very numbers can excuse a mismatch.
    used = [
        model.name if model.name in PINNED else "R",
        *(["caret"] if validation.caret_method else []),
    ]
    others = [
        f"{name} is {versions[name]}, not the pinned {PINNED[name]}"
        for name in used
        if versions[name] != PINNED[name]
    ]
    if versions["platform"] != PINNED_PLATFORM:
        others.append(
            f"R's numbers depend on the platform, which is {versions['platform']}, not "
            f"{PINNED_PLATFORM}"
        )
    return exactness(gaps, " and ".join(others) or None)


def _nan_finding(evidence: Evidence, model: Model, validation: Validation) -> str | None:
    places = [
        str(pair.cell)
        for pair in evidence.pairs(model, validation)
        if pair.has_nan or math.isnan(pair.r.estimate) != math.isnan(pair.python.estimate)
    ]
    for probe, r, python in evidence.probe_outcomes(model):
        if (np.isnan(r.probabilities) != np.isnan(python.probabilities)).any():
            places.append(str(probe))
    return (
        f"One side gave NaN where the other gave a number, in {listed(places, 1)}."
        if places
        else None
    )


def _check_predictions(evidence: Evidence, model: Model, tail: float) -> PredictionCheck:
    study = evidence.study
    outcomes = list(evidence.probe_outcomes(model))
    if any(np.isnan(side.probabilities).any() for _, *sides in outcomes for side in sides):
        return PredictionCheck(
            Verdict.INCONCLUSIVE, [], ["The probes hold NaN, so predictions cannot be compared."]
        )
    judged = [
        each
        for design in plan.designs(study, model)
        for each in _judge_design(evidence, model, design, tail)
    ]
    verdict = worst(each for one in judged for each in (one.systematic, one.noise))
    obstacles = []
    if all(np.ptp(probe.r, axis=1).max() < NO_NOISE for each in judged for probe in each.probes):
        obstacles.append(
            "R's predictions are constant throughout, so there is no model to compare."
        )
    drift = max(python.drift for *_, python in outcomes)
    if drift > study.margin / 10 and any(each.measurement.r_noise > NO_NOISE for each in judged):
        obstacles.append(
            f"Given the same seed twice, the port's predictions differ by {drift:.3f}: it seems to "
            "ignore its seed, so its verdict could not be repeated. Pass the seed to its generator."
        )
    if verdict is Verdict.INCONCLUSIVE and (undecided := _undecided(judged, tail)):
        obstacles.append(undecided)
    verdict = worst([verdict, Verdict.INCONCLUSIVE]) if obstacles else verdict
    return PredictionCheck(verdict, judged, findings(judged) + obstacles)


def _judge_design(evidence: Evidence, model: Model, design: Design, tail: float) -> list[Judged]:
    deterministic = bool(model.built_in and not model.built_in.random)
    whole, judged = evidence.fits(model, design), []
    for training in (True, False):
        probes = [probe.part(training) for probe in whole]
        found = Measurement.of(probes, evidence.study.margin, design.data.events / design.data.n)
        verdicts = (
            found.systematic_verdict(deterministic, tail),
            found.noise_verdict(deterministic, tail),
        )
        judged.append(
            Judged(
                design.name,
                design.p,
                training,
                probes,
                found,
                *verdicts,
                found.obstacle(deterministic),
            )
        )
    return judged


def _undecided(judged: list[Judged], tail: float) -> str | None:
    """The place that is furthest from a decision, and the probes that would bring one."""
    needs = []
    for each in judged:
        found, probes, ratio = each.measurement, len(each.probes), math.log(NOISE_RATIO)
        if each.systematic is Verdict.INCONCLUSIVE and not each.obstacle:
            size = found.systematic.size_to_decide(probes, -math.inf, found.margin**2, tail)
            needs.append(
                (size or 0, f"a systematic difference of {found.distance:.4f} with {each}")
            )
        if each.noise is Verdict.INCONCLUSIVE and not each.obstacle:
            size = found.log_ratio.size_to_decide(probes, -ratio, ratio, tail)
            needs.append(
                (
                    size or 0,
                    f"seed noise of {found.python_noise:.4f} against R's {found.r_noise:.4f} with "
                    f"{each}",
                )
            )
    if not needs:
        return None
    size, what = max(needs)
    remedy = f"about --probes {size} would decide it" if size else "use more --probes"
    return f"The probes are too few to judge {what}; {remedy}."
