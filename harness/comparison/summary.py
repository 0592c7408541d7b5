"""The summary of a comparison: plain values, from which every output is drawn."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from harness.comparison.evidence import CellPair, Evidence
from harness.comparison.judging import Comparison
from harness.comparison.study import Study
from harness.errors import listed
from harness.sides.choose_r import RChoice
from harness.summaries import r_in_words
from harness.verdicts.curve import Point, band
from harness.verdicts.findings import Judged
from harness.verdicts.intervals import Verdict, worst


def summarise(
    evidence: Evidence, comparisons: Sequence[Comparison], r: RChoice, tail: float
) -> dict[str, Any]:
    verdict = worst(each.verdict for each in comparisons)
    return {
        "verdict": verdict,
        "statement": _statement(evidence.study, comparisons, verdict, r),
        "r": r.described,
        "comparisons": [_comparison(evidence, each, r, tail) for each in comparisons],
    }


def cell_rows(evidence: Evidence) -> list[dict[str, Any]]:
    """One row for each side of each cell."""
    study = evidence.study
    pairs = [
        pair
        for model in study.models
        for each in study.validations
        for pair in evidence.pairs(model, each)
    ]
    return [
        {
            "model": pair.cell.model.name,
            "validation": pair.cell.validation.name,
            "p": pair.cell.p,
            "replicate": pair.cell.replicate,
            "side": side,
            "auc": outcome.estimate,
            "mleval_auc": outcome.rounded,
            "true_auc": outcome.truth,
            "skipped_resamples": outcome.skipped,
            "seconds": round(outcome.seconds, 4),
        }
        for pair in pairs
        for side, outcome in (("r", pair.r), ("python", pair.python))
    ]


def _comparison(evidence: Evidence, each: Comparison, r: RChoice, tail: float) -> dict[str, Any]:
    pairs, margin = evidence.pairs(each.model, each.validation), evidence.study.margin
    points = [
        _point(p, point, verdict, evidence.pairs(each.model, each.validation, p), margin, tail)
        for p, (point, verdict) in each.points.items()
    ]
    skipped = sum(pair.r.skipped for pair in pairs)
    return {
        "model": each.model.name,
        "validation": each.validation.name,
        "verdict": each.verdict,
        "exact": each.exactness.exact,
        "exact_reason": each.exactness.reason,
        "max_probability_difference": each.exactness.probability_difference,
        "checks": {
            "curve": each.curve,
            "predictions": each.predictions.verdict,
            "procedure": each.procedure and each.procedure.verdict,
        },
        "findings": list(_findings(each, points, skipped, r)),
        "skipped_resamples": skipped,
        "seconds": {
            "r": sum(pair.r.seconds for pair in pairs),
            "python": sum(pair.python.seconds for pair in pairs),
        },
        "points": points,
        "probes": [_probe(judged) for judged in each.predictions.judged],
    }


def _point(
    p: int, point: Point, verdict: Verdict, pairs: list[CellPair], margin: float, tail: float
) -> dict[str, Any]:
    (r, *r_band), (python, *python_band) = band(point.r), band(point.python)
    low, high = point.difference.interval()
    needed = point.difference.size_to_decide(len(pairs), -margin, margin, tail)
    return {
        "p": p,
        "r": r,
        "python": python,
        "difference": point.difference.value,
        "low": low,
        "high": high,
        "verdict": verdict,
        "replicates": len(pairs),
        "replicates_needed": (needed or max(5, 2 * len(pairs)))
        if verdict is Verdict.INCONCLUSIVE
        else None,
        "r_band": r_band,
        "python_band": python_band,
        "truth": float(np.mean([pair.python.truth for pair in pairs])),
    }


def _probe(judged: Judged) -> dict[str, Any]:
    found = judged.measurement
    low, high = (math.sqrt(max(end, 0)) for end in found.systematic.interval())
    return {
        "design": judged.design,
        "p": judged.p,
        "rows": judged.rows,
        "seeds": len(judged.probes[0].r),
        "margin": found.margin,
        "systematic": found.distance,
        "low": low,
        "high": high,
        "r_noise": found.r_noise,
        "python_noise": found.python_noise,
        "verdict": worst([judged.systematic, judged.noise]),
    }


def _findings(
    each: Comparison, points: list[dict[str, Any]], skipped: int, r: RChoice
) -> Iterator[str]:
    if each.nan_finding:
        yield each.nan_finding
    if each.exactness.reason and not math.isnan(each.exactness.probability_difference):
        yield each.exactness.reason
    if each.procedure and each.procedure.finding:
        yield each.procedure.finding
    measured = [point for point in points if not math.isnan(point["difference"])]
    if apart := [point for point in measured if point["verdict"] is Verdict.DISAGREE]:
        top = max(apart, key=lambda point: abs(point["difference"]))
        yield (
            f"The curves differ at p = {listed(point['p'] for point in apart)}; most at p = "
            f"{top['p']}, where Python gives {top['python']:.4f} and R {top['r']:.4f}."
        )
    yield from each.predictions.findings
    if each.verdict is Verdict.INCONCLUSIVE:
        if undecided := [point for point in measured if point["replicates_needed"]]:
            yield (
                "The replicates are too few to judge p = "
                f"{listed(point['p'] for point in undecided)}; about --replicates "
                f"{max(point['replicates_needed'] for point in undecided)} would decide it."
            )
        if len(measured) < len(points):
            yield (
                "At some p neither side has an estimate: no resample has both classes, or both "
                "gave NaN."
            )
        if r.recording and each.exactness.exact is None:
            yield "A recording has only so many replicates and seeds; live R can add more."
    if skipped:
        yield (
            f"{skipped} resamples lacked the rows of a class that they need, and were left out on "
            "both sides."
        )


def _statement(
    study: Study, comparisons: Sequence[Comparison], verdict: Verdict, r: RChoice
) -> str:
    def named(wanted: Verdict) -> str:
        methods: dict[str, list[str]] = {}
        for each in comparisons:
            if each.verdict is wanted:
                methods.setdefault(each.model.name, []).append(each.validation.name)
        return " and ".join(f"{model} ({', '.join(names)})" for model, names in methods.items())

    phrases = {
        Verdict.DISAGREE: "disagrees with R for",
        Verdict.INCONCLUSIVE: "is shown neither to agree nor to disagree with R for",
        Verdict.AGREE: "agrees with R for",
    }
    clauses = [f"{phrase} {named(each)}" for each, phrase in phrases.items() if named(each)]
    exact = ", and exactly (to 1e-9) in every fit compared" * all(
        each.exactness.exact is True for each in comparisons
    )
    margin = "within a margin of" if verdict is Verdict.AGREE else "at a margin of"
    return (
        f"{verdict}: {study.python_name} {'; it '.join(clauses)}, {margin} "
        f"{study.margin:g}{exact}, against {r_in_words(r.source, r.versions)}."
    )
