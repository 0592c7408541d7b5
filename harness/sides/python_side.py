"""The Python side: python_impl, or a port of the learner or of the procedure."""

import itertools
import json
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from harness.cells import Cell, Probe
from harness.data import Simulation
from harness.errors import HarnessError
from harness.inputs import CellInputs, cell_inputs, fresh_sample, probe_inputs
from harness.installation import python_identity
from harness.models import STEPPED_GLM, Model
from harness.outcomes import Outcome
from harness.sides import learners, ports
from harness.sides.sklearn_port import closest_in_sklearn
from harness.user_code import SKLEARN, PythonCode
from python_impl import RRandom, TrainControl, auc, methods
from python_impl.arrays import Floats, Ints
from python_impl.resampling import held_out
from python_impl.roc import plain_area, rounded_area


@dataclass(frozen=True)
class PythonSide:
    port: PythonCode | None = None
    procedure: PythonCode | None = None
    independent_seeds: bool = False
    timeout: float = 60

    name = "Python"
    in_worker = True

    @property
    def identity(self) -> str | None:
        if self.procedure or self.port not in (None, SKLEARN):  # A user's code may import anything.
            return None
        return json.dumps([python_identity(), bool(self.port), self.independent_seeds])

    def learner(self, model: Model) -> ports.Learner:
        if self.port is None or model == STEPPED_GLM:
            learners.load_kernels(model.name)
            return learners.built_in_learner(model)
        if self.port == SKLEARN:
            return closest_in_sklearn(model)
        return ports.port_learner(self.port, self.timeout)

    def inputs(self, cells: list[Cell]) -> CellInputs:
        return cell_inputs(cells)

    def method(self, name: str) -> methods.Method:
        return methods.METHODS[name]

    def run(self, units: Sequence[Cell] | Sequence[Probe]) -> list[Outcome]:
        learner, outcomes, unit = self.learner(units[0].model), [], units[0]
        try:
            if cells := [each for each in units if isinstance(each, Cell)]:
                return self._cells(cells, learner)
            for unit in units:
                assert isinstance(unit, Probe)
                outcomes.append(self._probe(unit, learner))
        except (ports.PortError, ValueError) as error:
            raise HarnessError(f"In {unit}: {error}") from None
        return outcomes

    def _cells(self, cells: list[Cell], learner: ports.Learner) -> list[Outcome]:
        began, first, inputs = time.perf_counter(), cells[0], self.inputs(cells)
        seeds = (inputs.other_seeds if self.independent_seeds else inputs.seeds).tolist()
        if first.validation.caret_method:
            outcomes = [_caret_outcome(first, inputs, seeds[0])]
        else:
            if self.procedure:
                outcomes = [self._ported_outcome(self.procedure, first, inputs, learner, seeds)]
            else:
                fits = shared_fits(learner, inputs, seeds, first.validation.family != "boot")
                outcomes = [self._outcome(cell, inputs, fits) for cell in cells]
            truth = _truth(first, lambda x: learner(inputs.x, inputs.y, x, seeds[0]))
            outcomes = [replace(outcome, truth=truth) for outcome in outcomes]
        seconds = (time.perf_counter() - began) / len(cells)
        return [replace(outcome, seconds=seconds) for outcome in outcomes]

    def _outcome(self, cell: Cell, inputs: CellInputs, fit: Callable[[int], Floats]) -> Outcome:
        name, count = cell.validation.name, cell.validation.count(cell.data.n)
        whole = fit(0) if name in methods.USE_APPARENT_FIT else np.empty(0)
        fits = [methods.Fit(inputs.resamples[b - 1], fit(b)) for b in _usable(cell, inputs)]
        plain = self.method(name)(inputs.y == 1, whole, fits, plain_area)
        return Outcome(
            inputs.digest(count),
            probabilities=np.concatenate([whole, *(each.probability for each in fits)]),
            estimate=plain.estimate,
            rounded=self.method(name)(inputs.y == 1, whole, fits, rounded_area).estimate,
            aucs=plain.aucs,
            skipped=count - len(fits) + plain.skipped,
        )

    def _ported_outcome(
        self,
        code: PythonCode,
        cell: Cell,
        inputs: CellInputs,
        learner: ports.Learner,
        seeds: list[int],
    ) -> Outcome:
        numbers, count = _usable(cell, inputs), len(inputs.resamples)
        resamples = [inputs.resamples[b - 1] for b in numbers]
        # A fit that R makes too gets R's seed, in whatever order the port asks for it.
        planned = zip([0, *numbers], [np.arange(len(inputs.y)), *resamples], strict=True)
        seed_of = {hash(inputs.x[rows].tobytes()): seeds[b] for b, rows in planned}
        spare = (int(RRandom(seeds[0] - k).runif(1, 1, 2**31 - 1)[0]) for k in itertools.count(1))

        def fit_predict(x_train: object, y_train: object, x_test: object) -> Floats:
            x, new_x = np.asarray(x_train, np.float64), np.asarray(x_test, np.float64)
            seed = seed_of.get(hash(x.tobytes())) or next(spare)
            return learner(x, np.asarray(y_train).astype(np.int64), new_x, seed)

        estimate = ports.port_estimate(
            code, self.timeout, inputs.x, inputs.y, resamples, fit_predict
        )
        return Outcome(inputs.digest(count), estimate=estimate, skipped=count - len(numbers))

    def _probe(self, probe: Probe, learner: ports.Learner) -> Outcome:
        began, inputs = time.perf_counter(), probe_inputs(probe)
        seeds = (inputs.other_seeds if self.independent_seeds else inputs.seeds).tolist()
        # On a few probes a port is given its first seed once more, to see whether it heeds it.
        again = seeds[:1] if self.port and probe.round == 1 and probe.number <= 3 else []
        fits = [
            learner(inputs.x_train, inputs.y_train, inputs.x_test, seed) for seed in seeds + again
        ]
        drift = math.sqrt(np.mean((fits.pop() - fits[0]) ** 2)) if again else 0.0
        seconds = time.perf_counter() - began
        return Outcome(inputs.digest, seconds, np.concatenate(fits), seen=inputs.seen, drift=drift)


