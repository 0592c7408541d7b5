"""SAS's tables as values."""

import numpy as np
import pandas as pd

from harness.tables.files.labelled_files import SasTable
from harness.values.forms import Array, Frame, Kind, Value, texts, with_children
from harness.values.of_python import value_of
from python_impl.arrays import Floats

_DAY = 86_400  # seconds
_YEAR_1960 = -3653 * _DAY  # SAS counts from there.


def value_of_sas(table: SasTable) -> Value:
    value = value_of(table.frame)
    if not isinstance(value, Frame):
        return value
    times = {
        name: _times(table.frame[name].to_numpy(np.float64), unit)
        for name, unit in table.units.items()
    }
    return with_children(value, {**value.columns, **times})


def _times(numbers: Floats, unit: str) -> Array:
    """They stay numbers too, since a program that does not know the format reads those."""
    if unit == "seconds":
        clock = texts([None if pd.isna(each) else _clock(each) for each in numbers])
        return Array(
            {Kind.DURATION: numbers, Kind.NUMBER: numbers, Kind.TEXT: clock}, (len(clock),)
        )
    seconds = numbers * _DAY if unit == "days" else numbers
    return Array({Kind.CLOCK: seconds + _YEAR_1960, Kind.NUMBER: numbers}, numbers.shape)


def _clock(seconds: float) -> str:
    """As a text file has a time of day."""
    minutes, rest = divmod(round(abs(seconds), 6), 60)
    hours, minutes = divmod(int(minutes), 60)
    text = f"{hours:02}:{minutes:02}:{rest:09.6f}".removesuffix(".000000")
    return f"-{text}" if seconds < 0 else text
