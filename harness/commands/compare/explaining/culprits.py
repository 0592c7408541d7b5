"""Which probes fail, what they share, and which is the worst."""

from dataclasses import dataclass

import numpy as np

from harness.commands.compare.checks.prediction_check import PredictionCheck
from harness.commands.compare.checks.tried import Tried, shared_among
from harness.verdicts.exact import TOLERANCE
from harness.verdicts.intervals import Verdict
from harness.verdicts.shared_traits import Shared
from harness.verdicts.singles import PROBE_LIMIT, WIDE_PROBE_LIMIT, noise_error
from python_impl.arrays import Flags, Floats

# Below this, a port has made R's own fit, and differs by rounding or a solver's last step.
SAME_FIT = 1e-6


@dataclass(frozen=True)
class Culprits:
    failing: list[Tried]  # the worst first
    shared: Shared | None
    words: str | None  # "on 31 of 330 probes, and only with a binary column"


def culprits(check: PredictionCheck, margin: float) -> Culprits:
    usable = check.usable
    sure = np.array([_sure_distance(each, check) for each in usable])
    apart = sure > min(margin, sure.max(initial=0) / 2)
    apart[[each.probe for each in check.singles if each.verdict is Verdict.DISAGREE]] = True
    tall = np.array([each.facts.traits.tall for each in usable], np.bool_)
    if only_long := _only_on_long_tables(check, sure, apart, margin):
        return only_long
    # A port that is mostly exact shows its mistake wherever it has the cause, however small.
    inexact = np.array([np.abs(each.fits.gaps).max() > SAME_FIT for each in usable], np.bool_)
    everywhere = np.ones(len(usable), np.bool_)
    options = [
        (shared, flags, counted)
        for flags, counted in ((apart, everywhere), (apart, tall), (inexact, everywhere))
        if (shared := shared_among(usable, flags, counted))
    ]
    order = sorted(np.flatnonzero(apart).tolist(), key=lambda k: (not tall[k], -sure[k]))
    failing = [usable[k] for k in order]
    if not options:
        return Culprits(failing, None, None)
    best = min((shared for shared, *_ in options), key=lambda each: each.log_chance)
    # Of the ways to that trait, the one with the fewest exceptions.
    alike = [option for option in options if option[0].words == best.words]
    shared, flags, counted = min(alike, key=lambda each: np.sum(each[1] & ~each[0].holds))
    return Culprits(failing, shared, shared.in_words(flags, counted))


def _only_on_long_tables(
    check: PredictionCheck, sure: Floats, apart: Flags, margin: float
) -> Culprits | None:
    """If some long probes fail, and no other probe or group is beyond its limit."""
    usable = check.usable
    long = np.array([each.probe.design.is_long for each in usable], np.bool_)
    limits = [PROBE_LIMIT if each.facts.traits.tall else WIDE_PROBE_LIMIT for each in usable]
    beyond = sure > margin * np.array(limits)
    beyond[[each.probe for each in check.singles if each.verdict is Verdict.DISAGREE]] = True
    for each in check.judged:
        beyond[each.part.members] |= each.verdict is Verdict.DISAGREE
    if not (apart & long).any() or (beyond & ~long).any():
        return None
    failing = [usable[k] for k in sorted(np.flatnonzero(apart & long), key=lambda k: -sure[k])]
    shortest = min(each.facts.traits.n for each in failing)
    below = max((k.facts.traits.n for k in usable if k.facts.traits.n < shortest), default=0)
    words = (
        f"only on long tables: on {len(failing)} of the {long.sum()} probes of thousands of rows. "
        f"The shortest that differs has {shortest:,} rows"
    )
    if below:
        words += f", and the next shorter probe has {below:,}"
    return Culprits(failing, Shared("on long tables", long, 0.0), words)


def worst_of(check: PredictionCheck, found: Culprits) -> Tried | None:
    """The probe to show. A failing fit to the user's whole table comes before any other."""
    if check.sifted.with_nan:
        return check.sifted.with_nan[0]
    singles = [each for each in check.singles if each.verdict is Verdict.DISAGREE]
    failed = [check.usable[each.probe] for each in singles]
    preferred = [each for each in failed if each.probe.is_whole_table]
    differing = [each for each in check.usable if np.abs(each.fits.gaps).max() > TOLERANCE]
    differing.sort(key=lambda each: -each.fits.systematic)
    return next(iter([*preferred, *found.failing, *differing]), None)


def _sure_distance(tried: Tried, check: PredictionCheck) -> float:
    """Its systematic difference, minus what its seed noise could have added."""
    fits = tried.fresh or tried.fits
    return float(np.sqrt(max(fits.systematic - 3 * noise_error(fits, check.together), 0)))
