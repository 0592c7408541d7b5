"""A value taken apart into vectors, which the other side may hold in another layout."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from harness.values.equality.reshaping import as_matrix, has_numbered_columns, stacked
from harness.values.forms import Array, Entries, Fitted, Flat, Frame, Index, Kind, Value, is_text
from harness.values.pairing.by_value.vocabulary import ESTIMATE, P_VALUE, key_of, meaning
from harness.values.paths import part_text
from python_impl.arrays import Floats

MOST_LABELS = 2000
_MOST_ROWS = 200  # that are pieces of their own; and as many elements
_NUMERAL = re.compile(r"(?<![\w.])-?\d+(?:\.(\d+))?(?:[eE]([-+]?\d+))?")
# The parts without which an object is not shown to be equal. Its others count where both have them.
# Of any other object, all are needed.
_NEEDED = {
    **dict.fromkeys(("lm", "glm", "negbin", "coxph", "survreg"), ("coefficients",)),
    "test": (P_VALUE,),
    "tests": (P_VALUE,),
    "survfit": ("survival",),
    "prcomp": ("PC1",),
    "kmeans": ("cluster",),
    "hclust": ("height",),
}


@dataclass(frozen=True, eq=False)
class Piece:
    array: Array  # a vector without labels
    path: str = ""  # as in $estimate[2]
    names: tuple[str, ...] = ()  # from the whole value down to it
    labels: Sequence[str] | None = None
    is_grouped: bool = False  # Its labels are data.
    is_needed: bool = True
    is_extra: bool = False  # An object could show it. It confirms a result, and refutes none.
    has_gaps: bool = False  # What is missing in it is not shown.
    cut: str = ""  # element, column, row or cells: how it was cut from a larger piece
    position: int = 0  # among those
    among: int = 1  # so many elements
    is_of_a_square: bool = False
    unit: float = 0.0  # of its last digit, if it was read from a text

    @property
    def name(self) -> str:
        return self.names[-1] if self.names else ""

    @cached_property
    def numbers(self) -> Floats | None:
        readings = self.array.readings
        if Kind.NUMBER in readings and not self.array.has_long_numbers:
            return np.asarray(readings[Kind.NUMBER])
        return None if self.array.kind is Kind.TEXT else np.asarray(readings[self.array.kind])

    @cached_property
    def keys(self) -> list[str] | None:
        keys = None if self.labels is None else [key_of(each) for each in self.labels]
        return keys if keys and len(set(keys)) == len(keys) else None

    def element(self, position: int) -> "Piece":
        label = self.labels[position] if self.labels else ""
        if label.isdigit() and not self.is_grouped:
            label = ""
        return replace(
            self,
            array=self.array.elements(np.array([position])),
            path=f'{self.path}["{label}"]' if label else f"{self.path}[{position + 1}]",
            names=(*self.names, label),
            labels=None,
            cut="element",
            position=self.position * MOST_LABELS + position,
            among=self.array.size,
        )


def ways_of(value: Value) -> list[list[Piece]]:
    """Each way covers the whole value. The first is the usual one."""
    match value:
        case Array(is_null=False) if value.size:
            ways = _of_array(value)
        case Frame() if value.rows:
            ways = _of_frame(value)
        case Entries():
            ways = _of_parts(value.entries, value.is_named, None)
        case Fitted(family="summary"):  # describe() leaves out what is no number.
            columns = _of_parts(value.parts, True, None)[0]
            ways = [[replace(k, is_needed="Median" in (k.labels or ())) for k in columns]]
        case Fitted() if value.family:
            ways = _of_parts(value.parts, True, _NEEDED.get(value.family))
        case _:
            return []
    return [way for way in ways if way]


def all_pieces(value: Value) -> list[Piece]:
    """Those of every way, but for elements; and what an object could show."""
    if isinstance(value, Entries | Fitted):
        parts = value.entries if isinstance(value, Entries) else value.parts
        is_named = not isinstance(value, Entries) or value.is_named
        pieces = [
            _within(each, name, is_named)
            for name, part in parts.items()
            for each in all_pieces(part)
        ]
        if isinstance(value, Entries) and (vector := stacked(value)) and len(vector.shape) == 1:
            pieces.append(Piece(vector, labels=list(parts) if is_named else None, cut="cells"))
        for name, part in getattr(value, "fields", {}).items():
            is_extra = name not in (P_VALUE, "statistic")
            pieces += [replace(_within(k, name, True), is_extra=is_extra) for k in all_pieces(part)]
        return pieces
    pieces = [each for way in ways_of(value) for each in way if each.cut != "element" or each.unit]
    if isinstance(value, Frame):
        pieces += [
            Piece(_bare(each), part_text(k), (k,), is_needed=False)
            for k, each in value.index.items()
        ]
    return pieces


def size_of(pieces: Sequence[Piece]) -> int:
    """Of the value whose pieces they all are."""
    own = (k for k in pieces if k.cut in ("", "column") and k.is_needed and not k.is_extra)
    return sum(each.array.size for each in own)


def is_table_of_tests(value: Value) -> bool:
    """As anova, coeftest and broom's tidy give. Each library adds columns of its own."""
    if isinstance(value, Frame):
        names = list(value.columns)
    else:
        names = (isinstance(value, Array) and _texts(value.labels.get(1))) or []
    meanings = set(map(meaning, names))
    has_others = bool(meanings & {"statistic", "std.error", "df"}) or "p adj" in names
    return P_VALUE in meanings and has_others and all(meaning(k) != "mean" for k in names)


