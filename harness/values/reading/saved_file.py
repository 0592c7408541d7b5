"""A saved file as one side of ``diff``, and what only the other side can settle about it.

Whatever is passed over is named in the side's label, which the verdict quotes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harness.errors import HarnessError, listed
from harness.tables.files import strays
from harness.values.forms import (
    Array,
    Flat,
    Frame,
    Kind,
    Opaque,
    Value,
    children,
    counted,
    is_text,
    with_children,
)
from harness.values.names import OF_COLUMNS, paired_names
from harness.values.reading.raw_table import Margins
from harness.values.workspace import Variable, Workspace

_NOTES = Opaque("a sheet of notes", is_value=False)


@dataclass(frozen=True)
class SavedFile(Workspace):
    margins: Mapping[str, Margins] = field(default_factory=dict)  # by value
    notes: Sequence[str] = ()  # the sheets that hold only notes
    tables: Mapping[str, Sequence[Value]] = field(default_factory=dict)  # other readings, by value
    as_one_value: Sequence[Value] = ()  # the whole file as a list, and then as a table
    has_blanks: bool = False  # It has one thing for a missing text and an empty one.
    remarks: Sequence[str] = ()


def lone_name(label: str) -> str:
    return label.partition(".")[0] or "value"


def settled(r: Workspace, python: Workspace) -> tuple[Workspace, Workspace]:
    r, python = _as_one_value(r, python), _as_one_value(python, r)
    r, python = _without_notes(r, python, is_r=True), _without_notes(python, r, is_r=False)
    partners = _partners(r, python)
    back = {theirs: ours for ours, theirs in partners.items()}
    _refuse_unlike_margins(r, python, partners)
    _refuse_unlike_margins(python, r, back)
    r = _like_partners(r, python, partners)
    python = _like_partners(python, r, back)
    if any(isinstance(side, SavedFile) and side.has_blanks for side in (r, python)):
        r, python = _with_blanks_missing(r), _with_blanks_missing(python)
    return _labelled(r, python, partners), _labelled(python, r, back)


def _partners(r: Workspace, python: Workspace) -> dict[str, str]:
    if len(r.value_names) == len(python.value_names) == 1:
        return {r.value_names[0]: python.value_names[0]}
    return paired_names(r.value_names, python.value_names)


def _remarking(side: SavedFile, remark: str) -> SavedFile:
    return replace(side, remarks=[*side.remarks, remark])


def _best_table(tables: Sequence[Value], others: Sequence[Value]) -> Value | None:
    """The reading that has most columns of one of the other side's tables, if it has any."""
    shared = [
        (len(paired_names(children(table), other.columns, OF_COLUMNS)), table)
        for table in tables
        for other in others
        if isinstance(other, Frame)
    ]
    count, best = max(shared, key=itemgetter(0), default=(0, None))
    return best if count else None


def _as_one_value(side: Workspace, other: Workspace) -> Workspace:
    """A JSON object's entries are values, or else the parts of the other side's one value."""
    if not isinstance(side, SavedFile) or not side.as_one_value:
        return side
    whole, *tables = side.as_one_value
    values = [other.variables[name].value for name in other.value_names]
    if paired_names(side.variables, other.variables) and not (other.is_nameless and tables):
        return side
    table = _best_table(tables, values)
    if table is None and not _are_its_parts(side, other, values):
        return side
    variables = {lone_name(side.label): Variable(table or whole)}
    return replace(side, variables=variables, is_nameless=True, tables={})


def _are_its_parts(side: Workspace, other: Workspace, values: list[Value]) -> bool:
    """A file's list or table pairs with named values as it is."""
    if len(values) != 1 or (other.is_nameless and not isinstance(values[0], Array)):
        return False
    return bool(paired_names(side.variables, _part_names(values[0]), OF_COLUMNS))


def _part_names(value: Value) -> list[str]:
    if not isinstance(value, Array):
        return list(children(value))
    named = [each.fill_null("").to_pylist() for each in value.labels.values() if is_text(each)]
    return [name for names in named for name in names]


def _without_notes(side: Workspace, other: Workspace, is_r: bool) -> Workspace:
    """A sheet of notes is compared only if the other side has one of its name."""
    if not isinstance(side, SavedFile):
        return side
    kept = {} if other.is_nameless else paired_names(side.notes, other.variables)
    notes = [name for name in side.notes if name not in kept]
    variables = {k: each for k, each in side.variables.items() if k not in notes}
    if side.margins and len(variables) > 1 and other.is_nameless:
        side = _remarking(side, f"it has the sheets {listed(map(repr, variables))}")
    if not notes:
        return side
    if is_r:  # --ignore may name them.
        variables |= dict.fromkeys(notes, Variable(_NOTES))
    side = _remarking(side, f"without the notes in sheet {listed(map(repr, notes))}")
    return replace(side, variables=variables)


def _margins(side: Workspace, name: str | None) -> Margins:
    return side.margins.get(name or "", Margins()) if isinstance(side, SavedFile) else Margins()


def _said(cells: Sequence[strays.Cell]) -> list[tuple[str, str]]:
    return [(cell.heading, cell.text) for cell in cells]


