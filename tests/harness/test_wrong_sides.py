"""Python sides that are wrong on purpose, against recorded R. None may get `agree`."""

import sys
from dataclasses import dataclass, replace
from unittest import mock

import numpy as np
import pytest

from harness.commands.compare.options import CompareOptions
from harness.commands.compare.run import run_comparison
from harness.commands.compare.study import Study
from harness.sides.python_side import PythonSide
from harness.sides.recorded_r import RecordedR
from harness.study.probes.designs import Probe
from python_impl.validation import methods

SETTINGS = {
    "node size 1": ("min.node.size", 1),
    "half the trees": ("num.trees", 250),
    "a halved penalty": ("s", 0.005),
}


@dataclass(frozen=True)
class WrongSide(PythonSide):
    fault: str = ""

    def fitter(self, model):
        right = super().fitter(
            replace(model, settings=(SETTINGS[self.fault],)) if self.fault in SETTINGS else model
        )

        def fitter(x, y, new_x, seed):
            probability = right(x, y, new_x, seed)
            if self.fault == "a NaN" and seed % 50 == 0:
                probability[0] = np.nan
            if self.fault == "a hair":
                probability = probability * (1 - 1e-8)
            return 1 - probability if self.fault == "flipped class" else probability

        return fitter

    def method(self, cell):
        def added(*arguments):
            right = methods.optimism(*arguments)
            return replace(right, estimate=right.apparent + right.optimism)

        method = super().method(cell)
        return replace(method, formula=added) if self.fault == "wrong sign" else method


def judged(model, fault, independent_seeds=False):
    options = CompareOptions(
        model=model, p=5, r="recorded", jobs=1, progress=False, independent_seeds=independent_seeds
    )
    side = WrongSide(independent_seeds=independent_seeds, fault=fault)
    return run_comparison(Study.of(options), options, False, side)


@pytest.mark.parametrize("independent_seeds", [False, True])
@pytest.mark.parametrize(
    ("model", "fault", "finding"),
    [
        ("ranger", "flipped class", "swapped"),
        ("ranger", "wrong sign", "curves differ"),
        ("ranger", "node size 1", "systematically"),
        ("ranger", "half the trees", "more seed noise"),
        ("glmnet", "a halved penalty", "s of about 0.005"),
        ("glmnet", "a NaN", "NaN"),
    ],
)
def test_disagrees_with_or_without_the_exact_check(model, fault, finding, independent_seeds):
    result = judged(model, fault, independent_seeds)
    assert result.verdict == "disagree"
    assert result.summary["comparisons"][0]["exact"] is (None if independent_seeds else False)
    assert finding in " ".join(result.findings)
    assert (" ".join(result.findings).count("Perhaps")) <= 1


@pytest.mark.parametrize("independent_seeds", [False, True])
def test_the_same_side_without_a_fault_agrees(independent_seeds):
    assert judged("ranger", "", independent_seeds).verdict == "agree"


def test_only_the_exact_check_sees_a_hair():
    (comparison,) = judged("glmnet", "a hair").summary["comparisons"]
    assert (
        comparison["verdict"],
        comparison["checks"]["curve"],
        comparison["checks"]["predictions"],
    ) == ("disagree", "agree", "agree")


@dataclass(frozen=True)
class SideOnArm(WrongSide):
    """Its last bits are others. Unless `everywhere`, only probes run there, as in a cluster."""

    everywhere: bool = True

    def run(self, units):
        if not (self.everywhere or isinstance(units[0], Probe)):
            return PythonSide().run(units)
        with mock.patch("platform.machine", return_value="aarch64"):
            return super().run(units)

    def fitter(self, model):
        plain = super().fitter(model)
        return lambda x, y, new_x, seed: plain(x * (1 + 1e-10), y, new_x * (1 + 1e-10), seed)


def on_arm(model, **side):
    options = CompareOptions(
        model=model, p=5, quick=True, longest=0, r="recorded", jobs=1, progress=False
    )
    return run_comparison(Study.of(options), options, False, SideOnArm(**side))


@pytest.mark.parametrize("everywhere", [True, False])
def test_on_another_platform_a_right_python_side_is_judged_within_the_margin(everywhere):
    (comparison,) = on_arm("svm", everywhere=everywhere).summary["comparisons"]
    assert (comparison["verdict"], comparison["exact"]) == ("agree", None)
    assert f"which is {sys.platform} aarch64, not linux x86_64" in comparison["exact_reason"]


def test_another_platform_excuses_no_mistake():
    assert on_arm("glmnet", fault="a halved penalty").verdict == "disagree"


def test_under_other_versions_the_statistical_checks_decide(monkeypatch):
    read = RecordedR.read
    monkeypatch.setattr(
        RecordedR,
        "read",
        lambda paths: replace(read(paths), versions=read(paths).versions | {"glmnet": "4.1"}),
    )
    (comparison,) = judged("glmnet", "a hair").summary["comparisons"]
    assert (comparison["verdict"], comparison["exact"]) == ("agree", None)
    assert "glmnet is 4.1, not the pinned 5.0" in comparison["exact_reason"]
    assert judged("glmnet", "a halved penalty").verdict == "disagree"
