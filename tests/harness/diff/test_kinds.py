"""Each kind of R value, against what a port would hold and against what it must not."""

import datetime as dt
from collections import namedtuple
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import harness
from tests.diffing import entry, recorded, written

NAN = np.nan
Pair = namedtuple("Pair", "low high")
TABLE = pd.DataFrame({"id": [1, 2, 3], "arm": ["a", "b", None], "dose": [0.5, NAN, 2.0]})
BERLIN = pd.Timestamp("2020-07-01 10:00", tz="Europe/Berlin")


def factor(values, levels, ordered=False):
    return pd.Categorical(values, levels, ordered)


# R's expression, the values that equal it, and those that do not.
KINDS = {
    "number": (
        "0.1 + 0.2",
        [0.3, np.float64(0.3), [0.3], Decimal("0.3")],
        [0.3000001, "0.3", None],
    ),
    "whole": ("5L", [5, 5.0, np.int8(5), np.array(5)], [6, [5, 5], [], NAN]),
    "identifiers": ("c(100000001, 7)", [[100000001, 7]], [[100000002, 7]]),
    "each element": ("c(1e9, 0.001)", [[1e9 + 1e-3, 0.001]], [[1e9, 0.0010001]]),
    "noise": ("c(1, 0.3 - 0.1 * 3)", [[1, 0], [1, 1e-16]], [[1, 1e-10]]),
    "small": ("2e-9", [2e-9], [1e-9, 0]),
    "infinite": ("c(Inf, -Inf)", [[np.inf, -np.inf]], [[np.inf] * 2, [1e308, -np.inf], [NAN] * 2]),
    "missing": (
        "c(1, NA, NaN)",
        [[1, None, NAN], pd.array([1, None, None]), np.ma.masked_equal([1, 9, 9], 9)],
        [[1, 0, NAN], [1, NAN, np.inf], [NAN] * 3],
    ),
    "text": ('c("é", "", NA, "NA")', [["é", "", None, "NA"]], [["é", None, None, "NA"], ["e"] * 4]),
    "one text": ('"a b"', ["a b", np.str_("a b")], ["a b ", "A b", ["a", "b"]]),
    "digits": ('c("1", "2")', [np.array(["1", "2"])], [[1, 2]]),
    "logical": ("c(TRUE, FALSE, NA)", [[True, False, None], [1, 0, NAN]], [[True, False, False]]),
    "null": ("list(1, NULL)", [[1, None], [1, []]], [[1], [1, 0]]),
    "factor": (
        'factor(c("b", "a", NA), c("b", "a"))',
        [["b", "a", None], factor(["b", "a", None], ["b", "a"])],
        [
            [0, 1, NAN],
            factor(["b", "a", None], ["a", "b"]),
            factor(["b", "a", None], ["b", "a", "c"]),
            factor(["b", "a", None], ["b", "a"], ordered=True),
        ],
    ),
    "classes": ("factor(c(0, 1, 1))", [[0, 1, 1], pd.Categorical([0.0, 1, 1])], [[1, 2, 2]]),
    "date": (
        'as.Date(c("2020-03-01", NA))',
        [[dt.date(2020, 3, 1), None], np.array(["2020-03-01", "NaT"], "M8[D]")],
        [[dt.date(2020, 3, 2), None], [dt.datetime(2020, 3, 1, 0, 0, 1), None], [18322, NAN]],
    ),
    "time": (
        'as.POSIXct("2020-07-01 10:00", tz = "Europe/Berlin")',
        [BERLIN, BERLIN.tz_convert("UTC"), BERLIN.tz_localize(None)],
        [BERLIN + pd.Timedelta("1s"), pd.Timestamp("2020-07-01 10:00", tz="UTC")],
    ),
    "duration": ('as.difftime(2, units = "days")', [dt.timedelta(2), 2], [dt.timedelta(0, 2)]),
    "named": (
        "c(low = 1, high = 2)",
        [[1, 2], {"high": 2, "low": 1}, Pair(1, 2), pd.Series({"low": 1, "high": 2})],
        [{"low": 2, "high": 1}, {"low": 1}, pd.Series({"high": 1, "low": 2}), Pair(2, 1)],
    ),
    "counts": (
        "table(c(0, 0, 1))",
        [pd.Series([0, 0, 1]).value_counts(), {0: 2, 1: 1}, [2, 1]],
        [pd.Series([1, 1, 0]).value_counts()],
    ),
    "groups by number": (
        "tapply(1:3, c(2019, 2019, 2020), sum)",
        [pd.Series([3, 3], [2019, 2020]), [3, 3]],
        [pd.Series([3, 3], [2018, 2019]), pd.Series([3, 3], [2020, 2019])],
    ),
    "folds": (
        "table(c(1, 1, 2))",
        [pd.Series([2, 1], pd.Index([1, 2], name="fold"))],
        [pd.Series([2, 1], pd.Index([0, 1], name="fold"))],
    ),
    "numbers as names": (
        "data.frame(`-1.5` = 1, `2.5` = 2)",
        [pd.DataFrame({-1.5: [1], 2.5: [2]})],
        [pd.DataFrame({1.5: [1], 2.5: [2]}), pd.DataFrame({-1.5: [1], 25: [2]})],
    ),
    "matrix": (
        "matrix(1:6, 2)",
        [[[1, 3, 5], [2, 4, 6]], pd.DataFrame([[1, 3, 5], [2, 4, 6]])],
        [[[1, 2, 3], [4, 5, 6]], [1, 3, 5, 2, 4, 6], np.arange(1, 7).reshape(3, 2)],
    ),
    "one column": ("scale(1:3)", [[-1, 0, 1], [[-1], [0], [1]]], [[[-1, 0, 1]]]),
    "named columns": (
        "cbind(a = 1:2, b = 3:4)",
        [
            pd.DataFrame({"b": [3, 4], "a": [1, 2]}),
            np.array([[1, 3], [2, 4]]),
            {"b": [3, 4], "a": [1, 2]},
        ],
        [
            {"a": [1, 3], "b": [2, 4]},
            pd.DataFrame({"b": [1, 2], "a": [3, 4]}),
            pd.DataFrame({"a": [1, 2], "c": [3, 4]}),
        ],
    ),
    "cube": (
        "array(1:8, c(2, 2, 2))",
        [np.arange(1, 9).reshape(2, 2, 2, order="F")],
        [np.arange(1, 9).reshape(2, 2, 2)],
    ),
    "texts in a matrix": ("matrix(letters[1:4], 2)", [[["a", "c"], ["b", "d"]]], [["ab", "cd"]]),
    "sparse": ("Matrix::Diagonal(2) * 3", [sparse.eye(2) * 3, np.eye(2) * 3], [np.eye(2)]),
    "complex": ("1 + 2i", [1 + 2j], [1 - 2j]),
    "table": (
        'data.frame(id = 1:3, arm = c("a", "b", NA), dose = c(0.5, NA, 2))',
        [TABLE, TABLE.iloc[:, ::-1], TABLE.set_index("id"), TABLE.to_dict("list")],
        [TABLE[:2], TABLE.drop(columns="arm"), TABLE.assign(more=1), TABLE.fillna({"dose": 0})],
    ),
    "records": (
        'data.frame(k = 1:2, arm = c("a", "b"))',
        [[{"k": 1, "arm": "a"}, {"arm": "b", "k": 2}]],
        [[{"k": 1, "arm": "a"}], [{"k": 1, "arm": "a"}, {"k": 2}]],
    ),
    "groups": (
        'aggregate(dose ~ arm, data.frame(arm = c("a", "b", "a"), dose = 1:3), sum)',
        [pd.Series([4, 2], pd.Index(["a", "b"], name="arm"), name="dose")],
        [pd.Series([4, 2], pd.Index(["b", "a"], name="arm"), name="dose")],
    ),
    "mangled names": (
        "data.frame(`2nd dose` = 1, `Blood Pressure` = 2)",
        [pd.DataFrame({"2nd dose": [1], "Blood Pressure": [2]})],
        [pd.DataFrame({"2nd dose": [2], "Blood Pressure": [1]})],
    ),
    "row names": (
        'data.frame(score = 1:2, row.names = c("A+", "A-"))',
        [pd.DataFrame({"score": [1, 2]}, ["A+", "A-"]), pd.Series([1, 2], ["A+", "A-"])],
        [pd.DataFrame({"score": [1, 2]}, ["A-", "A+"]), pd.Series([1, 2], ["B", "A-"])],
    ),
    "list": (
        'list(auc = 0.5, inner = list(p.value = 1:2, name = "x"), f = sum)',
        [{"AUC": 0.5, "inner": {"name": "x", "p_value": (1, 2)}}],
        [{"auc": 0.5}, {"auc": 0.5, "inner": {"name": "y", "p_value": (1, 2)}}, 0.5],
    ),
    "list of numbers": (
        "list(low = 1, high = 2)",
        [pd.Series({"high": 2, "low": 1}), [1, 2]],
        [pd.Series({"high": 1, "low": 2}), pd.Series({"a": 1, "b": 2})],
    ),
    "named rows": (
        "rbind(a = 1:2, b = 3:4)",
        [{"b": [3, 4], "a": [1, 2]}],
        [{"b": [1, 2], "a": [3, 4]}],
    ),
    "terms": (
        'cbind(low = c("(Intercept)" = 1, age = 2, sexf = 3), high = 4:6)',
        [pd.DataFrame([[1, 4], [3, 6], [2, 5]], ["Intercept", "sex[T.f]", "age"])],
        [pd.DataFrame([[1, 4], [2, 5], [3, 6]], ["Intercept", "sex[T.f]", "age"])],
    ),
    "ragged list": ("list(1:2, 3)", [[[1, 2], [3]], ((1, 2), 3)], [[[1, 2]], [[1], [2, 3]]]),
    "no rows": ("list(1, character())", [[1, []]], [[1, [""]]]),
}
NAMES = {kind: f"v{number}" for number, kind in enumerate(KINDS)}
SCRIPT = "\n".join(f"{NAMES[kind]} <- {code}" for kind, (code, _, _) in KINDS.items())

