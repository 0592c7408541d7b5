"""Getting each side's reply for each unit of work: from storage if it is there, else afresh."""

from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from harness.errors import HarnessError
from harness.execution.executors import Executor
from harness.execution.progress import Progress
from harness.storage.store import Store
from harness.study.replies import Reply


class Unit(Protocol):
    @property
    def key(self) -> str:
        """Everything about the unit that decides its numbers."""

    @property
    def cost(self) -> float:
        """Its share of the progress bar."""


class Side(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def identity(self) -> str | None:
        """Everything about the side that decides its numbers; None if that cannot be known."""

    @property
    def in_worker(self) -> bool:
        """Whether `run` computes, as opposed to looking up."""

    def run(self, units: Any) -> list[Reply]:
        """The replies of one job: a list of units that share work."""


AnyUnit = TypeVar("AnyUnit", bound=Unit)


@dataclass
class _Job:
    units: Sequence[Any]
    replies: list[list[Reply | None]] = field(default_factory=list)  # by side, then unit

    @property
    def done(self) -> bool:
        return all(None not in side for side in self.replies)


@dataclass
class Runner:
    executor: Executor
    store: Store
    progress: Progress
    reused: int = 0  # replies that an earlier run had stored

    def run(
        self, task: str, jobs: Sequence[Sequence[AnyUnit]], sides: Sequence[Side]
    ) -> Iterator[tuple[AnyUnit, list[Reply]]]:
        """Each unit with the sides' replies, as they finish. Few jobs are under way at a time."""
        running: dict[Future[list[Reply]], tuple[_Job, int]] = {}
        self.progress.begin(task, sum(unit.cost for units in jobs for unit in units))
        for number, units in enumerate(jobs, 1):
            job = _Job(units)
            for index, side in enumerate(sides):
                job.replies.append(self._known(side, units))
                if missing := _missing(job, index):
                    label = f"the {side.name} side of {missing[0]}"
                    running[self.executor.submit(label, side.run, missing)] = job, index
            if job.done:
                yield from self._paired(job, sides)
            while len(running) > (2 * self.executor.workers if number < len(jobs) else 0):
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    job, index = running.pop(future)
                    self._keep(job, index, sides[index], future.result())
                    if job.done:
                        yield from self._paired(job, sides)

    def _known(self, side: Side, units: Sequence[Unit]) -> list[Reply | None]:
        if not side.in_worker:
            return list(side.run(units))
        stored = [self.store.get(side.identity, unit.key) for unit in units]
        self.reused += sum(reply is not None for reply in stored)
        return stored

    def _keep(self, job: _Job, index: int, side: Side, fresh: list[Reply]) -> None:
        replies = job.replies[index]
        gaps = [place for place, reply in enumerate(replies) if reply is None]
        for place, reply in zip(gaps, fresh, strict=True):
            self.store.put(side.identity, job.units[place].key, reply)
            replies[place] = reply

    def _paired(self, job: _Job, sides: Sequence[Side]) -> Iterator[tuple[Any, list[Reply]]]:
        for unit, *found in zip(job.units, *job.replies, strict=True):
            replies = [reply for reply in found if reply is not None]
            if len({reply.digest for reply in replies}) > 1:
                raise HarnessError(
                    f"The {sides[0].name} result of {unit} was made from other inputs than this "
                    "study's. Record it again, or use --r live."
                )
            self.progress.advance(unit.cost)
            yield unit, replies


def _missing(job: _Job, index: int) -> list[Any]:
    pairs = zip(job.units, job.replies[index], strict=True)
    return [unit for unit, reply in pairs if reply is None]
