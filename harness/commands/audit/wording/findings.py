"""A sentence or two on each thing that an audit found, beside its conclusion."""

from collections.abc import Iterator

from harness.commands.audit.conclusions import flattery
from harness.commands.audit.summary import DOES_NOT_REACH, AuditSettings, AuditSummary, figure_of
from harness.commands.audit.wording.phrases import (
    capital,
    in_a_row,
    method_name,
    null_name,
    p_value_text,
    unit_name,
)


def grouping(settings: AuditSettings) -> Iterator[str]:
    groups = settings["groups"]
    if not groups or not settings["table"]:
        return
    column = groups["column"]
    together = "kept together"
    if settings["is_function"]:
        together += " in the permutations; the function is not told which they are"
    if column is None:
        yield (
            f"The table has more copies of rows than chance gives: only {groups['count']} of its "
            f"{settings['n']} rows are distinct. The copies of a row were {together}."
        )
    else:
        guess = ", a dropped identifier whose values repeat," if groups["is_guessed"] else ""
        copies = " Patients who share a copied row count as one." if groups["has_copies"] else ""
        yield (
            f"By the column {column!r}{guess} the {settings['n']} rows belong to {groups['count']} "
            f"patients, whose rows were {together}.{copies}"
        )
    unit = unit_name(settings)
    if groups["outcome_varies"]:
        yield (
            f"The outcome varies within a {unit}, so I used a block permutation: the labels of a "
            f"{unit} went together to one with as many rows, in a random order. A {unit} "
            "with no such peer only had its own labels shuffled, so a link between the outcome and "
            "the number of rows counts as noise here."
        )


def interpolation(summary: AuditSummary) -> Iterator[str]:
    if made := summary["interpolated"]:
        yield (
            f"At least {made['count']} rows were interpolated from others of their class, as SMOTE "
            f"does (for example {in_a_row(made['first'][:3])}). Such rows carry their parents' "
            "class into any held-out part, and permuted labels cannot show that leak."
        )


def twin(summary: AuditSummary) -> Iterator[str]:
    entry = summary["twin"]
    if entry is None:
        return
    settings = summary["settings"]
    leaky = summary["estimates"][entry["of"]]
    honest = summary["estimates"][entry["name"]]
    real = ""
    if entry["real_gap"] is not None:
        real = (
            f" On the real labels the twin gives {figure_of(honest, settings):.2f}, against "
            f"{figure_of(leaky, settings):.2f}."
        )
    papers = ", drawn by row," if settings["groups"] and leaky["method"] != "apparent" else ""
    gap = abs(round(leaky["null_mean"], 2) - round(honest["null_mean"], 2))
    size = f"so the leak is {gap:.2f}" if gap and entry["gap"] > 0 else "so no leak shows there"
    yield (
        f"The procedure itself{papers} gives {leaky['null_mean']:.2f} on {null_name(settings)}. "
        f"Its honest twin, with {in_a_row(list(_twins_changes(summary)))}, gives "
        f"{honest['null_mean']:.2f}, {size}.{real}"
    )


def _twins_changes(summary: AuditSummary) -> Iterator[str]:
    assert summary["twin"] is not None
    settings = summary["settings"]
    name = summary["twin"]["name"]
    if settings["before"]:
        yield "every step done within each resample"
    if "nested" in name:
        yield "the model and its settings chosen within each resample"
    if settings["tries"] > 1:
        yield "only one try"
    if settings["groups"]:
        yield f"each {unit_name(settings)} kept together"
    method = summary["estimates"][name]["method"]
    if method != summary["estimates"][summary["twin"]["of"]]["method"]:
        yield f"{method_name(method, settings)} for its validation"


def comparison(summary: AuditSummary) -> Iterator[str]:
    """Cross-validation with nothing outside it, unless that has been said."""
    settings = summary["settings"]
    estimates = summary["estimates"]
    said = [next(iter(estimates)), summary["twin"] and summary["twin"]["name"]]
    folded = [
        k for k, each in estimates.items() if each["method"] == "cv" and each["role"] != "by row"
    ]
    if not folded or folded[-1] in said:
        return
    entry = estimates[folded[-1]]
    whose = " of the twin" if entry["role"] == "twin" else ""
    real = ""
    if (figure := figure_of(entry, settings)) is not None:
        p_value = p_value_text(entry["p_value"], len(entry["null"]))
        real = f", and {figure:.2f} on the real labels ({p_value})"
    yield (
        f"By comparison, {method_name('cv', settings)}{whose} gave {entry['null_mean']:.2f} on "
        f"{null_name(settings)}{real}."
    )


