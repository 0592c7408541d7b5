"""The paragraph for a referee's report. It claims no more than the audit showed."""

import math
from collections.abc import Iterator

from harness.commands.audit.conclusions import FACTORS
from harness.commands.audit.summary import (
    DEPENDS,
    DOES_NOT_REACH,
    REACHES,
    AuditSettings,
    AuditSummary,
    ReadingEntry,
    figure_of,
)
from harness.commands.audit.wording import findings
from harness.commands.audit.wording.phrases import (
    capital,
    in_a_row,
    method_name,
    model_name,
    null_name,
    p_value_text,
    reading_name,
    steps_name,
    truth_name,
    unit_name,
)
from harness.commands.audit.wording.requests import QUESTIONS


def paragraph(summary: AuditSummary) -> str:
    sentences = [
        *_description(summary),
        *findings.grouping(summary["settings"]),
        *findings.interpolation(summary),
        *_conclusion(summary),
        *findings.reproduction(summary),
        *findings.twin(summary),
        *findings.comparison(summary),
        *findings.compatible(summary),
    ]
    if summary["assumed"]:
        sentences.append(f"I assumed that {'; '.join(summary['assumed'])}.")
    version = summary["versions"]["r-parity"]
    return " ".join([*sentences, f"To reproduce (r-parity {version}): {summary['command']}"])


def _description(summary: AuditSummary) -> Iterator[str]:
    settings = summary["settings"]
    own = next(iter(summary["estimates"].values()))
    is_fixed = math.isclose(
        summary["truth_on_noise"], settings["metric"]["no_information"], abs_tol=0.005
    )
    yield (
        f"I applied {_procedure(settings, own['method'])} to {len(own['null'])} {_data(settings)}, "
        f"where the {truth_name(settings)} is {round(summary['truth_on_noise'], 2):g}"
        f"{'' if is_fixed else ', for the predictions that this model makes there'}."
    )
    if settings["before"]:
        yield f"It begins by {steps_name(settings['before'])}, once on all rows."
    if settings["inside"]:
        yield f"Each fit begins by {steps_name(settings['inside'])}."
    if settings["tries"] > 1:
        yield f"The best of {settings['tries']} seeds or splits counts."
    yield (
        f"It reported {own['null_mean']:.2f} on average (95% of draws from {own['null_low']:.2f} "
        f"to {own['null_high']:.2f})."
    )


def _data(settings: AuditSettings) -> str:
    rows = f"{settings['n']} rows, {settings['events']} events"
    if table := settings["table"]:
        size = f"{rows}, {settings['p']} features"
        return f"random permutations of the labels of {table['source']} ({size})"
    if groups := settings["groups"]:
        rows += f", {groups['count']} patients"
    features = "independent features"
    if correlation := settings["correlation"]:
        features = f"features that correlate at {correlation:g}"
    return f"simulated data sets of pure noise ({rows}, {settings['p']} {features})"


def _procedure(settings: AuditSettings, method: str | None) -> str:
    if settings["is_function"]:
        return f"the function {settings['model']}"
    resamples = settings["validations"][0]["resamples"]
    count = f" ({resamples} resamples)" if resamples else ""
    is_by_unit = settings["groups"] and method != "apparent"
    together = f" with each {unit_name(settings)} kept together" if is_by_unit else ""
    return f"{model_name(settings)}, validated by {method_name(method, settings)}{count}{together},"


def _conclusion(summary: AuditSummary) -> Iterator[str]:
    settings = summary["settings"]
    readings = summary["readings"]
    varied = [
        factor for key, factor in FACTORS.items() if len({dict(k)[key] for k in readings}) > 1
    ]
    if summary["conclusion"] is None:
        yield from _other_means(readings, settings)
        return
    what = "the real labels' estimate"
    if summary["claimed"]:
        what = f"the claimed {settings['metric']['label']}"
    if summary["conclusion"] == DEPENDS:
        yield from _dependence(summary, what, varied)
        return
    count = capital(_count(readings[0], what, settings))
    whatever = f" That holds whatever {_names(varied, 'or')}, as far as I tried." if varied else ""
    if summary["conclusion"] == REACHES:
        yield (
            f"{count}, so this figure is no evidence of predictive ability.{whatever} That does "
            "not show that there is no signal."
        )
    elif summary["conclusion"] == DOES_NOT_REACH:
        yield (
            f"{count}: this procedure seldom gives so good a figure on {null_name(settings)}"
            f"{findings.bias(summary)}.{whatever} Noise does not explain the figure. Another flaw "
            "still might."
        )
    else:
        unsure = next(k for k in readings if k["conclusion"] not in (REACHES, DOES_NOT_REACH))
        under = f"{reading_name(unsure, varied, settings)}, " if unsure is not readings[0] else ""
        yield (
            f"{capital(under + _count(unsure, what, settings))}: that is too few draws to tell "
            "whether this figure is evidence."
        )


def _names(factors: list[str], last: str) -> str:
    names = {"patients": "the handling of rows that belong together"}
    return in_a_row([names.get(factor, QUESTIONS[factor][0]) for factor in factors], last)


def _count(reading: ReadingEntry, what: str, settings: AuditSettings) -> str:
    return (
        f"{reading['reached']} of {reading['draws']} draws reached {what} of "
        f"{figure_of(reading, settings):.3g} ({p_value_text(reading['p_value'], reading['draws'])})"
    )


def _dependence(summary: AuditSummary, what: str, varied: list[str]) -> Iterator[str]:
    settings = summary["settings"]
    factors = summary["depends_on"]
    on = in_a_row([QUESTIONS[factor][0] for factor in factors])
    yield f"Whether {what} is evidence of predictive ability depends on {on}."
    readings = summary["readings"]
    shown = [readings[0]]
    if opposed := _opposed(readings):
        shown = list(opposed)
    for reading in shown:
        # It is named by what decides, and by all else in which it is not the first reading.
        changed = [k for key, k in FACTORS.items() if dict(reading)[key] != dict(readings[0])[key]]
        under = reading_name(reading, [k for k in varied if k in (*factors, *changed)], settings)
        mean = f"{null_name(settings)} gave {reading['null_mean']:.2f} on average"
        lead = f"{under}, {mean}, and " if under else ""
        yield f"{capital(lead + _count(reading, what, settings))}."
    yield f"Ask the authors to {'; and to '.join(QUESTIONS[factor][1] for factor in factors)}."


def _opposed(readings: list[ReadingEntry]) -> tuple[ReadingEntry, ReadingEntry] | None:
    """The first two that conclude the opposite and differ least."""

    def apart(pair: tuple[ReadingEntry, ReadingEntry]) -> int:
        return sum(dict(pair[0])[key] != dict(pair[1])[key] for key in FACTORS)

    pairs = [
        (one, other)
        for number, one in enumerate(readings)
        for other in readings[number + 1 :]
        if {one["conclusion"], other["conclusion"]} == {REACHES, DOES_NOT_REACH}
    ]
    return min(pairs, key=apart, default=None)


def _other_means(readings: list[ReadingEntry], settings: AuditSettings) -> Iterator[str]:
    means = []
    for reading in readings[1:]:
        changed = [k for key, k in FACTORS.items() if dict(reading)[key] != dict(readings[0])[key]]
        if len(changed) == 1:
            means.append(f"{reading['null_mean']:.2f} {reading_name(reading, changed, settings)}")
    if means:
        yield f"It reported {in_a_row(means)}."
