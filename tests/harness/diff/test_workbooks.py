"""A workbook's cells, stray cells and sheets of notes."""

import openpyxl
import pandas as pd
import pytest

import harness
from harness import HarnessError
from harness.tables.loading import load_table

TABLE = pd.DataFrame({"id": range(1, 13), "arm": ["a", "b"] * 6, "p": [0.5, 0.25, 0.75] * 4})


def book(table=TABLE, name="book.xlsx", sheets=(), **cells):
    table.to_excel(name, sheet_name="Data", index=False)
    opened = openpyxl.load_workbook(name)
    for address, text in cells.items():
        opened["Data"][address] = text
    for title, rows in dict(sheets).items():
        sheet = opened.create_sheet(title, 0)
        for row in rows:
            sheet.append(row)
    opened.save(name)
    return name


@pytest.fixture
def csv():
    TABLE.to_csv("table.csv", index=False)
    return "table.csv"


@pytest.mark.parametrize("text", ["a ", " a", "a\N{NO-BREAK SPACE}", " "])
def test_spaces_are_part_of_a_cell(csv, text):
    spaced = TABLE.replace({"arm": {"a": text}})
    assert harness.diff(csv, book(spaced)).verdict == "disagree"
    spaced.to_csv(csv, index=False)
    assert harness.diff(csv, book(spaced)).verdict == "agree"


@pytest.mark.parametrize("address", ["D4", "F1", "AB9", "A14", "A16", "C15", "E20"])
def test_a_stray_cell_is_named_by_its_address(csv, address):
    stray = book(**{address: "checked by us"})
    words = rf"cell {address} \('checked by us'\) outside its table"
    for sides in ((csv, stray), (stray, csv), (stray, book(name="b.xlsx", **{address: "not so"}))):
        with pytest.raises(HarnessError, match=words):
            harness.diff(*sides)
    assert harness.diff(stray, book(name="b.xlsx", **{address: "checked by us"})).verdict == "agree"
    # A study takes a cell in the header's row for a column, which --drop can leave out.
    with pytest.raises(HarnessError, match="Column 'checked by us'" if address == "F1" else words):
        load_table(stray, "arm", drop="id")


@pytest.mark.parametrize(("row", "word"), [(14, "Total"), (15, "Median")])
def test_a_total_below_the_table_is_named(csv, row, word):
    result = harness.diff(csv, book(**{f"A{row}": word, f"B{row}": "both", f"C{row}": 6}))
    assert result.verdict == "disagree"
    assert f"cell A{row} ({word!r}) was read as a row" in result.summary["statement"]


@pytest.mark.parametrize(
    "sheets",
    [
        {"Notes": [["Author", "us"], ["Version", 2]]},
        {"README": [["Draft"]]},
        {"Sheet2": [["These were fitted in May."], ["Ask us before you use them."]]},
    ],
)
def test_a_sheet_of_notes_is_named_and_the_table_compared(csv, sheets):
    noted = book(sheets=sheets)
    for sides in ((csv, noted), (noted, csv), (noted, book(name="bare.xlsx"))):
        result = harness.diff(*sides)
        assert result.verdict == "agree"
        assert f"without the notes in sheet {next(iter(sheets))!r}" in result.summary["statement"]
    assert harness.diff(noted, csv, ignore=list(sheets)).verdict == "agree"
    assert harness.diff(noted, book(TABLE[::-1], "other.xlsx")).verdict == "disagree"
    assert load_table(noted, "arm", drop="id").features == ("p",)


def test_notes_on_both_sides_are_compared():
    r, python = (book(name=f"{k}.xlsx", sheets={"Notes": [[f"AUC {k}"]]}) for k in (81, 75))
    assert harness.diff(r, python).first_difference == "Notes"


@pytest.mark.parametrize("rows", [[["class"], ["well"], ["ill"]], [["The AUC was 0.81 in May."]]])
def test_a_sheet_that_may_hold_a_result_is_no_note(csv, rows):
    result = harness.diff(book(sheets={"More": rows}), csv)
    assert result.verdict == "inconclusive"
    assert "it has the sheets 'More', 'Data'" in result.summary["statement"]


def test_an_empty_row_is_missing_values_if_the_other_side_has_that_row(csv):
    gapped = TABLE.reindex([0, 1, 99, *range(2, 12)]).reset_index(drop=True)
    assert harness.diff(book(gapped), gapped).verdict == "agree"
    assert harness.diff(book(gapped), gapped.fillna({"p": 0})).verdict == "disagree"
    assert "without the empty row 4" in harness.diff(csv, book(gapped)).summary["statement"]
    assert harness.diff(book(gapped[["p"]]), gapped[["p"]]).verdict == "agree"
    assert harness.diff(book(gapped[["p"]]), TABLE[["p"]]).verdict == "disagree"


def test_a_formula_without_its_result_is_no_empty_cell():
    with pytest.raises(HarnessError, match="Cell C2 has a formula, but not its result"):
        harness.diff(book(C2="=1+1"), book(name="other.xlsx", C2="=1+2"))


def test_a_huge_number_is_no_code():
    table = pd.DataFrame({"odds": [1.2345678901234567e300, 2.0]})
    assert harness.diff(book(table), table * (1 + 1e-12)).verdict == "agree"
