"""Where work runs: in processes on this machine, or on a Dask cluster."""

import queue
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any, Protocol, TypeVar

from harness.execution.worker import Worker

Result = TypeVar("Result")


class Executor(Protocol):
    @property
    def workers(self) -> int:
        """How many calls can run at once."""

    def submit(
        self, label: str, function: Callable[..., Result], *arguments: Any
    ) -> Future[Result]:
        """Run a call in some worker process. An error that ends the process names `label`."""

    def on_each(
        self, label: str, function: Callable[..., Result], *arguments: Any
    ) -> dict[str, Result]:
        """Run a call once in every worker; the results by the worker's name."""


class LocalExecutor:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._all = [Worker() for _ in range(workers)]
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in self._all:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(workers)

    def submit(
        self, label: str, function: Callable[..., Result], *arguments: Any
    ) -> Future[Result]:
        return self._threads.submit(self._call, label, function, *arguments)

    def on_each(
        self, label: str, function: Callable[..., Result], *arguments: Any
    ) -> dict[str, Result]:
        calls = [self._threads.submit(each.call, label, function, *arguments) for each in self._all]
        return {f"worker {number}": call.result() for number, call in enumerate(calls, 1)}

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.close()
        self._threads.shutdown()

    def _call(self, label: str, function: Callable[..., Result], *arguments: Any) -> Result:
        worker = self._idle.get()
        try:
            return worker.call(label, function, *arguments)
        finally:
            self._idle.put(worker)


@contextmanager
def open_executor(jobs: int, scheduler: str | None) -> Iterator[Executor]:
    """An executor that leaves no process behind, however the block ends."""
    if scheduler:
        from harness.execution.cluster import ClusterExecutor

        with closing(ClusterExecutor(scheduler)) as cluster:
            yield cluster
    else:
        with closing(LocalExecutor(jobs)) as local:
            yield local
