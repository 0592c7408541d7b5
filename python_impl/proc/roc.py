"""``roc``: from labels and scores to a curve."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from python_impl.arrays import Floats
from python_impl.proc.curve import Roc
from python_impl.proc.delong import ci_auc
from python_impl.rbase.factors import categorical, level_meant, levels_of
from python_impl.settings import Choice


class FlippedScoreWarning(UserWarning):
    """The cases score lower than the controls, so a low score was taken to mean a case."""


def roc(
    y: ArrayLike,
    score: ArrayLike,
    direction: str = "auto",
    levels: Sequence[Any] | None = None,
    quiet: bool = False,
    ci: bool = False,
    conf_level: float = 0.95,
) -> Roc:
    """``pROC::roc``. As there, a row with a missing label or score is left out.

    Parameters
    ----------
    direction : ``<`` if cases score higher, ``>`` if lower. ``auto`` goes by the medians, which
        flatters a score that knows nothing. It warns if it takes ``>``, unless `quiet`.
    levels : the class of the controls and that of the cases; None is R's order of the two classes.
    ci, conf_level : whether the curve gets DeLong's interval for its AUC as ``ci``, and its level.
    """
    Choice(("auto", "<", ">")).check("direction", direction)
    present = levels_of(y)
    classes = present if levels is None else [level_meant(level, present) for level in levels]
    if len(classes) != 2:
        raise ValueError(
            f"A ROC curve needs two classes; got {len(classes)}. levels= can name two of many."
        )
    labels = pd.Series(np.asarray(y, dtype=object))
    response = np.select([labels.isin([level]) for level in classes], [0.0, 1.0], np.nan)
    curve = Roc((classes[0], classes[1]), direction, response, _numbers(score, len(labels)))
    if not (len(curve.controls) and len(curve.cases)):
        raise ValueError(f"A ROC curve needs a row with a score in each of the classes {classes}.")
    if direction == "auto":
        curve = replace(curve, direction=_direction(curve, quiet))
    return replace(curve, ci=ci_auc(curve, conf_level)) if ci else curve


def _direction(curve: Roc, quiet: bool) -> str:
    is_flipped = np.median(curve.controls) > np.median(curve.cases)
    if is_flipped and not quiet:
        message = (
            f"The cases ({curve.levels[1]}) have the lower median score, so as in pROC the "
            "direction is '>' and the score is flipped. direction='<' keeps it as it is."
        )
        warnings.warn(message, FlippedScoreWarning, stacklevel=3)
    return ">" if is_flipped else "<"


def _numbers(score: ArrayLike, rows: int) -> Floats:
    if np.shape(score) != (rows,):
        raise ValueError(f"Expected one score for each of {rows} rows; got {np.shape(score)}.")
    factor = categorical(score)
    if factor is None:
        numbers = pd.Series(score).to_numpy(np.float64, na_value=np.nan)
    elif factor.ordered:
        # pROC takes levels that read as numbers for those, and any others for 1, 2, ...
        values = pd.to_numeric(pd.Series(factor.categories.astype(str)), errors="coerce")
        if values[factor.codes[factor.codes >= 0]].isna().any():
            values = values.index + 1
        numbers = np.append(np.asarray(values, np.float64), np.nan)[factor.codes]
    else:
        raise ValueError("The score must be numbers, or an ordered Categorical.")
    if np.isinf(numbers).any():
        raise ValueError("The score has infinite values.")
    return np.array(numbers, np.float64)
