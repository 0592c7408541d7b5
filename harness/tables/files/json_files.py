"""JSON as jsonlite, pandas and json.dump write it: which of its arrays and objects are tables."""

import json
import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from harness.errors import HarnessError
from harness.tables.files.sheet import Sheet, matching, refuse_several, sheet_of_frame

ENDINGS = (".json", ".jsonl", ".ndjson")
# JSON has no such numbers, so jsonlite writes them as texts.
SPELT_NUMBERS = {"NA": math.nan, "NaN": math.nan, "Inf": math.inf, "-Inf": -math.inf}
_ROW_NAME = "_row"  # jsonlite's


@dataclass(frozen=True)
class JsonTable:
    columns: dict[str, list[Any]]
    rows: int
    row_names: list[Any] | None = None
    index: dict[str, list[Any]] = field(default_factory=dict)  # pandas's, where it has names
    levels: dict[str, pd.CategoricalDtype] = field(default_factory=dict)  # by column


def parsed_json(text: str, ending: str) -> Any:
    """JSON Lines give an array of their lines, under any ending."""
    decoder = json.JSONDecoder(object_pairs_hook=_object)
    found: list[Any] = []
    place = _after_spaces(text, 0)
    try:
        while place < len(text) or not found:
            value, end = decoder.raw_decode(text, place)
            found.append(value)
            place = _after_spaces(text, end)
    except json.JSONDecodeError as error:
        raise HarnessError(
            f"It is not JSON at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except RecursionError:
        raise HarnessError("Its arrays or objects are nested too deeply.") from None
    is_whole = len(found) == 1 and (ending == ".json" or isinstance(found[0], list))
    return found[0] if is_whole else found


def _after_spaces(text: str, place: int) -> int:
    while place < len(text) and text[place].isspace():
        place += 1
    return place


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        name = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise HarnessError(f"One of its objects has the name {name!r} twice. Rename one.")
    return found


def is_scalar(item: Any) -> bool:
    return not isinstance(item, list | dict)


def numbers_among(items: list[Any]) -> list[Any] | None:
    """The items, if all are numbers or missing and one is a number."""
    kinds = set(map(type, items))
    if not kinds & {int, float} or kinds - {int, float, str, type(None)}:
        return None
    if str in kinds and not {k for k in items if isinstance(k, str)} <= SPELT_NUMBERS.keys():
        return None
    return [SPELT_NUMBERS.get(k, k) for k in items] if str in kinds else items


def certain_table(item: Any) -> JsonTable | None:
    """An array of records, or an object in a layout that only a table has."""
    if isinstance(item, list):
        are_records = any(item) and all(isinstance(each, dict) for each in item)
        return _of_records(item) if are_records else None
    if not isinstance(item, dict):
        return None
    if item.keys() in ({"columns", "data"}, {"columns", "index", "data"}):
        return _of_split(item)
    if item.keys() == {"schema", "data"}:
        return _of_schema(item)
    first = next(iter(item.values()), None)
    has_numbered_rows = isinstance(first, dict) and all(map(str.isdecimal, first))
    tables = possible_tables(item) if has_numbered_rows or _ROW_NAME in item else []
    return tables[0] if tables else None


def possible_tables(item: Any) -> list[JsonTable]:
    """An object as columns, and as rows (pandas's orient="index"). It may as well be a list."""
    if not isinstance(item, dict) or not item:
        return []
    parts = list(item.values())
    if all(isinstance(each, list) and len(each) == len(parts[0]) for each in parts):
        columns = dict(item)
        row_names = columns.pop(_ROW_NAME, None)
        return [JsonTable(columns, len(parts[0]), row_names)]
    if not all(
        isinstance(each, dict) and each and each.keys() == parts[0].keys() for each in parts
    ):
        return []
    if not all(is_scalar(cell) for each in parts for cell in each.values()):
        return []
    inner = list(parts[0])
    by_column = JsonTable({k: [v[j] for j in inner] for k, v in item.items()}, len(inner), inner)
    if all(map(str.isdecimal, inner)):
        return [by_column]
    by_row = JsonTable(_of_records(parts).columns, len(item), list(item))
    return [by_row] if all(map(str.isdecimal, item)) else [by_column, by_row]


def _of_records(records: list[dict[str, Any]]) -> JsonTable:
    """jsonlite leaves a missing value out of its record."""
    columns: dict[str, list[Any]] = {}
    for name in dict.fromkeys(name for record in records for name in record):
        columns[name] = [record.get(name) for record in records]
    row_names = columns.pop(_ROW_NAME, None)
    return JsonTable(columns, len(records), row_names)


def _of_split(item: dict[str, Any]) -> JsonTable | None:
    names = item["columns"]
    rows = item["data"]
    index = item.get("index", rows)
    if not all(isinstance(each, list) for each in (names, rows, index)) or len(index) != len(rows):
        return None
    if not all(isinstance(row, list) and len(row) == len(names) for row in rows):
        return None
    columns = {str(name): [row[k] for row in rows] for k, name in enumerate(names)}
    return JsonTable(columns, len(rows), item.get("index")) if len(columns) == len(names) else None


def _of_schema(item: dict[str, Any]) -> JsonTable | None:
    schema = item["schema"]
    records = item["data"]
    if not (isinstance(schema, dict) and "fields" in schema and isinstance(records, list)):
        return None
    fields = {str(each["name"]): each for each in schema["fields"]}
    columns = {name: [] for name in fields} if not records else _of_records(records).columns
    levels = {
        name: pd.CategoricalDtype(each["constraints"]["enum"], each["ordered"])
        for name, each in fields.items()
        if "ordered" in each
    }
    keys = schema.get("primaryKey", []) if "pandas_version" in schema else []
    index = {name: columns.pop(name) for name in keys}
    row_names = next(iter(index.values())) if len(index) == 1 else None
    index.pop("index", None)  # what pandas calls one without a name
    return JsonTable(columns, len(records), row_names, index, levels)


def unboxed(cells: list[Any]) -> list[Any]:
    """jsonlite writes a single value as an array of one."""
    boxes = [cell for cell in cells if cell is not None]
    if boxes and all(isinstance(box, list) and len(box) == 1 for box in boxes):
        return [cell and cell[0] for cell in cells]
    return cells


def sheet_of_json(top: Any, outcome: str) -> Sheet:
    """The file's table, or the one of its tables that has the outcome."""
    if table := _table_with(top, outcome):
        return _sheet(table)
    entries = top if isinstance(top, dict) else {}
    named = {name: table for name, each in entries.items() if (table := _table_with(each, outcome))}
    refuse_several("tables", list(named), outcome)
    for name, table in named.items():
        sheet = _sheet(table)
        sheet.notes.append(f"The table is the entry {name!r}.")
        return sheet
    others = [table for each in (top, *entries.values()) for table in _tables(each)]
    if not others:
        raise HarnessError("It holds no table. Save an array of records, or an object of columns.")
    return _sheet(others[0])


def _tables(item: Any) -> list[JsonTable]:
    certain = certain_table(item)
    return [certain] if certain else possible_tables(item)


def _table_with(item: Any, outcome: str) -> JsonTable | None:
    return next((each for each in _tables(item) if matching(outcome, list(each.columns))), None)


def _sheet(table: JsonTable) -> Sheet:
    columns = {
        name: _series(unboxed(k), table.levels.get(name)) for name, k in table.columns.items()
    }
    sheet = sheet_of_frame(pd.DataFrame(columns))
    is_counted = [str(name) for name in table.row_names or []] == [*map(str, range(table.rows))]
    sheet.row_names = [] if is_counted else table.row_names or []
    sheet.notes += [f"The index {k!r} holds row names, and is no feature." for k in table.index]
    return sheet


def _series(cells: list[Any], levels: pd.CategoricalDtype | None) -> pd.Series:
    numbers = numbers_among(cells)
    if levels is None and numbers and float in set(map(type, numbers)):
        return pd.Series(numbers, dtype=float)
    return pd.Series(cells, dtype=object if levels is None else levels)
