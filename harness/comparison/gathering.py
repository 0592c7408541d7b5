"""Running a study's cells and probes on both sides, in two stages.

The first stage is fixed beforehand. Its spread, never its mean, sets the size of the second, and
nothing is added after that.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from harness.cells import SEEDS_A_ROUND, Cell, Design, Probe
from harness.comparison import plan
from harness.comparison.evidence import Evidence
from harness.comparison.judging import judge
from harness.comparison.study import Study
from harness.errors import HarnessError
from harness.execution.progress import duration
from harness.execution.runner import Runner, Side
from harness.installation import HOW_TO_GET_R
from harness.models import Model
from harness.sides.live_r import LiveR
from harness.sides.recorded_r import RecordedR, Recorder
from harness.verdicts.intervals import Verdict
from harness.verdicts.predictions import NO_NOISE, scaled_margin, seeds_wanted

# A difference this far beyond doubt after the first stage needs no second.
BEYOND_DOUBT = 1e-5
LONG_RUN_SECONDS = 60

Jobs = Sequence[Sequence[Cell | Probe]]


@dataclass(frozen=True)
class Gathering:
    study: Study
    runner: Runner
    r: LiveR | RecordedR
    python: Side
    recorder: Recorder | None = None

    def gather(self) -> Evidence:
        study, evidence = self.study, Evidence(self.study)
        trials = plan.cell_jobs(plan.procedure_cells(study))
        cells = plan.cell_jobs(plan.first_stage(study))
        first: Jobs = [*(trials if study.procedure else []), *plan.first_probes(study), *cells]
        self._refuse_unrecorded(first)
        self._run("Comparing", first, evidence)
        self._run("Second stage", self._second_stage(evidence, self.r.versions), evidence)
        if self.recorder:
            spare: Jobs = [*plan.inner_probes(study), *([] if study.procedure else trials)]
            spare = [job for job in spare if all(map(self.r.has, job))]
            for unit, (outcome,) in self.runner.run("Recording", spare, [self.r]):
                self.recorder.add(unit, outcome)
            self.recorder.save()
        return evidence

    def _run(self, task: str, jobs: Jobs, evidence: Evidence) -> None:
        self._announce(task, jobs)
        for unit, (r, python) in self.runner.run(task, jobs, [self.r, self.python]):
            evidence.add(unit, r, python)
            if self.recorder:
                self.recorder.add(unit, r)

    def _announce(self, task: str, jobs: Jobs) -> None:
        if not self.r.in_worker or any(model.r_file for model in self.study.models):
            return
        fresh = (job for job in jobs if not self.runner.store.has(self.r.identity, job[0].key))
        seconds = sum(
            max(unit.cost for unit in job)
            if isinstance(job[0], Cell)
            else sum(unit.cost for unit in job)
            for job in fresh
        )
        workers = self.runner.executor.workers
        if seconds / workers > LONG_RUN_SECONDS:
            self.runner.progress.say(
                f"{task}: live R is expected to take about {duration(seconds / workers)} on "
                f"{workers} worker{'s' * (workers > 1)}. --quick is a small study."
            )

    def _refuse_unrecorded(self, jobs: Jobs) -> None:
        for unit in itertools.chain.from_iterable(jobs):
            if not self.r.has(unit):
                raise HarnessError(
                    f"This study is not recorded: the recording has no {unit} with these settings, "
                    f"data and seed. It needs live R. {HOW_TO_GET_R}"
                )

    def _second_stage(self, evidence: Evidence, versions: Mapping[str, str]) -> Jobs:
        study = self.study
        judged = judge(evidence, versions, BEYOND_DOUBT)
        undecided = [each for each in judged if each.verdict is not Verdict.DISAGREE]
        cells: list[Cell] = []
        for each in undecided:
            cap = plan.replicate_cap(study, each.validation)
            for p, (point, _) in each.points.items():
                wanted = min(cap, point.replicates_wanted(study.margin, len(judged) * len(study.p)))
                more = range(study.replicates + 1, wanted + 1)
                cells += itertools.takewhile(
                    self.r.has, (plan.cell(study, each.model, each.validation, p, k) for k in more)
                )
        probes: list[list[Probe]] = []
        for model in dict.fromkeys(each.model for each in undecided):
            for design in plan.designs(study, model):
                probes += plan.probe_jobs(
                    study, model, design, self._more_rounds(evidence, model, design)
                )
        return [*probes, *plan.cell_jobs(cells)]

    def _more_rounds(self, evidence: Evidence, model: Model, design: Design) -> range:
        study, probes = self.study, evidence.fits(model, design)
        if all(abs(probe.r - probe.python).max() <= NO_NOISE for probe in probes):
            return range(0)
        margin = scaled_margin(study.margin, design.data.events / design.data.n)
        seeds = max(
            seeds_wanted([each.part(rows) for each in probes], margin) for rows in (True, False)
        )
        last = min(
            math.ceil(seeds / SEEDS_A_ROUND),
            plan.MOST_QUICK_ROUNDS if study.quick else plan.MOST_ROUNDS,
        )
        available = itertools.takewhile(
            self.r.has,
            (Probe(model, design, study.probes, study.seed, k) for k in range(2, last + 1)),
        )
        return range(2, 2 + len(list(available)))
