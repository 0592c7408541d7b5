"""Running a study's cells and probes on both sides, in two stages."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from harness.cells import Cell, Probe, cell_jobs
from harness.comparison import plan
from harness.comparison.evidence import Evidence
from harness.comparison.judging import judge
from harness.comparison.second_stage import more_cells, more_probes
from harness.comparison.study import Study
from harness.errors import HarnessError
from harness.execution.progress import duration
from harness.execution.runner import Runner, Side
from harness.installation import HOW_TO_GET_R
from harness.sides.recorded_r import Recorder
from harness.verdicts.intervals import Verdict

# The tail beyond which a difference in the first stage needs no second.
BEYOND_DOUBT = 1e-5
LONG_RUN_SECONDS = 60

Jobs = Sequence[Sequence[Cell | Probe]]


class RSide(Side, Protocol):
    @property
    def versions(self) -> Mapping[str, str]: ...

    def has(self, unit: Cell | Probe) -> bool:
        """Whether it can give this unit's outcome."""


@dataclass(frozen=True)
class Gathering:
    study: Study
    runner: Runner
    r: RSide
    python: Side
    recorder: Recorder | None = None

    def gather(self) -> Evidence:
        study, evidence = self.study, Evidence(self.study)
        trials = cell_jobs(plan.procedure_cells(study, study.p[-1:]))
        probes, cells = (
            plan.probe_jobs(plan.first_probes(study)),
            cell_jobs(plan.first_stage(study)),
        )
        first: Jobs = [*(trials if study.procedure else []), *probes, *cells]
        self._refuse_unrecorded(first)
        self._run("Comparing", first, evidence)
        self._second_stage(evidence)
        if self.recorder:
            spare: Jobs = [
                *plan.probe_jobs(plan.inner_probes(study)),
                *cell_jobs(plan.procedure_cells(study, study.p)),
            ]
            spare = [job for job in spare if all(map(self.r.has, job))]
            for unit, (outcome,) in self.runner.run("Recording", spare, [self.r]):
                self.recorder.add(unit, outcome)
            self.recorder.save()
        return evidence

    def _second_stage(self, evidence: Evidence) -> None:
        study, comparisons = self.study, judge(evidence, self.r.versions, BEYOND_DOUBT)
        undecided = [each for each in comparisons if each.verdict is not Verdict.DISAGREE]
        probes = [
            probe
            for model in dict.fromkeys(each.model for each in undecided)
            for design in plan.designs(study, model)
            for probe in more_probes(evidence, model, design, self.r.has)
        ]
        self._run("More probes", plan.probe_jobs(probes), evidence)
        # Five replicates can understate the spread, so the number is checked against later ones.
        while cells := [
            cell
            for each in undecided
            for cell in more_cells(evidence, each.model, each.validation, self.r.has)
        ]:
            self._run("More replicates", cell_jobs(cells), evidence)

    def _run(self, task: str, jobs: Jobs, evidence: Evidence) -> None:
        if self.r.in_worker and not any(model.r_file for model in self.study.models):
            self._announce(task, jobs)
        for unit, (r, python) in self.runner.run(task, jobs, [self.r, self.python]):
            evidence.add(unit, r, python)
            if self.recorder:
                self.recorder.add(unit, r)

    def _announce(self, task: str, jobs: Jobs) -> None:
        seconds, workers = 0.0, self.runner.executor.workers
        for job in jobs:
            if not self.runner.store.has(self.r.identity, job[0].key):
                costs = [unit.cost for unit in job]
                seconds += (
                    max(costs) if isinstance(job[0], Cell) else sum(costs)
                )  # Cells share fits.
        if seconds / workers > LONG_RUN_SECONDS:
            self.runner.progress.say(
                f"{task}: live R is expected to take about {duration(seconds / workers)} on "
                f"{workers} worker{'s' * (workers > 1)}."
            )

    def _refuse_unrecorded(self, jobs: Jobs) -> None:
        for unit in itertools.chain.from_iterable(jobs):
            if not self.r.has(unit):
                raise HarnessError(
                    f"This study is not recorded: the recording has no {unit} with these settings, "
                    f"data and seed. It needs live R. {HOW_TO_GET_R}"
                )
