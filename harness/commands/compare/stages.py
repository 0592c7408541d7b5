"""Running a study's cells and probes on both sides, in two stages."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from harness.commands.compare import forecast, plan, second_stage
from harness.commands.compare.checks.evidence import Evidence
from harness.commands.compare.checks.failures import refuse_broken
from harness.commands.compare.checks.prediction_check import check_predictions
from harness.commands.compare.second_stage import Units
from harness.commands.compare.study import Study
from harness.commands.compare.verdicts import (
    CHECKPOINTS,
    Comparison,
    checkpoint_tail,
    final_tail,
    judge,
)
from harness.commands.entries import workers_in_words
from harness.errors import HarnessError
from harness.execution.progress import duration
from harness.execution.runner import Runner, Side
from harness.sides.recorded_r import RecordedR
from harness.sides.recorder import Recorder
from harness.study.cells import Cell, cell_jobs
from harness.study.models import Model
from harness.study.probes.designs import Probe, RealTables, Varied
from harness.study.replies import Reply
from harness.verdicts.intervals import Verdict

LONG_RUN_SECONDS = 60

Jobs = Sequence[Units]


class RSide(Side, Protocol):
    @property
    def versions(self) -> Mapping[str, str]: ...

    def has(self, unit: Cell | Probe) -> bool:
        """Whether it can give this unit's reply."""