def _of_array(array: Array) -> list[list[Piece]]:
    if len(array.shape) == 2 and 1 not in array.shape:
        return _of_matrix(array, _columns_of(array), is_grouped=False)
    axis = max(range(len(array.shape)), key=array.shape.__getitem__)
    labels = _texts(array.labels.get(axis)) if array.shape[axis] == array.size else None
    is_grouped = array.index is Index.GROUPS or (
        array.index is None and labels is not None and is_text(array.labels[axis])
    )
    whole = Piece(_bare(array), labels=labels, is_grouped=is_grouped)
    if is_table_of_tests(array):
        return [_as_tests(list(_elements([whole])))]
    if whole.numbers is None:
        return [[whole], list(_numerals(whole))]
    return [[whole], list(_elements([whole])) if array.size > 1 else []]


def _columns_of(matrix: Array) -> list[Piece]:
    names = _texts(matrix.labels.get(1))
    labels = _texts(matrix.labels.get(0))
    count = matrix.shape[1] if matrix.shape[1] <= MOST_LABELS else 0
    return [
        Piece(
            _bare(matrix.column(k)),
            f'[, "{names[k]}"]' if names else f"[, {k + 1}]",
            (names[k] if names else "",),
            labels,
            is_grouped=labels is not None and is_text(matrix.labels[0]),
            cut="column",
            position=k,
        )
        for k in range(count)
    ]


def _of_matrix(matrix: Array, columns: list[Piece], is_grouped: bool) -> list[list[Piece]]:
    """`columns` are the matrix's own, as pieces."""
    count, width = matrix.shape
    if is_table_of_tests(matrix):
        return [_as_tests(columns)]
    columns = [replace(each, is_of_a_square=count == width) for each in columns]
    if not columns:
        return [[Piece(_bare(matrix))]]
    names = [each.name for each in columns] if all(each.name for each in columns) else None
    labels = columns[0].labels
    rows = [
        Piece(
            _bare(matrix.elements(np.arange(width) + k * width)),
            f'["{labels[k]}", ]' if labels else f"[{k + 1}, ]",
            (labels[k] if labels else "",),
            names,
            is_grouped=is_grouped,
            cut="row",
            position=k,
            is_of_a_square=count == width,
        )
        for k in range(count if count <= _MOST_ROWS else 0)
    ]
    cells = []
    if labels and names and matrix.size <= MOST_LABELS:
        both = [f"{row}.{column}" for row in labels for column in names]
        cells = [Piece(_bare(matrix), labels=both, is_grouped=True, cut="cells")]
    return [columns, rows, cells, list(_elements(rows))]


def _of_frame(frame: Frame) -> list[list[Piece]]:
    arrays = {k: v for k, v in frame.columns.items() if isinstance(v, Array)}
    keys = _key_columns(frame, arrays)
    labels = _row_labels(frame, arrays, keys)
    is_named = not has_numbered_columns(frame)
    columns = [
        Piece(
            _bare(each),
            part_text(name),
            (name if is_named else "",),
            labels,
            is_grouped=bool(keys or frame.index),
            is_needed=name not in keys or (Kind.NUMBER in each.readings and each.levels is None),
            cut="column",
            position=number,
        )
        for number, (name, each) in enumerate(arrays.items())
    ]
    nested = {name: each for name, each in frame.columns.items() if name not in arrays}
    columns += next(iter(_of_parts(nested, True, None)), [])
    if is_table_of_tests(frame):
        return [_as_tests(columns)]
    measures = {name: each for name, each in arrays.items() if name not in keys}
    is_small = not nested and frame.rows * len(measures) <= 100 * _MOST_ROWS
    matrix = as_matrix(Frame(measures, frame.rows)) if is_small else None
    if matrix is None:
        return [columns]
    own = [each for each, name in zip(columns, arrays, strict=True) if name in measures]
    if len(own) == 1:
        return [columns, own, list(_elements(own)) if frame.rows > 1 else []]
    first, *others = _of_matrix(matrix, own, frame.has_groups)
    squared = dict(zip(own, first, strict=False))
    return [[squared.get(each, each) for each in columns], *([first] if keys else []), *others]


