"""The cells of two tables."""

from dataclasses import dataclass, replace

import numpy as np

from harness.errors import listed
from harness.values.equality import arrays, labels, rows
from harness.values.equality.alignment import Aligned
from harness.values.equality.causes import layouts
from harness.values.equality.causes.classes import SIGN
from harness.values.equality.causes.of_elements import cause_of_elements
from harness.values.equality.context import ROW_NAMES, Context
from harness.values.equality.doubts import doubt_of
from harness.values.equality.elements import Elements, are_identical, elements_of
from harness.values.equality.findings import Cause, Difference, Worst
from harness.values.equality.near_zero import are_noise
from harness.values.equality.reshaping import as_matrix
from harness.values.forms import Array, Frame, Kind, counted, described
from python_impl.arrays import Ints


@dataclass(frozen=True)
class _Column:
    """One that differs."""

    elements: Elements
    unequal: Ints
    context: Context


def differences_of_frames(
    r: Frame, python: Frame, both: Aligned, context: Context
) -> list[Difference]:
    """In the columns that are vectors on both sides. A doubt about cells hides no other."""
    vectors = {
        name: (ours, theirs)
        for name, (ours, theirs) in both.columns.items()
        if isinstance(ours, Array) and isinstance(theirs, Array)
    }
    sentences = list(both.lost)
    unequal: dict[str, _Column] = {}
    for name, (ours, theirs) in vectors.items():
        within = context.within(name)
        if are_identical(ours, theirs):
            continue
        if both.row_labels is not None:
            within = within.labelled({0: both.row_labels}, ours.shape)
        if (elements := arrays.elements_under(within.rule, ours, theirs)) is None:
            sentences.append(
                f"In column {name!r}, R has {described(ours)} and Python {described(theirs)}."
            )
        elif len(positions := within.rule.unequal(elements)):
            unequal[name] = _Column(elements, positions, within)
    unequal = _without_noise(unequal, vectors)
    if not (sentences or unequal):
        return list(filter(None, [_of_names(both, vectors)]))
    columns = {name: (k.elements, k.unequal, k.context.rule) for name, k in unequal.items()}
    if not sentences and (doubt := doubt_of(columns)):
        in_doubt = replace(_of_cells(r, both, unequal, [], None), doubt=doubt)
        return list(filter(None, [_of_names(both, vectors), in_doubt]))
    cause = _moved(r, python, both, context.for_causes())
    if not (sentences or cause):
        cause = _cause(both, vectors, unequal, context.for_causes())
    if both.rows.lost and unequal and not both.keys:
        return [_after_a_lost_row(unequal, sentences, cause)]
    if not unequal:
        return [Difference(" ".join(sentences), cause=cause)]
    return [_of_cells(r, both, unequal, sentences, cause)]


def _without_noise(
    unequal: dict[str, _Column], vectors: dict[str, tuple[Array, Array]]
) -> dict[str, _Column]:
    """A square table of numbers is a matrix, whose noise may show its two signs in any column."""
    width = len(vectors)
    if not unequal or any(pair[0].size != width for pair in vectors.values()):
        return unequal
    sides = (Frame({k: pair[side] for k, pair in vectors.items()}, width) for side in (0, 1))
    ours, theirs = map(as_matrix, sides)
    if not (ours and theirs):
        return unequal
    r, python = (each.readings[Kind.NUMBER].reshape(width, width) for each in (ours, theirs))
    numbers = {name: number for number, name in enumerate(vectors)}
    cells = np.concatenate([each.unequal * width + numbers[k] for k, each in unequal.items()])
    rules = (each.context.rule for each in unequal.values())
    may_be_noise = all(each.way == "relative" and not np.any(each.is_tail) for each in rules)
    with np.errstate(all="ignore"):
        return {} if may_be_noise and are_noise(r, python, cells).all() else unequal


def _after_a_lost_row(
    unequal: dict[str, _Column], sentences: list[str], cause: Cause | None
) -> Difference:
    """Positions mean nothing from there on, so there is no worst cell."""
    row = min(int(each.unequal[0]) for each in unequal.values())
    sentence = " ".join([*sentences, f"They first differ in row {row + 1:,}."])
    drawn = min(unequal, key=lambda name: unequal[name].elements.kind is Kind.TEXT)
    return Difference(sentence, cause=cause, columns=[drawn], elements=unequal[drawn].elements)


def _of_names(both: Aligned, vectors: dict[str, tuple[Array, Array]]) -> Difference | None:
    for name, pair in vectors.items():
        if found := arrays.difference_of_levels(*pair):
            return replace(found, sentence=f"Column {name!r}: {found.sentence}", columns=[name])
    return labels.difference_of_labels(both.row_names, "rows")