@dataclass(frozen=True)
class Gathering:
    study: Study
    runner: Runner
    r: RSide
    python: Side
    recorder: Recorder | None = None
    held: RecordedR | None = None  # what R need not be asked again, in topping up a recording
    way_to_live: str = ""  # what to tell one whose recording lacks the study

    def gather(self) -> Evidence:
        study = self.study
        evidence = Evidence(self.study)
        trials = plan.procedure_cells(study, study.p[-1:]) if study.procedure else []
        cells = self._recorded([*plan.first_stage(study)], evidence)
        probes = self._recorded([*trials, *plan.first_probes(study)], evidence)
        self._announce(_jobs(self._not_held([*probes, *cells])))
        short = [each for each in probes if not _is_long(each)]
        self._run("Probing", [each for each in short if not _is_far_ranging(each)], evidence)
        self._run("Comparing", cells, evidence)
        refuted = self._refuted(evidence)
        further = [k for k in short if _is_far_ranging(k) and k.model not in refuted]
        self._run("Probing further", further, evidence)
        if long := [each for each in probes if _is_long(each)]:
            refuted |= self._refuted(evidence)
            self._run_long([each for each in long if each.model not in refuted], evidence)
        self._second_stage(evidence)
        if self.recorder:
            self._record_spare(self.recorder, evidence)
            self.recorder.save()
        return evidence

    def _refuted(self, evidence: Evidence) -> set[Model]:
        """A checkpoint. A port that lacks a scaler can take hours over the later probes.

        The long probes join no group of the others. So to look before them is only to see early
        what the checkpoint after the first stage would.

        A recording gets R's side of them all the same. That of a random model also needs the
        second stage, which takes both sides.
        """
        tail = checkpoint_tail(self.study)
        checks = {model: check_predictions(evidence, model, tail) for model in self.study.models}
        return {
            model
            for model, check in checks.items()
            if check.verdict is Verdict.DISAGREE and (check.r_is_steady or not self.recorder)
        }

    def _run_long(self, probes: Units, evidence: Evidence) -> None:
        try:
            self._run("Probing long tables", sorted(probes, key=lambda k: -k.cost), evidence)
        except HarnessError as error:
            raise HarnessError(
                f"{error}\nThe probes of long tables have thousands of rows. If your code is not "
                "meant for so many, --longest ROWS leaves out those with more."
            ) from None

    def _second_stage(self, evidence: Evidence) -> None:
        study = self.study
        ended = set()
        foretold = 0.0
        for step in range(1, second_stage.MOST_STEPS + 1):
            is_checkpoint = step < CHECKPOINTS and not self.recorder
            tail = checkpoint_tail(study) if is_checkpoint else final_tail(study)
            comparisons = judge(evidence, self.r.versions, tail)
            if is_checkpoint:
                failed = (each for each in comparisons if each.verdict is Verdict.DISAGREE)
                ended |= {(each.model, each.validation) for each in failed}
            units: list[Cell | Probe] = []
            seconds = 0.0
            for model in study.models:
                own = [each for each in comparisons if each.model == model]
                own = [each for each in own if (model, each.validation) not in ended]
                if own and (chosen := self._chosen(evidence, own, step)):
                    left = forecast.seconds_of_second_stage(evidence, own, chosen, self.r.in_worker)
                    seconds += left / self.runner.executor.workers
                    evidence.spent[model] += second_stage.fits_in(study, chosen)
                    units += chosen
            if not units:
                return
            if not foretold or seconds > max(foretold, LONG_RUN_SECONDS):
                foretold = seconds
                self.runner.progress.say(
                    f"The second stage is expected to take about {duration(seconds)} from here; "
                    f"its budget is {study.budget:,} fits on each side."
                )
            self._run("Second stage", units, evidence)

    def _chosen(self, evidence: Evidence, comparisons: Sequence[Comparison], step: int) -> Units:
        """One model's work in this step: what R can give, and the budget allows."""
        study = self.study
        model = comparisons[0].model
        left = study.budget_a_model - evidence.spent[model]
        units: list[Cell | Probe] = []
        for batch in second_stage.next_units(study, comparisons, step, left, self.r.has):
            given = [unit for unit in batch if self.r.has(unit)]
            if len(given) < len(batch):
                evidence.cut_short.add(model)
            if second_stage.fits_in(study, [*units, *given]) <= left:
                units += given
            else:
                evidence.over_budget.add(model)
        return units

    def _run(self, task: str, units: Units, evidence: Evidence) -> None:
        reseeded = [unit for unit in units if isinstance(unit, Cell) and unit.round > 1]
        paired = [unit for unit in units if isinstance(unit, Probe) or unit.round == 1]
        for unit, (r, python) in self._replies(task, paired, self.python):
            evidence.add(unit, r, python)
            if self.recorder:
                self.recorder.add(unit, r)
        refuse_broken(evidence)
        for cell, (r,) in self._replies(task, reseeded):
            assert isinstance(cell, Cell)
            evidence.add_reseeded(cell, r)
            if self.recorder:
                self.recorder.add(cell, r)

    def _record_spare(self, recorder: Recorder, evidence: Evidence) -> None:
        """What a part of the grid, a ported procedure or another port will ask of R."""
        study = self.study
        spare: list[Cell | Probe] = [*plan.procedure_cells(study, study.p)]
        spare += plan.probes_of_any_part(study)
        for comparison in judge(evidence, self.r.versions, final_tail(study)):
            check = comparison.predictions
            if evidence.spent[comparison.model] and any(each.noisy for each in check.judged):
                spare += second_stage.spare_rounds(check)
        missing = [unit for unit in dict.fromkeys(spare) if not recorder.has(unit)]
        for unit, (reply,) in self._replies("Recording", list(filter(self.r.has, missing))):
            recorder.add(unit, reply)

    def _replies(
        self, task: str, units: Units, *others: Side
    ) -> Iterator[tuple[Cell | Probe, list[Reply]]]:
        """R's, and those of the other sides."""
        if self.held and (recorded := list(filter(self.held.has, units))):
            yield from self.runner.run(task, _jobs(recorded), [self.held, *others])
        yield from self.runner.run(task, _jobs(self._not_held(units)), [self.r, *others])

    def _not_held(self, units: Units) -> Units:
        return list(itertools.filterfalse(self.held.has, units)) if self.held else units

    def _announce(self, jobs: Jobs) -> None:
        if not self.r.in_worker or any(model.r_file for model in self.study.models):
            return
        store = self.runner.store
        workers = self.runner.executor.workers
        seconds = forecast.seconds_of_r(
            [k for k in jobs if not store.has(self.r.identity, k[0].key)]
        )
        if seconds / workers > LONG_RUN_SECONDS:
            self.runner.progress.say(
                f"Comparing: live R is expected to take about {duration(seconds / workers)} on "
                f"{workers_in_words(workers)}."
            )

    def _recorded(self, units: Units, evidence: Evidence) -> Units:
        """Those that R can give. A recording may lack only what an earlier release did not try."""
        uneven = set(plan.uneven_procedure_cells(self.study))
        for unit in itertools.filterfalse(self.r.has, units):
            if unit in uneven or (isinstance(unit, Probe) and unit.design.varies):
                evidence.unrecorded[unit.model].append(unit)
                continue
            instead = ""
            if isinstance(unit, Cell) and isinstance(self.r, RecordedR):
                instead = f" The nearest that it holds has {self.r.instead_of(unit)}."
            raise HarnessError(
                f"This study is not recorded: the recording has no {unit} with these settings, "
                f"data and seed.{instead} It needs live R. {self.way_to_live}"
            )
        return list(filter(self.r.has, units))


def _is_far_ranging(unit: Cell | Probe) -> bool:
    return isinstance(unit, Probe) and isinstance(unit.design.data, Varied | RealTables)


def _is_long(unit: Cell | Probe) -> bool:
    return isinstance(unit, Probe) and unit.design.is_long


def _jobs(units: Units) -> Jobs:
    cells = cell_jobs(unit for unit in units if isinstance(unit, Cell))
    return [*plan.probe_jobs(unit for unit in units if isinstance(unit, Probe)), *cells]
