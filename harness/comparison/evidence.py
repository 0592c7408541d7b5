"""What the checks need of the sides' outcomes. It stays small, however large the outcomes are."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from harness.cells import SEEDS_A_ROUND, Cell, Design, Probe
from harness.comparison import plan
from harness.comparison.study import Study
from harness.models import STEPPED_GLM, Model
from harness.outcomes import Outcome
from harness.schemes import Validation
from harness.verdicts.curve import Point
from harness.verdicts.exact import Gap
from harness.verdicts.predictions import Fits


@dataclass(frozen=True)
class CellPair:
    """The sides' outcomes of a cell, without their arrays."""

    cell: Cell
    r: Outcome
    python: Outcome
    gap: Gap
    has_nan: bool  # among the probabilities of one side only


@dataclass
class Evidence:
    study: Study
    seconds: dict[str, float] = field(default_factory=lambda: {"r": 0.0, "python": 0.0})
    trials: list[tuple[Outcome, float]] = field(default_factory=list)
    _cells: dict[tuple[Model, Validation, int], dict[int, CellPair]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    _probes: dict[tuple[Model, Design], dict[Probe, tuple[Outcome, Outcome]]] = field(
        default_factory=lambda: defaultdict(dict)
    )

    def add(self, unit: Cell | Probe, r: Outcome, python: Outcome) -> None:
        self.seconds["r"] += r.seconds
        self.seconds["python"] += python.seconds
        if isinstance(unit, Probe):
            self._probes[unit.model, unit.design][unit] = r, python
        elif unit.model == STEPPED_GLM:
            self.trials.append((r, python.estimate))
        else:
            gap = Gap.between(str(unit), r, python)
            has_nan = bool(np.isnan(python.probabilities).any() > np.isnan(r.probabilities).any())
            pair = CellPair(unit, _bare(r), _bare(python), gap, has_nan)
            self._cells[unit.model, unit.validation, unit.p][unit.replicate] = pair

    def pairs(self, model: Model, validation: Validation, p: int | None = None) -> list[CellPair]:
        """By p, then replicate."""
        found = [
            self._cells[model, validation, each] for each in (self.study.p if p is None else [p])
        ]
        return [pair for point in found for _, pair in sorted(point.items())]

    def point(self, model: Model, validation: Validation, p: int) -> Point:
        pairs = self.pairs(model, validation, p)
        r, python = np.array([(pair.r.estimate, pair.python.estimate) for pair in pairs]).T
        return Point(r, python, self.study.replicates)

    def fits(self, model: Model, design: Design) -> list[Fits]:
        """By probe, with the seeds of all its rounds."""
        by_number = defaultdict(list)
        for probe, pair in sorted(
            self._probes[model, design].items(), key=lambda item: item[0].round
        ):
            by_number[probe.number].append(pair)
        return [
            Fits(
                _by_seed([r for r, _ in pairs]), _by_seed([py for _, py in pairs]), pairs[0][0].seen
            )
            for _, pairs in sorted(by_number.items())
        ]

    def probe_outcomes(self, model: Model) -> Iterator[tuple[Probe, Outcome, Outcome]]:
        for design in plan.designs(self.study, model):
            found = self._probes[model, design]
            for probe in sorted(found, key=lambda each: (each.number, each.round)):
                yield probe, *found[probe]


def _bare(outcome: Outcome) -> Outcome:
    return replace(outcome, probabilities=np.empty(0), aucs=np.empty(0))


def _by_seed(rounds: list[Outcome]) -> np.ndarray:
    return np.vstack([each.probabilities.reshape(SEEDS_A_ROUND, -1) for each in rounds])
