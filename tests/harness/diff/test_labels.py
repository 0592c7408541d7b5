"""Names and labels are data. Only the two languages' spellings of one name are the same."""

import numpy as np
import pandas as pd
import pytest

import harness
from harness.values.names import OF_COLUMNS, OF_LABELS, paired_names
from tests.diffing import cause, entry, pasted, recorded, written

SAME = [
    ("Blood.Pressure", "Blood Pressure"),
    ("Blood Pressure", "Blood_Pressure"),
    ("X2nd.dose", "2nd dose"),
    ("dose..mg.", "dose (mg)"),
    ("X.1.5", "-1.5"),
    ("X", "Unnamed: 0"),
    ("TRUE", "True"),
    ("(0,5]", "(0.0, 5.0]"),
    ("(Intercept)", "const"),
    ("factor(race)2", "C(race)[T.2.0]"),
    ("race2", "race_2"),
    ("x12", "x1_2"),
    ("armhigh_dose", "arm_high_dose"),
    ("smokeTRUE", "smoke[T.True]"),
    ("erER+", "er[T.ER+]"),
    ("`ethnic group`white", "Q('ethnic group')[T.white]"),
    ('relevel(factor(arm), ref = "b")a', "C(arm, Treatment(reference='b'))[T.a]"),
    ("I(age^2)", "I(age ** 2)"),
    ("log(Sepal.Length)", "np.log(Sepal_Length)"),
    ("age:sexf", "sex[T.f]:age"),
    ("band(0,5]", "band[T.Interval(0, 5, closed='right')]"),
]
OTHER = [
    ("ER+", "ER-"),
    ("ER+", "ER"),
    ("<5", ">5"),
    ("age<=65", "age<65"),
    ("(0,5]", "[0, 5)"),
    ("1.5", "15"),
    ("X1.5", "-1.5"),
    ("dose1.5", "dose_15"),
    ("S1_12", "S11_2"),
    ("007", "7"),
    ("a b", "ab c"),
    ("n%", "n"),
    ("erER+", "er[T.ER-]"),
    ("I(a + b)", "I(a - b)"),
]


@pytest.mark.parametrize("spellings", [OF_COLUMNS, OF_LABELS])
def test_which_names_are_one(spellings):
    assert [k for k in SAME if not paired_names([k[0]], [k[1]], spellings)] == []
    assert [k for k in OTHER if paired_names([k[0]], [k[1]], spellings)] == []


def test_two_labels_never_become_one():
    assert paired_names(["a_b", "a b"], ["a_b", "a.b"], OF_LABELS) == {"a_b": "a_b"}
    assert paired_names(["Aa"], ["AA"], OF_LABELS) == {}
    repeats = paired_names(["ER.", "ER..1"], ["ER-", "ER+"], OF_COLUMNS)
    assert repeats == {"ER.": "ER-", "ER..1": "ER+"}


SCRIPT = """
d <- data.frame(id = 101:106, dose = c(1, 2, 3, 1, 2, 3), y = c(5, 3, 8, 1, 9, 4.5),
                er = c("ER+", "ER-"), ill = c("no", "yes", "yes"))
kept <- d[d$y > 2, ]
by_dose <- tapply(d$y, d$dose, mean)
split_up <- sapply(split(d$y, d$dose), mean)
by_illness <- tapply(d$y, d$ill, mean)
crossed <- table(d$er, d$dose)
quartiles <- quantile(d$y, c(0.25, 0.5))
sorted <- sort(setNames(d$y, rownames(d)))
later <- setNames(kept$y, rownames(kept))[-1]
by_id <- setNames(d$y, d$id)
days <- tapply(d$y, as.Date("2020-01-01") + d$dose, mean)
cells <- c(tapply(d$y, interaction(d$ill, d$er, lex.order = TRUE), mean))
terms <- c("(Intercept)" = 1, "erER+" = 2)
"""
D = pd.DataFrame({"id": range(101, 107), "dose": [1, 2, 3] * 2, "y": [5, 3, 8, 1, 9, 4.5]}).assign(
    er=["ER+", "ER-"] * 3, ill=["no", "yes", "yes"] * 2
)
KEPT = D[D["y"] > 2]
DAYS = pd.Timestamp("2020-01-01") + pd.to_timedelta(D["dose"], "D")


def means(groups):
    return D["y"].groupby(groups).mean()


