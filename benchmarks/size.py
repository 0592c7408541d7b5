"""Time, peak memory and equality with R, at ten and a hundred times the usual size.

    python -m benchmarks.size

Each figure is one cell in a fresh worker, so the memory includes Python's libraries, and R.
"""

import resource
import sys
from collections.abc import Iterator

import harness
from benchmarks.timing import print_table
from harness.execution.executors import open_executor
from harness.sides.choose_r import r_packages
from harness.sides.live_r import LiveR, start_r
from harness.sides.python_side import PythonSide
from harness.study.cells import Cell
from harness.study.data import Simulation
from harness.study.methods import SizedMethod
from harness.study.models import Model
from harness.study.replies import Reply
from harness.verdicts.exact import Gap

# Fewer trees than the defaults keep R's share of this benchmark to minutes.
MODELS = Model("ranger", (("num.trees", 50),)), Model("glmnet"), Model("gbm", (("n.trees", 50),))
# Rows, features, resamples.
SIZES = [
    (100, 55, 2),
    (1000, 55, 2),
    (10_000, 55, 2),
    (100, 5000, 2),
    (100, 20_000, 2),
    (100, 5, 500),
    (100, 5, 5000),
]


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def in_worker(cell: Cell, in_r: bool) -> tuple[Reply, float]:
    side: LiveR | PythonSide = PythonSide()
    if in_r:
        versions = start_r(r_packages([cell.model], bool(cell.validation.caret_method), False))
        assert isinstance(versions, dict), versions
        side = LiveR(versions)
    side.run([Cell(cell.model, Simulation(100, 50), SizedMethod(cell.validation.name, 1), 5, 1, 1)])
    return side.run([cell])[0], peak_megabytes()


def row(model: Model, validation: str, n: int, p: int, resamples: int) -> list[object]:
    cell = Cell(model, Simulation(n, n // 2), SizedMethod(validation, resamples), p, 1, 1)
    found = []
    for in_r in (True, False):
        with open_executor(1, None) as executor:
            found.append(executor.submit(str(cell), in_worker, cell, in_r).result())
    (r, r_memory), (python, memory) = found
    name = f"{model.name}, caret" if ":" in validation else model.name
    times = f"{r.seconds:.2f}", f"{python.seconds:.3f}", f"{r.seconds / python.seconds:.1f}"
    return [
        name,
        f"{n:,}",
        f"{p:,}",
        f"{resamples:,}",
        *times,
        round(r_memory),
        round(memory),
        f"{Gap.between('', r, python).size:.0g}",
    ]


def rows() -> Iterator[list[object]]:
    for model in MODELS:
        yield from (row(model, "optimism", *size) for size in SIZES)
        yield row(model, "caret:optimism_boot", 100, 20_000, 1)


def memory_by_cells() -> Iterator[list[object]]:
    """Each of these cells has 80 kB of probabilities, so keeping them would show."""
    for cells in (100, 1000):
        harness.compare(
            model="glm",
            validation="apparent",
            n=5000,
            p=2,
            replicates=cells,
            probes=2,
            r="live",
            progress=False,
        )
        yield [f"{cells:,}", round(peak_megabytes())]


if __name__ == "__main__":
    print_table(("cells", "peak MB of the main process"), memory_by_cells())
    print_table(
        (
            "model",
            "n",
            "p",
            "resamples",
            "R, s",
            "Python, s",
            "ratio",
            "R, MB",
            "Python, MB",
            "largest difference",
        ),
        rows(),
    )
