"""A study, expanded into jobs: lists of cells that share fits, or of probes."""

from collections.abc import Iterable, Iterator

from harness.cells import Cell, Design, Probe
from harness.comparison.study import Study
from harness.data import Simulation, Table
from harness.models import STEPPED_GLM, Model
from harness.schemes import Validation

STUDY_DESIGN = "the study's data"
PROBES_A_JOB = 10
# A point's second stage ends at this many replicates or fits, whichever comes first.
MOST_REPLICATES, MOST_FITS, MOST_QUICK_REPLICATES = 1000, 10_000, 20
MOST_ROUNDS, MOST_QUICK_ROUNDS = 24, 4


def cell(study: Study, model: Model, validation: Validation, p: int, replicate: int) -> Cell:
    return Cell(model, study.data, validation, p, replicate, study.seed)


def first_stage(study: Study) -> Iterator[Cell]:
    # Replicate by replicate, so that the pace of the first ones foretells the rest.
    for replicate in range(1, study.replicates + 1):
        for model in study.models:
            for p in reversed(study.p):
                yield from (cell(study, model, each, p, replicate) for each in study.validations)


def replicate_cap(study: Study, validation: Validation) -> int:
    if not study.adaptive:
        return study.replicates
    fits = (validation.count(study.data.n) + 1) * (6 if validation.caret_method else 1)
    most = MOST_QUICK_REPLICATES if study.quick else MOST_REPLICATES
    return max(study.replicates, min(most, MOST_FITS // fits))


def cell_jobs(cells: Iterable[Cell]) -> list[list[Cell]]:
    jobs: dict[object, list[Cell]] = {}
    for each in cells:
        shared = each.model, each.data, each.validation.family, each.p, each.replicate
        jobs.setdefault(shared, []).append(each)
    return list(jobs.values())


def designs(study: Study, model: Model) -> list[Design]:
    """The study's own data at its smallest and largest p, and four awkward kinds."""
    own = [Design(STUDY_DESIGN, study.data, p) for p in sorted({study.p[0], study.p[-1]})]
    # Code written for one table or one R model may count on its width. glm needs few features,
    # or it separates the classes and has no answer to compare.
    particular = model.r_file or (isinstance(study.data, Table) and model.name != "glm")
    p, n = study.p[0] if particular else max(5, model.setting("mtry", 1)), study.data.n
    return [
        *own,
        Design("a real signal", Simulation(n, n // 2, 1.5), p),
        Design("rare events", Simulation(n, max(2, n // 5), 0.5), p),
        Design("unequal scales", Simulation(n, n // 2, 1.0, "scales"), p),
        Design("tied values", Simulation(n, n // 2, 1.0, "ties"), p),
    ]


def probe_jobs(study: Study, model: Model, design: Design, rounds: range) -> list[list[Probe]]:
    numbers = range(1, study.probes + 1)
    probes = [
        Probe(model, design, number, study.seed, each) for number in numbers for each in rounds
    ]
    return [probes[first : first + PROBES_A_JOB] for first in range(0, len(probes), PROBES_A_JOB)]


def first_probes(study: Study) -> list[list[Probe]]:
    pairs = [(model, design) for model in study.models for design in designs(study, model)]
    return [job for pair in pairs for job in probe_jobs(study, *pair, range(1, 2))]


def inner_probes(study: Study) -> list[list[Probe]]:
    """Those at the other values of p, which a recording needs to serve a part of the grid."""
    inner = [Design(STUDY_DESIGN, study.data, p) for p in study.p[1:-1]]
    pairs = [(model, design) for model in study.models for design in inner]
    return [job for pair in pairs for job in probe_jobs(study, *pair, range(1, 2))]


def procedure_cells(study: Study) -> list[Cell]:
    """The data sets on which a port of the procedure must give R's estimate."""
    fixed = [each for each in study.validations if not each.caret_method]
    n = max([100, *(4 * each.folds for each in fixed)])
    kinds = Simulation(n, n // 2, 0.0), Simulation(n, n // 2, 1.0), Simulation(n, 3 * n // 10, 0.5)
    return [
        Cell(STEPPED_GLM, data, validation, 5, number, study.seed)
        for validation in fixed
        for number, data in enumerate(kinds * 2, 1)
    ]