def _of_cells(
    r: Frame,
    both: Aligned,
    unequal: dict[str, _Column],
    sentences: list[str],
    cause: Cause | None,
) -> Difference:
    judged = {name: (k.elements, k.unequal, k.context.rule) for name, k in unequal.items()}
    worst = {name: arrays.worst_among(*each) for name, each in judged.items()}
    names = sorted(worst, key=lambda name: -worst[name][1])
    elements = unequal[names[0]].elements
    position = worst[names[0]][0]
    row = position if both.rows.r is None else int(both.rows.r[position])
    row_labels = {} if r.row_labels is None else {0: r.row_labels}
    where = labels.place(row, (r.rows,), row_labels).replace("element", "row", 1)
    if both.keys:
        where = f"{'/'.join(both.keys)} {rows.key_text(list(both.keys.values()), row)}"
    count = sum(len(each.unequal) for each in unequal.values())
    columns = f"column{'s' if names[1:] else ''} {listed(map(repr, unequal))}"
    verb = "differs" if count == 1 else "differ"
    cells = counted(len(elements.r) * len(both.columns), "cell")
    return Difference(
        " ".join([*sentences, f"{count:,} of {cells} {verb}, in {columns}."]),
        differing=count,
        worst=Worst(f"{where}, column {names[0]!r}", *elements.shown(position), position),
        cause=cause,
        columns=names,
        elements=elements,
        unequal=unequal[names[0]].unequal,
        gap=np.inf if sentences else max(arrays.largest_gap(*each) for each in judged.values()),
    )


def _moved(r: Frame, python: Frame, both: Aligned, context: Context) -> Cause | None:
    """What moves the cells of a table of numbers, as in a matrix."""
    is_same_size = r.rows * len(r.columns) == python.rows * len(python.columns)
    if both.keys or not is_same_size or r.rows * len(r.columns) > 10**6:
        return None
    if not both.lost:
        r = replace(r, columns={name: pair[0] for name, pair in both.columns.items()})
        python = replace(python, columns={name: pair[1] for name, pair in both.columns.items()})
    ours = as_matrix(r)
    theirs = as_matrix(python)
    elements = elements_of(ours, theirs) if ours and theirs else None
    if not (ours and theirs and elements):
        return None
    cause = layouts.cause_of_layout(
        elements.r.reshape(ours.shape),
        elements.python.reshape(theirs.shape),
        elements.kind,
        context,
    )
    # Columns of a table have names, and so are judged one by one first.
    is_by_column = cause and (cause.name == SIGN or (both.lost and "order" in cause.name))
    return None if is_by_column or (cause and _are_two_classes(ours, cause)) else cause


def _are_two_classes(matrix: Array, cause: Cause) -> bool:
    flat = matrix.readings[matrix.kind]
    is_swap = "order" in cause.name and matrix.shape[1] == 2
    return is_swap and bool(np.allclose(flat[::2] + flat[1::2], 1))


def _cause(
    both: Aligned,
    vectors: dict[str, tuple[Array, Array]],
    unequal: dict[str, _Column],
    context: Context,
) -> Cause | None:
    """One that holds for every column that differs, or else another order of the rows."""
    causes = {}
    for name, column in unequal.items():
        within = replace(column.context.for_causes(), code=f"{context.code} {name}")
        cause = cause_of_elements(column.elements, within)
        if cause is None:
            return _other_order(both, vectors, context)
        causes[name] = cause
    if len({cause.name for cause in causes.values()}) > 1:
        return None
    # Of several tolerances, the largest lets every column pass. Where one has none, none does.
    name = max(causes, key=lambda name: float((causes[name].option or ("", "inf"))[1]))
    cause = causes[name]
    if len(causes) == 1 or all(each.sentence == cause.sentence for each in causes.values()):
        return cause
    return replace(cause, sentence=f"In column {name!r}: {cause.sentence} The others are alike.")


def _other_order(
    both: Aligned, vectors: dict[str, tuple[Array, Array]], context: Context
) -> Cause | None:
    columns = {name: found for name, pair in vectors.items() if (found := elements_of(*pair))}
    if both.keys or len(columns) < len(both.columns):
        return None
    names = [both.row_names] if both.row_names else []
    cause = layouts.other_order([*names, *columns.values()], context, "rows")
    if cause is None:
        return None
    if names:
        return replace(cause, option=("--key", ROW_NAMES))
    for name, elements in columns.items():
        is_exact = elements.texts is not None or np.array_equal(elements.r, np.rint(elements.r))
        if is_exact and len(columns) > 1 and len(np.unique(elements.r)) == len(elements.r):
            return replace(cause, option=("--key", name))
    return cause
