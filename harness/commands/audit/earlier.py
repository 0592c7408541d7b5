"""The summary of an audit by release 0.1.0, in today's form."""

from typing import Any, cast

from harness.commands.audit.conclusions import bias_of
from harness.commands.audit.summary import AuditSummary, metric_entry
from python_impl.validation.metrics import AUC

_INSIDE = ", selecting inside"


def in_todays_form(summary: AuditSummary) -> AuditSummary:
    """Its numbers and its paragraph stay. What it did not measure is left empty."""
    old: dict[str, Any] = dict(summary)
    if "readings" in old:
        return summary
    settings = old["settings"]
    selection = settings["selection"]
    steps = [f"{selection['kind']}:{selection['count']}"] if selection else []
    is_before = bool(selection and selection["before"])
    settings = settings | {
        "metric": metric_entry(AUC, settings["events"] / settings["n"]),
        "before": steps if is_before else [],
        "inside": [] if is_before else steps,
        "is_function": False,
        "is_method_stated": True,
        "code": {},
        "tries": 1,
        "other_correlations": [],
        **dict.fromkeys(("correlation", "rows_per_patient", "groups")),
    }
    estimates = {
        name: {
            **each,
            "method": name.removesuffix(_INSIDE),
            "role": "twin" if name.endswith(_INSIDE) else "comparison" if number else "paper",
            **bias_of(each["null"], 0.5),
        }
        for number, (name, each) in enumerate(old["estimates"].items())
    }
    unmeasured = ("conclusion", "twin", "interpolated", "sample_size", "calibration")
    added: dict[str, Any] = {
        **dict.fromkeys(unmeasured),
        **{name: [] for name in ("depends_on", "readings", "assumed", "requests")},
        "truth_on_noise": 0.5,
    }
    return cast(AuditSummary, old | added | {"settings": settings, "estimates": estimates})
