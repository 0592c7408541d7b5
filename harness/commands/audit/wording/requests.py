"""What to ask of the authors. Each request follows from a finding."""

from collections.abc import Iterator

from harness.commands.audit.conclusions import MATERIAL, flattery
from harness.commands.audit.summary import AuditSummary
from harness.commands.audit.wording.phrases import method_name, null_name, steps_name, unit_name
from harness.study.methods import BY_NAME

FLAT_SLOPE = 0.8

# By what a conclusion can depend on: its name, and what settles it.
QUESTIONS = {
    "validation": ("the validation method", "state how the figure was validated"),
    "tuning": ("the tuning of the penalty", "state the lasso's penalty and how it was chosen"),
    "correlation": (
        "the correlation between the features",
        "share the feature table, or run the whole analysis on permuted labels",
    ),
    "patients": (
        "whether rows that belong together were kept together",
        "state whether resamples were drawn by patient or by row",
    ),
    "interpolation": (
        "what is left without the interpolated rows",
        "share the rows as they were before oversampling, and oversample only within training rows",
    ),
}


def requests(summary: AuditSummary) -> list[str]:
    questions = [QUESTIONS[factor][1] for factor in summary["depends_on"]]
    return [f"Please {text}." for text in (*questions, *_of_leaks(summary), *_of_results(summary))]


def _of_leaks(summary: AuditSummary) -> Iterator[str]:
    settings = summary["settings"]
    twin = summary["twin"]
    groups = settings["groups"]
    if groups and groups["has_copies"]:
        yield "explain the copied rows, and report the figure without them"
    elif groups:
        yield f"report the figure with each {unit_name(settings)}'s rows kept together"
    if twin is None or twin["gap"] < MATERIAL / 2:
        return
    if settings["before"]:
        yield f"repeat these steps within each resample: {steps_name(settings['before'])}"
    if "nested" in twin["name"]:
        yield "choose the model and its settings within each resample, and name all that were tried"
    if settings["tries"] > 1:
        yield "report the mean over all seeds or splits that were tried, and not the best"


def _of_results(summary: AuditSummary) -> Iterator[str]:
    settings = summary["settings"]
    estimates = summary["estimates"]
    entry = next(iter(estimates.values()))
    # The twin shows what the method does without the leaks. That of apparent has another method.
    if summary["twin"] and entry["method"] != "apparent":
        entry = estimates[summary["twin"]["name"]]
    flatters = flattery(entry, summary["truth_on_noise"], settings["metric"]["higher_is_better"])
    if flatters and settings["is_function"]:
        yield f"find out why the analysis reports {entry['null_mean']:.2f} on {null_name(settings)}"
    elif flatters and settings["is_method_stated"] and BY_NAME[entry["method"] or ""].uses_whole:
        yield (
            f"validate on held-out rows, since {method_name(entry['method'], settings)} gives "
            f"{entry['null_mean']:.2f} on {null_name(settings)} here"
        )
    claimed = summary["claimed"]
    if claimed and "reproduction" in claimed and not claimed["reproduction"]["reproduces"]:
        yield "share the code that gives the reported figure from this table"
    slope = summary["calibration"] and summary["calibration"]["slope"]
    if isinstance(slope, float) and slope < FLAT_SLOPE:
        yield "show a calibration curve, since the predicted risks are too extreme"
    if (size := summary["sample_size"]) and size["has"] < size["needed"]:
        yield "justify the sample size, or validate the model on new patients"
