"""The parts of statsmodels', scikit-learn's and lifelines' regressions, as R defines each."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from harness.values.terms import INTERCEPT

_CLOSED_FORM = ("RegressionResults", "OLSResults", "LinearRegression")
# It stops once a further step would gain less than 1e-7 in log-likelihood, and does not take it.
_LIFELINES_STOP = (2 * 1e-7) ** 0.5


def linear_parts(thing: Any) -> dict[str, Any] | None:
    """A part that the model lacks is None."""
    module = type(thing).__module__
    with warnings.catch_warnings(action="ignore"):
        if (
            module.startswith("statsmodels.")
            and hasattr(thing, "params")
            and hasattr(thing, "model")
        ):
            return _of_statsmodels(thing)
        if module.startswith("sklearn.linear_model") and hasattr(thing, "coef_"):
            return {"coefficients": _of_sklearn(thing)}
        if module.endswith("coxph_fitter") and hasattr(thing, "params_"):
            return _of_lifelines(thing)
    return None


def stops_short(thing: Any) -> float | None:
    """In standard errors. None for a fit that does not iterate."""
    if type(thing).__name__.removesuffix("Wrapper") in _CLOSED_FORM:
        return None
    return _LIFELINES_STOP if type(thing).__module__.startswith("lifelines.") else 0.0


def _if_known(part: Callable[[], Any]) -> Any:
    """A penalised fit has no standard errors, and a robust one no likelihood."""
    try:
        found = part()
    except (AttributeError, NotImplementedError, TypeError, ValueError):
        return None
    return None if found is None or np.all(pd.isna(found)) else found


def _of_statsmodels(result: Any) -> dict[str, Any]:
    model = result.model
    estimates = np.ravel(result.params)
    names = result.params.index if isinstance(result.params, pd.Series) else model.exog_names
    index = list(names) if len(names) == len(estimates) else None
    has_alpha = type(model).__name__.startswith("NegativeBinomial") and list(names)[-1] == "alpha"
    terms = slice(-1 if has_alpha else None)
    is_cox = type(model).__name__ == "PHReg"
    return {
        "coefficients": pd.Series(estimates, index).iloc[terms],
        "std.error": _if_known(lambda: pd.Series(np.ravel(result.bse), index).iloc[terms]),
        "rows": _rows(model),
        "df.residual": None if is_cox else _if_known(lambda: result.df_resid - _idle_rows(model)),
        "dispersion": None if is_cox else _if_known(lambda: result.scale),
        "logLik": _if_known(lambda: _log_likelihood(result)),
        "t.tests" if getattr(result, "use_t", False) else "z.tests": None if is_cox else True,
        "deviance": _if_known(lambda: result.deviance),
        "theta": 1 / estimates[-1] if has_alpha else _if_known(lambda: 1 / model.family.alpha),
    }


def _rows(model: Any) -> int:
    return len(model.endog) - _idle_rows(model)


def _idle_rows(model: Any) -> int:
    """R does not count a row of weight 0."""
    return int(np.sum(np.asarray(getattr(model, "weights", 1)) == 0)) if _is_wls(model) else 0


def _is_wls(model: Any) -> bool:
    return type(model).__name__ == "WLS"


def _log_likelihood(result: Any) -> float | None:
    """None where statsmodels weighs the rows in another way than R."""
    model = result.model
    family = type(getattr(model, "family", None)).__name__
    if type(model).__name__ != "GLM":
        return None if _idle_rows(model) else float(result.llf)
    weights = model.var_weights * model.freq_weights
    has_scale = family in ("Gaussian", "Gamma", "InverseGaussian")
    if (weights != 1).any() and family not in ("Gaussian", "Poisson", "NegativeBinomial"):
        return None
    # R takes the dispersion from the deviance here, and statsmodels from Pearson's residuals.
    scale = result.deviance / model.freq_weights.sum() if has_scale else 1.0
    likelihood = model.family.loglike(
        model.endog, result.mu, model.var_weights, model.freq_weights, scale
    )
    return float(likelihood)


def _of_sklearn(model: Any) -> pd.Series:
    intercept = list(np.ravel(model.intercept_)) if getattr(model, "fit_intercept", True) else []
    estimates = [*intercept, *np.ravel(model.coef_)]
    names = [INTERCEPT for _ in intercept] + list(getattr(model, "feature_names_in_", []))
    return pd.Series(estimates, names if len(names) == len(estimates) else None)


def _of_lifelines(model: Any) -> dict[str, Any]:
    return {
        "coefficients": model.params_.rename_axis(None),
        "std.error": model.standard_errors_.rename_axis(None),
        "rows": len(model.durations),
        "logLik": model.log_likelihood_,
    }
