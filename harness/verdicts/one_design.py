"""The prediction check of a single design, whose noise is pooled with no other's."""

from collections.abc import Sequence

from harness.verdicts.intervals import Verdict, worst
from harness.verdicts.noise import noise_verdict
from harness.verdicts.predictions import NO_NOISE, Fits, Measurement
from harness.verdicts.seeds import concentration


def design_verdict(
    probes: Sequence[Fits], measured: Measurement, r_is_deterministic: bool, tail: float
) -> Verdict:
    obstacle = measured.obstacle(r_is_deterministic)
    noise = Verdict.INCONCLUSIVE
    if not obstacle:
        r_is_steady = measured.r_noise < NO_NOISE
        noise = noise_verdict(probes, measured, r_is_steady, concentration([probes]), tail)
    return worst([measured.systematic_verdict(obstacle, tail), noise])