def _key_columns(frame: Frame, arrays: dict[str, Array]) -> list[str]:
    """The first columns, if they tell the rows apart as the groups of a summary do."""
    if frame.rows > MOST_LABELS or frame.index:
        return []
    if frame.row_labels is not None and is_text(frame.row_labels):
        return []
    keys: list[str] = []
    for name, each in list(arrays.items())[: min(3, len(arrays) - 1)]:
        numbers = each.readings.get(Kind.NUMBER)
        is_code = each.kind is Kind.TEXT or (
            frame.rows > 1 and numbers is not None and bool((numbers == np.rint(numbers)).all())
        )
        if not is_code or meaning(name) in ("n", "df"):
            break
        keys.append(name)
        if len(set(_joined([arrays[k] for k in keys]))) == frame.rows:
            return keys
    return []


def _row_labels(frame: Frame, arrays: dict[str, Array], keys: list[str]) -> list[str] | None:
    if frame.rows > MOST_LABELS:
        return None
    if keys or len(frame.index) > 1:
        return _joined([arrays[name] for name in keys] or list(frame.index.values()))
    return _texts(frame.row_labels)


def _joined(columns: list[Array]) -> list[str]:
    texts = (_texts(each.readings[each.kind]) or [] for each in columns)
    return [".".join(row) for row in zip(*texts, strict=True)]


def _as_tests(pieces: list[Piece]) -> list[Piece]:
    has_errors = any(meaning(each.name) == "std.error" for each in pieces)
    needed = (ESTIMATE,) if has_errors else (P_VALUE,)
    return [
        replace(
            _without_gaps(each),
            is_needed=meaning(each.name) in needed or each.name == "diff",
            has_gaps=True,
        )
        for each in pieces
    ]


def _without_gaps(piece: Piece) -> Piece:
    """A column with a single number, as of a one-way analysis, is that number."""
    shown = np.flatnonzero(piece.numbers is not None and ~np.isnan(piece.numbers))
    if len(shown) != 1:
        return piece
    labels = piece.labels and [piece.labels[shown[0]]]
    return replace(piece, array=piece.array.elements(shown), labels=labels)


def _of_parts(
    parts: Mapping[str, Value], is_named: bool, needed: Sequence[str] | None
) -> list[list[Piece]]:
    """`needed` is None where all are."""
    whole: list[Piece] = []
    apart: list[Piece] = []
    for name, part in parts.items():
        ways = ways_of(part)
        for pieces, way in zip((whole, apart), ways[:1] + ways[-1:], strict=False):
            for each in (_within(k, name, is_named) for k in way):
                is_needed = needed is None or not {*needed}.isdisjoint(each.names)
                pieces.append(replace(each, is_needed=each.is_needed and is_needed))
    return [whole, apart if len(whole) < len(apart) <= _MOST_ROWS else []]


def _within(piece: Piece, name: str, is_named: bool) -> Piece:
    path = part_text(name, is_position=not is_named) + piece.path
    return replace(piece, path=path, names=(name if is_named else "", *piece.names))


def _elements(vectors: list[Piece]) -> Iterator[Piece]:
    if sum(each.array.size for each in vectors) <= _MOST_ROWS:
        for each in vectors:
            yield from map(each.element, range(each.array.size))


def _numerals(texts: Piece) -> Iterator[Piece]:
    """The numbers in texts that were formatted for show."""
    is_few = texts.array.size <= _MOST_ROWS and texts.array.levels is None
    joined = " ".join(_texts(texts.array.readings[Kind.TEXT]) or []) if is_few else ""
    for position, found in enumerate(list(_NUMERAL.finditer(joined))[:_MOST_ROWS]):
        yield Piece(
            Array.of(Kind.NUMBER, np.array([float(found[0])])),
            f" (its number {position + 1})",
            cut="element",
            position=position,
            unit=10.0 ** min(int(found[2] or 0) - len(found[1] or ""), 300),
        )


def _bare(array: Array) -> Array:
    """A factor's levels are no part of what it shows."""
    levels = array.levels and tuple(sorted(array.levels))
    return Array(array.readings, (array.size,), levels=levels, is_logical=array.is_logical)


def _texts(labels: Flat | None) -> list[str] | None:
    if labels is None or len(labels) > MOST_LABELS:
        return None
    if is_text(labels):
        return [str(each) for each in labels.fill_null("").to_pylist()]
    return [f"{each:.15g}" for each in labels]
