"""Saying where two learners' predictions differ, and what the difference looks like.

A finding states what was measured. Anything about its cause is worded as a guess.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from harness.verdicts.intervals import Floats, Verdict
from harness.verdicts.predictions import NO_NOISE, Fits, Measurement, Obstacle

# A difference is put down to one place if it is this many times as large there as anywhere else.
DOMINANCE = 2.0
CAUSES = {
    "unequal scales": "Perhaps one side does not standardise the features.",
    "rare events": "Perhaps one side weights the classes, or treats the intercept differently.",
    "tied values": (
        "Perhaps the sides treat ties differently, such as a value on a split's threshold."
    ),
    "fewer rows": "Perhaps a setting that depends on the number of rows is fixed on one side.",
    "a real signal": "Perhaps one side shrinks, clips or stops earlier than the other.",
}
ROW_CAUSES = {
    True: "Perhaps one side predicts them out of bag, or fits them more closely.",
    False: "Perhaps the sides place thresholds differently, or prepare new rows differently.",
}


@dataclass(frozen=True)
class Judged:
    """A measurement with its place and its verdicts."""

    design: str
    p: int
    training: bool
    probes: Sequence[Fits]
    measurement: Measurement
    systematic: Verdict
    noise: Verdict
    obstacle: Obstacle | None

    @property
    def rows(self) -> str:
        return "training rows" if self.training else "unseen rows"

    @property
    def excess(self) -> float:
        """The systematic difference in margins."""
        return self.measurement.distance / self.measurement.margin

    def __str__(self) -> str:
        return f"{self.design} (p = {self.p}, {self.rows})"


def findings(judged: Sequence[Judged]) -> list[str]:
    return [*_systematic(judged), *_noise(judged), *_obstacles(judged)]


def _systematic(judged: Sequence[Judged]) -> Iterator[str]:
    failed = [each for each in judged if each.systematic is Verdict.DISAGREE]
    if not failed:
        return
    top = max(failed, key=lambda each: each.excess)
    yield (
        f"Predictions differ systematically, by up to {top.measurement.distance:.3f} (root mean "
        f"square, against a margin of {top.measurement.margin:.3g}) with {top}."
    )
    r, python = (
        np.concatenate([getattr(probe, side).mean(axis=0) for probe in top.probes])
        for side in ("r", "python")
    )
    if _rms(1 - python - r) < _rms(python - r) / 3:
        yield (
            f"One minus Python's probability is within {_rms(1 - python - r):.3f} of R's: the "
            "classes seem to be swapped."
        )
    elif all(np.isin(probe.python, (0, 1)).all() for probe in top.probes):
        yield "Python returns only 0 and 1: perhaps class labels, where probabilities are wanted."
    else:
        yield from _places(judged, failed, top)
        yield from _shape(top, r, python)


def _places(judged: Sequence[Judged], failed: Sequence[Judged], top: Judged) -> Iterator[str]:
    def confined(place: Judged, others: Sequence[Judged], where: str) -> str | None:
        """That the difference keeps away from the others, with the figure that shows it."""
        if not others or max(each.excess for each in others) * DOMINANCE > place.excess:
            return None
        word = "mostly" if any(each is other for each in failed for other in others) else "only"
        elsewhere = max(each.measurement.distance for each in others)
        return (
            f"difference shows {word} {where} ({place.measurement.distance:.3f}, against at most "
            f"{elsewhere:.3f})"
        )

    if found := confined(
        top, [each for each in judged if each.training != top.training], f"on {top.rows}"
    ):
        yield f"The {found}. {ROW_CAUSES[top.training]}"
    # More features magnify most differences, so a design is set against others of its own p.
    awkward = [each for each in failed if each.design in CAUSES]
    if place := max(awkward, key=lambda each: each.excess, default=None):
        peers = [each for each in judged if each.p == place.p and each.design != place.design]
        if found := confined(place, peers, f"with {place.design}"):
            yield f"At p = {place.p}, the {found}. {CAUSES[place.design]}"
    if top.design not in CAUSES and (
        found := confined(top, [each for each in judged if each.p != top.p], f"at p = {top.p}")
    ):
        yield f"The {found}. Perhaps a default that depends on the number of features differs."


def _shape(top: Judged, r: Floats, python: Floats) -> Iterator[str]:
    from scipy.stats import spearmanr

    means = [(probe.r.mean(axis=0), probe.python.mean(axis=0)) for probe in top.probes]
    ranks = [spearmanr(a, b).statistic for a, b in means if np.ptp(a) > 0 and np.ptp(b) > 0]
    if ranks and np.median(ranks) > 0.98:
        yield (
            f"The sides give the same ranking of rows (rank correlation {np.median(ranks):.3f}) "
            "but other probabilities, which an AUC cannot show."
        )
    shift, spread = float(np.mean(python - r)), float(python.std() / max(r.std(), NO_NOISE))
    if abs(shift) > top.measurement.distance / 2:
        yield (
            f"Python's probabilities are {abs(shift):.3f} {'higher' if shift > 0 else 'lower'} on "
            "average there."
        )
    elif r.std() > NO_NOISE and abs(spread - 1) * r.std() > top.measurement.distance / 3:
        guess = (
            "less (a weaker penalty, smaller nodes)"
            if spread > 1
            else "more (a stronger penalty, larger nodes)"
        )
        yield (
            f"Python's probabilities spread {spread:.2f} times as wide as R's there: perhaps it "
            f"is regularised {guess}."
        )


def _noise(judged: Sequence[Judged]) -> Iterator[str]:
    failed = [each for each in judged if each.noise is Verdict.DISAGREE]
    if not failed:
        return
    ratios = {
        id(each): each.measurement.python_noise / max(each.measurement.r_noise, NO_NOISE)
        for each in failed
    }
    typical = sorted(failed, key=lambda each: ratios[id(each)])[len(failed) // 2]
    ratio, ours, theirs = (
        ratios[id(typical)],
        typical.measurement.python_noise,
        typical.measurement.r_noise,
    )
    if theirs < NO_NOISE:
        yield f"R is deterministic, but Python's seed noise is {ours:.3f} with {typical}."
        return
    yield (
        f"Python has {'more' if ratio > 1 else 'less'} seed noise than R: {ours:.4f} against "
        f"{theirs:.4f}, a ratio of {ratio:.2f}, with {typical}. In a forest that would fit a tree "
        f"count of about {1 / ratio**2:.2g} times R's."
    )


def _obstacles(judged: Sequence[Judged]) -> Iterator[str]:
    obstacles = {each.obstacle for each in judged}
    if Obstacle.PORT_IGNORES_SEED in obstacles:
        yield (
            "R's predictions vary with the seed and Python's do not. Perhaps the port ignores the "
            "seed that it is given; then its noise cannot be measured, and it cannot be found to "
            "agree."
        )
    if Obstacle.R_IGNORES_SEED in obstacles:
        yield (
            "Python's predictions vary with the seed by more than the margin and R's do not. "
            "Perhaps the R model calls set.seed itself; remove that, since it is called after "
            "set.seed."
        )


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))
