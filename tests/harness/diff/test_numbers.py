"""When two numbers are equal, when they differ, and when that cannot be told."""

import shlex

import numpy as np
import pandas as pd
import pytest

import harness
from harness import HarnessError
from python_impl import RRandom
from tests.diffing import cause, entry, pasted

TIMES = 1.7e9 + np.array([0.5, 10.5, 20.5])
TAILS = np.array([1e-15, 1e-40, 0.3])
LONG = 2**53


def table(**columns):
    return pd.DataFrame(columns)


# The value's name, R's value, Python's, and the verdict.
CASES = {
    "below the floor": ("v", 1e-40, 1e-20, "inconclusive"),
    "small units": ("v", [2e-18, 5e-18], [1e-18, 5e-18], "inconclusive"),
    "small and equal": ("v", TAILS, TAILS * (1 + 1e-12), "agree"),
    "above the floor": ("v", 2e-12, 4e-12, "disagree"),
    "lone noise": ("v", -5e-17, 0, "inconclusive"),
    "halved tails": ("v", TAILS, TAILS * [0.5, 0.5, 1], "inconclusive"),
    "tails beside a statistic": ("v", [-8.2, 1e-15], [-8.2, 5e-16], "inconclusive"),
    "underflow": ("v", [0.5, 1e-45], [0.5, 0], "inconclusive"),
    "underflow beside noise": ("v", [1, -1e-16, 1e-45], [1, 1e-16, 0], "inconclusive"),
    "both signs, far below noise": ("v", [1, 1e-40, -1e-40], [1, -1e-30, 0], "inconclusive"),
    "noise": ("v", [1, -1e-16, 2e-17], [1, 1e-16, 0], "agree"),
    "noise in a contrast": ("v", [-0.7, -8e-17, 0.7], [-0.7, -6e-17, 0.7], "agree"),
    "small and negative": ("v", [-0.7, -8e-17], [-0.7, -6e-17], "inconclusive"),
    "noise of large numbers": ("v", [1e7, -1e-9, 2e-9, 0], [1e7, 1e-9, 0, -2e-9], "agree"),
    "a sign beside a huge number": ("v", [1e15, 0.5], [1e15, -0.5], "disagree"),
    "a column of its own units": (
        "v",
        [[1, 1e-14], [2, -2e-14], [3, 3e-14]],
        [[1, -1e-14], [2, 3e-14], [3, 1e-14]],
        "inconclusive",
    ),
    "a residual near zero": ("v", [2.5, -1.5, 1e-9], [2.5, -1.5, 1e-9 + 4e-16], "agree"),
    "a p-value": ("p.value", 1e-40, 1e-20, "disagree"),
    "a likelihood": ("max_lik", 1e-40, 0, "disagree"),
    "a column of them": ("v", table(padj=TAILS), table(padj=TAILS * [2, 1, 1]), "disagree"),
    "a list of them": ("pvals", {"a": 1e-30}, {"a": 1e-31}, "disagree"),
    "one beside noise": (
        "v",
        pd.Series({"a": 3, "b": -1e-16, "Pr(>|t|)": 2e-16}),
        pd.Series({"a": 3, "b": 1e-16, "Pr(>|t|)": 1e-16}),
        "disagree",
    ),
    "a gap of p-values": ("p_diff", 1e-17, 0, "inconclusive"),
    "a product called p": ("p", [1, -1e-16, 2e-17], [1, 1e-16, 0], "agree"),
    "reversed times": ("v", TIMES, TIMES[::-1], "disagree"),
    "times, rounded in a file": ("v", TIMES + 1 / 3, (TIMES + 1 / 3).round(5), "agree"),
    "times in a matrix": ("v", np.c_[TIMES, [1, 2, 3]], np.c_[TIMES + 0.1, [1, 2, 3]], "disagree"),
    "times beside a zero": ("v", [*TIMES, 0], [*TIMES + 5, 0], "inconclusive"),
    "a lone time": ("v", TIMES[0], TIMES[1], "inconclusive"),
    "a lone large sum": ("v", 1e14 / 3, 1e14 / 3 * (1 + 1e-13), "agree"),
    "large and wide": ("v", [1.5e9 + 0.5, 7e9], [1.5e9 + 2.25, 7e9 + 0.75], "agree"),
    "all but constant": ("v", [1, 1 + 2e-16], [1 - 1e-10, 1], "agree"),
    "a code among fractions": ("v", [100000001, 2e8, 0.5], [100000002, 2e8, 0.5], "disagree"),
    "long codes": ("v", [LONG + 1, 5], [LONG, 5], "disagree"),
    "a double and a long code": ("v", float(LONG), LONG + 1, "disagree"),
    "the same long code": ("v", [float(LONG + 2), np.nan], [LONG + 2, None], "agree"),
    "beyond 64 bits": ("v", 10**25, 10**25 + 1, "disagree"),
    "long doubles": ("v", float(LONG + 2), float(LONG + 4_000_000), "disagree"),
    "neighbouring doubles": ("v", float(LONG + 2), float(LONG + 4), "inconclusive"),
    "huge doubles": ("v", np.exp(60), np.exp(60) * (1 + 1e-12), "agree"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_verdict(case):
    name, r, python, verdict = CASES[case]
    result = harness.diff({name: r}, {name: python})
    assert result.verdict == verdict, repr(result)
    if verdict == "inconclusive":
        (remedy,) = result.summary["remedies"].values()
        assert remedy in repr(result)
        assert harness.diff({name: r}, {name: python}, **pasted(remedy)).verdict == "agree"


@pytest.mark.parametrize("size", [2, 3, 8])
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_noise_off_a_diagonal_agrees(size, form):
    for seed in range(1, 30):
        a = RRandom(seed).rnorm(size * size).reshape(size, size) + 4 * np.eye(size)
        r = form(np.linalg.inv(a) @ a)
        assert harness.diff({"v": r}, {"v": form(a @ np.linalg.inv(a))}).verdict == "agree"
        assert harness.diff({"v": r}, {"v": form(np.eye(size) + 1e-10)}).verdict == "disagree"


def test_a_doubt_hides_no_difference():
    r = table(tiny=[1e-20, 1e-30], size=[1.5, 2.5]).set_axis(["a", "b"])
    python = r.assign(tiny=[1e-21, 0])
    assert harness.diff({"v": r}, {"v": python}).undecided == ["v"]
    assert harness.diff({"v": r}, {"v": python.assign(size=2)}).verdict == "disagree"
    assert harness.diff({"v": r}, {"v": python.set_axis(["a", "c"])}).verdict == "disagree"


@pytest.mark.parametrize(
    ("r", "python", "verdict"),
    [
        ([1e-7, 0.3], [2e-6, 0.3], "disagree"),
        ([1e-7, 0.3], [1.01e-7, 0.301], "agree"),
        ([2019, 2020], [2020, 2021], "disagree"),
        ([2000.5, 2020.5], [2001.5, 2021.5], "disagree"),
        ([100.0, 0.5], [101.0, 0.5], "agree"),
    ],
)
def test_a_tolerance_raises_no_floor_and_forgives_no_code(r, python, verdict):
    assert harness.diff({"v": r}, {"v": python}, tolerance=0.02).verdict == verdict


@pytest.mark.parametrize(
    ("rule", "r", "passes", "fails"),
    [
        ("relative:0.01", [1000, 1001], [1009, 1001], [1011, 1001]),
        ("relative:1e-12", LONG + 1, LONG + 2, LONG + 10**6),
        ("absolute:0.1", [0, 1e9], [0.09, 1e9], [0, 1e9 + 0.2]),
        ("absolute:0", 1e-40, 1e-40, 1e-41),
        ("log:0.01", [1e-40, 0, -2], [1.009e-40, 0, -2], [1.011e-40, 0, -2]),
        ("log:5", [1e-40, 2], [1e-41, 2], [0, 2]),
        ("log:5", 2, 3, -2),
        ("absolute:1", np.datetime64(0, "s"), np.datetime64(1, "s"), np.datetime64(2, "s")),
    ],
)
def test_a_rule_holds_for_its_value_alone(rule, r, passes, fails):
    def verdict(ruled, other):
        return harness.diff({"v": r, "w": r}, {"v": ruled, "w": other}, rule={"v": rule}).verdict

    assert (verdict(passes, r), verdict(fails, r)) == ("agree", "disagree")
    assert (verdict(r, passes) == "agree") == (passes == r)


def test_a_rule_reaches_a_column_an_entry_or_a_given_pair():
    r = {"d": table(a=[1.5, 2.5], b=[1.5, 2.5]), "e": {"x": {"y": 1.5}, "z": 2.5}}
    python = {"d": r["d"].assign(a=[1.6, 2.5]), "e": {"x": {"y": 1.6}, "z": 2.5}, "y": 1.6}
    rules = ["d$a=absolute:0.2", "e$x=relative:0.1"]
    result = harness.diff(r, python, rule=rules)
    assert result.verdict == "agree"
    assert "absolute:0.2 for d$a" in result.summary["statement"]
    assert shlex.split(result.summary["command"]).count("--rule") == 2
    assert harness.diff(r, python, rule=rules, pair="e$x$y=y").verdict == "agree"
    assert harness.diff(r, python, rule=["d$b=absolute:0.2", rules[1]]).verdict == "disagree"


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("v", "NAME=RULE"),
        ("v=close:1", "relative:X, absolute:X or log:X"),
        ("v=relative:2", "must be"),
        ("v=absolute:-1", "must be"),
        ("w=log:1", "Unknown R value"),
        ("v[1]=log:1", "not compared as a thing of its own"),
    ],
)
def test_a_rule_that_cannot_be_used_is_refused(rule, words):
    with pytest.raises(HarnessError, match=words):
        harness.diff({"v": [1, 2]}, {"v": [1, 2]}, rule=rule)


def test_long_codes_are_shown_in_full():
    r = table(id=[LONG + 1, LONG + 3], risk=[0.1, 0.2])
    result = harness.diff({"v": r}, {"v": r.assign(id=r["id"] - 1)})
    assert cause(result) == "more digits than a double holds"
    assert entry(result)["difference"]["worst"]["r"] == "9007199254740993"
    assert "differs by 1." in repr(result)


def test_a_half_that_numpy_rounds_the_other_way_is_named():
    r = np.array([0.787, *np.arange(10) / 8])
    assert cause(harness.diff({"v": r}, {"v": [np.round(63 / 80, 3), *r[1:]]})) == (
        "rounding of a half"
    )
    assert cause(harness.diff({"v": r}, {"v": [0.786, *r[1:]]})) is None


def test_the_rule_to_paste_is_in_proportion_where_that_will_do():
    result = harness.diff({"v": [0.3, 1e-40]}, {"v": [0.3, 1.0005e-40]})
    assert result.summary["remedies"] == {"v": "--rule v=log:0.001"}
