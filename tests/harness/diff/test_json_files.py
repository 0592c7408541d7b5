"""JSON as jsonlite, pandas and json.dump write it."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import harness
from harness import HarnessError
from harness.tables.loading import load_table

TABLE = pd.DataFrame(
    {
        "id": ["007", "010", "é"],
        "p": [0.125, np.nan, 3.0],
        "died": [True, False, True],
        "seen": pd.to_datetime(["2020-01-31", None, "1969-12-01"]),
    }
)
NAMED = TABLE.set_axis(["g1", "g2", "g3"])
CHANGES = {"id": ["7", "010", "é"], "p": [0.125, 0, 3], "died": True, "seen": TABLE["seen"][0]}
VALUES = {
    "auc": 0.8125,
    "odd": [1.5, np.nan, np.nan, np.inf, -np.inf],
    "none": np.nan,
    "flags": [True, None],
    "m": np.array([[1, 3, 5], [2, 4, 6]]),
    "fit": {"name": "glm", "beta": [1, 2], "offset": None},
    "d": TABLE,
}
SAVING = """
library(jsonlite)
d <- data.frame(id = c("007", "010", "\\u00e9"), p = c(0.125, NA, 3), died = c(TRUE, FALSE, TRUE),
                seen = as.Date(c("2020-01-31", NA, "1969-12-01")))
write_json(d, "rows.json"); write_json(d, "columns.json", dataframe = "columns")
write_json(d, "null.json", na = "null", pretty = TRUE)
stream_out(d, file("lines.ndjson"), verbose = FALSE)
values <- list(auc = 0.8125, odd = c(1.5, NA, NaN, Inf, -Inf), none = NA_real_, flags = c(TRUE, NA),
               m = matrix(1:6, 2), fit = list(name = "glm", beta = 1:2, offset = NULL), d = d)
write_json(values, "boxed.json"); write_json(values, "unboxed.json", auto_unbox = TRUE)
saveRDS(values, "values.rds"); saveRDS(c(a = 1, b = 2), "named.rds")
rownames(d) <- c("g1", "g2", "g3")
write_json(d, "named rows.json"); write_json(d, "named columns.json", dataframe = "columns")
write_json(list(third = 1 / 3), "rounded.json")
"""


@pytest.fixture(scope="module")
def saved(r, tmp_path_factory):
    folder = tmp_path_factory.mktemp("json")
    subprocess.run(["Rscript", "-"], input=SAVING, text=True, cwd=folder, check=True)
    return folder


def dumped(content, name="python.json"):
    Path(name).write_text(json.dumps(content))
    return name


def assert_is_only(path, table):
    assert harness.diff(path, table).verdict == "agree"
    assert harness.diff(table, path).verdict == "agree"
    assert harness.diff(path, {"results": table[::-1]}, key="id").verdict == "agree"
    for column, cells in CHANGES.items():
        assert harness.diff(path, table.assign(**{column: cells})).verdict == "disagree", column
    assert harness.diff(path, table[:2]).verdict == "disagree"


@pytest.mark.live_r
@pytest.mark.parametrize("name", ["rows.json", "columns.json", "null.json", "lines.ndjson"])
def test_jsonlites_tables(saved, name):
    assert_is_only(saved / name, TABLE)


@pytest.mark.live_r
@pytest.mark.parametrize("name", ["named rows.json", "named columns.json"])
def test_jsonlites_row_names(saved, name):
    assert harness.diff(saved / name, NAMED).verdict == "agree"
    assert harness.diff(saved / name, NAMED.rename({"g2": "g9"})).verdict == "disagree"


@pytest.mark.live_r
@pytest.mark.parametrize("name", ["boxed.json", "unboxed.json"])
def test_an_object_is_a_workspace(saved, name):
    assert harness.diff(saved / name, VALUES).verdict == "agree"
    assert harness.diff(saved / "values.rds", saved / name).verdict == "agree"
    for wrong in ({"auc": 0.8}, {"m": VALUES["m"].T}, {"odd": [1.5, *[np.nan] * 4]}, {"none": 0}):
        assert harness.diff(saved / name, VALUES | wrong).first_difference == next(iter(wrong))
    assert harness.diff(saved / name, {"auc": 0.8125}).unpaired == list(VALUES)[1:]


@pytest.mark.live_r
def test_an_object_may_be_the_other_sides_one_value(saved):
    for other in (saved / "named.rds", {"counts": {"a": 1, "b": 2}}):
        assert harness.diff(other, dumped({"a": 1, "b": 2})).verdict == "agree"
        assert harness.diff(other, dumped({"a": 2, "b": 1})).verdict == "disagree"


@pytest.mark.live_r
def test_jsonlites_rounding_is_named(saved):
    result = harness.diff(saved / "rounded.json", {"third": 1 / 3})
    assert result.verdict == "disagree"
    assert "jsonlite without digits = NA" in result.summary["statement"]


@pytest.mark.filterwarnings("ignore:.*epoch")
@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
@pytest.mark.parametrize("table", [TABLE, NAMED], ids=["numbered", "named"])
def test_pandas_tables(table, orient):
    table.to_json("table.json", orient=orient)
    assert_is_only("table.json", table)


@pytest.mark.parametrize("orient", ["index", "split", "records"])
def test_a_series(orient):
    TABLE["p"].to_json("p.json", orient=orient)
    assert harness.diff("p.json", TABLE["p"]).verdict == "agree"
    assert harness.diff("p.json", TABLE["p"].fillna(0)).verdict == "disagree"


def test_an_object_of_vectors_is_no_table_beside_an_unrelated_one():
    assert harness.diff(dumped({"b": [1, 2], "se": [3, 4]}), {"d": TABLE}).unpaired == ["b", "se"]


def test_json_dump_writes_nan_among_numbers_and_texts():
    table = pd.DataFrame({"arm": ["a", np.nan], "p": [np.nan, np.inf]})
    for orient in ("records", "list", "dict"):
        assert harness.diff(table, dumped(table.to_dict(orient))).verdict == "agree"
    assert harness.diff({"x": [1, 2]}, dumped({"x": ["1", "2"]})).verdict == "disagree"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"a": 1,\n "b": }', "line 2, column 7"),
        ('{"a": 1, "a": 2}', "the name 'a' twice"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["broken", "twice", "deep"],
)
def test_what_is_no_json_is_refused(text, words):
    Path("r.json").write_text(text)
    with pytest.raises(HarnessError, match=words):
        harness.diff("r.json", {"a": 1})


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_a_study_takes_a_json_table(orient):
    arm = pd.Categorical(["b", "a", "a"] * 4, ["b", "a"] if orient == "table" else ["a", "b"])
    table = pd.DataFrame({"y": [0, 1] * 6, "x": [0.5, 2, 3] * 4, "n": [4, 1, 1] * 4, "arm": arm})
    table.to_json("study.json", orient=orient)
    inside = dumped({"seed": 1, "study": json.loads(Path("study.json").read_text())})
    for name in ("study.json", inside):
        assert load_table(name, "y").key == load_table(table, "y").key
    with pytest.raises(HarnessError, match="'x' has missing values in row 1"):
        load_table(dumped(table.to_dict("list") | {"x": ["NA", *[1.5] * 11]}), "y")
