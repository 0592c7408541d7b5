"""A study, expanded into jobs: lists of cells that share fits, or of probes."""

import itertools
from collections.abc import Iterable, Iterator

from harness.cells import Cell, Design, Probe, awkward_designs
from harness.comparison.study import Study
from harness.data import Simulation, Table
from harness.models import STEPPED_GLM, Model
from harness.schemes import Validation

STUDY_DESIGN = "the study's data"
PROBES_A_JOB = 10
FEWER_ROWS = 0.98


def cell(study: Study, model: Model, validation: Validation, p: int, replicate: int) -> Cell:
    return Cell(model, study.data, validation, p, replicate, study.seed)


def first_stage(study: Study) -> Iterator[Cell]:
    # Replicate by replicate, so that the pace of the first ones foretells the rest.
    for replicate in range(1, study.replicates + 1):
        for model in study.models:
            for p in reversed(study.p):
                yield from (cell(study, model, each, p, replicate) for each in study.validations)


def designs(study: Study, model: Model) -> list[Design]:
    """The study's own data at its smallest and largest p, and four awkward kinds."""
    own = [Design(STUDY_DESIGN, study.data, p) for p in sorted({study.p[0], study.p[-1]})]
    # Code written for one table or one R model may count on its width. glm needs few features,
    # or it separates the classes and has no answer to compare.
    particular = model.r_file or (isinstance(study.data, Table) and model.name != "glm")
    p, n = study.p[0] if particular else max(5, model.setting("mtry", 1)), study.data.n
    # A penalty or a node size can be right for n rows and wrong for the rows of a fold.
    rows = min(each.training_rows(n) for each in study.validations)
    if rows < FEWER_ROWS * n:
        own.append(Design("fewer rows", Simulation(rows, rows // 2, 1.0), study.p[-1]))
    return [*own, *awkward_designs(n, p)]


def probe_jobs(probes: Iterable[Probe]) -> list[list[Probe]]:
    jobs = []
    for _, alike in itertools.groupby(probes, lambda each: (each.model, each.design)):
        own = list(alike)
        jobs += [own[first : first + PROBES_A_JOB] for first in range(0, len(own), PROBES_A_JOB)]
    return jobs


def probes(study: Study, model: Model, design: Design) -> list[Probe]:
    """A design's probes in the first stage."""
    return [Probe(model, design, number, study.seed) for number in range(1, study.probes + 1)]


def first_probes(study: Study) -> Iterator[Probe]:
    for model in study.models:
        for design in designs(study, model):
            yield from probes(study, model, design)


def inner_probes(study: Study) -> Iterator[Probe]:
    """Those at the other values of p, which a recording needs to serve a part of the grid."""
    for model in study.models:
        for p in study.p[1:-1]:
            yield from probes(study, model, Design(STUDY_DESIGN, study.data, p))


def procedure_cells(study: Study, widths: Iterable[int]) -> list[Cell]:
    """The data sets on which a port of the procedure must give R's estimate."""
    fixed = [each for each in study.validations if not each.caret_method]
    n = max([100, *(4 * each.folds for each in fixed)])
    kinds = Simulation(n, n // 2, 0.0), Simulation(n, n // 2, 1.0), Simulation(n, 3 * n // 10, 0.5)
    places = [(data, 5, number) for number, data in enumerate(kinds * 2, 1)]
    places += [(kinds[1], p, 1) for p in widths if p > 5]
    return [
        Cell(STEPPED_GLM, data, each, p, number, study.seed)
        for each in fixed
        for data, p, number in places
    ]
