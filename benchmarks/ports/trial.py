"""One run of the harness on one port of the catalogue, with both sides in this process."""

import time
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import stats

from benchmarks.ports.built import Port
from benchmarks.ports.entry import Entry
from benchmarks.ports.tables import R_FOLDER, real_table
from harness.commands.compare.explaining.explanation import explain
from harness.commands.compare.options import CompareOptions
from harness.commands.compare.stages import Gathering
from harness.commands.compare.study import Study
from harness.commands.compare.verdicts import final_tail, judge
from harness.execution.progress import Progress
from harness.execution.runner import Runner
from harness.learners import PINNED, PINNED_PLATFORM
from harness.learners.declaration import Fitter
from harness.sides.built_in import built_in_fitter, sklearn_fitter
from harness.sides.live_r import LiveR, start_r
from harness.sides.python_side import PythonSide
from harness.storage.store import Store
from harness.study.cells import Cell
from harness.study.models import STEPPED_GLM, Model
from harness.study.probes.designs import Probe
from harness.study.replies import Reply
from harness.verdicts.intervals import Verdict, disagree_tail, worst
from python_impl.arrays import Floats, Ints

# python_impl gives R's numbers for these, and much faster. Only R can tell separation, for glm.
STOOD_IN_FOR = ("ranger", "randomForest", "glmnet", "cv.glmnet", "gbm", "svm", STEPPED_GLM.name)


@dataclass
class SharedR:
    """R's side, with each reply made once for all the ports of a seed."""

    replies: dict[str, Reply] = field(default_factory=dict)

    name = "R"
    identity = None
    in_worker = False
    workers = 1
    versions = PINNED | {"platform": PINNED_PLATFORM}

    def has(self, unit: Cell | Probe) -> bool:
        return True

    def run(self, units: Any) -> list[Reply]:
        if missing := [unit for unit in units if unit.key not in self.replies]:
            side = PythonSide() if missing[0].model.name in STOOD_IN_FOR else _live_r()
            self.replies |= zip((unit.key for unit in missing), side.run(missing), strict=True)
        return [self.replies[unit.key] for unit in units]


def _live_r() -> LiveR:
    versions = start_r([])
    assert isinstance(versions, Mapping), versions
    return LiveR(versions, user_timeout=600)


@dataclass(frozen=True)
class HereSide(PythonSide):
    in_worker = False


@dataclass(frozen=True)
class BuiltSide(HereSide):
    built: Port | None = None
    fits: dict[object, Floats] = field(default_factory=dict)

    def fitter(self, model: Model) -> Fitter:
        port = self.built
        if port is None or model == STEPPED_GLM:
            return PythonSide().fitter(model)
        changed = replace(model, settings=port.settings)
        plain = sklearn_fitter(model) if port.sklearn else built_in_fitter(changed)

        def fitter(x: Floats, y: Ints, new_x: Floats, seed: int) -> Floats:
            key = changed, port.sklearn, seed, new_x.shape, hash(x.tobytes())
            if key not in self.fits:
                self.fits[key] = plain(x, y, new_x, seed)
            return port.change(self.fits[key], x, y, new_x) if port.change else self.fits[key]

        return fitter


def options_of(port: Port | Entry, seed: int, quick: bool = False) -> CompareOptions:
    """The default study but for its grid, or the quick one without its long tables.

    The sides never share seeds, which is the harder case.
    """
    options = CompareOptions(model=port.model, seed=seed, independent_seeds=True)
    if quick:
        options = replace(options, quick=True, longest=0)
    if isinstance(port, Port):
        return replace(options, p=port.p, port_validation=port.procedure, margin=port.margin)
    options = replace(options, port=port.port)
    if port.model.endswith(".R"):
        options = replace(options, model=None, r_model=R_FOLDER / port.model)
    if port.table is None:
        return replace(options, p="5,55" if port.model == "glmnet" else "5")
    table = real_table(port.table)
    options = replace(options, data=table, outcome="y", keep=list(table), longest=None)
    return replace(options, as_frame=port.as_frame)


def run_trial(
    port: Port | Entry, seed: int, r: SharedR, fits: dict[object, Floats], quick: bool = False
) -> dict[str, Any]:
    began = time.process_time()
    options = options_of(port, seed, quick)
    study = Study.of(options)
    side: PythonSide = HereSide(study.port, None, True, 600, study.as_frame)
    if isinstance(port, Port):
        side = BuiltSide(None, study.procedure, True, built=port, fits=fits)
    no_workers: Any = r
    with warnings.catch_warnings(action="ignore"):
        evidence = Gathering(study, Runner(no_workers, Store(), Progress(False)), r, side).gather()
        tail = final_tail(study)
        (comparison,) = judge(evidence, r.versions, tail)
        (explanation,) = explain(evidence, [comparison], options, side, _here, tail)
    points = comparison.points.values()
    firsts = np.array([each.point.differences[: study.replicates] for each in points])
    return {
        "seed": seed,
        "verdict": comparison.verdict,
        "curve": worst(
            each.point.verdict(each.margin, disagree_tail(len(points))) for each in points
        ),
        "t test": _plain_t_test(firsts),
        "margin": max(each.margin for each in comparison.predictions.judged),
        "guess": explanation.guess and explanation.guess.cause,
        "finding": next(iter(explanation.findings), None),
        "fits": sum(evidence.spent.values()),
        "seconds": time.process_time() - began,
    }


def _here(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments)


def _plain_t_test(differences: Floats) -> Verdict:
    """The usual mistake: agreement unless some p differs at 5%, with Bonferroni's correction."""
    tail = disagree_tail(len(differences))
    size = differences.shape[1]
    spread = differences.std(axis=1, ddof=1)
    significant = (
        np.abs(differences.mean(axis=1))
        > stats.t.isf(tail, size - 1) * spread / np.sqrt(size) + 1e-12
    )
    return Verdict.DISAGREE if significant.any() else Verdict.AGREE
