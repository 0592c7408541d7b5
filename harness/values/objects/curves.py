"""Kaplan-Meier curves in lifelines, statsmodels and scikit-survival, as R's ``survfit``."""

from typing import Any

import numpy as np

from harness.values.objects.parts import Model, if_known


def of_curve(thing: Any) -> Model | None:
    """At the times of its events."""
    kind = type(thing).__name__
    if kind == "KaplanMeierFitter" and hasattr(thing, "event_table"):
        events = thing.event_table[thing.event_table["observed"] > 0]
        survival = thing.survival_function_.iloc[:, 0].loc[events.index]
        median = if_known(lambda: thing.median_survival_time_)
        return _curve(survival, events.index, events["at_risk"], median)
    if kind == "SurvfuncRight":
        median = if_known(lambda: thing.quantile(0.5))
        return _curve(thing.surv_prob, thing.surv_times, thing.n_risk, median)
    return None


def of_estimate(thing: Any, code: str) -> Model | None:
    """scikit-survival gives a plain tuple, which only the call that made it tells from others."""
    if type(thing) is not tuple or "kaplan_meier_estimator" not in code:
        return None
    times, survival, *_ = thing
    drops = np.diff(survival, prepend=1) < 0
    return _curve(survival[drops], times[drops], None, None)


def _curve(survival: Any, times: Any, at_risk: Any, median: Any) -> Model:
    named = {"survival": survival, "time": times, "n.risk": at_risk}
    parts = {
        name: None if each is None else np.asarray(each, float) for name, each in named.items()
    }
    return Model("survfit", parts, fields={"median": median})
