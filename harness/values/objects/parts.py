"""An object of Python's as the parts that its counterpart in R has."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

Parts = Mapping[str, Any]


class Model(NamedTuple):
    """A part that it lacks is None."""

    family: str
    parts: Parts
    stops_short: float | None = None
    fields: Parts = {}  # what else it can show, which may stand for a result of R's


def if_known(part: Callable[[], Any]) -> Any:
    """A penalised fit has no standard errors, and a robust one no likelihood."""
    try:
        found = part()
    except (AttributeError, NotImplementedError, TypeError, ValueError):
        return None
    return None if found is None or np.all(pd.isna(found)) else found


def first_of(thing: Any, *names: str) -> Any:
    return next((getattr(thing, name) for name in names if hasattr(thing, name)), None)
