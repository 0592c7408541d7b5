"""What is said of a comparison."""

from collections.abc import Iterator
from typing import Any

from harness.execution.progress import duration
from harness.output.document import Document, Section, Table, figure, span
from harness.summaries import Summary, r_in_words

METHOD = (
    "R and Python are given the same matrices and resamples, and share nothing else: each fits its "
    "own models and computes its own AUCs. The verdict is the worst of the checks.",
    "Exact: with shared seeds, python_impl must give R's probabilities to 1e-9 in every fit "
    "compared.",
    "Curve: at each p, a t interval for the paired differences of the estimate over replicates.",
    "Predictions: on probe data sets, the study's own kind and four awkward kinds, both sides are "
    "fitted with several seeds. Their systematic difference must lie within the margin, and their "
    "seed-to-seed noise within a factor of 1.25.",
    "Agree means that every 90% interval lies inside its margin. Disagree means that some 95% "
    "interval, widened for the number of intervals, lies wholly outside. Anything else is "
    "inconclusive.",
)
CAPTIONS = {
    "overlay": (
        "Above, each side's estimate of the AUC. Below, their difference against the margin."
    ),
    "worst-probe": "The probe with the largest systematic difference, from one seed on each side.",
}


def compare_document(summary: Summary) -> Document:
    r, seconds = summary["r"], summary["seconds"]
    recorded = " when it was recorded" * (r["source"] == "recorded")
    timing = (
        f"Running time, probes included: R {duration(seconds['r'])}{recorded}, Python "
        f"{duration(seconds['python'])}; {duration(seconds['wall'])} in all on "
        f"{summary['workers']} worker{'s' * (summary['workers'] != 1)}."
    )
    return Document(
        "Do R and Python agree?",
        summary["statement"],
        summary["verdict"],
        [
            f"R side: {r_in_words(r['source'], r['versions'])} ({r['reason']}).",
            *data_lines(summary["settings"]),
        ],
        [_section(each) for each in summary["comparisons"]],
        [timing, *reuse_lines(summary)],
        METHOD,
        CAPTIONS,
    )


def data_lines(settings: dict[str, Any]) -> Iterator[str]:
    table, size = settings["table"], f"{settings['n']} rows"
    if not table:
        kind = f"a signal of {settings['signal']:g}" if settings["signal"] else "pure noise"
        yield (
            f"Data: {kind}; {size}, {settings['events']} of them positive; seed {settings['seed']}."
        )
        return
    yield (
        f"Data: {table['source']}; {size}, {len(table['features'])} features; seed "
        f"{settings['seed']}. The positive class of {table['outcome']!r} is {table['positive']!r} "
        f"({settings['events']} rows); the other is {table['negative']!r}."
    )
    yield from table["notes"]


def reuse_lines(summary: Summary) -> list[str]:
    reused = summary["reused_outcomes"]
    return [
        f"{reused} outcomes were reused from an earlier run with the same inputs and code."
    ] * bool(reused)


def _section(each: dict[str, Any]) -> Section:
    rows = [
        [
            str(point["p"]),
            figure(point["r"]),
            figure(point["python"]),
            figure(point["difference"], signed=True),
            span(point["low"], point["high"], signed=True),
            str(point["replicates"]),
            point["verdict"],
        ]
        for point in each["points"]
    ]
    columns = ("p", "R", "Python", "difference", "90% interval", "reps", "verdict")
    checks = "; ".join(f"{name} {verdict}" for name, verdict in each["checks"].items() if verdict)
    timing = (
        f"Time in these cells: R {duration(each['seconds']['r'])}, Python "
        f"{duration(each['seconds']['python'])}."
    )
    return Section(
        f"{each['model']}, {each['validation']}",
        each["verdict"],
        [Table(columns, rows, range(6))],
        [f"Checks: {checks}.", _exact_line(each), timing],
        each["findings"],
        [_probes(each["probes"])] if each["probes"] else [],
    )


def _exact_line(each: dict[str, Any]) -> str:
    if each["exact"]:
        return (
            "Exact: yes; the largest difference in a probability is "
            f"{each['max_probability_difference']:.1g}."
        )
    if each["exact_reason"] in each["findings"]:
        return f"Exact: {'no' if each['exact'] is False else 'does not apply'}; see below."
    return f"Exact: does not apply. {each['exact_reason']}"


def _probes(probes: list[dict[str, Any]]) -> Table:
    rows = [
        [
            f"{probe['design']}, p = {probe['p']}",
            probe["rows"].split()[0],
            str(probe["seeds"]),
            figure(probe["systematic"]),
            span(probe["low"], probe["high"]),
            *(figure(probe[name]) for name in ("margin", "r_noise", "python_noise")),
            probe["verdict"],
        ]
        for probe in probes
    ]
    columns = (
        "design",
        "rows",
        "seeds",
        "systematic",
        "90% interval",
        "margin",
        "R noise",
        "Python noise",
        "verdict",
    )
    return Table(columns, rows, range(2, 8), "The prediction check")
