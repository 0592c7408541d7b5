"""Spreading compiled work over threads."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from joblib import effective_n_jobs

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count(n_jobs: int | None) -> int:
    """Threads for scikit-learn's ``n_jobs``: None is one, -1 is every core."""
    return 1 if n_jobs is None else int(effective_n_jobs(n_jobs))


def in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None
) -> list[Result]:
    """Apply a function to each item, keeping their order."""
    if thread_count(n_jobs) == 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(thread_count(n_jobs)) as pool:
        return list(pool.map(function, items))
