"""A text file's separator, header, rows and cells."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import harness
from harness import HarnessError
from harness.tables.loading import load_table
from harness.values.forms import Kind
from harness.values.reading.saved_values import read_saved


def saved(text, name="r.csv"):
    Path(name).write_bytes(text.encode())
    return name


def frame(text, name="r.csv"):
    (variable,) = read_saved(Path(saved(text, name)), None).variables.values()
    return variable.value


def cells(text, name="r.csv"):
    columns = frame(text, name).columns
    return {name: each.readings[Kind.TEXT].to_pylist() for name, each in columns.items()}


@pytest.mark.parametrize("inside", [";", "|", "\t", " ", ",", "; "])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("title", ["", "Drugs of May\n"])
def test_another_separator_may_stand_inside_a_text(separator, inside, title):
    every = [f"a{inside}b", f"c{inside}d", f"a{inside}d"]
    for drugs in (every, [every[0], "c", every[2]]):
        table = pd.DataFrame({"id": ["1", "2", "3"], "drugs": drugs, "p": ["0.5", "0.25", "2"]})
        for order in (["id", "drugs", "p"], ["drugs", "p"], ["id", "drugs"]):
            text = title + table[order].to_csv(sep=separator, index=False)
            assert cells(text) == table[order].to_dict("list"), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("drugs\na;b\nc;d\ne;f\n", {"drugs": ["a;b", "c;d", "e;f"]}),
        ("gene\nA1BG|1\nA2M|2\n", {"gene": ["A1BG|1", "A2M|2"]}),
        ("dose\n5 mg\n10 mg\n", {"dose": ["5 mg", "10 mg"]}),
        ("full name\nAnn Lee\nBo Ek\n", {"full name": ["Ann Lee", "Bo Ek"]}),
        ("gene|id,p\nA|1,0.5\nB|2,0.2\n", {"gene|id": ["A|1", "B|2"], "p": ["0.5", "0.2"]}),
        ("kg, net;m, net\n70,5;1,8\n", {"kg, net": ["70,5"], "m, net": ["1,8"]}),
        ('"a" "b,c"\n"x,y" 1\n', {"a": ["x,y"], "b,c": ["1"]}),
        ("a b\n0,5 2,5\n3,5 0,5\n", {"a": ["0,5", "3,5"], "b": ["2,5", "0,5"]}),
        ("p;kg, net\n0,25;a\n", {"p": ["0,25"], "kg, net": ["a"]}),
        ("kg; net\n1\n2\n", {"kg; net": ["1", "2"]}),
        ('a,b\n1,x\n"2",', {"a": ["1", "2"], "b": ["x", None]}),
        ('a,b\n1,x\n2,y\n,"long\ntext"\n', {"a": ["1", "2", None], "b": ["x", "y", "long\ntext"]}),
        ("gene id\nA|b\nA|b\n", {"gene id": ["A|b", "A|b"]}),
        ("sep=;\na,b;c\n1,5;2\n", {"a,b": ["1,5"], "c": ["2"]}),
        ("Risks, by arm\n\narm,p\na,1\n", {"arm": ["a"], "p": ["1"]}),
        ("a,b,c,d\n1,,,\n2,,,\n", {"a": ["1", "2"], **{k: [None, None] for k in "bcd"}}),
    ],
)
def test_the_header_is_never_lost(text, expected):
    assert cells(text) == expected


def test_a_study_takes_a_separator_inside_a_text():
    table = pd.DataFrame({"y": [0, 1] * 6, "drugs": ["a;y", "c;y", "a;y"] * 4, "x": range(12)})
    found = load_table(saved(table.to_csv(index=False)), "y", keep="x,drugs")
    assert found.features == ("drugsc;y", "x")


BODY = 'a ,1\n"NA",2\n"",3\n,\nNA,4\n" b\nc",5\n'


@pytest.mark.parametrize(
    "text",
    [
        "arm,n\n" + BODY,
        "A title\n\narm,n\n" + BODY,
        "arm,n\n" + BODY.replace("1\n", "1,,\n  \n"),
        "arm,n,\n" + BODY,
    ],
)
def test_the_cells_are_the_same_whatever_surrounds_them(text):
    assert cells(text) == {
        "arm": ["a ", "NA", "", None, None, " b\nc"],
        "n": ["1", "2", "3", None, "4", "5"],
    }


def test_text_above_a_header_hides_no_difference():
    table = "id,p,q\n1,0.5,2\n2,0.25,3\n"
    r = saved("AUC: 0.81\n" + table)
    assert harness.diff(r, saved("AUC: 0.81\n" + table, "same.csv")).verdict == "agree"
    with pytest.raises(HarnessError, match=r"A1 in line 1 \('AUC: 0.81'\).*'AUC: 0.75'"):
        harness.diff(r, saved("AUC: 0.75\n" + table, "other.csv"))
    bare = saved(table, "bare.csv")
    result = harness.diff(r, bare)
    assert result.verdict == "agree"
    assert "without cell A1 in line 1 ('AUC: 0.81')" in result.summary["statement"]
    with pytest.raises(HarnessError, match="'0.81'.*nothing"):
        harness.diff(saved("0.81\n" + table), bare)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,p,,\n1,0.5,,\n2,0.25,,checked\n3,1,,\n", r"D3 in line 3 \('checked'\)"),
        ("id,p,,checked\n1,0.5,,\n2,0.25,,\n3,1,,\n", r"D1 in line 1 \('checked'\)"),
        ("id,p\n1,0.5\n\n2,0.25,checked\n3,1\n", r"C4 in line 4 \('checked'\)"),
        ("id,p\n1,0.5\n2,0.25\n3,1\n\nSource: us\n", r"A6 in line 6 \('Source: us'\)"),
        ("id,p\n1,0.5\n2,0.25\n3,1\nSource: us,\n", r"A5 in line 5 \('Source: us'\)"),
        ("id,p\n1,0.5\n2,0.25\n3,1\n,\n,n = 3\n", r"B6 in line 6 \('n = 3'\)"),
    ],
)
def test_a_stray_cell_is_named(text, words):
    with pytest.raises(HarnessError, match=words):
        harness.diff(saved(text), {"id": [1, 2, 3], "p": [0.5, 0.25, 1]})


def test_a_note_below_a_long_table_is_named_by_its_line():
    rows = "".join(f'{k},"two\nlines"\n' for k in range(9000))
    r = saved(f"id,note\n{rows}\nThe end\n")
    assert harness.diff(r, saved(f"id,note\n{rows}The end,\n", "same.csv")).verdict == "agree"
    with pytest.raises(HarnessError, match="A18003 in line 18003"):
        harness.diff(r, saved(f"id,note\n{rows}", "bare.csv"))


def test_a_last_row_of_one_cell_is_a_row_and_is_named_if_it_is_one_too_many():
    r = saved("id,p\na,0.5\nb,\n")
    assert harness.diff(r, {"id": ["a", "b"], "p": [0.5, None]}).verdict == "agree"
    result = harness.diff(r, pd.DataFrame({"id": ["a"], "p": [0.5]}))
    assert result.verdict == "disagree"
    assert "cell A3 in line 3 ('b') was read as a row" in result.summary["statement"]


def test_empty_rows_at_the_end_count_if_the_other_side_has_them():
    table = pd.DataFrame({"id": ["a", None], "p": [0.5, None]})
    r = saved(table.to_csv(index=False))
    assert harness.diff(r, table).verdict == "agree"
    assert harness.diff(r, table.fillna({"p": 1})).verdict == "disagree"
    assert "without 1 empty row at the end" in harness.diff(r, table[:1]).summary["statement"]
    assert harness.diff(saved("p\n0.5\n\n"), table[["p"]]).verdict == "agree"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("1 2 3", None),
        ("0 1 2", None),
        ("5 6 7", [5, 6, 7]),
        ("007 008 009", ["007", "008", "009"]),
        ("1.1 1.10 1.2", ["1.1", "1.10", "1.2"]),
        ("FALSE TRUE", ["FALSE", "TRUE"]),
        ("9007199254740993 9007199254740994", ["9007199254740993", "9007199254740994"]),
    ],
)
def test_row_names_are_data_unless_they_count_the_rows(names, expected):
    labels = frame(",p\n" + "".join(f"{name},0.5\n" for name in names.split())).row_labels
    assert (labels if labels is None else np.asarray(labels).tolist()) == expected


def test_pandas_quotes_a_missing_text_in_a_single_column():
    table = pd.DataFrame({"arm": ["a", None, "b"]})
    assert harness.diff(saved(table.to_csv(index=False)), table).verdict == "agree"
    assert harness.diff(saved('"arm"\n"a"\n""\n"b"\n'), table).verdict == "disagree"


def test_decimal_commas_are_read_in_every_row():
    numbers = np.r_[np.arange(150), np.random.default_rng(1).normal(size=50), 1.25, np.nan, np.inf]
    table = pd.DataFrame({"late": numbers, "early": numbers[::-1], "n": 1})
    r = saved(table.to_csv(sep=";", decimal=",", index=False, float_format="%.17g"))
    assert harness.diff(r, table).verdict == "agree"
    grouped = frame("a;b\n0,25;1\n1.234,5;2\n").columns["a"]
    assert grouped.readings[Kind.NUMBER].tolist() == [0.25, 1234.5]