pytestmark = pytest.mark.live_r


@pytest.fixture(scope="module")
def sides(r, tmp_path_factory):
    """The same values as a script's, and as a workspace that is read without R."""
    folder = tmp_path_factory.mktemp("kinds")
    saving = f'rm({NAMES["sparse"]}, {NAMES["list"]}); save.image("{folder / "plain.RData"}")'
    harness.diff(written("saving.R", f"{SCRIPT}\n{saving}", folder), {})
    return recorded(folder, SCRIPT), folder / "plain.RData"


@pytest.mark.parametrize("kind", KINDS)
def test_equal_values_agree_and_no_other_does(sides, kind):
    name = NAMES[kind]
    _, equal, unequal = KINDS[kind]
    for side in sides[: 1 if kind in ("sparse", "list") else 2]:
        for verdict, values in (("agree", equal), ("disagree", unequal)):
            for value in values:
                result = harness.diff(side, {name: value}, only=name)
                assert result.verdict == verdict, (value, entry(result, name))


def test_every_kind_of_difference_can_be_drawn_and_shown(sides):
    for kind in ("number", "missing", "text", "date", "infinite", "matrix", "table", "factor"):
        for value in KINDS[kind][2][:2]:
            result = harness.diff(sides[0], {NAMES[kind]: value}, only=NAMES[kind])
            assert NAMES[kind] in repr(result)
            assert ("<img" in result._repr_html_()) == (result.summary["plot"] is not None)