def bias(summary: AuditSummary) -> str:
    """A clause, if the paper's method flatters noise."""
    metric = summary["settings"]["metric"]
    own = next(iter(summary["estimates"].values()))
    excess = flattery(own, summary["truth_on_noise"], metric["higher_is_better"])
    verb = "overstates" if metric["higher_is_better"] else "understates"
    return f", though it {verb} the {metric['label']} there by {excess:.2f}" if excess else ""


def reproduction(summary: AuditSummary) -> Iterator[str]:
    claimed = summary["claimed"]
    if not claimed or "reproduction" not in claimed:
        return
    found = claimed["reproduction"]
    label = summary["settings"]["metric"]["label"]
    runs = "seeds" if summary["settings"]["is_function"] else "sets of resamples"
    gives = (
        f"gives {found['mean']:.2f} ({found['low']:.2f} to {found['high']:.2f} over "
        f"{found['runs']} {runs})"
    )
    nearest = "the nearest reading of the procedure" if summary["readings"][1:] else "the procedure"
    verb = "reproduces" if found["reproduces"] else "does not reproduce"
    yield f"The claimed {label} {verb}: on the real labels, {nearest} {gives}."


def compatible(summary: AuditSummary) -> Iterator[str]:
    claimed = summary["claimed"]
    if not claimed or "compatible" not in claimed:
        return
    found = claimed["compatible"]
    settings = summary["settings"]
    label = settings["metric"]["label"]
    what = f"best possible {label}" if settings["is_function"] else f"true {label}"
    if found["band"] is None:
        yield f"I give no {what} for the claim, because {found['why_empty']}."
        return
    under = "Under the procedure as first described, " if summary["readings"][1:] else ""
    if settings["groups"] and not settings["is_function"]:
        under = f"If each {unit_name(settings)} was kept together, "
    if found["low"] is None:
        text = f"no {what} is compatible with the claim, because {found['why_empty']}"
    else:
        ends = f"{found['low']:.2f} to {found['high']:.2f}"
        text = f"a {what} from {ends} is compatible with the claim, at the 95% level"
    text = under + text
    yield f"{capital(text)}. That assumes {found['signal']}."
    is_blind = found["low"] is not None and abs(found["low"] - summary["truth_on_noise"]) < 0.01
    if is_blind and summary["conclusion"] == DOES_NOT_REACH:
        yield "A weak signal can raise the reported figure before the model gains from it."


def sample_size(summary: AuditSummary) -> Iterator[str]:
    if size := summary["sample_size"]:
        settings = summary["settings"]
        units = "rows"
        if settings["groups"]:
            units = "patients" if unit_name(settings) == "patient" else "distinct rows"
        ratio = float(f"{size['events_per_feature']:.2g}")
        events = "non-events" if 2 * settings["events"] > settings["n"] else "events"
        yield (
            f"There are {ratio:,g} {events} per feature. For a regression of "
            f"modest performance (a Nagelkerke R squared of {size['nagelkerke']:g}), Riley's "
            f"criteria ask for {size['needed']:,} {units}; the study has {size['has']:,}."
        )


def calibration(summary: AuditSummary) -> Iterator[str]:
    found = summary["calibration"]
    if found is None or found["brier"] is None:
        return
    how = f"By the optimism-corrected bootstrap ({found['resamples']} resamples)"
    if found["method"] != "optimism":
        how = f"By the pooled predictions of {method_name(found['method'], summary['settings'])}"
    if summary["twin"]:
        how += ", for the honest twin"
    slope = "undefined" if found["slope"] is None else f"{found['slope']:.2f}"
    yield (
        f"{how}, the calibration slope is {slope}, where 1 is ideal. The Brier score is "
        f"{found['brier']:.3f}, against {found['brier_of_prevalence']:.3f} for always predicting "
        "the share of events."
    )
