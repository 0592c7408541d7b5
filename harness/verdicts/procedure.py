"""The check of a port of the whole procedure, tried with a learner that leaves it no room."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harness.outcomes import Outcome
from harness.verdicts.exact import TOLERANCE
from harness.verdicts.intervals import Verdict

Trials = Sequence[tuple[Outcome, float]]
"""R's outcome and the port's estimate, for each data set."""


@dataclass(frozen=True)
class ProcedureCheck:
    verdict: Verdict
    difference: float
    finding: str | None = None


def check_procedure(method: str, trials: Trials) -> ProcedureCheck:
    """The port must give R's estimate on every data set, all with one AUC or all with the other."""
    gaps = np.array([abs(estimate - r.estimate) for r, estimate in trials])
    if (gaps <= TOLERANCE).all():
        return ProcedureCheck(Verdict.AGREE, float(gaps.max()))
    rounded = [(abs(estimate - r.rounded), _halfway_slack(method, r)) for r, estimate in trials]
    if all(gap <= TOLERANCE + slack for gap, slack in rounded):
        return ProcedureCheck(Verdict.AGREE, max(gap for gap, _ in rounded))
    r, estimate = trials[int(np.argmax(gaps))]
    finding = (
        f"With a deterministic learner that does not memorise, the ported procedure gives "
        f"{estimate:.6f} where R gives {r.estimate:.6f}; they must be equal to 1e-9."
    )
    if method == "optimism":
        finding += _likeness(trials)
    return ProcedureCheck(Verdict.DISAGREE, float(gaps.max()), finding)


def _halfway_slack(method: str, r: Outcome) -> float:
    """An AUC exactly half-way between two decimals may be rounded either way."""
    halfway = np.abs(r.aucs * 100 % 1 - 0.5) < TOLERANCE
    if method not in ("optimism", "632", "632plus"):
        return 0.01 * float(halfway.mean())
    terms = 2 if method == "optimism" else 1
    return 0.01 * (float(halfway[0]) + terms * float(halfway[1:].mean()))


def _likeness(trials: Trials) -> str:
    """Name the other quantity that the port's estimates equal, if there is one."""
    others = [_other_quantities(r) for r, _ in trials]
    for tolerance, verb in ((TOLERANCE, "equals"), (0.006, "is within rounding of")):
        for name in others[0]:
            pairs = zip(others, trials, strict=True)
            near = all(abs(other[name] - estimate) <= tolerance for other, (_, estimate) in pairs)
            if near and any(abs(r.estimate - estimate) > 2 * tolerance for r, estimate in trials):
                return f" On every data set it {verb} {name}."
    if any(math.isnan(estimate) for _, estimate in trials):
        return ""
    if all(abs(r.estimate - estimate) < 0.005 for r, estimate in trials):
        return (
            " The gap is small: perhaps tied scores do not count half, or a resample is left out."
        )
    return ""


def _other_quantities(r: Outcome) -> dict[str, float]:
    apparent, (own, original) = r.aucs[0], r.aucs[1:].reshape(2, -1)
    optimism = own - original
    return {
        "the apparent AUC plus the optimism: the sign of the optimism is reversed": apparent
        + optimism.mean(),
        "the apparent AUC: no optimism is taken off": apparent,
        "the simple bootstrap, the mean AUC of the resamples' models on all rows": original.mean(),
        "the apparent AUC less the median optimism, where R takes the mean": apparent
        - np.median(optimism),
        "the optimism itself, not the corrected AUC": optimism.mean(),
        "1 minus R's estimate: the classes may be swapped": 1 - r.estimate,
    }