# Python's right values, and its wrong ones.
PORTS = {
    "by_dose": ([means(D["dose"])], [means(D["dose"] - 1), means(D["dose"] * 10)]),
    "split_up": ([means(D["dose"])], [means(D["dose"] - 1)]),
    "by_illness": ([means(D["ill"])], [means(D["ill"].str.upper()), means(D["ill"] == "yes")]),
    "crossed": (
        [pd.crosstab(D["er"], D["dose"])],
        [pd.crosstab(D["er"], D["dose"] - 1), pd.crosstab(D["er"].str.lower(), D["dose"])],
    ),
    "quartiles": (
        [D["y"].quantile([0.25, 0.5])],
        [D["y"].quantile([0.25, 0.5]).set_axis([0.5, 0.75])],
    ),
    "sorted": (
        [D["y"].sort_values(), np.sort(D["y"])],
        [D["y"].sort_values().set_axis([5, 4, 3, 2, 1, 0])],
    ),
    "later": (
        [KEPT["y"][1:], KEPT["y"][1:].reset_index(drop=True)],
        [KEPT["y"][1:].set_axis([0, 1, 4, 5])],
    ),
    "by_id": (
        [D.set_index("id")["y"]],
        [D["y"].set_axis(np.array(D["id"]) - 1), D.set_index(D["id"][::-1])["y"]],
    ),
    "days": ([means(DAYS)], [means(DAYS + pd.Timedelta("1D"))]),
    "cells": (
        [means([D["ill"], D["er"]])],
        [means([D["ill"], D["er"]]).rename({"ER+": "ER-", "ER-": "ER+"})],
    ),
    "terms": (
        [pd.Series({"Intercept": 1, "er[T.ER+]": 2}), pd.Series({"const": 1, "x1": 2})],
        [pd.Series({"Intercept": 1, "er[T.ER-]": 2}), pd.Series({"const": 1, "er_ER-": 2})],
    ),
}


@pytest.fixture(scope="module")
def recording(r, tmp_path_factory):
    return recorded(tmp_path_factory.mktemp("labels"), SCRIPT)


def diff(recording, name, value, kept=KEPT, **options):
    return harness.diff(
        recording, {"d": D, "kept": kept, name: value}, only=["d", "kept", name], **options
    )


@pytest.mark.parametrize("name", PORTS)
def test_groups_and_an_index_are_data(recording, name):
    for verdict, values in zip(("agree", "disagree"), PORTS[name], strict=True):
        for value in values:
            result = diff(recording, name, value)
            assert (entry(result, name)["verdict"], result.verdict) == (verdict, verdict), value


def test_rows_may_be_numbered_as_in_a_paired_table(recording):
    renumbered = KEPT.reset_index(drop=True)
    assert diff(recording, "later", renumbered["y"][1:], renumbered).verdict == "agree"
    assert diff(recording, "later", renumbered["y"][1:]).verdict == "disagree"


def test_an_index_that_may_have_been_reset_is_undecided(recording):
    reset = pd.Series(np.sort(D["y"]))
    result = diff(recording, "sorted", reset)
    assert (result.verdict, result.undecided) == ("inconclusive", ["sorted"])
    remedy = pasted(result.summary["remedies"]["sorted"])
    assert diff(recording, "sorted", reset, **remedy).verdict == "agree"


def test_groups_that_count_from_0_get_an_option(recording):
    shifted = means(D["dose"] - 1)
    found = entry(diff(recording, "by_dose", shifted))["difference"]["cause"]
    assert diff(recording, "by_dose", shifted, **pasted(found["option"])).verdict == "agree"


def test_row_names_pair_with_a_column_or_an_index_and_can_be_the_key():
    r = written("r.csv", '"","lfc"\n"g1",0.5\n"g2",-1.5\n"g3",2\n')
    named = pd.DataFrame({"gene": ["g1", "g2", "g3"], "lfc": [0.5, -1.5, 2]})
    for table in (named, named.set_index("gene"), named.set_index("gene").rename_axis(None)):
        assert harness.diff(r, table).verdict == "agree"
        assert harness.diff(r, table.replace("g2", "g9").rename({"g2": "g9"})).verdict == "disagree"
        result = harness.diff(r, table[::-1])
        assert cause(result) == "rows in another order"
        for key in (pasted(entry(result)["difference"]["cause"]["option"]), {"key": "row.names"}):
            assert harness.diff(r, table[::-1], **key).verdict == "agree"
            assert (
                harness.diff(r, table[::-1].assign(lfc=[0.5, -1.5, 2]), **key).verdict == "disagree"
            )


def test_the_names_of_a_vector_can_be_the_key():
    counts = pd.Series({"a": 1, "b": 5, "c": 3})
    result = harness.diff({"v": counts}, {"v": counts.sort_values()})
    key = pasted(entry(result)["difference"]["cause"]["option"])
    assert harness.diff({"v": counts}, {"v": counts.sort_values()}, **key).verdict == "agree"


def test_groups_that_look_like_row_numbers_pair_with_their_column():
    r = written("r.csv", '"","a","b"\n"0",5,6\n"1",7,8\n')
    assert harness.diff(r, written("same.csv", "chas,a,b\n0,5,6\n1,7,8\n")).verdict == "agree"
    assert harness.diff(r, written("other.csv", "chas,a,b\n1,5,6\n0,7,8\n")).verdict == "disagree"