def shared_fits(
    learner: ports.Learner, inputs: CellInputs, seeds: list[int], held_out_only: bool
) -> Callable[[int], Floats]:
    """Fits on demand, each made once. Fit 0 is the one to all rows, fit b the one to resample b."""

    @cache
    def probability(b: int) -> Floats:
        x, y = inputs.x, inputs.y
        if b == 0:
            return learner(x, y, x, seeds[0])
        rows = inputs.resamples[b - 1]
        return learner(
            x[rows], y[rows], x[held_out(len(y), rows)] if held_out_only else x, seeds[b]
        )

    return probability


def usable(y: Ints, rows: Ints, model: Model) -> bool:
    """Whether a resample has enough rows of each class to fit on."""
    return bool(np.bincount(y[rows], minlength=2).min() >= model.min_class_rows)


def _usable(cell: Cell, inputs: CellInputs) -> list[int]:
    own = inputs.resamples[: cell.validation.count(cell.data.n)]
    return [b for b, rows in enumerate(own, 1) if usable(inputs.y, rows, cell.model)]


def _caret_outcome(cell: Cell, inputs: CellInputs, seed: int) -> Outcome:
    method, count = str(cell.validation.caret_method), len(inputs.resamples)
    index = [inputs.resamples[b - 1] for b in _usable(cell, inputs)]
    fit = learners.tuned(
        cell.model, inputs.x, inputs.y, TrainControl(method, index=index), RRandom(seed)
    )
    results = fit.results["ROC"].to_numpy()
    by_resample = np.empty(0) if method == "LOOCV" else fit.resample["ROC"].to_numpy()
    unscored = np.isnan(by_resample)
    return Outcome(
        inputs.digest(count),
        probabilities=np.concatenate([fit.predict_proba(inputs.x)[:, 1], fit.pred[1]]),
        estimate=float(np.nanmax(results)),
        aucs=np.concatenate([results, by_resample[~unscored]]),
        skipped=count - len(index) + int(unscored.sum()) // len(results),
        truth=_truth(cell, lambda x: fit.predict_proba(x)[:, 1]),
    )


def _truth(cell: Cell, predict: Callable[[Floats], Floats]) -> float:
    """The AUC that the model of all rows really has, where a simulation can tell."""
    if not isinstance(cell.data, Simulation) or cell.model == STEPPED_GLM:
        return math.nan
    if cell.data.signal == 0:
        return 0.5
    x, y = fresh_sample(cell.data.signal, cell.p, cell.replicate, cell.seed)
    probability = predict(x)
    return math.nan if np.isnan(probability).any() else auc(y, probability)
