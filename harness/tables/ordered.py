"""The contrasts of an ordered factor, with the same last bits on every machine.

A table's numbers are the key of its recordings, and a tree splits between values a last bit apart.
R's own contrasts come from the BLAS, whose rounding depends on the processor.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np

from harness.study.data import Table
from python_impl.arrays import Floats
from python_impl.rbase.contrasts import MOST_ORDERED_LEVELS, contrasts, raw_polynomials

DECIMALS = 14
_PLAIN_ARITHMETIC = SimpleNamespace(
    dnrm2=lambda x: math.hypot(*x),
    ddot=lambda x, y: math.fsum(x * y),
    daxpy=lambda x, y, a: y + a * x,
)


@cache
def polynomial_contrasts(count: int) -> Floats:
    """``contr.poly``: a row for each of `count` levels."""
    raw = raw_polynomials(count, _PLAIN_ARITHMETIC)
    return np.column_stack([each / math.hypot(*each) for each in raw]).round(DECIMALS)


def as_once_coded(table: Table) -> Iterator[Table]:
    """The table with the last bits that earlier releases gave it here, and keyed recordings by."""
    blocks = list(_contrast_columns(table))
    codings: tuple[Callable[[int], Floats], ...] = (_by_lapack, _by_lapack_if_near_r)
    for coding in codings if blocks else ():
        x = table.x.copy()
        for columns in blocks:
            count = len(columns) + 1
            codes = np.searchsorted(polynomial_contrasts(count)[:, 0], table.x[:, columns[0]])
            x[:, columns] = coding(count).round(DECIMALS)[codes] + 0.0
        yield replace(table, x=x)


def _contrast_columns(table: Table) -> Iterator[list[int]]:
    """The numbers of the features of each ordered factor."""
    endings = [".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, MOST_ORDERED_LEVELS))]
    for first, feature in enumerate(table.features):
        name = feature.removesuffix(".L")
        if name == feature or name not in table.coded:
            continue
        pairs = zip(table.features[first:], endings, strict=False)
        own = list(itertools.takewhile(bool, (have == name + end for have, end in pairs)))
        if np.isin(table.x[:, first], polynomial_contrasts(len(own) + 1)[:, 0]).all():
            yield list(range(first, first + len(own)))


def _by_lapack(count: int) -> Floats:
    scores = np.arange(count) - (count - 1) / 2
    basis, triangle = np.linalg.qr(np.vander(scores, increasing=True))
    return np.asarray((basis * np.sign(np.diag(triangle)))[:, 1:])


def _by_lapack_if_near_r(count: int) -> Floats:
    _, as_in_r = contrasts("", [""] * count, ordered=True)
    by_lapack = _by_lapack(count)
    return np.where(np.abs(by_lapack - as_in_r) < 1e-12, by_lapack, as_in_r)