def _refuse_unlike_margins(side: Workspace, other: Workspace, partners: dict[str, str]) -> None:
    """A title on one side alone is no result. Whatever else lies around the tables must match."""
    for name in side.value_names:
        ours = _margins(side, name)
        theirs = _margins(other, partners.get(name))
        if name not in partners and not side.is_nameless:
            continue
        where = side.label if side.is_nameless else f"Sheet {name!r} of {side.label}"
        if ours.strays and _said(ours.strays) != _said(theirs.strays):
            raise HarnessError(
                f"{where} has {strays.in_words(ours.strays, ours.place_word)} outside its table, "
                f"and {other.label} has not the same. Delete what is no part of the table."
            )
        is_harmless = not theirs.above and strays.are_titles(ours.above)
        if ours.above and not is_harmless and _said(ours.above) != _said(theirs.above):
            raise HarnessError(
                f"Above its header, {where} has {_own_titles(ours, theirs)}, and {other.label} has "
                f"{_own_titles(theirs, ours)}. If that is no result, delete it."
            )


def _own_titles(ours: Margins, theirs: Margins) -> str:
    shared = {cell.text for cell in theirs.above}
    own = [cell for cell in ours.above if cell.text not in shared]
    return strays.in_words(own or ours.above, ours.place_word) or "nothing"


def _rows(value: Value) -> int | None:
    if isinstance(value, Array):
        return value.shape[0]
    return value.rows if isinstance(value, Frame) else None


def _partners_rows(other: Workspace, name: str | None, own: Value) -> int | None:
    """The other side may have each column as a value."""
    if name is None:
        name = next(iter(paired_names(children(own), other.variables).values()), None)
    return None if name is None else _rows(other.variables[name].value)


def _like_partners(side: Workspace, other: Workspace, partners: dict[str, str]) -> Workspace:
    """Of two readings of a value, the one that has its partner's form."""
    if not isinstance(side, SavedFile):
        return side
    variables = dict(side.variables)
    margins = dict(side.margins)
    for name, variable in side.variables.items():
        value = variable.value
        partner = [other.variables[partners[name]].value] if name in partners else []
        if table := _best_table(side.tables.get(name, ()), partner):
            variables[name] = Variable(table)
        empty = _margins(side, name).empty_rows
        rows = _partners_rows(other, partners.get(name), value) if empty else None
        if isinstance(value, Frame) and rows == value.rows + len(empty):
            variables[name] = Variable(_with_empty_rows(value, list(empty)))
            margins[name] = replace(margins[name], empty_rows={})
    return replace(side, variables=variables, margins=margins)


def _with_empty_rows(frame: Frame, positions: list[int]) -> Frame:
    """pandas saves a row of missing values as an empty one."""
    rows = frame.rows + len(positions)
    is_empty = np.isin(np.arange(rows), positions)
    sources = np.cumsum(~is_empty) - 1

    def spread(flat: Flat) -> Flat:
        if is_text(flat):
            return flat.take(pa.array(sources, mask=is_empty))
        return np.append(flat, np.nan)[np.where(is_empty, -1, sources)]

    columns = {
        name: replace(
            each, readings={k: spread(v) for k, v in each.readings.items()}, shape=(rows,)
        )
        for name, each in frame.columns.items()
        if isinstance(each, Array)
    }
    return Frame(columns, rows, None if frame.row_labels is None else spread(frame.row_labels))


def _with_blanks_missing(side: Workspace) -> Workspace:
    variables = {k: replace(v, value=_blanks_missing(v.value)) for k, v in side.variables.items()}
    return replace(side, variables=variables)


def _blanks_missing(value: Value) -> Value:
    if not isinstance(value, Array):
        return with_children(value, {k: _blanks_missing(v) for k, v in children(value).items()})
    if (cells := value.readings.get(Kind.TEXT)) is None:
        return value
    blanked = pc.if_else(pc.equal(cells, ""), None, cells)
    return replace(value, readings={**value.readings, Kind.TEXT: blanked})


def _labelled(side: Workspace, other: Workspace, partners: dict[str, str]) -> Workspace:
    if not isinstance(side, SavedFile):
        return side
    remarks = list(side.remarks)
    for name in filter(side.margins.__contains__, side.value_names):
        value = side.variables[name].value
        rows = _partners_rows(other, partners.get(name), value)
        is_longer = rows is not None and (_rows(value) or 0) > rows
        theirs = _margins(other, partners.get(name))
        found = _remarks(side.margins[name], theirs, is_longer, len(children(value)))
        remarks += [each if side.is_nameless else f"{each} in sheet {name!r}" for each in found]
    return replace(side, label=f"{side.label} ({'; '.join(remarks)})") if remarks else side


def _remarks(ours: Margins, theirs: Margins, is_longer: bool, columns: int) -> list[str]:
    remarks = []
    for cells, others in ((ours.above, theirs.above), (ours.strays, theirs.strays)):
        if cells and _said(cells) != _said(others):
            remarks.append(f"without {strays.in_words(cells, ours.place_word)}")
    if ours.empty_rows and columns > 1:
        places = [place for place in ours.empty_rows.values() if place]
        at_end = f"{counted(len(ours.empty_rows), 'empty row')} at the end"
        remarks.append(f"without the empty row {listed(places)}" if places else f"without {at_end}")
    if ours.doubt and is_longer:
        remarks.append(ours.doubt)
    return remarks
