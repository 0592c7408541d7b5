"""Coefficients, and the rows of tables about them, pair by their terms."""

from dataclasses import replace

import numpy as np

from harness.values.equality.labels import names_of
from harness.values.forms import Array, Flat, is_text, texts
from harness.values.names import OF_COLUMNS, paired_names
from harness.values.terms import INTERCEPT, are_other_levels, term
from python_impl.arrays import Ints


def intercept_of(array: Array) -> int | None:
    return 0 if len(array.shape) == 1 and _starts_with_intercept(array.labels.get(0)) else None


def _starts_with_intercept(labels: Flat | None) -> bool:
    if labels is None or not (is_text(labels) and len(labels)):
        return False
    return term(labels[0].as_py() or "") == INTERCEPT


def in_order_of_terms(r: Array, python: Array) -> Array:
    """Python's coefficients in R's order, and under R's names where they may be the same terms."""
    ours = names_of(r)
    theirs = _in_turn(ours, names_of(python))
    if theirs is None or len(theirs) != python.size:
        return python
    ordered = python.elements(_positions(theirs, names_of(python)))
    return replace(ordered, shape=python.shape, labels={**r.labels, 0: _respelt(ours, theirs)})


def _in_turn(ours: list[str], theirs: list[str]) -> list[str] | None:
    """Terms that are spelt otherwise, as x2 for I(x^2), pair in their turn."""
    if not (len(ours) == len(set(ours)) == len(set(theirs)) == len(theirs)):
        return None
    pairs = paired_names(ours, theirs, OF_COLUMNS)
    taken = set(pairs.values())
    rest = iter(name for name in theirs if name not in taken)
    return [pairs[name] if name in pairs else next(rest) for name in ours]


def _respelt(ours: list[str], theirs: list[str]) -> Flat:
    pairs = paired_names(ours, theirs, OF_COLUMNS)
    return texts(
        other if name not in pairs and are_other_levels(name, other) else name
        for name, other in zip(ours, theirs, strict=True)
    )


def rows_of_terms(r: Flat | None, python: Flat | None) -> Ints | None:
    """Python's row for each of R's, if both name the same terms, as ``confint`` does."""
    if r is None or python is None or not (_starts_with_intercept(r) and is_text(python)):
        return None
    ours, names = (each.fill_null("").to_pylist() for each in (r, python))
    theirs = _in_turn(ours, names)
    if theirs is None or term(theirs[0]) != INTERCEPT or not _respelt(ours, theirs).equals(r):
        return None
    return _positions(theirs, names)


def _positions(names: list[str], among: list[str]) -> Ints:
    positions = {name: number for number, name in enumerate(among)}
    return np.array([positions[name] for name in names], np.int64)
