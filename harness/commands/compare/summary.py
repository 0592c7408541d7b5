"""The summary of a comparison: plain values, from which every output is drawn.

A summary of an earlier release may lack the keys that are `NotRequired`. None stands for what
does not apply, or is not finite.
"""

from typing import NotRequired, TypedDict

from harness.commands.entries import DataEntry, MethodEntry, REntry, WorkEntry
from harness.output.summaries import Summary


class CompareSettings(DataEntry):
    models: dict[str, dict[str, object]]
    validations: list[MethodEntry]
    p: list[int]
    replicates: int
    more_replicates: bool
    more_probes: NotRequired[bool]
    quick: bool
    probes: int
    longest: NotRequired[int | None]
    margin: float
    may_widen: NotRequired[bool]
    budget: NotRequired[int]
    independent_seeds: bool
    python: str
    code_digests: list[str]
    real_mleval: bool


class PointEntry(TypedDict):
    p: int
    r: float | None
    python: float | None
    difference: float | None
    low: float | None
    high: float | None
    margin: NotRequired[float]
    verdict: str
    replicates: int
    replicates_needed: int | None
    r_band: list[float | None]
    python_band: list[float | None]
    truth: float | None


class ProbesEntry(TypedDict):
    """The training rows, or the unseen ones, of a group of probes."""

    design: str
    p: int | None
    rows: str
    probes: int
    seeds: int
    margin: float
    systematic: float | None
    low: float | None
    high: float | None
    r_noise: float | None
    python_noise: float | None
    verdict: str


class RetriedEntry(TypedDict):
    difference: float
    where: str
    seeds: int


class RowsEntry(TypedDict):
    """The row that differs most, and the rows that change class."""

    largest: float
    where: str
    r: float
    python: float
    wide: bool
    random: bool
    retried: RetriedEntry | None
    predictions: int
    change_class: int
    table_rows_change_class: int | None


class GuessEntry(TypedDict):
    cause: str
    text: str


class TrialEntry(TypedDict):
    r: float | None
    python: float | None


class ComparisonEntry(TypedDict):
    model: str
    validation: str
    verdict: str
    exact: bool | None
    exact_reason: str | None
    max_probability_difference: float | None
    checks: dict[str, str | None]
    failed_check: NotRequired[str | None]
    findings: list[str]
    guess: NotRequired[GuessEntry | None]
    notes: NotRequired[list[str]]
    margin: NotRequired[float]
    rows: NotRequired[RowsEntry | None]
    noise_ratio: NotRequired[float | None]
    probes_tried: NotRequired[int]
    probes_set_aside: NotRequired[int]
    longest_probe: NotRequired[int]
    skipped_resamples: int
    seconds: dict[str, float]
    points: list[PointEntry]
    probes: list[ProbesEntry]
    trials: NotRequired[list[TrialEntry]]


class ShrunkEntry(TypedDict):
    training_rows: int
    predicted_rows: int
    columns: int
    largest: float | None


class AmongEntry(TypedDict):
    """The distance on every probe, and which probes have the trait that the failing ones share."""

    distances: list[float]
    trait: str | None
    have_it: list[bool] | None


class WorstProbeEntry(TypedDict):
    model: str
    design: str
    n: NotRequired[int]
    p: int
    number: int
    name: NotRequired[str]
    traits: NotRequired[list[str]]
    r_seed: int
    python_seed: int
    training_rows: int
    r: list[float | None]
    python: list[float | None]
    shrunk: NotRequired[ShrunkEntry | None]
    among: NotRequired[AmongEntry]


class UnlessItAgrees(TypedDict):
    worst_probe: NotRequired[WorstProbeEntry]


class CompareSummary(Summary, WorkEntry, UnlessItAgrees):
    verdict: str
    r: REntry
    comparisons: list[ComparisonEntry]
    second_stage_fits: NotRequired[int]
    seconds: dict[str, float]
    settings: CompareSettings
