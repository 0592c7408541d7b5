"""The results of tests in SciPy, statsmodels and lifelines, with the parts of R's ``htest``."""

from typing import Any

import numpy as np

from harness.values.objects.parts import Model, first_of, if_known

_LIBRARIES = ("scipy.", "statsmodels.", "lifelines.")


def of_test(thing: Any) -> Model | None:
    if not type(thing).__module__.startswith(_LIBRARIES) or hasattr(thing, "params"):
        return None
    tails = first_of(thing, "pvalue", "p_value", "pvalues")
    if tails is None or callable(tails):
        return None
    is_of_a_share = type(thing).__name__ == "BinomTestResult"
    statistic = first_of(thing, "statistic", "test_statistic")
    degrees = first_of(thing, "df", "dof", "degrees_of_freedom")
    parts = {
        "estimate" if is_of_a_share else "statistic": _squeezed(statistic),
        "p.value": _squeezed(tails),
        "parameter": _squeezed(degrees),
    }
    if type(thing).__name__ == "SignificanceResult" and np.all(statistic >= 0):  # as of Fisher's
        parts["odds.above.1"] = _squeezed(statistic > 1 + 1e-3)
    if hasattr(thing, "meandiffs"):  # Tukey's
        parts |= {"diff": thing.meandiffs, "lwr": thing.confint[:, 0], "upr": thing.confint[:, 1]}
    interval = "proportion_ci" if is_of_a_share else "confidence_interval"
    fields = {
        "conf.int": if_known(lambda: np.ravel(getattr(thing, interval)())),
        "expected": first_of(thing, "expected_freq"),
    }
    return Model("test", parts, fields=fields)


def _squeezed(numbers: Any) -> Any:
    return None if numbers is None or callable(numbers) else np.squeeze(numbers)
